//! `play`: one session, from live devices, files or a simulated learner, in a window, into a video or with no
//! picture.

pub mod asking;
mod awake;
mod choosing;
pub mod controller;
pub mod demonstration;
pub mod devices;
pub mod fault;
pub mod files;
pub mod film;
pub mod link;
mod pausing;
pub mod plan;
mod presence;
mod reload;
pub mod room;
mod shown;
pub mod steered;
pub mod take;
pub mod timeline;
mod typing;
pub mod visit;
mod watching;
pub mod window;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use display::Window;
use records::learners::Profile;
use vocabulary::lesson::{Abilities, Intensity};

use self::files::Files;
use self::film::Film;
use self::link::Link;
use self::plan::{Prepared, Pupil};
use self::shown::Showing;
use self::take::{KeepFlags, Take};
use self::visit::{Skips, Visit};
use crate::content::{self, Sources};
use crate::inputs::Kind;
use crate::inputs::script::LONGEST_SESSION_S;
use crate::settings::{DeviceFlags, PictureFlags, Settings, SpeechFlags};
use crate::{console, interrupt, output, replay, text};

#[derive(clap::Args, Default)]
pub struct Arguments {
    /// A built-in scenario's name, or a scenario's folder
    scenario: String,
    /// Video, sound, text, a skeleton or a recording in place of live devices; several play side by side
    #[arg(long, value_name = "FILE")]
    input: Vec<PathBuf>,
    /// Signals to play, as `sense --json` prints them
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// A simulated learner or a teammate plays
    #[arg(long = "as", value_name = "TYPE", conflicts_with_all = ["input", "script"])]
    simulated: Option<String>,
    /// A teammate stands beside the learner, and steps in where they don't
    #[arg(long, value_name = "NAME")]
    partner: Option<String>,
    /// The same seed and inputs give the same session [default: 0, or a new one in live play]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// In a campaign, play this mission, if it is open [default: the supervisor's choice]
    #[arg(long, value_name = "NAME")]
    mission: Option<String>,
    /// Stop after this long [default: at the scenario's end, or when the last input has been answered]
    #[arg(long, value_name = "SECONDS", value_parser = duration)]
    duration: Option<f64>,
    /// No window or sound, and as fast as it can
    #[arg(long)]
    headless: bool,
    /// Write the picture and sound to an MP4
    #[arg(long, value_name = "FILE")]
    video: Option<PathBuf>,
    /// Print events as JSON Lines
    #[arg(long)]
    json: bool,
    /// Play only these social games, in place of the scenario's
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    games: Option<Vec<String>>,
    /// Lay a folder like `content/` over the built-in content; edits take effect while playing
    #[arg(long, value_name = "DIR")]
    content: Option<PathBuf>,
    #[command(flatten)]
    lesson: LessonFlags,
    #[command(flatten)]
    keep: KeepFlags,
    #[command(flatten)]
    picture: PictureFlags,
    #[command(flatten)]
    devices: DeviceFlags,
    #[command(flatten)]
    speech: SpeechFlags,
}

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Lesson")]
struct LessonFlags {
    /// Teach this learner, by name or code, and file the session under them; a new name is added
    #[arg(long, value_name = "NAME")]
    learner: Option<String>,
    /// The tailoring strategy, in place of the usual one; `off` switches the director off
    #[arg(long, value_name = "NAME")]
    strategy: Option<String>,
    /// The most that the scene may come to: gentle, moderate or full
    #[arg(long, value_name = "LEVEL", value_parser = intensity)]
    intensity: Option<Intensity>,
    /// Add to the ability profile: seated, one-arm, no-voice, hard-of-hearing, atypical-face, atypical-gaze
    #[arg(long, value_name = "A,B", value_parser = abilities)]
    abilities: Option<Abilities>,
    /// Go straight into the scene, with no briefing or calibration
    #[arg(long)]
    no_briefing: bool,
    /// Close the window when the scene ends
    #[arg(long)]
    no_review: bool,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (visit, settings, size) = (arguments.visit()?, arguments.settings()?, arguments.picture.size);
    let script = arguments.script.as_ref().map(|path| text::read(path).map(|text| (path.clone(), text)));
    let files = Files { script: script.transpose()?, inputs: arguments.input.clone() };
    let is_live = files.is_empty() && visit.simulated.is_none();
    let mut pupil = Pupil::find(visit.learner.as_deref(), &Profile::default())?;
    let film = || arguments.video.as_deref().map(|path| Film::create(path, &settings, size)).transpose();
    let prepared = visit.prepare(&pupil, Some(&files), &settings)?;
    if arguments.headless || (!is_live && arguments.video.is_some()) {
        let film = film()?;
        return run_unseen(prepared.begin(&mut pupil, &visit.keeping, &settings)?, film).map(drop);
    }
    match Window::open(window::options(&settings, size)?) {
        Ok(window) if is_live => live(window, visit, &prepared, &settings, film()?),
        Ok(window) => room::in_window(window, settings.clone(), Link::default(), |room| {
            room.adapt(prepared.start.lesson.abilities);
            let mut take = prepared.begin(&mut pupil, &visit.keeping, &settings)?;
            let showing = Showing { sources: Some(&visit.sources), with_devices: false };
            shown::show(room, &mut take, showing, |_| false).and(take.finish())
        }),
        Err(error) => {
            output::note(format_args!("No window ({error}), so the session goes into a video."));
            let (visit, prepared) = match is_live {
                true => demonstration::prepare(&visit, &pupil, &settings)?,
                false => (visit, prepared),
            };
            let film = film()?;
            let take = prepared.begin(&mut pupil, &visit.keeping, &settings)?;
            let film = film.or_else(|| film_beside(take.recording(), &settings, size));
            run_unseen(take, film).map(drop)
        }
    }
}

/// The video of a live session is rendered afterwards from its recording, so that it slows nobody down.
fn live(
    window: Window,
    mut visit: Visit,
    trial: &Prepared,
    settings: &Settings,
    film: Option<Film>,
) -> Result<()> {
    // Free play has nothing to brief or to review, and a timed run may have nobody there to answer.
    if !trial.take.session.has_ending() || visit.duration_s.is_some() {
        visit.skips = Skips { briefing: true, calibration: true, review: true };
    }
    let claim = console::devices::claim("`goodstranger play`")?;
    let played = room::in_window(window, settings.clone(), Link::default(), |room| visit::run(room, &visit))?;
    drop(claim);
    let (Some(film), Some(recording)) = (film, played) else { return Ok(()) };
    interrupt::forget();
    let viewing =
        replay::Viewing { art_folder: visit.sources.art_folder(&visit.scenario), ..Default::default() };
    replay::film(&recording, film, &viewing).map(drop)
}

fn film_beside(recording: Option<&Path>, settings: &Settings, size: Option<[u32; 2]>) -> Option<Film> {
    let path = recording.context("there is no recording to put it beside; name it with --video");
    let film = path.and_then(|path| Film::create(&path.with_added_extension("mp4"), settings, size));
    film.inspect_err(|error| {
        output::note(format_args!("No video either ({error}), so only events are printed."))
    })
    .ok()
}

/// Steps as fast as it can. Returns the video's path.
pub fn run_unseen(mut take: Take, film: Option<Film>) -> Result<Option<PathBuf>> {
    let shot = film.map(|film| film.shoot(&mut take)).transpose();
    while shot.is_ok() && !take.is_over() {
        take.step(Vec::new());
    }
    let finished = take.finish();
    shot.and_then(|path| finished.map(|()| path))
}

impl Arguments {
    fn visit(&self) -> Result<Visit> {
        let (sources, scenario) = Sources::for_scenario(&self.scenario, self.content.as_deref())?;
        self.check_paths()?;
        let lesson = &self.lesson;
        Ok(Visit {
            sources,
            scenario,
            bundle: None,
            learner: lesson.learner.clone(),
            seed: self.seed,
            mission: self.mission.clone(),
            journey: None,
            strategy: lesson.strategy.clone(),
            games: self
                .games
                .clone()
                .map(|games| games.into_iter().filter(|game| !game.is_empty()).collect()),
            intensity: lesson.intensity,
            abilities: lesson.abilities.unwrap_or_default(),
            simulated: self.simulated.clone(),
            partner: self.partner.clone(),
            duration_s: self.duration,
            keeping: self.keep.keeping(),
            skips: Skips {
                briefing: lesson.no_briefing,
                calibration: lesson.no_briefing,
                review: lesson.no_review,
            },
            json: self.json,
        })
    }

    /// These would otherwise come to light only after a long video had been sensed.
    fn check_paths(&self) -> Result<()> {
        self.input.iter().try_for_each(|path| Kind::of(path).map(drop))?;
        let record = &self.keep.record;
        if let Some(path) = record {
            ensure!(!path.exists(), records::Error { path: path.clone(), cause: records::Cause::Exists });
        }
        for path in record.iter().chain(&self.video) {
            ensure!(content::parent(path).is_dir(), "{}: its folder does not exist", path.display());
        }
        let needed = self.input.iter().chain(&self.script).chain(record);
        self.video.as_ref().map_or(Ok(()), |video| film::ensure_replaceable(video, needed))
    }

    fn settings(&self) -> Result<Settings> {
        let mut settings = Settings::load()?;
        self.picture.apply(&mut settings);
        self.devices.apply(&mut settings);
        self.speech.apply(&mut settings);
        Ok(settings)
    }
}

pub fn duration(text: &str) -> Result<f64, String> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=LONGEST_SESSION_S).contains(seconds));
    seconds.ok_or_else(|| format!("give seconds, from 0 to {LONGEST_SESSION_S}"))
}

pub fn intensity(text: &str) -> Result<Intensity, String> {
    Profile::intensity_from(text).map_err(|error| error.to_string())
}

pub fn abilities(text: &str) -> Result<Abilities, String> {
    Profile::abilities_from(text).map_err(|error| error.to_string())
}
