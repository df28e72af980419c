//! Recordings in other tools' formats; `docs/exports.md` describes each. None of it needs the engine.

mod behaviour;
mod bml;
mod bvh;
mod csv;
mod eaf;
mod lrs;
mod subject;
mod table;
mod xapi;
mod xml;

use std::io::{self, Cursor, Read, Write};
use std::path::{Path, PathBuf};
use std::str::FromStr;

pub use self::bml::block as bml_block;
pub use self::csv::{CODEBOOK, EVENTS};
pub use self::lrs::{RecordStore, Sent};
use self::subject::Subject;
pub use self::table::{Cell, Table, Value};
pub use self::xapi::USUAL_BASE;
use crate::learners::{Correction, Data, SessionId, Store};
use crate::{Cause, Error, Recording};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Csv,
    Eaf,
    Xapi,
    Bvh,
    Bml,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Leaves out every word that was said or typed, all dates, and the recording's own id and name.
    pub anonymous: bool,
    /// A participant code in place of the heading's, for a session that was moved to another learner.
    pub learner: Option<String>,
    /// The session was moved to nobody, so the heading's code is not its learner's.
    pub is_nobodys: bool,
    /// What the learner and the coach have put right since.
    pub corrections: Vec<Correction>,
    /// ELAN: a video of the session to link to.
    pub media: Option<PathBuf>,
    /// xAPI: the address that accounts and activities are named under, in place of [`USUAL_BASE`].
    pub xapi_base: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct File {
    pub name: String,
    pub bytes: Vec<u8>,
}

/// Several for CSV, and one for every other format.
pub fn files(recording: &Recording, format: Format, options: &Options) -> Result<Vec<File>, Error> {
    let subject = Subject::new(recording, options);
    let text = match format {
        Format::Csv => return csv::tables(&subject),
        Format::Eaf => eaf::document(&subject)?,
        Format::Xapi => format!("{:#}\n", serde_json::Value::from(xapi::statements(&subject))),
        Format::Bvh => bvh::motion(&recording.bodies().collect::<Result<Vec<_>, _>>()?),
        Format::Bml => bml::blocks(&subject)?,
    };
    Ok(vec![File { name: format!("{}.{}", subject.stem(), format.extension()), bytes: text.into() }])
}

/// As one file: the tables of CSV are zipped.
pub fn download(recording: &Recording, format: Format, options: &Options) -> Result<File, Error> {
    let mut files = files(recording, format, options)?;
    if format != Format::Csv {
        return Ok(files.remove(0));
    }
    let bytes =
        zipped(&files).map_err(|cause| Error { path: recording.path().to_owned(), cause: cause.into() })?;
    Ok(File { name: format!("{}-csv.zip", Subject::new(recording, options).stem()), bytes })
}

pub fn statements(recording: &Recording, options: &Options) -> Vec<serde_json::Value> {
    xapi::statements(&Subject::new(recording, options))
}

/// What every export calls a session.
pub fn session_id(recording: &Recording, options: &Options) -> String {
    subject::id_of(recording, options)
}

/// Refuses a recording, a database and a backup, none of which could be made again.
pub fn ensure_replaceable(path: &Path) -> Result<(), Error> {
    let cause = if Recording::is_at(path) {
        Cause::WouldOverwrite
    } else if path.is_file() && (is_database(path) || crate::backup::is_at(path)) {
        Cause::WouldOverwriteRecords
    } else {
        return Ok(());
    };
    Err(Error { path: path.to_owned(), cause })
}

fn is_database(path: &Path) -> bool {
    let mut start = [0; 16];
    let read = std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start));
    read.is_ok() && start == *b"SQLite format 3\0"
}

/// Makes or replaces a file that only its owner can read, unless [`ensure_replaceable`] refuses.
pub fn create(path: &Path) -> Result<std::fs::File, Error> {
    let failed = |cause: Cause| Error { path: path.to_owned(), cause };
    ensure_replaceable(path)?;
    // A file that is only emptied would keep its old permissions.
    if path.symlink_metadata().is_ok_and(|found| found.is_file()) {
        std::fs::remove_file(path).map_err(|cause| failed(cause.into()))?;
    }
    let file = crate::private::file().write(true).create(true).truncate(true).open(path);
    file.map_err(|cause| failed(cause.into()))
}

impl Options {
    /// With the learner that a session is filed under, and its corrections.
    pub fn as_filed(&self, store: &Store, recording: &Recording) -> crate::learners::Result<Options> {
        let Some(filed) = store.session_of(&recording.heading)? else { return Ok(self.clone()) };
        let learner =
            filed.learner.map(|id| store.learner(id)).transpose()?.map(|learner| learner.profile.code);
        // One from another room is nobody's here too, but its code still says whose it is.
        let query = "SELECT id FROM sessions WHERE id = ?1 AND learner IS NULL AND moved > 0";
        let is_nobodys = !store.column::<SessionId>(query, [filed.id])?.is_empty();
        Ok(Options { learner, is_nobodys, corrections: store.corrections(filed.id)?, ..self.clone() })
    }

    /// The code that a recording is exported under.
    pub fn participant(&self, recording: &Recording) -> Option<String> {
        self.learner.clone().or(recording.heading.learner.clone()).filter(|_| !self.is_nobodys)
    }

    /// Whether the learner that it would be exported under has refused that. Someone who was not asked has not.
    pub fn is_refused_for_research(
        &self,
        store: &Store,
        recording: &Recording,
    ) -> crate::learners::Result<bool> {
        let code = self.participant(recording);
        let learner = code.map(|code| store.learner_with_code(&code)).transpose()?.flatten();
        Ok(learner.is_some_and(|learner| learner.consent.answer(Data::Research) == Some(false)))
    }
}

impl Format {
    pub const ALL: [Format; 5] = [Format::Csv, Format::Eaf, Format::Xapi, Format::Bvh, Format::Bml];

    pub fn name(self) -> &'static str {
        ["csv", "eaf", "xapi", "bvh", "bml"][self as usize]
    }

    pub fn title(self) -> &'static str {
        match self {
            Format::Csv => "Tables with a codebook (CSV)",
            Format::Eaf => "ELAN annotations",
            Format::Xapi => "xAPI statements",
            Format::Bvh => "The learner's motion (BVH)",
            Format::Bml => "The characters' behaviour (BML)",
        }
    }

    pub fn extension(self) -> &'static str {
        if self == Format::Xapi { "json" } else { self.name() }
    }
}

impl FromStr for Format {
    type Err = String;

    fn from_str(name: &str) -> Result<Format, String> {
        let known = Format::ALL.into_iter().find(|format| format.name().eq_ignore_ascii_case(name));
        known.ok_or_else(|| format!("the formats are {}", Format::ALL.map(Format::name).join(", ")))
    }
}

impl File {
    /// Of a table: all but its header, to follow the rows of another session.
    pub fn rows(&self) -> &[u8] {
        self.bytes.iter().position(|byte| *byte == b'\n').map_or(&[], |end| &self.bytes[end + 1..])
    }

    pub fn write_to(&self, path: &Path) -> Result<(), Error> {
        create(path)?
            .write_all(&self.bytes)
            .map_err(|cause| Error { path: path.to_owned(), cause: cause.into() })
    }
}

fn zipped(files: &[File]) -> io::Result<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    // Its entries have no date of their own, so that an anonymous export has none.
    let options = zip::write::SimpleFileOptions::default().last_modified_time(zip::DateTime::default());
    for file in files {
        zip.start_file(&file.name, options.unix_permissions(0o600))?;
        zip.write_all(&file.bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}
