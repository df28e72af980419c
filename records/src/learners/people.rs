//! Who the learners are.

use rusqlite::{Params, Row, params};
use serde::Serialize;
use unicode_normalization::UnicodeNormalization;
use vocabulary::diagnostic::nearest;
use vocabulary::lesson::{Abilities, Intensity, LearnerModel};

use super::database::{json_in, new_uid, random, word, word_in};
use super::{Consent, Error, LearnerId, Result, Store, refuse};
use crate::clock::now;

const LONGEST_NAME: usize = 100;
const LONGEST_CODE: usize = 40;
const CODE_PREFIX: &str = "P-";
const CODE_LENGTH: usize = 6;
/// No vowels, so that no code is a word, and nothing that is mistaken for something else.
const CODE_LETTERS: &[u8] = b"23456789BCDFGHJKMNPQRSTVWXZ";

/// What can be changed about a learner.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Profile {
    /// If it is empty, they go by their code alone.
    pub name: String,
    /// Stands for them in research data. If it is empty, one is drawn.
    pub code: String,
    pub group: Option<String>,
    pub abilities: Abilities,
    /// The most that a scene may come to.
    pub intensity: Intensity,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Learner {
    pub id: LearnerId,
    #[serde(flatten)]
    pub profile: Profile,
    pub consent: Consent,
    pub skills: LearnerModel,
    pub sessions: u32,
    pub last_played_unix_s: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Group {
    pub name: String,
    pub learners: u32,
}

impl Profile {
    pub fn named(name: &str) -> Profile {
        Profile { name: name.to_owned(), ..Profile::default() }
    }

    pub(super) fn tidied(&self) -> Result<Profile> {
        let group = self.group.as_deref().map(tidy).filter(|group| !group.is_empty());
        let tidied = Profile { name: tidy(&self.name), code: tidy(&self.code), group, ..self.clone() };
        if tidied.name.is_empty() && tidied.code.is_empty() {
            return refuse("a learner needs a name or a participant code");
        } else if [Some(&tidied.name), tidied.group.as_ref()]
            .iter()
            .flatten()
            .any(|text| text.chars().count() > LONGEST_NAME)
        {
            return refuse(format!("a name may have at most {LONGEST_NAME} characters"));
        }
        Profile::check_code(&tidied.code).map(|()| tidied)
    }

    /// Codes go into file names and other programs' tables, so they are kept plain.
    pub fn check_code(code: &str) -> Result<()> {
        let is_plain = |c: char| c.is_alphanumeric() || "-_.".contains(c);
        if !code.chars().all(is_plain) || code.starts_with(['-', '.']) || code.chars().count() > LONGEST_CODE
        {
            return refuse(format!(
                "`{code}` can't be a participant code: use up to {LONGEST_CODE} letters and digits, with `-`, `_` or `.` between them"
            ));
        }
        Ok(())
    }
}

impl Store {
    /// Two learners may share a name if they have different groups, or are given codes.
    pub fn add_learner(&self, profile: &Profile) -> Result<Learner> {
        let mut profile = self.tidied(profile)?;
        self.together(|| {
            if profile.code.is_empty() {
                if !self.namesakes(&profile)?.is_empty() {
                    return refuse(format!(
                        "there is a learner called {} already; give this one a code or another group",
                        profile.name
                    ));
                }
                profile.code = self.drawn_code()?;
            }
            self.ensure_free(&profile.code, None)?;
            self.run(
                "INSERT INTO learners (uid, name, folded, code, abilities, intensity, added, changed)
                 VALUES (?1, '', '', ?2, '{}', 'full', ?3, ?3)",
                params![new_uid()?, profile.code, now()],
            )?;
            self.change_learner(self.db.last_insert_rowid(), &profile)
        })
    }

    /// An empty code keeps the one that they have.
    pub fn change_learner(&self, id: LearnerId, profile: &Profile) -> Result<Learner> {
        let Profile { name, code, group, abilities, intensity } = self.tidied(profile)?;
        self.together(|| {
            let code = if code.is_empty() { self.learner(id)?.profile.code } else { code };
            let name = if name.is_empty() { code.clone() } else { name };
            self.ensure_free(&code, Some(id))?;
            self.run(
                "UPDATE learners SET name = ?2, folded = ?3, code = ?4, group_name = ?5, abilities = ?6,
                 intensity = ?7, changed = ?8 WHERE id = ?1",
                params![
                    id,
                    name,
                    fold(&name),
                    code,
                    group,
                    serde_json::to_string(&abilities)?,
                    word(intensity),
                    now()
                ],
            )?;
            self.learner(id)
        })
    }

    pub fn learner(&self, id: LearnerId) -> Result<Learner> {
        self.learners_where("id = ?1", [id])?
            .pop()
            .ok_or_else(|| Error::NotFound("there is no such learner".into()))
    }

    /// Everyone, by name.
    pub fn learners(&self) -> Result<Vec<Learner>> {
        self.learners_where("1", [])
    }

    pub fn learners_in(&self, group: &str) -> Result<Vec<Learner>> {
        self.learners_where("group_name = ?1", [group])
    }

    pub fn groups(&self) -> Result<Vec<Group>> {
        self.rows(
            "SELECT group_name, count(*) FROM learners WHERE group_name NOT NULL
             GROUP BY group_name ORDER BY group_name COLLATE NOCASE",
            [],
            |row| Ok(Group { name: row.get(0)?, learners: row.get(1)? }),
        )
    }

    /// The learner with this code or, failing that, this name, in any case.
    pub fn find_learner(&self, name_or_code: &str) -> Result<Learner> {
        let asked = tidy(name_or_code);
        if let Some(learner) = self.learner_with_code(&asked)? {
            return Ok(learner);
        }
        let mut named = self.learners_where("folded = ?1", [fold(&asked)])?;
        if named.len() > 1 {
            let codes: Vec<&str> = named.iter().map(|learner| learner.profile.code.as_str()).collect();
            return refuse(format!(
                "several learners are called {asked}; give one of their codes: {}",
                codes.join(", ")
            ));
        } else if let Some(learner) = named.pop() {
            return Ok(learner);
        }
        let names: Vec<String> = self.column("SELECT name FROM learners", [])?;
        let hint =
            nearest(&asked, names.iter().map(String::as_str)).map(|near| format!("; did you mean {near}?"));
        Err(Error::NotFound(format!("there is no learner called {asked}{}", hint.unwrap_or_default())))
    }

    /// Also says whether they are new.
    pub fn find_or_add_learner(&self, name_or_code: &str) -> Result<(Learner, bool)> {
        self.together(|| match self.find_learner(name_or_code) {
            Err(Error::NotFound(_)) => Ok((self.add_learner(&Profile::named(name_or_code))?, true)),
            found => Ok((found?, false)),
        })
    }

    pub fn learner_with_code(&self, code: &str) -> Result<Option<Learner>> {
        Ok(self.learners_where("code = ?1", [code])?.pop())
    }

    /// A group that exists keeps its spelling, so that "monday" doesn't begin another.
    pub(super) fn tidied(&self, profile: &Profile) -> Result<Profile> {
        let mut profile = profile.tidied()?;
        if let Some(group) = &mut profile.group {
            let known = self.groups()?.into_iter().find(|known| fold(&known.name) == fold(group));
            *group = known.map_or(group.clone(), |known| known.name);
        }
        Ok(profile)
    }

    /// Those with the same name, in the same group.
    pub(super) fn namesakes(&self, profile: &Profile) -> Result<Vec<Learner>> {
        self.learners_where("folded = ?1 AND group_name IS ?2", params![fold(&profile.name), profile.group])
    }

    pub(super) fn learners_where(&self, condition: &str, values: impl Params) -> Result<Vec<Learner>> {
        // SQLite takes a bare column from the row that `max` chose.
        let query = format!(
            "SELECT id, name, code, group_name, abilities, intensity, skills,
                (SELECT count(*) FROM sessions WHERE learner = learners.id),
                (SELECT max(started) FROM sessions WHERE learner = learners.id),
                (SELECT json_group_object(kind, json(iif(given, 'true', 'false'))) FROM
                    (SELECT kind, given, max(at) FROM consents WHERE learner = learners.id GROUP BY kind))
             FROM learners WHERE {condition} ORDER BY folded, id"
        );
        self.rows(&query, values, learner)
    }

    pub(crate) fn drawn_code(&self) -> Result<String> {
        loop {
            let letter = |byte: u8| char::from(CODE_LETTERS[usize::from(byte) % CODE_LETTERS.len()]);
            let code = format!("{CODE_PREFIX}{}", String::from_iter(random::<CODE_LENGTH>()?.map(letter)));
            if self.learner_with_code(&code)?.is_none() {
                return Ok(code);
            }
        }
    }

    fn ensure_free(&self, code: &str, own: Option<LearnerId>) -> Result<()> {
        match self.learner_with_code(code)? {
            Some(other) if Some(other.id) != own => {
                refuse(format!("the code {code} is {}'s", other.profile.name))
            }
            _ => Ok(()),
        }
    }
}

fn learner(row: &Row) -> rusqlite::Result<Learner> {
    Ok(Learner {
        id: row.get(0)?,
        profile: Profile {
            name: row.get(1)?,
            code: row.get(2)?,
            group: row.get(3)?,
            abilities: json_in(row, 4)?,
            intensity: word_in(row, 5)?,
        },
        skills: json_in(row, 6)?,
        sessions: row.get(7)?,
        last_played_unix_s: row.get(8)?,
        consent: json_in(row, 9)?,
    })
}

pub(super) fn is_drawn(code: &str) -> bool {
    let letters = code.strip_prefix(CODE_PREFIX).unwrap_or_default();
    letters.len() == CODE_LENGTH && letters.bytes().all(|letter| CODE_LETTERS.contains(&letter))
}

/// With single spaces, and nothing that a terminal would act on.
pub(super) fn tidy(text: &str) -> String {
    let is_gap = |c: char| c.is_whitespace() || c.is_control() || matches!(c, '\u{feff}' | '\u{200b}');
    text.split(is_gap).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// Some systems write an accent as a letter of its own, and it is still the same name.
pub(super) fn fold(name: &str) -> String {
    name.nfkc().collect::<String>().to_lowercase()
}
