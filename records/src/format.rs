//! The topics of a recording, and the messages that are not `vocabulary` values.

use serde::{Deserialize, Serialize};
use vocabulary::{Bundle, Input, Setting, Time};

/// Raised when an older release would misread a file. Readers skip topics and fields that they do not
/// know, so adding either needs no new format.
pub const FORMAT: u32 = 1;

/// Something that happened around the session and not in it, such as a pause or a change of device.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub t: f64,
    pub unix_s: f64,
    pub text: String,
}

/// What the stages are of, from its step on.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Scene {
    pub setting: Setting,
    /// After an edit. Until then, it is the heading's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bundle: Option<Bundle>,
}

/// The last message of each step, which shows that the step is whole.
#[derive(Serialize, Deserialize)]
pub(crate) struct StepDone {
    pub step: Time,
    /// In hexadecimal, since many JSON readers round large integers.
    pub checksum: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Topic {
    Start,
    Setting,
    Input,
    Event,
    Step,
    Mark,
    Stage,
    Body,
    Video,
    Depth,
    Sound,
}

/// Topics that share chunks. A reader of one track never unpacks another's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Track {
    Pictures,
    Sound,
    Body,
    Stage,
    /// Written last, so that a whole step has all else that belongs to it.
    Story,
}

impl Topic {
    pub const ALL: [Topic; 11] = {
        use Topic::*;
        [Start, Setting, Input, Event, Step, Mark, Stage, Body, Video, Depth, Sound]
    };

    pub fn name(self) -> &'static str {
        self.name_and_schema().0
    }

    pub fn json_schema(self) -> &'static str {
        self.name_and_schema().1
    }

    pub fn track(self) -> Track {
        match self {
            Topic::Video | Topic::Depth => Track::Pictures,
            Topic::Sound => Track::Sound,
            Topic::Body => Track::Body,
            Topic::Stage => Track::Stage,
            _ => Track::Story,
        }
    }

    fn name_and_schema(self) -> (&'static str, &'static str) {
        match self {
            Topic::Start => ("/start", include_str!("../schemas/start.json")),
            Topic::Setting => ("/setting", include_str!("../schemas/setting.json")),
            Topic::Input => ("/input", include_str!("../schemas/input.json")),
            Topic::Event => ("/event", include_str!("../schemas/event.json")),
            Topic::Step => ("/step", include_str!("../schemas/step.json")),
            Topic::Mark => ("/mark", include_str!("../schemas/mark.json")),
            Topic::Stage => ("/stage", include_str!("../schemas/stage.json")),
            Topic::Body => ("/body", include_str!("../schemas/body.json")),
            Topic::Video => ("/video", include_str!("../schemas/picture.json")),
            Topic::Depth => ("/depth", include_str!("../schemas/picture.json")),
            Topic::Sound => ("/sound", include_str!("../schemas/sound.json")),
        }
    }
}

impl Track {
    pub const ALL: [Track; 5] = [Track::Pictures, Track::Sound, Track::Body, Track::Stage, Track::Story];
}

/// An input exactly as a recording will give it back, which is how a session must be given it. `None` if
/// it cannot be stored: JSON has no infinite or undefined numbers.
pub fn storable(input: &Input) -> Option<Input> {
    serde_json::from_slice(&serde_json::to_vec(input).ok()?).ok()
}

/// A message's `log_time`. Moments before the start are at the start.
pub(crate) fn nanoseconds(seconds: f64) -> u64 {
    (seconds * 1e9).round() as u64
}
