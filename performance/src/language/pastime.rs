//! Reads what a crowd does: its pastimes, the news that stirs it, and its demeanours.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use rules::text::{Cursor, Item, Line, Name, Parsed, Report, items};
use rules::{EventPattern, FactId, FactType, Kinds, Query, Schema, Scope, Source};
use settlement::Activity;
use vocabulary::Diagnostic;
use vocabulary::crowd::Mood;
use vocabulary::gesture::GestureTiming;

use super::Repertoire;
use crate::crowd::Plan;

/// What someone knows is one bit for each piece of news.
const MOST_NEWS: usize = 32;
const LARGEST_PARTY: f64 = 5.0;

#[derive(Debug, Default)]
pub struct Lore {
    pub pastimes: Vec<Pastime>,
    pub news: Vec<News>,
    pub greeting: Demeanour,
    /// By mood. The calm one is for those who queue.
    pub moods: [Demeanour; 4],
    pub timings: BTreeMap<String, GestureTiming>,
}

#[derive(Debug)]
pub struct Pastime {
    pub name: Arc<str>,
    pub venue: Venue,
    pub weights: Vec<(f32, Query)>,
    pub together: RangeInclusive<usize>,
    pub lasts_s: Option<(f32, f32)>,
    pub carries: Vec<Arc<str>>,
    pub talks: bool,
    /// Two who pass each other may fall to it.
    pub is_for_meetings: bool,
    /// What a resident's schedule may say for them to do it.
    pub stands_for: Vec<Activity>,
    pub demeanour: Demeanour,
}

#[derive(Debug, PartialEq)]
pub enum Venue {
    /// A kind of spot in the set.
    Spot(String),
    Anywhere,
    /// From one way in to another.
    Across,
    Indoors,
}

#[derive(Debug)]
pub struct News {
    pub name: String,
    /// As a settlement tells it.
    pub text: String,
    pub on: Vec<EventPattern>,
    /// Gestures of the cast's that set it off.
    pub seeing: Vec<String>,
    pub within_m: f32,
    pub response: Response,
    pub demeanour: Demeanour,
    pub heard_of: FactId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Response {
    CarryOn,
    Watch,
    BackAway,
    Flee,
}

/// The gestures and the face that go with something.
#[derive(Debug, Default)]
pub struct Demeanour {
    pub signs: Vec<Sign>,
    pub face: Option<Arc<str>>,
}

#[derive(Clone, Debug)]
pub struct Sign {
    pub name: Arc<str>,
    pub timing: GestureTiming,
    pub held_s: f32,
    pub when: Query,
}

/// Names each piece of news, so that any condition can ask who has `heard_of` it.
pub fn declare(all: &[Item], schema: &mut Schema) {
    for name in items(all, "news").filter_map(|item| header(&item.line).ok()) {
        let name = format!("heard_of {}", name.0.text);
        if schema.fact_named(&name).is_none() {
            schema.add_fact(FactType::number(&name, &[Kinds::ANYTHING], 0.0, Source::Measure));
        }
    }
}

impl Repertoire {
    /// A later statement takes the place of an earlier one of the same name.
    pub(super) fn read_lore(
        &self,
        all: &[Item],
        plan: Option<&Plan>,
        schema: &Schema,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Lore {
        let mut lore = Lore { timings: self.gestures.clone(), ..Lore::default() };
        let active = |keyword| items(all, keyword).filter(|item| item.is_active);
        for item in active("pastime") {
            if let Some(pastime) = self.pastime(item, plan, schema, diagnostics) {
                lore.pastimes.retain(|earlier| earlier.name != pastime.name);
                lore.pastimes.push(pastime);
            }
        }
        for item in active("news") {
            if let Some(news) = self.news(&item.line, schema, diagnostics) {
                lore.news.retain(|earlier| earlier.name != news.name);
                lore.news.push(news);
            }
            if lore.news.len() > MOST_NEWS {
                let message = format!("a crowd keeps track of at most {MOST_NEWS} pieces of news");
                diagnostics.push(Diagnostic::error(item.line.span(), message));
                break;
            }
        }
        for block in active("demeanour").map(|item| &item.line) {
            let Some((name, _)) = header(block).report(diagnostics) else { continue };
            block.allow(&["gestures", "face"], diagnostics);
            let (demeanour, moods) = (self.demeanour(block, schema, diagnostics), Mood::NAMED.map(|it| it.0));
            match moods.iter().position(|mood| *mood == name.text) {
                Some(mood) => lore.moods[mood] = demeanour,
                None if name.text == "greeting" => lore.greeting = demeanour,
                None => diagnostics.push(name.unknown("demeanour", moods.into_iter().chain(["greeting"]))),
            }
        }
        let names = || lore.pastimes.iter().map(|pastime| &*pastime.name);
        // A simulated learner is compiled without the library, and so with no pastimes at all.
        let plan = plan.filter(|_| !lore.pastimes.is_empty());
        let stopped = plan.iter().flat_map(|plan| &plan.anomalies).flat_map(|anomaly| &anomaly.stops);
        let unknown = stopped.filter(|name| !names().any(|known| known == name.text));
        diagnostics.extend(unknown.map(|name| name.unknown("pastime", names())));
        lore
    }

    fn pastime(
        &self,
        item: &Item,
        plan: Option<&Plan>,
        schema: &Schema,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Pastime> {
        const LINES: [&str; 11] =
            ["at", "+", "-", "together", "lasts", "gestures", "face", "carries", "talks", "on", "for"];
        let block = &item.line;
        let (name, _) = header(block).report(diagnostics)?;
        block.allow(&LINES, diagnostics);
        let venue = block.value("at", diagnostics, |cursor| {
            let word = cursor.name("a kind of spot, `anywhere`, `across` or `indoors`")?;
            // The shared pastimes are for any set, and many will lack their spots.
            let kinds = plan.filter(|_| item.is_scenarios_own).map(|plan| plan.ground.kinds_of_spot());
            match (word.text.as_str(), kinds) {
                ("anywhere", _) => Ok(Venue::Anywhere),
                ("across", _) => Ok(Venue::Across),
                ("indoors", _) => Ok(Venue::Indoors),
                (kind, Some(kinds)) if !kinds.contains(kind) => Err(word.unknown("spot in this set", kinds)),
                _ => Ok(Venue::Spot(word.text)),
            }
        });
        let weight = |line: &Line| {
            line.leaf()?.last(|cursor| Ok((cursor.number()? as f32, condition(cursor, line, schema)?)))
        };
        let weights =
            block.all("+").chain(block.all("-")).filter_map(|line| weight(line).report(diagnostics));
        let weights: Vec<_> = weights.collect();
        if block.all("+").next().is_none() {
            diagnostics.push(name.error("nobody would ever do this").help("give it a weight, such as `+ 2`"));
        }
        let together = block.value("together", diagnostics, |cursor| {
            let least = cursor.number_in(1.0..=LARGEST_PARTY)?;
            let most = cursor.after("to", |cursor| cursor.number_in(least..=LARGEST_PARTY))?;
            Ok(least as usize..=most.unwrap_or(least) as usize)
        });
        let lasts_s = block.value("lasts", diagnostics, |cursor| {
            let least = cursor.seconds()?;
            Ok((least, cursor.after("to", Cursor::seconds)?.unwrap_or(least)))
        });
        let carried = |cursor: &mut Cursor| {
            let word = cursor.name("something to carry")?;
            match plan.map(|plan| &plan.kit.carried).filter(|known| !known.contains(&word.text)) {
                Some(known) => {
                    Err(word.unknown("thing that this crowd carries", known.iter().map(|it| &**it)))
                }
                None => Ok(Arc::from(word.text)),
            }
        };
        let activity = |cursor: &mut Cursor| {
            let word = cursor.name("what a schedule says")?;
            let found = Activity::ALL.into_iter().find(|activity| activity.name() == word.text);
            found.ok_or_else(|| word.unknown("activity", Activity::ALL.map(|activity| activity.name())))
        };
        Some(Pastime {
            name: name.text.into(),
            venue: venue.unwrap_or(Venue::Anywhere),
            weights,
            together: together.unwrap_or(1..=1),
            lasts_s,
            carries: block.value("carries", diagnostics, |it| it.list(",", carried)).unwrap_or_default(),
            talks: block.value("talks", diagnostics, |_| Ok(())).is_some(),
            is_for_meetings: block.value("on", diagnostics, |cursor| cursor.expect("meeting")).is_some(),
            stands_for: block.value("for", diagnostics, |it| it.list(",", activity)).unwrap_or_default(),
            demeanour: self.demeanour(block, schema, diagnostics),
        })
    }

    fn news(&self, block: &Line, schema: &Schema, diagnostics: &mut Vec<Diagnostic>) -> Option<News> {
        const USUAL_REACH_M: f64 = 10.0;
        const RESPONSES: [(&str, Response); 4] = [
            ("carry_on", Response::CarryOn),
            ("watch", Response::Watch),
            ("back_away", Response::BackAway),
            ("flee", Response::Flee),
        ];
        let (name, text) = header(block).report(diagnostics)?;
        block.allow(&["on", "seeing", "within", "they", "gestures", "face"], diagnostics);
        if block.all("on").chain(block.all("seeing")).next().is_none() {
            diagnostics.push(name.error("nothing sets this off").help("add an `on` or a `seeing` line"));
        }
        let on = |cursor: &mut Cursor| Ok(Scope::all_knowing(schema).on(&cursor.expression()?)?.0);
        let gesture =
            |cursor: &mut Cursor| self.content_name(cursor.name("a gesture")?, "gestures", "gesture");
        let within_m = block.value("within", diagnostics, |cursor| {
            let metres = cursor.number_in(1.0..=200.0)?;
            cursor.expect("m").map(|()| metres)
        });
        let response = block.value("they", diagnostics, |cursor| {
            cursor
                .eat_any(&RESPONSES)
                .ok_or_else(|| cursor.expected("`carry_on`, `watch`, `back_away` or `flee`"))
        });
        Some(News {
            heard_of: schema.fact_named(&format!("heard_of {}", name.text))?,
            text: text.unwrap_or_else(|| name.text.replace('_', " ")),
            name: name.text,
            on: block.value("on", diagnostics, on).unwrap_or_default(),
            seeing: block.value("seeing", diagnostics, |it| it.list(",", gesture)).unwrap_or_default(),
            within_m: within_m.unwrap_or(USUAL_REACH_M) as f32,
            response: response.unwrap_or(Response::Watch),
            demeanour: self.demeanour(block, schema, diagnostics),
        })
    }

    fn demeanour(&self, block: &Line, schema: &Schema, diagnostics: &mut Vec<Diagnostic>) -> Demeanour {
        let signs = |line: &Line| {
            line.rest(|cursor| {
                let gestures = cursor.list(",", |cursor| self.gesture(&cursor.name("a gesture")?))?;
                let held_s = cursor.after("for", Cursor::seconds)?.unwrap_or(0.0);
                let when = condition(cursor, line, schema)?;
                let sign = |it: &Arc<super::Gesture>| Sign {
                    name: it.name.as_str().into(),
                    timing: it.timing.clone(),
                    held_s,
                    when: when.clone(),
                };
                Ok(gestures.iter().map(sign).collect::<Vec<_>>())
            })
        };
        let face =
            |cursor: &mut Cursor| self.content_name(cursor.name("an expression")?, "faces", "expression");
        Demeanour {
            signs: block
                .all("gestures")
                .filter_map(|line| signs(line).report(diagnostics))
                .flatten()
                .collect(),
            face: block.value("face", diagnostics, face).map(Arc::from),
        }
    }
}

/// Its name, and any words after that.
fn header(block: &Line) -> Parsed<(Name, Option<String>)> {
    let mut cursor = block.header();
    cursor.last(|cursor| Ok((cursor.name("a name")?, cursor.optional_text())))
}

fn condition(cursor: &mut Cursor, line: &Line, schema: &Schema) -> Parsed<Query> {
    let when = cursor.after("when", Cursor::expression)?;
    Scope::all_knowing(schema).when(when.as_slice(), &line.span())
}
