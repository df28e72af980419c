//! Opens and migrates the database, and moves values in and out of it.

use std::path::Path;
use std::time::Duration;

use rusqlite::types::Type;
use rusqlite::{Connection, ErrorCode, Params, Row, Transaction, TransactionBehavior};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Error, Result, Store, refuse};

pub const FILE_NAME: &str = "learners.db";
/// One for each format, in order. A released one is never edited.
const MIGRATIONS: [&str; 2] = [include_str!("migrations/1.sql"), include_str!("migrations/2.sql")];
pub const FORMAT: u32 = MIGRATIONS.len() as u32;
/// "GStr", which tells our databases from others'.
const APPLICATION_ID: u32 = 0x4753_7472;
/// How long to wait for another process. Only a backup or a merge takes seconds.
const PATIENCE: Duration = Duration::from_secs(60);

pub(crate) fn open(path: &Path) -> Result<Connection> {
    // SQLite would make it readable by everyone. Its journal takes the same mode. A file that exists is
    // left alone, since closing it would drop this process's locks on it.
    match crate::private::file().write(true).create_new(true).open(path) {
        Err(error) if error.kind() != std::io::ErrorKind::AlreadyExists => {
            return Err(Error::at(path)(error));
        }
        _ => {}
    }
    let db = Connection::open(path)?;
    db.busy_timeout(PATIENCE)?;
    match migrate(&db, path) {
        Err(Error::Database(error)) if is_damage(&error) => refuse(format!(
            "{}: the learners' records are damaged ({error}); move the file away, and restore a backup",
            path.display()
        )),
        result => result.map(|()| db),
    }
}

fn is_damage(error: &rusqlite::Error) -> bool {
    matches!(error.sqlite_error_code(), Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt))
}

fn migrate(db: &Connection, path: &Path) -> Result<()> {
    // The journal is the default kind, which is deleted after each change. A write-ahead log would keep
    // copies of what was erased, and so would temporary files.
    db.execute_batch("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY")?;
    if format_of(db, path)? == FORMAT {
        return Ok(());
    }
    let transaction = Transaction::new_unchecked(db, TransactionBehavior::Immediate)?;
    // Another process may have got there first.
    for migration in &MIGRATIONS[format_of(db, path)? as usize..] {
        db.execute_batch(migration)?;
    }
    db.execute_batch(&format!("PRAGMA user_version = {FORMAT}; PRAGMA application_id = {APPLICATION_ID}"))?;
    Ok(transaction.commit()?)
}

fn format_of(db: &Connection, path: &Path) -> Result<u32> {
    let query = "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_schema)
                 FROM pragma_user_version, pragma_application_id";
    let (format, owner, tables): (i64, i64, i64) = db.query_row(query, [], |row| row.try_into())?;
    if (tables > 0 && owner != i64::from(APPLICATION_ID)) || format < 0 {
        return refuse(format!("{}: this is another program's database", path.display()));
    } else if format > i64::from(FORMAT) {
        return refuse(format!(
            "{}: the records are in format {format}, and the newest known is {FORMAT}; use a newer release",
            path.display()
        ));
    }
    Ok(format as u32)
}

impl Store {
    /// Makes some changes together or not at all. Calls may be nested.
    pub fn together<T>(&self, change: impl FnOnce() -> Result<T>) -> Result<T> {
        if !self.db.is_autocommit() {
            return change();
        }
        // Immediate, for a reader that turns writer can't wait for another.
        let transaction = Transaction::new_unchecked(&self.db, TransactionBehavior::Immediate)?;
        let result = change()?;
        transaction.commit()?;
        Ok(result)
    }

    pub(crate) fn rows<T>(
        &self,
        query: &str,
        values: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        Ok(self.db.prepare_cached(query)?.query_map(values, read)?.collect::<rusqlite::Result<_>>()?)
    }

    /// The first column of each row.
    pub(crate) fn column<T: rusqlite::types::FromSql>(
        &self,
        query: &str,
        values: impl Params,
    ) -> Result<Vec<T>> {
        self.rows(query, values, |row| row.get(0))
    }

    /// Returns how many rows changed.
    pub(crate) fn run(&self, statement: &str, values: impl Params) -> Result<usize> {
        Ok(self.db.prepare_cached(statement)?.execute(values)?)
    }
}

pub(crate) fn json_in<T: DeserializeOwned>(row: &Row, column: usize) -> rusqlite::Result<T> {
    serde_json::from_str(&row.get::<_, String>(column)?).map_err(|error| unreadable(column, error))
}

/// A plain enum, from the word that serde calls it by.
pub(crate) fn word_in<T: DeserializeOwned>(row: &Row, column: usize) -> rusqlite::Result<T> {
    serde_json::from_value(row.get::<_, String>(column)?.into()).map_err(|error| unreadable(column, error))
}

/// The name that JSON has for a variant without fields.
pub(crate) fn word(value: impl Serialize) -> String {
    serde_json::to_value(value).ok().and_then(|value| value.as_str().map(str::to_owned)).unwrap_or_default()
}

fn unreadable(column: usize, error: serde_json::Error) -> rusqlite::Error {
    rusqlite::Error::FromSqlConversionFailure(column, Type::Text, Box::new(error))
}

pub(crate) fn random<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).or_else(|error| refuse(format!("there are no random numbers: {error}")))?;
    Ok(bytes)
}

pub(crate) fn new_uid() -> Result<String> {
    Ok(hexadecimal(&random::<16>()?))
}

pub(crate) fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

pub(crate) fn make_folder(folder: &Path) -> Result<()> {
    crate::private::create_folder(folder).map_err(Error::at(folder))
}
