//! Cheaper versions of a mesh, for slow adapters, for distance and for shadows.

use glam::Vec3;
use meshopt::{SimplifyOptions, VertexDataAdapter};
use motion::SHAPES;

use crate::assemble::Draft;
use crate::mesh::{Finish, Level, Mesh, Part, Place};

const ERRORS_M: [f32; 6] = [0.000_5, 0.001_1, 0.002_2, 0.005, 0.012, 0.024];
/// Faces and hands are what is read, so they are allowed only this share of a level's error.
const FACE_SHARE: f32 = 0.45;
/// From this error on, pieces smaller than it are dropped, and seams may close.
const ROUGH_M: f32 = 0.002;
/// The simplifier keeps the vertices that these groups of face shapes need.
const EXPRESSIONS: [&[&str]; 3] = [
    &["jawOpen", "eyeBlink", "browInnerUp"],
    &["mouthSmile", "browDown", "eyeWide"],
    &["mouthUpperUp", "mouthLowerDown", "eyeSquint", "browOuterUp"],
];
/// The normal, the three expressions' rise, the red, the openness, the lips' outline, the lash line,
/// and the mix of bones, without which a straight limb would lose the vertices that it bends at.
type Attributes = [f32; 11];
/// What a whole unit of each is worth against a metre of error.
const WORTH: Attributes = [0.002, 0.002, 0.002, 1.5, 1.5, 1.5, 0.01, 0.003, 0.003, 0.006, 0.025];

/// The draft's mesh, with all its levels.
pub fn of(draft: Draft) -> Mesh {
    let mut mesh = draft.into_mesh();
    add_to(&mut mesh);
    mesh
}

fn add_to(mesh: &mut Mesh) {
    let Ok(positions) = VertexDataAdapter::new(bytemuck::cast_slice(&mesh.places), size_of::<Place>(), 0)
    else {
        return;
    };
    let attributes = attributes(mesh);
    let locks = vec![false; mesh.places.len()];
    for error_m in ERRORS_M {
        let finer = mesh.levels.last().map(|level| level.parts.clone()).unwrap_or_default();
        let mut options = SimplifyOptions::ErrorAbsolute;
        options.set(SimplifyOptions::Prune, error_m > ROUGH_M);
        let mut parts = Vec::new();
        for Part { finish, indices } in finer {
            // An image would be smeared across a seam that closed.
            options
                .set(SimplifyOptions::Permissive, error_m > ROUGH_M && !matches!(finish, Finish::Painted(_)));
            let kept = meshopt::simplify_with_attributes_and_locks(
                &mesh.indices[indices.start as usize..indices.end as usize],
                &positions,
                attributes.as_flattened(),
                &WORTH,
                size_of::<Attributes>(),
                &locks,
                0,
                if matches!(finish, Finish::Cloth | Finish::Hair) { error_m } else { error_m * FACE_SHARE },
                options,
                None,
            );
            let start = mesh.indices.len() as u32;
            mesh.indices.extend(meshopt::optimize_vertex_cache(&kept, mesh.places.len()));
            parts.push(Part { finish, indices: start..mesh.indices.len() as u32 });
        }
        mesh.levels.push(Level { error_m, parts });
    }
}

fn attributes(mesh: &Mesh) -> Vec<Attributes> {
    let mut rises = vec![Vec3::ZERO; mesh.places.len()];
    for (name, shifts) in SHAPES.iter().zip(&mesh.morphs) {
        if let Some(group) =
            EXPRESSIONS.iter().position(|group| group.iter().any(|start| name.starts_with(start)))
        {
            shifts.iter().for_each(|shift| rises[shift.vertex as usize][group] += shift.by.position.y);
        }
    }
    let of_vertex = |vertex: usize| {
        let (normal, rise, surface) = (mesh.places[vertex].normal, rises[vertex], mesh.surfaces[vertex]);
        let [red, _, _, openness] = surface.colour.map(|byte| f32::from(byte) / 255.0);
        let mark = |(bone, weight): (u8, u8)| (f32::from(bone) * 0.618).fract() * f32::from(weight) / 255.0;
        let bones = surface.bones.into_iter().zip(surface.weights).map(mark).sum();
        [
            normal.x,
            normal.y,
            normal.z,
            rise.x,
            rise.y,
            rise.z,
            red,
            openness,
            surface.coords[3],
            f32::from(surface.marks[2]) / 255.0,
            bones,
        ]
    };
    (0..mesh.places.len()).map(of_vertex).collect()
}
