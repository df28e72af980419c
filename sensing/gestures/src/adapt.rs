//! Fits recognition to a learner's ability profile.

use vocabulary::Signal;
use vocabulary::body::{Bearing, Body};
use vocabulary::lesson::Abilities;

use crate::fit;
use crate::frame::{self, ARM_JOINTS, Frame};

/// Leaning this far from their usual seat, for this long, is a seated learner's step.
const STEP_LEAN_RAD: f32 = 0.17;
const STEP_HOLD_S: f64 = 0.9;
const BOW_RAD: f32 = 0.36;
const SEAT_LAG_S: f64 = 4.0;

/// Whether a signal that was sensed says anything of this learner's conduct. A sling is not crossed arms,
/// and a palsy is no frown.
pub fn is_conduct(signal: &str, abilities: Abilities) -> bool {
    match signal {
        "crouch" | "march" => !abilities.seated,
        "arms_crossed" | "hands_on_hips" | "clap" | "aim" => !abilities.one_arm,
        _ if Signal::OF_THE_FACE.contains(&signal) => !abilities.atypical_face,
        "look_at" => !abilities.atypical_gaze,
        Signal::VOICE | Signal::RAISED_VOICE => !abilities.no_voice,
        _ => true,
    }
}

#[derive(Clone, Default)]
pub struct Adapter {
    pub abilities: Abilities,
    /// Of a learner who uses one: the arm that was last seen lifted alone.
    arm: Option<usize>,
    lean: Option<Lean>,
}

#[derive(Clone, Copy)]
struct Lean {
    t: f64,
    usual_rad: f32,
    since: Option<f64>,
    is_spent: bool,
}

impl Adapter {
    pub fn new(abilities: Abilities) -> Adapter {
        Adapter { abilities, ..Adapter::default() }
    }

    /// A tracker invents an arm that is missing, so the one that is not in use is taken to be out of view.
    pub fn body(&mut self, body: &Body) -> Body {
        let mut body = body.clone();
        if !self.abilities.one_arm {
            return body;
        }
        let is_lifted = |[shoulder, _, wrist, _]: [_; 4]| {
            frame::seen(&body, wrist).is_some_and(|wrist| wrist.y > body.joint(shoulder).position.y)
        };
        if let [left, right] = ARM_JOINTS.map(is_lifted)
            && left != right
        {
            self.arm = Some(usize::from(right));
        }
        if let Some(unused) = self.arm.map(|arm| 1 - arm) {
            ARM_JOINTS[unused][1..].iter().for_each(|joint| body.joints[*joint as usize].confidence = 0.0);
            *[&mut body.left_hand, &mut body.right_hand][unused] = None;
        }
        body
    }

    pub fn bearing(&self, bearing: Bearing) -> Bearing {
        Bearing { gaze: bearing.gaze.filter(|_| !self.abilities.atypical_gaze), ..bearing }
    }

    /// Drops what is not conduct, and adds what this learner does in place of the usual.
    pub fn signals(&mut self, signals: &mut Vec<Signal>, frame: &Frame, is_stooping: bool) {
        signals.retain(|signal| is_conduct(&signal.signal, self.abilities));
        if self.abilities.one_arm
            && frame.arms.iter().any(|arm| arm.elbow.x > 0.3 && (0.0..0.75).contains(&arm.hand.y))
        {
            for signal in signals.iter_mut().filter(|signal| signal.signal == "raise_hand") {
                signal.signal = "hands_up".into();
            }
        }
        if self.abilities.seated {
            let lean = self.lean.get_or_insert(Lean {
                t: frame.t,
                usual_rad: frame.trunk.lean_rad,
                since: None,
                is_spent: false,
            });
            signals.extend(lean.update(frame, is_stooping));
        }
    }
}

impl Lean {
    fn update(&mut self, frame: &Frame, is_stooping: bool) -> Option<Signal> {
        let lean_rad = frame.trunk.lean_rad - self.usual_rad;
        self.usual_rad += lean_rad
            * fit::easing((frame.t - self.t).min(0.2), SEAT_LAG_S)
            * if self.since.is_some() { 0.2 } else { 1.0 };
        self.t = frame.t;
        if lean_rad.abs() < STEP_LEAN_RAD * if self.since.is_some() { 0.6 } else { 1.0 } {
            (self.since, self.is_spent) = (None, false);
            return None;
        }
        // A bow passes through a lean.
        self.is_spent |= is_stooping || lean_rad > BOW_RAD;
        let since = *self.since.get_or_insert(frame.t);
        let is_step = frame.t - since >= STEP_HOLD_S && !std::mem::replace(&mut self.is_spent, true);
        is_step.then(|| {
            fit::signal(if lean_rad > 0.0 { "step_forward" } else { "step_back" }, since, frame.t, 1.0)
        })
    }
}
