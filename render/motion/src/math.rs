//! Rigid transforms, easing, springs and noise.

use std::ops::{Add, Mul, Sub};

use glam::{Affine3A, EulerRot, Quat, Vec3};

use crate::Half;

/// A turn followed by a shift.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rigid {
    pub turn: Quat,
    pub shift: Vec3,
}

impl Rigid {
    /// Turns about `from`, and moves that point to `to`.
    pub fn carrying(from: Vec3, to: Vec3, turn: Quat) -> Rigid {
        Rigid { turn, shift: to - turn * from }
    }

    pub fn about(pivot: Vec3, turn: Quat) -> Rigid {
        Rigid::carrying(pivot, pivot, turn)
    }

    pub fn point(&self, point: Vec3) -> Vec3 {
        self.turn * point + self.shift
    }

    pub fn inverse(&self) -> Rigid {
        Rigid::carrying(self.shift, Vec3::ZERO, self.turn.inverse())
    }

    pub fn blend(&self, other: &Rigid, t: f32) -> Rigid {
        Rigid { turn: self.turn.slerp(other.turn, t), shift: self.shift.lerp(other.shift, t) }
    }

    pub fn affine(&self) -> Affine3A {
        Affine3A::from_rotation_translation(self.turn.normalize(), self.shift)
    }
}

impl Mul for Rigid {
    type Output = Rigid;

    fn mul(self, inner: Rigid) -> Rigid {
        Rigid { turn: self.turn * inner.turn, shift: self.point(inner.shift) }
    }
}

/// Limbs are all solved as left ones. This takes a right limb's values there, and back.
pub trait Mirror: Sized {
    fn flipped(self) -> Self;

    fn mirrored(self, half: Half) -> Self {
        if half == Half::Left { self } else { self.flipped() }
    }
}

impl Mirror for Vec3 {
    fn flipped(self) -> Vec3 {
        Vec3::new(-self.x, self.y, self.z)
    }
}

impl Mirror for Quat {
    fn flipped(self) -> Quat {
        Quat::from_xyzw(self.x, -self.y, -self.z, self.w)
    }
}

impl Mirror for Rigid {
    fn flipped(self) -> Rigid {
        Rigid { turn: self.turn.flipped(), shift: self.shift.flipped() }
    }
}

/// The turn that takes +x along `x`, and +y as near to `y` as it can then be.
pub fn frame(x: Vec3, y: Vec3) -> Quat {
    let x = x.normalize_or(Vec3::X);
    let y = square_to(x, y);
    Quat::from_rotation_axes(x, y, x.cross(y)).normalize()
}

/// The unit vector nearest to `hint` that is square to the unit vector `axis`.
pub fn square_to(axis: Vec3, hint: Vec3) -> Vec3 {
    let rest = hint.reject_from_normalized(axis);
    if rest.length_squared() > 1e-8 { rest.normalize() } else { axis.any_orthonormal_vector() }
}

/// Angles in radians: x tips forward, y turns to the left and z tilts to the left.
pub fn turn_of(angles: Vec3) -> Quat {
    Quat::from_euler(EulerRot::YXZ, angles.y, angles.x, -angles.z)
}

/// The inverse of [`turn_of`].
pub fn angles_of(turn: Quat) -> Vec3 {
    let (yaw, pitch, roll) = turn.to_euler(EulerRot::YXZ);
    Vec3::new(pitch, yaw, -roll)
}

/// The angles that turn +z to a direction.
pub fn angles_towards(direction: Vec3) -> Vec3 {
    Vec3::new((-direction.y).atan2(direction.x.hypot(direction.z)), direction.x.atan2(direction.z), 0.0)
}

/// The middle joint and the end of a two-bone limb that reaches for `goal` and bends towards `hint`.
pub fn two_bone(root: Vec3, goal: Vec3, hint: Vec3, upper_m: f32, lower_m: f32) -> (Vec3, Vec3) {
    // A joint that locks straight pops, and one folded flat has no plane.
    let length = upper_m + lower_m;
    let distance =
        root.distance(goal).clamp(0.22 * length + (upper_m - lower_m).abs() * 0.7, 0.9985 * length);
    let axis = (goal - root).normalize_or(Vec3::NEG_Y);
    let along = (upper_m * upper_m - lower_m * lower_m + distance * distance) / (2.0 * distance);
    let aside = (upper_m * upper_m - along * along).max(0.0).sqrt();
    (root + axis * along + square_to(axis, hint) * aside, root + axis * distance)
}

/// From 0 to 1, starting and ending at rest.
pub fn ease(t: f32) -> f32 {
    let t = t.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// Eases from 0 at `from` to 1 at `to`. `from` may be the greater.
pub fn ramp(from: f32, to: f32, x: f32) -> f32 {
    ease((x - from) / (to - from))
}

pub fn mix(a: f32, b: f32, t: f32) -> f32 {
    a + (b - a) * t
}

/// The share of a gap that closes in `dt_s`. An infinite step closes all of it.
pub fn closing(dt_s: f32, time_constant_s: f32) -> f32 {
    1.0 - (-dt_s / time_constant_s).exp()
}

/// Follows a goal as fast as it can without overshooting, whatever the frame rate.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spring<T> {
    pub value: T,
    pub velocity: T,
}

impl<T: Copy + Default + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>> Spring<T> {
    pub fn at(value: T) -> Spring<T> {
        Spring { value, velocity: T::default() }
    }

    /// It trails a steadily moving goal by `lag_s`. An infinite step lands on the goal.
    pub fn follow(&mut self, goal: T, lag_s: f32, dt_s: f32) -> T {
        if dt_s.is_finite() {
            let rate = 2.0 / lag_s;
            let (gap, decay) = (self.value - goal, (-rate * dt_s).exp());
            let drift = (self.velocity + gap * rate) * dt_s;
            self.velocity = (self.velocity - drift * rate) * decay;
            self.value = goal + (gap + drift) * decay;
        } else {
            *self = Spring::at(goal);
        }
        self.value
    }
}

/// One person's own irregularities, the same on every run.
#[derive(Clone, Copy, Debug, Default)]
pub struct Noise(u32);

impl Noise {
    pub fn of(name: &str) -> Noise {
        Noise(name.bytes().fold(17, |seed: u32, byte| seed.wrapping_mul(131).wrapping_add(byte.into())))
    }

    /// From 0 to 1, unrelated for each `stream` and `n`.
    pub fn pick(self, stream: u32, n: i64) -> f32 {
        let mut bits = self.0 ^ stream.wrapping_mul(0x9e37_79b9) ^ (n as u32).wrapping_mul(0x85eb_ca6b);
        for _ in 0..3 {
            bits = (bits ^ (bits >> 15)).wrapping_mul(0x2c1b_3c6d);
        }
        (bits >> 8) as f32 / (1 << 24) as f32
    }

    /// Wanders between -1 and 1, to a new value each `period_s`, and moves during `moving` of that time.
    pub fn wander(self, stream: u32, time_s: f64, period_s: f64, moving: f32) -> f32 {
        let cycles = time_s / period_s + f64::from(self.pick(stream, -1));
        let n = cycles.floor() as i64;
        let t = ramp(0.0, moving, (cycles - cycles.floor()) as f32);
        2.0 * mix(self.pick(stream, n), self.pick(stream, n.saturating_add(1)), t) - 1.0
    }
}
