//! Graded conditions. A fit runs from 0 to 1, is met from a half up, and becomes a signal's confidence.

use vocabulary::Signal;

pub const MET: f32 = 0.5;
/// A measure this far past its limit fits fully. It suits arm lengths, radians and unit vectors alike.
const MARGIN: f32 = 0.15;

pub fn over(value: f32, limit: f32) -> f32 {
    (MET + (value - limit) / (2.0 * MARGIN)).clamp(0.0, 1.0)
}

pub fn under(value: f32, limit: f32) -> f32 {
    over(limit, value)
}

pub fn when(condition: bool) -> f32 {
    f32::from(u8::from(condition))
}

pub fn all<const N: usize>(fits: [f32; N]) -> f32 {
    fits.into_iter().fold(1.0, f32::min)
}

pub fn any<const N: usize>(fits: [f32; N]) -> f32 {
    fits.into_iter().fold(0.0, f32::max)
}

/// The first of some candidates, in order of precedence, whose fit is met.
pub fn first_met<T>(candidates: impl IntoIterator<Item = (T, f32)>) -> Option<(T, f32)> {
    candidates.into_iter().find(|(_, fit)| *fit >= MET)
}

/// A signal decided at `t`, which began at `start`.
pub fn signal(name: &str, start: f64, t: f64, confidence: f32) -> Signal {
    Signal { start: Some(start.min(t)), confidence, ..Signal::new(name, t) }
}

/// The middle value, or 0 of none.
pub fn median(values: impl IntoIterator<Item = f32>) -> f32 {
    quantile(values, 0.5)
}

pub fn quantile(values: impl IntoIterator<Item = f32>, share: f32) -> f32 {
    vocabulary::numbers::quantile(values, share).unwrap_or(0.0)
}

pub fn median_point(points: impl Iterator<Item = glam::Vec3> + Clone) -> glam::Vec3 {
    [0, 1, 2].map(|axis| median(points.clone().map(|point| point[axis]))).into()
}

/// From the least value to the greatest.
pub fn range(values: impl Iterator<Item = f32>) -> f32 {
    let (low, high) =
        values.fold((f32::MAX, f32::MIN), |(low, high), value| (low.min(value), high.max(value)));
    (high - low).max(0.0)
}

/// The share of the way that a smoothed value moves in `step_s`, whatever the frame rate.
pub fn easing(step_s: f64, lag_s: f64) -> f32 {
    (1.0 - (-step_s / lag_s).exp()) as f32
}
