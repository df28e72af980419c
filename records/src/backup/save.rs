//! Writes a backup, while other processes may go on using the records.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use rusqlite::params;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::{FORMAT, MANIFEST, Manifest, Scratch, Tally, file_name, names_like};
use crate::clock::now;
use crate::learners::database;
use crate::learners::erasing::digest_of;
use crate::learners::filing::PLAYING;
use crate::learners::{Error, FILE_NAME, RECORDINGS, Result, State, Store, refuse};

/// An end to folders that link to each other.
const DEEPEST_FOLDER: usize = 10;

/// Each file on the disk, by its name in the backup.
type Files = BTreeMap<String, PathBuf>;

/// The file appears whole or not at all, and never in place of another.
pub fn save(store: &Store, path: &Path) -> Result<Tally> {
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    if path.symlink_metadata().is_ok() {
        return refuse(format!(
            "{}: it exists already, and a backup never overwrites a file",
            path.display()
        ));
    } else if folder.canonicalize().map_err(Error::at(folder))?.starts_with(&store.home) {
        return refuse(format!(
            "{}: a backup in the home folder would be lost with it; put it elsewhere",
            path.display()
        ));
    }
    let (snapshot, _) = Scratch::within(&store.home)?;
    store.run("VACUUM INTO ?1", [snapshot.path.to_string_lossy()])?;
    let (mut files, mut tally) = (Files::new(), Tally::default());
    gather(&store.home, Path::new(""), &mut files)?;
    settle(&Store { db: database::open(&snapshot.path)?, home: store.home.clone() }, &mut files, &mut tally)?;
    tally.files = files.len();
    files.insert(FILE_NAME.into(), snapshot.path.clone());

    let (scratch, file) = Scratch::within(folder)?;
    write(file, &files).and_then(|()| scratch.name(path)).map_err(Error::at(path))?;
    Ok(tally)
}

fn gather(home: &Path, inner: &Path, files: &mut Files) -> Result<()> {
    let folder = home.join(inner);
    for entry in fs::read_dir(&folder).map_err(Error::at(&folder))? {
        let path = inner.join(entry.map_err(Error::at(&folder))?.file_name());
        let (name, full) = (path.to_string_lossy().into_owned(), home.join(&path));
        if name.starts_with(FILE_NAME)
            || name == PLAYING
            || name.ends_with(".part")
            || name.ends_with(".lock")
        {
            continue;
        } else if full.is_dir() && path.components().count() < DEEPEST_FOLDER {
            gather(home, &path, files)?;
        } else if full.is_file() {
            files.insert(name, full);
        }
    }
    Ok(())
}

/// Leaves out what is still being played, and brings in the recordings that lie outside the home folder.
fn settle(snapshot: &Store, files: &mut Files, tally: &mut Tally) -> Result<()> {
    tally.learners = snapshot.learners()?.len();
    for filed in snapshot.sessions_where("1", [])? {
        if filed.state == State::Playing {
            tally.warnings.push(format!("session {} is being played, and is left out", filed.id));
            files.retain(|_, path| Some(&*path) != filed.recording.as_ref());
            snapshot.run("DELETE FROM sessions WHERE id = ?1", [filed.id])?;
            continue;
        }
        tally.sessions += 1;
        let Some(path) = &filed.recording else { continue };
        let is_in_place = path.parent() == Some(&snapshot.home.join(RECORDINGS));
        if !path.is_file() || !(is_in_place || snapshot.is_still_of(path, &filed)?) {
            tally.warnings.push(format!(
                "the recording of session {} is no longer at {}",
                filed.id,
                path.display()
            ));
            snapshot.run("UPDATE sessions SET recording = NULL WHERE id = ?1", [filed.id])?;
        } else if !is_in_place {
            files.retain(|_, other| other != path);
            let wanted = format!("{RECORDINGS}/{}", file_name(path));
            let name = names_like(&wanted).find(|name| !files.contains_key(name)).unwrap_or_default();
            snapshot.run("UPDATE sessions SET recording = ?2 WHERE id = ?1", params![filed.id, name])?;
            // After a restore, erasing the session must still find the original.
            let values = params![filed.id, path.to_string_lossy(), digest_of(path).map_err(Error::at(path))?];
            snapshot.run("INSERT OR REPLACE INTO files VALUES (?1, ?2, ?3)", values)?;
            files.insert(name, path.clone());
        }
    }
    Ok(())
}

fn write(file: File, files: &Files) -> io::Result<()> {
    let mut zip = ZipWriter::new(BufWriter::new(file));
    let options = SimpleFileOptions::default().unix_permissions(0o600);
    let manifest = Manifest { format: FORMAT, release: env!("CARGO_PKG_VERSION").into(), made_unix_s: now() };
    zip.start_file(MANIFEST, options)?;
    zip.write_all(&serde_json::to_vec(&manifest)?)?;
    for (name, path) in files {
        let mut source = File::open(path)
            .map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", path.display())))?;
        // Recordings and videos are compressed already.
        let is_dense = name.ends_with(".mcap") || name.ends_with(".mp4");
        let method = if is_dense { CompressionMethod::Stored } else { CompressionMethod::Deflated };
        let is_large = source.metadata()?.len() >= u64::from(u32::MAX / 2);
        zip.start_file(name, options.compression_method(method).large_file(is_large))?;
        io::copy(&mut source, &mut zip)?;
    }
    zip.finish()?.into_inner()?.sync_all()
}
