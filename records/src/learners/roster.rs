//! Reads a list of learners from a CSV file, as spreadsheets save it.

use std::collections::BTreeMap;

use serde::Serialize;
use vocabulary::lesson::{Abilities, Intensity};

use super::people::{fold, is_drawn, tidy};
use super::{Error, Learner, Profile, Result, Store, refuse};

/// How far down the header may be, below titles and empty rows.
const TITLE_ROWS: usize = 20;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Imported {
    pub added: usize,
    pub changed: usize,
    pub unchanged: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Name,
    First,
    Last,
    Code,
    Group,
    Abilities,
    Intensity,
}

/// A row's line in the file, and its cells.
type Row = (u64, Vec<String>);

impl Store {
    /// All of the roster or none. A learner who is on file, by code or else by name and group, is updated with
    /// what the roster says of them. `group` is for those to whom it gives none.
    pub fn import_roster(&self, bytes: &[u8], group: Option<&str>) -> Result<Imported> {
        let rows = read_roster(bytes)?;
        let mut counts = BTreeMap::<String, usize>::new();
        rows.iter().for_each(|(_, profile)| *counts.entry(fold(&profile.name)).or_default() += 1);
        self.together(|| {
            let mut imported = Imported::default();
            for (line, profile) in &rows {
                let is_only_one = counts[&fold(&profile.name)] == 1;
                let profile =
                    Profile { group: profile.group.clone().or(group.map(str::to_owned)), ..profile.clone() };
                self.import(&profile, is_only_one, &mut imported).map_err(on_line(*line))?;
            }
            Ok(imported)
        })
    }

    fn import(&self, profile: &Profile, is_only_one: bool, imported: &mut Imported) -> Result<()> {
        let profile = self.tidied(profile)?;
        let Some(Learner { id, profile: old, .. }) = self.same_learner(&profile, is_only_one)? else {
            imported.added += 1;
            return self.add_learner(&profile).map(drop);
        };
        if !profile.name.is_empty() && old.name != old.code && fold(&old.name) != fold(&profile.name) {
            return refuse(format!("the code {} is {}'s", old.code, old.name));
        }
        // A roster can add to a profile, but what a learner has said of their own needs is never undone by one.
        let (mut abilities, mut listed) = (old.abilities, profile.abilities);
        abilities.named().into_iter().zip(listed.named()).for_each(|((_, has), (_, listed))| *has |= *listed);
        let new = Profile {
            name: if profile.name.is_empty() { old.name.clone() } else { profile.name },
            code: if profile.code.is_empty() { old.code.clone() } else { profile.code },
            group: profile.group.or(old.group.clone()),
            abilities,
            intensity: profile.intensity.min(old.intensity),
        };
        if new == old {
            imported.unchanged += 1;
            return Ok(());
        }
        imported.changed += 1;
        self.change_learner(id, &new).map(drop)
    }

    /// `is_only_one`: nobody else in the roster has their name.
    fn same_learner(&self, profile: &Profile, is_only_one: bool) -> Result<Option<Learner>> {
        if let Some(learner) = self.learner_with_code(&profile.code)? {
            return Ok(Some(learner));
        }
        let mut namesakes = self.namesakes(profile)?;
        // Someone who played before the roster came has no group yet, and a code that nobody chose.
        if namesakes.is_empty() && is_only_one {
            namesakes = self.namesakes(&Profile { group: None, ..profile.clone() })?;
        }
        namesakes.retain(|it| profile.code.is_empty() || (is_only_one && is_drawn(&it.profile.code)));
        if namesakes.len() > 1 {
            return refuse(format!("several learners are called {}; give their codes", profile.name));
        }
        Ok(namesakes.pop())
    }
}

/// Each learner with their line in the file.
pub fn read_roster(bytes: &[u8]) -> Result<Vec<(u64, Profile)>> {
    let Some(text) = vocabulary::text::decode(bytes) else {
        return refuse("this is not a text file; in the spreadsheet, save it as CSV");
    };
    // The right delimiter is the one that finds the most columns that we know.
    let tables = b"|\t;,".map(|delimiter| rows(&text, delimiter));
    let headers =
        tables.iter().flat_map(|rows| (0..rows.len().min(TITLE_ROWS)).rev().map(move |at| &rows[at..]));
    let headers = headers.map(|rows| (rows, rows[0].1.iter().map(|cell| column(cell)).collect::<Vec<_>>()));
    let names_someone = |columns: &[Option<Column>]| {
        [Column::Name, Column::First, Column::Last, Column::Code]
            .iter()
            .any(|it| columns.contains(&Some(*it)))
    };
    let best = headers.filter(|(_, columns)| names_someone(columns));
    let Some((rows, columns)) = best.max_by_key(|(_, columns)| columns.iter().flatten().count()) else {
        return refuse("no row of headings was found; the roster needs a column headed `name` or `code`");
    };
    let mut learners: Vec<(u64, Profile)> = Vec::new();
    let mut lines_by_name = BTreeMap::<(String, Option<String>), u64>::new();
    let mut lines_by_code = BTreeMap::<String, u64>::new();
    let width = columns.len();
    for (line, cells) in rows[1..].iter().filter(|(_, cells)| *cells != rows[0].1) {
        if cells.iter().skip(width).any(|cell| !cell.is_empty()) {
            return refuse(format!(
                "line {line}: it has more cells than there are headings; put a name with a comma in quotes"
            ));
        }
        let Some(profile) = profile(&columns, cells).map_err(on_line(*line))? else { continue };
        let by_name = *lines_by_name.entry((fold(&profile.name), profile.group.clone())).or_insert(*line);
        let by_code = *lines_by_code.entry(fold(&profile.code)).or_insert(*line);
        let first = if profile.code.is_empty() { by_name } else { by_code };
        if first != *line {
            return refuse(format!(
                "line {line}: this learner is on line {first} too; give each person a code of their own"
            ));
        }
        learners.push((*line, profile));
    }
    if learners.is_empty() { refuse("the roster has headings, and no learners") } else { Ok(learners) }
}

fn rows(text: &str, delimiter: u8) -> Vec<Row> {
    let mut reader = csv::ReaderBuilder::new();
    let reader = reader.delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let row = |record: csv::StringRecord| {
        let line = record.position().map_or(0, csv::Position::line);
        (line, record.iter().map(cell).collect())
    };
    reader.into_records().flatten().map(row).collect()
}

/// Spreadsheets write `="007"` to keep leading zeros, and people put a space before a quote.
fn cell(text: &str) -> String {
    let text = tidy(text);
    let quoted =
        text.strip_prefix('=').unwrap_or(&text).strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    quoted.filter(|inner| !inner.contains('"')).unwrap_or(&text).to_owned()
}

fn column(heading: &str) -> Option<Column> {
    let word: String = heading.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect();
    Some(match word.as_str() {
        "name" | "fullname" | "learner" | "learnername" | "student" | "studentname" | "participantname" => {
            Column::Name
        }
        "first" | "firstname" | "givenname" | "forename" => Column::First,
        "last" | "lastname" | "surname" | "familyname" => Column::Last,
        "code" | "id" | "participant" | "participantcode" | "participantid" | "studentid" => Column::Code,
        "group" | "class" | "cohort" | "team" | "section" => Column::Group,
        "abilities" | "ability" | "abilityprofile" => Column::Abilities,
        "intensity" | "ceiling" => Column::Intensity,
        _ => return None,
    })
}

/// None for a row that names nobody, such as a line of dashes.
fn profile(columns: &[Option<Column>], cells: &[String]) -> Result<Option<Profile>> {
    let cell = |wanted| {
        let place = columns.iter().position(|column| *column == Some(wanted));
        place.and_then(|place| cells.get(place)).map_or("", String::as_str)
    };
    let (first, last) = (cell(Column::First), cell(Column::Last));
    let name = match cell(Column::Name) {
        // Beside a column of surnames, "name" means the first name.
        name if !name.is_empty() && first.is_empty() && !name.contains(last) => format!("{name} {last}"),
        "" => format!("{first} {last}"),
        name => name.to_owned(),
    };
    if !name.chars().chain(cell(Column::Code).chars()).any(char::is_alphanumeric) {
        return Ok(None);
    }
    let profile = Profile {
        name,
        code: cell(Column::Code).to_owned(),
        group: Some(cell(Column::Group).to_owned()),
        abilities: Profile::abilities_from(cell(Column::Abilities))?,
        intensity: Profile::intensity_from(cell(Column::Intensity))?,
    };
    profile.tidied().map(Some)
}

impl Profile {
    /// From a list such as "seated, hard of hearing", or "none".
    pub fn abilities_from(text: &str) -> Result<Abilities> {
        let mut abilities = Abilities::default();
        for listed in text.split([',', ';', '|', '+', '/']).map(str::trim) {
            let word = listed.to_lowercase().replace([' ', '-'], "_");
            let mut named = abilities.named();
            match named.iter_mut().find(|(name, _)| *name == word) {
                Some((_, has)) => **has = true,
                None if ["", "_", "none"].contains(&word.as_str()) => {}
                None => {
                    let known = named.map(|(name, _)| name).join(", ");
                    return refuse(format!("`{listed}` is not in an ability profile; choose from: {known}"));
                }
            }
        }
        Ok(abilities)
    }

    /// Nothing means no ceiling.
    pub fn intensity_from(text: &str) -> Result<Intensity> {
        match Intensity::NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim())) {
            Some((_, intensity)) => Ok(*intensity),
            None if text.trim().is_empty() => Ok(Intensity::default()),
            None => refuse(format!("`{text}` is not an intensity; choose gentle, moderate or full")),
        }
    }
}

fn on_line(line: u64) -> impl Fn(Error) -> Error {
    move |error| match error {
        Error::Refused(why) => Error::Refused(format!("line {line}: {why}")),
        other => other,
    }
}
