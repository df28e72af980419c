//! Social games as content gives them: signals, readings, triggers, motivations, moves and episodes.

mod declare;
mod episode;
mod intent;
mod loops;
mod rule;
mod signal;

use std::collections::{BTreeMap, BTreeSet};

use rules::text::{Item, Report, items};
use rules::{
    Effect, Entity, EventId, FactId, Facts, Findings, IntentId, Kinds, Occurrence, Query, Schema, Scope,
    Trigger, WeightedRule,
};
use vocabulary::{Bundle, Span};

pub(crate) use declare::Builtin;
pub use declare::Declared;
pub(crate) use episode::Episode;
pub(crate) use intent::{Intent, Role};
pub(crate) use signal::SignalType;

use crate::dialogue::{self, Dialogue};
use crate::mind::{self, Psychology};
use crate::own_words::FirstPerson;

/// The words that begin this crate's top-level statements.
pub fn keywords() -> Vec<&'static str> {
    let own = [
        "signal",
        "mindset",
        "start",
        "trigger",
        "reading",
        "motivation",
        "move",
        "episode",
        "rule",
        "dialogue",
    ];
    [&own[..], &mind::KEYWORDS].concat()
}

/// The facts by which the physical scene says who can see and hear whom.
#[derive(Clone, Copy, Debug)]
pub struct Senses {
    pub learner: Entity,
    pub sees: FactId,
    /// How far sound has to go between two characters, with walls counted as extra distance.
    pub sound_path_m: FactId,
    /// The character who is most nearly in front of another.
    pub faces: FactId,
    /// A character is at a place.
    pub at: FactId,
}

/// Compiled content. It never changes, so sessions share it.
#[derive(Debug)]
pub struct Games {
    pub(crate) senses: Senses,
    pub(crate) builtin: Builtin,
    pub(crate) signals: BTreeMap<String, SignalType>,
    pub(crate) intents: Vec<Intent>,
    pub(crate) start: Vec<Trigger>,
    pub(crate) triggers: Vec<Trigger>,
    pub(crate) readings: Vec<Trigger>,
    pub(crate) motivation_rules: Vec<WeightedRule>,
    pub(crate) move_rules: Vec<WeightedRule>,
    /// The active move or episode that each event stands for.
    pub(crate) deeds: BTreeMap<EventId, IntentId>,
    /// Those of them that answer each event.
    pub(crate) replies: BTreeMap<EventId, BTreeSet<IntentId>>,
    /// By game: the status that its moves put their actor and target in.
    pub(crate) mindsets: BTreeMap<String, FactId>,
    pub(crate) psychology: Psychology,
    pub(crate) dialogues: Vec<Dialogue>,
    pub(crate) first_person: FirstPerson,
    /// For saying where a rule is written.
    pub(crate) bundle: Bundle,
}

impl Games {
    pub fn read(
        declared: Declared,
        all: &[Item],
        schema: &Schema,
        senses: Senses,
        bundle: &Bundle,
        findings: &mut Findings,
    ) -> Games {
        let Declared { builtin, mut psychology, signals, intents, mindsets, blocks } = declared;
        psychology.read(all, schema, findings);
        let mut games = Games {
            senses,
            builtin,
            signals,
            intents,
            mindsets,
            start: items(all, "start")
                .filter(|item| item.is_active)
                .flat_map(|item| start(item, schema, findings))
                .collect(),
            triggers: triggers(items(all, "trigger"), &Scope::all_knowing(schema), findings),
            readings: triggers(items(all, "reading"), &Scope::of_witness(schema), findings),
            motivation_rules: Vec::new(),
            move_rules: Vec::new(),
            deeds: BTreeMap::new(),
            replies: BTreeMap::new(),
            psychology,
            dialogues: dialogue::read(all, schema, findings),
            first_person: FirstPerson::read(bundle).report(&mut findings.diagnostics).unwrap_or_default(),
            bundle: bundle.clone(),
        };
        for (id, item) in blocks {
            games.read_intent(id, &all[item], schema, findings);
        }
        for item in items(all, "rule") {
            games.read_rule(item, schema, findings);
        }
        for id in games.deeds.values() {
            games.intents[id.0]
                .answers
                .iter()
                .for_each(|it| _ = games.replies.entry(it.id).or_default().insert(*id));
        }
        let answers = games
            .dialogues
            .iter()
            .flat_map(|it| it.beats.iter().flatten())
            .filter_map(|it| it.answer.as_ref());
        for event in answers.map(|(pattern, _)| pattern.id).chain(games.psychology.afforded()) {
            games.deeds.get(&event).into_iter().for_each(|id| games.intents[id.0].is_wanted = true);
        }
        games.mindsets.values().for_each(|status| findings.sources.add_fact(*status));
        games.check(schema, &mut findings.diagnostics);
        games
    }

    /// Each active move: its name, how many roles it has, and where it is written.
    pub fn moves(&self) -> impl Iterator<Item = (&str, usize, &Span)> {
        let moves =
            self.deeds.values().map(|id| &self.intents[id.0]).filter(|intent| intent.episode.is_none());
        // A move that nothing weighs and no episode calls for is the learner's alone.
        moves
            .filter(|intent| intent.is_wanted)
            .map(|intent| (intent.name.as_str(), intent.roles.len(), &intent.span))
    }

    pub fn intent_names(&self) -> impl Iterator<Item = &str> {
        self.intents.iter().map(|intent| intent.name.as_str())
    }

    pub fn signal_names(&self) -> impl Iterator<Item = &str> {
        self.signals.keys().map(String::as_str)
    }

    /// The event that a move would become.
    pub(crate) fn as_if_done(
        &self,
        intent: IntentId,
        args: rules::Args,
        facts: &Facts,
    ) -> Option<Occurrence> {
        let Role::Deed(event) = self.intents[intent.0].role else { return None };
        Some(Occurrence::imagined(event, args, facts.now()))
    }

    pub(crate) fn intent_named(&self, name: &str) -> Option<IntentId> {
        self.intents.iter().position(|intent| intent.name == name).map(IntentId)
    }

    fn check(&self, schema: &Schema, diagnostics: &mut Vec<vocabulary::Diagnostic>) {
        let all: Vec<&Trigger> = self.triggers.iter().chain(&self.readings).collect();
        loops::warn_of_trigger_loops(&all, schema, diagnostics);
        loops::refuse_episodes_within_themselves(&self.intents, diagnostics);
        for reading in self.readings.iter().filter(|reading| reading.on.is_empty()) {
            let error =
                vocabulary::Diagnostic::error(reading.span.clone(), "a reading must say what it reads");
            diagnostics.push(error.help("add an `on` line under it"));
        }
    }
}

fn triggers<'a>(
    blocks: impl Iterator<Item = &'a Item>,
    scope: &Scope,
    findings: &mut Findings,
) -> Vec<Trigger> {
    let read = |item: &Item| {
        let trigger = Trigger::read(&item.line, scope.clone(), &mut findings.diagnostics)?;
        trigger.effects.iter().for_each(|effect| findings.sources.add(effect));
        findings.guard(item, trigger.span.clone(), &trigger.on, &trigger.query);
        item.is_active.then_some(trigger)
    };
    blocks.filter_map(read).collect()
}

/// Each line under `start` is a trigger that runs once: effects, and perhaps `when` a condition holds.
fn start(item: &Item, schema: &Schema, findings: &mut Findings) -> Vec<Trigger> {
    item.line.header().finish().report(&mut findings.diagnostics);
    let read = |line: &rules::text::Line| {
        let (mut scope, mut cursor) = (Scope::all_knowing(schema), line.leaf()?);
        let effects = cursor.list("and", |cursor| Effect::read(cursor, &mut scope, true))?;
        let when = cursor.last(|cursor| cursor.after("when", |cursor| cursor.expression()))?;
        let query: Query = scope.when(when.as_slice(), &line.span())?;
        Ok(Trigger { label: String::new(), span: line.span(), on: Vec::new(), query, effects })
    };
    let lines: Vec<Trigger> =
        item.line.children.iter().filter_map(|line| read(line).report(&mut findings.diagnostics)).collect();
    lines.iter().flat_map(|line| &line.effects).for_each(|effect| findings.sources.add(effect));
    lines
}

const PAIR: [Kinds; 2] = [Kinds::CHARACTER, Kinds::CHARACTER];
