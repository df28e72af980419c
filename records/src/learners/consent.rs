//! What each learner has agreed to have kept.

use std::collections::BTreeMap;

use rusqlite::params;
use serde::{Deserialize, Serialize};

use super::database::word;
use super::{LearnerId, Result, Store};
use crate::Kept;
use crate::clock::now;

/// A kind of data, which is agreed to by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Data {
    Results,
    Recording,
    Body,
    Video,
    Depth,
    Sound,
    Research,
    Teaching,
}

/// The latest answer about each kind that they were asked about.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Consent(pub BTreeMap<Data, bool>);

impl Data {
    pub const ALL: [Data; 8] = [
        Data::Results,
        Data::Recording,
        Data::Body,
        Data::Video,
        Data::Depth,
        Data::Sound,
        Data::Research,
        Data::Teaching,
    ];

    /// As flags and files have it.
    pub fn name(self) -> &'static str {
        ["results", "recording", "body", "video", "depth", "sound", "research", "teaching"][self as usize]
    }

    pub fn named(name: &str) -> Option<Data> {
        Data::ALL.into_iter().find(|kind| kind.name() == name)
    }

    /// For the learner who is being asked.
    pub fn meaning(self) -> &'static str {
        match self {
            Data::Results => "How each session went, so that your progress can be followed",
            Data::Recording => "A written record of your words and gestures",
            Data::Body => "Measurements of how your body and face moved",
            Data::Video => "Video of you",
            Data::Depth => "Depth pictures of you",
            Data::Sound => "The sound of your voice",
            Data::Research => "Use of what is kept in research, under your participant code",
            Data::Teaching => "Use of your words and gestures as an example for others, without your name",
        }
    }

    /// Whether it is kept for someone who has not been asked.
    pub fn is_usual(self) -> bool {
        matches!(self, Data::Results | Data::Recording | Data::Body)
    }
}

impl Consent {
    /// None if they have not been asked.
    pub fn answer(&self, kind: Data) -> Option<bool> {
        self.0.get(&kind).copied()
    }

    /// Measurements and media are kept inside a recording, and so need that too.
    pub fn allows(&self, kind: Data) -> bool {
        let needs_recording = matches!(kind, Data::Body | Data::Video | Data::Depth | Data::Sound);
        self.answer(kind).unwrap_or(kind.is_usual()) && (!needs_recording || self.allows(Data::Recording))
    }

    /// As much of what is asked for as they allow.
    pub fn limit(&self, asked: Kept) -> Kept {
        Kept {
            words: asked.words && self.allows(Data::Recording),
            body: asked.body && self.allows(Data::Body),
            video: asked.video && self.allows(Data::Video),
            depth: asked.depth && self.allows(Data::Depth),
            sound: asked.sound && self.allows(Data::Sound),
        }
    }
}

impl Store {
    /// It holds from now on. What is kept already stays until it is erased.
    pub fn set_consent(&self, learner: LearnerId, kind: Data, given: bool) -> Result<()> {
        self.together(|| {
            if self.learner(learner)?.consent.answer(kind) == Some(given) {
                return Ok(());
            }
            // A clock that was put back must not let an older answer stand.
            let statement = "INSERT INTO consents (learner, kind, given, at) VALUES (?1, ?2, ?3,
                max(?4, (SELECT coalesce(max(at), 0) + 0.001 FROM consents WHERE learner = ?1 AND kind = ?2)))";
            self.run(statement, params![learner, word(kind), given, now()]).map(drop)
        })
    }
}
