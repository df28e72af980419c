//! The people in the background of a stage, their traffic, and the weather.
//!
//! A recording holds these for tens of people at every step, so they are in whole centimetres and degrees.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::gesture::GestureTiming;
use crate::setting::CastMember;
use crate::space::{Placement, Side};
use crate::stage::GesturePlay;
use crate::time::Time;

/// What stays the same about a crowd.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CrowdSetting {
    /// Its file in the bundle, which gives each look's `[cast.ID.look]` and `[cast.ID.voice]`.
    pub path: String,
    /// The few figures that everyone is drawn as.
    pub looks: Vec<CastMember>,
    /// The shapes that its people carry and drive, and those of its stalls.
    pub shapes: Vec<String>,
    /// Members of the cast who have no look or voice but that of whoever they stand for.
    pub walk_ons: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Crowd {
    /// What its gestures are timed by. It stands still in a tactical pause.
    pub clock: Time,
    pub people: Vec<Extra>,
    pub things: Vec<Thing>,
    pub mood: Mood,
    /// How many are in the queue, with those who wait out of sight.
    pub queueing: u16,
    /// How many of the people are frightened.
    pub alarmed: u16,
    /// The anomalies that the learner could see now.
    pub stands_out: Vec<Oddity>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mood {
    #[default]
    Calm,
    Restless,
    Scattering,
    Rioting,
}

/// Someone in the crowd.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Extra {
    /// Theirs for as long as they are in view, and for a resident, for good. It also picks their clothes' dye.
    pub id: u32,
    /// By its place among the setting's looks.
    pub look: u8,
    pub height_cm: u8,
    /// x and z.
    pub at_cm: [i16; 2],
    pub heading_deg: i16,
    #[serde(skip_serializing_if = "is_default")]
    pub velocity_cm_s: [i16; 2],
    /// The name of their pastime, if they have one.
    #[serde(skip_serializing_if = "is_default")]
    pub doing: Option<Arc<str>>,
    #[serde(skip_serializing_if = "is_default")]
    pub gesture: Option<Gesturing>,
    /// What they look at, and aim their gesture at.
    #[serde(skip_serializing_if = "is_default")]
    pub gaze_cm: Option<[i16; 3]>,
    #[serde(skip_serializing_if = "is_default")]
    pub face: Option<Arc<str>>,
    /// A shape.
    #[serde(skip_serializing_if = "is_default")]
    pub carries: Option<Arc<str>>,
    #[serde(skip_serializing_if = "is_default")]
    pub is_talking: bool,
    /// The walk-on that they have become. That person of the stage then says what they do, and this only how they look.
    #[serde(skip_serializing_if = "is_default")]
    pub played_by: Option<String>,
}

/// A gesture, by the crowd's clock. It fades before its `end`, which comes early if it is broken off.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gesturing {
    pub name: Arc<str>,
    pub start: Time,
    pub end: Time,
    pub strokes: u8,
}

/// A vehicle, a stall or a marking on the road.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Thing {
    pub id: u32,
    pub shape: Arc<str>,
    pub at_cm: [i16; 2],
    pub heading_deg: i16,
    /// What it sounds like as it goes.
    #[serde(skip_serializing_if = "is_default")]
    pub sound: Option<Arc<str>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Oddity {
    pub id: String,
    pub at: Vec3,
    /// The one in the crowd who is behaving oddly.
    pub extra: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Weather {
    /// From 0 to 24.
    pub hour: f32,
    /// These two run from 0 to 1.
    pub rain: f32,
    pub haze: f32,
}

impl Mood {
    pub const NAMED: [(&str, Mood); 4] = [
        ("calm", Mood::Calm),
        ("restless", Mood::Restless),
        ("scattering", Mood::Scattering),
        ("rioting", Mood::Rioting),
    ];
}

impl Crowd {
    /// Whom a walk-on stands for.
    pub fn played_by(&self, id: &str) -> Option<&Extra> {
        self.people.iter().find(|extra| extra.played_by.as_deref() == Some(id))
    }
}

impl Extra {
    pub fn placement(&self) -> Placement {
        placed(self.at_cm, self.heading_deg)
    }

    pub fn velocity_m_s(&self) -> Vec3 {
        metres(self.velocity_cm_s)
    }

    pub fn gaze(&self) -> Option<Vec3> {
        self.gaze_cm.map(|at| Vec3::from(at.map(f32::from)) / 100.0)
    }
}

impl Thing {
    pub fn placement(&self) -> Placement {
        placed(self.at_cm, self.heading_deg)
    }
}

impl Gesturing {
    pub const FADE_S: f32 = 0.25;

    /// As it stands at a moment of the crowd's clock.
    pub fn play(
        &self,
        timing: &GestureTiming,
        clock_s: f32,
        side: Side,
        target: Option<Vec3>,
    ) -> GesturePlay {
        let played_s = (clock_s - self.start.seconds() as f32).max(0.0);
        GesturePlay {
            name: self.name.to_string(),
            start: self.start,
            at_s: timing.moment_s(played_s, f32::from(self.strokes.saturating_sub(1)) * timing.stroke_s),
            weight: ((self.end.seconds() as f32 - clock_s) / Gesturing::FADE_S).clamp(0.0, 1.0),
            side,
            size: 1.0,
            target,
        }
    }
}

impl Default for Weather {
    /// The clear forenoon that sets are lit for.
    fn default() -> Weather {
        Weather { hour: 10.0, rain: 0.0, haze: 0.0 }
    }
}

impl Weather {
    /// From 0 at night to 1 by day, with an hour and a half of dawn and of dusk.
    pub fn daylight(&self) -> f32 {
        const DARK_UNTIL_H: f32 = 5.0;
        const DARK_FROM_H: f32 = 20.0;
        ((self.hour - DARK_UNTIL_H).min(DARK_FROM_H - self.hour) / 1.5).clamp(0.0, 1.0)
    }
}

pub fn centimetres(metres: Vec2) -> [i16; 2] {
    [whole(metres.x * 100.0), whole(metres.y * 100.0)]
}

/// The nearest whole number. Rounding by a cast is far quicker than calling on the maths library.
pub fn whole(number: f32) -> i16 {
    (number + 0.5f32.copysign(number)) as i16
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn metres([x, z]: [i16; 2]) -> Vec3 {
    Vec3::new(f32::from(x), 0.0, f32::from(z)) / 100.0
}

fn placed(at_cm: [i16; 2], heading_deg: i16) -> Placement {
    Placement { position: metres(at_cm), heading_rad: f32::from(heading_deg).to_radians() }
}
