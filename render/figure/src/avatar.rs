//! Users' own avatars: glTF files with Mixamo's bones and ARKit's face shapes.

use std::collections::BTreeSet;
use std::path::Path;

use glam::{Mat4, Quat, Vec3, Vec4};
use motion::{Bone, Half, Rig, SHAPES};

use crate::Figure;
use crate::assemble::{Draft, SMALLEST_SHIFT_M, areas};
use crate::levels;
use crate::maths::ease;
use crate::mesh::{BONES, Finish, Paint, Place, Shift, Surface};

/// Larger images are scaled down, so that any adapter can hold them.
const LARGEST_IMAGE: u32 = 2048;

pub fn read(path: &Path, height_m: f32) -> Result<Figure, String> {
    let bytes = std::fs::read(path).map_err(|error| error.to_string())?;
    let gltf::Gltf { document, blob } = gltf::Gltf::from_slice(&bytes).map_err(unreadable)?;
    let buffers = gltf::import_buffers(&document, path.parent(), blob).map_err(|error| error.to_string())?;
    let mut avatar = Avatar::new(&document, &buffers, path);
    let joint = |avatar: &Avatar, bone: usize| {
        avatar.nodes.iter().find(|node| node.is == Some(bone)).map(Node::position)
    };
    Rig::from_mixamo(avatar.joints()).map_err(|missing| missing.to_string())?;
    let [left, right] = Half::BOTH.map(|half| joint(&avatar, Bone::Thigh(half).index()).unwrap_or_default());
    let hips = left.midpoint(right);

    // A first reading finds its size, and the second is made in rest space.
    let names = shape_names(&bytes);
    avatar.read_meshes(&document, &names)?;
    let heights = avatar.draft.places.iter().map(|place| place.position.y);
    let (low, high) = (heights.clone().fold(f32::MAX, f32::min), heights.fold(f32::MIN, f32::max));
    if !(high - low).is_normal() || high < low {
        return Err("it has no triangles to draw".into());
    }
    let facing = Quat::from_rotation_y((left - right).z.atan2((left - right).x));
    let rest_from_file =
        Mat4::from_scale_rotation_translation(Vec3::splat(height_m / (high - low)), facing, Vec3::ZERO)
            * Mat4::from_translation(-hips.with_y(low));
    avatar.nodes.iter_mut().for_each(|node| node.place = rest_from_file * node.place);
    avatar.read_meshes(&document, &names)?;

    let rig = Rig::from_mixamo(avatar.joints()).map_err(|missing| missing.to_string())?;
    let eyes = [0, 1].map(|side| joint(&avatar, Bone::COUNT + side));
    let head = joint(&avatar, Bone::Head.index()).unwrap_or_default();
    let paints =
        document.materials().map(Some).chain([None]).map(|material| avatar.paint(material)).collect();
    let mut lacks = avatar.missing_shapes();
    lacks.extend(eyes.contains(&None).then(|| "the bones LeftEye and RightEye".to_owned()));
    lacks.extend(
        joint(&avatar, Bone::Finger(Half::Left, 1, 0).index()).is_none().then(|| "finger bones".to_owned()),
    );
    lacks.extend(avatar.lacks);
    let guessed = |side: usize| head + Vec3::new(Half::BOTH[side].sign() * 0.03, 0.08, 0.08);
    Ok(Figure {
        paints,
        lacks,
        ..Figure::new(rig, [0, 1].map(|side| eyes[side].unwrap_or(guessed(side))), levels::of(avatar.draft))
    })
}

fn unreadable(error: gltf::Error) -> String {
    match error {
        gltf::Error::Validation(faults) => {
            let place = faults.first().map(|(place, _)| place.to_string()).unwrap_or_default();
            format!("it can't be read at {place}; export it without Draco, meshopt, WebP or KTX compression")
        }
        gltf::Error::Binary(_) => "it is cut short or damaged".into(),
        _ => "it is not a glTF file".into(),
    }
}

/// Whether a primitive's numbers are of the types that can be read, as a quantised file's are not.
fn is_readable(primitive: &gltf::Primitive) -> bool {
    use gltf::Semantic::{Joints, Normals, Positions};
    use gltf::accessor::DataType::{F32, U8, U16, U32};
    let holds = |accessor: Option<gltf::Accessor>, types: &[_]| {
        accessor.is_none_or(|a| types.contains(&a.data_type()) && a.count() > 0)
    };
    let mut vectors = [primitive.get(&Positions), primitive.get(&Normals)]
        .into_iter()
        .chain(primitive.morph_targets().map(|t| t.positions()));
    vectors.all(|vector| holds(vector, &[F32]))
        && holds(primitive.get(&Joints(0)), &[U8, U16])
        && holds(primitive.indices(), &[U8, U16, U32])
}

struct Avatar<'a> {
    buffers: &'a [gltf::buffer::Data],
    path: &'a Path,
    nodes: Vec<Node<'a>>,
    draft: Draft,
    shapes: BTreeSet<usize>,
    lacks: BTreeSet<String>,
}

struct Node<'a> {
    name: &'a str,
    place: Mat4,
    /// The bone that it is, and the one that it moves with.
    is: Option<usize>,
    follows: usize,
}

impl Node<'_> {
    fn position(&self) -> Vec3 {
        self.place.w_axis.truncate()
    }
}

impl<'a> Avatar<'a> {
    fn new(document: &'a gltf::Document, buffers: &'a [gltf::buffer::Data], path: &'a Path) -> Avatar<'a> {
        let all: Vec<gltf::Node> = document.nodes().collect();
        let mut parents = vec![None; all.len()];
        for node in &all {
            node.children().for_each(|child| parents[child.index()] = Some(node.index()));
        }
        let bone_of = |node: &gltf::Node| {
            let name = node.name()?;
            let eye = ["LeftEye", "RightEye"]
                .iter()
                .position(|eye| name.ends_with(eye))
                .map(|side| Bone::COUNT + side);
            Bone::from_mixamo(name).map(Bone::index).or(eye)
        };
        let node = |node: &gltf::Node<'a>| {
            // The count ends the walk in a file whose nodes form a loop.
            let line =
                std::iter::successors(Some(node.index()), |i| parents[*i]).take(all.len()).map(|i| &all[i]);
            Node {
                name: node.name().unwrap_or_default(),
                place: line.clone().fold(Mat4::IDENTITY, |inner, n| {
                    Mat4::from_cols_array_2d(&n.transform().matrix()) * inner
                }),
                is: bone_of(node),
                follows: line.clone().find_map(bone_of).unwrap_or(Bone::Hips.index()),
            }
        };
        let nodes = all.iter().map(node).collect();
        Avatar {
            buffers,
            path,
            nodes,
            draft: Draft::default(),
            shapes: BTreeSet::new(),
            lacks: BTreeSet::new(),
        }
    }

    fn joints(&self) -> impl Iterator<Item = (&str, Vec3)> {
        self.nodes.iter().map(|node| (node.name, node.position()))
    }

    fn read_meshes(&mut self, document: &gltf::Document, names: &[Vec<String>]) -> Result<(), String> {
        self.draft = Draft { morphs: vec![Vec::new(); SHAPES.len()], ..Draft::default() };
        for (node, mesh) in document.nodes().filter_map(|node| Some((node.clone(), node.mesh()?))) {
            let names = names.get(mesh.index()).map_or(&[][..], Vec::as_slice);
            for primitive in
                mesh.primitives().filter(|primitive| primitive.mode() == gltf::mesh::Mode::Triangles)
            {
                let paint = primitive.material().index().unwrap_or(document.materials().len());
                let damaged = || format!("the mesh `{}` is damaged", mesh.name().unwrap_or_default());
                self.read_primitive(&node, &primitive, names, paint).ok_or_else(damaged)?;
            }
        }
        Ok(())
    }

    fn read_primitive(
        &mut self,
        node: &gltf::Node,
        primitive: &gltf::Primitive,
        names: &[String],
        paint: usize,
    ) -> Option<()> {
        let buffers = self.buffers;
        let data = |buffer: gltf::Buffer| buffers.get(buffer.index()).map(|data| &data.0[..]);
        let reader = is_readable(primitive).then(|| primitive.reader(data))?;
        let positions: Vec<Vec3> = reader.read_positions()?.map(Vec3::from).collect();
        let count = positions.len() as u32;
        let corners: Vec<u32> =
            reader.read_indices().map_or_else(|| (0..count).collect(), |read| read.into_u32().collect());
        if corners.iter().any(|corner| *corner >= count)
            || !positions.iter().all(|position| position.is_finite())
        {
            return None;
        }
        let triangles = corners.chunks_exact(3).map(|corners| [0, 1, 2].map(|i| corners[i] as usize));
        let normals = reader
            .read_normals()
            .map_or_else(|| areas(&positions, triangles), |read| read.map(Vec3::from).collect());
        let uvs: Vec<[f32; 2]> =
            reader.read_tex_coords(0).map(|read| read.into_f32().collect()).unwrap_or_default();
        let tints: Vec<[f32; 3]> =
            reader.read_colors(0).map(|read| read.into_rgb_f32().collect()).unwrap_or_default();
        let mut influences =
            reader.read_joints(0).zip(reader.read_weights(0)).map(|(j, w)| j.into_u16().zip(w.into_f32()));
        let joints: Vec<(usize, Mat4)> = node.skin().map_or_else(Vec::new, |skin| {
            let inverses = skin.reader(data).read_inverse_bind_matrices().into_iter().flatten();
            let inverses = inverses
                .map(|matrix| Mat4::from_cols_array_2d(&matrix))
                .chain(std::iter::repeat(Mat4::IDENTITY));
            let joints = skin.joints().map(|joint| &self.nodes[joint.index()]);
            joints.zip(inverses).map(|(joint, inverse)| (joint.follows, joint.place * inverse)).collect()
        });

        let first = self.draft.places.len() as u32;
        let colour = Vec4::from(primitive.material().pbr_metallic_roughness().base_color_factor()).truncate();
        let mut placings = Vec::new();
        for (i, position) in positions.iter().enumerate() {
            let (mut shares, mut placing) = ([0.0; BONES], Mat4::ZERO);
            match influences
                .as_mut()
                .and_then(Iterator::next)
                .filter(|(_, w)| !joints.is_empty() && w.iter().sum::<f32>() > 0.0)
            {
                Some((indices, weights)) => {
                    for (index, weight) in
                        indices.into_iter().zip(weights).filter(|(_, weight)| *weight > 0.0)
                    {
                        let (bone, matrix) = joints.get(usize::from(index))?;
                        shares[*bone] += weight;
                        placing += *matrix * (weight / weights.iter().sum::<f32>());
                    }
                }
                None => {
                    (shares[self.nodes[node.index()].follows], placing) =
                        (1.0, self.nodes[node.index()].place)
                }
            }
            let position = placing.transform_point3(*position);
            self.spread_twist(position, &mut shares);
            let [u, v] = uvs.get(i).copied().unwrap_or_default();
            let colour = colour * tints.get(i).map_or(Vec3::ONE, |tint| Vec3::from(*tint));
            self.draft.surfaces.push(Surface::new(colour, Vec4::new(u, v, 0.0, 0.0), Vec4::ZERO, shares));
            self.draft.places.push(Place {
                position,
                normal: placing.transform_vector3(*normals.get(i)?).normalize_or(Vec3::Y),
            });
            placings.push((placing, shares[Bone::COUNT..].iter().sum::<f32>() > 0.5));
        }
        let whole = &corners[..corners.len() / 3 * 3];
        self.draft
            .triangles
            .entry(Finish::Painted(paint))
            .or_default()
            .extend(whole.iter().map(|corner| first + corner));

        for (name, (shifts, turns, _)) in names.iter().zip(reader.read_morph_targets()) {
            let Some(shape) = shape_of(name) else { continue };
            self.shapes.insert(shape);
            let turns = turns.into_iter().flatten().chain(std::iter::repeat([0.0; 3]));
            for (i, ((shift, turn), (placing, is_eyeball))) in
                shifts.into_iter().flatten().zip(turns).zip(&placings).enumerate()
            {
                let position = placing.transform_vector3(shift.into());
                // An eyeball with a bone is turned by that alone.
                if position.length() > SMALLEST_SHIFT_M && !is_eyeball {
                    let normal = placing.transform_vector3(turn.into()) / placing.x_axis.length();
                    self.draft.morphs[shape]
                        .push(Shift { vertex: first + i as u32, by: Place { position, normal } });
                }
            }
        }
        Some(())
    }

    /// Mixamo has no twist bones, so a turned hand would wring the wrist.
    fn spread_twist(&self, position: Vec3, shares: &mut [f32; BONES]) {
        for half in Half::BOTH {
            let arm = [Bone::UpperArm(half), Bone::Forearm(half), Bone::Hand(half)].map(Bone::index);
            for (i, twist) in [Bone::UpperArmTwist(half), Bone::ForearmTwist(half)].into_iter().enumerate() {
                let joint = |bone| self.nodes.iter().find(|node| node.is == Some(bone)).map(Node::position);
                if shares[arm[i]] > 0.0
                    && let Some((from, to)) = joint(arm[i]).zip(joint(arm[i + 1]))
                {
                    let moved = shares[arm[i]]
                        * ease(0.1, 0.8, (position - from).dot(to - from) / from.distance_squared(to));
                    shares[arm[i]] -= moved;
                    shares[twist.index()] += moved;
                }
            }
        }
    }

    fn paint(&mut self, material: Option<gltf::Material>) -> Paint {
        let Some(material) = material else { return Paint { image: None, roughness: 0.8, cut_below: 0.0 } };
        let surface = material.pbr_metallic_roughness();
        let image = surface.base_color_texture().and_then(|texture| {
            let image = self.image(&texture.texture().source());
            let name = material.name().unwrap_or_default();
            self.lacks
                .extend(image.is_none().then(|| format!("a PNG or JPEG image for the material `{name}`")));
            image
        });
        let is_opaque = material.alpha_mode() == gltf::material::AlphaMode::Opaque;
        let cut_below = if is_opaque { 0.0 } else { material.alpha_cutoff().unwrap_or(0.5) };
        Paint { image, roughness: surface.roughness_factor(), cut_below }
    }

    fn image(&self, image: &gltf::Image) -> Option<image::RgbaImage> {
        let data = gltf::image::Data::from_source(image.source(), self.path.parent(), self.buffers).ok()?;
        let image: image::DynamicImage = match data.format {
            gltf::image::Format::R8 => {
                image::GrayImage::from_raw(data.width, data.height, data.pixels)?.into()
            }
            gltf::image::Format::R8G8B8 => {
                image::RgbImage::from_raw(data.width, data.height, data.pixels)?.into()
            }
            gltf::image::Format::R8G8B8A8 => {
                image::RgbaImage::from_raw(data.width, data.height, data.pixels)?.into()
            }
            _ => return None,
        };
        let too_large = image.width().max(image.height()) > LARGEST_IMAGE;
        Some(if too_large { image.thumbnail(LARGEST_IMAGE, LARGEST_IMAGE) } else { image }.into_rgba8())
    }

    fn missing_shapes(&self) -> Vec<String> {
        let missing: Vec<&str> =
            (0..SHAPES.len()).filter(|shape| !self.shapes.contains(shape)).map(|i| SHAPES[i]).collect();
        match missing.len() {
            0 => Vec::new(),
            _ if self.shapes.is_empty() => vec!["all 52 ARKit face shapes, so its face stays still".into()],
            _ => vec![format!("the face shapes {}", missing.join(", "))],
        }
    }
}

/// The names of each mesh's shapes. The format has no place for them, so exporters put them in `extras`.
fn shape_names(file: &[u8]) -> Vec<Vec<String>> {
    let json = gltf::Glb::from_slice(file).map_or(file.into(), |glb| glb.json);
    let root: serde_json::Value = serde_json::from_slice(&json).unwrap_or_default();
    let names = |mesh: &serde_json::Value| {
        serde_json::from_value(mesh["extras"]["targetNames"].clone()).unwrap_or_default()
    };
    root["meshes"].as_array().into_iter().flatten().map(names).collect()
}

/// Exporters write `eyeBlinkLeft`, `EyeBlinkLeft`, `eyeBlink_L` and `blendShape1.eyeBlinkLeft`.
fn shape_of(name: &str) -> Option<usize> {
    let name = name.rsplit('.').next()?;
    let spelt_out = [("_L", "Left"), ("_R", "Right")]
        .iter()
        .find_map(|(short, long)| Some(name.strip_suffix(short)?.to_owned() + long));
    SHAPES.iter().position(|shape| shape.eq_ignore_ascii_case(spelt_out.as_deref().unwrap_or(name)))
}
