//! Plain advice on light and framing.

use std::fmt;

use glam::Vec2;
use vocabulary::numbers::{median, quantile};

use crate::frame::{Frame, Picture, luma};
use crate::network::pose::{ELBOWS, EYES, NOSE, Pose, SHOULDERS};

/// A hint appears, changes or goes only after this long, so that it never flickers.
const PATIENCE_S: f64 = 1.5;
/// Out of 255, for all but the brightest tenth of the picture. The room is judged and not the face,
/// so that dark skin is never taken for poor light.
const DIMMEST_ROOM: f32 = 55.0;
/// A silhouette: the brightest parts of the head and trunk are below the first, against a
/// background above the second.
const SILHOUETTE: [f32; 2] = [40.0, 170.0];
/// With less, a hand is too few pixels to read.
const FEWEST_PIXELS_PER_METRE: f32 = 90.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hint {
    TooDark,
    Backlit,
    Nobody,
    HeadOutOfView,
    TooClose,
    AtTheEdge,
    TooFar,
}

impl fmt::Display for Hint {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Hint::TooDark => "It is too dark to see you well. Turn on a light, or uncover the camera.",
            Hint::Backlit => "The light is behind you. Close the blind, or put a lamp in front of you.",
            Hint::Nobody => "The camera cannot see you. Move in front of it.",
            Hint::HeadOutOfView => "Your head is out of the picture. Move back, or tilt the camera up.",
            Hint::TooClose => "Move back until the camera can see your arms.",
            Hint::AtTheEdge => "You are at the edge of the picture. Move towards the middle.",
            Hint::TooFar => "Come closer, so that the camera can see your hands and face.",
        })
    }
}

#[derive(Default)]
pub(crate) struct Hints {
    shown: Option<Hint>,
    /// When the frames began to disagree with what is shown.
    doubted_since_t: Option<f64>,
}

impl Hints {
    pub fn update(&mut self, frame: &Frame, pose: Option<&Pose>, anybody: bool) -> Option<Hint> {
        let framing = match pose {
            Some(pose) => of_framing(&frame.picture, pose),
            None if anybody => Some(Hint::TooClose),
            None => Some(Hint::Nobody),
        };
        let now = of_light(&frame.picture, pose).or(framing);
        if now == self.shown || frame.t - *self.doubted_since_t.get_or_insert(frame.t) >= PATIENCE_S {
            *self = Hints { shown: now, doubted_since_t: None };
        }
        self.shown
    }
}

fn of_light(picture: &Picture, pose: Option<&Pose>) -> Option<Hint> {
    let grid = || (0..144).map(|spot| (Vec2::new((spot % 12) as f32, (spot / 12) as f32) + 0.5) / 12.0);
    let room = || grid().map(|place| luma(picture.colour(place * picture.size())));
    if quantile(room(), 0.9)? < DIMMEST_ROOM {
        return Some(Hint::TooDark);
    }
    let pose = pose?;
    let trunk = grid().step_by(5).map(|place| pose.on_trunk(0.2 + 0.6 * place.x, 0.1 + 0.7 * place.y));
    let person = trunk.chain([pose.pixel(NOSE), pose.middle(EYES)]).map(|pixel| luma(picture.colour(pixel)));
    (person.fold(0.0, f32::max) < SILHOUETTE[0] && median(room())? > SILHOUETTE[1]).then_some(Hint::Backlit)
}

fn of_framing(picture: &Picture, pose: &Pose) -> Option<Hint> {
    /// An arm needs this much room beside the neck.
    const ELBOW_ROOM_M: f32 = 0.3;
    let (size, scale, neck) = (picture.size(), pose.pixels_per_metre(), pose.middle(SHOULDERS));
    if pose.middle(EYES).y < 0.03 * scale {
        Some(Hint::HeadOutOfView)
    } else if size.x < 3.0 * ELBOW_ROOM_M * scale || neck.y.midpoint(pose.middle(ELBOWS).y) > size.y {
        Some(Hint::TooClose)
    } else if neck.x.min(size.x - neck.x) < ELBOW_ROOM_M * scale {
        Some(Hint::AtTheEdge)
    } else {
        (scale < FEWEST_PIXELS_PER_METRE).then_some(Hint::TooFar)
    }
}
