//! A learner's visit to a scenario: consent, briefing, calibration, play and review.

mod briefing;
mod calibration;
mod consent;
mod debriefing;
mod interview;
mod retry;
mod review_pages;
mod way_out;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use display::Page;
use records::Recording;
use vocabulary::lesson::{Abilities, Intensity};
use vocabulary::{Bundle, STOPPED};

use super::asking::GO_ON;
use super::fault;
use super::link::{Phase, Watched};
use super::plan::{self, Pupil};
use super::room::Room;
use super::shown::{self, Showing};
use super::take::{Keeping, Take};
use crate::campaign::{self, Journey};
use crate::content::Sources;
use crate::output;
use crate::settings::Settings;

#[derive(Clone, Default)]
pub struct Visit {
    pub sources: Sources,
    pub scenario: String,
    /// Frozen content, in place of what `sources` hold.
    pub bundle: Option<Bundle>,
    /// A name or a code. With none it is a guest, who has no record.
    pub learner: Option<String>,
    pub seed: Option<u64>,
    /// In a campaign, one of the open missions, in place of the supervisor's choice.
    pub mission: Option<String>,
    /// The campaign, where a visit goes on through several of its missions.
    pub journey: Option<Journey>,
    pub strategy: Option<String>,
    pub games: Option<Vec<String>>,
    /// A ceiling, which the learner may lower but not raise.
    pub intensity: Option<Intensity>,
    /// Added to the learner's own profile.
    pub abilities: Abilities,
    /// The type of a simulated learner who plays in their place.
    pub simulated: Option<String>,
    /// The teammate who plays beside them.
    pub partner: Option<String>,
    pub duration_s: Option<f64>,
    pub keeping: Keeping,
    pub skips: Skips,
    /// Events are printed as JSON Lines.
    pub json: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Skips {
    pub briefing: bool,
    pub calibration: bool,
    pub review: bool,
}

/// Gives the recording, even one that is kept only in memory. `None` if the learner left before the scene began.
pub fn run(room: &mut Room, visit: &Visit) -> Result<Option<Recording>> {
    let played = fault::contain("The session", || campaign::pages::attend(room, &mut visit.clone(), attend));
    room.soundtrack.leave_scene();
    room.enter(Phase::Idle);
    played
}

fn attend(room: &mut Room, visit: &mut Visit) -> Result<Option<Recording>> {
    let is_live = visit.simulated.is_none();
    // A coach who shows a learner how it is done must not earn them their grades.
    visit.learner.take_if(|_| !is_live);
    // The briefing may prepare the session again, and it must stay the same one.
    visit.seed = visit.seed.or(is_live.then(plan::drawn_seed));
    let mut pupil = Pupil::find(visit.learner.as_deref(), &room.guest)?;
    let mut prepared = visit.prepare(&pupil, None, &room.settings)?;
    pupil.enrol()?;
    pupil.keeping(&Keeping { kept: Default::default(), ..visit.keeping.clone() })?;
    room.adapt(prepared.start.lesson.abilities);
    if is_live && !visit.skips.briefing {
        room.enter(Phase::Briefing);
        room.say_getting_ready(&prepared.take.session.setting().title);
        // Voices are made ready while the learner reads.
        room.stage(&prepared.take.session, prepared.take.art_folder.as_deref())?
            .iter()
            .for_each(output::note);
        room.remote.show_still(prepared.take.session.stage());
        let setting = prepared.take.session.setting();
        if !(consent::ask(room, &mut pupil, &visit.keeping)?
            && briefing::give(room, visit, &mut pupil, setting)?)
        {
            return Ok(None);
        }
        prepared = visit.prepare(&pupil, None, &room.settings)?;
    }
    let code = &pupil.profile.code;
    // Even where calibration is skipped, nobody is measured against someone else.
    if is_live && room.last_sensed.replace(code.clone()).is_some_and(|last| last != *code) {
        calibration::forget(room);
    }
    if is_live && !visit.skips.calibration && !calibration::run(room) {
        return Ok(None);
    }
    let seed = prepared.start.seed;
    output::note(format_args!("Playing {} with seed {seed}", visit.scenario));
    let mut take = prepared.begin(&mut pupil, &visit.keeping, &visit.settings_in(room))?;
    announce(room, visit, &take, seed);
    let shown = shown::show(room, &mut take, visit.showing(), |_| false);
    let (outcome, has_ending) =
        (take.session.outcome().unwrap_or(STOPPED).to_owned(), take.session.has_ending());
    let read_back = take.finish_and_read()?;
    shown?;
    if let Some(recorded) =
        read_back.as_ref().filter(|_| has_ending && !visit.skips.review && !room.is_closed())
    {
        room.enter(Phase::Reviewing);
        if outcome == STOPPED {
            let text = "Nothing was graded, and it does not count towards your progress. Take your time.";
            room.ask(Page::new("The scene has ended", text).choosing([GO_ON]));
        } else {
            debriefing::give(room, visit, &pupil, recorded)?;
        }
    }
    Ok(read_back)
}

/// Tells whoever is watching that a session begins.
fn announce(room: &Room, visit: &Visit, take: &Take, seed: u64) {
    let watched = Watched {
        scenario: visit.scenario.clone(),
        seed,
        recording: take.recording().map(PathBuf::from),
        session: Arc::new(take.session.clone()),
        paused: None,
        events: Vec::new(),
    };
    room.link.post(|live| live.session = Some(watched));
}

impl Visit {
    /// For a recording: the room's, with the face that this learner's expressions are measured against.
    fn settings_in(&self, room: &Room) -> Settings {
        let mut settings = room.settings.clone();
        if let Some(devices) = room.devices.as_ref().filter(|_| self.simulated.is_none()) {
            settings.neutral_face = devices.neutral_face();
        }
        settings
    }

    fn showing(&self) -> Showing<'_> {
        Showing {
            sources: self.bundle.is_none().then_some(&self.sources),
            with_devices: self.simulated.is_none(),
        }
    }
}
