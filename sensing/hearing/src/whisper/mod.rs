//! Speech to text. Whisper is trained on 30 s of sound; this gives it only as much as was spoken.
//!
//! On so short a window it repeats itself, unless it decodes with timestamps and no prompt. The loop
//! here does that, and stops as soon as a timestamp reaches the end of the speech.

mod spotting;

use std::io::Read;
use std::path::Path;

use whisper_rs::{
    FullParams, SamplingStrategy, WhisperContext, WhisperContextParameters, WhisperError, WhisperState,
    WhisperTokenId as Token,
};

use self::spotting::{CHOICE_SHARE, VERBATIM_SHARE};
use crate::error::{Error, failure};
use crate::{RATE_HZ, decode, seconds};

const GGML_MAGIC: [u8; 4] = *b"lmgg";
/// The encoder has one position, and timestamps one step, for this many samples.
const SAMPLES_PER_POSITION: usize = 320;
/// Accuracy falls off below about four seconds of window, and where speech fills it to the end.
const FEWEST_POSITIONS: usize = 192;
const SPARE_POSITIONS: usize = 56;
/// A segment that ends this close to the end of the sound is the last.
const LAST_SEGMENT_S: f64 = 0.7;
/// More than anybody says, in any language.
const TOKENS_PER_SECOND: f64 = 10.0;
/// Whisper is less sure of quiet sound, so that is raised to this peak.
const QUIETEST_PEAK: f32 = 0.3;
/// Added to the logit of a name's first token, and of each later one.
const NAME_BIAS: [f32; 2] = [2.0, 5.0];
/// What Whisper puts around sounds that are not speech: "[Music]", "(coughs)", "*crying*".
const ANNOTATIONS: [(char, char); 4] = [('[', ']'), ('(', ')'), ('*', '*'), ('♪', '♪')];

pub(crate) struct Recogniser {
    context: WhisperContext,
    state: WhisperState,
    language: String,
    /// The tokens between the start of a transcript and its first word.
    task: Vec<Token>,
    /// The marks that end a sentence.
    stops: Vec<Token>,
    threads: usize,
}

/// What the recogniser listens out for.
#[derive(Clone, Copy, Default)]
pub(crate) struct Expected<'a> {
    /// Each as all that is said.
    pub lone_words: &'a [String],
    pub phrases: &'a [String],
    pub choices: &'a [String],
    /// Anywhere.
    pub names: &'a [String],
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Transcript {
    /// Empty if the sound was not speech.
    pub text: String,
    /// The geometric mean of its tokens' probabilities.
    pub confidence: f32,
    /// The likeliest of the lone words as the first word, with its probability.
    pub lone_word: Option<(String, f32)>,
    /// An expected phrase, and a choice, that fit the sound nearly as well as the text does.
    pub phrase: Option<String>,
    pub choice: Option<String>,
}

impl Recogniser {
    pub fn load(path: &Path, language: &str) -> Result<Recogniser, Error> {
        #[cfg(target_arch = "x86_64")]
        if !is_x86_feature_detected!("avx2") {
            return Err(Error::Setting("speech recognition needs a processor with AVX2".into()));
        }
        whisper_rs::install_logging_hooks();
        let is_code = language.chars().all(|letter| letter.is_ascii_lowercase());
        let language_id = is_code.then(|| whisper_rs::get_lang_id(language)).flatten().ok_or_else(|| {
            Error::Setting(format!(
                "Whisper knows no language `{language}`; give a code such as en, es or ar"
            ))
        })?;
        let mut magic = [0; 4];
        let is_ggml = decode::open(path)?.read_exact(&mut magic).is_ok() && magic == GGML_MAGIC;
        let mut parameters = WhisperContextParameters::new();
        parameters.use_gpu(false).flash_attn(false);
        let context = is_ggml.then(|| WhisperContext::new_with_params(path, parameters).ok()).flatten();
        let context =
            context.ok_or_else(|| Error::file(path, "this is not a whole Whisper model in ggml form"))?;
        let task = match (context.is_multilingual(), language_id) {
            (true, _) => {
                vec![context.token_sot(), context.token_lang(language_id), context.token_transcribe()]
            }
            (false, 0) => vec![context.token_sot()],
            (false, _) => return Err(Error::file(path, "this model knows only English")),
        };
        let state = context.create_state().map_err(failure("Whisper"))?;
        // Its threads spin while they wait for each other, so each needs a core that nothing else wants.
        let threads = std::thread::available_parallelism().map_or(1, |cores| (cores.get() / 3).clamp(1, 4));
        let stops =
            [".", "!"].iter().flat_map(|mark| context.tokenize(mark, 1).unwrap_or_default()).collect();
        Ok(Recogniser { context, state, language: language.to_owned(), task, stops, threads })
    }

    pub fn transcribe(&mut self, samples: &[f32], expected: Expected) -> Result<Transcript, Error> {
        let peak = samples.iter().fold(f32::EPSILON, |peak, sample| peak.max(sample.abs()));
        let gain = (QUIETEST_PEAK / peak).max(1.0);
        let samples: Vec<f32> = samples.iter().map(|sample| sample * gain).collect();
        self.encode(&samples)
            .and_then(|()| self.decode(seconds(samples.len()), expected))
            .map_err(failure("Whisper"))
    }

    /// Does as much work as a short command takes.
    pub fn rehearse(&mut self) -> Result<(), Error> {
        self.transcribe(&[0.0; RATE_HZ as usize / 2], Expected::default()).map(drop)
    }

    pub fn use_one_thread(&mut self) {
        self.threads = 1;
    }

    /// Runs Whisper as whisper.cpp does when it is told only the language, for comparison.
    pub fn run_at_stock_settings(&mut self, samples: &[f32]) -> Result<(), Error> {
        let parameters = parameters(&self.language, self.threads);
        self.state.full(parameters, samples).map_err(failure("Whisper"))
    }

    fn encode(&mut self, samples: &[f32]) -> Result<(), WhisperError> {
        // Only a full run can set the window. Given 100 ms to transcribe, it makes the spectrogram
        // of all the samples, sets the window and returns.
        let positions = (samples.len() / SAMPLES_PER_POSITION + SPARE_POSITIONS).max(FEWEST_POSITIONS);
        let mut parameters = parameters(&self.language, self.threads);
        parameters.set_audio_ctx((positions.next_multiple_of(32) as i32).min(self.context.n_audio_ctx()));
        parameters.set_duration_ms(100);
        self.state.full(parameters, samples)?;
        self.state.encode(0, self.threads)
    }

    fn decode(&mut self, sound_s: f64, expected: Expected) -> Result<Transcript, WhisperError> {
        let names: Vec<_> = expected.names.iter().map(|name| self.tokens(name)).collect();
        let (end_of_text, first_time) =
            (self.context.token_eot() as usize, self.context.token_beg() as usize);
        self.state.decode(&self.task, 0, self.threads)?;
        let mut past = self.task.len();
        let mut chances = self.step(first_time, &mut past)?;
        let opening = chances.clone();
        let (mut words, mut log_chance) = (Vec::new(), 0.0);
        while past < self.task.len() + 3 + (sound_s * TOKENS_PER_SECOND) as usize {
            favour(&names, &words, &mut chances);
            let (word, time) = (best(&chances[..end_of_text]), best(&chances[first_time..]));
            if words.is_empty() || chances[word] > self.ending(&chances) {
                words.push(word as Token);
                log_chance += chances[word].min(1.0).ln();
                chances = self.step(word, &mut past)?;
            } else if seconds(time * SAMPLES_PER_POSITION) < sound_s - LAST_SEGMENT_S {
                // One timestamp closes a segment, and another opens the next.
                let after = self.step(first_time + time, &mut past)?;
                let next = first_time + time + best(&after[first_time + time..]);
                if after[end_of_text] > after[first_time..].iter().sum() {
                    break;
                }
                chances = self.step(next, &mut past)?;
            } else {
                break;
            }
        }
        let phrase = self.spot(expected.phrases, sound_s, &opening, VERBATIM_SHARE * log_chance.exp())?;
        let choice = self.spot(expected.choices, sound_s, &opening, CHOICE_SHARE * log_chance.exp())?;
        let bytes =
            words.iter().map(|word| self.context.token_to_bytes(*word)).collect::<Result<Vec<_>, _>>()?;
        Ok(Transcript {
            text: spoken_part(&String::from_utf8_lossy(&bytes.concat())),
            confidence: (log_chance / words.len().max(1) as f32).exp(),
            lone_word: self.likeliest(expected.lone_words, &opening),
            phrase,
            choice,
        })
    }

    /// The probability that a segment, or the whole text, ends next.
    fn ending(&self, chances: &[f32]) -> f32 {
        let times = &chances[self.context.token_beg() as usize..];
        chances[self.context.token_eot() as usize] + times.iter().sum::<f32>()
    }

    /// Feeds one token, and gives each token's probability of coming next.
    fn step(&mut self, token: usize, past: &mut usize) -> Result<Vec<f32>, WhisperError> {
        self.state.decode(&[token as Token], *past, self.threads)?;
        *past += 1;
        let logits = self.state.get_logits()?;
        let most = logits[best(logits)];
        let mut chances: Vec<f32> = logits.iter().map(|logit| (logit - most).exp()).collect();
        let sum: f32 = chances.iter().sum();
        chances.iter_mut().for_each(|chance| *chance /= sum);
        Ok(chances)
    }

    fn likeliest(&self, words: &[String], chances: &[f32]) -> Option<(String, f32)> {
        let chance_of = |word: &String| {
            let mut spellings = vec![word.to_lowercase(), word.clone(), word.to_uppercase()];
            spellings.dedup();
            let tokens =
                spellings.iter().map(|spelling| self.tokens(spelling)).filter(|tokens| tokens.len() == 1);
            tokens.map(|tokens| chances[tokens[0] as usize]).sum()
        };
        words.iter().map(|word| (word.clone(), chance_of(word))).max_by(|a: &(_, f32), b| a.1.total_cmp(&b.1))
    }

    fn tokens(&self, word: &str) -> Vec<Token> {
        let text = format!(" {}", word.replace('\0', ""));
        self.context.tokenize(&text, text.len()).unwrap_or_default()
    }
}

fn parameters(language: &str, threads: usize) -> FullParams<'_, '_> {
    let mut parameters = FullParams::new(SamplingStrategy::Greedy { best_of: 5 });
    parameters.set_language(Some(language));
    parameters.set_n_threads(threads as i32);
    parameters.set_print_progress(false);
    parameters
}

fn best(values: &[f32]) -> usize {
    values.iter().enumerate().max_by(|a, b| a.1.total_cmp(b.1)).map_or(0, |(index, _)| index)
}

/// Makes the tokens likelier that begin a name, or carry on one that has begun.
fn favour(names: &[Vec<Token>], written: &[Token], chances: &mut [f32]) {
    let mut favoured: Vec<(Token, bool)> = Vec::new();
    for name in names {
        let begun = (0..name.len()).rev().find(|length| written.ends_with(&name[..*length]));
        favoured.extend(begun.map(|length| (name[length], length > 0)));
    }
    favoured.sort_unstable();
    favoured.dedup();
    for (token, has_begun) in favoured {
        chances[token as usize] *= NAME_BIAS[usize::from(has_begun)].exp();
    }
}

/// The text without annotations and quotation marks, or nothing if no word is left.
fn spoken_part(text: &str) -> String {
    let (mut spoken, mut awaited) = (String::new(), None);
    for letter in text.chars().filter(|letter| !matches!(letter, '"' | '\u{fffd}')) {
        // In "f***", the stars are part of a word.
        let is_in_word = spoken.ends_with(|last: char| !last.is_whitespace());
        let opened = ANNOTATIONS.iter().find(|(open, _)| *open == letter && !is_in_word);
        match (awaited, opened) {
            (Some(close), _) => awaited = Some(close).filter(|close| *close != letter),
            (None, Some((_, close))) => awaited = Some(*close),
            (None, None) => spoken.push(letter),
        }
    }
    let spoken = spoken.trim_start_matches(|letter: char| !letter.is_alphanumeric());
    spoken.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn descriptions_of_sounds_are_not_words() {
        for sound in [" [Music]", " *dog barks*", " (coughing", " ♪ la la ♪", " ..."] {
            assert_eq!(spoken_part(sound), "");
        }
        assert_eq!(spoken_part(" - \"Stop!\" (sighs) Please."), "Stop! Please.");
        assert_eq!(spoken_part(" Oh f*** off."), "Oh f*** off.");
    }
}
