//! Where the sensor is. **Sensor** space is in metres, with +x right and +y down in the picture, and
//! +z away from the camera.

use std::f32::consts::PI;

use glam::{Affine3A, Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};
use vocabulary::Screen;

/// What the guided set-up finds, and the settings remember.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Room {
    pub format: u32,
    /// The id of the camera that was chosen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub camera: Option<String>,
    pub mounting: Mounting,
    pub screen: Screen,
}

impl Default for Room {
    fn default() -> Room {
        Room { format: 1, camera: None, mounting: Mounting::default(), screen: Screen::default() }
    }
}

/// How a camera stands in the room.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Mounting {
    /// In the room, so y is its height above the floor.
    pub position: Vec3,
    /// Positive looks up.
    pub tilt_rad: f32,
    /// Positive looks towards the room's +x.
    pub pan_rad: f32,
    /// The camera swaps left and right.
    pub mirrored: bool,
    /// From corner to corner. Used only where the camera does not know its own lens.
    pub field_of_view_rad: f32,
}

impl Default for Mounting {
    /// A common webcam, level, at the middle of the default screen.
    fn default() -> Mounting {
        Mounting {
            position: Vec3::Y * Screen::default().centre_height_m,
            tilt_rad: 0.0,
            pan_rad: 0.0,
            mirrored: false,
            field_of_view_rad: 70f32.to_radians(),
        }
    }
}

impl Mounting {
    pub fn room_from_sensor(&self) -> Affine3A {
        let aim = Quat::from_rotation_y(self.pan_rad) * Quat::from_rotation_x(-self.tilt_rad);
        Affine3A::from_rotation_translation(aim * Quat::from_rotation_z(PI), self.position)
    }
}

/// How a camera's pixels lie, in the Brown-Conrady model. With no distortion it is a pinhole.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Lens {
    pub focal_px: Vec2,
    pub centre_px: Vec2,
    /// k1 to k6.
    pub radial: [f32; 6],
    /// p1 and p2.
    pub tangential: [f32; 2],
}

impl Lens {
    /// The pinhole that sees `field_of_view_rad` from corner to corner of a picture.
    pub fn of_view(size_px: Vec2, field_of_view_rad: f32) -> Lens {
        let focal_px = size_px.length() / 2.0 / (field_of_view_rad / 2.0).tan();
        Lens { focal_px: Vec2::splat(focal_px), centre_px: size_px / 2.0, ..Lens::default() }
    }

    /// The point in sensor space that a pixel shows at a depth.
    pub fn point(&self, pixel: Vec2, depth_m: f32) -> Vec3 {
        /// A colour lens bends rays by a few percent, so each round gains more than a digit.
        const ROUNDS: usize = 4;
        let bent = (pixel - self.centre_px) / self.focal_px;
        (0..ROUNDS).fold(bent, |ray, _| ray + bent - self.bend(ray)).extend(1.0) * depth_m
    }

    pub fn pixel(&self, point: Vec3) -> Vec2 {
        self.bend(point.truncate() / point.z) * self.focal_px + self.centre_px
    }

    fn bend(&self, ray: Vec2) -> Vec2 {
        /// The polynomials are fitted inside the picture, and run wild beyond it.
        const WIDEST_SQUARED: f32 = 1.8;
        let ([k1, k2, k3, k4, k5, k6], [p1, p2]) = (self.radial, self.tangential);
        let r2 = ray.length_squared().min(WIDEST_SQUARED);
        let radial = (1.0 + r2 * (k1 + r2 * (k2 + r2 * k3))) / (1.0 + r2 * (k4 + r2 * (k5 + r2 * k6)));
        ray * (radial + 2.0 * (p1 * ray.y + p2 * ray.x)) + Vec2::new(p2, p1) * r2
    }
}

/// How far a point is from the line between two others.
pub(crate) fn distance_to_segment(point: Vec2, from: Vec2, to: Vec2) -> f32 {
    let along = (point - from).dot(to - from) / from.distance_squared(to).max(f32::EPSILON);
    point.distance(from.lerp(to, along.clamp(0.0, 1.0)))
}

/// The share of a new value in a running average that forgets in about `memory_s`, at any frame rate.
pub(crate) fn share(elapsed_s: f64, memory_s: f32) -> f32 {
    1.0 - (-elapsed_s.max(0.0) as f32 / memory_s).exp()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_learners_right_is_on_the_left_of_the_picture() {
        let lens = Lens::of_view(Vec2::new(640.0, 480.0), 1.2);
        let top_left = Mounting::default().room_from_sensor().transform_point3(lens.point(Vec2::ZERO, 2.0));
        assert!(top_left.x > 1.0 && top_left.y > 2.0 && (top_left.z - 2.0).abs() < 1e-5, "{top_left}");
    }

    #[test]
    fn tilt_looks_up_and_pan_looks_right() {
        let mounting = Mounting { tilt_rad: 0.3, pan_rad: 0.2, ..Mounting::default() };
        let ahead = mounting.room_from_sensor().transform_vector3(Vec3::Z);
        assert!((ahead.y.asin() - 0.3).abs() < 1e-5 && (ahead.x.atan2(ahead.z) - 0.2).abs() < 1e-5);
    }

    #[test]
    fn a_bent_ray_is_straightened_again() {
        let pinhole = Lens::of_view(Vec2::new(1280.0, 720.0), 1.75);
        let lens = Lens { radial: [0.1, -0.06, 0.01, 0.0, 0.0, 0.0], tangential: [0.001, -0.002], ..pinhole };
        let point = Vec3::new(1.6, -0.9, 2.0);
        assert!(lens.pixel(point).distance(pinhole.pixel(point)) > 10.0);
        assert!(lens.point(lens.pixel(point), point.z).distance(point) < 0.001);
    }
}
