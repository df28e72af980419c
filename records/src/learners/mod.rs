//! Learners and what they have done, in one SQLite file; `docs/records.md` describes it.
//!
//! Any number of [`Store`]s, in any number of processes, may have the same folder open.

mod consent;
mod corrections;
pub(crate) mod database;
pub(crate) mod erasing;
pub(crate) mod filing;
pub(crate) mod notes;
mod people;
mod progress;
mod roster;
mod sessions;
mod suggestion;
pub(crate) mod teaching;
#[cfg(test)]
pub(crate) mod tests;

use std::io;
use std::path::{Path, PathBuf};

use rusqlite::Connection;

pub use consent::{Consent, Data};
pub use corrections::{Assessment, Author, Change, Correction};
pub use database::{FILE_NAME, FORMAT};
pub use erasing::{Erased, digest_of};
pub use filing::Sitting;
pub use notes::Note;
pub use people::{Group, Learner, Profile};
pub use progress::ProgressPoint;
pub use roster::{Imported, read_roster};
pub use sessions::{Filed, Purpose, State, Whose};
pub use suggestion::{Offer, Suggestion};
pub use teaching::{MOST_DEMONSTRATIONS, Source, Teammate, Worth};

pub use crate::clock::date_and_time;

/// Ids are never used again, but differ between rooms.
pub type LearnerId = i64;
pub type SessionId = i64;

/// The folder of recordings, inside the home folder.
pub const RECORDINGS: &str = "recordings";

pub struct Store {
    pub(crate) db: Connection,
    pub(crate) home: PathBuf,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// What was asked for can't be done, and nothing has changed.
    #[error("{0}")]
    Refused(String),
    #[error("{0}")]
    NotFound(String),
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: io::Error },
    #[error("the learners' records: {0}")]
    Database(#[from] rusqlite::Error),
    #[error("the learners' records: {0}")]
    Json(#[from] serde_json::Error),
}

pub type Result<T> = std::result::Result<T, Error>;

impl Store {
    /// Opens the records in a home folder, and makes both if need be. It files sessions that were killed and
    /// recordings that it doesn't know, and erases what is past the retention period.
    pub fn open(home: &Path) -> Result<Store> {
        let store = Store::open_as_it_is(home)?;
        store.tidy()?;
        Ok(store)
    }

    /// Opens the records with no tidying, which is quicker.
    pub fn open_as_it_is(home: &Path) -> Result<Store> {
        database::make_folder(home)?;
        let home = home.canonicalize().map_err(Error::at(home))?;
        Ok(Store { db: database::open(&home.join(FILE_NAME))?, home })
    }

    /// What [`Store::open`] does, for a process that keeps the store open for long.
    pub fn tidy(&self) -> Result<()> {
        crate::backup::sweep(&self.home);
        crate::backup::sweep(&self.home.join(RECORDINGS));
        self.file_abandoned()?;
        self.file_strays()?;
        self.apply_retention().map(drop)
    }

    pub fn home(&self) -> &Path {
        &self.home
    }
}

impl Error {
    pub(crate) fn at(path: &Path) -> impl Fn(io::Error) -> Error {
        move |cause| Error::File { path: path.to_owned(), cause }
    }
}

pub(crate) fn refuse<T>(why: impl Into<String>) -> Result<T> {
    Err(Error::Refused(why.into()))
}
