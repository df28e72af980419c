//! What the learner was seen or heard to do. Signals report conduct, never feelings.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::space::{Ray, Side};

/// One act of the learner's, as `sense --json` prints it and `play --script` reads it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Signal {
    /// Seconds, at the moment that the signal could be decided.
    pub t: f64,
    /// When the learner began it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub end: Option<f64>,
    /// Its name. Content declares the names, so any text can stand here.
    pub signal: String,
    #[serde(default = "certain")]
    pub confidence: f32,
    /// The character or prop that it is aimed at, where that is known by name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub to: Option<String>,
    /// Where it is aimed in the room. The session turns this into `to`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ray: Option<Ray>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub side: Option<Side>,
    /// The way that the movement went, as a unit vector in the room.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub direction: Option<Vec3>,
    /// How large it was: about 0.2 is slight and 1 is as large as the body allows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub size: Option<f32>,
    /// The peak speed of the moving part, in arm lengths a second.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub speed: Option<f32>,
    /// From a teammate: what it was answering, and the demonstrated moment that it followed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub why: Option<String>,
    #[serde(flatten)]
    pub words: Words,
}

/// The parts of a signal that only speech has.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Words {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// The main speech act.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub act: Option<String>,
    /// Every act, in the order spoken.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub acts: Vec<String>,
    /// The prop spoken of: its id in the scene, or its kind.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub object: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub topic: Option<String>,
    /// From -1 (rude wording) to 1 (courteous wording).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub politeness: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vocalics: Option<Vocalics>,
    /// The line of a text file that it came from, counted from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
}

/// How an utterance was spoken, against the speaker's own baseline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Vocalics {
    pub loudness_db: f32,
    pub pitch_semitones: f32,
    /// 1 is their usual pace; 0 is unknown.
    pub pace: f32,
    pub pauses: u32,
    pub raised: bool,
    /// It began while a character was speaking.
    pub interrupting: bool,
}

impl Signal {
    pub const SPEECH: &str = "speech";
    /// The learner has begun to speak, and the words are not known yet.
    pub const VOICE: &str = "voice";
    pub const RAISED_VOICE: &str = "raised_voice";
    pub const OF_THE_FACE: [&str; 3] = ["smile", "frown", "brows_raised"];
    /// Nobody is faulted for a signal that was sensed with less confidence.
    pub const SURE: f32 = 0.4;
    /// The act of speech that wasn't understood.
    pub const OTHER_ACT: &str = "other";

    pub fn new(name: &str, t: f64) -> Signal {
        Signal { t, signal: name.to_owned(), confidence: certain(), ..Signal::default() }
    }

    pub fn began(&self) -> f64 {
        self.start.unwrap_or(self.t)
    }

    /// Whether it is something that the learner did, and not only the start of speech or how they happen to stand.
    pub fn is_an_act(&self) -> bool {
        ![Signal::VOICE, "look_at", "idle", "entered", "left"].contains(&self.signal.as_str())
    }

    /// The gesture or the words that end a scene at once. No content can overrule them.
    pub fn asks_to_stop(&self) -> bool {
        self.signal == "time_out" || self.acts().any(|act| act == "end_scene")
    }

    /// Its speech acts, the main one first.
    pub fn acts(&self) -> impl Iterator<Item = &str> {
        let main = self.words.act.as_deref();
        main.into_iter()
            .chain(self.words.acts.iter().map(String::as_str).filter(move |act| Some(*act) != main))
    }
}

fn certain() -> f32 {
    1.0
}
