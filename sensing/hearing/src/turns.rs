//! Gathers stretches of speech into utterances.
//!
//! How long a silence ends one depends on the words so far: a whole command is acted on at once, and
//! half a sentence is waited for.

use std::collections::VecDeque;

use vocabulary::Signal;
use vocabulary::numbers::median;
use vocabulary::signal::Vocalics;

use crate::ear::{Stretch, Tick, Tone};
use crate::error::Error;
use crate::understanding::{OTHER, Reading, Shape, Understanding, hundredths};
use crate::whisper::{Expected, Recogniser, Transcript};
use crate::{seconds, to_millisecond};

const AFTER_COMMAND_S: f64 = 0.4;
const AFTER_SENTENCE_S: f64 = 1.05;
const AFTER_UNFINISHED_S: f64 = 2.2;
/// Speech this short may be a command, so it is written down before the silence is long enough to act.
const LONGEST_COMMAND_S: f64 = 1.5;
/// Longer talk is given out at its next pause, and never held beyond the longest.
const LONG_TALK_S: f64 = 6.0;
const LONGEST_TALK_S: f64 = 11.0;
/// A shorter gap is part of speaking.
const PAUSE_S: f64 = 0.3;

/// Speech this short is one word.
const LONE_WORD_S: f64 = 0.9;
/// A meaningless lone word gives way to an expected one that has this share of its probability.
const LONE_WORD_SHARE: f32 = 0.1;
/// Speech with fewer firm frames may be a sneeze, unless Whisper is this confident of its words.
const DOUBTFUL_FRAMES: usize = 7;
const DOUBTFUL_CONFIDENCE: f32 = 0.4;
/// Long, shapeless noise gets long, shapeless text.
const LEAST_CONFIDENCE: f32 = 0.15;
/// Words that come faster than this, and repeat, were said once.
const QUICKEST_REPEAT_S: f64 = 0.28;

/// Fewer words give no measure of pace.
const PACED_WORDS: usize = 3;
const PACES_REMEMBERED: usize = 20;

/// The models that words need.
pub(crate) struct Interpreter {
    pub recogniser: Recogniser,
    pub understanding: Understanding,
}

#[derive(Default)]
pub(crate) struct Turns {
    /// Those of a page that waits for an answer.
    pub choices: Vec<String>,
    pending: Vec<Stretch>,
    /// The reading of `pending` as it stands; `Some(None)` if it is not speech after all.
    draft: Option<Option<Reading>>,
    /// Letters a second, in the last utterances.
    paces: VecDeque<f32>,
}

impl Turns {
    /// With `has_time`, work that may be needed is done early. The result is the same either way.
    pub fn tick(
        &mut self,
        tick: Tick,
        has_time: bool,
        words: &mut Interpreter,
    ) -> Result<Vec<Signal>, Error> {
        let mut signals = Vec::new();
        // What was said first does not wait for the end of a long stretch that follows it.
        if tick.is_speaking
            && self.pending.first().is_some_and(|first| tick.t - first.start_s > LONGEST_TALK_S)
        {
            signals.extend(self.release(tick.t, words)?);
        }
        if let Some(stretch) = tick.ended {
            if self.held_s() + seconds(stretch.samples.len()) > LONGEST_TALK_S {
                signals.extend(self.release(tick.t, words)?);
            }
            self.pending.push(stretch);
            self.draft = None;
        }
        let Some(last) = self.pending.last().filter(|_| !tick.is_speaking) else { return Ok(signals) };
        let (silence_s, is_cut) = (tick.t - last.end_s, last.is_cut);
        let is_early = has_time && self.spoken_s() <= LONGEST_COMMAND_S;
        let is_over = if tick.is_closed || is_cut {
            true
        } else if silence_s >= AFTER_COMMAND_S || is_early {
            let is_long = self.held_s() >= LONG_TALK_S;
            silence_s >= patience_s(self.draft(words)?, is_long)
        } else {
            false
        };
        if is_over {
            signals.extend(self.release(tick.t, words)?);
        }
        Ok(signals)
    }

    pub fn is_waiting(&self) -> bool {
        !self.pending.is_empty()
    }

    fn held_s(&self) -> f64 {
        seconds(self.pending.iter().map(|stretch| stretch.samples.len()).sum())
    }

    fn spoken_s(&self) -> f64 {
        self.pending.iter().map(|stretch| stretch.end_s - stretch.start_s).sum()
    }

    fn draft(&mut self, words: &mut Interpreter) -> Result<Option<&Reading>, Error> {
        if self.draft.is_none() && self.is_waiting() {
            let samples: Vec<f32> =
                self.pending.iter().flat_map(|stretch| &stretch.samples).copied().collect();
            let expected = Expected { choices: &self.choices, ..words.understanding.expected() };
            let transcript = words.recogniser.transcribe(&samples, expected)?;
            self.draft = Some(self.read(transcript, &mut words.understanding)?);
        }
        Ok(self.draft.as_ref().and_then(Option::as_ref))
    }

    fn read(
        &self,
        transcript: Transcript,
        understanding: &mut Understanding,
    ) -> Result<Option<Reading>, Error> {
        let Transcript { text, mut confidence, lone_word, phrase, choice } = transcript;
        if let Some(phrase) = phrase {
            return understanding.read(&phrase).map(Some);
        }
        if text.is_empty() {
            return Ok(None);
        }
        if let Some(choice) = choice {
            return understanding.read(&choice).map(Some);
        }
        let text = understanding.with_names_respelt(&without_stutter(&text, self.spoken_s()));
        let mut reading = understanding.read(&text)?;
        let is_guess = reading.word_count == 1 && reading.signal.confidence < 1.0;
        let is_meaningless = is_guess || reading.signal.words.act.as_deref() == Some(OTHER);
        let is_doubtful =
            self.pending.iter().map(|stretch| stretch.firm_frames).sum::<usize>() < DOUBTFUL_FRAMES;
        if let Some((word, chance)) = lone_word
            && is_meaningless
            && self.spoken_s() <= LONE_WORD_S
            && chance >= LONE_WORD_SHARE * confidence
        {
            reading = understanding.read(&format!("{word}."))?;
            confidence = chance;
        } else if confidence < least_confidence(&reading, is_meaningless, is_doubtful) {
            return Ok(None);
        }
        reading.signal.confidence = hundredths(reading.signal.confidence.min(confidence.sqrt()));
        Ok(Some(reading))
    }

    fn release(&mut self, t: f64, words: &mut Interpreter) -> Result<Option<Signal>, Error> {
        let drafted = self.draft(words).map(drop);
        let (spoken_s, reading) = (self.spoken_s(), self.draft.take().flatten());
        let stretches = std::mem::take(&mut self.pending);
        drafted?;
        let (Some(reading), Some(first), Some(last)) = (reading, stretches.first(), stretches.last()) else {
            return Ok(None);
        };
        let rise = Tone::median(stretches.iter().filter_map(|stretch| stretch.rise)).unwrap_or_default();
        let vocalics = Vocalics {
            loudness_db: hundredths(rise.level_db),
            pitch_semitones: hundredths(rise.pitch_semitones),
            pace: hundredths(self.pace(&reading, spoken_s)),
            pauses: stretches.windows(2).filter(|pair| pair[1].start_s - pair[0].end_s >= PAUSE_S).count()
                as u32,
            raised: stretches.iter().any(|stretch| stretch.is_raised),
            interrupting: first.began_over_a_character && reading.takes_turn,
        };
        let mut signal = reading.signal;
        signal.words.vocalics = Some(vocalics);
        let (start, end) = (Some(to_millisecond(first.start_s)), Some(to_millisecond(last.end_s)));
        Ok(Some(Signal { t: to_millisecond(t), start, end, ..signal }))
    }

    /// Against the speaker's earlier utterances, or 0 if it can't be said. Letters stand in for syllables.
    fn pace(&mut self, reading: &Reading, spoken_s: f64) -> f32 {
        if reading.word_count < PACED_WORDS {
            return 0.0;
        }
        let text = reading.signal.words.text.as_deref().unwrap_or_default();
        let pace = text.chars().filter(|letter| letter.is_alphanumeric()).count() as f32 / spoken_s as f32;
        let usual = median(self.paces.iter().copied());
        self.paces.push_back(pace);
        self.paces.drain(..self.paces.len().saturating_sub(PACES_REMEMBERED));
        usual.map_or(0.0, |usual| pace / usual)
    }
}

/// Whisper is never sure of a single word, since it could be written in many ways.
fn least_confidence(reading: &Reading, is_meaningless: bool, is_doubtful: bool) -> f32 {
    match (reading.word_count, is_doubtful) {
        (1, _) if !(is_meaningless && is_doubtful) => 0.0,
        (_, true) => DOUBTFUL_CONFIDENCE,
        (_, false) => LEAST_CONFIDENCE,
    }
}

fn patience_s(reading: Option<&Reading>, is_long: bool) -> f64 {
    match reading.map(|reading| reading.shape) {
        None | Some(Shape::Command) => AFTER_COMMAND_S,
        Some(Shape::Sentence) if is_long => AFTER_COMMAND_S,
        Some(Shape::Sentence) => AFTER_SENTENCE_S,
        Some(Shape::Unfinished) => AFTER_UNFINISHED_S,
    }
}

/// Drops the repeats at the end of a text that there was no time to say.
fn without_stutter(text: &str, spoken_s: f64) -> String {
    let mut words: Vec<&str> = text.split(' ').collect();
    let bare = |word: &&str| word.trim_matches(|letter: char| !letter.is_alphanumeric()).to_lowercase();
    while words.len() as f64 * QUICKEST_REPEAT_S > spoken_s {
        let count = words.len();
        let repeats = |length: &usize| {
            let (earlier, last) = words[count - 2 * length..].split_at(*length);
            earlier.iter().map(bare).eq(last.iter().map(bare))
        };
        let Some(length) = (1..=count / 2).find(repeats) else { break };
        words.truncate(count - length);
    }
    words.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeats_stay_only_if_there_was_time_to_say_them() {
        assert_eq!(without_stutter("Stop. Stop. Stop", 0.4), "Stop.");
        assert_eq!(without_stutter("Stop. Stop. Stop.", 1.5), "Stop. Stop. Stop.");
        assert_eq!(without_stutter("Come here. Come here.", 0.6), "Come here.");
        assert_eq!(without_stutter("I know what I know.", 0.9), "I know what I know.");
    }
}
