//! The learner's part in a behaviour. What a character would do, they are watched for.

use rules::{Entity, Env, EventId, Facts, Occurrence};
use vocabulary::Time;

use super::pursuit::Pursuit;
use super::task::{State, Task};
use super::{Behaviours, Thinking};
use crate::language::{Act, Control, Repertoire, StepKind, Verb, Wait};
use crate::senses::LEARNER;

/// How long the learner is waited for, unless a step says `at most`.
const USUAL_LIMIT_S: f32 = 6.0;
/// The learner has walked to something when they are this near it.
const ARRIVED_M: f64 = 2.0;

#[derive(Clone, Debug)]
pub struct Monitor {
    sign: Sign,
    after: u64,
    age: Time,
}

/// What shows that the learner has done an act.
#[derive(Clone, Copy, Debug)]
enum Sign {
    /// This signal, seen or heard by the given character, or aimed at the given thing.
    Signal(EventId, Entity),
    Holds(Entity),
    HasGiven(Entity, Entity),
    HasLetGo(Entity),
    IsNear(Entity),
    IsFurtherThan(Entity, f64),
    /// Nothing that is sensed could show it, so it is taken as done.
    None,
}

impl Monitor {
    pub fn new(act: &Act, env: &Env, repertoire: &Repertoire, facts: &Facts) -> Monitor {
        const A_STEP_BACK_M: f64 = 0.3;
        let (thing, target) = (env.get(act.thing), env.get(act.target));
        let sign = match act.verb {
            Verb::PickUp | Verb::Take { .. } => Sign::Holds(thing),
            Verb::HoldOut => Sign::HasGiven(thing, target),
            Verb::PutDown | Verb::Drop | Verb::Throw(_) => Sign::HasLetGo(thing),
            Verb::Walk { .. } => Sign::IsNear(target),
            Verb::BackAway => Sign::IsFurtherThan(
                target,
                facts.get(repertoire.senses.distance, [LEARNER, target]) + A_STEP_BACK_M,
            ),
            _ => act.signal.map_or(Sign::None, |signal| Sign::Signal(signal, target)),
        };
        Monitor { sign, after: facts.last_serial(), age: Time(0) }
    }

    pub fn watch(&mut self, has_limit: bool, thinking: &Thinking) -> Option<bool> {
        let (facts, scene) = (&*thinking.facts, thinking.scene);
        let distance_m = |to: Entity| facts.get(thinking.repertoire.senses.distance, [LEARNER, to]);
        let is_done = match self.sign {
            Sign::Signal(id, _) => facts
                .occurrences(id)
                .take_while(|event| event.serial > self.after)
                .any(|event| self.is_met_by(event, facts)),
            Sign::Holds(thing) => scene.holder(thing) == Some(LEARNER),
            Sign::HasGiven(thing, to) => scene.holder(thing) == Some(to),
            Sign::HasLetGo(thing) => scene.holder(thing) != Some(LEARNER),
            Sign::IsNear(target) => distance_m(target) <= ARRIVED_M,
            Sign::IsFurtherThan(target, metres) => distance_m(target) >= metres,
            Sign::None => true,
        };
        // Once they hold a thing out, their part is done, and the rest is up to the taker.
        let is_offering = matches!(self.sign, Sign::HasGiven(thing, _) if facts.get(thinking.repertoire.senses.offering, [LEARNER, thing]) != 0.0);
        self.age.0 += u32::from(!is_offering);
        if is_done {
            Some(true)
        } else {
            (!has_limit && self.age > Time(0).after(USUAL_LIMIT_S)).then_some(false)
        }
    }

    /// A signal that its target didn't notice carries nothing on.
    fn is_met_by(&self, event: &Occurrence, facts: &Facts) -> bool {
        let Sign::Signal(id, target) = self.sign else { return false };
        let is_person = facts.present(rules::Kinds::CHARACTER).contains(target);
        let is_aimed_right = if is_person {
            event.witnesses.contains(target)
        } else {
            target == Entity::NOBODY || event.args[1] == target
        };
        event.id == id && event.args[0] == LEARNER && is_aimed_right
    }

    fn awaits(&self, events: &[Occurrence], control: Option<Control>, facts: &Facts) -> bool {
        match (self.sign, control) {
            (Sign::Holds(_), Some(Control::Take))
            | (Sign::HasGiven(..), Some(Control::Give))
            | (Sign::HasLetGo(_), Some(Control::PutDown)) => true,
            _ => events.iter().any(|event| self.is_met_by(event, facts)),
        }
    }
}

/// One of the learner's signals, as the events that it was recorded as and what it physically does.
struct Arrival<'a> {
    events: &'a [Occurrence],
    control: Option<Control>,
    repertoire: &'a Repertoire,
    facts: &'a Facts,
}

impl Behaviours {
    /// Whether a signal is one that some behaviour is waiting for.
    pub fn awaits(
        &self,
        repertoire: &Repertoire,
        events: &[Occurrence],
        control: Option<Control>,
        facts: &Facts,
    ) -> bool {
        let arrival = Arrival { events, control, repertoire, facts };
        self.roots.iter().any(|root| arrival.continues(&root.pursuit))
    }
}

impl Arrival<'_> {
    fn continues(&self, pursuit: &Pursuit) -> bool {
        pursuit.frame.as_ref().is_some_and(|frame| {
            !frame.running.is_suspended && !frame.is_stalled && self.is_awaited_by(&frame.body)
        })
    }

    fn is_awaited_by(&self, task: &Task) -> bool {
        match (&task.state, &self.repertoire.step(task.step).kind) {
            (State::Group { children, .. }, _) => children.iter().any(|child| self.is_awaited_by(child)),
            (State::Pursuing(pursuit), _) => self.continues(pursuit),
            (State::Watching(monitor), _) => monitor.awaits(self.events, self.control, self.facts),
            (State::Waiting { .. }, StepKind::Wait(Wait::For(patterns))) => self.events.iter().any(|event| {
                event.is_known_to(task.env.viewpoint())
                    && patterns.iter().any(|pattern| pattern.is_met_by(event, &task.env))
            }),
            _ => false,
        }
    }
}
