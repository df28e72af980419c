//! MakeHuman's base mesh, shapes, rig and masks. Lengths are its own: decimetres, from near the hips.

use std::collections::{BTreeMap, HashMap};
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use glam::{Vec2, Vec3};
use motion::{Bone, SHAPES};
use serde::Deserialize;

use crate::Error;

pub(crate) const VERTICES: usize = 19_158;
pub(crate) const SKIN_VERTICES: Range<usize> = 0..13_380;

/// The data that every generated figure is made from.
pub struct Anatomy {
    folder: PathBuf,
    pub(crate) base: Vec<Vec3>,
    groups: HashMap<String, Vec<[u32; 4]>>,
    /// For each vertex, the bones that move it, by index.
    pub(crate) weights: Vec<Vec<(usize, f32)>>,
    /// For each bone, the vertices whose mean is its joint.
    pub(crate) joints: Vec<(String, Vec<usize>)>,
    /// For each vertex, the face shapes that move it, by index.
    pub(crate) face_shapes: Vec<Vec<(usize, Vec3)>>,
    pub(crate) masks: Masks,
    targets: Mutex<HashMap<String, Target>>,
}

/// How much each vertex of the skin belongs to a feature.
#[derive(Default)]
pub(crate) struct Masks {
    pub lips: Vec<f32>,
    pub ears: Vec<f32>,
    pub mouth: Vec<f32>,
    pub nails: Vec<f32>,
}

pub(crate) type Target = Arc<[(usize, Vec3)]>;

impl Anatomy {
    /// From the user's store of models, which fetches it on first need. It is loaded only if no figure still has it.
    pub fn fetch() -> Result<Arc<Anatomy>, Error> {
        static SHARED: Mutex<Weak<Anatomy>> = Mutex::new(Weak::new());
        let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
        let anatomy = match shared.upgrade() {
            Some(anatomy) => anatomy,
            None => Arc::new(Anatomy::load(&models::fetch(&models::catalog::bodies::BODIES)?)?),
        };
        *shared = Arc::downgrade(&anatomy);
        Ok(anatomy)
    }

    pub fn load(folder: &Path) -> Result<Anatomy, Error> {
        let obj = parsed(&folder.join("mpfb2/3dobjs/base.obj"), Obj::parse)?;
        let mask = |name: &str| obj.sample(&folder.join(format!("mpfb2/textures/mpfb_{name}.jpg")));
        let masks = Masks {
            lips: mask("lips")?,
            ears: mask("ears")?,
            mouth: mask("inside-mouth")?,
            nails: mask("fingernails")?,
        };
        let mut face_shapes = vec![Vec::new(); VERTICES];
        for (shape, name) in SHAPES.iter().enumerate() {
            let path = folder.join(format!("faceunits01/targets/faceunits/{name}.target"));
            for &(vertex, shift) in parsed(&path, parse_target)?.iter() {
                face_shapes[vertex].push((shape, shift));
            }
        }
        let rigs = folder.join("mpfb2/rigs/standard");
        Ok(Anatomy {
            folder: folder.to_owned(),
            weights: parsed(&rigs.join("weights.default.json"), parse_weights)?,
            joints: parsed(&rigs.join("rig.default.json"), |text| parse_joints(text, &obj))?,
            face_shapes,
            masks,
            base: obj.positions,
            groups: obj.groups,
            targets: Mutex::default(),
        })
    }

    pub(crate) fn quads(&self, group: &str) -> &[[u32; 4]] {
        self.groups.get(group).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn vertices(&self, group: &str) -> Vec<usize> {
        vertices_of(self.quads(group))
    }

    /// A shape by its path under `targets`, such as `nose/nose-hump-incr`.
    pub(crate) fn target(&self, name: &str) -> Result<Target, Error> {
        let known = || self.targets.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(target) = known().get(name) {
            return Ok(target.clone());
        }
        let target = parsed(&self.folder.join(format!("mpfb2/targets/{name}.target.gz")), parse_target)?;
        known().insert(name.to_owned(), target.clone());
        Ok(target)
    }
}

#[derive(Default)]
struct Obj {
    positions: Vec<Vec3>,
    /// One place on the masks for each vertex.
    uvs: Vec<Vec2>,
    groups: HashMap<String, Vec<[u32; 4]>>,
}

impl Obj {
    fn parse(text: &str) -> Option<Obj> {
        let mut obj = Obj { uvs: vec![Vec2::ZERO; VERTICES], ..Obj::default() };
        let (mut uvs, mut group) = (Vec::new(), "");
        for line in text.lines() {
            let mut words = line.split_ascii_whitespace();
            match words.next() {
                Some("v") => obj.positions.push(Vec3::from(numbers(words)?)),
                Some("vt") => uvs.push(Vec2::from(numbers(words)?)),
                Some("g") => group = words.next()?,
                Some("f") => {
                    let mut quad = [0; 4];
                    for corner in &mut quad {
                        let [vertex, uv]: [usize; 2] = numbers(words.next()?.split('/'))?;
                        *obj.uvs.get_mut(vertex.checked_sub(1)?)? = *uvs.get(uv.checked_sub(1)?)?;
                        *corner = vertex as u32 - 1;
                    }
                    obj.groups.entry(group.to_owned()).or_default().push(quad);
                }
                _ => {}
            }
        }
        (obj.positions.len() == VERTICES).then_some(obj)
    }

    fn sample(&self, path: &Path) -> Result<Vec<f32>, Error> {
        let image = image::open(path).map_err(|error| Error::file(path, error))?.into_rgb8();
        let last = Vec2::new(image.width() as f32, image.height() as f32) - 1.0;
        let at = |uv: &Vec2| {
            let pixel = Vec2::new(uv.x, 1.0 - uv.y).clamp(Vec2::ZERO, Vec2::ONE) * last;
            f32::from(image.get_pixel(pixel.x as u32, pixel.y as u32)[0]) / 255.0
        };
        Ok(self.uvs[SKIN_VERTICES].iter().map(at).collect())
    }
}

fn parsed<T>(path: &Path, parse: impl FnOnce(&str) -> Option<T>) -> Result<T, Error> {
    let mut text = String::new();
    let read = std::fs::File::open(path).and_then(|mut file| match path.extension() {
        Some(extension) if extension == "gz" => flate2::read::GzDecoder::new(file).read_to_string(&mut text),
        _ => file.read_to_string(&mut text),
    });
    read.map_err(|error| Error::file(path, error))?;
    parse(&text).ok_or_else(|| Error::file(path, "it is damaged; `goodstranger models fetch` mends it"))
}

fn numbers<'a, T: std::str::FromStr + Default + Copy, const N: usize>(
    mut words: impl Iterator<Item = &'a str>,
) -> Option<[T; N]> {
    let mut numbers = [T::default(); N];
    for number in &mut numbers {
        *number = words.next()?.parse().ok()?;
    }
    Some(numbers)
}

fn parse_target(text: &str) -> Option<Target> {
    let row = |line: &str| {
        let mut words = line.split_ascii_whitespace();
        let vertex = words.next()?.parse().ok().filter(|vertex| *vertex < VERTICES)?;
        Some((vertex, Vec3::from(numbers(words)?)))
    };
    text.lines().filter(|line| line.trim_start().starts_with(|c: char| c.is_ascii_digit())).map(row).collect()
}

fn parse_weights(text: &str) -> Option<Vec<Vec<(usize, f32)>>> {
    #[derive(Deserialize)]
    struct File {
        weights: BTreeMap<String, Vec<(usize, f32)>>,
    }
    let mut weights = vec![Vec::new(); VERTICES];
    for (name, rows) in serde_json::from_str::<File>(text).ok()?.weights {
        let bone = Bone::from_makehuman(&name).index();
        for (vertex, weight) in rows {
            weights.get_mut(vertex)?.push((bone, weight));
        }
    }
    for shares in &mut weights {
        let sum: f32 = shares.iter().map(|(_, share)| share).sum();
        shares.iter_mut().for_each(|(_, share)| *share /= sum.max(f32::MIN_POSITIVE));
    }
    Some(weights)
}

fn parse_joints(text: &str, obj: &Obj) -> Option<Vec<(String, Vec<usize>)>> {
    #[derive(Deserialize)]
    struct Entry {
        head: Joint,
    }
    #[derive(Deserialize)]
    #[serde(tag = "strategy", rename_all = "UPPERCASE")]
    enum Joint {
        Cube { cube_name: String },
        Vertex { vertex_index: usize },
        Mean { vertex_indices: Vec<usize> },
    }
    let joint = |(name, entry): (String, Entry)| {
        let vertices = match entry.head {
            Joint::Cube { cube_name } => vertices_of(obj.groups.get(&cube_name)?),
            Joint::Vertex { vertex_index } => vec![vertex_index],
            Joint::Mean { vertex_indices } => vertex_indices,
        };
        vertices.iter().all(|vertex| *vertex < VERTICES).then_some((name, vertices))
    };
    serde_json::from_str::<BTreeMap<String, Entry>>(text).ok()?.into_iter().map(joint).collect()
}

fn vertices_of(quads: &[[u32; 4]]) -> Vec<usize> {
    let mut vertices: Vec<usize> = quads.iter().flatten().map(|vertex| *vertex as usize).collect();
    vertices.sort_unstable();
    vertices.dedup();
    vertices
}
