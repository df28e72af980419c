//! `replay`: shows a recording from its stored stages, or simulates it again to verify it.

mod flight;
mod player;
mod screening;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use display::Window;
use glam::Vec3;
use records::{Cause, Ending, Recording};
use vocabulary::diagnostic::nearest;
use vocabulary::{LEARNER, Time};

use self::flight::Flight;
pub use self::player::Viewing;
pub use self::screening::{Ended, film, watch, watch_in_room};
use crate::inputs::script::LONGEST_SESSION_S;
use crate::pictures::{Shot, Viewpoint};
use crate::play::film::{Film, ensure_replaceable};
use crate::play::take::Printing;
use crate::play::window;
use crate::settings::{PictureFlags, Settings};
use crate::{interrupt, output, review};

const FREE_VIEW: &str = "free";

#[derive(clap::Args)]
pub struct Arguments {
    /// A recording (.mcap)
    file: PathBuf,
    /// Simulate it again, and compare every event and every step's state
    #[arg(long)]
    verify: bool,
    /// Write the picture and sound to an MP4, with no window
    #[arg(long, value_name = "FILE")]
    video: Option<PathBuf>,
    /// Only print the events
    #[arg(long)]
    headless: bool,
    /// Print JSON Lines
    #[arg(long)]
    json: bool,
    /// Begin at this moment, in seconds or as 1:05
    #[arg(long, value_name = "TIME", value_parser = moment)]
    from: Option<Time>,
    /// End at this moment
    #[arg(long, value_name = "TIME", value_parser = moment)]
    to: Option<Time>,
    /// From 0.1 to 8. There is sound only at 1
    #[arg(long, value_name = "TIMES", default_value = "1", value_parser = speed)]
    speed: f64,
    /// Whose eyes to see through: `learner`, a character, or `free` for a camera that takes in everyone
    #[arg(long, value_name = "WHO", default_value = LEARNER)]
    view: String,
    /// Put the free camera here, in metres from the middle of the set's floor, with y up
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true, conflicts_with = "view")]
    camera_at: Option<Vec3>,
    /// Show the learner's tracked skeleton
    #[arg(long)]
    skeleton: bool,
    /// The scenario's folder, if it has avatars or other art of its own
    #[arg(long, value_name = "DIR")]
    art: Option<PathBuf>,
    #[command(flatten)]
    picture: PictureFlags,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let recording = open_as_far_as_whole(&arguments.file)?;
    if arguments.verify {
        verify(&recording, arguments.json)?;
    }
    if !arguments.verify || arguments.video.is_some() {
        show(arguments, &recording)?;
    }
    ensure_undamaged(&recording)
}

/// Says if it is incomplete, and refuses one that is damaged.
pub fn open(path: &Path) -> Result<Recording> {
    let recording = open_as_far_as_whole(path)?;
    ensure_undamaged(&recording).map(|()| recording)
}

/// For commands that do what they can with a damaged recording before they fail.
pub fn open_as_far_as_whole(path: &Path) -> Result<Recording> {
    let recording = Recording::open(path)?;
    if recording.ending != Ending::Damaged && !is_complete(&recording) {
        let length_s = recording.length().seconds();
        output::note(format_args!(
            "{}: the recording is incomplete; it is cut off at {length_s:.1} s",
            path.display()
        ));
    }
    Ok(recording)
}

pub fn ensure_undamaged(recording: &Recording) -> Result<()> {
    let (path, length_s) = (recording.path().display(), recording.length().seconds());
    ensure!(
        recording.ending != Ending::Damaged,
        "{path}: the recording is damaged, and only its first {length_s:.1} s could be read"
    );
    Ok(())
}

/// Seconds, or minutes and seconds as the review gives them.
pub fn moment(text: &str) -> Result<Time, String> {
    let seconds = review::moment(text).ok();
    let time = seconds.filter(|seconds| *seconds <= LONGEST_SESSION_S).map(Time::at_or_after);
    time.ok_or_else(|| "give a moment of the session, such as 65 or 1:05".into())
}

pub fn ensure_within(recording: &Recording, time: Time) -> Result<()> {
    let (path, length_s) = (recording.path().display(), recording.length().seconds());
    ensure!(
        time < recording.length(),
        "{path}: it has no moment at {:.1} s, for it lasts {length_s:.1} s",
        time.seconds()
    );
    Ok(())
}

/// A file may have been closed properly after its session was lost, as when a full disk has room again.
fn is_complete(recording: &Recording) -> bool {
    recording.ending == Ending::Complete && recording.outcome().is_some()
}

fn verify(recording: &Recording, json: bool) -> Result<()> {
    let path = recording.path();
    recording.verify().with_context(|| format!("{} does not verify", path.display()))?;
    let (steps, events) = (recording.steps.len(), recording.steps.iter().map(|step| step.events.len()).sum());
    match (recording.ending, json) {
        (Ending::Damaged, _) => Ok(()),
        (_, true) => output::line(serde_json::json!({
            "file": path.to_string_lossy(),
            "verified": true,
            "complete": is_complete(recording),
            "steps": steps,
            "events": events,
        })),
        (_, false) => {
            let (steps, events) = (output::count(steps, "step"), output::count(events, "event"));
            output::line(format_args!("{}: verified; {steps} and {events} are the same", path.display()))
        }
    }
}

fn show(arguments: &Arguments, recording: &Recording) -> Result<()> {
    let (mut settings, size) = (Settings::load()?, arguments.picture.size);
    arguments.picture.apply(&mut settings);
    if recording.steps.is_empty() {
        let nothing = records::Error { path: arguments.file.clone(), cause: Cause::NoSteps };
        ensure!(arguments.video.is_none(), nothing);
        output::note(nothing);
        return Ok(());
    }
    let viewing = viewing(arguments, recording)?;
    if let Some(video) = &arguments.video {
        ensure_replaceable(video, [&arguments.file])?;
        interrupt::catch();
        return film(recording, Film::create(video, &settings, size)?, &viewing).map(drop);
    }
    if !arguments.headless {
        match Window::open(window::options(&settings, size)?) {
            Ok(window) => {
                interrupt::catch();
                return window::beside(window, |remote| watch(remote, recording, viewing)).map(drop);
            }
            Err(error) => output::note(format_args!(
                "No window ({error}), so only events are printed. Add --video FILE to see them."
            )),
        }
    }
    let last = viewing.to.unwrap_or(recording.length());
    screening::print(recording, viewing.from.0..=last.0, viewing.printing)?;
    Ok(recording.check_all()?)
}

fn viewing(arguments: &Arguments, recording: &Recording) -> Result<Viewing> {
    let from = arguments.from.unwrap_or(recording.heading.played.since().min(Time(recording.length().0 - 1)));
    ensure_within(recording, from)?;
    ensure!(arguments.to.is_none_or(|to| to >= from), "--to is before --from");
    if arguments.skeleton && recording.bodies().next().is_none() {
        output::note(format_args!(
            "{}: no body was tracked, so there is no skeleton",
            arguments.file.display()
        ));
    }
    let overview = || recording.stage_at(from).map(|stage| Flight::overview(&stage, recording.setting()));
    let cast = &recording.setting().cast;
    let named = cast
        .iter()
        .find(|it| [&it.id, &it.name].iter().any(|name| name.eq_ignore_ascii_case(&arguments.view)));
    let viewpoint = match (arguments.camera_at, named, arguments.view.as_str()) {
        (Some(from), ..) => Viewpoint::Free(Flight::of(Shot { from, ..overview()? }).shot()),
        (_, Some(member), _) => Viewpoint::Eyes(member.id.clone()),
        (_, _, LEARNER) => Viewpoint::Learner,
        (_, _, FREE_VIEW) => Viewpoint::Free(overview()?),
        (_, _, unknown) => {
            let views: Vec<&str> =
                [LEARNER, FREE_VIEW].into_iter().chain(cast.iter().map(|it| &*it.id)).collect();
            let hint = nearest(unknown, views.iter().copied()).map(|near| format!("did you mean `{near}`? "));
            bail!(
                "there is no view called `{unknown}`; {}the views are: {}",
                hint.unwrap_or_default(),
                views.join(", ")
            )
        }
    };
    Ok(Viewing {
        from,
        to: arguments.to,
        viewpoint,
        speed: arguments.speed,
        shows_skeleton: arguments.skeleton,
        art_folder: arguments.art.clone(),
        printing: if arguments.verify { Printing::Nothing } else { Printing::json_if(arguments.json) },
        ..Viewing::default()
    })
}

fn speed(text: &str) -> Result<f64, String> {
    let speed = text.trim_end_matches(['x', '×']).parse().ok().filter(|speed| (0.1..=8.0).contains(speed));
    speed.ok_or_else(|| "give a number from 0.1 to 8".into())
}

fn point(text: &str) -> Result<Vec3, String> {
    let numbers: Option<Vec<f32>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
    let point = numbers.and_then(|numbers| <[f32; 3]>::try_from(numbers).ok()).map(Vec3::from);
    point
        .filter(|point| point.length() < 200.0)
        .ok_or_else(|| "give three numbers of metres, such as 2,1.8,-1".into())
}
