use std::f32::consts::TAU;

use hearing::{Hearing, Options};
use vocabulary::body::{Body, BodySample, Face, MouthMeasures};
use vocabulary::{ContentFile, Signal};

use crate::support::*;

const PLAIN: &str = "The road to the village was closed all morning, so we had to walk along the river.";

fn hear(parts: &[Vec<f32>]) -> Vec<Signal> {
    hearing().samples(&parts.concat(), RATE_HZ, &[]).unwrap()
}

fn length_s(sound: &[f32]) -> f64 {
    sound.len() as f64 / f64::from(RATE_HZ)
}

#[test]
fn the_voice_is_noticed_before_the_words_and_later_sound_changes_nothing() {
    let first = [silence(0.5), said("kristin", "Sorry, sir. Put that cup down."), silence(1.5)].concat();
    let signals = hear(std::slice::from_ref(&first));
    let (voice, last) = (named(&signals, Signal::VOICE)[0], signals.last().unwrap());
    assert!(voice.t < 1.1 && voice.t < last.end.unwrap(), "{signals:?}");
    assert_eq!(signals.iter().flat_map(|it| &it.words.acts).collect::<Vec<_>>(), ["apologize", "order"]);
    assert_eq!(last.words.object.as_deref(), Some("cup"));
    let longer = hear(&[first, said("kristin", "Yes.")]);
    assert_eq!(longer[..signals.len()], signals);
    assert_eq!(acts(&longer[signals.len()..]), ["agree"]);
}

#[test]
fn a_pause_for_thought_does_not_split_a_sentence() {
    let signals = hear(&[
        said("john", "I would like you to"),
        silence(1.4),
        said("john", "bring me the lantern."),
        silence(2.0),
    ]);
    let speech = named(&signals, Signal::SPEECH);
    assert_eq!(acts(&signals), ["request"], "{signals:?}");
    assert_eq!(
        (speech[0].words.object.as_deref(), speech[0].words.vocalics.unwrap().pauses),
        (Some("lamp"), 1)
    );
}

#[test]
fn a_spoken_name_finds_its_character() {
    let lines =
        [("john", "Mira, come here."), ("kristin", "Thank you, Oren."), ("norman", "Teo, put that down.")];
    let signals = hear(&lines.map(|(voice, text)| [said(voice, text), silence(1.3)].concat()));
    let addressed: Vec<_> = signals.iter().filter_map(|signal| signal.to.as_deref()).collect();
    assert_eq!(
        addressed,
        ["mira", "oren", "teo"],
        "{:?}",
        signals.iter().flat_map(|it| &it.words.text).collect::<Vec<_>>()
    );
}

#[test]
fn silence_and_music_make_no_signal() {
    let note = |pitch_hz: f32| {
        let phase = move |index: u16| TAU * pitch_hz * f32::from(index) / RATE_HZ as f32;
        let chord = move |index| {
            [1.0, 1.25, 1.5, 2.0, 3.0].map(|ratio| (ratio * phase(index)).sin()).iter().sum::<f32>()
        };
        (0..6_000).map(move |index| 0.1 * chord(index) * (f32::from(index) / -3e3).exp())
    };
    let tune = [220.0, 247.0, 196.0, 294.0, 262.0, 165.0].repeat(3).into_iter().flat_map(note).collect();
    assert_eq!(hear(&[silence(3.0), tune, silence(1.0)]), []);
}

#[test]
fn a_shout_is_reported_while_it_goes_on() {
    let (plain, again) = (scaled(&said("john", PLAIN), 0.1), scaled(&said("john", "Come over here."), 0.1));
    let shout = said("john", "Get away from that door!");
    let shout_s = length_s(&plain) + length_s(&again) + 3.0;
    let signals = hear(&[plain, silence(1.5), again, silence(1.5), shout.clone()]);
    let raised = named(&signals, Signal::RAISED_VOICE);
    assert!(
        raised.len() == 1 && (shout_s..shout_s + length_s(&shout) / 2.0).contains(&raised[0].t),
        "{signals:?}"
    );
    let vocalics: Vec<_> = signals.iter().filter_map(|signal| signal.words.vocalics).collect();
    let [.., ordinary, shouted] = vocalics[..] else { panic!("{signals:?}") };
    assert!(
        !ordinary.raised && ordinary.loudness_db.abs() < 6.0 && (0.5..1.5).contains(&ordinary.pace),
        "{ordinary:?}"
    );
    assert!(shouted.raised && shouted.loudness_db > 14.0, "{shouted:?}");
}

#[test]
fn speech_under_still_lips_is_somebody_elses() {
    let sound = [silence(0.5), said("norman", "Stop right there!"), silence(0.5)].concat();
    let mut hearing = hearing();
    let mut hear = |opening: fn(f64) -> Option<f32>| {
        let view = |t: f64| {
            let mouth = opening(t).map(|opening| MouthMeasures { opening, ..Default::default() });
            let face = Some(Face { mouth, confidence: 0.9, ..Face::default() });
            BodySample { t, body: Some(Body { face, ..Body::default() }) }
        };
        let views: Vec<_> = (0..60).map(|frame| view(f64::from(frame) / 15.0)).collect();
        hearing.samples(&sound, RATE_HZ, &views).unwrap()
    };
    assert_eq!(hear(|_| Some(0.01)), []);
    assert_eq!(acts(&hear(|t| Some(0.06 + 0.05 * (t * 25.0).sin() as f32))), ["stop"]);
    assert_eq!(acts(&hear(|_| None)), ["stop"], "behind a mask, doubt counts for the learner");
}

#[test]
fn a_calibrated_voice_sets_another_aside() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("voice.wav");
    write_wav(&path, &said("john", "Hello."));
    assert!(hearing().calibrate(&path).unwrap_err().to_string().contains("too little speech"));
    write_wav(&path, &said("john", &PLAIN.repeat(2)));
    let stored = serde_json::to_string(&hearing().calibrate(&path).unwrap()).unwrap();
    let options = Options { voice: serde_json::from_str(&stored).unwrap(), ..Options::default() };
    let sound =
        [said("kristin", "Ask him where he is going."), silence(1.5), said("john", "Thank you for waiting.")];
    let signals = Hearing::new(&options, &bundle(), None).samples(&sound.concat(), RATE_HZ, &[]).unwrap();
    assert_eq!(acts(&signals), ["thank"]);
}

#[test]
#[ignore = "transcribes a minute of speech"]
fn a_minute_of_talk_is_heard_in_pieces() {
    let text = "we walked along the river until we came to an old mill where a woman was selling apples \
        and she told us that the bridge had been washed away in the spring so we turned north through the woods ";
    let talk = said("ljspeech", text);
    let repeats = (60.0 / length_s(&talk)).ceil() as usize;
    let signals = hear(&[talk.repeat(repeats)]);
    let speech = named(&signals, Signal::SPEECH);
    assert!(speech.iter().all(|piece| piece.t - piece.began() < 13.0), "{speech:?}");
    let heard: Vec<&str> = speech.iter().flat_map(|it| it.words.text.as_ref().unwrap().split(' ')).collect();
    let share = heard.len() as f64 / (repeats * text.split_whitespace().count()) as f64;
    println!("{} pieces, with {share:.2} of the words spoken: {}", speech.len(), heard.join(" "));
    assert!((0.95..1.05).contains(&share));
}

#[test]
#[ignore = "speaks and transcribes hundreds of sentences"]
fn sentences_for_every_act_are_understood_in_several_voices() {
    let (bundle, mut hearing) = (bundle(), hearing());
    let cases: Vec<_> =
        include_str!("sentences.txt").lines().filter_map(|line| line.split_once(": ")).collect();
    // A verbatim act has no wordings but its own, which `way_out` speaks.
    let acts_by_meaning = bundle.under("acts", "toml").filter(|file| !file.text.contains("verbatim = true"));
    for act in acts_by_meaning.map(ContentFile::stem) {
        assert!(cases.iter().any(|(wanted, _)| *wanted == act), "no sentence for {act}");
    }
    let (mut right, mut all) = (0, 0);
    for (index, (wanted, text)) in cases.into_iter().enumerate() {
        let quoted = format!("\"{}\"", text.trim_end_matches(['.', '!', '?']).to_lowercase());
        assert!(
            bundle.files().all(|file| !file.text.to_lowercase().contains(&quoted)),
            "{text} is an example"
        );
        for voice in VOICES.iter().cycle().skip(index).take(2) {
            let signals = hearing.samples(&[said(voice, text), silence(0.3)].concat(), RATE_HZ, &[]).unwrap();
            all += 1;
            if acts(&signals).last() == Some(&wanted) {
                right += 1;
            } else {
                let heard: Vec<_> = signals.iter().filter_map(|signal| signal.words.text.as_ref()).collect();
                println!("{voice}: {text} ({wanted}) was heard as {heard:?} {:?}", acts(&signals));
            }
        }
    }
    println!("{right} of {all} spoken sentences were understood");
    assert!(right * 100 >= all * 85);
}
