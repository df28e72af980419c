mod privacy;
mod rosters;

use std::fs;

use tempfile::TempDir;
use vocabulary::assessment::{Grade, Judgement, Rubric, Standard, Verdict};
use vocabulary::lesson::Skill;
use vocabulary::{Event, Time};

use super::*;
use crate::{Heading, Played};

pub struct Room {
    pub store: Store,
    pub folder: TempDir,
}

impl Room {
    pub fn new() -> Room {
        let folder = TempDir::new().unwrap();
        Room { store: Store::open(&folder.path().join("home")).unwrap(), folder }
    }

    pub fn add(&self, name: &str) -> Learner {
        self.store.add_learner(&Profile::named(name)).unwrap()
    }

    pub fn play(&self, learner: &Learner, results: &[Verdict]) -> Filed {
        self.file(&heading(learner), &events(results, "peace"))
    }

    pub fn file(&self, heading: &Heading, events: &[Event]) -> Filed {
        let sitting = self.store.begin(heading, "A Test", None).unwrap();
        self.store.finish(sitting, events).unwrap().unwrap()
    }

    /// How many judgements count.
    pub fn evidence(&self, learner: &Learner) -> u32 {
        let skills = self.store.lesson(learner.id).unwrap().skills;
        assert_eq!(skills, self.store.learner(learner.id).unwrap().skills, "the copy for lists is stale");
        skills.get("calming").map_or(0, |estimate| estimate.judgements)
    }
}

pub fn heading(learner: &Learner) -> Heading {
    let start = session::Start { scenario: "quarrel".into(), seed: u64::MAX, ..Default::default() };
    Heading { learner: Some(learner.profile.code.clone()), ..Heading::new(&start) }
}

/// It rests on a signal at `t`.
pub fn judgement(t: f64, result: Verdict) -> Judgement {
    Judgement {
        t: t + 0.5,
        opened: t - 1.0,
        name: "shouting".into(),
        result,
        title: "Voices are raised".into(),
        skills: vec!["calming".into()],
        about: Some("ada".into()),
        account: "You spoke up".into(),
        evidence: vec![t],
        would_have_worked: vec!["Name the feeling".into()],
        helped: false,
    }
}

/// A juncture every ten seconds, a rubric that rests on them all, and the end.
pub fn events(results: &[Verdict], outcome: &str) -> Vec<Event> {
    let judgements: Vec<_> =
        (1..).zip(results).map(|(n, result)| judgement(f64::from(n) * 10.0, *result)).collect();
    let standard =
        |grade, least_share, text: &str| Standard { grade, text: text.into(), least_share, holds: true };
    let mut rubric = Rubric {
        t: 99.0,
        name: "calm".into(),
        title: "Keeps the peace".into(),
        grade: Grade::NotObserved,
        from: vec!["shouting".into()],
        standards: vec![
            standard(Grade::Trained, 0.8, "You kept it"),
            standard(Grade::PartlyTrained, 0.4, "Nearly"),
        ],
    };
    rubric.grade = rubric.grade_from(&judgements);
    let end = [Event::Rubric(Box::new(rubric)), Event::End { t: 99.0, outcome: outcome.into(), told: None }];
    judgements.into_iter().map(|it| Event::Juncture(Box::new(it))).chain(end).collect()
}

#[track_caller]
pub fn refused<T>(result: Result<T>, words: &str) {
    let message = result.err().expect("it was not refused").to_string();
    assert!(message.contains(words), "{message}");
}

#[test]
fn only_a_persons_own_finished_attempts_are_evidence() {
    let room = Room::new();
    let ada = room.add("Ada");
    let others = [
        Played::Retry { of: String::new(), from: Time(3) },
        Played::Demonstration,
        Played::WhatIf { of: String::new() },
    ];
    for played in others {
        room.file(&Heading { played, ..heading(&ada) }, &events(&[Verdict::Good], "peace"));
    }
    room.file(&heading(&ada), &events(&[Verdict::Good], "stopped"));
    room.file(&heading(&ada), &events(&[Verdict::Good], "peace")[..1]);
    assert_eq!((room.evidence(&ada), room.store.learner(ada.id).unwrap().sessions), (0, 5));

    let first = room.play(&ada, &[Verdict::Poor, Verdict::Missed, Verdict::NotObserved]);
    room.play(&ada, &[Verdict::Good, Verdict::Good]);
    assert_eq!((room.evidence(&ada), first.seed), (4, u64::MAX));
    let progress = room.store.progress(ada.id).unwrap();
    let mastery: Vec<f64> = progress.iter().map(|point| point.skills["calming"].mastery).collect();
    assert!(matches!(mastery[..], [first, second] if first < second), "{mastery:?}");

    let stand_in = Heading { played: Played::Simulated { learner: "any".into() }, ..heading(&ada) };
    room.file(&stand_in, &events(&[Verdict::Good], "peace"));
    assert_eq!(room.evidence(&ada), 5);
}

#[test]
fn corrections_regrade_and_keep_the_original() {
    let room = Room::new();
    let (ada, store) = (room.add("Ada"), &room.store);
    let id = room.play(&ada, &[Verdict::Good, Verdict::Poor]).id;
    let (original, grade) =
        (store.assessment(id).unwrap(), || store.assessment(id).unwrap().rubrics[0].grade);
    assert_eq!(grade(), Grade::PartlyTrained);

    store.correct(id, Author::Learner, &Change::Signal { t: 20.0, meant: None }, "").unwrap();
    assert_eq!((grade(), room.evidence(&ada)), (Grade::Trained, 1));
    store
        .correct(id, Author::Coach, &Change::Verdict { juncture: 1, result: Verdict::Partial }, "I heard it")
        .unwrap();
    assert_eq!((grade(), room.evidence(&ada)), (Grade::PartlyTrained, 2));
    store
        .correct(id, Author::Coach, &Change::Grade { rubric: "calm".into(), grade: Grade::Ineffective }, "")
        .unwrap();
    assert_eq!((grade(), store.original_assessment(id).unwrap()), (Grade::Ineffective, original.clone()));

    store.corrections(id).unwrap().iter().for_each(|it| store.withdraw_correction(id, it.id).unwrap());
    assert_eq!(store.assessment(id).unwrap(), original);
    refused(
        store.correct(id, Author::Coach, &Change::Verdict { juncture: 2, result: Verdict::Good }, ""),
        "only 2",
    );
    refused(
        store.correct(id, Author::Coach, &Change::Grade { rubric: "x".into(), grade: Grade::Trained }, ""),
        "it has: calm",
    );
}

#[test]
fn a_moved_session_takes_its_evidence_along() {
    let room = Room::new();
    let (ada, ben) = (room.add("Ada"), room.add("Ben"));
    let id = room.play(&ada, &[Verdict::Good]).id;
    room.store.move_session(id, Some(ben.id)).unwrap();
    assert_eq!((room.evidence(&ada), room.evidence(&ben)), (0, 1));
    refused(room.store.move_session(id, Some(99)), "no such learner");
}

#[test]
fn a_session_is_incomplete_once_its_player_is_gone_and_not_before() {
    let room = Room::new();
    let ada = room.add("Ada");
    let sitting = room.store.begin(&heading(&ada), "A Test", None).unwrap();
    let id = sitting.id().unwrap();
    let state = || Store::open(room.store.home()).unwrap().session(id).unwrap().state;
    assert_eq!(state(), State::Playing);
    refused(room.store.erase_learner(ada.id), "being played");
    drop(sitting);
    assert_eq!(state(), State::Incomplete);
}

#[test]
fn many_connections_open_and_write_at_once() {
    let folder = TempDir::new().unwrap();
    let play = || {
        let store = Store::open(folder.path()).unwrap();
        for _ in 0..5 {
            let (learner, _) = store.find_or_add_learner("Ada").unwrap();
            let sitting = store.begin(&heading(&learner), "A Test", None).unwrap();
            store.tidy().unwrap();
            store.finish(sitting, &events(&[Verdict::Good], "peace")).unwrap();
        }
    };
    std::thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(play))));
    let learners = Store::open(folder.path()).unwrap().learners().unwrap();
    assert!(matches!(&learners[..], [ada] if ada.skills["calming"].judgements == 20), "{learners:?}");
}

#[test]
fn learners_are_found_by_code_or_name_and_namesakes_are_told_apart() {
    let room = Room::new();
    let (emile, store) = (room.add("  Émile \t O'Neil; DROP "), &room.store);
    assert_eq!(store.find_learner("ÉMILE o'neil; drop").unwrap(), emile);
    assert_eq!(store.find_learner("E\u{301}mile O'Neil; DROP").unwrap(), emile);
    assert_eq!(store.find_learner(&emile.profile.code.to_lowercase()).unwrap(), emile);
    refused(store.find_learner("Emile O'Neil; DROP"), "did you mean Émile");
    refused(store.add_learner(&Profile::named(&emile.profile.name)), "already");
    refused(
        store.add_learner(&Profile { code: emile.profile.code.clone(), ..Profile::named("Ben") }),
        "is Émile",
    );
    refused(store.add_learner(&Profile { code: "../x".into(), ..Profile::default() }), "participant code");
    store.add_learner(&Profile { code: "E2".into(), ..emile.profile.clone() }).unwrap();
    refused(store.find_learner(&emile.profile.name), "E2");
}

#[test]
fn the_suggestion_follows_the_weakest_skill() {
    let room = Room::new();
    let ada = room.add("Ada");
    let offer = |name: &str, skills: &[&str], has_ending: bool| Offer {
        scenario: name.into(),
        title: name.into(),
        skills: skills.iter().map(|skill| (*skill).into()).collect(),
        signals: Vec::from_iter((!has_ending).then(|| "wave".into())),
        has_ending,
    };
    let offers =
        [offer("errand", &["asking"], true), offer("quarrel", &["calming"], true), offer("free", &[], false)];
    let skills = ["asking", "calming"].map(|name| Skill {
        name: name.into(),
        title: name.into(),
        meaning: String::new(),
    });
    let next = || room.store.suggestion(ada.id, &offers, &skills).unwrap().unwrap();
    assert_eq!(next().scenario, "free");
    room.play(&ada, &[Verdict::Poor, Verdict::Good]);
    assert!(next().scenario == "quarrel" && next().reason.contains("calming"));
    room.play(&ada, &[Verdict::Good; 12]);
    assert!(next().scenario == "errand" && next().reason.contains("asking"));
}

#[test]
fn records_of_format_1_still_open() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join(FILE_NAME), include_bytes!("format-1.db")).unwrap();
    let store = Store::open(folder.path()).unwrap();
    let learner = store.find_learner("F1").unwrap();
    assert!(learner.profile.abilities.seated && learner.consent.answer(Data::Video) == Some(false));
    let filed = store.sessions(Whose::Learner(learner.id), 0, 9).unwrap().remove(0);
    let grades = [store.original_assessment(filed.id), store.assessment(filed.id)]
        .map(|it| it.unwrap().rubrics[0].grade);
    assert_eq!(grades, [Grade::PartlyTrained, Grade::Trained]);
    assert_eq!(store.notes(filed.id).unwrap()[0].text, "Slow down");
    assert_eq!(store.lesson(learner.id).unwrap().skills["calming"].judgements, 1);
}

#[test]
fn a_newer_damaged_or_foreign_database_is_refused_and_left_alone() {
    let room = Room::new();
    let (home, path) = (room.store.home(), room.store.home().join(FILE_NAME));
    room.store.db.execute_batch("PRAGMA user_version = 99").unwrap();
    refused(Store::open(home), "format 99");
    room.store.db.execute_batch("PRAGMA application_id = 5").unwrap();
    refused(Store::open(home), "another program");
    fs::write(&path, "not a database, but long enough to be looked at").unwrap();
    refused(Store::open(home), "restore a backup");
    assert!(fs::read_to_string(path).unwrap().starts_with("not a database"));
}

#[test]
fn a_clock_that_is_put_back_does_not_reorder_a_learners_sessions() {
    let room = Room::new();
    let ada = room.add("Ada");
    let played = [0.0, 3600.0].map(|put_back_s| {
        let heading = Heading { started_unix_s: crate::clock::now() - put_back_s, ..heading(&ada) };
        room.file(&heading, &events(&[Verdict::Good], "peace")).id
    });
    let newest_first = room.store.sessions(Whose::Everyone, 0, 9).unwrap();
    assert_eq!([newest_first[1].id, newest_first[0].id], played);
}
