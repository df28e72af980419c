//! What a session is told about its learner, and how it is to teach them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Signal;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Lesson {
    /// The name of a file in `strategies/`, in place of the usual one.
    pub strategy: Option<String>,
    pub skills: LearnerModel,
    /// The signals that they have shown they can give, in a scenario that teaches signals.
    pub mastered_signals: Vec<String>,
    pub abilities: Abilities,
    /// The most that the scene may come to.
    pub intensity: Intensity,
}

/// By skill. One that is missing has never been judged.
pub type LearnerModel = BTreeMap<String, Estimate>;

/// How likely the learner is to meet a juncture well: a beta distribution's mean and standard deviation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    pub mastery: f64,
    pub uncertainty: f64,
    pub judgements: u32,
}

/// How this learner's body differs from what sensing and rubrics would otherwise assume.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Abilities {
    pub seated: bool,
    pub one_arm: bool,
    pub no_voice: bool,
    pub hard_of_hearing: bool,
    pub atypical_face: bool,
    pub atypical_gaze: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Intensity {
    Gentle,
    Moderate,
    #[default]
    Full,
}

/// The ways in which a learner can act. Also, which of them can be sensed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Channels {
    pub voice: bool,
    pub body: bool,
    pub face: bool,
}

/// What the learner is told before a scenario.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Briefing {
    pub mission: String,
    /// What may happen, at each ceiling of intensity. A missing one reads as the next below it.
    pub may_happen: BTreeMap<Intensity, String>,
}

/// One of the things that are taught, as content declares it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Skill {
    pub name: String,
    pub title: String,
    pub meaning: String,
}

impl Abilities {
    /// Each by the name that rules, flags and files use.
    pub fn named(&mut self) -> [(&'static str, &mut bool); 6] {
        [
            ("seated", &mut self.seated),
            ("one_arm", &mut self.one_arm),
            ("no_voice", &mut self.no_voice),
            ("hard_of_hearing", &mut self.hard_of_hearing),
            ("atypical_face", &mut self.atypical_face),
            ("atypical_gaze", &mut self.atypical_gaze),
        ]
    }

    /// The channels that this learner can be expected to use.
    pub fn channels(self) -> Channels {
        Channels { voice: !self.no_voice, body: true, face: !self.atypical_face }
    }
}

impl Intensity {
    pub const NAMED: [(&str, Intensity); 3] =
        [("gentle", Intensity::Gentle), ("moderate", Intensity::Moderate), ("full", Intensity::Full)];
}

impl Channels {
    pub const ALL: Channels = Channels { voice: true, body: true, face: true };
    pub const NONE: Channels = Channels { voice: false, body: false, face: false };

    /// Whether a signal can be given through them.
    pub fn carry(self, signal: &str) -> bool {
        match signal {
            Signal::SPEECH | Signal::RAISED_VOICE | Signal::VOICE => self.voice,
            _ if Signal::OF_THE_FACE.contains(&signal) => self.face,
            _ => self.body,
        }
    }

    #[must_use]
    pub fn and(self, other: Channels) -> Channels {
        Channels {
            voice: self.voice && other.voice,
            body: self.body && other.body,
            face: self.face && other.face,
        }
    }

    #[must_use]
    pub fn or(self, other: Channels) -> Channels {
        Channels {
            voice: self.voice || other.voice,
            body: self.body || other.body,
            face: self.face || other.face,
        }
    }
}

impl Briefing {
    pub fn warning(&self, ceiling: Intensity) -> Option<&str> {
        self.may_happen.range(..=ceiling).next_back().map(|(_, text)| text.as_str())
    }
}
