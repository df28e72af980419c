//! Whether speech is the learner's: by their lips where those are in view, else by their calibrated voice.
//!
//! Doubt counts for the learner, because being ignored is worse than a stray word.

use std::collections::VecDeque;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use vocabulary::body::BodySample;
use vocabulary::numbers::median;

use super::tone::{TIMBRE, Voiced};

const PRINT_FORMAT: u32 = 1;
/// Voiced frames: two or three sentences.
pub(crate) const CALIBRATION_FRAMES: usize = 80;
/// In fewer voiced frames, the timbre is that of the vowel and not of the speaker.
const TIMBRE_FRAMES: usize = 15;
const PITCH_FRAMES: usize = 4;
/// What a semitone is worth, in decibels of timbre.
const PITCH_WORTH: f32 = 0.6;
/// A fifth more than the furthest that twelve actors' plain sentences were from their own prints.
const FURTHEST_OWN_VOICE: f32 = 4.8;

const LIP_MEMORY_S: f64 = 20.0;
/// Lips part before the sound comes.
const LIP_LEAD_S: f64 = 0.3;
/// With fewer views, or sparser ones, a syllable can fall between them.
const FEWEST_VIEWS: usize = 4;
const FEWEST_VIEWS_PER_S: f64 = 5.0;
const LEAST_FACE_CONFIDENCE: f32 = 0.5;
/// The range of the mouth's opening, in eye spans of about 90 mm. Between the two, lips say nothing.
const STILL_LIPS: f32 = 0.02;
const MOVING_LIPS: f32 = 0.05;

/// A few averages of a voice. No words can be recovered from them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct VoicePrint {
    format: u32,
    pub(crate) pitch_semitones: f32,
    timbre: [f32; TIMBRE],
}

impl VoicePrint {
    pub(crate) fn of(voiced: &[Voiced]) -> Option<VoicePrint> {
        let mean =
            |index: usize| voiced.iter().map(|frame| frame.timbre[index]).sum::<f32>() / voiced.len() as f32;
        let pitch_semitones = median(voiced.iter().map(|frame| frame.tone.pitch_semitones))?;
        Some(VoicePrint { format: PRINT_FORMAT, pitch_semitones, timbre: std::array::from_fn(mean) })
    }

    /// A print from a newer release is measured otherwise, and can't be compared.
    pub(crate) fn is_current(&self) -> bool {
        self.format == PRINT_FORMAT
    }

    pub(crate) fn rules_out(&self, voiced: &[Voiced]) -> bool {
        let Some(heard) = VoicePrint::of(voiced).filter(|_| voiced.len() >= PITCH_FRAMES) else {
            return false;
        };
        let timbre: f32 =
            self.timbre.iter().zip(heard.timbre).map(|(own, heard)| (own - heard).powi(2)).sum();
        let timbre = if voiced.len() >= TIMBRE_FRAMES { timbre.sqrt() } else { 0.0 };
        timbre.hypot(PITCH_WORTH * (heard.pitch_semitones - self.pitch_semitones)) > FURTHEST_OWN_VOICE
    }
}

/// The recent openings of the learner's mouth, with their times.
#[derive(Default)]
pub(crate) struct Lips(VecDeque<(f64, f32)>);

impl Lips {
    pub fn opening(sample: &BodySample) -> Option<f32> {
        let face =
            sample.body.as_ref()?.face.as_ref().filter(|face| face.confidence >= LEAST_FACE_CONFIDENCE)?;
        Some(face.mouth?.opening)
    }

    pub fn see(&mut self, t: f64, opening: f32) {
        self.0.push_back((t, opening));
        while self.0.front().is_some_and(|(seen, _)| *seen < t - LIP_MEMORY_S) {
            self.0.pop_front();
        }
    }

    /// `None` if they were not seen well enough to say.
    pub fn moved(&self, during: Range<f64>) -> Option<bool> {
        let during = during.start - LIP_LEAD_S..during.end;
        let openings = || self.0.iter().filter(|(t, _)| during.contains(t)).map(|(_, opening)| *opening);
        let needed = FEWEST_VIEWS.max(((during.end - during.start) * FEWEST_VIEWS_PER_S) as usize);
        let range = openings().reduce(f32::max)? - openings().reduce(f32::min)?;
        if range >= MOVING_LIPS {
            Some(true)
        } else {
            (range < STILL_LIPS && openings().count() >= needed).then_some(false)
        }
    }
}
