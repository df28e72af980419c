//! Asks Whisper how well a known phrase fits a sound, whatever it would have written by itself.

use std::collections::BTreeSet;

use whisper_rs::{WhisperError, WhisperTokenId as Token};

use super::Recogniser;

/// In sound no longer than this, a known phrase can stand in for the likeliest words, if it has that probability.
const LONGEST_PHRASE_S: f64 = 3.0;
const LEAST_CHANCE: f32 = 0.003;
/// The share of those words' probability that it needs. Missing a verbatim act does more harm than imagining one.
pub(super) const VERBATIM_SHARE: f32 = 0.01;
pub(super) const CHOICE_SHARE: f32 = 0.05;

impl Recogniser {
    /// The phrase that is likeliest to be all that was said, if its probability is at least `least`. `opening` is
    /// that of each token as the first.
    pub(super) fn spot(
        &mut self,
        phrases: &[String],
        sound_s: f64,
        opening: &[f32],
        least: f32,
    ) -> Result<Option<String>, WhisperError> {
        if sound_s > LONGEST_PHRASE_S {
            return Ok(None);
        }
        let spellings = phrases.iter().flat_map(|phrase| cases(phrase)).map(|it| (self.tokens(&it), it));
        let spellings = Vec::from_iter(BTreeSet::from_iter(spellings));
        let found = self.follow(&spellings, 0, opening, least.max(LEAST_CHANCE))?;
        Ok(found.map(|(text, _)| format!("{text}.")))
    }

    /// Of sorted `spellings` that share their first `depth` tokens, the one whose rest is likeliest to come next and
    /// end the speech. It gives a spelling up once that falls below `least`, so most sounds cost it no step.
    fn follow<'a>(
        &mut self,
        spellings: &'a [(Vec<Token>, String)],
        depth: usize,
        chances: &[f32],
        least: f32,
    ) -> Result<Option<(&'a str, f32)>, WhisperError> {
        let mut found = Vec::new();
        for alike in spellings.chunk_by(|(a, _), (b, _)| a.get(depth) == b.get(depth)) {
            let (tokens, text) = &alike[0];
            match tokens.get(depth).map(|token| (*token as usize, chances[*token as usize])) {
                None => {
                    let stops = self.stops.iter().map(|stop| chances[*stop as usize]);
                    found.push((text.as_str(), self.ending(chances) + stops.sum::<f32>()));
                }
                Some((token, chance)) if chance >= least => {
                    let next = self.step(token, &mut (self.task.len() + 1 + depth))?;
                    let rest = self.follow(alike, depth + 1, &next, least / chance)?;
                    found.extend(rest.map(|(text, rest)| (text, chance * rest)));
                }
                Some(_) => {}
            }
        }
        Ok(found.into_iter().filter(|(_, chance)| *chance >= least).max_by(|a, b| a.1.total_cmp(&b.1)))
    }
}

/// As it was written, in small letters, and as a sentence begins, without any marks around it.
fn cases(phrase: &str) -> Vec<String> {
    let phrase = phrase.trim_matches(|letter: char| !letter.is_alphanumeric());
    let small = phrase.to_lowercase();
    let mut letters = small.chars();
    let Some(first) = letters.next() else { return Vec::new() };
    vec![phrase.to_owned(), first.to_uppercase().chain(letters).collect(), small]
}

#[cfg(test)]
mod tests {
    use super::super::Expected;
    use super::*;
    use crate::{ModelChoice, RATE_HZ};

    #[test]
    #[ignore = "transcribes 240 answers"]
    fn a_page_is_answered_more_surely_and_no_other_answer_is_taken_for_a_choice() {
        let choices =
            ["Begin", "Go on", "Leave", "More…", "○  Seated", "A guest", "Gentle", "Try this moment again"];
        let others = [
            "Two",
            "Number three",
            "Five",
            "No",
            "Hello",
            "Thank you",
            "Be quiet",
            "Go away",
            "Believe me",
            "Moment",
            "Wait",
            "Again",
        ];
        let (labels, studio) = (choices.map(str::to_owned), sound::Studio::new());
        let mut recogniser = Recogniser::load(&ModelChoice::Base.path().unwrap(), "en").unwrap();
        let bare = |text: &str| cases(text).pop();
        let (mut written, mut chosen, mut wrong) = (0, 0, 0);
        for text in choices.into_iter().chain(others) {
            for voice in ["john", "kristin", "norman", "ljspeech"] {
                let speech =
                    studio.speak(voice, &format!("{}.", cases(text)[0]), Default::default()).unwrap();
                for rate_hz in [RATE_HZ * 5 / 6, RATE_HZ, RATE_HZ * 6 / 5] {
                    let samples =
                        [vec![0.0; 5_000], speech.resampled(rate_hz).samples, vec![0.0; 2_500]].concat();
                    let expected = Expected { choices: &labels, ..Expected::default() };
                    let heard = recogniser.transcribe(&samples, expected).unwrap();
                    written += usize::from(choices.contains(&text) && bare(&heard.text) == bare(text));
                    match heard.choice {
                        Some(choice) if bare(&choice) == bare(text) => chosen += 1,
                        Some(choice) => {
                            wrong += 1;
                            println!("{text} was written as {} and taken for {choice}", heard.text);
                        }
                        None => {}
                    }
                }
            }
        }
        println!(
            "of 96 choices, {written} were written rightly and {chosen} found; {wrong} of 240 answers took a wrong one"
        );
        assert!(chosen > written && wrong <= 4);
    }
}
