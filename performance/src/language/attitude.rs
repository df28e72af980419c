//! Wrap-ons: an attitude is written once, and colours whatever is done in it.

use rules::text::{Cursor, Line, Report};
use rules::{Kinds, Num, Query, Schema, Scope};
use vocabulary::Diagnostic;
use vocabulary::stage::{Delivery, Expression, Posture};

use super::Repertoire;

#[derive(Clone, Debug)]
pub struct Attitude {
    pub name: String,
    pub manner: Manner,
    /// When a character falls into it unasked, and how strongly, from 0 to 1.
    pub mood: Option<(Query, Num)>,
}

/// How things are done.
#[derive(Clone, Debug, PartialEq)]
pub struct Manner {
    pub speed: f32,
    pub size: f32,
    pub pace: f32,
    pub posture: Posture,
    pub delivery: Delivery,
    pub face: Vec<Expression>,
}

impl Default for Manner {
    fn default() -> Manner {
        Manner {
            speed: 1.0,
            size: 1.0,
            pace: 1.0,
            posture: Posture::default(),
            delivery: Delivery::default(),
            face: Vec::new(),
        }
    }
}

impl Manner {
    /// Part of the way from the plain manner to this one.
    pub fn at(&self, strength: f32) -> Manner {
        let (scaled, factor) =
            (|amount: f32| amount * strength, |factor: f32| 1.0 + (factor - 1.0) * strength);
        let Posture { lean, stature, chin, tension } = self.posture;
        Manner {
            speed: factor(self.speed),
            size: factor(self.size),
            pace: factor(self.pace),
            posture: Posture {
                lean: scaled(lean),
                stature: scaled(stature),
                chin: scaled(chin),
                tension: scaled(tension),
            },
            delivery: Delivery {
                effort: scaled(self.delivery.effort),
                pitch_semitones: scaled(self.delivery.pitch_semitones),
            },
            face: self
                .face
                .iter()
                .map(|face| Expression { name: face.name.clone(), strength: scaled(face.strength) })
                .collect(),
        }
    }
}

impl Repertoire {
    pub(super) fn read_attitude(
        &self,
        block: &Line,
        has_moods: bool,
        schema: &Schema,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Attitude> {
        const LINES: [&str; 12] = [
            "when", "strength", "speed", "size", "lean", "stature", "chin", "tension", "face", "pace",
            "effort", "pitch",
        ];
        let mut header = block.header();
        let name = header.name("the attitude's name").report(diagnostics)?;
        let roles = header.last(|header| rules::roles(header, Kinds::CHARACTER, 1)).report(diagnostics)?;
        if self.attitudes.iter().any(|attitude| attitude.name == name.text) {
            diagnostics.push(name.error("there is already an attitude of this name"));
        }
        block.allow(&LINES, diagnostics);

        let face = |cursor: &mut Cursor| {
            let name = self.content_name(cursor.name("an expression")?, "faces", "expression")?;
            Ok(Expression { name, strength: cursor.number_in(0.0..=1.0)? as f32 })
        };
        let face = block.all("face").filter_map(|line| line.rest(face).report(diagnostics)).collect();
        let mut number = |keyword, range: std::ops::RangeInclusive<f64>, usual: f64| {
            block.value(keyword, diagnostics, |cursor| cursor.number_in(range)).unwrap_or(usual) as f32
        };
        let [lean, stature, chin, tension, effort] =
            ["lean", "stature", "chin", "tension", "effort"].map(|key| number(key, -1.0..=1.0, 0.0));
        let [speed, size, pace] = ["speed", "size", "pace"].map(|key| number(key, 0.5..=2.0, 1.0));
        let delivery = Delivery { effort, pitch_semitones: number("pitch", -6.0..=6.0, 0.0) };
        let manner =
            Manner { speed, size, pace, posture: Posture { lean, stature, chin, tension }, delivery, face };

        let mut scope = Scope::given(schema, &roles);
        let conditions = scope.conditions(block, "when", diagnostics);
        let is_a_mood = has_moods && !conditions.is_empty();
        let when = scope.query(conditions, &block.span()).report(diagnostics)?;
        let strength = block
            .value("strength", diagnostics, |cursor| scope.number(&cursor.sum()?))
            .unwrap_or(Num::Constant(1.0));
        Some(Attitude { name: name.text, manner, mood: is_a_mood.then_some((when, strength)) })
    }
}
