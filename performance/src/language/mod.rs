//! The behaviour language, read into a form that can be run. `docs/behaviours.md` is its reference.

mod act;
mod attitude;
mod behaviour;
mod control;
mod pastime;
mod step;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rules::text::{Item, Name, Parsed, Report, items};
use rules::{Env, EventPattern, FactId, FactType, Facts, Findings, Kinds, Occurrence, Query, Schema, Source};
use vocabulary::gesture::GestureTiming;
use vocabulary::{Bundle, Diagnostic, Signal, Span};

pub(crate) use act::{Act, Gesture, Speech, Verb};
pub(crate) use attitude::{Attitude, Manner};
pub(crate) use behaviour::{Behaviour, Reserve, Start};
pub(crate) use control::Control;
pub(crate) use pastime::{Demeanour, Lore, Pastime, Response, Sign, Venue};
pub(crate) use step::{Meta, Mode, Repeat, Step, StepId, StepKind, Wait};

use crate::scenario::Scenario;
use crate::senses::Senses;

/// The words that begin this crate's top-level statements.
pub const KEYWORDS: [&str; 9] =
    ["behaviour", "joint", "habit", "reflex", "attitude", "controls", "pastime", "news", "demeanour"];

/// Everything that characters know how to do. It never changes, so sessions share it.
#[derive(Debug)]
pub struct Repertoire {
    pub(crate) senses: Senses,
    pub(crate) goals: Vec<Goal>,
    pub(crate) behaviours: Vec<Behaviour>,
    pub(crate) steps: Vec<Step>,
    pub(crate) attitudes: Vec<Attitude>,
    pub(crate) lore: Arc<Lore>,
    controls: Vec<(Control, EventPattern, Query)>,
    gestures: BTreeMap<String, GestureTiming>,
    pub(crate) bundle: Bundle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct GoalId(pub usize);

/// A name that one or more behaviours answer to.
#[derive(Debug)]
pub(crate) struct Goal {
    pub name: String,
    pub roles: usize,
    pub start: Start,
    /// Places in the repertoire's behaviours.
    pub behaviours: Vec<usize>,
    pub doing: FactId,
    pub suspended: FactId,
}

impl Repertoire {
    /// Names every goal, so that any condition can ask who is `doing` it.
    pub fn declare(
        all: &[Item],
        senses: Senses,
        bundle: &Bundle,
        schema: &mut Schema,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Repertoire {
        let mut repertoire = Repertoire {
            senses,
            goals: Vec::new(),
            behaviours: Vec::new(),
            steps: Vec::new(),
            attitudes: Vec::new(),
            lore: Arc::default(),
            controls: Vec::new(),
            gestures: GestureTiming::read_all(bundle, diagnostics),
            bundle: bundle.clone(),
        };
        pastime::declare(all, schema);
        for header in all.iter().filter_map(|item| behaviour::Header::read(&item.line)?.ok()) {
            if repertoire.goal_named(&header.name.text).is_none() {
                let mut flag = |family: &str| {
                    schema.add_fact(FactType::flag(
                        &format!("{family} {}", header.name.text),
                        &[Kinds::CHARACTER],
                        Source::Measure,
                    ))
                };
                let (doing, suspended) = (flag("doing"), flag("suspended"));
                let (roles, start) = (header.roles.len(), header.start);
                repertoire.goals.push(Goal {
                    name: header.name.text,
                    roles,
                    start,
                    behaviours: Vec::new(),
                    doing,
                    suspended,
                });
            }
        }
        repertoire
    }

    /// Reads the bodies, once the schema has every name.
    pub fn read(&mut self, all: &[Item], scenario: &Scenario, schema: &Schema, findings: &mut Findings) {
        let applies = |item: &Item| item.is_active && (scenario.habits || item.is_scenarios_own);
        for item in items(all, "attitude") {
            let attitude = self.read_attitude(&item.line, applies(item), schema, &mut findings.diagnostics);
            self.attitudes.extend(attitude);
        }
        self.lore =
            Arc::new(self.read_lore(all, scenario.crowd.as_deref(), schema, &mut findings.diagnostics));
        for item in items(all, "controls").filter(|item| item.is_active) {
            let read = |line| control::read(line, schema).report(&mut findings.diagnostics);
            self.controls.extend(item.line.children.iter().filter_map(read).flatten());
        }
        for item in all {
            if let Some(header) = behaviour::Header::read(&item.line)
                .and_then(|header| header.report(&mut findings.diagnostics))
            {
                let is_available = header.start == Start::OnRequest || applies(item);
                self.read_behaviour(header, item, is_available, schema, findings);
            }
        }
    }

    /// Why a move with so many roles can't be performed, if it can't.
    pub fn check_performs(&self, name: &str, roles: usize, span: &Span) -> Option<Diagnostic> {
        match self.goal_named(name).map(|id| &self.goals[id.0]) {
            Some(goal) if goal.roles == roles && goal.start == Start::OnRequest => None,
            Some(goal) if goal.start == Start::OnRequest => Some(Diagnostic::error(
                span.clone(),
                format!("this move has {roles} roles, but its behaviour has {}", goal.roles),
            )),
            _ => {
                let help = format!(
                    "write `behaviour {name}({})` with steps under it",
                    ["X", "Y", "Z"][..roles].join(", ")
                );
                Some(Diagnostic::warning(span.clone(), "nothing performs this move").help(help))
            }
        }
    }

    /// The goals that can be asked for, with how many roles each has.
    pub fn goals(&self) -> impl Iterator<Item = (&str, usize)> {
        self.goals
            .iter()
            .filter(|goal| goal.start == Start::OnRequest)
            .map(|goal| (goal.name.as_str(), goal.roles))
    }

    /// Every line whose words are known before it is spoken, with the tongue that it names.
    pub fn lines(&self) -> BTreeSet<(&str, Option<&str>)> {
        let spoken = self.steps.iter().filter_map(|step| match &step.kind {
            StepKind::Act(Act { verb: Verb::Say(speech), .. }) => Some(speech),
            _ => None,
        });
        let fixed = spoken.flat_map(|speech| {
            speech.wordings.iter().map(|wording| Some((wording.fixed()?, speech.tongue.as_deref())))
        });
        fixed.flatten().collect()
    }

    /// Whether some line has these words in it.
    pub fn ever_says(&self, has_them: impl Fn(&str) -> bool) -> bool {
        self.steps.iter().any(|step| match &step.kind {
            StepKind::Act(Act { verb: Verb::Say(speech), .. }) => {
                speech.wordings.iter().flat_map(|wording| &wording.0).any(|(text, _)| has_them(text))
            }
            _ => false,
        })
    }

    pub(crate) fn goal_named(&self, name: &str) -> Option<GoalId> {
        self.goals.iter().position(|goal| goal.name == name).map(GoalId)
    }

    pub(crate) fn step(&self, id: StepId) -> &Step {
        &self.steps[id.0]
    }

    /// What the learner physically does by a signal that was recorded as these events.
    pub(crate) fn control(&self, events: &[Occurrence], facts: &Facts) -> Option<(Control, Occurrence)> {
        self.controls.iter().find_map(|(control, pattern, when)| {
            let event = events.iter().find(|event| pattern.is_met_by(event, &Env::ALL_KNOWING))?;
            when.holds(facts, &Env::ALL_KNOWING).then_some((*control, *event))
        })
    }

    /// Whether these are words by which the learner takes, gives or travels, and so are said to nobody.
    pub(crate) fn is_a_command(&self, signal: &Signal, schema: &Schema) -> bool {
        let topic = signal.words.topic.iter().map(|topic| format!("about {topic}"));
        let mut events = signal.acts().map(|act| format!("said {act}")).chain(topic);
        events.any(|name| self.controls.iter().any(|(_, on, _)| Some(on.id) == schema.event_named(&name)))
    }

    fn goal(&self, name: &Name) -> Parsed<GoalId> {
        self.goal_named(&name.text)
            .ok_or_else(|| name.unknown("behaviour", self.goals.iter().map(|goal| goal.name.as_str())))
    }

    /// Checks a name against the files of one of the content's folders.
    fn content_name(&self, name: Name, folder: &str, what: &str) -> Parsed<String> {
        let known = || self.bundle.under(folder, "toml").map(|file| file.stem());
        if known().any(|known| known == name.text) { Ok(name.text) } else { Err(name.unknown(what, known())) }
    }
}
