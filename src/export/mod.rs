//! `export`: one recording, or a folder of them, in another tool's format.

mod outlet;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use indicatif::{ProgressBar, ProgressStyle};
use records::export::{Format, Options, RecordStore};
use records::learners::{FILE_NAME, Store};
use records::{Heading, Recording};

use self::outlet::Outlet;
use crate::output::{self, Reported};
use crate::{home, learners, replay};

/// In the environment, since anyone on the machine can read a command line.
const LOGIN_VARIABLE: &str = "GOODSTRANGER_LRS_LOGIN";

#[derive(clap::Args)]
pub struct Arguments {
    /// A recording (.mcap), or a folder of them
    #[arg(value_name = "FILE")]
    source: PathBuf,
    /// Tables with a codebook, ELAN, xAPI statements, the learner's motion, or the characters' behaviour
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(Format::ALL.map(Format::name)).try_map(|name| name.parse::<Format>()))]
    to: Format,
    /// A file, or a folder for CSV's tables and for a file of each recording
    #[arg(long, value_name = "PATH", required_unless_present = "lrs")]
    out: Option<PathBuf>,
    /// Leave out all words, media and dates
    #[arg(long)]
    anonymous: bool,
    /// Send xAPI to this learning record store, with KEY:SECRET from GOODSTRANGER_LRS_LOGIN
    #[arg(long, value_name = "URL", conflicts_with = "out")]
    lrs: Option<String>,
    /// Name xAPI's accounts and activities under this address of your own
    #[arg(long, value_name = "URL", value_parser = address)]
    xapi_base: Option<String>,
    /// Link ELAN's annotations to this video of the session
    #[arg(long, value_name = "FILE", conflicts_with = "anonymous")]
    media: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { source, to: format, .. } = arguments;
    ensure!(
        arguments.lrs.is_none() || *format == Format::Xapi,
        "a learning record store takes only `--to xapi`"
    );
    if let Some(media) = &arguments.media {
        ensure!(*format == Format::Eaf && !source.is_dir(), "--media is for one recording with `--to eaf`");
        ensure!(media.is_file(), "{}: there is no such file; `replay --video` makes one", media.display());
    }
    let mut outlet = match (&arguments.out, &arguments.lrs) {
        (Some(out), _) => Outlet::at(out, *format, source.is_dir())?,
        (None, endpoint) => {
            let login = std::env::var(LOGIN_VARIABLE).ok().filter(|login| !login.is_empty());
            let store = RecordStore::new(endpoint.as_deref().unwrap_or_default(), login.as_deref());
            Outlet::Store(store.map_err(anyhow::Error::msg).context("--lrs")?, Default::default())
        }
    };
    let options = Options {
        anonymous: arguments.anonymous,
        media: arguments.media.clone(),
        xapi_base: arguments.xapi_base.clone(),
        ..Options::default()
    };
    if source.is_dir() {
        // Without the records, nobody could tell who has refused.
        return folder(source, outlet, &options, learners::existing_store()?.as_ref());
    }
    let recording = replay::open_as_far_as_whole(source)?;
    let filed = learners::existing_store().and_then(|store| as_filed(store.as_ref(), &recording, &options));
    let (options, has_refused) = filed.unwrap_or_else(|error| {
        output::note(format_args!("warning: it is exported as recorded, without any corrections: {error:#}"));
        (options, false)
    });
    if has_refused {
        output::note(format_args!(
            "warning: {}: its learner has refused its use in research",
            source.display()
        ));
    }
    outlet.add(&recording, &options)??;
    let written = outlet.finish(1)?;
    written.iter().filter(|_| !options.anonymous).for_each(|path| attach(&recording.heading, path));
    replay::ensure_undamaged(&recording)
}

/// Has a file that was made from a session erased along with its learner.
pub fn attach(heading: &Heading, path: &Path) {
    let attach = || -> Result<()> {
        let home = home::folder().ok().filter(|home| home.join(FILE_NAME).exists() && path.is_file());
        let Some(store) = home.map(|home| Store::open_as_it_is(&home)).transpose()? else { return Ok(()) };
        Ok(store.session_of(heading)?.map_or(Ok(()), |filed| store.attach_file(filed.id, path))?)
    };
    if let Err(error) = attach() {
        output::note(format_args!(
            "warning: {} will not be erased with its learner: {error:#}",
            path.display()
        ));
    }
}

/// The code of the learner that a recording is filed under, or else the one in its heading, unless it was
/// moved to nobody.
pub fn participant(recording: &Recording) -> Result<Option<String>> {
    let (options, _) = as_filed(learners::existing_store()?.as_ref(), recording, &Options::default())?;
    Ok(options.participant(recording))
}

/// A bad file does not keep the others from being exported.
fn folder(folder: &Path, mut outlet: Outlet, options: &Options, store: Option<&Store>) -> Result<()> {
    let paths = records::recordings_in(folder).with_context(|| folder.display().to_string())?;
    ensure!(!paths.is_empty(), "{}: there is no recording (.mcap) in this folder", folder.display());
    let style = ProgressStyle::with_template("Exporting [{bar:24}] {pos} of {len}")?.progress_chars("=> ");
    let progress = ProgressBar::new(paths.len() as u64).with_style(style);
    let (mut ids, mut exported, mut outcome) = (BTreeSet::new(), 0, Ok(()));
    for path in progress.wrap_iter(paths.iter()) {
        let pass_over = |why: &str| {
            progress.suspend(|| output::note(format_args!("{}: left out, {why}", path.display())))
        };
        let result = match progress.suspend(|| replay::open_as_far_as_whole(path)) {
            Ok(recording) => {
                let (options, has_refused) = as_filed(store, &recording, options)?;
                if has_refused || !ids.insert(recording.heading.id.clone()) {
                    pass_over(if has_refused {
                        "since its learner has refused research"
                    } else {
                        "as a copy of another"
                    });
                    continue;
                }
                outlet.add(&recording, &options)?.and_then(|own| {
                    exported += 1;
                    own.iter()
                        .filter(|_| !options.anonymous)
                        .for_each(|path| attach(&recording.heading, path));
                    replay::ensure_undamaged(&recording)
                })
            }
            Err(error) => Err(error),
        };
        if let Err(error) = result {
            progress.suspend(|| output::error(&error));
            outcome = Err(Reported.into());
        }
    }
    progress.finish_and_clear();
    outlet.finish(exported).and(outcome)
}

/// The options for a recording as the records have it, and whether its learner has refused research.
fn as_filed(store: Option<&Store>, recording: &Recording, options: &Options) -> Result<(Options, bool)> {
    let Some(store) = store else { return Ok((options.clone(), false)) };
    let options = options.as_filed(store, recording)?;
    let has_refused = options.is_refused_for_research(store, recording)?;
    Ok((options, has_refused))
}

fn address(text: &str) -> Result<String, String> {
    let rest = text.strip_prefix("https://").or(text.strip_prefix("http://"));
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-._~/:".contains(letter);
    let is_good =
        rest.is_some_and(|rest| rest.starts_with(char::is_alphanumeric) && rest.chars().all(is_plain));
    is_good
        .then(|| text.to_owned())
        .ok_or_else(|| "give an address such as https://example.org/training".into())
}
