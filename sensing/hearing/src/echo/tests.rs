//! Characters talk in simulated rooms, and the ear must find no speech but the learner's.

use super::*;
use crate::ear::{Ear, Noticed};
use crate::turns::Turns;
use crate::understanding::dot;
use crate::{Hearing, Options};

const LINES: [(&str, &str); 4] = [
    ("kristin", "Good morning, stranger. Have you come far? We don't see many people on that road."),
    ("john", "Stop right there! Who told you that you could come in here?"),
    ("ljspeech", "No, no. Leave him be. He only wants to buy some bread, and then he will go."),
    ("norman", "Yes, I remember. It was the winter before last, when the well froze over."),
];
const BLOCK: usize = 320;

#[derive(Clone, Copy, Debug)]
struct Room {
    delay_s: f64,
    gain: f32,
    /// The power of its reflections against the direct sound's.
    reverberation: f32,
    /// How much faster the speakers' clock runs than the microphone's.
    drift: f64,
    /// What is added to the delay every five seconds.
    jump_s: f64,
}

const PLAIN: Room = Room { delay_s: 0.08, gain: 0.316, reverberation: 0.0, drift: 0.0, jump_s: 0.0 };
const ROOMS: [Room; 10] = [
    PLAIN,
    Room { delay_s: 0.4, ..PLAIN },
    Room { delay_s: 0.9, ..PLAIN },
    Room { reverberation: 1.0, ..PLAIN },
    Room { drift: 2e-4, delay_s: 0.4, ..PLAIN },
    // A starved sound server stretches sound to catch up.
    Room { drift: 1e-2, delay_s: 0.4, ..PLAIN },
    Room { jump_s: 0.037, ..PLAIN },
    Room { jump_s: 0.0005, ..PLAIN },
    Room { gain: 1.0, ..PLAIN },
    Room { gain: 0.0, ..PLAIN },
];

fn said(voice: &str, text: &str) -> Vec<f32> {
    sound::Studio::new().speak(voice, text, Default::default()).unwrap().resampled(RATE_HZ).samples
}

/// Repeatable noise between -1 and 1.
fn noise(index: usize) -> f32 {
    let mixed = (index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((mixed ^ (mixed >> 29)).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 40) as f32 / (1 << 23) as f32 - 1.0
}

fn echo_of(played: &[f32], room: Room) -> Vec<f32> {
    let direct = (0..played.len()).map(|index| {
        let t = seconds(index);
        let from =
            (t * (1.0 + room.drift) - room.delay_s - (t / 5.0).floor() * room.jump_s) * f64::from(RATE_HZ);
        let at =
            |index: f64| if index < 0.0 { 0.0 } else { played.get(index as usize).copied().unwrap_or(0.0) };
        room.gain * (at(from) * (1.0 - from.fract()) as f32 + at(from + 1.0) * from.fract() as f32)
    });
    let direct: Vec<f32> = direct.collect();
    // Sparse reflections that die away by 60 dB in 0.4 s.
    let (lags, mut heard) = ((80..4_800).step_by(23), direct.clone());
    let weights: Vec<f32> =
        lags.clone().map(|lag| noise(lag) * (-6.9 * seconds(lag) as f32 / 0.4).exp()).collect();
    let scale = (room.reverberation / dot(&weights, &weights)).sqrt();
    for (lag, weight) in lags.zip(weights).filter(|_| scale > 0.0) {
        heard[lag..].iter_mut().zip(&direct).for_each(|(heard, direct)| *heard += scale * weight * direct);
    }
    heard.iter().enumerate().map(|(index, sample)| sample + 3e-4 * noise(index)).collect()
}

/// Each stretch of speech or wordless signal: what, when it began, and whether over a character.
fn found(played: &[f32], heard: &[f32]) -> Vec<(String, f64, bool)> {
    let (mut echo, mut ear) =
        (Echo::new().unwrap(), Ear::new(Activity::load().unwrap(), &Options::default()));
    let mut found = Vec::new();
    for (played, heard) in played.chunks(BLOCK).zip(heard.chunks(BLOCK)) {
        echo.play(played).unwrap();
        for frame in echo.hear(heard) {
            let ended = ear.hear(&frame).unwrap().ended;
            found.extend(ended.map(|it| ("stretch".to_owned(), it.start_s, it.began_over_a_character)));
        }
    }
    for noticed in ear.noticed {
        if let Noticed::Signal(signal) = noticed {
            found.push((signal.signal.clone(), signal.began(), true));
        }
    }
    found
}

fn talk(lines: &[(&str, &str)]) -> Vec<f32> {
    let pause = vec![0.0; RATE_HZ as usize / 2];
    let lines = lines.iter().flat_map(|(voice, text)| [pause.clone(), said(voice, text)].concat());
    lines.chain(pause.repeat(4)).collect()
}

fn add(heard: &mut [f32], learner: &[f32], from_s: f64) {
    let from = (from_s * f64::from(RATE_HZ)) as usize;
    heard[from..].iter_mut().zip(learner).for_each(|(heard, learner)| *heard += learner);
}

/// Whether that act was heard, and the words that were written down.
fn hears(act: &str, hearing: &mut Hearing, played: &[f32], heard: &[f32]) -> (bool, Vec<String>) {
    let (mut echo, mut ear, mut turns) = (Echo::new().unwrap(), hearing.ear().unwrap(), Turns::default());
    let mut signals = Vec::new();
    for (played, heard) in played.chunks(BLOCK).zip(heard.chunks(BLOCK)) {
        echo.play(played).unwrap();
        for frame in echo.hear(heard) {
            signals.extend(
                turns.tick(ear.hear(&frame).unwrap(), false, hearing.interpreter().unwrap()).unwrap(),
            );
        }
    }
    let is_heard = signals.iter().any(|it| it.words.act.as_deref() == Some(act));
    (is_heard, signals.into_iter().filter_map(|it| it.words.text).collect())
}

fn hearing() -> Hearing {
    let bundle = vocabulary::Bundle::from_iter([
        ("acts/end_scene.toml", include_str!("../../../../content/acts/end_scene.toml")),
        ("acts/stop.toml", include_str!("../../../../content/acts/stop.toml")),
        ("acts/other.toml", include_str!("../../../../content/acts/other.toml")),
        ("languages/en.toml", include_str!("../../../../content/languages/en.toml")),
    ]);
    Hearing::new(&Options::default(), &bundle, None)
}

#[test]
#[ignore = "listens to a quarter of an hour of talk"]
fn a_stop_is_understood_at_most_moments_of_a_characters_talk() {
    let (played, mut hearing) = (talk(&[LINES[0], LINES[2]]), hearing());
    let (mut missed, mut all) = (0, 0);
    for room in [PLAIN, Room { delay_s: 0.4, ..PLAIN }, Room { reverberation: 1.0, delay_s: 0.4, ..PLAIN }] {
        let echo = echo_of(&played, room);
        for voice in ["john", "norman"] {
            let stop = said(voice, "Stop!");
            for from_s in (0..12).map(|step| 4.0 + 0.5 * f64::from(step)) {
                let mut heard = echo.clone();
                add(&mut heard, &stop, from_s);
                let (is_heard, words) = hears("stop", &mut hearing, &played, &heard);
                (missed, all) = (missed + usize::from(!is_heard), all + 1);
                if !is_heard {
                    println!("{voice}, at {from_s} s, was heard as {words:?} in {room:?}");
                }
            }
        }
    }
    println!("{missed} of {all} were missed");
    assert!(missed * 10 <= all);
}

#[test]
#[ignore = "listens to a quarter of an hour of talk"]
fn the_way_out_is_heard_over_the_coach_who_explains_it() {
    const BRIEFING: &str =
        "You can end the scene at any moment. It stops at once, and nothing is graded. Try it now.";
    let played = talk(&[LINES[0], ("ljspeech", BRIEFING)]);
    let begins_s = seconds(talk(&LINES[..1]).len()) - 1.5;
    let mut hearing = hearing();
    let (mut missed, mut all) = (0, 0);
    for room in [Room { gain: 0.0, ..PLAIN }, PLAIN, Room { reverberation: 1.0, delay_s: 0.4, ..PLAIN }] {
        let echo = echo_of(&played, room);
        assert_eq!(hears("end_scene", &mut hearing, &played, &echo), (false, vec![]), "{room:?}");
        for voice in ["john", "kristin", "norman", "ljspeech"] {
            for after_s in [0.0, 0.7, 1.4, 2.1, 2.8, 3.5, 4.2] {
                let mut heard = echo.clone();
                add(&mut heard, &said(voice, "End the scene."), begins_s + after_s);
                let (ended, words) = hears("end_scene", &mut hearing, &played, &heard);
                (missed, all) = (missed + usize::from(!ended), all + 1);
                if !ended {
                    println!("{voice}, {after_s} s in, was heard as {words:?} in {room:?}");
                }
            }
        }
    }
    println!("{missed} of {all} were missed");
    assert!(missed * 10 <= all);
}

#[test]
fn only_the_learner_is_heard_in_any_room() {
    let (played, learner, learner_s) = (talk(&LINES), said("john", "Stop!"), 12.0);
    let mut failures = Vec::new();
    for room in ROOMS {
        let mut heard = echo_of(&played, room);
        add(&mut heard, &learner, learner_s);
        let found = found(&played, &heard);
        let is_learners = |start_s: f64| (learner_s - 0.3..learner_s + 0.6).contains(&start_s);
        let is_heard = found.iter().any(|(what, _, is_over)| what == "stretch" && *is_over);
        if !is_heard || found.iter().any(|(_, start_s, _)| !is_learners(*start_s)) {
            failures.push(format!("{room:?}: {found:.2?}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
