//! Runs every detector over the samples, in order.

use vocabulary::body::{Bearing, BodySample};
use vocabulary::lesson::Abilities;
use vocabulary::{Bundle, Signal};

use crate::adapt::Adapter;
use crate::arms::Arms;
use crate::bearing;
use crate::face::{self, Expressions, NeutralFace};
use crate::fit;
use crate::head::Head;
use crate::history::History;
use crate::posture::Posture;
use crate::presence::Presence;
use crate::taught::Followers;
use crate::time_out::TimeOut;
use crate::track::{Step, Track};
use crate::travel::{March, Turn, Walk};

/// A body that was last seen longer ago than this has no bearing, and holds no gesture.
const STALE_S: f64 = 0.5;
/// More agitation or lip movement than this is not idling.
const ACTIVE_AGITATION: f32 = 0.15;
const ACTIVE_LIPS: f32 = 0.6;
const TALKING_LAG_S: f64 = 1.5;

/// Recognises one learner's signals as their samples arrive.
#[derive(Clone, Default)]
pub struct Recognizer {
    neutral: Option<NeutralFace>,
    adapter: Adapter,
    taught: Followers,
    gives_taught_only: bool,
    /// The newest sample's time.
    t: Option<f64>,
    presence: Presence,
    track: Track,
    visit: Option<Visit>,
}

/// What is known of the learner between entering and leaving.
#[derive(Clone)]
struct Visit {
    history: History,
    bearing: Option<Bearing>,
    /// Lip movement, smoothed so that a twitch of the face's mesh is no talking.
    talking: f32,
    arms: Arms,
    time_out: TimeOut,
    posture: Posture,
    walk: Walk,
    march: March,
    turn: Turn,
    head: Head,
    expressions: Expressions,
}

impl Recognizer {
    pub fn new() -> Recognizer {
        Recognizer::default()
    }

    /// A recognizer that measures expressions against this face.
    pub fn with_neutral(neutral: NeutralFace) -> Recognizer {
        Recognizer { neutral: Some(neutral), ..Recognizer::default() }
    }

    pub(crate) fn following(taught: Followers) -> Recognizer {
        Recognizer { taught, ..Recognizer::default() }
    }

    /// From now on, also recognises the gestures that this content has been taught.
    pub fn know(&mut self, bundle: &Bundle) {
        self.taught = Followers::in_bundle(bundle);
    }

    /// From now on, gives no signal but those that it was taught.
    pub fn switch_off_built_in(&mut self) {
        self.gives_taught_only = true;
    }

    /// From now on, for a learner with this profile.
    pub fn adapt(&mut self, abilities: Abilities) {
        if abilities != self.adapter.abilities {
            self.adapter = Adapter::new(abilities);
        }
    }

    /// Starts afresh, against another face.
    pub fn restart(&mut self, neutral: Option<NeutralFace>) {
        *self = Recognizer { neutral, ..self.afresh() };
    }

    /// The signals that this sample decides. A sample that is no later than the last one is ignored.
    pub fn push(&mut self, sample: &BodySample) -> Vec<Signal> {
        if !sample.t.is_finite() || self.t.is_some_and(|last| sample.t <= last) {
            return Vec::new();
        }
        self.t = Some(sample.t);
        let was_present = self.presence.is_present();
        let mut signals = Vec::from_iter(self.presence.update(sample.t, sample.body.is_some()));
        match &sample.body {
            Some(body) => {
                let step = self.track.follow(sample.t, &self.adapter.body(body));
                signals.extend(self.advance(step));
            }
            None if was_present && !self.presence.is_present() => {
                (self.track, self.visit, self.taught) = (Track::default(), None, self.taught.afresh())
            }
            None => {}
        }
        signals.retain(|signal| !self.gives_taught_only || self.taught.knows(&signal.signal));
        signals.into_iter().map(rounded).collect()
    }

    /// Decides whatever is pending at the end of a file or a photo, and starts afresh.
    pub fn finish(&mut self) -> Vec<Signal> {
        let fresh = self.afresh();
        let Recognizer { t: Some(t), mut presence, visit, .. } = std::mem::replace(self, fresh) else {
            return Vec::new();
        };
        let mut signals = Vec::from_iter(presence.finish(t));
        if let Some(mut visit) = visit {
            let stooping = visit.posture.is_stooping(visit.history.now());
            signals.extend(visit.posture.finish(&visit.history));
            signals.extend(visit.arms.finish(&visit.history, stooping));
            signals.extend(visit.expressions.update(&visit.history, true));
        }
        signals.retain(|signal| {
            !self.gives_taught_only && crate::is_conduct(&signal.signal, self.adapter.abilities)
        });
        signals.into_iter().map(|signal| rounded(Signal { t, ..signal })).collect()
    }

    /// How the learner stands now. `None` while nobody is in view.
    pub fn bearing(&self) -> Option<Bearing> {
        self.current()?.bearing.map(|bearing| self.adapter.bearing(bearing))
    }

    pub fn is_present(&self) -> bool {
        self.presence.is_present()
    }

    /// How high a hand is held up beside the body, in arm lengths above the shoulder, for choosing from a
    /// menu. A hand at the chin or across the chest is not held up.
    pub fn lifted_hand(&self) -> Option<f32> {
        const LOWEST: f32 = -0.42;
        const INNERMOST: f32 = -0.08;
        let visit = self.current().filter(|visit| !visit.time_out.has_the_arms(visit.history.now()))?;
        let arms = visit.history.now().arms;
        let lifted = arms.iter().filter(|arm| arm.seen && arm.hand.y > LOWEST && arm.hand.x > INNERMOST);
        lifted.map(|arm| arm.hand.y).reduce(f32::max)
    }

    /// How much the lips have moved in the last half second, from 0 (still) to 1 (plainly talking).
    /// `None` while the mouth cannot be seen.
    pub fn lip_movement(&self) -> Option<f32> {
        face::lip_movement(&self.current()?.history)
    }

    /// The signals already given that the learner is still keeping up, such as a smile or crossed arms.
    pub fn held(&self) -> Vec<&'static str> {
        let Some(visit) = self.current() else { return Vec::new() };
        let body = visit.posture.held().into_iter().chain(visit.turn.held());
        body.chain(visit.arms.held()).chain(visit.expressions.held()).collect()
    }

    /// The calibration in use.
    pub fn neutral_face(&self) -> Option<NeutralFace> {
        self.neutral
    }

    /// With all that it was told, and nothing that it has seen.
    fn afresh(&self) -> Recognizer {
        Recognizer {
            neutral: self.neutral,
            adapter: Adapter::new(self.adapter.abilities),
            taught: self.taught.afresh(),
            gives_taught_only: self.gives_taught_only,
            ..Recognizer::default()
        }
    }

    fn current(&self) -> Option<&Visit> {
        self.visit.as_ref().filter(|visit| self.t.is_some_and(|t| t - visit.history.now().t <= STALE_S))
    }

    fn advance(&mut self, step: Step) -> Vec<Signal> {
        let visit = match (step, &mut self.visit) {
            (Step::Fault, _) => return Vec::new(),
            (Step::Continues(frame), Some(visit)) => {
                visit.history.push(frame);
                visit
            }
            (Step::Restarts(frame), Some(visit)) => {
                visit.history = History::new(frame);
                visit.walk = Walk::default();
                visit.posture.restart();
                visit
            }
            (Step::Continues(frame) | Step::Restarts(frame), visit @ None) => {
                visit.insert(Visit::new(History::new(frame), self.neutral.unwrap_or_default()))
            }
        };
        let mut signals = visit.update();
        self.adapter.signals(
            &mut signals,
            visit.history.now(),
            visit.posture.is_stooping(visit.history.now()),
        );
        signals.extend(self.taught.update(&visit.history, self.adapter.abilities));
        let active = !signals.is_empty()
            || visit.bearing.is_some_and(|bearing| bearing.agitation > ACTIVE_AGITATION)
            || visit.posture.is_stooping(visit.history.now())
            || visit.talking > ACTIVE_LIPS;
        signals.extend(self.presence.idle(visit.history.now().t, active));
        signals
    }
}

impl Visit {
    fn new(history: History, neutral: NeutralFace) -> Visit {
        Visit {
            history,
            bearing: None,
            talking: 0.0,
            arms: Arms::default(),
            time_out: TimeOut::default(),
            posture: Posture::default(),
            walk: Walk::default(),
            march: March::default(),
            turn: Turn::default(),
            head: Head::default(),
            expressions: Expressions::new(neutral),
        }
    }

    fn update(&mut self) -> Vec<Signal> {
        let history = &self.history;
        let step_s = self.bearing.map_or(0.0, |last| history.now().t - last.t);
        self.talking +=
            (face::lip_movement(history).unwrap_or(0.0) - self.talking) * fit::easing(step_s, TALKING_LAG_S);
        self.bearing = Some(bearing::update(self.bearing, history));
        let mut signals = Vec::from_iter(self.posture.update(history));
        let stooping = self.posture.is_stooping(history.now());
        signals.extend(self.arms.update(history, stooping || self.time_out.has_the_arms(history.now())));
        signals.extend(self.time_out.update(history.now()));
        signals.extend(self.walk.update(history));
        signals.extend(self.head.swing(history, !stooping));
        if !stooping {
            signals.extend(self.march.update(history));
            signals.extend(self.turn.update(history, Arms::are_lifted(history.now())));
            signals.extend(self.head.look(history));
            signals.extend(self.expressions.update(history, false));
        }
        signals
    }
}

/// Signals are printed and read by people, and nothing here is measured to better than a thousandth.
fn rounded(mut signal: Signal) -> Signal {
    let time = |seconds: f64| (seconds * 1000.0).round() / 1000.0;
    let amount = |value: f32| (value * 100.0).round() / 100.0;
    let point = |point: glam::Vec3| (point * 1000.0).round() / 1000.0;
    (signal.t, signal.start, signal.end) = (time(signal.t), signal.start.map(time), signal.end.map(time));
    (signal.confidence, signal.size, signal.speed) =
        (amount(signal.confidence), signal.size.map(amount), signal.speed.map(amount));
    signal.direction = signal.direction.map(point);
    if let Some(ray) = &mut signal.ray {
        (ray.origin, ray.direction) = (point(ray.origin), point(ray.direction));
    }
    signal
}
