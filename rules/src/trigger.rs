//! Rules that derive facts: `on` an event, or at the moment `when` a condition comes to hold.

use std::collections::BTreeSet;

use vocabulary::{Diagnostic, Span};

use crate::effect::Effect;
use crate::entity::Entity;
use crate::expr::{Env, EventPattern};
use crate::facts::{Facts, Occurrence};
use crate::query::Query;
use crate::scope::Scope;
use crate::text::{Cursor, Line, Report};

#[derive(Clone, Debug)]
pub struct Trigger {
    pub label: String,
    pub span: Span,
    /// Empty for a trigger that only has a condition.
    pub on: Vec<EventPattern>,
    pub query: Query,
    pub effects: Vec<Effect>,
}

/// For whom a trigger's condition held when it was last looked at.
#[derive(Clone, Debug, Default)]
pub struct TriggerState(BTreeSet<Env>);

impl Trigger {
    /// Reads `KEYWORD "label"` and the `on`, `when` and `then` lines under it.
    pub fn read(block: &Line, mut scope: Scope, diagnostics: &mut Vec<Diagnostic>) -> Option<Trigger> {
        let errors_before = diagnostics.len();
        let mut header = block.header();
        let label = header.last(|header| header.text("what the rule says")).report(diagnostics);
        block.allow(&["on", "when", "then"], diagnostics);

        let on = block.value("on", diagnostics, Cursor::expression);
        let on = on.map_or(Ok(Vec::new()), |node| Ok(scope.on(&node)?.0)).report(diagnostics);
        let conditions = scope.conditions(block, "when", diagnostics);
        let read =
            |line: &Line| line.rest(|cursor| Effect::read_all(cursor, &mut scope, true)).report(diagnostics);
        let effects = block.all("then").filter_map(read).flatten().collect();
        if block.all("then").next().is_none() {
            diagnostics.push(
                Diagnostic::error(block.span(), "this rule does nothing").help("add a `then` line under it"),
            );
        }
        let query = scope.query(conditions, &block.span()).report(diagnostics)?;
        let trigger = Trigger { label: label?.text, span: block.span(), on: on?, query, effects };
        (diagnostics.len() == errors_before).then_some(trigger)
    }

    /// The ways in which an event sets it off, as a witness, or nobody, sees things.
    pub fn firings(&self, event: &Occurrence, facts: &Facts, viewpoint: Entity) -> Vec<Env> {
        let bound = self.on.iter().find_map(|pattern| pattern.bind(event, &Env::of(&[viewpoint]), 1));
        bound.map_or_else(Vec::new, |env| self.distinct(facts, &env).map(|(_, env)| env).collect())
    }

    /// The ways in which its condition holds now, and didn't when last asked.
    pub fn risen(&self, facts: &Facts, state: &mut TriggerState) -> Vec<Env> {
        let holding: Vec<(Env, Env)> = self.distinct(facts, &Env::ALL_KNOWING).collect();
        let before = std::mem::replace(&mut state.0, holding.iter().map(|(subjects, _)| *subjects).collect());
        holding.into_iter().filter(|(subjects, _)| !before.contains(subjects)).map(|(_, env)| env).collect()
    }

    /// One match for each set of subjects that the effects have, with those subjects.
    fn distinct(&self, facts: &Facts, env: &Env) -> impl Iterator<Item = (Env, Env)> + use<> {
        let subjects = self.effects.iter().fold(0, |slots, effect| slots | effect.subjects());
        let mut seen = BTreeSet::new();
        let keyed = self.query.matches(facts, env).into_iter().map(move |env| (env.keeping(subjects), env));
        keyed.filter(move |(subjects, _)| seen.insert(*subjects))
    }
}
