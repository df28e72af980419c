use std::os::unix::fs::PermissionsExt;

use super::*;
use crate::Recording;
use crate::clock::{DAY_S, now};
use crate::tests::recorded;

#[test]
fn nothing_is_filed_for_one_who_refuses_and_raw_media_need_asking() {
    let room = Room::new();
    let (ada, store) = (room.add("Ada"), &room.store);
    assert!(ada.consent.allows(Data::Recording) && !ada.consent.allows(Data::Video));
    for (kind, given) in
        [(Data::Video, true), (Data::Results, true), (Data::Results, false), (Data::Recording, false)]
    {
        store.set_consent(ada.id, kind, given).unwrap();
    }
    let consent = store.learner(ada.id).unwrap().consent;
    assert_eq!((consent.answer(Data::Video), consent.allows(Data::Video)), (Some(true), false));
    assert_eq!(store.column::<u32>("SELECT count(*) FROM consents", []).unwrap(), [4]);
    let sitting = store.begin(&heading(&ada), "A Test", None).unwrap();
    assert_eq!(store.finish(sitting, &events(&[Verdict::Good], "peace")).unwrap(), None);
    assert_eq!(store.sessions(Whose::Everyone, 0, 9).unwrap(), []);
}

#[test]
fn erasing_leaves_no_trace_in_the_file_and_spares_what_is_not_theirs() {
    let room = Room::new();
    let (ben, zebedee, store) = (room.add("Ben"), room.add("Zebedee"), &room.store);
    room.play(&ben, &[Verdict::Good]);
    let id = room.play(&zebedee, &[Verdict::Poor]).id;
    store.add_note(id, None, &"Stammered. ".repeat(800)).unwrap();
    let [page, reused] = ["page.html", "reused.html"].map(|name| room.folder.path().join(name));
    for path in [&page, &reused] {
        fs::write(path, "of Zebedee").unwrap();
        store.attach_file(id, path).unwrap();
    }
    fs::write(&reused, "of someone else").unwrap();
    let database = store.home().join(FILE_NAME);
    let traces = || {
        let text = String::from_utf8_lossy(&fs::read(&database).unwrap()).to_lowercase();
        ["zebedee", &zebedee.profile.code.to_lowercase(), "stammered", "page.html"]
            .map(|word| text.contains(word))
    };
    assert_eq!(traces(), [true; 4]);
    assert_eq!(store.erase_learner(zebedee.id).unwrap().sessions, 1);
    assert_eq!((traces(), page.exists(), reused.exists(), room.evidence(&ben)), ([false; 4], false, true, 1));
    assert_eq!(store.column::<u32>("PRAGMA freelist_count", []).unwrap(), [0]);
    let mode = |path: &Path| path.metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!((mode(&database), mode(store.home())), (0o600, 0o700));
}

#[test]
fn the_retention_period_is_applied_whenever_the_records_are_opened() {
    let room = Room::new();
    let (ada, ben, store) = (room.add("Ada"), room.add("Ben"), &room.store);
    store.set_retention_days(Some(30)).unwrap();
    for (learner, days_ago) in [(&ada, 31.0), (&ada, 29.0), (&ben, 31.0)] {
        let heading = Heading { started_unix_s: now() - days_ago * DAY_S, ..heading(learner) };
        room.file(&heading, &events(&[Verdict::Good], "peace"));
    }
    store.run("UPDATE learners SET changed = changed - ?1", [40.0 * DAY_S]).unwrap();
    assert_eq!(room.evidence(&ada), 2);
    let left = Store::open(store.home()).unwrap().learners().unwrap();
    assert!(matches!(&left[..], [only] if only.id == ada.id && only.sessions == 1), "{left:?}");
    assert_eq!(room.evidence(&ada), 1);
}

#[test]
fn a_session_that_was_moved_to_nobody_is_exported_as_nobodys() {
    let room = Room::new();
    let (ada, store) = (room.add("Ada"), &room.store);
    store.set_consent(ada.id, Data::Research, false).unwrap();
    let (path, _) = recorded(&room.folder, &heading(&ada));
    let recording = Recording::open(&path).unwrap();
    let filed = store.file_recording(&path, &recording).unwrap();
    let exported = || {
        let options = crate::export::Options::default().as_filed(store, &recording).unwrap();
        (options.participant(&recording), options.is_refused_for_research(store, &recording).unwrap())
    };
    assert_eq!(exported(), (Some(ada.profile.code.clone()), true));
    store.move_session(filed.id, None).unwrap();
    assert_eq!(exported(), (None, false));
}

#[test]
fn erasing_spares_another_recording_that_has_taken_the_name() {
    let room = Room::new();
    let (ada, ben, store) = (room.add("Ada"), room.add("Ben"), &room.store);
    let path = store.home().join("latest.mcap");
    for learner in [&ada, &ben] {
        fs::rename(recorded(&room.folder, &heading(learner)).0, &path).unwrap();
        store.file_recording(&path, &Recording::open(&path).unwrap()).unwrap();
    }
    store.erase_learner(ada.id).unwrap();
    assert!(path.exists());
    store.erase_learner(ben.id).unwrap();
    assert!(!path.exists());
}

#[test]
fn all_that_a_retention_period_would_erase_is_told_beforehand() {
    let room = Room::new();
    let store = &room.store;
    let statement = "INSERT INTO campaigns (uid, player, scenario, trail, saved, format, state)
                     VALUES ('old', '', 'orchard', 'from', 0, 1, '{}')";
    store.run(statement, []).unwrap();
    let wreck = store.home().join(RECORDINGS).join("wreck.mcap");
    fs::create_dir_all(wreck.parent().unwrap()).unwrap();
    fs::File::create(&wreck).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    let told = store.would_expire(30).unwrap();
    assert_eq!(told, Erased { campaigns: 1, files: vec![wreck], ..Erased::default() });
    assert_eq!(store.set_retention_days(Some(30)).unwrap(), told);
}
