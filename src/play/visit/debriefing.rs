//! Takes the learner through their review, a page at a time.

use anyhow::Result;
use display::Page;
use picture::Viewpoint;
use records::Recording;
use records::learners::{Assessment, Data, Offer, Suggestion};
use records::review::{Account, Act, Juncture, Review};
use session::Session;
use vocabulary::Time;
use vocabulary::lesson::Lesson;
use vocabulary::setting::CastMember;

use super::review_pages::{self, Leaf};
use super::{Visit, interview, retry};
use crate::play::asking::GO_ON;
use crate::play::link::Phase;
use crate::play::plan::Pupil;
use crate::play::room::Room;
use crate::replay::Ended;
use crate::teach::expert;
use crate::{learners, output, replay};

/// A moment is shown, or tried again, from a little before it began, and until its answer has been seen.
pub const LEAD_IN_S: f64 = 3.0;
pub const AFTERMATH_S: f64 = 4.0;

#[derive(Clone)]
enum Choice {
    Turn(usize),
    Retry,
    Watch,
    Expert,
    Why,
    Dispute,
    Leave,
}

pub fn give(room: &mut Room, visit: &Visit, pupil: &Pupil, recording: &Recording) -> Result<()> {
    // The review itself needs no records, so it is given even if they can't be opened.
    let store = learners::store().inspect_err(output::error).ok();
    let mut account = Account::of(recording);
    if let Some(store) = &store {
        account.consult(store)?;
    }
    // In a study, everyone gets the review that was frozen, whatever has been marked since.
    let teaching = store.as_ref().filter(|_| visit.bundle.is_none());
    if let Some(Err(error)) = teaching.map(|store| account.compare(store, recording)) {
        output::note(format_args!("warning: the examples are left out: {error}"));
    }
    let scenario = &recording.heading.start.scenario;
    let experts = teaching.filter(|store| store.experts(scenario, None).is_ok_and(|all| !all.is_empty()));
    let (mut place, mut last_read) = (0, None);
    loop {
        let review = account.review();
        let mut leaves = review_pages::leaves(&review);
        if place >= leaves.len() {
            leaves.extend(what_next(visit, pupil, &account));
        }
        let Some(leaf) = leaves.get(place) else { return Ok(()) };
        let (labels, choices): (Vec<String>, Vec<Choice>) =
            choices(&account, &review, &leaves, place, visit, experts.is_some()).into_iter().unzip();
        if let Some(t) = leaf.picture_t {
            room.remote.show_still(&recording.stage_at(Time::at_or_after(t))?);
        }
        let spoken = if last_read.replace(place) == Some(place) { "" } else { &leaf.spoken };
        room.enter(Phase::Reviewing);
        match (
            room.ask_saying(leaf.page.clone().choosing(labels), spoken).map(|choice| &choices[choice]),
            &leaf.juncture,
        ) {
            (Some(Choice::Turn(to)), _) => place = *to,
            (Some(Choice::Retry), Some(juncture)) => retry::run(room, visit, pupil, recording, juncture)?,
            (Some(Choice::Watch), Some(juncture)) => {
                if watch(room, recording, juncture)? == Ended::Quit {
                    return Ok(());
                }
            }
            (Some(Choice::Expert), Some(juncture)) => {
                let shown = experts.map(|store| expert::show(room, store, recording, juncture, None, true));
                if shown.transpose()? == Some(Ended::Quit) {
                    return Ok(());
                }
            }
            (Some(Choice::Why), Some(juncture)) => interview::hold(room, recording, &account, juncture)?,
            (Some(Choice::Dispute), _) => {
                if let Some(t) = misread(room, &leaf.acts) {
                    account.dispute(store.as_ref(), t)?;
                    last_read = None;
                }
            }
            _ => return Ok(()),
        }
    }
}

fn choices(
    account: &Account,
    review: &Review,
    leaves: &[Leaf],
    place: usize,
    visit: &Visit,
    has_experts: bool,
) -> Vec<(String, Choice)> {
    let leaf = &leaves[place];
    let mut choices = vec![(GO_ON.to_owned(), Choice::Turn(place + 1))];
    if let Some(juncture) = &leaf.juncture {
        choices.extend(visit.simulated.is_none().then(|| ("Try this moment again".into(), Choice::Retry)));
        choices.push(("Watch it through their eyes".into(), Choice::Watch));
        choices.extend(has_experts.then(|| ("Watch how an expert does it".into(), Choice::Expert)));
        choices.extend(
            interview::is_possible(account, juncture).then(|| ("Why did you do that?".into(), Choice::Why)),
        );
    }
    if disputable(&leaf.acts).next().is_some() {
        let verb = if disputable(&leaf.acts).any(|act| act.words.is_some()) { "said" } else { "did" };
        choices.push((format!("That's not what I {verb}"), Choice::Dispute));
    }
    choices.extend(place.checked_sub(1).map(|before| ("Back".into(), Choice::Turn(before))));
    let after_the_moments =
        leaves.iter().rposition(|leaf| leaf.picture_t.is_some()).map_or(0, |last| last + 1);
    choices.push(match place + 1 < after_the_moments && !review.scorecard.is_empty() {
        true => ("Skip to the scorecard".into(), Choice::Turn(after_the_moments)),
        false => ("Leave the review".into(), Choice::Leave),
    });
    choices
}

fn disputable(acts: &[Act]) -> impl Iterator<Item = &Act> {
    acts.iter().filter(|act| !act.is_disputed)
}

/// The time of the act that the learner says was misread.
fn misread(room: &mut Room, acts: &[Act]) -> Option<f64> {
    let acts: Vec<&Act> = disputable(acts).collect();
    let page = Page::new(
        "Which was misread?",
        "Whatever rests on it becomes “not observed”, which is never a fault.",
    );
    let items: Vec<String> = acts.iter().map(|act| act.text.clone()).collect();
    acts.get(room.ask_among(page.choosing(["Never mind"]), &items)?).map(|act| act.t)
}

fn watch(room: &mut Room, recording: &Recording, juncture: &Juncture) -> Result<Ended> {
    let stage = recording.stage_at(Time::at_or_after(juncture.t))?;
    let mut present: Vec<_> =
        recording.setting().cast.iter().filter(|who| stage.people.iter().any(|it| it.id == who.id)).collect();
    present.sort_by_key(|who| Some(&who.id) != juncture.about.as_ref());
    let names: Vec<String> = present.iter().map(|who| who.name.clone()).collect();
    let chosen = if names.len() == 1 {
        Some(0)
    } else {
        room.ask_among(Page::new("Through whose eyes?", "").choosing(["Never mind"]), &names)
    };
    let Some(CastMember { id, name, .. }) = chosen.and_then(|choice| present.get(choice)) else {
        return Ok(Ended::Escaped);
    };
    let (from, to) =
        (Time::at_or_after(juncture.opened - LEAD_IN_S), Time::at_or_after(juncture.t + AFTERMATH_S));
    output::note(format_args!("Watching through the eyes of {name}"));
    let viewing = replay::Viewing {
        from,
        to: Some(to),
        viewpoint: Viewpoint::Eyes(id.to_owned()),
        ends: true,
        is_staged: true,
        ..Default::default()
    };
    replay::watch_in_room(room, recording, viewing)
}

fn what_next(visit: &Visit, pupil: &Pupil, account: &Account) -> Option<Leaf> {
    // In a study or a campaign, what comes next has been settled.
    if visit.bundle.is_some() || visit.journey.is_some() || visit.simulated.is_some() {
        return None;
    }
    let bundle = &account.heading.start.bundle;
    let next = match &pupil.record {
        Some((_, learner)) if learner.consent.allows(Data::Results) => {
            learners::suggestion(Some(learner.id), bundle).inspect_err(output::error).ok()?
        }
        // With nothing on file, this session is all that there is to go by.
        _ => {
            let assessed =
                Assessment::of(account.events.iter().map(|(_, event)| event)).corrected(&account.corrections);
            let lesson = Lesson { skills: session::learner_model(&assessed.judgements), ..Lesson::default() };
            let start = &account.heading.start;
            let offer = Session::new(start).ok().map(|session| Offer::of(&start.scenario, &session));
            Suggestion::from(&lesson, &[], offer.as_slice(), &account.skills)
        }
    }?;
    let page = Page::new(format!("Next: {}", next.title), next.reason);
    let spoken = page.in_words();
    Some(Leaf::new(page, spoken))
}
