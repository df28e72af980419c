//! Reads a user's glTF prop.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use glam::{Affine3A, Mat4, Vec2, Vec3, Vec4};
use gltf::Semantic;
use gltf::accessor::{DataType, Dimensions};
use gltf::image::Format;

use crate::model::{Material, Texture};
use crate::palette::Palette;
use crate::shapes::{Finish, Piece};
use crate::surface::{Surface, vertex};

#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    #[error("it can't be read as glTF: {0}")]
    Unreadable(#[from] gltf::Error),
    #[error("it can't be read as glTF: it is damaged")]
    Damaged,
    #[error("it lacks a mesh of triangles")]
    NoTriangles,
}

pub struct Imported {
    pub pieces: Vec<Piece>,
    /// What it can do without, and what was done about that.
    pub lacks: BTreeSet<&'static str>,
}

struct Importer<'a> {
    buffers: Vec<gltf::buffer::Data>,
    images: Vec<gltf::image::Data>,
    palette: &'a mut Palette,
    materials: BTreeMap<(Option<usize>, bool), usize>,
    lacks: BTreeSet<&'static str>,
}

pub fn import(path: &Path, palette: &mut Palette) -> Result<Imported, ImportError> {
    // The glTF library trusts parts of a file, and panics on them. At worst the palette keeps an unused material.
    catch_unwind(AssertUnwindSafe(|| read(path, palette))).unwrap_or(Err(ImportError::Damaged))
}

fn read(path: &Path, palette: &mut Palette) -> Result<Imported, ImportError> {
    let (document, buffers, images) = gltf::import(path)?;
    let mut importer =
        Importer { buffers, images, palette, materials: BTreeMap::new(), lacks: BTreeSet::new() };
    let scene = document.default_scene().or(document.scenes().next());
    let mut open: Vec<_> =
        scene.iter().flat_map(gltf::Scene::nodes).map(|node| (node, Affine3A::IDENTITY)).collect();
    let (mut pieces, mut seen) = (Vec::new(), BTreeSet::new());
    while let Some((node, outer)) = open.pop() {
        // A damaged file may make a node its own child.
        if !seen.insert(node.index()) {
            continue;
        }
        let place = outer * Affine3A::from_mat4(Mat4::from_cols_array_2d(&node.transform().matrix()));
        for primitive in node.mesh().iter().flat_map(gltf::Mesh::primitives) {
            pieces.extend(importer.piece(&primitive, place));
        }
        open.extend(node.children().map(|child| (child, place)));
    }
    if pieces.is_empty() {
        Err(ImportError::NoTriangles)
    } else {
        Ok(Imported { pieces, lacks: importer.lacks })
    }
}

impl Importer<'_> {
    fn piece(&mut self, primitive: &gltf::Primitive, place: Affine3A) -> Option<Piece> {
        if primitive.mode() != gltf::mesh::Mode::Triangles {
            self.lacks.insert("triangles in one of its meshes, which is left out");
            return None;
        }
        if !is_readable(primitive) {
            self.lacks.insert("vertex data of a standard type in one of its meshes, which is left out");
            return None;
        }
        let material = primitive.material();
        let pbr = material.pbr_metallic_roughness();
        let reader = primitive.reader(|buffer| self.buffers.get(buffer.index()).map(|data| &data[..]));
        let mut vertices: Vec<_> =
            reader.read_positions()?.map(|position| vertex(position.into(), Vec3::Y)).collect();
        let count = vertices.len() as u32;
        let indices: Vec<u32> =
            reader.read_indices().map_or_else(|| (0..count).collect(), |read| read.into_u32().collect());
        let tint = Vec4::from(pbr.base_color_factor()).truncate();
        let uvs = reader.read_tex_coords(pbr.base_color_texture().map_or(0, |info| info.tex_coord()));
        let (has_normals, has_uvs) = (reader.read_normals().is_some(), uvs.is_some());
        let mut normals = reader.read_normals().into_iter().flatten();
        let mut colours = reader.read_colors(0).into_iter().flat_map(|read| read.into_rgb_f32());
        let mut uvs = uvs.into_iter().flat_map(|read| read.into_f32());
        for vertex in &mut vertices {
            vertex.normal = normals.next().map_or(Vec3::Y, Vec3::from);
            vertex.colour = tint * colours.next().map_or(Vec3::ONE, Vec3::from);
            vertex.uv = uvs.next().map_or(Vec2::ZERO, Vec2::from);
        }
        let whole = indices.as_chunks::<3>().0.iter().filter(|triangle| triangle.iter().all(|i| *i < count));
        let mut surface = Surface { vertices, triangles: whole.copied().collect() };
        surface.transform(place);
        if surface.triangles.is_empty() || !surface.vertices.iter().all(|vertex| vertex.position.is_finite())
        {
            return None;
        }
        if !has_normals {
            self.lacks.insert("normals, so it is drawn with flat faces");
            surface = surface.faceted();
        }
        if material.double_sided() {
            surface = surface.with_backs();
        }
        let finish = Finish::Material(self.material(&material, has_uvs));
        Some(Piece { surface, finish, casts_shadow: true, until: 0.0, bulk: None })
    }

    fn material(&mut self, material: &gltf::Material, has_uvs: bool) -> usize {
        if let Some(made) = self.materials.get(&(material.index(), has_uvs)) {
            return *made;
        }
        let pbr = material.pbr_metallic_roughness();
        let image =
            pbr.base_color_texture().and_then(|info| self.images.get(info.texture().source().index()));
        let texture = image.filter(|_| has_uvs).map(texture_of);
        if image.is_some() && !has_uvs {
            self.lacks.insert("texture coordinates, so its texture is left out");
        }
        if material.index().is_none() {
            self.lacks.insert("a material, so it is plain white");
        }
        // The factor of 1 that goes with a metal map, or with no material, does not mean solid metal.
        let is_plain = material.index().is_some() && pbr.metallic_roughness_texture().is_none();
        let (roughness, metallic) =
            if is_plain { (pbr.roughness_factor(), pbr.metallic_factor()) } else { (0.7, 0.0) };
        let made = self.palette.add(Material { texture: None, roughness, metallic, glow: 0.0 }, texture);
        self.materials.insert((material.index(), has_uvs), made);
        made
    }
}

/// The glTF library panics on data that is empty or of a type that the standard does not allow.
fn is_readable(primitive: &gltf::Primitive) -> bool {
    let attributes_fit = primitive.attributes().all(|(meaning, data)| {
        let is_fraction = matches!(data.data_type(), DataType::U8 | DataType::U16 | DataType::F32);
        data.count() > 0
            && match meaning {
                Semantic::Positions | Semantic::Normals => {
                    data.data_type() == DataType::F32 && data.dimensions() == Dimensions::Vec3
                }
                Semantic::TexCoords(_) => is_fraction && data.dimensions() == Dimensions::Vec2,
                Semantic::Colors(_) => {
                    is_fraction && matches!(data.dimensions(), Dimensions::Vec3 | Dimensions::Vec4)
                }
                _ => true,
            }
    });
    attributes_fit
        && primitive.indices().is_none_or(|data| {
            data.count() > 0
                && data.dimensions() == Dimensions::Scalar
                && matches!(data.data_type(), DataType::U8 | DataType::U16 | DataType::U32)
        })
}

/// Large pictures are thinned, since a prop is small on the screen and every adapter takes this size.
fn texture_of(image: &gltf::image::Data) -> Texture {
    const LARGEST_SIDE: u32 = 2048;
    let (channels, bytes) = match image.format {
        Format::R8 => (1, 1),
        Format::R8G8 => (2, 1),
        Format::R8G8B8 => (3, 1),
        Format::R16 => (1, 2),
        Format::R16G16 => (2, 2),
        Format::R16G16B16 => (3, 2),
        Format::R16G16B16A16 => (4, 2),
        _ => (4, 1),
    };
    let skip = image.width.max(image.height).div_ceil(LARGEST_SIDE).max(1);
    let (width, height) = ((image.width / skip).max(1), (image.height / skip).max(1));
    let rgba = (0..width * height).flat_map(|i| {
        let pixel = (i / width * skip) as usize * image.width as usize + (i % width * skip) as usize;
        let channel = |c: usize| {
            let place = (pixel * channels + if channels < 3 { 0 } else { c }) * bytes + bytes - 1;
            image.pixels.get(place).copied().unwrap_or(u8::MAX)
        };
        [channel(0), channel(1), channel(2), u8::MAX]
    });
    Texture { width, height, rgba: rgba.collect() }
}
