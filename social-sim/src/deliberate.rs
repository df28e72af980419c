//! Intent formation: rules score motivations, motivations score moves, and moves over their threshold become options.

use std::collections::BTreeMap;

use rules::{Args, Entity, EntitySet, Env, Facts, IntentId, Num, Occurrence, Scores, Weight};
use vocabulary::Time;
use vocabulary::option::{MoveOption, Occasion};

use crate::dialogue::Talks;
use crate::episodes::{Episodes, Turn};
use crate::games::{Games, Intent, Role};
use crate::mind::{self, Psyche};
use crate::names;

/// Time passing is a change too, since conditions can ask how long ago something was.
const THINK_AGAIN_S: f32 = 0.5;
/// The boldest want what they seek half as much again, and what they avoid half as much.
const BOLDNESS_SWAY: f64 = 0.5;
/// How much a character wants to give the answer that a dialogue calls for, before their own rules, and how urgently.
pub const PROMPTED: (f64, i32) = (10.0, 41);

#[derive(Clone, Debug, Default)]
pub struct Minds {
    pub last_made: BTreeMap<(usize, Entity), Time>,
    questions: Vec<Question>,
    /// Prospective memory: how strongly each lasting motivation was last felt, and when.
    goals: BTreeMap<(IntentId, Args), (f64, Time)>,
    thought: Option<(u64, Time)>,
    pub(crate) motivation_scores: Scores,
    pub(crate) motives: BTreeMap<(IntentId, Args), Motive>,
    /// What minds added to those.
    pub(crate) terms: Vec<mind::Term>,
    move_scores: Scores,
    choices: Vec<Choice>,
    options: Vec<MoveOption>,
}

/// An event that some move answers, while it is still recent.
#[derive(Clone, Debug)]
struct Question {
    event: Occurrence,
    answered_by: EntitySet,
    open_until: Time,
}

/// A motivation's strength, and what besides its rules went into it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Motive {
    pub strength: f64,
    pub from_boldness: f64,
    pub from_memory: f64,
}

/// An option, in this crate's own terms.
#[derive(Clone, Copy, Debug)]
pub struct Choice {
    pub intent: IntentId,
    pub args: Args,
    pub volition: f64,
    pub answers: Option<u64>,
    pub turn: Option<Turn>,
    /// A dialogue calls for it.
    pub is_prompted: bool,
}

/// How much is worked out. The options are the same either way.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    Options,
    Everything,
}

/// What else bears on a deliberation.
#[derive(Clone, Copy)]
pub struct Circumstances<'a> {
    pub episodes: &'a Episodes,
    pub psyche: &'a Psyche,
    pub talks: &'a Talks,
}

impl Minds {
    /// Opens an event to answers. The same thing again takes the place of the first.
    pub fn consider(&mut self, games: &Games, event: &Occurrence, facts: &Facts) {
        if games.intents.iter().any(|intent| intent.answers.iter().any(|pattern| pattern.id == event.id)) {
            self.questions.retain(|open| (open.event.id, open.event.args) != (event.id, event.args));
            let open_until = event.time.after(facts.schema().event(event.id).recent_s);
            self.questions.push(Question { event: *event, answered_by: EntitySet::EMPTY, open_until });
        }
    }

    pub fn options(&mut self, games: &Games, around: Circumstances, facts: &mut Facts) -> &[MoveOption] {
        let now = facts.now();
        if !self.thought.is_some_and(|(revision, time)| {
            revision == facts.revision() && now.seconds_since(time) < THINK_AGAIN_S
        }) {
            self.deliberate(games, around, Reach::Options, facts);
        }
        &self.options
    }

    pub fn deliberate(&mut self, games: &Games, around: Circumstances, reach: Reach, facts: &mut Facts) {
        let Circumstances { episodes, talks, .. } = around;
        self.thought = Some((facts.revision(), facts.now()));
        self.questions.retain(|question| facts.now() <= question.open_until);
        self.form_motivations(games, facts);
        self.score_moves(games, around, reach, facts);
        let prompted = talks.due.as_ref().and_then(|answer| {
            let (intent, args) = (*games.deeds.get(&answer.event)?, answer.args);
            let volition = PROMPTED.0 + self.move_scores.value(intent, args);
            let choice = Choice { intent, args, volition, answers: None, turn: None, is_prompted: true };
            (volition >= games.intents[intent.0].threshold).then_some(choice)
        });

        let turns = episodes.turns(games).map(|(turn, intent, args)| {
            let volition = turn.volition + self.move_scores.value(intent, args);
            let answers = self.question(&games.intents[intent.0], &Env::of(&args));
            Choice { intent, args, volition, answers, turn: Some(turn), is_prompted: false }
        });
        let wishes =
            self.move_scores.totals.iter().filter_map(|total| self.wish(games, episodes, total, facts));
        let possible = |choice: &Choice| {
            let (intent, env) = (&games.intents[choice.intent.0], Env::of(&choice.args));
            let comes_to_mind = !matches!(intent.role, Role::Deed(it) if !games.psychology.can_think_of(choice.args[0], it, facts));
            comes_to_mind
                && intent.needs.holds(facts, &env)
                && episodes.has_a_stage(games, intent, &env, facts)
        };
        self.choices = prompted.into_iter().chain(turns).chain(wishes).filter(possible).collect();
        self.options = self
            .choices
            .iter()
            .enumerate()
            .map(|(ticket, choice)| option(games, ticket, choice, talks, facts))
            .collect();
    }

    pub fn choice(&self, ticket: usize) -> Choice {
        self.choices[ticket]
    }

    pub fn offers(&self, intent: IntentId, args: Args) -> bool {
        self.choices.iter().any(|choice| (choice.intent, choice.args) == (intent, args))
    }

    pub fn move_scores(&self) -> &Scores {
        &self.move_scores
    }

    pub fn question_numbered(&self, serial: u64) -> Option<&Occurrence> {
        self.questions.iter().map(|question| &question.event).find(|event| event.serial == serial)
    }

    /// Keeps every question open, and every move waiting its turn, for a step longer.
    pub fn hold(&mut self) {
        self.questions.iter_mut().for_each(|question| question.open_until.0 += 1);
        self.last_made.values_mut().for_each(|made| made.0 += 1);
    }

    /// Those of the latest deliberation.
    pub fn on_offer(&self) -> &[MoveOption] {
        &self.options
    }

    pub fn is_unanswered(&self, serial: u64, actor: Entity) -> bool {
        self.questions
            .iter()
            .any(|question| question.event.serial == serial && !question.answered_by.contains(actor))
    }

    pub fn take(&mut self, games: &Games, ticket: usize, now: Time) -> Choice {
        let choice = self.choices[ticket];
        self.last_made.insert((choice.intent.0, choice.args[0]), now);
        self.thought = None;
        if let Some(question) =
            self.questions.iter_mut().find(|question| Some(question.event.serial) == choice.answers)
        {
            let alone = games.intents[choice.intent.0].alone;
            question.answered_by = if alone {
                EntitySet::EVERYONE
            } else {
                question.answered_by | EntitySet::of(choice.args[0])
            };
        }
        choice
    }

    fn score_moves(&mut self, games: &Games, around: Circumstances, reach: Reach, facts: &Facts) {
        // What is called for is scored whatever its rules come to.
        let mut is_due: Vec<bool> =
            games.intents.iter().map(|it| reach == Reach::Everything || it.role == Role::Joining).collect();
        let prompted = around.talks.due.iter().filter_map(|answer| games.deeds.get(&answer.event).copied());
        around
            .episodes
            .turns(games)
            .map(|(_, intent, _)| intent)
            .chain(prompted)
            .for_each(|id| is_due[id.0] = true);
        for (intent, is_due) in games.intents.iter().zip(&mut is_due) {
            *is_due |=
                intent.answers.iter().any(|it| self.questions.iter().any(|open| open.event.id == it.id));
        }
        // A reply to nothing is no option, and what only counts against a move can wait until something is for it.
        let is_against = |weight: &Weight| matches!(weight.amount, Num::Constant(amount) if amount < 0.0);
        let mut scores = Scores::empty(facts);
        scores.run(&games.move_rules, facts, |it| {
            !is_against(it) && (is_due[it.intent.0] || games.intents[it.intent.0].answers.is_empty())
        });
        around.psyche.offer(games, &mut scores);
        scores.totals.iter().for_each(|total| is_due[total.intent.0] = true);
        scores.run(&games.move_rules, facts, |it| is_against(it) && is_due[it.intent.0]);
        let is_possible = |intent: IntentId, args: Args| {
            reach == Reach::Everything || games.intents[intent.0].needs.holds(facts, &Env::of(&args))
        };
        self.terms = around.psyche.weigh(games, &mut scores, is_possible, facts);
        self.move_scores = scores;
    }

    fn form_motivations(&mut self, games: &Games, facts: &mut Facts) {
        self.motivation_scores = Scores::of(&games.motivation_rules, facts);
        self.motives.clear();
        for total in &self.motivation_scores.totals {
            let intent = &games.intents[total.intent.0];
            let sway = BOLDNESS_SWAY * intent.orientation * facts.of(games.builtin.boldness, total.args[0]);
            let from_boldness = total.value.max(0.0) * sway;
            let motive = Motive { strength: total.value + from_boldness, from_boldness, from_memory: 0.0 };
            self.motives.insert((total.intent, total.args), motive);
        }
        self.remember_goals(games, facts);
        for intent in &games.intents {
            if let Role::Motivation(fact) = intent.role {
                facts.clear(fact);
            }
        }
        for ((id, args), motive) in &self.motives {
            let intent = &games.intents[id.0];
            if let Role::Motivation(fact) = intent.role
                && motive.strength >= intent.threshold
                && !is_settled(intent, args, facts)
            {
                facts.set(fact, [args[0], args[1]], motive.strength);
            }
        }
    }

    /// A lasting motivation outlives its cause, and waits until some move can serve it.
    fn remember_goals(&mut self, games: &Games, facts: &Facts) {
        let now = facts.now();
        self.goals.retain(|(id, args), (_, felt)| {
            let intent = &games.intents[id.0];
            intent.persists_s.is_some_and(|seconds| now < felt.after(seconds))
                && !is_settled(intent, args, facts)
        });
        for (key, motive) in &self.motives {
            let intent = &games.intents[key.0.0];
            if intent.persists_s.is_some()
                && motive.strength >= intent.threshold
                && !is_settled(intent, &key.1, facts)
            {
                self.goals.insert(*key, (motive.strength, now));
            }
        }
        for (key, (strength, _)) in &self.goals {
            let motive = self.motives.entry(*key).or_default();
            *motive = Motive { strength: *strength, from_memory: strength - motive.strength, ..*motive };
        }
    }

    fn wish(
        &self,
        games: &Games,
        episodes: &Episodes,
        total: &rules::Total,
        facts: &Facts,
    ) -> Option<Choice> {
        let (intent, actor) = (&games.intents[total.intent.0], total.args[0]);
        let too_soon = |made: &Time| facts.now() < made.after(intent.least_gap_s);
        if total.value < intent.threshold
            || intent.role == Role::Joining
            || self.last_made.get(&(total.intent.0, actor)).is_some_and(too_soon)
        {
            return None;
        }
        let answers = if intent.answers.is_empty() {
            None
        } else {
            Some(self.question(intent, &Env::of(&total.args))?)
        };
        let distracts = answers.is_none() && episodes.absorbs(games, actor, facts);
        let is_under_way = intent.episode.is_some() && episodes.is_playing(total.intent, actor);
        (!distracts && !is_under_way).then_some(Choice {
            intent: total.intent,
            args: total.args,
            volition: total.value,
            answers,
            turn: None,
            is_prompted: false,
        })
    }

    /// The newest open event that a move would answer.
    fn question(&self, intent: &Intent, env: &Env) -> Option<u64> {
        let fits = |question: &&Question| {
            let (event, actor) = (&question.event, env.viewpoint());
            let is_open =
                event.is_known_to(actor) && event.args[0] != actor && !question.answered_by.contains(actor);
            is_open && intent.answers.iter().any(|pattern| pattern.is_met_by(event, env))
        };
        self.questions.iter().rev().find(fits).map(|question| question.event.serial)
    }
}

fn is_settled(intent: &Intent, args: &Args, facts: &Facts) -> bool {
    intent.until.as_ref().is_some_and(|until| until.holds(facts, &Env::of(args)))
}

fn option(games: &Games, ticket: usize, choice: &Choice, talks: &Talks, facts: &Facts) -> MoveOption {
    let intent = &games.intents[choice.intent.0];
    let occasion = match (choice.turn, choice.answers) {
        (_, Some(to)) => Occasion::Answer { to },
        (Some(_), None) => Occasion::Turn,
        (None, None) if choice.is_prompted => Occasion::Turn,
        (None, None) => Occasion::Initiative,
    };
    MoveOption {
        ticket,
        name: intent.name.clone(),
        roles: names(facts, &choice.args),
        game: intent.game.clone(),
        volition: choice.volition as f32,
        occasion,
        priority: intent
            .priority
            .max(choice.turn.map_or(if choice.is_prompted { PROMPTED.1 } else { 0 }, |turn| turn.priority)),
        words: talks.due.as_ref().filter(|_| choice.is_prompted).and_then(|answer| answer.words.clone()),
    }
}
