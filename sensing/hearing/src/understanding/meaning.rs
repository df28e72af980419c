//! What a sentence is about, as a vector from MiniLM, and how it is worded, as a set of features.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use models::catalog::hearing::{MINILM, MINILM_FILE, MINILM_TOKENIZER};
use ort::session::Session;
use ort::value::Tensor;
use tokenizers::Tokenizer;

use crate::error::{Error, failure};

pub(crate) const DIMENSIONS: usize = 384;
/// A clause that is longer has shown its act by then.
const MOST_TOKENS: usize = 96;
/// Meaning alone confuses "take this" with "I'll take this"; wording tells them apart.
const WORDING_WEIGHT: f32 = 0.25;
/// Runs of letters survive a typing slip or another ending.
const SPELLING_WEIGHT: f32 = 0.35;

/// All of them share one model, so that neither typing nor a new scene loads another.
pub(crate) struct Encoder(Arc<Mutex<Network>>);

struct Network {
    tokenizer: Tokenizer,
    model: Session,
}

pub(crate) struct Sentence {
    /// Of length 1.
    pub meaning: Vec<f32>,
    /// Its words, pairs of words and opening words.
    wording: Features,
    /// Its runs of three and four letters.
    spelling: Features,
}

/// Sorted hashes.
struct Features(Vec<u64>);

impl Encoder {
    pub fn load() -> Result<Encoder, Error> {
        static SHARED: Mutex<Weak<Mutex<Network>>> = Mutex::new(Weak::new());
        let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
        let network = match shared.upgrade() {
            Some(network) => network,
            None => Arc::new(Mutex::new(Network::load()?)),
        };
        *shared = Arc::downgrade(&network);
        Ok(Encoder(network))
    }

    pub fn encode(&mut self, text: &str) -> Result<Sentence, Error> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).encode(text)
    }
}

impl Network {
    fn load() -> Result<Network, Error> {
        let folder = models::fetch(&MINILM)?;
        let mut tokenizer =
            Tokenizer::from_file(folder.join(MINILM_TOKENIZER)).map_err(failure(MINILM.name))?;
        tokenizer.with_padding(None);
        Ok(Network { tokenizer, model: models::onnx(&folder.join(MINILM_FILE), 1)? })
    }

    /// One at a time: in a batch, the quantised model's answer would depend on the other sentences.
    fn encode(&mut self, text: &str) -> Result<Sentence, Error> {
        let tokens = self.tokenizer.encode(text, true).map_err(failure(MINILM.name))?;
        let ids = tokens.get_ids().iter().take(MOST_TOKENS).map(|id| i64::from(*id)).collect();
        let mut meaning = self.summed_states(ids).map_err(failure(MINILM.name))?;
        let length = dot(&meaning, &meaning).sqrt().max(f32::MIN_POSITIVE);
        meaning.iter_mut().for_each(|value| *value /= length);
        Ok(Sentence::new(text, meaning))
    }

    fn summed_states(&mut self, ids: Vec<i64>) -> ort::Result<Vec<f32>> {
        let count = ids.len();
        let row = |values: Vec<i64>| Tensor::from_array(([1, count], values));
        let outputs = self.model.run(ort::inputs![
            "input_ids" => row(ids)?,
            "attention_mask" => row(vec![1; count])?,
            "token_type_ids" => row(vec![0; count])?,
        ])?;
        let (_, states) = outputs[0].try_extract_tensor::<f32>()?;
        Ok((0..DIMENSIONS).map(|dimension| states.iter().skip(dimension).step_by(DIMENSIONS).sum()).collect())
    }
}

impl Sentence {
    pub fn new(text: &str, meaning: Vec<f32>) -> Sentence {
        let words: Vec<&str> = std::iter::once("^").chain(text.split(' ')).collect();
        let runs = words[1..].windows(1).chain(words.windows(2)).chain([&words[..words.len().min(3)]]);
        let letters: Vec<char> = format!(" {text} ").chars().collect();
        Sentence {
            meaning,
            wording: Features::of(runs),
            spelling: Features::of(letters.windows(3).chain(letters.windows(4))),
        }
    }

    /// A kernel: the more alike two sentences are, the greater.
    pub fn likeness(&self, other: &Sentence) -> f32 {
        (self.closeness(other) - 1.0).exp()
            + WORDING_WEIGHT * self.wording.overlap(&other.wording)
            + SPELLING_WEIGHT * self.spelling.overlap(&other.spelling)
    }

    /// The cosine between the two meanings.
    pub fn closeness(&self, other: &Sentence) -> f32 {
        dot(&self.meaning, &other.meaning)
    }
}

impl Features {
    fn of(features: impl Iterator<Item = impl Hash>) -> Features {
        let mut hashes: Vec<u64> = features.map(hash).collect();
        hashes.sort_unstable();
        hashes.dedup();
        Features(hashes)
    }

    /// The cosine between the two sets.
    fn overlap(&self, other: &Features) -> f32 {
        let (mut mine, mut theirs, mut shared) = (0, 0, 0_u32);
        while let (Some(a), Some(b)) = (self.0.get(mine), other.0.get(theirs)) {
            shared += u32::from(a == b);
            mine += usize::from(a <= b);
            theirs += usize::from(b <= a);
        }
        shared as f32 / ((self.0.len() * other.0.len()).max(1) as f32).sqrt()
    }
}

pub(crate) fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Sums in lanes, so that the compiler can use vector instructions.
pub(crate) fn dot(a: &[f32], b: &[f32]) -> f32 {
    const LANES: usize = 16;
    let ((a_lanes, a_rest), (b_lanes, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (a, b) in a_lanes.iter().zip(b_lanes) {
        for lane in 0..LANES {
            sums[lane] += a[lane] * b[lane];
        }
    }
    sums.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}
