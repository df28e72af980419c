//! The file format. Verifying needs content, and is tested with the program.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::TempDir;
use vocabulary::body::{Body, BodySample};
use vocabulary::{Bundle, Event, Input, Setting, Signal, Stage, Time};

use crate::container::Source;
use crate::{
    Cause, Ending, FORMAT, Heading, Kept, RawPicture, RawSound, Recorder, Recording, Step, storable,
};

const STEPS: u32 = 60;

fn heading() -> Heading {
    Heading::new(&session::Start { seed: u64::MAX, ..Default::default() })
}

fn stage(time: Time) -> Stage {
    Stage { time, notice: Some(format!("step {}", time.0)), ..Stage::default() }
}

/// A finished recording, and the steps that went into it.
pub(crate) fn recorded(folder: &TempDir, heading: &Heading) -> (PathBuf, Vec<Step>) {
    let path = folder.path().join("session.mcap");
    let mut recorder = Recorder::create(&path, heading).unwrap();
    let mut steps = Vec::new();
    for time in (0..STEPS).map(Time) {
        let signal = Signal { confidence: 1.0 / (time.0 + 1) as f32, ..Signal::new("wave", time.seconds()) };
        let event = serde_json::to_string(&Event::Signal(Box::new(signal.clone()))).unwrap();
        let (inputs, events) =
            if time.0 % 7 == 0 { (vec![signal.into()], vec![event]) } else { (vec![], vec![]) };
        if time.0 % 10 == 0 {
            recorder.media().body(&BodySample { t: time.seconds(), body: Some(Body::default()) });
        }
        steps.push(Step { inputs, events, checksum: u64::MAX - u64::from(time.0) });
        recorder.put(time, &steps[time.0 as usize], &stage(time)).unwrap();
    }
    recorder.mark(Time(STEPS), "paused").unwrap();
    recorder.finish().unwrap();
    (path, steps)
}

fn parse(bytes: &[u8]) -> Result<Recording, Cause> {
    Recording::of(Source::Memory(Arc::new(bytes.to_vec())), Path::new("bytes"))
}

#[test]
fn a_recording_gives_back_what_went_in() {
    let (folder, heading) = (TempDir::new().unwrap(), heading());
    let (path, steps) = recorded(&folder, &heading);
    let recording = Recording::open(&path).unwrap();
    assert_eq!((&recording.steps, recording.ending), (&steps, Ending::Complete));
    assert_eq!((recording.heading.start.seed, Heading::read(&path).unwrap().id), (u64::MAX, heading.id));
    assert_eq!((recording.marks[0].t, recording.marks[0].text.as_str()), (2.0, "paused"));
    for (asked, found) in [(44, 44), (0, 0), (45, 45), (1000, STEPS - 1)] {
        assert_eq!(recording.stage_at(Time(asked)).unwrap(), stage(Time(found)));
    }
    assert_eq!([19, 20].map(|step| recording.body_at(Time(step)).unwrap().unwrap().t), [0.3333, 0.6667]);
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    let summary = mcap::Summary::read(&fs::read(&path).unwrap()).unwrap().unwrap();
    assert_eq!(summary.schemas.len(), 11);
    for schema in summary.schemas.values() {
        assert_eq!(serde_json::from_slice::<serde_json::Value>(&schema.data).unwrap()["type"], "object");
    }
}

#[test]
fn a_file_cut_anywhere_opens_up_to_the_cut_with_every_stage() {
    let folder = TempDir::new().unwrap();
    let (path, steps) = recorded(&folder, &heading());
    let bytes = fs::read(path).unwrap();
    let mut lengths = Vec::new();
    for cut in (1..bytes.len()).step_by(7) {
        // After a power cut, what was not yet written may read as zeros.
        let zeros = vec![0; cut % 2 * 5000];
        match parse(&[&bytes[..cut], &zeros].concat()) {
            Ok(recording) => {
                assert!(steps.starts_with(&recording.steps));
                assert!(recording.ending == Ending::Cut || recording.steps == steps, "cut at {cut}");
                if let Some(last) = recording.length().0.checked_sub(1).map(Time) {
                    assert_eq!(recording.stage_at(last).unwrap(), stage(last), "cut at {cut}");
                }
                lengths.push(recording.steps.len());
            }
            Err(Cause::NotARecording) if cut < mcap::MAGIC.len() => {}
            Err(cause) => assert!(lengths.is_empty() && matches!(cause, Cause::NoStart), "cut at {cut}"),
        }
    }
    assert!(lengths.windows(2).all(|pair| (pair[0]..=pair[0] + 15).contains(&pair[1])));
    assert_eq!((lengths.first(), lengths.last()), (Some(&0), Some(&steps.len())));
}

#[test]
fn a_changed_byte_never_gives_a_changed_step_or_stage_or_goes_unnoticed() {
    let folder = TempDir::new().unwrap();
    let (path, steps) = recorded(&folder, &heading());
    let bytes = fs::read(path).unwrap();
    let mut noticed = 0;
    for place in (8..bytes.len()).step_by(3) {
        let mut damaged = bytes.clone();
        damaged[place] ^= 1 << (place % 8);
        let Ok(recording) = parse(&damaged) else { continue };
        assert!(steps.starts_with(&recording.steps), "byte {place}");
        assert!(recording.ending != Ending::Complete || recording.steps == steps, "byte {place}");
        let stages = (0..recording.length().0).step_by(15).map(|step| (step, recording.stage_at(Time(step))));
        stages.for_each(|(step, read)| {
            assert!(read.ok().is_none_or(|it| it == stage(Time(step))), "byte {place}")
        });
        noticed += usize::from(recording.ending == Ending::Damaged || recording.check_all().is_err());
    }
    assert!(noticed > 500, "{noticed}");
}

#[test]
fn no_file_is_overwritten() {
    let folder = TempDir::new().unwrap();
    let (path, steps) = recorded(&folder, &heading());
    assert!(matches!(Recorder::create(&path, &heading()).err().unwrap().cause, Cause::Exists));
    assert_eq!(Recording::open(&path).unwrap().steps, steps);
}

#[test]
fn a_newer_format_is_refused_by_name() {
    let folder = TempDir::new().unwrap();
    let (path, _) = recorded(&folder, &Heading { format: FORMAT + 1, ..heading() });
    let message = Recording::open(&path).err().unwrap().to_string();
    assert!(
        message.contains(&format!("session.mcap: the recording is in format {}", FORMAT + 1)),
        "{message}"
    );
}

#[test]
fn events_of_another_engine_are_passed_over() {
    let mut recorder = Recorder::in_memory(&heading()).unwrap();
    let events = [r#"{"event":"weather","t":0}"#, r#"{"event":"end","t":0,"outcome":"calm","why":1}"#];
    let step = Step { events: events.map(String::from).into(), ..Step::default() };
    recorder.put(Time(0), &step, &stage(Time(0))).unwrap();
    let recording = recorder.read_back().unwrap();
    assert_eq!((recording.events().count(), recording.outcome().as_deref()), (1, Some("calm")));
}

#[test]
fn an_edit_has_its_own_setting_and_content() {
    let mut recorder = Recorder::in_memory(&heading()).unwrap();
    let [first, second] =
        ["first", "second"].map(|title| Setting { title: title.into(), ..Setting::default() });
    let edited = Bundle::from_iter([("a.toml", "")]);
    recorder.scene(Time(0), &first, None).unwrap();
    recorder.scene(Time(5), &second, Some(&edited)).unwrap();
    let recording = recorder.read_back().unwrap();
    assert_eq!(recording.setting_at(Time(4)), (&first, &Bundle::default()));
    assert_eq!(recording.setting_at(Time(5)), (&second, &edited));
}

#[test]
fn only_the_kinds_that_were_asked_for_are_kept() {
    let counts = |kept: Kept| {
        let mut recorder = Recorder::in_memory(&Heading { kept, ..heading() }).unwrap();
        let picture = RawPicture { t: 0.0, format: "png".into(), data: vec![1, 2], lens: None };
        recorder.media().body(&BodySample::default());
        recorder.media().video(&picture);
        recorder.media().depth(&picture);
        recorder.media().sound(&RawSound::new(0.0, 16_000, &[0.5]));
        let read = recorder.read_back().unwrap();
        [read.bodies().count(), read.video().count(), read.depth().count(), read.sound().count()]
    };
    assert_eq!(counts(Kept::default()), [1, 0, 0, 0]);
    assert_eq!(counts(Kept { body: false, video: true, sound: true, ..Kept::default() }), [0, 1, 0, 1]);
}

#[test]
fn sound_keeps_its_place_across_a_gap() {
    let kept = Kept { sound: true, ..Kept::default() };
    let mut recorder = Recorder::in_memory(&Heading { kept, ..heading() }).unwrap();
    [0.5, 0.72, 1.5].into_iter().for_each(|t| recorder.media().sound(&RawSound::new(t, 10, &[1.0, -1.0])));
    (0..STEPS).map(Time).for_each(|time| recorder.put(time, &Step::default(), &stage(time)).unwrap());
    let (samples, _) = recorder.read_back().unwrap().whole_sound().unwrap().unwrap();
    let loud = samples.iter().zip(0..).filter(|(sample, _)| **sample == 1.0).map(|(_, place)| place);
    assert_eq!(loud.collect::<Vec<_>>(), [5, 7, 15]);
}

#[test]
fn an_input_that_json_cannot_hold_is_not_storable() {
    let wave = Input::from(Signal::new("wave", 0.1));
    assert_eq!(storable(&wave), Some(wave));
    assert_eq!(storable(&Signal::new("wave", f64::NAN).into()), None);
}
