//! Poses a skeleton and a face from the stage.
//!
//! A body's **rest space** is in metres, with the soles on y = 0, the face towards +z and the left hand
//! towards +x. The body may rest in an A-pose or a T-pose.

mod animator;
mod arm;
mod arm_space;
mod bearing;
mod bone;
mod content;
mod face;
mod fingers;
mod gait;
mod gaze;
mod gesturing;
mod girth;
mod hand;
mod leg;
mod math;
mod rig;
mod trunk;

use glam::{Affine3A, Quat};

pub use animator::Animator;
pub use bone::{Bone, Half};
pub use content::Repertoire;
pub use math::{mix, ramp};
pub use rig::{MissingBones, Rig};

/// One person at one moment.
#[derive(Clone, Debug, PartialEq)]
pub struct Pose {
    /// The skinning matrix of each [`Bone`]. It includes where the person stands.
    pub scene_from_rest: [Affine3A; Bone::COUNT],
    /// How each eyeball, left first, is turned about its centre in rest space, before the head moves it.
    pub eyes: [Quat; 2],
    /// A weight for each of [`SHAPES`]. Brows may pass 1. The `eyeLook` shapes are for the lids.
    pub face: [f32; SHAPES.len()],
    /// Where the prop in each hand is, left first: the middle of its base, and its turn.
    pub scene_from_prop: [Affine3A; 2],
}

/// The 52 ARKit face shapes. Left is the person's own left.
#[rustfmt::skip]
pub const SHAPES: [&str; 52] = [
    "browDownLeft", "browDownRight", "browInnerUp", "browOuterUpLeft", "browOuterUpRight",
    "cheekPuff", "cheekSquintLeft", "cheekSquintRight",
    "eyeBlinkLeft", "eyeBlinkRight", "eyeLookDownLeft", "eyeLookDownRight", "eyeLookInLeft", "eyeLookInRight",
    "eyeLookOutLeft", "eyeLookOutRight", "eyeLookUpLeft", "eyeLookUpRight", "eyeSquintLeft", "eyeSquintRight",
    "eyeWideLeft", "eyeWideRight",
    "jawForward", "jawLeft", "jawOpen", "jawRight",
    "mouthClose", "mouthDimpleLeft", "mouthDimpleRight", "mouthFrownLeft", "mouthFrownRight", "mouthFunnel",
    "mouthLeft", "mouthLowerDownLeft", "mouthLowerDownRight", "mouthPressLeft", "mouthPressRight", "mouthPucker",
    "mouthRight", "mouthRollLower", "mouthRollUpper", "mouthShrugLower", "mouthShrugUpper",
    "mouthSmileLeft", "mouthSmileRight", "mouthStretchLeft", "mouthStretchRight",
    "mouthUpperUpLeft", "mouthUpperUpRight",
    "noseSneerLeft", "noseSneerRight", "tongueOut",
];
