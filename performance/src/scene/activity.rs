//! An act under way: how it starts, goes on, ends, and is broken off.

use rules::{Entity, Facts};
use vocabulary::stage::{GesturePlay, Line};
use vocabulary::time::STEP_S;
use vocabulary::{Event, Side, Time};

use super::errand::Errand;
use super::resources::Means;
use super::{Resource, Scene};
use crate::language::{Gesture, Manner, Verb};
use crate::senses::LEARNER;

const GLANCE_S: f32 = 0.8;
/// How long a zoom or a highlight lasts if it isn't said.
const EMPHASIS_S: f32 = 3.0;
/// The floor stays the speaker's for a breath after the line.
pub(super) const PAUSE_AFTER_LINE_S: f32 = 0.25;
/// Something that was this far along when it was broken off has come across, and isn't done again.
const AS_GOOD_AS_DONE: f32 = 0.75;
/// Nor is a line that has gone on this long: its caption shows all of it, and to say it twice running sounds mechanical.
const AS_GOOD_AS_SAID_S: f32 = 1.2;

/// Names one act of one behaviour for as long as it lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ticket(pub u64);

/// An act with its roles filled.
#[derive(Clone, Debug)]
pub struct Request {
    pub verb: Verb,
    pub thing: Entity,
    pub target: Entity,
    /// How long its step says that it lasts, if it does.
    pub seconds: Option<f32>,
    pub words: String,
    /// The attitude asked for, if any.
    pub manner: Option<Manner>,
}

#[derive(Clone, Debug)]
pub struct Activity {
    pub ticket: Ticket,
    pub who: Entity,
    pub request: Request,
    pub means: Means,
    pub manner: Manner,
    pub began: Time,
    /// Infinite for what lasts until it is let go. An errand takes as long as it takes.
    pub length_s: f32,
    pub errand: Option<Errand>,
    /// The moment that matters, such as the bite or the handing over, has passed.
    pub has_struck: bool,
}

impl Scene {
    /// Begins an act whose resources were granted.
    pub fn start(
        &mut self,
        ticket: Ticket,
        who: Entity,
        request: Request,
        means: Means,
        events: &mut Vec<Event>,
    ) {
        let manner = request.manner.clone().unwrap_or_else(|| self.body(who).mood.clone());
        if let Some(enacted) = &mut self.enacted {
            enacted.push((request.clone(), manner.clone()));
            self.activities.push(Activity::mimed(ticket, request, means, manner, self.now));
            return;
        }
        let length_s = match &request.verb {
            Verb::Say(_) => line_length_s(&request.words, manner.pace) + PAUSE_AFTER_LINE_S,
            Verb::Gesture(gesture) | Verb::Throw(gesture) | Verb::Eat(gesture) => {
                (gesture.timing.duration_s() + held_s(gesture, request.seconds, manner.speed)) / manner.speed
            }
            Verb::Look { glance: true } => request.seconds.unwrap_or(GLANCE_S),
            Verb::Zoom | Verb::Highlight => request.seconds.unwrap_or(EMPHASIS_S),
            Verb::Drop | Verb::Sound(_) => 0.0,
            _ => request.seconds.unwrap_or(f32::INFINITY),
        };
        let errand = Errand::needed_by(&request.verb);
        let activity = Activity {
            ticket,
            who,
            request,
            means,
            manner,
            began: self.now,
            length_s,
            errand,
            has_struck: false,
        };
        match &activity.request.verb {
            Verb::Sound(name) => self.sound(name, self.point(who)),
            Verb::Say(_) => self.bodies[who.index()].last_words.clone_from(&activity.request.words),
            Verb::Walk { .. } | Verb::BackAway => self.leave_company(who),
            Verb::Gesture(_) if activity.request.target != Entity::NOBODY => {
                self.bodies[who.index()].pointed = Some(self.point(activity.request.target));
            }
            _ => {}
        }
        self.quiet_from = self.line(&activity).map_or(self.quiet_from, |line| line.end.max(self.quiet_from));
        events.extend(self.line(&activity).map(|line| Event::Line {
            t: line.start.printed(),
            speaker: self.scenario.id(who).to_owned(),
            text: line.text,
            end: line.end.printed(),
        }));
        self.activities.push(activity);
    }

    /// Breaks off every activity but these. Gives the ones that had as good as finished.
    pub fn keep_only(&mut self, kept: &[Ticket]) -> Vec<Ticket> {
        let stopped: Vec<Activity> =
            self.activities.extract_if(.., |activity| !kept.contains(&activity.ticket)).collect();
        for activity in &stopped {
            let gesture = activity.gesture(self);
            self.bodies[activity.who.index()].fading.extend(gesture);
        }
        let is_done = |activity: &&Activity| {
            let is_said = matches!(activity.request.verb, Verb::Say(_))
                && activity.age_s(self.now) >= AS_GOOD_AS_SAID_S;
            is_said || activity.has_struck || activity.age_s(self.now) >= AS_GOOD_AS_DONE * activity.length_s
        };
        stopped.iter().filter(is_done).map(|activity| activity.ticket).collect()
    }

    pub fn tickets(&self) -> impl Iterator<Item = Ticket> {
        self.activities.iter().map(|activity| activity.ticket)
    }

    /// How a running act is being done.
    pub fn means_of(&self, ticket: Ticket) -> Option<&Means> {
        self.activities.iter().find(|activity| activity.ticket == ticket).map(|activity| &activity.means)
    }

    /// A virtual character who is speaking.
    pub fn speaker(&self) -> Option<Entity> {
        self.activities
            .iter()
            .find(|activity| matches!(activity.request.verb, Verb::Say(_)))
            .map(|activity| activity.who)
    }

    pub fn flaw(&self) -> Option<String> {
        let held: Vec<Resource> =
            self.activities.iter().flat_map(|activity| activity.means.resources.iter().copied()).collect();
        let twice = held.iter().enumerate().find(|(index, resource)| held[..*index].contains(resource));
        twice
            .map(|(_, resource)| format!("{resource:?} has two holders"))
            .or_else(|| self.misplaced_prop())
            .or_else(|| self.misplaced_body())
    }

    pub(super) fn step_activities(&mut self, facts: &mut Facts) -> Vec<(Ticket, bool)> {
        let mut finished = Vec::new();
        // Each is worked on as a copy, so that it sees the others, and they it, as they stand.
        for index in 0..self.activities.len() {
            let activity = &self.activities[index];
            if activity.errand.is_none() && activity.request.thing == Entity::NOBODY {
                finished.extend(
                    (activity.age_s(self.now) >= activity.length_s).then_some((activity.ticket, true)),
                );
                continue;
            }
            let mut activity = activity.clone();
            let result = if activity.errand.is_some() {
                self.step_errand(&mut activity, facts)
            } else {
                self.step_with_prop(&mut activity, facts)
            };
            finished.extend(result.map(|succeeded| (activity.ticket, succeeded)));
            self.activities[index] = activity;
        }
        self.activities.retain(|activity| !finished.iter().any(|(ticket, _)| *ticket == activity.ticket));
        finished
    }

    pub(super) fn line(&self, activity: &Activity) -> Option<Line> {
        let Verb::Say(speech) = &activity.request.verb else { return None };
        let own_tongue = || self.scenario.tongue_of(self.scenario.id(activity.who)).map(str::to_owned);
        Some(Line {
            text: activity.request.words.clone(),
            start: activity.began,
            end: activity.began.after(activity.length_s - PAUSE_AFTER_LINE_S),
            delivery: activity.manner.delivery,
            tongue: speech.tongue.clone().or_else(own_tongue),
        })
    }

    /// A timed act with something in the hand.
    pub(super) fn step_with_prop(&mut self, activity: &mut Activity, facts: &mut Facts) -> Option<bool> {
        const BITE_INTO_STROKE: f32 = 0.3;
        let (who, thing) = (activity.who, activity.request.thing);
        if !activity.has_struck {
            if self.hand_holding(who, thing).is_none() {
                return Some(false);
            }
            let reached = |gesture: &Gesture, into_stroke: f32| {
                activity.age_s(self.now) * activity.manner.speed
                    >= gesture.timing.preparation_s + into_stroke * gesture.timing.stroke_s
            };
            match &activity.request.verb {
                Verb::Drop => self.let_go(who, thing, None, facts),
                Verb::Throw(gesture) if reached(gesture, 0.0) => {
                    self.let_go(who, thing, Some(activity.request.target), facts)
                }
                Verb::Eat(gesture) if reached(gesture, BITE_INTO_STROKE) => {
                    if !self.bite(who, thing, facts) {
                        return Some(false);
                    }
                }
                _ => return (activity.age_s(self.now) >= activity.length_s).then_some(true),
            }
            activity.has_struck = true;
        }
        (activity.age_s(self.now) >= activity.length_s).then_some(true)
    }
}

impl Activity {
    /// A simulated learner's act, which only takes time: the real scene works out what comes of it.
    fn mimed(ticket: Ticket, request: Request, means: Means, manner: Manner, began: Time) -> Activity {
        const USUAL_S: f32 = 1.4;
        let length_s = match request.verb {
            Verb::Say(_) => line_length_s(&request.words, manner.pace) + PAUSE_AFTER_LINE_S,
            _ => request.seconds.unwrap_or(USUAL_S),
        };
        let request = Request { thing: Entity::NOBODY, ..request };
        Activity {
            ticket,
            who: LEARNER,
            request,
            means,
            manner,
            began,
            length_s,
            errand: None,
            has_struck: false,
        }
    }

    pub fn age_s(&self, now: Time) -> f32 {
        now.seconds_since(self.began)
    }

    pub fn side(&self) -> Side {
        self.means.side
    }

    /// The gesture that it shows now, if it is one.
    pub fn gesture(&self, scene: &Scene) -> Option<GesturePlay> {
        let (Verb::Gesture(gesture) | Verb::Throw(gesture) | Verb::Eat(gesture)) = &self.request.verb else {
            return None;
        };
        // Its first step already shows movement.
        let (timing, played_s) = (&gesture.timing, (self.age_s(scene.now) + STEP_S) * self.manner.speed);
        let held_s = held_s(gesture, self.request.seconds, self.manner.speed);
        let at_s = timing.moment_s(played_s, held_s);
        let target = self.request.target.some().map(|target| scene.point(target));
        // It comes in as the gesture that it displaced goes out.
        let outgoing = scene
            .body(self.who)
            .fading
            .iter()
            .filter(|fading| fading.start < self.began && self.age_s(scene.now) < 0.25);
        let weight = 1.0 - outgoing.map(|fading| fading.weight).fold(0.0, f32::max).min(0.86);
        Some(GesturePlay {
            name: gesture.name.clone(),
            start: self.began,
            at_s,
            weight,
            side: self.side(),
            size: self.manner.size,
            target,
        })
    }
}

/// How much of a gesture's own time is added by repeating its stroke to fill some seconds.
fn held_s(gesture: &Gesture, seconds: Option<f32>, speed: f32) -> f32 {
    let strokes = seconds.map_or(1.0, |seconds| (seconds * speed / gesture.timing.stroke_s).round().max(1.0));
    (strokes - 1.0) * gesture.timing.stroke_s
}

/// How long a line takes to say. Voices are fitted to this, so that it is the same with or without sound.
pub(crate) fn line_length_s(words: &str, pace: f32) -> f32 {
    const TO_BEGIN_S: f32 = 0.25;
    const PER_LETTER_S: f32 = 0.058;
    (TO_BEGIN_S + PER_LETTER_S * words.chars().count() as f32) / pace
}
