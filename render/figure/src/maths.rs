//! Curves and chance for shaping things.

use glam::Vec3;
pub use motion::{mix, ramp as ease};

/// 1 at 0, and all but gone at twice the width.
pub fn bell(value: f32, width: f32) -> f32 {
    (-(value / width).powi(2)).exp()
}

/// A bell in space, on both halves of the body.
pub fn blot(point: Vec3, centre: [f32; 3], widths: [f32; 3]) -> f32 {
    (-((point.with_x(point.x.abs()) - Vec3::from(centre)) / Vec3::from(widths)).length_squared()).exp()
}

/// The line through knots in rising order of their first number, level beyond its ends.
pub fn through(knots: &[(f32, f32)], at: f32) -> f32 {
    let next = knots.partition_point(|knot| knot.0 < at).clamp(1, knots.len() - 1);
    let (a, b) = (knots[next - 1], knots[next]);
    mix(a.1, b.1, ((at - a.0) / (b.0 - a.0)).clamp(0.0, 1.0))
}

/// The level direction at an angle from the front, turning towards the body's left.
pub fn around(azimuth_rad: f32) -> Vec3 {
    Vec3::new(azimuth_rad.sin(), 0.0, azimuth_rad.cos())
}

pub fn azimuth_of(direction: Vec3) -> f32 {
    direction.x.atan2(direction.z)
}

/// The same look gives the same person on every machine.
pub struct Dice(u64);

impl Dice {
    pub fn new(seed: u64) -> Dice {
        Dice(seed)
    }

    pub fn named(name: &str) -> Dice {
        Dice(name.bytes().fold(0, |seed, byte| Dice(seed ^ u64::from(byte)).bits()))
    }

    pub fn bits(&mut self) -> u64 {
        vocabulary::numbers::split_mix(&mut self.0)
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        mix(low, high, (self.bits() >> 40) as f32 / (1 << 24) as f32)
    }

    /// A point in the cube from -1 to 1.
    pub fn scatter(&mut self) -> Vec3 {
        Vec3::from([(); 3].map(|()| self.between(-1.0, 1.0)))
    }

    pub fn pick<'a, T>(&mut self, choices: &'a [T]) -> Option<&'a T> {
        choices.get(self.bits() as usize % choices.len().max(1))
    }
}

/// Directions spread evenly over the sphere, from the top down.
pub fn spiral(count: usize) -> impl Iterator<Item = Vec3> {
    const GOLDEN_ANGLE_RAD: f32 = 2.399_963;
    (0..count).map(move |i| {
        let y = 1.0 - (2 * i + 1) as f32 / count as f32;
        around(i as f32 * GOLDEN_ANGLE_RAD) * (1.0 - y * y).sqrt() + Vec3::Y * y
    })
}
