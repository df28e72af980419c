//! A coach's notes on a session.

use rusqlite::params;
use serde::{Deserialize, Serialize};

use super::database::new_uid;
use super::{Error, Result, SessionId, Store, refuse};
use crate::clock::now;

const LONGEST_TEXT: usize = 10_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub id: i64,
    pub at_unix_s: f64,
    /// The moment of the session that it is about, if it is about one.
    pub t: Option<f64>,
    pub text: String,
}

impl Store {
    pub fn add_note(&self, session: SessionId, t: Option<f64>, text: &str) -> Result<()> {
        let text = checked_text(text)?;
        if text.is_empty() {
            return refuse("the note is empty");
        } else if t.is_some_and(|t| !t.is_finite() || t < 0.0) {
            return refuse("that is no time in the session");
        }
        self.together(|| {
            self.session(session)?;
            let statement = "INSERT INTO notes (uid, session, at, t, text) VALUES (?1, ?2, ?3, ?4, ?5)";
            self.run(statement, params![new_uid()?, session, now(), t, text]).map(drop)
        })
    }

    /// Those about the whole session, and then the rest by their moment.
    pub fn notes(&self, session: SessionId) -> Result<Vec<Note>> {
        self.rows("SELECT id, at, t, text FROM notes WHERE session = ?1 ORDER BY t, at", [session], |row| {
            Ok(Note { id: row.get(0)?, at_unix_s: row.get(1)?, t: row.get(2)?, text: row.get(3)? })
        })
    }

    pub fn remove_note(&self, session: SessionId, id: i64) -> Result<()> {
        self.together(|| self.remove_from_session("note", session, id))
    }

    pub(super) fn remove_from_session(&self, what: &str, session: SessionId, id: i64) -> Result<()> {
        let chosen = format!("FROM {what}s WHERE session = ?1 AND id = ?2");
        self.run(&format!("INSERT OR IGNORE INTO erased SELECT uid {chosen}"), [session, id])?;
        match self.run(&format!("DELETE {chosen}"), [session, id])? {
            0 => Err(Error::NotFound(format!("the session has no {what} number {id}"))),
            _ => Ok(()),
        }
    }
}

pub(crate) fn checked_text(text: &str) -> Result<String> {
    if text.chars().count() > LONGEST_TEXT {
        return refuse(format!("the text may have at most {LONGEST_TEXT} characters"));
    }
    Ok(text.trim().chars().filter(|c| !c.is_control() || matches!(c, '\n' | '\t')).collect())
}
