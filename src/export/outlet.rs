//! Where an export goes. It takes recordings one at a time, so a folder of any size needs the memory of one.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use records::Recording;
use records::export::{self, CODEBOOK, EVENTS, Format, Options, RecordStore, Sent};

use super::LOGIN_VARIABLE;
use crate::{content, home, output};

pub enum Outlet {
    File(PathBuf, Format),
    /// A file for each recording, and the names that have been given.
    Files(PathBuf, Format, BTreeSet<String>),
    /// Each table has the rows of every recording.
    Tables {
        out: PathBuf,
        is_one_file: bool,
        open: BTreeMap<PathBuf, File>,
    },
    /// One JSON array.
    Statements(PathBuf, Option<File>),
    Store(RecordStore, Sent),
}

impl Outlet {
    pub fn at(out: &Path, format: Format, is_of_many: bool) -> Result<Outlet> {
        let has = |extension: &str| out.extension().is_some_and(|its| its.eq_ignore_ascii_case(extension));
        let is_folder = out.is_dir() || out.as_os_str().as_encoded_bytes().ends_with(b"/");
        export::ensure_replaceable(out)?;
        ensure!(content::parent(out).is_dir(), "{}: its folder does not exist", out.display());
        let outlet = match format {
            Format::Csv if has("zip") && !is_folder && !is_of_many => Outlet::File(out.to_owned(), format),
            Format::Csv => Outlet::Tables {
                out: out.to_owned(),
                is_one_file: has("csv") && !is_folder,
                open: BTreeMap::new(),
            },
            Format::Xapi if is_of_many && !is_folder => Outlet::Statements(out.to_owned(), None),
            _ if is_of_many || is_folder => Outlet::Files(out.to_owned(), format, BTreeSet::new()),
            _ => Outlet::File(out.to_owned(), format),
        };
        let needs_folder = matches!(outlet, Outlet::Files(..) | Outlet::Tables { is_one_file: false, .. });
        let is_named_as_file = out.is_file() || (!is_folder && (has(format.extension()) || has("zip")));
        ensure!(
            !needs_folder || !is_named_as_file,
            "{}: this export is several files; name a folder",
            out.display()
        );
        Ok(outlet)
    }

    /// The outer error is the outlet's, and the inner one the recording's. Gives a file that has this recording alone.
    pub fn add(&mut self, recording: &Recording, options: &Options) -> Result<Result<Option<PathBuf>>> {
        let made = match self {
            Outlet::File(_, format) | Outlet::Files(_, format, _) => {
                if *format == Format::Bvh && recording.bodies().next().is_none() {
                    output::note(format_args!(
                        "{}: no body was tracked, so the BVH has no frames",
                        recording.path().display()
                    ));
                }
                export::download(recording, *format, options).map(|file| vec![file])
            }
            Outlet::Tables { .. } => export::files(recording, Format::Csv, options),
            Outlet::Statements(..) | Outlet::Store(..) => Ok(Vec::new()),
        };
        let files = match made {
            Ok(files) => files,
            Err(error) => return Ok(Err(error.into())),
        };
        match self {
            Outlet::File(path, _) => files[0].write_to(path)?,
            Outlet::Files(folder, _, given) => {
                let (name, id) = (&files[0].name, export::session_id(recording, options));
                // Two rooms may have named theirs alike.
                let name = if given.contains(name) { format!("{id}-{name}") } else { name.clone() };
                home::create(folder)?;
                files[0].write_to(&folder.join(&name))?;
                given.insert(name.clone());
                return Ok(Ok(Some(folder.join(name))));
            }
            Outlet::Tables { out, is_one_file, open } => {
                files.iter().try_for_each(|table| add_rows(table, out, *is_one_file, open))?
            }
            Outlet::Statements(path, file) => {
                for statement in export::statements(recording, options) {
                    let (file, before) = match file {
                        Some(file) => (file, ","),
                        None => (file.insert(export::create(path)?), "["),
                    };
                    let written = file.write_all(format!("{before}\n{statement}").as_bytes());
                    written.with_context(|| path.display().to_string())?;
                }
            }
            Outlet::Store(store, sent) => {
                store.send(&export::statements(recording, options), sent).map_err(|why| {
                    let hint = if why.contains("login") {
                        format!("; put KEY:SECRET in {LOGIN_VARIABLE}")
                    } else {
                        String::new()
                    };
                    anyhow!("{why}{hint}")
                })?
            }
        }
        Ok(Ok(None))
    }

    /// Says what was done, and gives the files that were written.
    pub fn finish(self, sessions: usize) -> Result<Vec<PathBuf>> {
        ensure!(sessions > 0, "there was no session to export");
        let sessions = output::count(sessions, "session");
        let (place, written) = match self {
            Outlet::File(path, _) => (path.clone(), vec![path]),
            Outlet::Files(folder, _, given) => {
                (folder.clone(), given.iter().map(|name| folder.join(name)).collect())
            }
            Outlet::Tables { out, open, .. } => (out, open.into_keys().collect()),
            Outlet::Statements(path, file) => {
                file.map_or(Ok(()), |mut file| file.write_all(b"\n]\n"))
                    .with_context(|| path.display().to_string())?;
                (path.clone(), vec![path])
            }
            Outlet::Store(_, Sent { accepted, known }) => {
                let known = if known > 0 { format!("; it had {known} already") } else { String::new() };
                output::line(format_args!(
                    "The store took {} of {sessions}{known}",
                    output::count(accepted, "statement")
                ))?;
                return Ok(Vec::new());
            }
        };
        output::line(format_args!("Exported {sessions} to {}", place.display()))?;
        Ok(written)
    }
}

fn add_rows(
    table: &export::File,
    out: &Path,
    is_one_file: bool,
    open: &mut BTreeMap<PathBuf, File>,
) -> Result<()> {
    let path = match table.name.as_str() {
        name if !is_one_file => home::create(out).map(|()| out.join(name))?,
        EVENTS => out.to_owned(),
        CODEBOOK => out.with_extension(CODEBOOK),
        _ => return Ok(()),
    };
    let written = match open.get_mut(&path) {
        Some(_) if table.name == CODEBOOK => Ok(()),
        Some(file) => file.write_all(table.rows()),
        None => open.entry(path.clone()).or_insert(export::create(&path)?).write_all(&table.bytes),
    };
    written.with_context(|| path.display().to_string())
}
