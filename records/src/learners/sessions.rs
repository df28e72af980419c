//! The sessions that are on file.

use std::path::PathBuf;

use rusqlite::{Params, params};
use serde::{Deserialize, Serialize};
use vocabulary::STOPPED;

use super::database::word_in;
use super::{Error, LearnerId, Result, SessionId, Store};
use crate::clock::now;
use crate::{Heading, Played};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Filed {
    pub id: SessionId,
    pub learner: Option<LearnerId>,
    pub learner_name: Option<String>,
    pub scenario: String,
    pub title: String,
    pub seed: u64,
    pub strategy: Option<String>,
    pub purpose: Purpose,
    pub state: State,
    pub started_unix_s: f64,
    pub duration_s: f64,
    /// Only a complete session has one.
    pub outcome: Option<String>,
    pub recording: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    /// A person's own attempt.
    #[default]
    Practice,
    /// Going back to a moment, knowing what comes next.
    Retry,
    Demonstration,
    Simulated,
    /// Its inputs were run again under other conditions.
    WhatIf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Playing,
    /// It reached an outcome, which may be `stopped`.
    Complete,
    /// The program was killed, or the power failed.
    Incomplete,
}

#[derive(Clone, Copy, Debug)]
pub enum Whose<'a> {
    Everyone,
    Learner(LearnerId),
    Group(&'a str),
    /// Those that are filed under no learner.
    Nobody,
}

impl Purpose {
    pub fn of(played: &Played) -> Purpose {
        match played {
            Played::Live | Played::Files => Purpose::Practice,
            Played::Retry { .. } => Purpose::Retry,
            Played::Demonstration => Purpose::Demonstration,
            Played::Simulated { .. } => Purpose::Simulated,
            Played::WhatIf { .. } | Played::Other => Purpose::WhatIf,
        }
    }

    /// Whether it is the learner's own attempt. A simulated one is filed under a name only on request, to stand for them.
    pub fn is_their_own(self) -> bool {
        matches!(self, Purpose::Practice | Purpose::Simulated)
    }
}

impl Filed {
    /// Why it says nothing of the learner's skills, if it doesn't, in words that follow "because".
    pub fn why_no_evidence(&self) -> Option<&'static str> {
        match (self.purpose, self.state) {
            (Purpose::Retry, _) => Some("it was a retry"),
            (Purpose::Demonstration, _) => Some("it was a demonstration"),
            (Purpose::WhatIf, _) => Some("it was run again from a recording"),
            (_, State::Playing) => Some("it is still being played"),
            (_, State::Incomplete) => Some("it is incomplete"),
            _ => (self.outcome.as_deref() == Some(STOPPED)).then_some("it was stopped"),
        }
    }
}

impl Store {
    pub fn session(&self, id: SessionId) -> Result<Filed> {
        let found = self.sessions_where("sessions.id = ?1", [id])?.pop();
        found.ok_or_else(|| Error::NotFound(format!("there is no session number {id}")))
    }

    /// Newest first.
    pub fn sessions(&self, whose: Whose, skip: u32, most: u32) -> Result<Vec<Filed>> {
        let (condition, value): (_, rusqlite::types::Value) = match whose {
            Whose::Everyone => ("?1", 1.into()),
            Whose::Learner(id) => ("learner = ?1", id.into()),
            Whose::Group(name) => ("group_name = ?1", name.to_owned().into()),
            Whose::Nobody => ("learner IS ?1", rusqlite::types::Value::Null),
        };
        let query = format!("{condition} ORDER BY started DESC, sessions.id DESC LIMIT ?2 OFFSET ?3");
        self.sessions_where(&query, params![value, most, skip])
    }

    /// The session that a recording is of, wherever the file has been moved or copied to.
    pub fn session_of(&self, heading: &Heading) -> Result<Option<Filed>> {
        self.session_with_uid(&heading.id)
    }

    /// By the id in its recording's heading.
    pub fn session_with_uid(&self, uid: &str) -> Result<Option<Filed>> {
        Ok(self.sessions_where("sessions.uid = ?1", [uid])?.pop())
    }

    /// Files a session under another learner, or under nobody.
    pub fn move_session(&self, id: SessionId, to: Option<LearnerId>) -> Result<()> {
        self.together(|| {
            let from = self.session(id)?.learner;
            to.map(|to| self.learner(to)).transpose()?;
            self.run("UPDATE sessions SET learner = ?2, moved = ?3 WHERE id = ?1", params![id, to, now()])?;
            self.refresh_skills(from)?;
            self.refresh_skills(to)
        })
    }

    pub(crate) fn sessions_where(&self, condition: &str, values: impl Params) -> Result<Vec<Filed>> {
        let query = format!(
            "SELECT sessions.id, learner, name, scenario, title, seed, strategy, purpose, state, started,
                duration_s, outcome, recording
             FROM sessions LEFT JOIN learners ON learners.id = learner WHERE {condition}"
        );
        self.rows(&query, values, |row| {
            Ok(Filed {
                id: row.get(0)?,
                learner: row.get(1)?,
                learner_name: row.get(2)?,
                scenario: row.get(3)?,
                title: row.get(4)?,
                seed: row.get::<_, String>(5)?.parse().unwrap_or_default(),
                strategy: row.get(6)?,
                purpose: word_in(row, 7)?,
                state: word_in(row, 8)?,
                started_unix_s: row.get(9)?,
                duration_s: row.get(10)?,
                outcome: row.get(11)?,
                recording: row.get::<_, Option<String>>(12)?.map(|path| self.home.join(path)),
            })
        })
    }
}
