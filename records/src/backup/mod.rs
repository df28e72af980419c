//! A room's records as one ZIP file, laid out like its home folder; `docs/records.md` describes it.

mod merge;
mod save;
mod take;
#[cfg(test)]
mod tests;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use save::save;
pub use take::{Taking, take};

use crate::clock::age_of;
use crate::learners::database::new_uid;
use crate::learners::{Error, Result};

pub const FORMAT: u32 = 1;
const MANIFEST: &str = "goodstranger-backup.json";

#[derive(Serialize, Deserialize)]
struct Manifest {
    format: u32,
    #[serde(default)]
    release: String,
    #[serde(default)]
    made_unix_s: f64,
}

/// What was saved, or what was new.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Tally {
    pub learners: usize,
    pub sessions: usize,
    pub files: usize,
    /// What someone should look into.
    pub warnings: Vec<String>,
}

/// A file for its owner alone, which is removed unless it has been given its real name.
struct Scratch {
    path: PathBuf,
}

impl Scratch {
    fn within(folder: &Path) -> Result<(Scratch, File)> {
        let path = folder.join(format!(".{}.part", new_uid()?));
        let file = crate::private::file().write(true).create_new(true).open(&path);
        file.map(|file| (Scratch { path }, file)).map_err(Error::at(folder))
    }

    fn name(self, path: &Path) -> io::Result<()> {
        match fs::hard_link(&self.path, path) {
            // Memory sticks have no links.
            Err(_) if path.symlink_metadata().is_err() => fs::rename(&self.path, path),
            linked => linked,
        }
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

/// Whether a file is a backup, of any format.
pub(crate) fn is_at(path: &Path) -> bool {
    let archive = File::open(path).ok().and_then(|file| zip::ZipArchive::new(io::BufReader::new(file)).ok());
    archive.is_some_and(|mut archive| archive.by_name(MANIFEST).is_ok())
}

/// Removes the scratch files of a backup or a restore that was killed. One may be a whole copy of the records,
/// which no erasure would reach.
pub(crate) fn sweep(folder: &Path) {
    /// Longer than any backup takes.
    const ABANDONED_AFTER: Duration = Duration::from_secs(24 * 3600);
    let is_uid = |text: &str| text.len() == 32 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = file_name(&entry.path());
        let is_scratch =
            name.strip_prefix('.').and_then(|rest| rest.strip_suffix(".part")).is_some_and(is_uid);
        if is_scratch && age_of(&entry).is_some_and(|age| age > ABANDONED_AFTER) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// `name`, and then `name-2` and so on, before its extension.
fn names_like(name: &str) -> impl Iterator<Item = String> {
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    (1..).map(
        move |number: u32| if number == 1 { name.to_owned() } else { format!("{stem}-{number}{extension}") },
    )
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
