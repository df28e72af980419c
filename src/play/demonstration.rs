//! With no display and nobody to play, a scenario shows itself off.

use std::path::PathBuf;

use anyhow::{Context, Result};
use records::Played;
use records::learners::Profile;
use session::{Run, Trials};

use super::files::Files;
use super::film::Film;
use super::plan::{Prepared, Pupil};
use super::take::Printing;
use super::visit::Visit;
use crate::content::{self, Sources};
use crate::settings::Settings;
use crate::{output, replay, review};

/// The best of so many seeds is shown.
const SEEDS_TRIED: u64 = 6;
/// A newcomer is waiting: the picture's size, and the steps to each frame, with a GPU and without.
const WITH_GPU: ([u32; 2], u32) = ([1280, 720], 1);
const IN_SOFTWARE: ([u32; 2], u32) = ([640, 360], 3);

/// Plays the first scenario that has an ending, and prints the paths of its video and its review.
pub fn run(settings: &Settings) -> Result<()> {
    let sources = Sources::default();
    let scenario = content::first_with_an_ending(&sources.read()?.bundle)?;
    let mut pupil = Pupil::find(None, &Profile::default())?;
    let (visit, mut prepared) = prepare(&Visit { sources, scenario, ..Visit::default() }, &pupil, settings)?;
    prepared.take.printing = Printing::Nothing;
    let mut take = prepared.begin(&mut pupil, &visit.keeping, settings)?;
    while !take.is_over() {
        take.step(Vec::new());
    }
    let path = take.recording().context("the demonstration was not recorded")?.to_owned();
    let recording = take.finish_and_read()?.context("the demonstration was not recorded")?;

    // The page is quick, and is worth having even where there is no ffmpeg.
    let page = path.with_added_extension("html");
    review::write_html(&path, &page)?;
    output::line(page.display())?;
    let film = || -> Result<PathBuf> {
        let (size, steps_per_frame) =
            if picture::Gpu::headless()?.facts().software { IN_SOFTWARE } else { WITH_GPU };
        output::note(format_args!(
            "Rendering {:.0} seconds of play. Ctrl-C stops, and keeps what is done.",
            recording.length().seconds()
        ));
        let film = Film::every(&path.with_added_extension("mp4"), settings, Some(size), steps_per_frame)?;
        replay::film(&recording, film, &replay::Viewing::default())
    };
    output::line(
        film().context("the demonstration could not be rendered; run `goodstranger doctor`")?.display(),
    )
}

/// The scenario's own script, or else the simulated learner who does best in it.
pub(super) fn prepare(asked: &Visit, pupil: &Pupil, settings: &Settings) -> Result<(Visit, Prepared)> {
    let mut visit = asked.clone();
    visit.keeping.played = Played::Demonstration;
    let files = Files { script: visit.sources.demonstration(&visit.scenario)?, inputs: Vec::new() };
    let prepared = visit.prepare(pupil, Some(&files), settings)?;
    if files.script.is_some() || !prepared.take.session.has_ending() {
        return Ok((visit, prepared));
    }
    let start = &prepared.start;
    let trials = |name: String| Some((Trials::new(start, &name).ok()?, name));
    let types = session::learner_types(&start.bundle, &start.scenario).into_iter().filter_map(trials);
    let tried = types.map(|(trials, name)| (merit(&trials.run(start.seed)), trials, name));
    if let Some((_, trials, name)) = tried.max_by(|a, b| a.0.total_cmp(&b.0)) {
        let runs = visit.seed.map_or(0..=SEEDS_TRIED - 1, |seed| seed..=seed).map(|seed| trials.run(seed));
        visit.seed = runs.max_by(|a, b| merit(a).total_cmp(&merit(b))).map(|run| run.seed);
        output::note(format_args!(
            "The simulated learner `{name}` plays, with seed {}.",
            visit.seed.unwrap_or_default()
        ));
        visit.simulated = Some(name);
    }
    let prepared = visit.prepare(pupil, Some(&files), settings)?;
    Ok((visit, prepared))
}

/// Junctures met well less those met badly, for each minute that it takes to watch.
fn merit(run: &Run) -> f64 {
    let balance: f64 = run
        .junctures
        .iter()
        .filter_map(|judged| judged.result.credit())
        .map(|credit| 2.0 * credit - 1.0)
        .sum();
    balance / (run.duration_s / 60.0).max(1.0)
}
