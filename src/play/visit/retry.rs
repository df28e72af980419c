//! Goes back to a juncture, for the learner to try it again. It is a new recording, and no evidence of mastery.

use anyhow::Result;
use display::{Figure, Page, Row};
use records::Recording;
use records::review::{Juncture, verdict_words};
use vocabulary::assessment::Judgement;
use vocabulary::{Event, STOPPED, Time};

use super::debriefing::{AFTERMATH_S, LEAD_IN_S};
use super::{Visit, announce, review_pages};
use crate::output;
use crate::play::link::Phase;
use crate::play::plan::Pupil;
use crate::play::room::Room;
use crate::play::shown;
use crate::play::take::{Keeping, Printing, Take};

/// If the moment has not come again this long after it first ended, the learner has headed it off.
const GIVEN_UP_S: f64 = 20.0;
const BACK: &str = "Back to the review";

pub fn run(
    room: &mut Room,
    visit: &Visit,
    pupil: &Pupil,
    recording: &Recording,
    juncture: &Juncture,
) -> Result<()> {
    let (from, start) = (Time::at_or_after(juncture.opened - LEAD_IN_S), &recording.heading.start);
    // The first attempt's file is never written over.
    let keeping = Keeping { path: None, ..pupil.keeping(&visit.keeping)? };
    loop {
        let mut take = Take::retry(
            recording,
            from,
            visit.sources.art_folder(&visit.scenario),
            Printing::json_if(visit.json),
        )?;
        take.partner = visit.partner(start, &take.session)?;
        take.record(start, &keeping, &visit.settings_in(room))?;
        output::note(format_args!("Trying again from {:.0} s", from.seconds()));
        announce(room, visit, &take, start.seed);
        let again = attempt(room, visit, &mut take, juncture);
        take.finish()?;
        if !again? {
            return Ok(());
        }
    }
}

/// Whether the learner wants yet another.
fn attempt(room: &mut Room, visit: &Visit, take: &mut Take, juncture: &Juncture) -> Result<bool> {
    let before = take.events().len();
    shown::show(room, take, visit.showing(), |take| {
        let until_s = judged(&take.events()[before..], juncture)
            .map_or(juncture.t + GIVEN_UP_S, |judged| judged.t + AFTERMATH_S);
        take.session.time().seconds() >= until_s
    })?;
    let mut rows = vec![match judged(&take.events()[before..], juncture) {
        Some(judged) => {
            Row::new(verdict_words(judged.result), &judged.account).toned(review_pages::tone(judged.result))
        }
        None => Row::new("", "The moment did not come to a head this time."),
    }];
    rows.push(Row::new("The first time", &juncture.account));
    while take.session.outcome() != Some(STOPPED) {
        if let Some(Event::End { told, outcome, .. }) = take.events().last() {
            rows.push(Row::new("How it ended", told.as_ref().unwrap_or(outcome)));
        }
        let choices =
            [BACK, "Try once more"].into_iter().chain((!take.is_over()).then_some("Play on from here"));
        let page = Page::new(
            "This time",
            "A retry is for practice, and changes neither your scorecard nor your progress.",
        );
        let page = Page { rows: rows.clone(), figure: Some(Figure::Scene), ..page.choosing(choices) };
        room.enter(Phase::Reviewing);
        match room.ask(page) {
            Some(1) => return Ok(true),
            Some(2) => shown::show(room, take, visit.showing(), |_| false)?,
            _ => break,
        }
    }
    Ok(false)
}

fn judged<'a>(events: &'a [Event], juncture: &Juncture) -> Option<&'a Judgement> {
    events.iter().find_map(|event| match event {
        // An earlier one of the same name may still have been open.
        Event::Juncture(judged) if judged.name == juncture.name && judged.t >= juncture.opened => {
            Some(&**judged)
        }
        _ => None,
    })
}
