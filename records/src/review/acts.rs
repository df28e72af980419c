//! What the learner did, and how each character took it and why.

use serde::Serialize;
use vocabulary::event::MoveMade;
use vocabulary::option::Reason;
use vocabulary::{COACH, Event, LEARNER, Signal, Time};

use super::words::{Names, listed, plain, sentence, speech_act};
use super::{Account, Claim};

/// Words and a gesture may wait this long for each other.
const HELD_S: f32 = 2.1;
/// A move may wait this long for the floor.
const SPOKEN_WITHIN_S: f64 = 5.0;
const MOST_REASONS: usize = 3;

/// The signals of one moment.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Act {
    pub t: f64,
    pub event: usize,
    pub text: String,
    pub words: Option<String>,
    /// What kind of thing it was, such as "an apology", where there is a word for it.
    pub kind: Option<String>,
    /// In a juncture: the verdict rests on it.
    pub is_evidence: bool,
    pub is_doubtful: bool,
    pub is_disputed: bool,
    pub responses: Vec<Response>,
    /// The `t` of each of its signals.
    #[serde(skip)]
    pub(super) times: Vec<f64>,
    #[serde(skip)]
    pub(super) step: Time,
    /// Their names, as moves answer them.
    #[serde(skip)]
    pub(super) signals: Vec<String>,
    /// It is the sort of thing that a body does all the time.
    #[serde(skip)]
    pub(super) is_incidental: bool,
}

/// A reading of an act, or a move.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Response {
    pub t: f64,
    pub event: usize,
    pub who: Vec<String>,
    pub text: String,
    /// The rules that tipped it, strongest first, in their author's words.
    pub because: Vec<String>,
    /// What the character says if asked why they did it.
    pub own_words: Option<String>,
    pub reply: Option<Claim>,
    /// For an answer to the learner: whether it turned them down.
    pub refused: Option<bool>,
    /// What the character took themselves to be answering.
    #[serde(skip)]
    pub(super) answers: Option<String>,
}

/// One rule can give each reader a meaning of their own, which the learner need hear of only once.
fn readers_by<'a>(wanted: &str, events: impl Iterator<Item = &'a Event>) -> Vec<String> {
    let mut all = Vec::new();
    for event in events {
        if let Event::Reading { readers, actor, rule, .. } = event
            && actor == LEARNER
            && rule == wanted
        {
            all.extend(Vec::from_iter(readers.iter().filter(|reader| !all.contains(*reader)).cloned()));
        }
    }
    all
}

pub(super) fn all(account: &Account, names: &Names) -> Vec<Act> {
    let mut acts: Vec<Act> = Vec::new();
    let mut first = 0;
    for step in account.events.chunk_by(|a, b| a.0 == b.0) {
        let numbered = || (first..).zip(step.iter().map(|(_, event)| event));
        let signals = numbered().filter_map(|(place, event)| match event {
            Event::Signal(signal) => Some((place, &**signal)),
            _ => None,
        });
        acts.extend(Act::of(signals.collect(), step[0].0, account, names));
        let mut rules = Vec::new();
        for (place, event) in numbered() {
            match event {
                Event::Reading { t, actor, rule, .. } if actor == LEARNER && !rules.contains(&rule) => {
                    rules.push(rule);
                    let readers = readers_by(rule, numbered().map(|(_, event)| event));
                    let response = Response::of_reading(*t, place, &readers, rule, names);
                    attribute(response, *t, &mut acts, |act| !act.is_incidental);
                }
                Event::Move(made) if made.actor != COACH => {
                    let Some(answered) = made.answers.as_ref().filter(|it| it.actor == LEARNER) else {
                        continue;
                    };
                    // Rules can also hold the learner to have done something, such as ignoring someone.
                    let is_cause = |act: &Act| {
                        act.signals.contains(&answered.name)
                            || act.responses.iter().any(|it| it.refused.is_none() && it.t == answered.t)
                    };
                    attribute(
                        Response::of_move(made, place, account, names),
                        answered.t,
                        &mut acts,
                        is_cause,
                    );
                }
                _ => {}
            }
        }
        first += step.len();
    }
    acts
}

/// Gives a response to the act of the very step that it answers, or else to the last fitting one just before.
fn attribute(response: Response, answers_t: f64, acts: &mut [Act], fits: impl Fn(&Act) -> bool) {
    let time = Time::at_or_after(answers_t);
    let earlier = acts.iter_mut().rev().skip_while(|act| act.step > time);
    let mut recent = earlier.take_while(|act| time.seconds_since(act.step) <= HELD_S);
    if let Some(act) = recent.find(|act| act.step == time || fits(act)) {
        act.responses.push(response);
    }
}

/// The times that the learner was turned down for something that was no one act.
pub(super) fn setbacks(account: &Account, names: &Names, acts: &[Act]) -> Vec<Response> {
    let setback = |(event, it): (usize, &Event)| match it {
        Event::Move(made) if made.answers.as_ref().is_some_and(|it| it.actor == LEARNER && it.refused) => {
            (!is_answer(event, acts)).then(|| Response::of_move(made, event, account, names))
        }
        _ => None,
    };
    account.numbered().filter_map(setback).collect()
}

/// Whether an event is among the responses to some act.
pub(super) fn is_answer(event: usize, acts: &[Act]) -> bool {
    acts.iter().flat_map(|act| &act.responses).any(|response| response.event == event)
}

impl Act {
    fn of(mut signals: Vec<(usize, &Signal)>, step: Time, account: &Account, names: &Names) -> Option<Act> {
        let times: Vec<f64> = signals.iter().map(|(_, signal)| signal.t).collect();
        let is_incidental = signals.iter().all(|(_, signal)| !signal.is_an_act());
        signals.retain(|(_, signal)| is_incidental || signal.is_an_act());
        // Words end the sentence, and stand for the act.
        signals.sort_by_key(|(_, signal)| signal.signal == Signal::SPEECH);
        let (event, main) = *signals.last()?;
        let deeds: Vec<String> = signals.iter().map(|(_, signal)| names.deed(signal)).collect();
        Some(Act {
            t: main.t,
            event,
            text: sentence(&format!("you {}", listed(&deeds))),
            words: main.words.text.clone(),
            kind: main.acts().find_map(speech_act).map(str::to_owned),
            is_evidence: false,
            is_doubtful: main.confidence < Signal::SURE,
            is_disputed: times.iter().any(|t| account.corrections.iter().any(|it| it.is_of_signal(*t))),
            responses: Vec::new(),
            times,
            step,
            signals: signals
                .iter()
                .flat_map(|(_, it)| it.acts().map(|act| format!("said {act}")).chain([it.signal.clone()]))
                .collect(),
            is_incidental,
        })
    }

    /// What must be said beside it, in fairness.
    pub fn doubt(&self) -> Option<&'static str> {
        match (self.is_disputed, self.is_doubtful, self.words.is_some()) {
            (true, ..) => Some("This was misread, and is not held against you."),
            (_, true, true) => Some("The microphone was unsure of these words."),
            (_, true, false) => Some("The sensors were unsure of this."),
            _ => None,
        }
    }
}

impl Response {
    fn of_reading(t: f64, event: usize, readers: &[String], rule: &str, names: &Names) -> Response {
        let who: Vec<String> = readers.iter().map(|reader| names.of(reader)).collect();
        Response {
            t,
            event,
            who: readers.to_vec(),
            text: sentence(&format!("{} took it this way: {}", listed(&who), sentence(rule))),
            because: Vec::new(),
            own_words: None,
            reply: None,
            refused: None,
            answers: None,
        }
    }

    pub(super) fn of_move(made: &MoveMade, event: usize, account: &Account, names: &Names) -> Response {
        let answered = made.answers.as_ref().filter(|answered| answered.actor == LEARNER);
        Response {
            t: made.t,
            event,
            who: vec![made.actor.clone()],
            text: told(made, names),
            because: tipping_reasons(made),
            own_words: made.own_words.clone(),
            reply: reply(made, event, account),
            refused: answered.map(|answered| answered.refused),
            answers: answered.map(|answered| answered.name.clone()),
        }
    }

    /// Short enough to be spoken.
    pub(super) fn spoken(&self) -> impl Iterator<Item = String> {
        [self.text.clone()].into_iter().chain(self.because.first().map(|reason| format!("Why? {reason}")))
    }
}

pub(super) fn told(made: &MoveMade, names: &Names) -> String {
    let deed = made.told.clone().unwrap_or_else(|| format!("chooses to {}", plain(&made.name)));
    sentence(&format!("{} {deed}", names.of(&made.actor)))
}

/// The actor's next line, unless they made another move first.
fn reply(made: &MoveMade, place: usize, account: &Account) -> Option<Claim> {
    for (event, (time, later)) in account.events.iter().enumerate().skip(place + 1) {
        match later {
            _ if time.seconds() > made.t + SPOKEN_WITHIN_S => break,
            Event::Move(other) if other.actor == made.actor && other.t > made.t => break,
            Event::Line { t, speaker, text, .. } if *speaker == made.actor => {
                return Some(Claim { t: *t, event, text: text.clone() });
            }
            _ => {}
        }
    }
    None
}

/// What spoke for the move and against its rivals. Rules that always hold tip nothing, and are given only
/// where there are no others.
fn tipping_reasons(made: &MoveMade) -> Vec<String> {
    let mut reasons = Vec::new();
    gather(&made.reasons, 1.0, &mut reasons);
    made.instead_of.iter().for_each(|rival| gather(&rival.reasons, -1.0, &mut reasons));
    if reasons.iter().any(|(_, reason)| !reason.always) {
        reasons.retain(|(_, reason)| !reason.always);
    }
    reasons.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut sentences: Vec<String> = Vec::new();
    for text in reasons.into_iter().map(|(_, reason)| sentence(&reason.rule)) {
        if !sentences.contains(&text) && sentences.len() < MOST_REASONS {
            sentences.push(text);
        }
    }
    sentences
}

/// The rules that push one way, each with its force. One that passes a motive on gives way to that motive's own.
fn gather<'a>(reasons: &'a [Reason], sign: f64, found: &mut Vec<(f64, &'a Reason)>) {
    for reason in reasons.iter().filter(|reason| reason.weight * sign > 0.0) {
        let before = found.len();
        gather(&reason.because, 1.0, found);
        // A rule with no description of its own is labelled with its source text.
        if found.len() == before && !reason.rule.contains(['_', '`', '(']) {
            found.push((reason.weight.abs(), reason));
        }
    }
}
