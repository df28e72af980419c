//! Asks Whisper how well a known phrase fits a sound, whatever it would have written by itself.

use whisper_rs::{WhisperError, WhisperTokenId as Token};

use super::Recogniser;

/// In sound no longer than this, an expected phrase stands in for the likeliest words if it has that share of their
/// probability, and at least that probability of its own.
const LONGEST_PHRASE_S: f64 = 3.0;
const PHRASE_SHARE: f32 = 0.01;
const LEAST_PHRASE_CHANCE: f32 = 0.003;

impl Recogniser {
    /// The phrase that is likeliest to be all that was said, if it rivals the words that were `written`. That and
    /// `opening`, which is of each token as the first, are probabilities.
    pub(super) fn spot(
        &mut self,
        phrases: &[String],
        sound_s: f64,
        opening: &[f32],
        written: f32,
    ) -> Result<Option<String>, WhisperError> {
        if sound_s > LONGEST_PHRASE_S {
            return Ok(None);
        }
        let spellings = phrases.iter().flat_map(|phrase| cases(phrase).map(|it| (self.tokens(&it), it)));
        let mut spellings: Vec<_> = spellings.collect();
        spellings.sort();
        let found = self.follow(&spellings, 0, opening, (PHRASE_SHARE * written).max(LEAST_PHRASE_CHANCE))?;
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

/// As it was written, and as a sentence begins.
fn cases(phrase: &str) -> [String; 2] {
    let mut letters = phrase.chars();
    let capital = letters.next().into_iter().flat_map(char::to_uppercase);
    [phrase.to_owned(), capital.chain(letters).collect()]
}
