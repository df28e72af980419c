//! Builds rigged, clothed humans from a few lines of TOML, or reads them from users' glTF files.
//!
//! [`read_cast`] gives each character's [`Casting`], and [`Figure::build`] turns one into meshes and a
//! rig. Nothing here needs a graphics adapter.

mod anatomy;
mod assemble;
mod avatar;
mod body;
mod clothes;
mod head;
mod kept;
mod levels;
mod look;
mod maths;
mod mesh;
mod occlusion;
mod sheet;
mod skin;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use glam::Vec3;
use motion::{Bone, Half, Rig};

pub use anatomy::Anatomy;
pub use look::{AvatarFile, Casting, Look, read_cast};
pub use mesh::{BONES, Complexion, Finish, Level, Mesh, Paint, Part, Place, Shift, Surface};

use assemble::{Assembly, Draft};
use body::Body;
use occlusion::Region;

pub struct Figure {
    pub rig: Rig,
    /// The centres of the eyeballs in rest space, left first.
    pub eyes: [Vec3; 2],
    pub complexion: Complexion,
    pub paints: Vec<Paint>,
    pub mesh: Mesh,
    /// What an avatar does without.
    pub lacks: Vec<String>,
    /// What a closer mesh can be built from.
    source: Option<(Arc<Anatomy>, Look)>,
    close_mesh: OnceLock<Option<Mesh>>,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: String },
    #[error(transparent)]
    Fetch(#[from] models::Error),
    #[error("the base mesh can't be posed: {0}")]
    Rig(#[from] motion::MissingBones),
}

impl Figure {
    pub fn build(anatomy: &Arc<Anatomy>, look: &Look) -> Result<Figure, Error> {
        let body = Body::shape(anatomy, look)?;
        let figure = Figure::new(
            Rig::from_makehuman(body.joints())?,
            Half::BOTH.map(|half| body.at_rest(body.eyeball(half).0)),
            kept::mesh(look, || levels::of(generate(&body, None))),
        );
        Ok(Figure {
            complexion: skin::complexion(look),
            source: Some((anatomy.clone(), look.clone())),
            ..figure
        })
    }

    /// A user's glTF avatar, scaled to a height.
    pub fn from_gltf(path: &Path, height_m: f32) -> Result<Figure, Error> {
        // The glTF library trusts parts of a file that `avatar` does not check, and panics on them.
        let read = std::panic::catch_unwind(|| avatar::read(path, height_m));
        read.unwrap_or_else(|_| Err("it is damaged".into())).map_err(|cause| Error::file(path, cause))
    }

    /// A smoother mesh for a face that fills the picture, built on first need. Avatars have none.
    pub fn close_mesh(&self) -> Option<&Mesh> {
        let build = || {
            let (anatomy, look) = self.source.as_ref()?;
            Some(generate(&Body::shape(anatomy, look).ok()?, Some(&self.mesh)).into_mesh())
        };
        self.close_mesh.get_or_init(build).as_ref()
    }

    fn new(mut rig: Rig, eyes: [Vec3; 2], mesh: Mesh) -> Figure {
        let bones: Vec<Bone> = Bone::all().collect();
        let heaviest =
            |surface: &Surface| bones.get(usize::from(surface.bones[0])).copied().unwrap_or(Bone::Head);
        rig.fit(
            mesh.places
                .iter()
                .zip(&mesh.surfaces)
                .map(|(place, surface)| (place.position, heaviest(surface))),
        );
        Figure {
            rig,
            eyes,
            mesh,
            complexion: Complexion::default(),
            paints: Vec::new(),
            lacks: Vec::new(),
            source: None,
            close_mesh: OnceLock::new(),
        }
    }
}

impl Error {
    fn file(path: &Path, cause: impl ToString) -> Error {
        Error::File { path: path.to_owned(), cause: cause.to_string() }
    }
}

/// Makes every piece of a figure. Given its `plain` mesh, it makes the close one.
fn generate(body: &Body, plain: Option<&Mesh>) -> Draft {
    let mut assembly = Assembly::new(body, plain.is_some());
    let skin = clothes::dress(&mut assembly, &skin::painted(body));
    let skin = assembly.refined(skin);
    assembly.add(Finish::Skin, &skin);
    head::furnish(&mut assembly, &skin);

    let (mut draft, shaded) = assembly.finish();
    let corners = |places: &[Place], corners: &[u32]| [0, 1, 2].map(|i| places[corners[i] as usize].position);
    let blockers: Vec<[Vec3; 3]> = match plain {
        Some(mesh) => mesh.corners(&mesh.levels[1]).map(|c| corners(&mesh.places, c)).collect(),
        None => draft
            .triangles
            .values()
            .flat_map(|all| all.chunks_exact(3))
            .map(|c| corners(&draft.places, c))
            .collect(),
    };
    let height_m = body.look.height_m;
    let whole = Region { centre: Vec3::Y * height_m / 2.0, radius_m: height_m * 0.65 };
    let head = Region { centre: body.at_rest(body.centre("joint-mouth")), radius_m: height_m * 0.145 };
    occlusion::bake(&mut draft, &shaded, &blockers, &[whole, head]);
    draft
}
