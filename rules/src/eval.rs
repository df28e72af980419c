//! What conditions and numbers come to, given the facts and who fills each role.

use vocabulary::Time;

use crate::entity::{Entity, EntitySet};
use crate::expr::{Args, Cond, Env, EventPattern, FactRef, FactTest, Happening, Num, Stage, Term, Window};
use crate::facts::{Facts, Occurrence};
use crate::text::Arithmetic;

/// What `seconds_since` gives for something that never happened.
const NEVER_S: f64 = 1e9;

impl Cond {
    pub fn holds(&self, facts: &Facts, env: &Env) -> bool {
        match self {
            Cond::Test(test) => test.comparison.holds(test.fact.value(facts, env), test.value),
            Cond::Compare(comparison, left, right) => {
                comparison.holds(left.value(facts, env), right.value(facts, env))
            }
            Cond::Same(left, right) => env.get(*left) == env.get(*right),
            Cond::IsA(term, kinds) => facts.present(*kinds).contains(env.get(*term)),
            Cond::Not(inner) => !inner.holds(facts, env),
            Cond::All(parts) => parts.iter().all(|part| part.holds(facts, env)),
            Cond::Any(parts) => parts.iter().any(|part| part.holds(facts, env)),
            Cond::Some(query) => query.holds(facts, env),
            Cond::Knows(other, pattern) => facts.occurrences(pattern.id).any(|event| {
                pattern.fits(&event.args, env)
                    && facts.is_thought_to_know(env.get(*other), event, env.viewpoint())
            }),
            Cond::Hearsay(pattern) => facts
                .occurrences(pattern.id)
                .any(|event| pattern.fits(&event.args, env) && event.told.contains(env.viewpoint())),
            Cond::Happened(stages) => {
                stages.iter().try_fold(Time(0), |from, stage| stage.next_start(facts, env, from)).is_some()
            }
        }
    }

    /// The candidates for one slot that make the condition hold.
    pub(crate) fn filter(&self, facts: &Facts, env: &mut Env, slot: u8, candidates: EntitySet) -> EntitySet {
        let open = Term::Slot(slot);
        match self {
            Cond::Test(FactTest { fact: FactRef { id, terms: [first, second] }, comparison, value })
                if (*first == open) != (*second == open) =>
            {
                let (row, default) = if *first == open {
                    facts.column(*id, env.get(*second))
                } else {
                    facts.row(*id, env.get(*first))
                };
                let by_default = comparison.holds(default, *value);
                let exceptions =
                    row.iter().filter(|(_, stored)| comparison.holds(*stored, *value) != by_default);
                let exceptions: EntitySet = exceptions.map(|(entity, _)| *entity).collect();
                if by_default { candidates - exceptions } else { candidates & exceptions }
            }
            Cond::Not(inner) => candidates - inner.filter(facts, env, slot, candidates),
            _ => {
                let fits = |entity: &Entity| {
                    env.0[usize::from(slot)] = *entity;
                    self.holds(facts, env)
                };
                candidates.iter().filter(fits).collect()
            }
        }
    }
}

impl Num {
    pub fn value(&self, facts: &Facts, env: &Env) -> f64 {
        match self {
            Num::Constant(value) => *value,
            Num::Fact(fact) => fact.value(facts, env),
            Num::Arithmetic(operation, left, right) => {
                operation.apply(left.value(facts, env), right.value(facts, env))
            }
            Num::Abs(inner) => inner.value(facts, env).abs(),
            Num::Count(query) => {
                let Some(counted) = query.variables().next() else { return 0.0 };
                let mut found = EntitySet::EMPTY;
                query.each_match(facts, env, |env| {
                    found = found | EntitySet::of(env.get(Term::Slot(counted.slot)))
                });
                found.len() as f64
            }
            Num::Times(pattern, window) => {
                pattern.within(facts, env, window.bounds(facts, env)).count() as f64
            }
            Num::SecondsSince(pattern) => pattern
                .latest(facts, env)
                .map_or(NEVER_S, |last| f64::from(facts.now().seconds_since(last.time))),
            Num::Elapsed => facts.now().seconds(),
            Num::Random { dice, slots } => {
                let now = facts.dice().with(dice.0).with(u64::from(facts.now().0));
                env.each(*slots).fold(now, |dice, entity| dice.with(u64::from(entity.0))).fraction()
            }
        }
    }
}

impl Arithmetic {
    /// Dividing by zero gives zero, and nothing overflows, so every score stays a number.
    fn apply(self, left: f64, right: f64) -> f64 {
        const LARGEST: f64 = 1e18;
        let result = match self {
            Arithmetic::Add => left + right,
            Arithmetic::Subtract => left - right,
            Arithmetic::Multiply => left * right,
            Arithmetic::Divide if right == 0.0 => 0.0,
            Arithmetic::Divide => left / right,
            Arithmetic::Min => left.min(right),
            Arithmetic::Max => left.max(right),
        };
        result.clamp(-LARGEST, LARGEST)
    }
}

impl FactRef {
    pub fn value(&self, facts: &Facts, env: &Env) -> f64 {
        facts.get(self.id, self.about(env))
    }

    pub fn about(&self, env: &Env) -> [Entity; 2] {
        [env.get(self.terms[0]), env.get(self.terms[1])]
    }
}

impl EventPattern {
    /// The last time that it happened, as far as the viewpoint knows.
    pub fn latest<'a>(&self, facts: &'a Facts, env: &Env) -> Option<&'a Occurrence> {
        self.within(facts, env, (Time(0), facts.now())).next()
    }

    /// Fills the pattern's empty roles from an event, if it fits. Those in the `filled` slots must agree with it.
    pub fn bind(&self, event: &Occurrence, env: &Env, filled: u8) -> Option<Env> {
        let mut env = *env;
        for (term, entity) in self.terms.iter().zip(event.args) {
            if let Term::Slot(slot) = *term
                && slot >= filled
            {
                env.0[usize::from(slot)] = entity.some()?;
            }
        }
        self.is_met_by(event, &env).then_some(env)
    }

    /// Whether an event is of its kind, and about those who fill its roles.
    pub fn is_met_by(&self, event: &Occurrence, env: &Env) -> bool {
        event.id == self.id && self.fits(&event.args, env)
    }

    pub fn fits(&self, args: &Args, env: &Env) -> bool {
        self.terms.iter().zip(args).all(|(term, entity)| *term == Term::Any || env.get(*term) == *entity)
    }

    /// The times that the viewpoint knows of, newest first.
    fn within<'a>(
        &self,
        facts: &'a Facts,
        env: &Env,
        (from, to): (Time, Time),
    ) -> impl Iterator<Item = &'a Occurrence> {
        let in_time = facts.occurrences(self.id).take_while(move |event| event.time >= from);
        in_time.filter(move |event| {
            event.time <= to && event.is_known_to(env.viewpoint()) && self.fits(&event.args, env)
        })
    }
}

impl Window {
    /// The first and last step. A window wholly before the start is empty.
    fn bounds(&self, facts: &Facts, env: &Env) -> (Time, Time) {
        let now = facts.now();
        match self {
            Window::Ago { nearest, .. } if *nearest > now.0 => (Time(1), Time(0)),
            Window::Ago { furthest, nearest } => {
                (Time(now.0.saturating_sub(*furthest)), Time(now.0 - nearest))
            }
            Window::Since(pattern) => (pattern.latest(facts, env).map_or(Time(0), |last| last.time), now),
        }
    }
}

impl Stage {
    /// If the stage happened at `from` or later, the soonest that the next stage may.
    fn next_start(&self, facts: &Facts, env: &Env, from: Time) -> Option<Time> {
        let starts = self.happenings.iter().map(|(happening, window)| {
            let (first, last) = window.bounds(facts, env);
            let began = match happening {
                Happening::Event(pattern) => {
                    Some(pattern.within(facts, env, (first.max(from), last)).last()?.time)
                }
                Happening::State(test) => {
                    let passes = |value| test.comparison.holds(value, test.value);
                    // Before the start, every fact stood at its default.
                    if first > last && from == Time(0) {
                        return passes(facts.schema().fact(test.fact.id).default).then_some(from);
                    }
                    facts.first_passing(
                        test.fact.id,
                        test.fact.about(env),
                        (first.max(from), last),
                        passes,
                    )?
                }
            };
            Some(began.map_or(from, |began| from.max(Time(began.0 + 1))))
        });
        if self.all {
            starts.into_iter().try_fold(from, |latest, start| Some(latest.max(start?)))
        } else {
            starts.flatten().min()
        }
    }
}
