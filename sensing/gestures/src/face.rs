//! Expressions: `smile`, `frown` and `brows_raised`, each a change from the neutral face.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use vocabulary::Signal;
use vocabulary::body::{BodySample, BrowMeasures, Face, MouthMeasures};

use crate::fit;
use crate::frame::{Frame, SEEN};
use crate::history::History;

/// The learner's face at rest. A part that was hidden while it was measured is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct NeutralFace {
    pub mouth: Option<MouthMeasures>,
    pub brows: Option<BrowMeasures>,
}

/// The middle of unsmiling mouths in photographs. It stands in for a learner who has not been measured.
const USUAL_MOUTH: MouthMeasures =
    MouthMeasures { width: 0.55, opening: 0.0, corner_lift: -0.005, corner_to_eye: 0.805 };
/// How far a smile takes the mouth from neutral, in eye spans. Mouths differ, so a stranger's must go further.
const SMILE: f32 = 0.08;
const STRANGERS_SMILE: f32 = 0.11;
/// The corners seem to rise further than this only because the jaw drops.
const MOST_LIFT: f32 = 0.05;
const BROWS_RAISED: f32 = 0.03;
const FROWN: f32 = 0.03;
/// An expression is over when it has faded to this share of what it takes to begin.
const FADED: f32 = 0.55;
/// An expression of this many times the least is as large as they come.
const FULL: f32 = 3.5;
/// Shorter than this is a twitch or a syllable.
const HELD_S: f64 = 0.25;
/// Beyond these, too little of the face shows to measure it.
const MOST_YAW_RAD: f32 = 0.9;
const MOST_PITCH_RAD: f32 = 0.7;
/// Brows seem to move when the head tips or turns, so they are compared only while it is as usual.
const BROWS_PITCH_RAD: f32 = 0.2;
const BROWS_YAW_RAD: f32 = 0.4;
/// Unmeasured brows are compared with their own median over this many readings, taken at this interval.
const BROW_READINGS: usize = 100;
const BROWS_EVERY_S: f64 = 0.1;
const FEWEST_READINGS: usize = 5;
/// An expression whose part of the face has been hidden for this long is over.
const HIDDEN_S: f64 = 1.5;

impl NeutralFace {
    /// Measures a second or two in which the learner was asked to relax and face the screen.
    /// `None` if too few of the samples show a face.
    pub fn measure(samples: &[BodySample]) -> Option<NeutralFace> {
        let faces = samples
            .iter()
            .filter_map(|sample| sample.body.as_ref()?.face.as_ref())
            .filter(|face| is_readable(face));
        let mouths: Vec<MouthMeasures> = faces.clone().filter_map(|face| face.mouth).collect();
        let brows: Vec<BrowMeasures> = faces.filter_map(|face| face.brows).collect();
        let mouth = |of: fn(&MouthMeasures) -> f32| fit::median(mouths.iter().map(of));
        let neutral = NeutralFace {
            mouth: (mouths.len() >= FEWEST_READINGS).then(|| MouthMeasures {
                width: mouth(|mouth| mouth.width),
                opening: mouth(|mouth| mouth.opening),
                corner_lift: mouth(|mouth| mouth.corner_lift),
                corner_to_eye: mouth(|mouth| mouth.corner_to_eye),
            }),
            brows: typical_brows(brows.iter().copied()),
        };
        (neutral != NeutralFace::default()).then_some(neutral)
    }
}

fn typical_brows(brows: impl ExactSizeIterator<Item = BrowMeasures> + Clone) -> Option<BrowMeasures> {
    (brows.len() >= FEWEST_READINGS).then(|| BrowMeasures {
        height: fit::median(brows.clone().map(|brows| brows.height)),
        gap: fit::median(brows.map(|brows| brows.gap)),
    })
}

/// Grows as the corners of the mouth are drawn out and up.
fn corners_drawn(mouth: MouthMeasures) -> f32 {
    mouth.width / 2.0 - mouth.corner_to_eye + mouth.corner_lift.min(MOST_LIFT)
}

fn is_readable(face: &Face) -> bool {
    face.confidence >= SEEN && face.yaw_rad.abs() < MOST_YAW_RAD && face.pitch_rad.abs() < MOST_PITCH_RAD
}

const NAMES: [&str; 3] = Signal::OF_THE_FACE;

#[derive(Clone, Default)]
pub struct Expressions {
    neutral: NeutralFace,
    /// The time, the head's pitch and the brows, at moments with no expression.
    resting_brows: VecDeque<(f64, f32, BrowMeasures)>,
    /// For each expression being held, when it was last seen.
    held: [Option<f64>; 3],
}

impl Expressions {
    pub fn new(neutral: NeutralFace) -> Expressions {
        Expressions { neutral, ..Expressions::default() }
    }

    /// Expressions that have begun. When `finishing`, they need not have been held.
    pub fn update(&mut self, history: &History, finishing: bool) -> Vec<Signal> {
        let now = history.now();
        let Some(recent) = history.spanning(HELD_S).or(finishing.then(|| history.all())) else {
            return Vec::new();
        };
        let brows =
            self.neutral.brows.or_else(|| typical_brows(self.resting_brows.iter().map(|reading| reading.2)));
        let pitch_rad = fit::median(self.resting_brows.iter().map(|reading| reading.1));
        let strengths: Vec<_> = recent.iter().map(|frame| self.strengths(frame, brows, pitch_rad)).collect();
        let mut signals = Vec::new();
        for (at, name) in NAMES.into_iter().enumerate() {
            let Some(seen) = strengths.iter().map(|strengths| strengths[at]).collect::<Option<Vec<f32>>>()
            else {
                self.held[at].take_if(|seen_at| now.t - *seen_at > HIDDEN_S);
                continue;
            };
            let strength = fit::median(seen.iter().copied());
            if self.held[at].is_some() {
                self.held[at] = (fit::quantile(seen, 1.0) > FADED).then_some(now.t);
            } else if fit::quantile(seen, 0.1) >= 1.0 {
                self.held[at] = Some(now.t);
                let signal = fit::signal(name, recent[0].t, now.t, (strength / 2.0).min(1.0));
                signals.push(Signal { size: Some((strength / FULL).min(1.0)), ..signal });
            }
        }
        self.learn_brows(now);
        signals
    }

    /// How strong each expression is, where 1 is the least that counts. `None` where it cannot be seen.
    fn strengths(
        &self,
        frame: &Frame,
        neutral_brows: Option<BrowMeasures>,
        usual_pitch_rad: f32,
    ) -> [Option<f32>; 3] {
        let turned_away = frame.trunk.yaw_rad.abs() > 2.0;
        let Some(face) = frame.face.as_ref().filter(|face| is_readable(face) && !turned_away) else {
            return [None; 3];
        };
        let (neutral, least) =
            self.neutral.mouth.map_or((USUAL_MOUTH, STRANGERS_SMILE), |mouth| (mouth, SMILE));
        let smile = face.mouth.map(|mouth| (corners_drawn(mouth) - corners_drawn(neutral)) / least);
        let rough = frame.face_roughness();
        let level =
            (face.pitch_rad - usual_pitch_rad).abs() < BROWS_PITCH_RAD && face.yaw_rad.abs() < BROWS_YAW_RAD;
        let brows = face.brows.zip(neutral_brows).filter(|_| level);
        // Smiling narrows the eyes and lowers the brows too.
        let smiling = smile.is_some_and(|smile| smile > FADED);
        let frown = brows.map(|(now, neutral)| match smiling {
            true => 0.0,
            false => (neutral.height - now.height + neutral.gap - now.gap) / (FROWN * rough),
        });
        [smile, frown, brows.map(|(now, neutral)| (now.height - neutral.height) / (BROWS_RAISED * rough))]
    }

    /// Learning stops during an expression, so that one which is held never becomes the neutral face.
    fn learn_brows(&mut self, now: &Frame) {
        let due = self.resting_brows.back().is_none_or(|last| now.t - last.0 >= BROWS_EVERY_S);
        let at_rest = self.held[1..].iter().all(Option::is_none);
        let face = now.face.as_ref().filter(|face| due && at_rest && is_readable(face));
        self.resting_brows.extend(face.and_then(|face| Some((now.t, face.pitch_rad, face.brows?))));
        self.resting_brows.drain(..self.resting_brows.len().saturating_sub(BROW_READINGS));
    }

    pub fn held(&self) -> impl Iterator<Item = &'static str> {
        NAMES.into_iter().zip(self.held).filter_map(|(name, held)| held.map(|_| name))
    }
}

/// From 0 (still) to 1 (plainly talking), over the last half second.
pub fn lip_movement(history: &History) -> Option<f32> {
    /// In eye spans: tracking noise, and the spread of the lips' opening in speech.
    const NOISE: f32 = 0.01;
    const SPEECH: f32 = 0.06;
    let frames = history.spanning(0.5)?;
    let openings: Vec<f32> =
        frames.iter().filter_map(|frame| Some(frame.face.as_ref()?.mouth?.opening)).collect();
    let spread = fit::quantile(openings.iter().copied(), 0.9) - fit::quantile(openings.iter().copied(), 0.1);
    (2 * openings.len() > frames.len()).then(|| ((spread - NOISE) / (SPEECH - NOISE)).clamp(0.0, 1.0))
}
