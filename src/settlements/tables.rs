//! A settlement as tables, which print as text, JSON Lines or CSV.

use anyhow::Result;
use records::export::Cell;
use serde_json::{Map, Value, json};
use settlement::{FactionId, PersonId, Settlement};

use crate::{learners, output};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Show {
    /// Everyone, and where they are. As CSV, it can be read back as a census
    People,
    /// Everyone's last day, leg by leg
    Schedules,
    Buildings,
    Factions,
    /// Each finished day's figures
    Days,
    /// Skirmishes, alarms and changes of side
    Events,
    /// Who has heard what, when and from whom
    News,
}

/// Its rows are JSON objects, all with the same keys.
pub struct Table {
    pub rows: Vec<Map<String, Value>>,
}

impl Show {
    pub fn table(self, town: &Settlement) -> Table {
        let rows: Vec<Value> = match self {
            Show::People => town.living().map(|it| person(town, it)).collect(),
            Show::Schedules => town.living().flat_map(|it| schedule(town, it)).collect(),
            Show::Factions => town.faction_ids().map(|it| faction(town, it)).collect(),
            Show::Buildings => buildings(town),
            Show::Days => town.days.iter().map(day).collect(),
            Show::News => town.living().flat_map(|it| news(town, it)).collect(),
            Show::Events => town
                .chronicle
                .iter()
                .map(|it| json!({"day": it.at.day(), "time": it.at.clock(), "event": it.text}))
                .collect(),
        };
        let object = |row| if let Value::Object(row) = row { Some(row) } else { None };
        Table { rows: rows.into_iter().filter_map(object).collect() }
    }
}

impl Table {
    /// As many columns as a terminal has room for.
    pub fn narrowed(mut self) -> Table {
        const COLUMNS: usize = 10;
        self.rows.iter_mut().for_each(|row| *row = std::mem::take(row).into_iter().take(COLUMNS).collect());
        self
    }

    pub fn print_json(self) -> Result<()> {
        self.rows.into_iter().map(Value::Object).try_for_each(output::line)
    }

    pub fn print_csv(self) -> Result<()> {
        let Some(first) = self.rows.first() else { return Ok(()) };
        let mut table = records::export::Table::new(&first.keys().collect::<Vec<_>>());
        let cell = |value: &Value| match value {
            Value::Number(number) => Cell::from(number.as_f64()),
            Value::Bool(is_so) => Cell::from(*is_so),
            other => Cell::from(other.as_str()),
        };
        self.rows.iter().for_each(|row| table.row(row.values().map(cell)));
        let bytes = table.bytes();
        output::line(String::from_utf8_lossy(bytes.strip_suffix(b"\n").unwrap_or(&bytes)))
    }

    pub fn print(self) -> Result<()> {
        let Some(first) = self.rows.first() else { return Ok(()) };
        let text = |value: &Value| match value {
            Value::Null => "-".to_owned(),
            Value::String(text) => text.clone(),
            other => other.to_string(),
        };
        let rows = self.rows.iter().map(|row| row.values().map(text).collect::<Vec<_>>());
        let headings: Vec<&str> = first.keys().map(String::as_str).collect();
        output::line(learners::table(&headings, rows))
    }
}

fn rounded(value: f32) -> f64 {
    // Adding 0 turns -0 into 0.
    (f64::from(value) * 100.0).round() / 100.0 + 0.0
}

fn person(town: &Settlement, person: PersonId) -> Value {
    let (who, found) = (&town[person], town.whereabouts(person, town.now()));
    let key = |faction: Option<FactionId>| faction.map_or("none", |it| &town[it].key);
    json!({
        "person": person.0, "given_name": who.name, "surname": town.household(person).family,
        "household": who.household, "age": who.age, "sex": who.sex,
        "job": town.job_name(person).unwrap_or("none"), "faith": town.faith_name(person).unwrap_or("none"),
        "clan": key(who.born), "follows": key(who.faction), "wealth": rounded(who.wealth),
        "loyalty": rounded(who.loyalty), "grievance": rounded(who.grievance), "health": rounded(who.health),
        "regard": rounded(town.regard(person)), "shuns": town.shuns(person),
        "friends": who.friends.iter().map(|it| it.0.to_string()).collect::<Vec<_>>().join(" "),
        "lives_at": town.home(person).0, "works_at": who.workplace.map(|it| it.0),
        "activity": found.activity, "building": found.building.map(|it| it.0), "indoors": found.indoors,
        "x": rounded(found.at.x), "z": rounded(found.at.y),
    })
}

fn schedule(town: &Settlement, person: PersonId) -> impl Iterator<Item = Value> {
    town.schedule(person, town.now().day()).into_iter().map(move |it| {
        json!({
            "person": person.0, "name": town.full_name(person), "day": it.leaves.day(),
            "leaves": it.leaves.clock(), "arrives": it.arrives.clock(), "activity": it.activity,
            "building": it.building.map(|it| it.0), "place": it.building.map(|it| &town[it].name),
            "with": it.with.map(|it| it.0), "cause": it.cause,
        })
    })
}

fn news(town: &Settlement, person: PersonId) -> impl Iterator<Item = Value> {
    town.news_of(person).map(move |(news, heard)| {
        json!({
            "person": person.0, "name": town.full_name(person), "day": heard.at.day(), "time": heard.at.clock(),
            "from": heard.from.map(|it| it.0), "news": news.text,
        })
    })
}

fn buildings(town: &Settlement) -> Vec<Value> {
    let row = |(building, it): (_, &settlement::Building)| {
        json!({
            "building": settlement::BuildingId::index(building), "name": it.name, "kind": town.kind_name(building),
            "faction": it.faction.map(|it| &town[it].key), "keeper": it.keeper.map(|it| it.0),
            "condition": rounded(it.condition), "service": town.kind(building).service, "aided": it.aided,
            "x": rounded(it.at.x), "z": rounded(it.at.y),
        })
    };
    town.building_ids().zip(&town.buildings).map(row).collect()
}

fn faction(town: &Settlement, faction: FactionId) -> Value {
    let it = &town[faction];
    let mut row = json!({
        "faction": it.key, "name": it.name, "leader": it.leader.map(|it| town.full_name(it)),
        "followers": it.followers, "fighters": it.fighters, "economy": it.economy.round() as i64,
        "security": rounded(it.security), "politics": rounded(it.politics),
        "regard": rounded(town.standing(faction)), "doors_closed": town.doors_closed(faction),
    });
    for (service, reach) in town.spec.services.keys().zip(&it.services) {
        row[format!("service_{service}")] = rounded(*reach).into();
    }
    for other in town.faction_ids() {
        row[format!("toward_{}", town[other].key)] = rounded(town.alignment(faction, other)).into();
    }
    row
}

fn day(day: &settlement::Day) -> Value {
    let mut row = json!({
        "day": day.day, "people": day.people, "meetings": day.meetings,
        "formal": day.formal.round() as i64, "black": day.black.round() as i64,
        "grievance": rounded(day.grievance), "defections": day.defections, "skirmishes": day.skirmishes,
        "casualties": day.casualties, "sustains": day.sustainability.sustains,
    });
    for (part, value) in day.sustainability.parts() {
        row[part.replace('-', "_")] = rounded(value).into();
    }
    row
}
