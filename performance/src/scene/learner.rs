//! The learner in the scene: where their room is, and how they take, give and travel.

use glam::Vec3;
use rules::{Entity, Facts, Kinds, Occurrence};
use vocabulary::body::Bearing;
use vocabulary::space::wrap_rad;
use vocabulary::stage::Noticed;
use vocabulary::time::STEP_S;
use vocabulary::{Placement, Screen, Side, Signal, Time};

use super::{Scene, at_height, facing, heading, on_floor};
use crate::language::Control;
use crate::senses::LEARNER;

const STRIDE_M: f32 = 0.8;
const TURN_RAD: f32 = std::f32::consts::FRAC_PI_6;
const TRAVEL_M_S: f32 = 1.3;
const TURN_RAD_S: f32 = 1.6;
/// The learner can't travel closer than this to anyone.
const CLOSEST_M: f32 = 0.75;
/// How far the learner can reach through the screen.
const REACH_M: f32 = 2.2;
/// How long what they hold out stays on offer.
const OFFER_S: f32 = 8.0;
/// If no words come this long after their voice began, they have the floor no more.
const LONGEST_TURN_S: f32 = 4.0;
/// They must speak this long to take the floor from a character: less is a "mm" or a "yes".
const TO_INTERRUPT_S: f32 = 1.5;

#[derive(Clone, Debug)]
pub struct Learner {
    /// Where their resting place in the room is in the scene, and which way the screen lies from it.
    pub(super) stance: Placement,
    pub(super) bound_for: Placement,
    /// The place that content is taking them to, and the corners still to pass.
    pub(super) escorted: Option<(Entity, Vec<glam::Vec2>)>,
    resting_eye: Vec3,
    /// In the room: where their eyes are shown to be, and where they were last sensed.
    room_eye: Vec3,
    sensed_eye: Vec3,
    /// Added to all that is sensed, when the room was never measured.
    pub room_shift: Option<Vec3>,
    pub looks_at: Option<Entity>,
    pub offer: Option<(Entity, Time)>,
    voice_began: Option<Time>,
    last_sensed: Option<Time>,
    pub last_signal: Time,
    pub noticed: Option<Noticed>,
    pub heard: Option<Noticed>,
}

impl Learner {
    pub fn new(stance: Placement, screen: &Screen) -> Learner {
        Learner {
            stance,
            bound_for: stance,
            escorted: None,
            resting_eye: screen.resting_eye,
            room_eye: screen.resting_eye,
            sensed_eye: screen.resting_eye,
            room_shift: (*screen != Screen::default()).then_some(Vec3::ZERO),
            looks_at: None,
            offer: None,
            voice_began: None,
            last_sensed: None,
            last_signal: Time(0),
            noticed: None,
            heard: None,
        }
    }

    pub fn scene_from_room(&self) -> Placement {
        let turned = Placement {
            heading_rad: wrap_rad(self.stance.heading_rad - std::f32::consts::PI),
            ..self.stance
        };
        Placement { position: turned.point(-at_height(on_floor(self.resting_eye), 0.0)), ..turned }
    }

    fn is_tracked(&self, now: Time) -> bool {
        const LOST_AFTER_S: f32 = 2.0;
        self.last_sensed.is_some_and(|time| now.seconds_since(time) < LOST_AFTER_S)
    }

    pub fn eye(&self) -> Vec3 {
        self.scene_from_room().point(self.room_eye)
    }
}

impl Scene {
    pub fn bear(&mut self, bearing: &Bearing, facts: &mut Facts) {
        /// How far from their resting place the learner can be, each way.
        const ROOM_M: Vec3 = Vec3::new(2.0, 1.2, 2.0);
        const NEAREST_TO_SCREEN_M: f32 = 0.4;
        if !bearing.eye.is_finite() {
            return;
        }
        // With no measurements, wherever they first stand is taken for their resting place.
        let learner = &mut self.learner;
        learner.last_sensed = Some(self.now);
        let shift = *learner.room_shift.get_or_insert(learner.resting_eye - bearing.eye);
        let eye = (bearing.eye + shift).max(learner.resting_eye - ROOM_M).min(learner.resting_eye + ROOM_M);
        learner.sensed_eye = Vec3 { z: eye.z.max(NEAREST_TO_SCREEN_M), ..eye };
        self.learner.looks_at = bearing.gaze.and_then(|gaze| self.target_of(gaze).0);
        for (fact, value) in [
            (self.senses.lean, bearing.lean_rad),
            (self.senses.openness, bearing.openness),
            (self.senses.agitation, bearing.agitation),
        ] {
            facts.set(
                fact,
                [LEARNER, Entity::NOBODY],
                if value.is_finite() { f64::from(value) } else { 0.0 },
            );
        }
    }

    /// Tells the facts whom, and which places, the learner's words speak of.
    pub fn note_mentions(&self, signal: &Signal, facts: &mut Facts) {
        let spoken = format!(" {} ", words_of(signal.words.text.as_deref().unwrap_or_default()));
        for (member, index) in self.scenario.setting.cast.iter().zip(1..) {
            let mut names = [&member.name].into_iter().chain(&member.called);
            let is_named = names.any(|name| spoken.contains(&format!(" {} ", words_of(name))));
            let is_mentioned = is_named || signal.words.object.as_ref() == Some(&member.id);
            facts.set_flag(self.senses.mentions, [LEARNER, Entity(index)], is_mentioned);
        }
        for place in facts.present(Kinds::PLACE).iter() {
            let id = self.scenario.id(place);
            let is_mentioned =
                spoken.contains(&format!(" {} ", words_of(id))) || signal.words.object.as_deref() == Some(id);
            facts.set_flag(self.senses.mentions_place, [LEARNER, place], is_mentioned);
        }
    }

    /// Keeps what the learner is shown of their own signals, and whether they are speaking.
    pub fn notice(&mut self, signal: &Signal, facts: &mut Facts) {
        let (learner, now) = (&mut self.learner, self.now);
        match signal.signal.as_str() {
            Signal::VOICE => learner.voice_began = Some(now),
            Signal::SPEECH => {
                learner.voice_began = None;
                learner.heard = signal
                    .words
                    .text
                    .clone()
                    .or(signal.words.act.clone())
                    .map(|text| Noticed { time: now, text });
            }
            // They look about, and stand idle, all the time.
            "look_at" | "idle" => return,
            name => learner.noticed = Some(Noticed { time: now, text: name.replace('_', " ") }),
        }
        learner.last_signal = now;
        facts.set(self.senses.quiet_for, [Entity::NOBODY; 2], 0.0);
    }

    pub fn learner_is_speaking(&self) -> bool {
        self.learner.voice_began.is_some_and(|began| self.now.seconds_since(began) < LONGEST_TURN_S)
    }

    pub fn learner_has_the_floor(&self) -> bool {
        let persists =
            self.learner.voice_began.is_some_and(|began| self.now.seconds_since(began) >= TO_INTERRUPT_S);
        self.learner_is_speaking() && (persists || self.speaker().is_none())
    }

    pub fn obey(&mut self, control: Control, side: Option<Side>, event: Occurrence, facts: &mut Facts) {
        let person = event.args[1..]
            .iter()
            .copied()
            .find(|entity| self.is_person(*entity))
            .or_else(|| self.faced_by(LEARNER));
        let held = self.held_in(LEARNER, Side::Right).or(self.held_in(LEARNER, Side::Left));
        let to_the_left = if side == Some(Side::Left) { 1.0 } else { -1.0 };
        match (control, held.zip(person)) {
            (Control::Take, _) if held.is_none() => self
                .take_for_learner(event.args[1..].iter().copied().find(|e| self.prop(*e).is_some()), facts),
            (Control::Give, Some((thing, to))) => {
                self.learner.offer = Some((to, self.now.after(OFFER_S)));
                self.report(self.senses.held_out, &[LEARNER, to, thing], facts);
            }
            (Control::Show, Some((thing, to))) => {
                self.report(self.senses.showed, &[LEARNER, to, thing], facts)
            }
            (Control::PutDown, _) => {
                if let Some((thing, (point, on))) = held.zip(self.surface_for(LEARNER, Entity::NOBODY)) {
                    self.put(LEARNER, thing, point, on, facts);
                }
            }
            (Control::Take | Control::Give | Control::Show, _) => {}
            (Control::Approach | Control::Retreat, _) if self.learner.is_tracked(self.now) => {}
            (Control::Forward | Control::Approach, _) => self.travel(Some(0.0), 0.0, facts),
            (Control::Back | Control::Retreat, _) => self.travel(Some(std::f32::consts::PI), 0.0, facts),
            (Control::StepLeft, _) => self.travel(Some(std::f32::consts::FRAC_PI_2), 0.0, facts),
            (Control::StepRight, _) => self.travel(Some(-std::f32::consts::FRAC_PI_2), 0.0, facts),
            (Control::TurnLeft, _) => self.travel(None, TURN_RAD, facts),
            (Control::TurnRight, _) => self.travel(None, -TURN_RAD, facts),
            (Control::Turn, _) => self.travel(None, to_the_left * TURN_RAD, facts),
            (Control::TurnAround, _) => self.travel(None, 6.0 * TURN_RAD - 1e-3, facts),
        }
    }

    /// Whether a spot is in the part of the scene that the screen shows.
    pub(super) fn is_in_view(&self, spot: glam::Vec2) -> bool {
        let screen = &self.scenario.setting.screen;
        let half_view_rad = libm::atan2f(screen.width_m / 2.0, screen.resting_eye.z);
        wrap_rad(heading(spot - self.spot(LEARNER)) - self.learner.stance.heading_rad).abs()
            < half_view_rad * 0.8
    }

    pub(super) fn move_learner(&mut self) {
        /// The share of the way to the sensed eye that is covered in a step. It hides the tracker's jitter.
        const FOLLOWING: f32 = 0.3;
        let learner = &mut self.learner;
        learner.room_eye = learner.room_eye.lerp(learner.sensed_eye, FOLLOWING);
        learner.stance.position =
            learner.stance.position.move_towards(learner.bound_for.position, TRAVEL_M_S * STEP_S);
        let left_rad = wrap_rad(learner.bound_for.heading_rad - learner.stance.heading_rad);
        learner.stance.heading_rad += left_rad.clamp(-TURN_RAD_S * STEP_S, TURN_RAD_S * STEP_S);
        learner.offer = learner.offer.filter(|(_, until)| self.now < *until);
        self.bodies[0].placement = Placement {
            position: at_height(on_floor(learner.eye()), 0.0),
            heading_rad: learner.stance.heading_rad,
        };
    }

    /// They get what is held out to them, else what they mean or what lies nearest, if they can reach it.
    fn take_for_learner(&mut self, meant: Option<Entity>, facts: &mut Facts) {
        let distance_m = |thing: &Entity| self.spot(*thing).distance(self.spot(LEARNER));
        let things = || self.props.iter().map(|prop| prop.entity);
        let is_offered = |thing: &Entity| {
            self.holder(*thing)
                .and_then(|holder| self.offer_of(holder, *thing))
                .is_some_and(|(to, _)| to == LEARNER)
        };
        let at_hand = things().filter(|thing| {
            self.is_lying(*thing) && distance_m(thing) <= REACH_M && self.is_in_view(self.spot(*thing))
        });
        let nearest = at_hand.min_by(|a, b| distance_m(a).total_cmp(&distance_m(b)));
        match things().find(is_offered).or(meant).or(nearest) {
            Some(thing) if is_offered(&thing) || (self.is_lying(thing) && distance_m(&thing) <= REACH_M) => {
                self.grasp(LEARNER, Side::Right, thing, false, facts);
            }
            Some(thing) => self.report(self.senses.fell_short, &[LEARNER, thing], facts),
            None => {}
        }
    }

    /// A stride at an angle to the way they face, as far as there is room, and a turn to the left.
    fn travel(&mut self, stride_rad: Option<f32>, turn_rad: f32, facts: &mut Facts) {
        if self.learner.escorted.is_some() {
            return;
        }
        let Learner { stance, bound_for, .. } = self.learner;
        let (from, off_stance) =
            (on_floor(bound_for.position), self.spot(LEARNER) - on_floor(stance.position));
        let has_room = |to: &glam::Vec2| {
            let gap_m = |other: Entity, at: glam::Vec2| self.spot(other).distance(at + off_stance);
            self.plan.is_clear(from, *to)
                && self.cast().all(|other| gap_m(other, *to) >= gap_m(other, from).min(CLOSEST_M))
        };
        // A held key repeats faster than anyone walks or turns, so nothing is queued far ahead.
        let stride_rad = stride_rad.filter(|_| stance.position.distance(bound_for.position) < STRIDE_M);
        let ends = stride_rad.into_iter().flat_map(|angle| {
            [1.0, 0.5].map(|share| from + facing(bound_for.heading_rad + angle) * STRIDE_M * share)
        });
        let to = ends.into_iter().find(has_room).unwrap_or(from);
        let turn_rad = if wrap_rad(bound_for.heading_rad - stance.heading_rad).abs() <= TURN_RAD * 1.5 {
            turn_rad
        } else {
            0.0
        };
        self.learner.bound_for =
            Placement { position: at_height(to, 0.0), heading_rad: bound_for.heading_rad + turn_rad };
        if to != from || turn_rad != 0.0 {
            self.report(self.senses.travelled, &[LEARNER], facts);
        }
    }
}

/// In small letters, with one space between words and nothing else.
pub(super) fn words_of(text: &str) -> String {
    let small = text.to_lowercase();
    small.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).collect::<Vec<_>>().join(" ")
}
