//! The big screen between missions: the supervisor's orders, the map and the notebook.

use anyhow::Result;
use display::{Figure, Landmark, Map, Page, Row, Tone};
use records::Recording;
use records::review::grade_words;
use session::campaign::{Campaign, Standing};

use super::Journey;
use crate::play::asking::GO_ON;
use crate::play::link::Phase;
use crate::play::plan::{self, Pupil};
use crate::play::room::Room;
use crate::play::visit::Visit;

/// What can be read from across a room.
const ROWS_ON_A_PAGE: usize = 4;
const CLOSE: &str = "Close the notebook";

/// Runs a visit. For a campaign it goes on from mission to mission, until the learner leaves.
pub fn attend(
    room: &mut Room,
    visit: &mut Visit,
    mut play: impl FnMut(&mut Room, &mut Visit) -> Result<Option<Recording>>,
) -> Result<Option<Recording>> {
    let (content, is_live) = (visit.content()?, visit.simulated.is_none());
    let pupil = Pupil::find(visit.learner.as_deref().filter(|_| is_live), &room.guest)?;
    visit.journey = Journey::find(visit, &pupil, &content, is_live)?;
    // A named mission or recording, and a study's session, are one mission each.
    let is_one = visit.mission.is_some() || visit.keeping.path.is_some() || visit.bundle.is_some();
    let journey = visit.journey.clone().filter(|_| is_live && !visit.skips.briefing && !is_one);
    let Some(journey) = journey else { return play(room, visit) };
    let mut played = None;
    while !room.is_closed() {
        room.enter(Phase::Briefing);
        match orders(room, &journey.campaign()) {
            Choice::Mission(name) => {
                visit.mission = Some(name);
                played = play(room, visit)?.or(played);
                room.soundtrack.leave_scene();
                visit.skips.calibration |= played.is_some();
            }
            Choice::BeginAgain => journey.begin_again(visit, &content, plan::drawn_seed())?,
            Choice::Leave => break,
        }
    }
    Ok(played)
}

enum Choice {
    Mission(String),
    BeginAgain,
    Leave,
}

fn orders(room: &mut Room, campaign: &Campaign) -> Choice {
    let missions: Vec<String> = campaign.course.open.iter().map(|it| format!("Go: {}", it.title)).collect();
    let mut page = orders_page(campaign);
    let mut own = Vec::new();
    own.extend(
        (!campaign.log.is_empty()).then_some(["Read the notebook", "Begin again"]).into_iter().flatten(),
    );
    own.push("Leave");
    page = page.choosing(own.iter().copied());
    loop {
        let Some(choice) = room.ask_among(page.clone(), &missions) else { return Choice::Leave };
        match choice.checked_sub(missions.len()) {
            None => return Choice::Mission(campaign.course.open[choice].mission.clone()),
            Some(last) if last + 1 == own.len() => return Choice::Leave,
            Some(0) => notebook(room, campaign),
            Some(_) => {
                let text = "It will be another place, where nobody knows you. Your coach can still look at this one.";
                let sure =
                    Page::new("Begin again?", text).choosing(["No, keep this one", "Yes, begin again"]);
                if campaign.course.ending.is_some() || room.ask(sure) == Some(1) {
                    return Choice::BeginAgain;
                }
            }
        }
    }
}

pub fn orders_page(campaign: &Campaign) -> Page {
    let course = &campaign.course;
    let supervisor = &course.supervisor.1;
    let (title, text, said) = match (&course.ending, course.open.first()) {
        (Some(ending), _) => (format!("{}: what became of it", campaign.title), ending.told.as_str(), None),
        (None, next) => (campaign.progress(), course.aim.as_str(), next),
    };
    let order = said.map(|order| Row::new(supervisor, format!("“{}”", order.about)));
    let rows = order.into_iter().chain(campaign.standings().iter().map(standing)).collect();
    Page { rows, figure: Some(map(campaign)), ..Page::new(title, text) }
}

fn notebook(room: &mut Room, campaign: &Campaign) {
    let leaves = leaves(campaign);
    let mut place = 0;
    while let Some(leaf) = leaves.get(place) {
        let next_part =
            leaves.iter().skip(place).position(|other| part(other) != part(leaf)).map(|it| it + place);
        let turns = [
            (GO_ON.to_owned(), Some(place + 1).filter(|next| *next < leaves.len())),
            (
                next_part.map(|next| format!("Skip to: {}", part(&leaves[next]))).unwrap_or_default(),
                next_part.filter(|it| *it > place + 1),
            ),
            ("Back".to_owned(), place.checked_sub(1)),
            (CLOSE.to_owned(), Some(leaves.len())),
        ];
        let (labels, places): (Vec<_>, Vec<_>) =
            turns.into_iter().filter_map(|(label, to)| Some((label, to?))).unzip();
        place = room.ask(leaf.clone().choosing(labels)).map_or(leaves.len(), |choice| places[choice]);
    }
}

fn part(leaf: &Page) -> &str {
    leaf.title.split(" (").next().unwrap_or_default()
}

/// The latest comes first in each part.
pub fn leaves(campaign: &Campaign) -> Vec<Page> {
    let said = campaign.notebook.entries.iter().rev().map(|entry| {
        Row::new(
            format!("{}, {}, day {}", entry.who, campaign.place_name(&entry.place), entry.at.day()),
            &entry.text,
        )
    });
    let people = campaign
        .acquaintances()
        .into_iter()
        .rev()
        .map(|person| Row::new(&person.name, format!("{}: {}", person.about(), person.attitude)));
    let missions = campaign.log.iter().rev().map(|report| {
        let grades = report
            .scorecard
            .iter()
            .map(|(title, grade)| format!("{title}: {}.", grade_words(*grade).to_lowercase()));
        Row::new(format!("Day {}, {}", report.at.day(), report.title), grades.collect::<Vec<_>>().join(" "))
            .toned(if report.succeeded { Tone::Good } else { Tone::Bad })
    });
    let parts: [(&str, Vec<Row>); 3] = [
        ("Who said what", said.collect()),
        ("People you have met", people.collect()),
        ("Scorecards", missions.collect()),
    ];
    let mut leaves = Vec::new();
    for (title, rows) in parts {
        let count = rows.len().div_ceil(ROWS_ON_A_PAGE);
        leaves.extend(rows.chunks(ROWS_ON_A_PAGE).zip(1..).map(|(rows, number)| Page {
            rows: rows.to_vec(),
            figure: Some(map(campaign)),
            ..Page::new(
                if count > 1 { format!("{title} ({number} of {count})") } else { title.to_owned() },
                "",
            )
        }));
    }
    leaves
}

fn standing(standing: &Standing) -> Row {
    let tone = match standing.regard {
        _ if !standing.owed.is_empty() => Tone::Bad,
        0.15.. => Tone::Good,
        -0.15.. => Tone::Unknown,
        _ => Tone::Mixed,
    };
    Row::new(&standing.faction, standing.in_words()).toned(tone)
}

fn map(campaign: &Campaign) -> Figure {
    let (known, next) =
        (campaign.map(), campaign.course.open.first().map(|order| campaign.place_name(&order.place)));
    let landmark = |spot: &session::campaign::Spot| Landmark {
        at: spot.at,
        size: spot.size_m,
        is_next: spot.name.is_some() && spot.name.as_deref() == next,
        name: spot.name.clone(),
        colour: spot.colour.clone(),
        notes: spot.entries,
    };
    Figure::Map(Map {
        bounds: known.bounds(),
        landmarks: known.spots.iter().map(landmark).collect(),
        streets: known.streets,
    })
}
