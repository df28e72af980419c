//! The sessions that teammates are learned from, and those that are marked as good or poor examples.

use imitation::Demonstration;
use rusqlite::{Params, params};
use serde::{Deserialize, Serialize};

use super::database::{new_uid, word, word_in};
use super::{Data, Error, Filed, Result, SessionId, State, Store, refuse};
use crate::Recording;
use crate::clock::now;

/// For one teammate, or among one scenario's examples. Learning takes longer with each.
pub const MOST_DEMONSTRATIONS: usize = 200;
const LONGEST_NAME: usize = 40;
pub(crate) const DROP_UNUSED: &str = "DELETE FROM main.demonstrations WHERE session NOT IN
    (SELECT session FROM main.teachings UNION SELECT session FROM main.examples WHERE worth NOT NULL)";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Worth {
    Good,
    Poor,
}

/// A session that is learned from.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Source {
    #[serde(flatten)]
    pub filed: Filed,
    /// Its learner has taken back their consent, so it is not used.
    pub is_withheld: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Teammate {
    pub name: String,
    pub sessions: Vec<Source>,
}

impl Store {
    /// Adds recordings to what a teammate is learned from, or puts them in its place: all of them, or none.
    /// `taken` are names that mean something else already.
    pub fn teach(
        &self,
        name: &str,
        recordings: &[&Recording],
        replaces: bool,
        taken: &[String],
    ) -> Result<Teammate> {
        check_name(name, taken)?;
        self.admitting(recordings, |sessions| {
            if replaces {
                self.drop_teachings(name)?;
            }
            for session in sessions {
                let statement = "INSERT OR IGNORE INTO teachings VALUES (?1, ?2, ?3)";
                self.run(statement, params![new_uid()?, name, session.id])?;
            }
            let teammate =
                self.teammate(name)?.ok_or_else(|| Error::Refused("give at least one recording".into()))?;
            if teammate.sessions.len() > MOST_DEMONSTRATIONS {
                return refuse(format!("a teammate is learned from at most {MOST_DEMONSTRATIONS} sessions"));
            }
            Ok(teammate)
        })
    }

    /// The recordings stay.
    pub fn forget_teammate(&self, name: &str) -> Result<()> {
        self.together(|| match self.drop_teachings(name)? {
            0 => Err(Error::NotFound(format!("there is no teammate called `{name}`"))),
            _ => self.run(DROP_UNUSED, []).map(drop),
        })
    }

    pub fn teammate(&self, name: &str) -> Result<Option<Teammate>> {
        let sessions =
            self.sources("sessions.id IN (SELECT session FROM teachings WHERE teammate = ?1)", [name])?;
        Ok((!sessions.is_empty()).then(|| Teammate { name: name.to_owned(), sessions }))
    }

    pub fn teammates(&self) -> Result<Vec<Teammate>> {
        let names: Vec<String> =
            self.column("SELECT DISTINCT teammate FROM teachings ORDER BY teammate", [])?;
        names.iter().filter_map(|name| self.teammate(name).transpose()).collect()
    }

    /// What the teammate of a simulated learner's type, such as `NAME:voice`, is learned from. Empty if there is none.
    pub fn shown_to(&self, kind: &str) -> Result<Vec<Demonstration>> {
        let name = kind.split_once(':').map_or(kind, |(name, _)| name);
        let Some(teammate) = self.teammate(name)? else { return Ok(Vec::new()) };
        let shown = self.demonstrations(&teammate.sessions)?;
        if shown.is_empty() {
            return refuse(format!("everyone whom `{name}` was learned from has taken back their consent"));
        }
        Ok(shown)
    }

    /// Marks all of them, or none.
    pub fn mark(&self, recordings: &[&Recording], worth: Worth) -> Result<Vec<Filed>> {
        self.admitting(recordings, |sessions| {
            for filed in &sessions {
                self.set_worth(filed.id, Some(word(worth)))?;
            }
            for filed in &sessions {
                if self.examples(Some(&filed.scenario), worth)?.len() > MOST_DEMONSTRATIONS {
                    let worth = word(worth);
                    return refuse(format!("a scenario has at most {MOST_DEMONSTRATIONS} {worth} examples"));
                }
            }
            Ok(sessions)
        })
    }

    /// False if it had no mark.
    pub fn unmark(&self, session: SessionId) -> Result<bool> {
        self.together(|| {
            let had_one = self.worth(session)?.is_some();
            if had_one {
                self.set_worth(session, None)?;
                self.run(DROP_UNUSED, [])?;
            }
            Ok(had_one)
        })
    }

    pub fn worth(&self, session: SessionId) -> Result<Option<Worth>> {
        let query = "SELECT worth FROM examples WHERE session = ?1 AND worth NOT NULL";
        Ok(self.rows(query, [session], |row| word_in(row, 0))?.pop())
    }

    /// Of one scenario, or of all.
    pub fn examples(&self, scenario: Option<&str>, worth: Worth) -> Result<Vec<Source>> {
        let condition =
            "coalesce(scenario = ?1, 1) AND sessions.id IN (SELECT session FROM examples WHERE worth = ?2)";
        self.sources(condition, params![scenario, word(worth)])
    }

    /// Less those that are withheld, and any act that was disputed.
    pub fn demonstrations(&self, sources: &[Source]) -> Result<Vec<Demonstration>> {
        let mut all = Vec::new();
        for id in sources.iter().filter(|source| !source.is_withheld).map(|source| source.filed.id) {
            let query =
                "SELECT demonstration ->> 'format', demonstration FROM demonstrations WHERE session = ?1";
            for (format, json) in self.rows::<(u32, String)>(query, [id], |row| row.try_into())? {
                if format > imitation::FORMAT {
                    return refuse(format!(
                        "what was learned from session {id} is in format {format}, and the newest known is {}; use a newer release",
                        imitation::FORMAT
                    ));
                }
                let (mut shown, corrections): (Demonstration, _) =
                    (serde_json::from_str(&json)?, self.corrections(id)?);
                shown.strike_out(|t| corrections.iter().any(|correction| correction.is_of_signal(t)));
                shown.source = format!("session {id}");
                all.push(shown);
            }
        }
        Ok(all)
    }

    /// In an order that is the same in every copy of the records, so that the same is learned.
    fn sources(&self, condition: &str, values: impl Params) -> Result<Vec<Source>> {
        let all = self
            .sessions_where(&format!("{condition} ORDER BY scenario, seed, started, sessions.uid"), values)?;
        all.into_iter().map(|filed| Ok(Source { is_withheld: !self.may_teach(&filed)?, filed })).collect()
    }

    fn may_teach(&self, filed: &Filed) -> Result<bool> {
        filed.learner.map_or(Ok(true), |id| Ok(self.learner(id)?.consent.allows(Data::Teaching)))
    }

    /// Files recordings and keeps their demonstrations, together with whatever is then done with their sessions.
    fn admitting<T>(
        &self,
        recordings: &[&Recording],
        then: impl FnOnce(Vec<Filed>) -> Result<T>,
    ) -> Result<T> {
        // Watching them is slow, and must not keep others from the records.
        let watch = |it: &&Recording| it.demonstration().or_else(|error| refuse(error.to_string()));
        let shown: Vec<Demonstration> = recordings.iter().map(watch).collect::<Result<_>>()?;
        self.together(|| {
            let mut sessions: Vec<Filed> = Vec::new();
            for (recording, shown) in recordings.iter().zip(&shown) {
                let filed = self.admit(recording)?;
                let values = params![filed.id, serde_json::to_string(shown)?];
                self.run("INSERT OR REPLACE INTO demonstrations VALUES (?1, ?2)", values)?;
                sessions.extend(sessions.iter().all(|known| known.id != filed.id).then_some(filed));
            }
            let result = then(sessions)?;
            self.run(DROP_UNUSED, [])?;
            Ok(result)
        })
    }

    fn admit(&self, recording: &Recording) -> Result<Filed> {
        let (path, heading) = (recording.path(), &recording.heading);
        let refuse = |why: String| refuse(format!("{}: {why}", path.display()));
        if !self.column::<i64>("SELECT 1 FROM erased WHERE uid = ?1", [&heading.id])?.is_empty() {
            return refuse("this session was erased, so nothing may be learned from a copy of it".into());
        }
        let filed = self.file_recording(path, recording)?;
        match (filed.learner, &heading.learner) {
            _ if filed.state == State::Playing => refuse("it is still being played".into()),
            (None, Some(code)) => refuse(format!(
                "it is of participant {code}, and is not on file here as theirs, so their consent is not known; \
                 merge their room's backup, or add them and move the session to them"
            )),
            (Some(learner), _) if !self.may_teach(&filed)? => {
                let profile = self.learner(learner)?.profile;
                refuse(format!(
                    "{} has not agreed to have others learn from their sessions; if they do, record it in their profile \
                     in the console, or with `goodstranger learners consent {} --give teaching`",
                    profile.name, profile.code
                ))
            }
            _ => Ok(filed),
        }
    }

    fn set_worth(&self, session: SessionId, worth: Option<String>) -> Result<()> {
        let statement = "INSERT INTO examples VALUES (?1, ?2, ?3)
            ON CONFLICT DO UPDATE SET worth = ?2, at = max(?3, at + 0.001)";
        self.run(statement, params![session, worth, now()]).map(drop)
    }

    fn drop_teachings(&self, name: &str) -> Result<usize> {
        self.run("INSERT OR IGNORE INTO erased SELECT uid FROM teachings WHERE teammate = ?1", [name])?;
        self.run("DELETE FROM teachings WHERE teammate = ?1", [name])
    }
}

impl Teammate {
    /// Whether it has a session of a scenario that it may use.
    pub fn knows(&self, scenario: &str) -> bool {
        self.sessions.iter().any(|source| !source.is_withheld && source.filed.scenario == scenario)
    }
}

fn check_name(name: &str, taken: &[String]) -> Result<()> {
    let is_plain = name.starts_with(char::is_alphanumeric)
        && name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
    if !is_plain || name.chars().count() > LONGEST_NAME {
        return refuse(format!(
            "a teammate's name has up to {LONGEST_NAME} letters, digits, `-` and `_`, and no spaces"
        ));
    } else if taken.iter().any(|other| other.eq_ignore_ascii_case(name)) {
        return refuse(format!("`{name}` is a type of simulated learner already; choose another name"));
    }
    Ok(())
}
