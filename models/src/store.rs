//! The cache folder: `downloads/` holds the sources as they came, and each model has a folder that
//! appears only once it is complete.

use std::env;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::download;
use crate::error::{Error, at};
use crate::manifest::{self, Scrutiny, sha256, sha256_of_file};
use crate::model::{Model, Source};

const DEFAULT_HUB: &str = "https://huggingface.co";
/// Enough for a dropped connection, and then for a resumed file that turns out to be damaged.
const ATTEMPTS: usize = 3;
/// Hexadecimal digits of a hash in a file's name.
const SHORT_HASH: usize = 12;

#[derive(Clone, Debug)]
pub struct Store {
    root: PathBuf,
    hub: String,
    python: PathBuf,
    offline_folder: Option<PathBuf>,
    scrutiny_is_thorough: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Ready,
    Missing,
    Damaged,
}

impl Store {
    /// The store in `GOODSTRANGER_CACHE`, else in the platform's cache folder. `HF_ENDPOINT` names a mirror
    /// of the hub.
    pub fn from_env() -> Result<Store, Error> {
        let set = |name| env::var_os(name).filter(|value| !value.is_empty());
        let root = set("GOODSTRANGER_CACHE").map(PathBuf::from);
        let root = root.or_else(|| Some(dirs::cache_dir()?.join("goodstranger"))).ok_or(Error::NoCache)?;
        let hub = set("HF_ENDPOINT").map_or(DEFAULT_HUB.into(), |hub| hub.to_string_lossy().into_owned());
        Ok(Store::new(root, &hub, "python3".into()))
    }

    pub(crate) fn new(root: PathBuf, hub: &str, python: PathBuf) -> Store {
        let hub = hub.trim_end_matches('/').to_owned();
        Store { root, hub, python, offline_folder: None, scrutiny_is_thorough: false }
    }

    /// Takes sources from a folder, such as another machine's `downloads`, and never from the network.
    pub fn offline(self, folder: PathBuf) -> Store {
        Store { offline_folder: Some(folder), ..self }
    }

    /// Hashes stored files even when their size and time are unchanged.
    pub fn thorough(self) -> Store {
        Store { scrutiny_is_thorough: true, ..self }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The folder to carry to a machine with no network.
    pub fn downloads(&self) -> PathBuf {
        self.root.join("downloads")
    }

    pub fn state(&self, model: &Model) -> State {
        let folder = self.folder(model);
        let scrutiny = if self.scrutiny_is_thorough { Scrutiny::Thorough } else { Scrutiny::Quick };
        match (manifest::is_intact(&folder, scrutiny), folder.exists()) {
            (true, _) => State::Ready,
            (false, true) => State::Damaged,
            (false, false) => State::Missing,
        }
    }

    /// The folder of a model's verified files. What is missing or damaged is fetched and converted first.
    pub fn fetch(&self, model: &Model) -> Result<PathBuf, Error> {
        let folder = self.folder(model);
        if self.state(model) == State::Ready {
            return Ok(folder);
        }
        let _lock = self.lock(model)?;
        match self.state(model) {
            // Another process has just done the work.
            State::Ready => return Ok(folder),
            State::Missing => say(&format!("Fetching {} ({}; {})", model.name, model.purpose, model.licence)),
            State::Damaged => say(&format!("Mending {}, whose files are damaged", model.name)),
        }
        let scratch = self.root.join(format!(".{}.unfinished", model.name));
        let installed = self.install(model, &scratch, &folder);
        // Failing to tidy up loses nothing: the next fetch starts by emptying it.
        let _ = fs::remove_dir_all(&scratch);
        installed.map(|()| folder)
    }

    /// Its name changes with the pins and the conversion, so versions of the program can share a store.
    fn folder(&self, model: &Model) -> PathBuf {
        let mut recipe: String = model.sources.iter().map(Source::sha256).collect();
        recipe += &model.conversion.as_ref().map_or(0, |conversion| conversion.version).to_string();
        self.root.join(format!("{}-{}", model.name, &sha256(recipe.as_bytes())[..SHORT_HASH]))
    }

    /// One process writes to the store at a time. The system frees the lock if its holder dies.
    fn lock(&self, model: &Model) -> Result<File, Error> {
        fs::create_dir_all(self.downloads()).map_err(at(&self.root))?;
        let path = self.root.join(".lock");
        let file = File::create(&path).map_err(at(&path))?;
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) => {
                say(&format!("Waiting for another download to finish before {}", model.name))
            }
            Err(TryLockError::Error(_)) => {}
        }
        file.lock().map_err(at(&path))?;
        Ok(file)
    }

    fn install(&self, model: &Model, scratch: &Path, folder: &Path) -> Result<(), Error> {
        let mut finished = empty_folder(scratch.join("sources"))?;
        for source in model.sources {
            unpack(source, &self.obtain(source, scratch)?, &finished)?;
        }
        if let Some(conversion) = &model.conversion {
            let output = empty_folder(scratch.join("converted"))?;
            let spinner = download::spinner(format!("Converting {}", model.name));
            let converted = (conversion.run)(&finished, &output);
            spinner.finish_and_clear();
            converted.map_err(|cause| Error::Conversion { model: model.name, cause: cause.to_string() })?;
            finished = output;
        }
        manifest::write(&finished).map_err(at(&finished))?;
        if folder.exists() {
            fs::remove_dir_all(folder).map_err(at(folder))?;
        }
        fs::rename(&finished, folder).map_err(at(folder))
    }

    /// The path of a source's verified bytes in `downloads`.
    fn obtain(&self, source: &Source, scratch: &Path) -> Result<PathBuf, Error> {
        let expected = source.sha256();
        let name = format!("{}-{}", expected.get(..SHORT_HASH).unwrap_or(expected), source.file_name());
        let path = self.downloads().join(&name);
        if sha256_of_file(&path).is_ok_and(|found| found == expected) {
            return Ok(path);
        }
        let partial = self.downloads().join(name + ".part");
        // pip tries again by itself, and a folder will not get any better.
        let may_retry = self.offline_folder.is_none() && matches!(source, Source::Hub { .. });
        let mut result = self.attempt(source, scratch, &partial);
        for _ in 1..ATTEMPTS {
            if result.is_err() && may_retry {
                result = self.attempt(source, scratch, &partial);
            }
        }
        result?;
        fs::rename(&partial, &path).map_err(at(&path))?;
        Ok(path)
    }

    fn attempt(&self, source: &Source, scratch: &Path, partial: &Path) -> Result<(), Error> {
        let (file, expected) = (source.file_name(), source.sha256());
        match (&self.offline_folder, source) {
            (Some(folder), _) => download::from_folder(folder, source, partial)?,
            (None, Source::Hub { repository, path, .. }) => {
                download::from_hub(&format!("{}/{repository}/resolve/main/{path}", self.hub), file, partial)?
            }
            (None, Source::Wheel { .. }) => {
                download::with_pip(&self.python, file, &empty_folder(scratch.join("pip"))?, partial)?
            }
        }
        let found = sha256_of_file(partial).map_err(at(partial))?;
        if found == expected {
            return Ok(());
        }
        fs::remove_file(partial).map_err(at(partial))?;
        Err(Error::Checksum { file, expected, found })
    }
}

fn unpack(source: &Source, download: &Path, folder: &Path) -> Result<(), Error> {
    match source {
        Source::Wheel { keep, .. } => extract(download, *keep, folder).map_err(at(download)),
        Source::Hub { .. } => {
            let path = folder.join(source.file_name());
            // A link keeps a large file from taking its room twice.
            fs::hard_link(download, &path).or_else(|_| fs::copy(download, &path).map(drop)).map_err(at(&path))
        }
    }
}

fn extract(wheel: &Path, keep: fn(&str) -> Option<&str>, folder: &Path) -> io::Result<()> {
    let mut archive = zip::ZipArchive::new(io::BufReader::new(File::open(wheel)?))?;
    for index in 0..archive.len() {
        let mut member = archive.by_index(index)?;
        let Some(name) = member.enclosed_name().filter(|_| member.is_file()) else { continue };
        let Some(path) = name.to_str().and_then(keep).map(|kept| folder.join(kept)) else { continue };
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        io::copy(&mut member, &mut File::create(path)?)?;
    }
    Ok(())
}

fn empty_folder(path: PathBuf) -> Result<PathBuf, Error> {
    if path.exists() {
        fs::remove_dir_all(&path).map_err(at(&path))?;
    }
    fs::create_dir_all(&path).map_err(at(&path))?;
    Ok(path)
}

/// Progress is not worth failing for, so a closed standard error is ignored.
fn say(message: &str) {
    let _ = writeln!(io::stderr(), "{message}");
}
