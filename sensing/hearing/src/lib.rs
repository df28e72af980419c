//! Microphones, sound files and typed text to signals.
//!
//! Sound is made mono at 16 kHz (`mono`) and, when live, freed of the program's own echo (`echo`). The
//! `ear` finds stretches of the learner's speech and reports `voice` and `raised_voice` at once. `turns`
//! gathers stretches into utterances, which `whisper` writes down and [`Understanding`] turns into acts.
//! Every decision is timed by the sound itself, so a file gives the same signals on any machine.

mod bands;
mod bench;
mod decode;
mod ear;
mod echo;
mod error;
mod file;
mod live;
mod model;
mod mono;
mod turns;
mod understanding;
mod whisper;

pub use bench::{Timing, time_utterance};
pub use ear::VoicePrint;
pub use error::Error;
pub use file::Hearing;
pub use live::{Controls, Listener, Report, Status, microphones, try_microphone};
pub use model::ModelChoice;
pub use understanding::{OTHER, Understanding, check};

pub const DEFAULT_LANGUAGE: &str = "en";

/// What both the voice-activity model and Whisper take.
const RATE_HZ: u32 = 16_000;
/// The samples that the voice-activity model judges at a time.
const FRAME: usize = 512;
const FRAME_S: f64 = FRAME as f64 / RATE_HZ as f64;

#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    pub model: ModelChoice,
    /// A code such as `en`. It is never guessed from the sound.
    pub language: String,
    /// Any part of its name. `None` is the system's default.
    pub microphone: Option<String>,
    /// Listens only while [`Controls::talk_button`] is down.
    pub push_to_talk: bool,
    /// The learner's calibrated voice, by which others' speech is set aside.
    pub voice: Option<VoicePrint>,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            model: ModelChoice::Auto,
            language: DEFAULT_LANGUAGE.to_owned(),
            microphone: None,
            push_to_talk: false,
            voice: None,
        }
    }
}

fn seconds(samples: usize) -> f64 {
    samples as f64 / f64::from(RATE_HZ)
}

/// Signals' times are printed, and read back from scripts, to the millisecond.
fn to_millisecond(seconds: f64) -> f64 {
    (seconds * 1000.0).round() / 1000.0
}
