//! Reads the joints' distances from a depth map. A pixel may be a hole, or show the wall behind or a
//! hand in front, so each distance is a vote among many pixels, and the picture's guess stands in
//! where too few are left.

use glam::Vec2;
use vocabulary::body::Joint;
use vocabulary::numbers::{median, quantile};

use super::lift::View;
use crate::network::pose::{EARS, Forearms, Landmark, Pose};

/// From the skin or clothes that the sensor sees to the middle of the trunk.
const TRUNK_RADIUS_M: f32 = 0.1;
const LEAST_VOTES: usize = 5;

/// How one kind of joint is read.
struct Part {
    /// From its surface to the joint.
    radius_m: f32,
    /// How far in front of the trunk's middle, and behind it, its surface can be.
    before_m: f32,
    behind_m: f32,
    /// Whether the forearms hide it, and not the other way round.
    behind_arms: bool,
}

const HEAD: Part = Part { radius_m: 0.09, before_m: 0.7, behind_m: 0.2, behind_arms: true };
const SHOULDER: Part = Part { radius_m: 0.06, before_m: 0.5, behind_m: 0.25, behind_arms: true };
const ELBOW: Part = Part { radius_m: 0.04, before_m: 0.7, behind_m: 0.35, behind_arms: false };
const HAND: Part = Part { radius_m: 0.02, before_m: 1.1, behind_m: 0.5, behind_arms: false };
const HIP: Part = Part { radius_m: 0.09, before_m: 0.25, behind_m: 0.35, behind_arms: true };
const LEG: Part = Part { radius_m: 0.05, before_m: 0.7, behind_m: 0.5, behind_arms: true };
/// For each left and right pair, in the order of [`Joint`].
const PAIRS: [&Part; 8] = [&SHOULDER, &ELBOW, &HAND, &HAND, &HIP, &LEG, &LEG, &LEG];

/// The distance of the middle of the trunk.
pub fn of_trunk(view: &View, pose: &Pose) -> Option<f32> {
    let (plausible, _) = trunk_votes(view, pose);
    median(plausible.iter().copied()).filter(|_| plausible.len() >= LEAST_VOTES).map(|m| m + TRUNK_RADIUS_M)
}

/// Whether the depth shows a picture of a person, far too small or too large to be one.
pub fn shows_no_person(view: &View, pose: &Pose) -> bool {
    let (plausible, absurd) = trunk_votes(view, pose);
    plausible.len() < LEAST_VOTES && absurd.len() >= 4 * LEAST_VOTES
}

/// The depths on the trunk and head: those that a person of this apparent size could be at, and the
/// rest. The range is wide, since the learner may be a child and the lens a guess.
fn trunk_votes(view: &View, pose: &Pose) -> (Vec<f32>, Vec<f32>) {
    const STEPS: usize = 9;
    let estimate_m = view.distance_m(pose.pixels_per_metre());
    let place = |step: usize| 0.1 + 0.8 * step as f32 / (STEPS - 1) as f32;
    let trunk = (0..STEPS * STEPS).map(|spot| pose.on_trunk(place(spot % STEPS), place(spot / STEPS)));
    // Black cloth can swallow the sensor's light, and then the face is all there is.
    let head = patch(pose.middle(EARS), pose).step_by(3);
    let arms = Forearms::of(pose);
    trunk
        .chain(head)
        .filter(|&pixel| !arms.hide(pixel))
        .filter_map(|pixel| view.frame.depth_m(pixel))
        .partition(|depth_m| (0.45 * estimate_m..1.8 * estimate_m).contains(depth_m))
}

/// Replaces each guessed depth with a measured one, where the joint can be seen.
pub fn refine(
    view: &View,
    pose: &Pose,
    landmarks: &[Landmark; Joint::COUNT],
    trunk_m: f32,
    depths_m: &mut [f32; Joint::COUNT],
) {
    let arms = Forearms::of(pose);
    let measured: [Option<f32>; Joint::COUNT] = std::array::from_fn(|joint| {
        let part = joint.checked_sub(1).map_or(&HEAD, |at| PAIRS[at / 2]);
        let votes: Vec<f32> = patch(landmarks[joint].pixel, pose)
            .filter(|&pixel| landmarks[joint].visibility > 0.5 && !(part.behind_arms && arms.hide(pixel)))
            .filter_map(|pixel| view.frame.depth_m(pixel))
            .filter(|depth_m| (trunk_m - part.before_m..trunk_m + part.behind_m).contains(depth_m))
            .collect();
        // An arm is thin, and what shows around it is always further away.
        let fraction = if part.behind_arms { 0.5 } else { 0.2 };
        (votes.len() >= LEAST_VOTES).then(|| quantile(votes, fraction)).flatten().map(|m| m + part.radius_m)
    });
    let guessed_m = *depths_m;
    for (joint, depth_m) in depths_m.iter_mut().enumerate() {
        *depth_m = match (measured[joint], neighbour(joint)) {
            (Some(measured_m), _) => measured_m,
            (None, Some(other)) => measured[other].map_or(*depth_m, |m| m + *depth_m - guessed_m[other]),
            // The picture's guess leans every trunk towards the camera, so upright is the better one.
            (None, None) => trunk_m,
        };
    }
    put_wrists_behind_fingers(view, landmarks, depths_m);
}

/// A hand that points at the camera hides its own wrist, and what was read there is the fingers.
fn put_wrists_behind_fingers(
    view: &View,
    landmarks: &[Landmark; Joint::COUNT],
    depths_m: &mut [f32; Joint::COUNT],
) {
    const PALM_M: f32 = 0.085;
    for side in 0..2 {
        let [elbow, wrist, hand] =
            [Joint::LeftElbow, Joint::LeftWrist, Joint::LeftHand].map(|left| left as usize + side);
        let across_m =
            landmarks[wrist].pixel.distance(landmarks[hand].pixel) * depths_m[hand] / view.lens.focal_px.x;
        let behind_m = (PALM_M.powi(2) - across_m.powi(2)).max(0.0).sqrt();
        if across_m < 0.6 * PALM_M && depths_m[hand] + behind_m < depths_m[elbow] {
            depths_m[wrist] = depths_m[wrist].max(depths_m[hand] + behind_m);
        }
    }
}

/// The joint whose depth says most about a limb's joint that could not be measured.
fn neighbour(joint: usize) -> Option<usize> {
    const FROM_ABOVE: [Joint; 5] =
        [Joint::LeftElbow, Joint::LeftHand, Joint::LeftKnee, Joint::LeftAnkle, Joint::LeftFoot];
    let is = |left: Joint| (left as usize..=left as usize + 1).contains(&joint);
    if is(Joint::LeftWrist) { Some(joint + 2) } else { FROM_ABOVE.into_iter().any(is).then(|| joint - 2) }
}

/// A grid of pixels 8 cm across.
fn patch(centre: Vec2, pose: &Pose) -> impl Iterator<Item = Vec2> + use<> {
    let step_px = 0.02 * pose.pixels_per_metre();
    (0..25).map(move |spot| centre + Vec2::new((spot % 5 - 2) as f32, (spot / 5 - 2) as f32) * step_px)
}
