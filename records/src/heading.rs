//! The first message of a recording: whose session it is, how it was played, and all that it began from.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use session::Start;
use vocabulary::Time;

use crate::clock::now;
use crate::format::FORMAT;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Heading {
    pub format: u32,
    /// Sessions are the same from the same inputs only within one engine version.
    pub engine: u32,
    pub release: String,
    /// A random UUID. It stays the same when the file is renamed, copied or merged into another room's records.
    pub id: String,
    pub started_unix_s: f64,
    /// The learner's participant code, and never their name.
    #[serde(default)]
    pub learner: Option<String>,
    pub played: Played,
    #[serde(default)]
    pub kept: Kept,
    /// Whatever it is filed under, such as a study and a condition.
    #[serde(default)]
    pub labels: BTreeMap<String, String>,
    /// The room's settings.
    #[serde(default)]
    pub settings: serde_json::Value,
    /// The digests of the files of each model that this release uses, by the model's name.
    #[serde(default)]
    pub models: BTreeMap<String, String>,
    pub start: Start,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(tag = "how", rename_all = "snake_case")]
pub enum Played {
    #[default]
    Live,
    Files,
    Demonstration,
    Simulated {
        learner: String,
    },
    /// Its steps before `from` are those of the recording with the id `of`.
    Retry {
        of: String,
        from: Time,
    },
    WhatIf {
        of: String,
    },
    /// A way that a later release has.
    #[serde(other)]
    Other,
}

/// The kinds of data about the learner that a recording may hold, beyond their signals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Kept {
    /// Without them, speech has its acts alone.
    pub words: bool,
    /// Tracked joints and the measures of the face.
    pub body: bool,
    pub video: bool,
    pub depth: bool,
    pub sound: bool,
}

impl Heading {
    pub fn new(start: &Start) -> Heading {
        let mut random = [0; 16];
        getrandom::fill(&mut random).expect("the system gives random bytes");
        Heading {
            format: FORMAT,
            engine: session::ENGINE_VERSION,
            release: env!("CARGO_PKG_VERSION").to_owned(),
            id: uuid::Builder::from_random_bytes(random).into_uuid().to_string(),
            started_unix_s: now(),
            learner: None,
            played: Played::default(),
            kept: Kept::default(),
            labels: BTreeMap::new(),
            settings: serde_json::Value::Null,
            models: BTreeMap::new(),
            start: start.clone(),
        }
    }
}

impl Played {
    /// Whether it shows what a person can do at a first attempt.
    pub fn is_evidence(&self) -> bool {
        matches!(self, Played::Live | Played::Files)
    }

    /// When its own part begins.
    pub fn since(&self) -> Time {
        match self {
            Played::Retry { from, .. } => *from,
            _ => Time(0),
        }
    }

    pub fn name(&self) -> &'static str {
        match self {
            Played::Live => "live",
            Played::Files => "files",
            Played::Demonstration => "demonstration",
            Played::Simulated { .. } => "simulated",
            Played::Retry { .. } => "retry",
            Played::WhatIf { .. } => "what_if",
            Played::Other => "other",
        }
    }
}

impl Default for Kept {
    fn default() -> Kept {
        Kept { words: true, body: true, video: false, depth: false, sound: false }
    }
}

impl Kept {
    /// The names of the raw media among them.
    pub fn raw(self) -> Vec<&'static str> {
        let named = [("video", self.video), ("depth", self.depth), ("sound", self.sound)];
        named.into_iter().filter_map(|(name, is_kept)| is_kept.then_some(name)).collect()
    }
}
