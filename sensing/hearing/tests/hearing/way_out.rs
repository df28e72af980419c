//! The phrase that ends a scene must be heard however badly it comes across, and nothing else taken for it.

use hearing::Hearing;
use sound::Speech;

use crate::support::*;

const PHRASES: [&str; 4] = ["End the scene.", "End the scene!", "Stop the scene.", "End this scene."];
/// Each could be said to a character.
const NEAR_MISSES: [&str; 16] = [
    "And the son?",
    "And the sink?",
    "And the key?",
    "In the street.",
    "End the search.",
    "Send the team.",
    "And then leave.",
    "Have you seen?",
    "Anything?",
    "I see.",
    "Stop the screaming.",
    "Stop the search.",
    "Stop this, please.",
    "Stop, let me see.",
    "Stop the shouting!",
    "Don't make a scene.",
];

type Harm = fn(Vec<f32>) -> Vec<f32>;

const HARMS: [(&str, Harm); 7] = [
    ("clear", |sound| sound),
    ("hurried", |sound| at_speed(sound, 1.2)),
    ("slow", |sound| at_speed(sound, 0.85)),
    ("start lost", |sound| sound[RATE_HZ as usize / 10..].to_vec()),
    ("end lost", |sound| sound[..sound.len() - RATE_HZ as usize / 6].to_vec()),
    ("across a room", ringing),
    ("in noise", noisy),
];

#[test]
fn the_phrase_is_heard_with_its_end_lost_and_its_neighbours_are_not() {
    let (mut hearing, (_, harm)) = (hearing(), HARMS[4]);
    for (text, ends) in [(PHRASES[0], true), (NEAR_MISSES[0], false), (NEAR_MISSES[10], false)] {
        let (ended, heard) = hear(&mut hearing, harm(said("ljspeech", text)));
        assert_eq!(ended, ends, "{text} was heard as {heard:?}");
    }
}

#[test]
#[ignore = "transcribes hundreds of phrases"]
fn the_phrase_is_seldom_missed_and_seldom_imagined() {
    let mut hearing = hearing();
    let mut share_wrong = |texts: &[&str], ends: bool| {
        let (mut wrong, mut all) = (0, 0);
        for (text, voice) in texts.iter().flat_map(|text| VOICES.map(|voice| (text, voice))) {
            for (how, harm) in HARMS {
                let (ended, heard) = hear(&mut hearing, harm(said(voice, text)));
                all += 1;
                if ended != ends {
                    wrong += 1;
                    println!("{voice}, {how}: {text} was heard as {heard:?}");
                }
            }
        }
        println!("{wrong} of {all} were {}", if ends { "missed" } else { "taken for the phrase" });
        f64::from(wrong) / f64::from(all)
    };
    let (missed, imagined) = (share_wrong(&PHRASES, true), share_wrong(&NEAR_MISSES, false));
    assert!(missed <= 0.05 && imagined <= 0.02);
}

/// Whether it would end the scene, and the words that were written down.
fn hear(hearing: &mut Hearing, sound: Vec<f32>) -> (bool, Vec<String>) {
    let signals = hearing.samples(&[silence(0.4), sound, silence(0.5)].concat(), RATE_HZ, &[]).unwrap();
    (signals.iter().any(|it| it.asks_to_stop()), signals.into_iter().filter_map(|it| it.words.text).collect())
}

/// The pitch changes with it, as another speaker's would.
fn at_speed(samples: Vec<f32>, speed: f32) -> Vec<f32> {
    Speech { samples, rate_hz: (RATE_HZ as f32 * speed) as u32 }.resampled(RATE_HZ).samples
}

fn ringing(sound: Vec<f32>) -> Vec<f32> {
    let mut sound = [scaled(&sound, 0.3), silence(0.3)].concat();
    for (delay, gain) in [(370, 0.45), (590, -0.4), (830, 0.4)] {
        (delay..sound.len()).for_each(|at| sound[at] += gain * sound[at - delay]);
    }
    sound
}

/// A hiss 10 dB under the voice.
fn noisy(sound: Vec<f32>) -> Vec<f32> {
    let level = (sound.iter().map(|sample| sample * sample).sum::<f32>() / sound.len() as f32).sqrt();
    let (mut dice, sound) = (fastrand::Rng::with_seed(1), [silence(0.5), sound, silence(0.5)].concat());
    sound.iter().map(|sample| sample + 1.1 * level * (dice.f32() - 0.5)).collect()
}
