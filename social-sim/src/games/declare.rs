//! Gives the schema every name that social content declares, before any condition is read.

use std::collections::BTreeMap;

use rules::text::{Item, Line, Parsed, Report, items};
use rules::{EventType, FactId, FactType, IntentId, Kinds, Schema, Shape, Source};
use vocabulary::{Bundle, Diagnostic, Signal};

use super::intent::{Intent, Role};
use super::{PAIR, SignalType, signal};
use crate::engine_flag;
use crate::mind::Psychology;

/// Names without their rules.
#[derive(Debug)]
pub struct Declared {
    pub(super) builtin: Builtin,
    pub(super) psychology: Psychology,
    pub(super) signals: BTreeMap<String, SignalType>,
    pub(super) intents: Vec<Intent>,
    pub(super) mindsets: BTreeMap<String, FactId>,
    /// The item in which each intent is written.
    pub(super) blocks: Vec<(IntentId, usize)>,
}

/// The facts that this crate itself reads or keeps.
#[derive(Clone, Copy, Debug)]
pub struct Builtin {
    pub addressing: FactId,
    pub politeness: FactId,
    pub loudness: FactId,
    pub shouted: FactId,
    pub interrupted: FactId,
    pub gesture_size: FactId,
    pub gesture_speed: FactId,
    pub boldness: FactId,
    pub focus: FactId,
    pub sociability: FactId,
    pub teammates: FactId,
    pub audience: FactId,
}

/// What can become of an episode, each an event for the character concerned.
pub(crate) const EPISODE_EVENTS: [&str; 3] = ["joined", "declined", "broke_off"];

impl Declared {
    /// Declares the engine's names and the signals. Content's own facts come next, and then [`Declared::intents`].
    pub fn signals(
        all: &[Item],
        bundle: &Bundle,
        schema: &mut Schema,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Declared {
        let builtin = Builtin::declare(schema);
        for (folder, family) in [("acts", "said"), ("topics", "about")] {
            let other = (family == "said").then_some(Signal::OTHER_ACT);
            for name in bundle.under(folder, "toml").map(|file| file.stem()).chain(other) {
                let name = format!("{family} {name}");
                if schema.event_named(&name).is_none() {
                    schema.add_event(EventType::new(
                        &name,
                        &[Kinds::CHARACTER, Kinds::CHARACTER, Kinds::OBJECT],
                        true,
                    ));
                }
            }
        }
        let read = |item: &Item| item.line.rest(|cursor| signal::declare(cursor, schema)).report(diagnostics);
        let signals = items(all, "signal").filter_map(read).collect();
        let psychology = Psychology::declare(all, schema, diagnostics);
        Declared {
            builtin,
            psychology,
            signals,
            intents: Vec::new(),
            mindsets: BTreeMap::new(),
            blocks: Vec::new(),
        }
    }

    pub fn intents(&mut self, all: &[Item], schema: &mut Schema, diagnostics: &mut Vec<Diagnostic>) {
        for item in items(all, "mindset") {
            self.mindsets.extend(
                mindset(&item.line, schema).report(diagnostics).map(|status| (item.game.clone(), status)),
            );
        }
        for (index, item) in all.iter().enumerate() {
            if ["motivation", "move", "episode"].contains(&item.line.keyword())
                && let Some(id) = self.intent(item, schema).report(diagnostics)
            {
                self.blocks.push((id, index));
            }
        }
    }

    fn intent(&mut self, item: &Item, schema: &mut Schema) -> Parsed<IntentId> {
        let (keyword, mut cursor) = (item.line.keyword(), item.line.header());
        let name = cursor.name("a name")?;
        let roles = rules::roles(&mut cursor, Kinds::CHARACTER, if keyword == "motivation" { 2 } else { 3 })?;
        let told = cursor.last(|cursor| Ok(cursor.optional_text()))?;
        if roles[0].1 != Kinds::CHARACTER {
            return Err(roles[0]
                .0
                .error("the first role is the one who wants this, so it must be a character"));
        }
        let about: Vec<Kinds> = roles.iter().map(|(_, kinds)| *kinds).collect();
        let is_new = !self.intents.iter().any(|intent| intent.name == name.text);
        let role = match schema.event_named(&name.text) {
            // A move may be what a signal or an event already names: then the learner can make it too.
            Some(event) if keyword == "move" && is_new => {
                let declared = &schema.event(event).about;
                if about.len() > declared.len()
                    || about.iter().zip(declared).any(|(a, b)| a.shared(*b).is_none())
                {
                    return Err(
                        name.error("this move has other roles than the signal or event of the same name")
                    );
                }
                Role::Deed(event)
            }
            _ => {
                schema.check_free(&name)?;
                match keyword {
                    "motivation" => Role::Motivation(schema.add_fact(FactType::number(
                        &name.text,
                        &about,
                        0.0,
                        Source::Motivation,
                    ))),
                    _ => Role::Deed(schema.add_event(EventType::new(&name.text, &about, false))),
                }
            }
        };
        if keyword == "episode" {
            schema.add_fact(engine_flag(&format!("playing {}", name.text), &[Kinds::CHARACTER]));
            for family in EPISODE_EVENTS {
                schema.add_event(EventType::new(&format!("{family} {}", name.text), &PAIR, true));
            }
            let pair = vec![roles[0].clone(); PAIR.len()];
            self.intents.push(Intent::new(format!("join {}", name.text), pair, Role::Joining, item));
        }
        self.intents.push(Intent { told, ..Intent::new(name.text, roles, role, item) });
        Ok(IntentId(self.intents.len() - 1))
    }
}

fn mindset(line: &Line, schema: &mut Schema) -> Parsed<FactId> {
    line.rest(|cursor| {
        let name = cursor.name("the name of a status")?;
        schema.check_free(&name)?;
        cursor.expect("for")?;
        let status = FactType::flag(&name.text, &[Kinds::CHARACTER], Source::Content);
        Ok(schema.add_fact(FactType { lasts_s: Some(cursor.seconds()?), ..status }))
    })
}

impl Builtin {
    fn declare(schema: &mut Schema) -> Builtin {
        const ONE: [Kinds; 1] = [Kinds::CHARACTER];
        let measure = |name: &str| FactType::number(name, &ONE, 0.0, Source::Engine);
        let personality = |name: &str, shape: Shape, default: f64| FactType {
            shape,
            ..FactType::number(name, &ONE, default, Source::Trait)
        };
        Builtin {
            addressing: schema.add_fact(engine_flag("addressing", &PAIR)),
            politeness: schema.add_fact(measure("politeness")),
            loudness: schema.add_fact(measure("loudness")),
            shouted: schema.add_fact(engine_flag("shouted", &ONE)),
            interrupted: schema.add_fact(engine_flag("cut_in", &ONE)),
            gesture_size: schema.add_fact(measure("gesture_size")),
            gesture_speed: schema.add_fact(measure("gesture_speed")),
            boldness: schema.add_fact(personality("boldness", Shape::Number { min: -1.0, max: 1.0 }, 0.0)),
            focus: schema.add_fact(personality(
                "focus",
                Shape::Level(vec!["cold".into(), "hot".into()]),
                0.0,
            )),
            sociability: schema.add_fact(personality(
                "sociability",
                Shape::Number { min: -100.0, max: 100.0 },
                1.0,
            )),
            teammates: schema.add_fact(engine_flag("teammates", &PAIR)),
            audience: schema.add_fact(engine_flag("audience", &PAIR)),
        }
    }
}
