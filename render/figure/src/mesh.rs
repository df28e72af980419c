//! What a renderer is given. Positions are in the body's rest space, and colours are linear.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};
use motion::{Bone, SHAPES};
use serde::{Deserialize, Serialize};

/// The bones that vertices follow: those of [`Bone`], then the left and the right eyeball.
pub const BONES: usize = Bone::COUNT + 2;

#[derive(Clone, Debug, Default)]
pub struct Mesh {
    pub places: Vec<Place>,
    pub surfaces: Vec<Surface>,
    /// The face's shapes move only this many vertices, which come first.
    pub morphable: usize,
    /// What each of [`SHAPES`] does at a weight of 1.
    pub morphs: Vec<Vec<Shift>>,
    pub indices: Vec<u32>,
    /// The same vertices in ever fewer triangles.
    pub levels: Vec<Level>,
}

/// The part of a vertex that the face's shapes change.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Place {
    pub position: Vec3,
    pub normal: Vec3,
}

/// The part of a vertex that never changes. Each [`Finish`] says what it keeps in `coords` and `marks`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Surface {
    pub coords: [f32; 4],
    /// The square root of its colour, then the share of the sky that it sees.
    pub colour: [u8; 4],
    pub marks: [u8; 4],
    /// The heaviest first.
    pub bones: [u8; 4],
    pub weights: [u8; 4],
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Shift {
    pub vertex: u32,
    pub by: Place,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Level {
    /// How far it may stray from the full surface.
    pub error_m: f32,
    pub parts: Vec<Part>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Part {
    pub finish: Finish,
    pub indices: Range<u32>,
}

/// How a surface is shaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Finish {
    /// `coords`: the place on the unshaped body in decimetres, and how much it is lip.
    /// `marks`: scalp, stubble, lash line and wetness.
    Skin,
    /// `coords`: the direction from the eyeball's centre.
    Eye,
    /// Cloth, leather, metal and teeth. `coords`: across and along the weave in decimetres, and the depth
    /// of folds that ring a limb and of those that hang. `marks`: pattern, gloss, and the pattern's shade.
    Cloth,
    /// `coords`: across and along the strands, how frayed it is from 0 to 1, and its shine.
    Hair,
    /// An avatar's own [`Paint`], by its index. `coords`: the place on its image.
    Painted(usize),
}

/// A material of an avatar.
#[derive(Clone, Debug)]
pub struct Paint {
    /// In sRGB.
    pub image: Option<image::RgbaImage>,
    pub roughness: f32,
    /// Where the image's alpha is below this, there is a hole.
    pub cut_below: f32,
}

/// What is painted on skin and eyes pixel by pixel.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Complexion {
    /// The colour of the scalp's hair, and how deeply age has lined the face.
    pub hair: Vec4,
    /// The colour of the brows, and their half-width in decimetres.
    pub brows: Vec4,
    /// The colour of the lips, and how freckled the face is.
    pub lips: Vec4,
    /// The colour of the irises, and how much more light the skin is given than a middling tone.
    pub irises: Vec4,
}

impl Mesh {
    /// The first [`Mesh::morphable`] places, with the face's shapes added.
    pub fn morph(&self, face: &[f32; SHAPES.len()], morphed: &mut Vec<Place>) {
        const UNSEEN_WEIGHT: f32 = 0.01;
        morphed.clear();
        morphed.extend_from_slice(&self.places[..self.morphable]);
        for (shifts, &weight) in self.morphs.iter().zip(face).filter(|(_, w)| w.abs() > UNSEEN_WEIGHT) {
            for shift in shifts {
                let place = &mut morphed[shift.vertex as usize];
                place.position += shift.by.position * weight;
                place.normal += shift.by.normal * weight;
            }
        }
    }

    /// The corners of a level's triangles.
    pub fn corners<'a>(&'a self, level: &'a Level) -> impl Iterator<Item = &'a [u32]> {
        level.parts.iter().flat_map(|part| self.corners_of(part))
    }

    pub fn corners_of(&self, part: &Part) -> impl Iterator<Item = &[u32]> {
        self.indices[part.indices.start as usize..part.indices.end as usize].chunks_exact(3)
    }
}

impl Level {
    pub fn triangles(&self) -> usize {
        self.parts.iter().map(|part| part.indices.len() / 3).sum()
    }
}

impl Surface {
    /// `shares` holds a weight for each of [`BONES`]; the four heaviest are kept.
    pub(crate) fn new(colour: Vec3, coords: Vec4, marks: Vec4, mut shares: [f32; BONES]) -> Surface {
        let heaviest = [(); 4].map(|()| {
            let bone = (0..BONES).fold(0, |best, bone| if shares[bone] > shares[best] { bone } else { best });
            (bone as u8, std::mem::take(&mut shares[bone]).max(0.0))
        });
        let sum = heaviest.iter().map(|(_, share)| share).sum::<f32>().max(f32::MIN_POSITIVE);
        let mut weights = heaviest.map(|(_, share)| (share / sum * 255.0) as u8);
        // Weights that fall short of 1 would pull the vertex towards the scene's origin.
        weights[0] = 255 - weights[1] - weights[2] - weights[3];
        Surface {
            coords: coords.to_array(),
            colour: colour.max(Vec3::ZERO).extend(1.0).to_array().map(|c| byte(c.sqrt())),
            marks: marks.to_array().map(byte),
            bones: heaviest.map(|(bone, _)| bone),
            weights,
        }
    }
}

pub(crate) fn byte(share: f32) -> u8 {
    (share * 255.0).round() as u8
}
