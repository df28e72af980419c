//! The colours of someone's upper clothes. They tell two people in one room apart, and identify nobody.

use glam::Vec4;
use vocabulary::numbers::median;

use crate::frame::{Picture, shade};
use crate::network::pose::{Forearms, Pose};

const ACROSS: usize = 6;
const FEWEST_SPOTS: usize = 8;

#[derive(Clone)]
pub struct Look(Vec<Vec4>);

impl Look {
    /// `None` if the arms or the picture's edge hide the trunk.
    pub fn of(pose: &Pose, picture: &Picture) -> Option<Look> {
        let (arms, spot_px) = (Forearms::of(pose), 0.03 * pose.pixels_per_metre());
        let place = |cell: usize| 0.1 + 0.8 * cell as f32 / (ACROSS - 1) as f32;
        let spots: Vec<Vec4> = (0..ACROSS * ACROSS)
            .map(|spot| pose.on_trunk(place(spot % ACROSS), 0.8 * place(spot / ACROSS)))
            .filter(|&pixel| picture.holds(pixel) && !arms.hide(pixel))
            .map(|pixel| shade(picture.blended(pixel, spot_px)))
            .collect();
        (spots.len() >= FEWEST_SPOTS).then_some(Look(spots))
    }

    /// How far most colours of each are from any colour of the other, wherever on the trunk it is.
    pub fn difference(&self, other: &Look) -> f32 {
        let one_way = |from: &Look, to: &Look| {
            let nearest =
                |spot: &Vec4| to.0.iter().map(|other| spot.distance(*other)).fold(f32::MAX, f32::min);
            median(from.0.iter().map(nearest)).unwrap_or_default()
        };
        one_way(self, other).max(one_way(other, self))
    }
}
