//! Whether the mouth and brows can really be seen. The mesh network draws them on a mask or a hand
//! as readily as on a face.

use glam::{Vec2, Vec3};
use vocabulary::numbers::median;

use super::hands::Hands;
use crate::frame::{DARK, Frame, Picture, luma, shade};
use crate::geometry::share;
use crate::network::face::Mesh;

/// With fewer pixels between the eyes' outer corners, an expression is guesswork and a mask's edge
/// can pass for lips. A photo is sharper than video, and has only one chance to be wrong.
const LEAST_EYE_SPAN_PX: f32 = 24.0;
const LEAST_EYE_SPAN_IN_PHOTO_PX: f32 = 16.0;
const MOUTH: [usize; 2] = [13, 14];
const BETWEEN_BROWS: usize = 9;
/// Skin that a mask leaves bare: between the brows and just above them.
const BARE: [usize; 9] = [6, 168, 8, 9, 151, 108, 337, 55, 285];
/// Skin that a mask covers and a beard does not: the nose and the cheeks beside it.
const MASKABLE: [usize; 9] = [4, 45, 275, 36, 266, 205, 425, 203, 423];
/// Lines from above the mouth to below it.
const ACROSS_LIPS: [[usize; 2]; 5] = [[164, 18], [167, 83], [393, 313], [165, 182], [391, 406]];
const MASK_MEMORY_S: f32 = 0.5;

#[derive(Default)]
pub struct Cover {
    /// The running share of frames that looked masked, and when it was last brought up to date.
    masked: Option<(f32, f64)>,
}

#[derive(Clone, Copy)]
pub struct Shown {
    pub mouth: bool,
    pub brows: bool,
}

impl Cover {
    pub fn update(&mut self, frame: &Frame, mesh: &Mesh, hands: &Hands) -> Shown {
        let span_px = mesh.eye_span_px();
        let clear = |pixel: Vec2| {
            span_px >= if frame.photo { LEAST_EYE_SPAN_IN_PHOTO_PX } else { LEAST_EYE_SPAN_PX }
                && frame.picture.holds(pixel)
                && !hands.iter().flatten().any(|hand| hand.presence > 0.5 && hand.covers(pixel))
        };
        let now = f32::from(looks_masked(&frame.picture, mesh));
        let masked = self
            .masked
            .map_or(now, |(before, t)| before + (now - before) * share(frame.t - t, MASK_MEMORY_S));
        self.masked = Some((masked, frame.t));
        Shown {
            mouth: masked < 0.3 && clear(mesh.mean(&MOUTH).truncate()),
            brows: clear(mesh.pixel(BETWEEN_BROWS)),
        }
    }
}

/// A mask has no lips, and is seldom the colour of the forehead: the less like it the lower face is,
/// the plainer the lips must be. The person is compared with themself, so no skin colour is assumed.
fn looks_masked(picture: &Picture, mesh: &Mesh) -> bool {
    /// No bare mouth was found with less contrast than this.
    const FAINTEST_LIPS: f32 = 0.06;
    /// Forehead and cheeks differ this much in ordinary light.
    const USUAL_UNLIKENESS: f32 = 0.1;
    /// So different a hue is a mask, even if a pattern on it passes for lips.
    const FOREIGN_HUE: f32 = 0.33;
    let [bare, lower] = [BARE, MASKABLE].map(|points| {
        let colours = points.map(|index| picture.blended(mesh.pixel(index), 1.0));
        Vec3::from_array(
            [0, 1, 2].map(|channel| median(colours.map(|colour| colour[channel])).unwrap_or(0.0)),
        )
    });
    let apart = shade(bare) - shade(lower);
    let (hue_apart, unlikeness) = (apart.truncate().length(), apart.length());
    let lips =
        median(ACROSS_LIPS.map(|[above, below]| contrast(picture, mesh.pixel(above), mesh.pixel(below))));
    hue_apart > FOREIGN_HUE
        || lips.unwrap_or(0.0) < FAINTEST_LIPS + 0.6 * (unlikeness - USUAL_UNLIKENESS).max(0.0)
}

/// How far the brightness along a line strays from an even slope, as a share of its mean.
fn contrast(picture: &Picture, from: Vec2, to: Vec2) -> f32 {
    const STEPS: usize = 8;
    let levels: [f32; STEPS + 1] =
        std::array::from_fn(|step| luma(picture.blended(from.lerp(to, step as f32 / STEPS as f32), 1.0)));
    let slope = |step: usize| levels[0] + (levels[STEPS] - levels[0]) * step as f32 / STEPS as f32;
    let stray = (0..STEPS).map(|step| (levels[step] - slope(step)).abs()).fold(0.0, f32::max);
    stray / (levels.iter().sum::<f32>() / levels.len() as f32 + DARK)
}
