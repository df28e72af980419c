//! The rules of merging. Recordings are tested with the program.

use std::io::Write;

use vocabulary::assessment::Verdict;

use super::*;
use crate::learners::tests::{Room, refused};
use crate::learners::{Author, Change, Data, Profile, Whose};

impl Room {
    fn saved(&self) -> PathBuf {
        let path = self.folder.path().join(new_uid().unwrap());
        save(&self.store, &path).unwrap();
        path
    }

    fn merge(&self, other: &Room) -> Tally {
        take(&self.store, &other.saved(), Taking::Records).unwrap()
    }

    fn with_code(&self, name: &str, code: &str) -> crate::learners::Learner {
        self.store.add_learner(&Profile { code: code.into(), ..Profile::named(name) }).unwrap()
    }
}

#[test]
fn a_restore_gives_back_everything_and_overwrites_nothing() {
    let (old, new) = (Room::new(), Room::new());
    let ada = old.add("Ada");
    old.store.erase_session(old.play(&ada, &[]).id).unwrap();
    let id = old.play(&ada, &[Verdict::Good, Verdict::Poor]).id;
    old.store.set_consent(ada.id, Data::Video, false).unwrap();
    old.store.add_note(id, Some(3.0), "Good eye contact").unwrap();
    old.store.correct(id, Author::Learner, &Change::Signal { t: 20.0, meant: None }, "").unwrap();
    old.store.set_retention_days(Some(90)).unwrap();
    fs::create_dir_all(old.store.home.join("content/strategies")).unwrap();
    for (room, name, text) in [
        (&old, "content/strategies/mine.toml", "a"),
        (&old, "settings.toml", "old"),
        (&new, "settings.toml", "new"),
    ] {
        fs::write(room.store.home.join(name), text).unwrap();
    }

    let tally = take(&new.store, &old.saved(), Taking::Everything).unwrap();
    assert!(matches!(&tally.warnings[..], [only] if only.contains("settings.toml")), "{tally:?}");
    let all = |Room { store, .. }: &Room| {
        let sessions = store.sessions(Whose::Everyone, 0, 9).unwrap();
        (
            store.learners().unwrap(),
            sessions,
            store.assessment(id).unwrap(),
            store.notes(id).unwrap(),
            store.retention_days().unwrap(),
        )
    };
    assert_eq!(all(&new), all(&old));
    let read = |name| fs::read_to_string(new.store.home.join(name)).unwrap();
    assert_eq!([read("content/strategies/mine.toml"), read("settings.toml")], ["a", "new"]);
}

#[test]
fn a_restored_retention_period_never_erases_what_the_backup_lacks() {
    let (old, new) = (Room::new(), Room::new());
    old.store.set_retention_days(Some(30)).unwrap();
    let ada = new.add("Ada");
    new.play(&ada, &[Verdict::Good]);
    new.store.run("UPDATE sessions SET started = 0", []).unwrap();
    let tally = take(&new.store, &old.saved(), Taking::Everything).unwrap();
    assert!(matches!(&tally.warnings[..], [only] if only.contains("30 days")), "{tally:?}");
    assert_eq!((new.store.retention_days().unwrap(), new.evidence(&ada)), (None, 1));
}

#[test]
fn two_rooms_merge_either_way_and_a_second_time_adds_nothing() {
    let (north, south) = (Room::new(), Room::new());
    let [in_north, in_south] = [&north, &south].map(|room| {
        // The same person from one roster, and two people who were each the first participant.
        let (ada, first) = (room.with_code("Ada", "A1"), room.with_code("", "P01"));
        room.play(&ada, &[Verdict::Good]);
        room.play(&first, &[Verdict::Poor]);
        ada
    });
    let tally = north.merge(&south);
    assert_eq!((tally.learners, tally.sessions, north.evidence(&in_north)), (1, 2, 2));
    assert!(tally.warnings[0].contains("P01-2"), "{tally:?}");
    assert_eq!(north.merge(&south), Tally::default());
    assert_eq!((south.merge(&north).learners, south.evidence(&in_south)), (1, 2));
    assert_eq!(north.merge(&south), Tally::default());
    for room in [north, south] {
        assert_eq!(
            room.store.learners().unwrap().iter().map(|it| it.sessions).collect::<Vec<_>>(),
            [2, 1, 1]
        );
    }
}

#[test]
fn later_changes_reach_the_other_room_and_the_erased_stay_erased() {
    let (north, south) = (Room::new(), Room::new());
    let (ada, ben, cy) = (south.add("Ada"), south.add("Ben"), south.add("Cy"));
    let id = south.play(&ada, &[Verdict::Good]).id;
    south.play(&cy, &[Verdict::Good]);
    south.store.add_note(id, None, "Wrong").unwrap();
    north.merge(&south);
    north.store.erase_learner(north.store.find_learner("Cy").unwrap().id).unwrap();

    south.store.move_session(id, Some(ben.id)).unwrap();
    south.store.remove_note(id, south.store.notes(id).unwrap()[0].id).unwrap();
    south.store.change_learner(ben.id, &Profile::named("Benjamin")).unwrap();
    south.store.set_consent(ben.id, Data::Research, false).unwrap();
    assert!(north.merge(&south).warnings[0].contains("stays erased"));
    let (sessions, benjamin) =
        (north.store.sessions(Whose::Everyone, 0, 9).unwrap(), north.store.find_learner("Benjamin").unwrap());
    assert_eq!(
        (sessions.len(), north.evidence(&benjamin), benjamin.consent.answer(Data::Research)),
        (1, 1, Some(false))
    );
    assert_eq!(north.store.notes(sessions[0].id).unwrap(), []);
    assert!(south.merge(&north).warnings[0].contains("still on file here"));
    assert_eq!(south.evidence(&cy), 1);
}

#[test]
fn what_a_killed_backup_left_is_removed_and_one_under_way_is_not() {
    let room = Room::new();
    let [(left, file), (in_use, _)] = [(); 2].map(|()| Scratch::within(&room.store.home).unwrap());
    file.set_modified(std::time::UNIX_EPOCH).unwrap();
    room.store.tidy().unwrap();
    assert_eq!((left.path.exists(), in_use.path.exists()), (false, true));
}

#[test]
fn a_bad_backup_is_refused_and_changes_nothing() {
    let (old, new) = (Room::new(), Room::new());
    old.add("Ada");
    fs::write(old.store.home.join("a.txt"), "fine").unwrap();
    fs::write(old.store.home.join("z.mp4"), "to be damaged").unwrap();
    let (good, bad) = (old.saved(), new.folder.path().join("bad.zip"));
    refused(save(&old.store, &good), "never overwrites");
    refused(save(&old.store, &old.store.home.join("b.zip")), "elsewhere");

    let mut bytes = fs::read(&good).unwrap();
    let cut = bytes[..bytes.len() / 2].to_vec();
    let place = bytes.windows(7).position(|window| window == b"damaged").unwrap();
    bytes[place] ^= 1;
    let with = |name: &str, text: &str, onto: Vec<u8>| {
        let mut zip = match onto.is_empty() {
            true => zip::ZipWriter::new(io::Cursor::new(onto)),
            false => zip::ZipWriter::new_append(io::Cursor::new(onto)).unwrap(),
        };
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
        zip.finish().unwrap().into_inner()
    };
    let (newer, escaping) =
        (with(MANIFEST, r#"{"format": 7}"#, Vec::new()), with("../out", "", fs::read(&good).unwrap()));
    for (bytes, words) in
        [(cut, "cut short"), (bytes, "damaged at z.mp4"), (newer, "format 7"), (escaping, "outside")]
    {
        fs::write(&bad, bytes).unwrap();
        refused(take(&new.store, &bad, Taking::Everything), words);
        assert_eq!(
            (new.store.learners().unwrap().len(), fs::read_dir(&new.store.home).unwrap().count()),
            (0, 1)
        );
    }
}

#[test]
fn an_export_replaces_neither_the_records_nor_a_backup() {
    let room = Room::new();
    room.add("Ada");
    for path in [room.saved(), room.store.home().join(crate::learners::FILE_NAME)] {
        let before = fs::read(&path).unwrap();
        let cause = crate::export::create(&path).unwrap_err().cause;
        assert!(matches!(cause, crate::Cause::WouldOverwriteRecords), "{cause}");
        assert_eq!(fs::read(&path).unwrap(), before);
    }
}
