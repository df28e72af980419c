//! Gathers content into one bundle: what is built in, then the room's own, then any folder that was named.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use include_dir::{Dir, DirEntry, File};
use session::{Session, Start};
use vocabulary::diagnostic::nearest;
use vocabulary::{Bundle, ContentFile};

use crate::{home, text};

static BUILT_IN: Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/content");

const SCENARIOS: &str = "scenarios";
/// Simulated learners in a scenario's folder know that scenario, and stay with it.
const LEARNERS: &str = "learners";
const SCENARIO_FILE: &str = "scenario.toml";
/// A script that shows a scenario off. It is input to a session, and no part of the bundle.
const DEMONSTRATION_FILE: &str = "demonstration.jsonl";
/// Deep enough for any content, and an end to folders that link to each other.
const DEEPEST_FOLDER: usize = 6;

/// Where content comes from. Reading it again gives the user's latest edits.
#[derive(Clone, Default)]
pub struct Sources {
    /// A folder laid out like `content/`.
    tree: Option<PathBuf>,
    /// A scenario's name and its folder.
    scenario: Option<(String, PathBuf)>,
}

#[derive(Default)]
pub struct Content {
    pub bundle: Bundle,
    /// Where each of the user's own files is on disk, by its path in the bundle.
    pub origins: BTreeMap<String, PathBuf>,
}

impl Sources {
    pub fn with_tree(tree: Option<&Path>) -> Sources {
        Sources { tree: tree.map(Path::to_owned), scenario: None }
    }

    /// The sources of a scenario that is given by name or as a folder, and its name in the bundle.
    pub fn for_scenario(name_or_folder: &str, tree: Option<&Path>) -> Result<(Sources, String)> {
        let (mut sources, path) = (Sources::with_tree(tree), Path::new(name_or_folder));
        let folder = if path.is_file() && path.ends_with(SCENARIO_FILE) { parent(path) } else { path };
        let known = scenario_names(&sources.read()?.bundle);
        if known.iter().any(|name| name == name_or_folder) && !folder.join(SCENARIO_FILE).is_file() {
            return Ok((sources, name_or_folder.to_owned()));
        }
        if !folder.is_dir() {
            let hint = match nearest(name_or_folder, known.iter().map(String::as_str)) {
                Some(near) => format!("did you mean `{near}`?"),
                None => format!("the built-in ones are: {}", known.join(", ")),
            };
            bail!("there is no scenario or folder called `{name_or_folder}`; {hint}");
        }
        if !folder.join(SCENARIO_FILE).is_file() {
            bail!("{}: this folder has no {SCENARIO_FILE}", folder.display());
        }
        let full = folder.canonicalize().with_context(|| folder.display().to_string())?;
        let name = full.file_name().map_or("scenario".into(), |name| name.to_string_lossy().into_owned());
        sources.scenario = Some((name.clone(), folder.to_owned()));
        Ok((sources, name))
    }

    /// The sources for a folder that may be a scenario or a tree like `content/`.
    pub fn for_folder(folder: &Path) -> Result<Sources> {
        let is_tree = folder.is_dir()
            && !folder.join(SCENARIO_FILE).exists()
            && BUILT_IN.entries().iter().any(|entry| folder.join(entry.path()).exists());
        if is_tree {
            return Ok(Sources::with_tree(Some(folder)));
        }
        Ok(Sources::for_scenario(&folder.to_string_lossy(), None)?.0)
    }

    /// The name of the scenario that comes from a folder of its own.
    pub fn own_scenario(&self) -> Option<&str> {
        self.scenario.as_ref().map(|(name, _)| name.as_str())
    }

    /// Whether anything can change while the program runs.
    pub fn are_editable(&self) -> bool {
        self.trees().next().is_some() || self.scenario.is_some()
    }

    /// The folder that a scenario's avatars and other art are named from.
    pub fn art_folder(&self, scenario: &str) -> Option<PathBuf> {
        match &self.scenario {
            Some((name, folder)) if name == scenario => Some(folder.clone()),
            _ => self.trees().map(|tree| tree.join(SCENARIOS).join(scenario)).rfind(|folder| folder.is_dir()),
        }
    }

    pub fn read(&self) -> Result<Content> {
        let mut content = Content::default();
        // A folder that is named like a built-in scenario takes its place, and is not mixed with it.
        let replaced = self.scenario.as_ref().map(|(name, _)| Path::new(SCENARIOS).join(name));
        let is_kept = |path: &Path| !replaced.as_ref().is_some_and(|folder| path.starts_with(folder));
        for file in built_in_files(&BUILT_IN).into_iter().filter(|file| is_kept(file.path())) {
            content.bundle.insert(&file.path().to_string_lossy(), file.contents_utf8().unwrap_or_default());
        }
        for tree in self.trees() {
            for path in content_files(&tree)?.into_iter().filter(|path| is_kept(path)) {
                content.add(&path, tree.join(&path))?;
            }
        }
        if let Some((name, folder)) = &self.scenario {
            for path in content_files(folder)? {
                content.add(&place_in_bundle(name, &path), folder.join(path))?;
            }
        }
        Ok(content)
    }

    /// The folders like `content/`, each laid over the last.
    fn trees(&self) -> impl DoubleEndedIterator<Item = PathBuf> {
        rooms_own().ok().filter(|folder| folder.is_dir()).into_iter().chain(self.tree.clone())
    }

    /// The name and text of a scenario's demonstration script, if it has one.
    pub fn demonstration(&self, scenario: &str) -> Result<Option<(PathBuf, String)>> {
        let own = self.art_folder(scenario).map(|folder| folder.join(DEMONSTRATION_FILE));
        if let Some(path) = own.filter(|path| path.is_file()) {
            return text::read(&path).map(|text| Some((path, text)));
        }
        let path = Path::new(SCENARIOS).join(scenario).join(DEMONSTRATION_FILE);
        let text = BUILT_IN.get_file(&path).and_then(File::contents_utf8);
        Ok(text.map(|text| (path, text.to_owned())))
    }
}

impl Content {
    fn add(&mut self, place: &Path, origin: PathBuf) -> Result<()> {
        let place = place.to_string_lossy().into_owned();
        self.bundle.insert(&place, &text::read(&origin)?);
        self.origins.insert(place, origin);
        Ok(())
    }
}

/// Where the console keeps what a coach has changed.
pub fn rooms_own() -> Result<PathBuf> {
    Ok(home::folder()?.join("content"))
}

pub fn built_in() -> Bundle {
    let files = built_in_files(&BUILT_IN).into_iter();
    files.map(|file| (file.path().to_string_lossy(), file.contents_utf8().unwrap_or_default())).collect()
}

/// The first scenario that has a demonstration, with that script's name and text.
pub fn first_demonstration(sources: &Sources, bundle: &Bundle) -> Result<(String, (PathBuf, String))> {
    let with_script = |name: String| Some((name.clone(), sources.demonstration(&name).ok()??));
    scenario_names(bundle).into_iter().find_map(with_script).context("no scenario has a demonstration")
}

pub fn first_with_an_ending(bundle: &Bundle) -> Result<String> {
    let has_ending = |scenario: &String| {
        let start = Start { bundle: bundle.clone(), scenario: scenario.clone(), ..Start::default() };
        Session::new(&start).is_ok_and(|session| session.has_ending())
    };
    scenario_names(bundle).into_iter().find(has_ending).context("no scenario has an ending")
}

pub fn scenario_path(name: &str) -> String {
    format!("{SCENARIOS}/{name}/{SCENARIO_FILE}")
}

pub fn scenario_names(bundle: &Bundle) -> Vec<String> {
    let name = |file: &ContentFile| match file.path.split('/').collect::<Vec<_>>()[..] {
        [SCENARIOS, name, SCENARIO_FILE] => Some(name.to_owned()),
        _ => None,
    };
    bundle.files().filter_map(name).collect()
}

/// A scenario's `gestures/` and the like join the bundle's folders of those names; all else is its own.
fn place_in_bundle(scenario: &str, path: &Path) -> PathBuf {
    let is_shared =
        !path.starts_with(LEARNERS) && BUILT_IN.entries().iter().any(|entry| path.starts_with(entry.path()));
    if is_shared { path.to_owned() } else { Path::new(SCENARIOS).join(scenario).join(path) }
}

fn built_in_files(folder: &'static Dir) -> Vec<&'static File<'static>> {
    let files = folder.entries().iter().flat_map(|entry| match entry {
        DirEntry::Dir(inner) => built_in_files(inner),
        DirEntry::File(file) => vec![file],
    });
    files.filter(|file| !file.path().ends_with(DEMONSTRATION_FILE) && !is_hidden(file.path())).collect()
}

/// The files below a folder that are of a kind that the built-in content has. Notes, art, recordings and
/// editors' backups may lie among them.
fn content_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let kinds: BTreeSet<_> =
        built_in_files(&BUILT_IN).iter().filter_map(|file| file.path().extension()).collect();
    let (mut files, mut pending) = (Vec::new(), vec![PathBuf::new()]);
    while let Some(inner) = pending.pop() {
        let here = folder.join(&inner);
        for entry in fs::read_dir(&here).with_context(|| here.display().to_string())? {
            let path = inner.join(entry.with_context(|| here.display().to_string())?.file_name());
            if is_hidden(&path) {
                continue;
            } else if folder.join(&path).is_dir() && path.components().count() <= DEEPEST_FOLDER {
                pending.push(path);
            } else if path.extension().is_some_and(|kind| kinds.contains(kind)) {
                files.push(path);
            }
        }
    }
    Ok(files)
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(['.', '~', '#']))
}

/// The folder that holds a file, which for a bare name is the current one.
pub fn parent(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
