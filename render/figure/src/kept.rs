//! Keeps built meshes on disk, so that a scene which has been played before starts sooner.

use std::hash::{DefaultHasher, Hash, Hasher};

use bytemuck::{Pod, cast_slice};
use models::Shelf;
use serde::{Deserialize, Serialize};

use crate::{Level, Look, Mesh};

/// More than all the built-in scenarios have.
const MOST_MESHES: usize = 64;

/// The file's first line. The arrays that it counts follow.
#[derive(Serialize, Deserialize)]
struct Outline {
    vertices: usize,
    indices: usize,
    shifts: Vec<usize>,
    morphable: usize,
    levels: Vec<Level>,
}

pub fn mesh(look: &Look, build: impl FnOnce() -> Mesh) -> Mesh {
    let (shelf, Some(key)) = (Shelf::new("figures", MOST_MESHES), key(look)) else { return build() };
    shelf.get(key).and_then(|bytes| decoded(&bytes)).unwrap_or_else(|| {
        let mesh = build();
        encoded(&mesh).into_iter().for_each(|bytes| shelf.put(key, bytes));
        mesh
    })
}

/// Another build of the program may make other meshes, so it finds none of this one's.
fn key(look: &Look) -> Option<u64> {
    let program = std::env::current_exe().and_then(std::fs::metadata).ok()?;
    let mut key = DefaultHasher::new();
    (program.len(), program.modified().ok()?, format!("{look:?}")).hash(&mut key);
    Some(key.finish())
}

fn encoded(mesh: &Mesh) -> serde_json::Result<Vec<u8>> {
    let mut bytes = serde_json::to_vec(&Outline {
        vertices: mesh.places.len(),
        indices: mesh.indices.len(),
        shifts: mesh.morphs.iter().map(Vec::len).collect(),
        morphable: mesh.morphable,
        levels: mesh.levels.clone(),
    })?;
    bytes.push(b'\n');
    let arrays = [cast_slice(&mesh.places), cast_slice(&mesh.surfaces), cast_slice(&mesh.indices)];
    for array in arrays.into_iter().chain(mesh.morphs.iter().map(|shifts| cast_slice(shifts))) {
        bytes.extend_from_slice(array);
    }
    Ok(bytes)
}

fn decoded(bytes: &[u8]) -> Option<Mesh> {
    let (outline, mut rest) = bytes.split_at(bytes.iter().position(|byte| *byte == b'\n')? + 1);
    let Outline { vertices, indices, shifts, morphable, levels } = serde_json::from_slice(outline).ok()?;
    Some(Mesh {
        places: take(&mut rest, vertices)?,
        surfaces: take(&mut rest, vertices)?,
        indices: take(&mut rest, indices)?,
        morphs: shifts.into_iter().map(|count| take(&mut rest, count)).collect::<Option<_>>()?,
        morphable,
        levels,
    })
}

fn take<T: Pod>(bytes: &mut &[u8], count: usize) -> Option<Vec<T>> {
    let bytes = bytes.split_off(..count.checked_mul(size_of::<T>())?)?;
    let mut items = vec![T::zeroed(); count];
    bytemuck::cast_slice_mut(&mut items).copy_from_slice(bytes);
    Some(items)
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::{Finish, Part, Place, Shift, Surface};

    fn triangle() -> Mesh {
        let places = Vec3::AXES.map(|position| Place { position, normal: -position });
        Mesh {
            places: places.into(),
            surfaces: vec![Surface { colour: [1, 2, 3, 4], ..Surface::default() }; 3],
            morphable: 2,
            morphs: vec![vec![], vec![Shift { vertex: 1, by: places[2] }]],
            indices: vec![2, 0, 1],
            levels: vec![Level { error_m: 0.1, parts: vec![Part { finish: Finish::Hair, indices: 0..3 }] }],
        }
    }

    #[test]
    fn a_mesh_comes_back_whole_or_not_at_all() {
        let bytes = encoded(&triangle()).unwrap();
        assert_eq!(format!("{:?}", decoded(&bytes).unwrap()), format!("{:?}", triangle()));
        assert!(decoded(&bytes[..bytes.len() - 1]).is_none());
    }
}
