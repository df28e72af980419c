//! `review`: the after-action review of a recording, as text, JSON or a page.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use coach_console::review::{Picture, Pictures};
use records::Recording;
use records::learners::{Author, Change, Store};
use records::review::{Account, Juncture, Review, clock};
use vocabulary::Time;

use crate::content::Sources;
use crate::pictures::{Stills, Viewpoint};
use crate::{home, learners, output};

/// Sharp in print, at the width that the page gives it.
const PICTURE_SIZE: [u32; 2] = [640, 360];
/// A long visit to a scenario with no ending can have hundreds of junctures.
const MOST_PICTURED: usize = 30;

#[derive(clap::Args)]
pub struct Arguments {
    /// A recording
    file: PathBuf,
    /// Write the review as one page that needs no other file
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print the review as one line of JSON
    #[arg(long)]
    json: bool,
    /// Leave the pictures out of the page, which is quicker
    #[arg(long, requires = "html")]
    no_pictures: bool,
    /// "That's not what I said", of what you did at this time, such as 1:05
    #[arg(long, value_name = "TIME", value_parser = moment)]
    dispute: Option<f64>,
    /// What you really said or did then
    #[arg(long, value_name = "WORDS", requires = "dispute")]
    meant: Option<String>,
}

/// A recording with all that is on file about it.
struct Reviewed {
    recording: Recording,
    account: Account,
    store: Option<Store>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let mut reviewed = Reviewed::open(&arguments.file)?;
    arguments.html.as_deref().map(ensure_page_can_go).transpose()?;
    if let Some(t) = arguments.dispute {
        let change = Change::Signal { t: signal_at(&reviewed.account, t)?, meant: arguments.meant.clone() };
        reviewed.account.correct(reviewed.store.as_ref(), Author::Learner, change, "")?;
        if reviewed.account.filed.is_none() {
            output::note(
                "This session is not in this room's records, so the correction is shown and not kept.",
            );
        }
    }
    let review = reviewed.account.review();
    if let Some(path) = &arguments.html {
        reviewed.write_page(&review, path, !arguments.no_pictures)?;
        output::note(format_args!("The review is in {}", path.display()));
    }
    match (arguments.json, &arguments.html) {
        (true, _) => output::line(serde_json::to_string(&review)?),
        (false, None) => output::line(review.text()),
        (false, Some(_)) => Ok(()),
    }
}

/// The page of a recording, with pictures if anything can draw them.
pub fn html(recording: &Path) -> Result<String> {
    let reviewed = Reviewed::open(recording)?;
    Ok(reviewed.page(&reviewed.account.review(), true))
}

pub fn write_html(recording: &Path, out: &Path) -> Result<()> {
    let reviewed = Reviewed::open(recording)?;
    ensure_page_can_go(out)?;
    reviewed.write_page(&reviewed.account.review(), out, true)
}

impl Reviewed {
    fn open(path: &Path) -> Result<Reviewed> {
        let recording = Recording::open(path)?;
        let mut account = Account::of(&recording);
        // The recording is enough for a review, so trouble with the records doesn't prevent one.
        let store = learners::existing_store().and_then(|store| {
            store
                .iter()
                .try_for_each(|store| account.consult(store).and(account.compare(store, &recording)))?;
            Ok(store)
        });
        let store = store.unwrap_or_else(|error| {
            output::note(format_args!(
                "warning: progress, notes, corrections and examples are left out: {error:#}"
            ));
            None
        });
        Ok(Reviewed { recording, account, store })
    }

    fn write_page(&self, review: &Review, path: &Path, with_pictures: bool) -> Result<()> {
        home::write(path, self.page(review, with_pictures).as_bytes())?;
        // It quotes the good examples too, and so goes when one of them is erased.
        let quoted = self.account.examples.iter().flat_map(|examples| &examples.quoted);
        for session in self.account.filed.iter().map(|filed| &filed.id).chain(quoted) {
            self.store.iter().try_for_each(|store| store.attach_file(*session, path))?;
        }
        Ok(())
    }

    fn page(&self, review: &Review, with_pictures: bool) -> String {
        let mut pictures = Pictures::new();
        if with_pictures
            && !review.junctures.is_empty()
            && let Err(error) = self.draw(review, &mut pictures)
        {
            output::note(format_args!("warning: pictures are left out of the review: {error:#}"));
        }
        coach_console::review::page(review, &pictures)
    }

    /// Each juncture as the learner saw it begin, and as the character at its centre saw the learner.
    fn draw(&self, review: &Review, pictures: &mut Pictures) -> Result<()> {
        let mut stills = Stills::new(PICTURE_SIZE)?;
        stills.art_folder = Sources::default().art_folder(&self.recording.heading.start.scenario);
        for juncture in review.junctures.iter().take(MOST_PICTURED) {
            let centre = review.cast.iter().find(|who| Some(&who.id) == juncture.about.as_ref());
            let theirs = centre.and_then(|who| {
                Some((
                    Viewpoint::Eyes(who.id.clone()),
                    who.name.as_str(),
                    self.gaze_on_learner(&who.id, juncture)?,
                ))
            });
            for (viewpoint, who, t) in
                [(Viewpoint::Learner, "you", juncture.picture_t)].into_iter().chain(theirs)
            {
                let jpeg = stills.jpeg_at(&self.recording, Time::at_or_after(t), &viewpoint)?;
                let who = who.strip_prefix("The ").map_or(who.to_owned(), |rest| format!("the {rest}"));
                let caption = format!("What {who} saw at {}", clock(t));
                pictures.entry(juncture.number).or_default().push(Picture { jpeg, caption });
            }
        }
        Ok(())
    }

    /// The moment nearest a juncture's end at which a character is looking at the learner, if they ever do.
    fn gaze_on_learner(&self, who: &str, juncture: &Juncture) -> Option<f64> {
        /// The head needs this long to follow the eyes.
        const SETTLED_S: f64 = 0.5;
        const NEAR_M: f32 = 0.5;
        let is_looking = |t: f64| {
            self.recording.stage_at(Time::at_or_after(t)).is_ok_and(|stage| {
                let gaze = stage.people.iter().find(|person| person.id == who).and_then(|person| person.gaze);
                gaze.is_some_and(|gaze| gaze.at.distance(stage.learner.eye) < NEAR_M)
            })
        };
        let later = (0..4).map(|step| juncture.t + f64::from(step) * SETTLED_S);
        let earlier =
            (1..).map(|step| juncture.t - f64::from(step) * SETTLED_S).take_while(|t| *t >= juncture.opened);
        later.chain(earlier).find(|t| is_looking(*t) && is_looking(t - SETTLED_S))
    }
}

fn ensure_page_can_go(path: &Path) -> Result<()> {
    home::ensure_replaceable(path, "a page", "<!DOCTYPE html>")
}

/// The exact time of the learner's act at a moment. A review shows whole seconds, so any act in that second
/// may be meant: first one that a verdict rests on, then words.
pub fn signal_at(account: &Account, t: f64) -> Result<f64> {
    let (acts, review) = (account.acts(), account.review());
    let judged = review.junctures.iter().flat_map(|juncture| &juncture.acts).filter(|act| act.is_evidence);
    let spoken = acts.iter().filter(|act| act.words.is_some());
    let exact = acts.iter().find(|act| t.fract() != 0.0 && (act.t - t).abs() < 0.01);
    if let Some(act) =
        exact.or_else(|| judged.chain(spoken).chain(&acts).find(|act| act.t.floor() == t.floor()))
    {
        return Ok(act.t);
    }
    let nearest = acts.iter().min_by(|a, b| (a.t - t).abs().total_cmp(&(b.t - t).abs()));
    let nearest = nearest.context("the learner did nothing in this session")?;
    bail!("the learner did nothing at {}; the nearest is at {}: {}", clock(t), clock(nearest.t), nearest.text)
}

/// `1:05`, or seconds.
pub fn moment(text: &str) -> Result<f64, String> {
    let (minutes, seconds) = text.split_once(':').unwrap_or(("0", text));
    let parts = minutes
        .parse::<u32>()
        .ok()
        .zip(seconds.parse::<f64>().ok().filter(|it| it.is_finite() && *it >= 0.0));
    parts
        .map(|(minutes, seconds)| f64::from(minutes) * 60.0 + seconds)
        .ok_or("give a time such as 1:05, or seconds".into())
}
