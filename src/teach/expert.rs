//! "Watch how an expert does it", from the command line and on the big screen.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use display::{Figure, Page, Row, Window};
use records::Recording;
use records::learners::Store;
use records::review::{Account, Juncture, clock};
use records::showing::Showing;
use vocabulary::Time;

use crate::content::Sources;
use crate::pictures::Viewpoint;
use crate::play::film::{Film, ensure_replaceable};
use crate::play::link::Phase;
use crate::play::room::Room;
use crate::play::window;
use crate::replay::{self, Ended, Viewing};
use crate::settings::{PictureFlags, Settings};
use crate::{interrupt, learners, output};

/// More would not be legible from where the learner stands.
const MOST_ACTS: usize = 3;

#[derive(clap::Args)]
pub struct Arguments {
    /// A recording
    file: PathBuf,
    /// The moment's number in the review [default: the first that went less than well]
    #[arg(long, value_name = "N")]
    moment: Option<usize>,
    /// The teammate who shows it [default: the scenario's good examples, or a teammate who knows it]
    #[arg(long = "as", value_name = "NAME")]
    teammate: Option<String>,
    /// Only tell what happens
    #[arg(long)]
    headless: bool,
    /// Write the picture and sound to an MP4, with no window
    #[arg(long, value_name = "FILE")]
    video: Option<PathBuf>,
    /// Record it to this new file, to replay or review it
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    picture: PictureFlags,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (recording, store, mut settings) =
        (replay::open(&arguments.file)?, learners::store()?, Settings::load()?);
    arguments.picture.apply(&mut settings);
    let juncture = juncture(&recording, arguments.moment)?;
    let experts = store.experts(&recording.heading.start.scenario, arguments.teammate.as_deref())?;
    let film = |video: &PathBuf| {
        ensure_replaceable(video, [&arguments.file].into_iter().chain(&arguments.record))?;
        Film::create(video, &settings, arguments.picture.size)
    };
    let film = arguments.video.as_ref().map(film).transpose()?;
    let showing = Showing::of(&recording, &juncture, &experts, arguments.record.as_deref())?;
    output::line(if arguments.json { serde_json::to_string(&showing)? } else { text(&showing) })?;

    // These hold the learner's words, and so are theirs to erase.
    let filed = store.session_of(&recording.heading)?;
    let attach = |path: &Path| filed.iter().try_for_each(|filed| store.attach_file(filed.id, path));
    arguments.record.as_deref().map(attach).transpose()?;
    let viewing = viewing(&showing, &juncture, false);
    interrupt::catch();
    if let Some(film) = film {
        attach(&replay::film(&showing.recording, film, &viewing)?)?;
    } else if !arguments.headless && !arguments.json {
        match Window::open(window::options(&settings, arguments.picture.size)?) {
            Ok(window) => {
                _ = window::beside(window, |remote| replay::watch(remote, &showing.recording, viewing))?
            }
            Err(error) => output::note(format_args!("No window ({error}). Add --video FILE to see it.")),
        }
    }
    Ok(())
}

/// For the console: a moment of a recording that the room doesn't have on show.
pub fn present(room: &mut Room, path: &Path, moment: usize, teammate: Option<&str>) -> Result<()> {
    let recording = replay::open(path)?;
    let juncture = juncture(&recording, Some(moment))?;
    let store = learners::store()?;
    // The console is shown no page of an idle room.
    room.enter(Phase::Reviewing);
    let shown = show(room, &store, &recording, &juncture, teammate, false);
    room.enter(Phase::Idle);
    shown.map(drop)
}

/// Plays it, and then says what was done and why.
pub fn show(
    room: &mut Room,
    store: &Store,
    recording: &Recording,
    juncture: &Juncture,
    teammate: Option<&str>,
    is_staged: bool,
) -> Result<Ended> {
    room.say_getting_ready(&juncture.title);
    let showing =
        Showing::of(recording, juncture, &store.experts(&recording.heading.start.scenario, teammate)?, None)?;
    output::note(format_args!("Watching {}", showing.expert));
    let acts = showing.story.iter().filter_map(|told| Some((told, told.why.as_ref()?))).take(MOST_ACTS);
    let rows =
        acts.flat_map(|(told, why)| [Row::new(clock(told.t), &told.text), Row::new("Why", why)]).collect();
    let page =
        Page { rows, figure: Some(Figure::Scene), ..Page::new("How an expert does it", showing.verdict()) };
    loop {
        if replay::watch_in_room(room, &showing.recording, viewing(&showing, juncture, is_staged))?
            == Ended::Quit
        {
            return Ok(Ended::Quit);
        } else if room.ask(page.clone().choosing(["That's enough", "Watch it again"])) != Some(1) {
            return Ok(Ended::Played);
        }
    }
}

fn juncture(recording: &Recording, number: Option<usize>) -> Result<Juncture> {
    let (mut all, path) = (Account::of(recording).review().junctures, recording.path().display());
    ensure!(!all.is_empty(), "{path}: no moment was judged in this session");
    let fell_short = || all.iter().position(|it| it.result.credit().is_some_and(|credit| credit < 1.0));
    let place = number.map_or(Some(fell_short().unwrap_or(0)), |number| number.checked_sub(1));
    let place = place.filter(|place| *place < all.len());
    Ok(all
        .remove(place.with_context(|| format!("{path}: its moments are numbered from 1 to {}", all.len()))?))
}

/// The learner's place is never drawn from itself, so the expert is seen by the character at the moment's centre.
fn viewing(showing: &Showing, juncture: &Juncture, is_staged: bool) -> Viewing {
    let start = &showing.recording.heading.start;
    Viewing {
        from: Time::at_or_after(showing.from_s),
        viewpoint: juncture.about.clone().map_or(Viewpoint::Learner, Viewpoint::Eyes),
        ends: true,
        is_staged,
        art_folder: Sources::default().art_folder(&start.scenario),
        ..Viewing::default()
    }
}

fn text(showing: &Showing) -> String {
    let mut lines =
        vec![format!("{} Shown by {}, from {}:", showing.juncture, showing.expert, clock(showing.from_s))];
    for told in &showing.story {
        lines.push(format!("{:>6}  {}", clock(told.t), told.text));
        lines.extend(told.why.iter().map(|why| format!("{:10}{why}", "")));
    }
    lines.push(showing.verdict().to_owned());
    lines.iter().map(|line| line.replace(char::is_control, " ")).collect::<Vec<_>>().join("\n")
}
