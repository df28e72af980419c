//! BVH motion capture, with the bone names that the usual rigs have.

use glam::{Affine3A, Quat, Vec3};
use vocabulary::body::{BodySample, Joint};

use super::joints::{self, Skeleton};

/// BVH has no sensor, so the performer begins this far from the screen, facing it.
const DISTANCE_M: f32 = 2.5;

/// Each joint is the root of the first of these bones that the rig has.
const LIMBS: [([Joint; 2], &[&str]); 7] = [
    (
        [Joint::LeftShoulder, Joint::RightShoulder],
        &["upperarm", "uparm", "arm", "humerus", "shldr", "shoulder"],
    ),
    ([Joint::LeftElbow, Joint::RightElbow], &["lowerarm", "forearm", "lowarm", "radius", "elbow"]),
    ([Joint::LeftWrist, Joint::RightWrist], &["wrist", "hand"]),
    ([Joint::LeftHip, Joint::RightHip], &["upperleg", "upleg", "thigh", "femur", "hip"]),
    ([Joint::LeftKnee, Joint::RightKnee], &["lowerleg", "lowleg", "shin", "calf", "tibia", "knee", "leg"]),
    ([Joint::LeftAnkle, Joint::RightAnkle], &["ankle", "foot"]),
    ([Joint::LeftFoot, Joint::RightFoot], &["toes", "toebase", "toe", "ball"]),
];

struct Bone {
    name: String,
    parent: Option<usize>,
    offset: Vec3,
    channels: Vec<Channel>,
}

#[derive(Clone, Copy)]
enum Channel {
    Position(usize),
    Rotation(usize),
}

pub fn read(text: &str) -> Result<Vec<BodySample>, String> {
    let mut words = Words::new(text);
    words.expect("HIERARCHY").map_err(|_| "not a BVH file: it does not begin with HIERARCHY")?;
    let bones = hierarchy(&mut words)?;
    let rig = Rig::of(&bones)?;
    if bones.iter().all(|bone| bone.channels.is_empty()) {
        return Err("none of its bones has a channel, so it holds no motion".into());
    }
    let (frames, frame_s) = timing(&mut words)?;
    let mut placing = None;
    let mut samples = Vec::new();
    for frame in 0..frames {
        if words.is_finished() {
            return Err(format!("it holds {frame} of its {frames} frames; was the file cut short?"));
        }
        let pose = pose(&bones, &mut words)?;
        let skeleton = rig.skeleton(&bones, &pose);
        let head = rig.head.map(|head| Quat::from_affine3a(&pose[head]));
        let placing = match &mut placing {
            Some(placing) => placing,
            None => {
                placing.insert(Placing::of(&skeleton, head).ok_or("its arms or shoulders have no length")?)
            }
        };
        let face = head.and_then(|head| joints::face_towards(placing.turn * head * placing.gaze_in_head));
        samples.push(BodySample {
            t: frame as f64 * frame_s,
            body: skeleton.map(|at| placing.in_room(at)).body(face),
        });
    }
    Ok(samples)
}

fn hierarchy(words: &mut Words) -> Result<Vec<Bone>, String> {
    let mut bones: Vec<Bone> = Vec::new();
    let mut open: Vec<usize> = Vec::new();
    loop {
        let word = words.next()?;
        match (word.to_ascii_uppercase().as_str(), open.last().copied()) {
            ("MOTION", None) => return Ok(bones),
            ("ROOT", parent @ None) | ("JOINT" | "END", parent @ Some(_)) => {
                let mut name = String::new();
                loop {
                    match words.next()? {
                        "{" => break,
                        part => name.push_str(part),
                    }
                }
                // Drops a namespace such as `mixamorig:`.
                let name = joints::plain(name.rsplit(':').next().unwrap_or_default());
                let name = name.trim_start_matches("mixamorig").trim_start_matches("bip01").to_owned();
                open.push(bones.len());
                bones.push(Bone { name, parent, offset: Vec3::ZERO, channels: Vec::new() });
            }
            ("OFFSET", Some(bone)) => {
                bones[bone].offset = Vec3::new(words.number()?, words.number()?, words.number()?)
            }
            ("CHANNELS", Some(bone)) => {
                for _ in 0..words.number::<usize>()? {
                    bones[bone].channels.push(channel(words)?);
                }
            }
            ("}", Some(_)) => drop(open.pop()),
            _ => return Err(words.unexpected(word, "a part of a hierarchy")),
        }
    }
}

fn channel(words: &mut Words) -> Result<Channel, String> {
    let word = words.next()?;
    let lower = word.to_ascii_lowercase();
    let known =
        ["x", "y", "z"].iter().enumerate().find_map(|(axis, letter)| match lower.strip_prefix(letter)? {
            "position" => Some(Channel::Position(axis)),
            "rotation" => Some(Channel::Rotation(axis)),
            _ => None,
        });
    known.ok_or_else(|| words.unexpected(word, "a channel such as Xrotation"))
}

fn timing(words: &mut Words) -> Result<(usize, f64), String> {
    words.expect("Frames")?;
    let frames = words.number()?;
    words.expect("Frame")?;
    words.expect("Time")?;
    match words.number::<f64>()? {
        frame_s if frame_s > 0.0 && frame_s.is_finite() => Ok((frames, frame_s)),
        frame_s => Err(format!("`Frame Time` is {frame_s}, and must be above 0")),
    }
}

/// Each bone's place in the file's space, for the next frame.
fn pose(bones: &[Bone], words: &mut Words) -> Result<Vec<Affine3A>, String> {
    let mut pose: Vec<Affine3A> = Vec::with_capacity(bones.len());
    for bone in bones {
        let (mut position, mut rotation) = (bone.offset, Quat::IDENTITY);
        for channel in &bone.channels {
            let value: f32 = words.number()?;
            match *channel {
                _ if !value.is_finite() => return Err(words.unexpected(&value.to_string(), "a number")),
                Channel::Position(axis) => position[axis] = value,
                Channel::Rotation(axis) => {
                    rotation *= Quat::from_axis_angle(Vec3::AXES[axis], value.to_radians())
                }
            }
        }
        let local = Affine3A::from_rotation_translation(rotation, position);
        pose.push(bone.parent.map_or(local, |parent| pose[parent] * local));
    }
    Ok(pose)
}

/// Which bone gives which joint.
struct Rig {
    limbs: Vec<(Joint, usize)>,
    head: Option<usize>,
}

impl Rig {
    fn of(bones: &[Bone]) -> Result<Rig, String> {
        let mut limbs = Vec::new();
        for (pair, parts) in LIMBS {
            for (side, joint) in pair.into_iter().enumerate() {
                let bone = parts.iter().find_map(|part| {
                    bones.iter().position(|bone| joints::side_of(&bone.name, part) == Some(side))
                });
                limbs.extend(bone.map(|bone| (joint, bone)));
            }
        }
        match joints::NEEDED.iter().find(|(needed, _)| limbs.iter().all(|(joint, _)| joint != needed)) {
            Some((_, name)) => Err(format!(
                "no bone stands for {name}; arm bones need names such as LeftArm, LeftForeArm and LeftHand"
            )),
            None => Ok(Rig { limbs, head: bones.iter().position(|bone| bone.name == "head") }),
        }
    }

    fn skeleton(&self, bones: &[Bone], pose: &[Affine3A]) -> Skeleton {
        let root = |bone: usize| Vec3::from(pose[bone].translation);
        // The middle of a bone's children: the knuckles of a hand, or the crown of a head.
        let end = |bone: usize| {
            let children: Vec<Vec3> =
                (0..bones.len()).filter(|&at| bones[at].parent == Some(bone)).map(root).collect();
            children.iter().sum::<Vec3>() / children.len() as f32
        };
        let mut skeleton = Skeleton::default();
        for &(joint, bone) in &self.limbs {
            skeleton.set(joint, root(bone));
            match joint {
                Joint::LeftWrist => skeleton.set(Joint::LeftHand, end(bone)),
                Joint::RightWrist => skeleton.set(Joint::RightHand, end(bone)),
                _ => {}
            }
        }
        if let Some(head) = self.head {
            skeleton.set(
                Joint::Head,
                Some(root(head).midpoint(end(head))).filter(|at| at.is_finite()).unwrap_or(root(head)),
            );
        }
        skeleton
    }
}

/// How the file's space lies in the room, going by the first frame.
struct Placing {
    chest: Vec3,
    unit_m: f32,
    turn: Quat,
    gaze_in_head: Vec3,
}

impl Placing {
    fn of(skeleton: &Skeleton, head: Option<Quat>) -> Option<Placing> {
        let (left, right) = (skeleton.get(Joint::LeftShoulder)?, skeleton.get(Joint::RightShoulder)?);
        let chest = left.midpoint(right);
        let hips =
            skeleton.get(Joint::LeftHip).zip(skeleton.get(Joint::RightHip)).map(|(a, b)| a.midpoint(b));
        let spine = hips.map_or(Vec3::Y, |hips| chest - hips);
        let z_is_up = spine.z > 3.0 * spine.y.abs();
        let upright = if z_is_up { Quat::from_rotation_arc(Vec3::Z, Vec3::Y) } else { Quat::IDENTITY };
        let across = (upright * (right - left)).try_normalize()?;
        let turn = Quat::from_rotation_y(across.z.atan2(across.x)) * upright;
        let arm = skeleton.arm_length()?;
        Some(Placing {
            chest,
            // Rigs come in inches and in no unit at all, so only a likely length is taken as metric.
            unit_m: joints::metric_unit_m(arm)
                .filter(|unit_m| (0.35..0.75).contains(&(arm * unit_m)))
                .unwrap_or(joints::USUAL_ARM_M / arm),
            turn,
            gaze_in_head: (turn * head.unwrap_or_default()).inverse() * Vec3::NEG_Z,
        })
    }

    fn in_room(&self, position: Vec3) -> Vec3 {
        self.turn * (position - self.chest) * self.unit_m + Vec3::Z * DISTANCE_M
    }
}

/// The file's words, with the line that the last one came from.
struct Words<'a> {
    rest: std::iter::Peekable<Box<dyn Iterator<Item = (usize, &'a str)> + 'a>>,
    line: usize,
}

impl<'a> Words<'a> {
    fn new(text: &'a str) -> Words<'a> {
        let words = text.lines().zip(1_usize..).flat_map(|(line, number)| {
            let words = line.split_whitespace().flat_map(|word| match word.strip_suffix('{') {
                Some(name) => [name, "{"],
                None => [word.trim_end_matches(':'), ""],
            });
            words.filter(|word| !word.is_empty()).map(move |word| (number, word))
        });
        Words { rest: (Box::new(words) as Box<dyn Iterator<Item = _>>).peekable(), line: 1 }
    }

    fn is_finished(&mut self) -> bool {
        self.rest.peek().is_none()
    }

    fn next(&mut self) -> Result<&'a str, String> {
        let (line, word) = self
            .rest
            .next()
            .ok_or_else(|| format!("it stops at line {}; was the file cut short?", self.line))?;
        self.line = line;
        Ok(word)
    }

    fn expect(&mut self, wanted: &str) -> Result<(), String> {
        let word = self.next()?;
        if word.eq_ignore_ascii_case(wanted) { Ok(()) } else { Err(self.unexpected(word, wanted)) }
    }

    fn number<T: std::str::FromStr>(&mut self) -> Result<T, String> {
        let word = self.next()?;
        word.replace(',', ".").parse().map_err(|_| self.unexpected(word, "a number"))
    }

    fn unexpected(&self, word: &str, wanted: &str) -> String {
        format!("line {}: found {word:.40?} in place of {wanted}", self.line)
    }
}
