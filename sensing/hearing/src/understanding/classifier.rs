//! Scores a sentence for every act, by kernel ridge regression on the content's examples.
//!
//! Fitting takes a few seconds, so the result is kept beside the models, named by a hash of the examples.

use std::collections::BTreeMap;

use models::Shelf;

use super::meaning::{DIMENSIONS, Encoder, Sentence, dot, hash};
use crate::error::Error;

/// How far the fit may stray from single examples in order to be smooth.
const RIDGE: f32 = 0.4;
/// Raise it when the encoder, the kernel or the fit changes.
const CACHE_FORMAT: u32 = 3;
/// Each edit of the examples makes a new fit.
const FITS_KEPT: usize = 12;

pub(crate) struct Classifier {
    examples: Vec<Sentence>,
    /// For each act, a weight for each example.
    weights: Vec<Vec<f32>>,
}

impl Classifier {
    pub fn new(
        examples: &BTreeMap<String, usize>,
        acts: usize,
        encoder: &mut Encoder,
    ) -> Result<Self, Error> {
        let (shelf, key) = (Shelf::new("acts", FITS_KEPT), hash((CACHE_FORMAT, examples, acts)));
        if let Some(stored) = shelf.get(key).and_then(|bytes| Classifier::decoded(&bytes, examples, acts)) {
            return Ok(stored);
        }
        let sentences: Vec<_> = examples.keys().map(|text| encoder.encode(text)).collect::<Result<_, _>>()?;
        let lower = cholesky(&sentences);
        let targets = |act| examples.values().map(|label| f32::from(*label == act)).collect();
        let weights = (0..acts).map(|act| solve(&lower, targets(act))).collect();
        let classifier = Classifier { examples: sentences, weights };
        shelf.put(key, classifier.encoded());
        Ok(classifier)
    }

    /// For each act: near 1 if the sentence is like its examples, and near 0 if not.
    pub fn scores(&self, sentence: &Sentence) -> Vec<f32> {
        let likenesses: Vec<f32> = self.examples.iter().map(|example| example.likeness(sentence)).collect();
        self.weights.iter().map(|weights| dot(weights, &likenesses)).collect()
    }

    fn decoded(bytes: &[u8], examples: &BTreeMap<String, usize>, acts: usize) -> Option<Classifier> {
        let values: Vec<f32> = bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
        let count = examples.len();
        if count == 0 || values.len() != count * (DIMENSIONS + acts) {
            return None;
        }
        let (meanings, weights) = values.split_at(count * DIMENSIONS);
        let meanings = examples.keys().zip(meanings.chunks(DIMENSIONS));
        Some(Classifier {
            examples: meanings.map(|(text, meaning)| Sentence::new(text, meaning.to_vec())).collect(),
            weights: weights.chunks(count).map(<[f32]>::to_vec).collect(),
        })
    }

    fn encoded(&self) -> Vec<u8> {
        let rows = self.examples.iter().map(|example| &example.meaning).chain(&self.weights);
        rows.flatten().flat_map(|value| value.to_le_bytes()).collect()
    }
}

/// The rows of L, where L Lᵀ is the examples' likenesses with the ridge on the diagonal.
fn cholesky(sentences: &[Sentence]) -> Vec<Vec<f32>> {
    let mut lower: Vec<Vec<f32>> = Vec::new();
    for sentence in sentences {
        let mut row = Vec::with_capacity(lower.len() + 1);
        for (column, (above, other)) in lower.iter().zip(sentences).enumerate() {
            row.push((sentence.likeness(other) - dot(&row, &above[..column])) / above[column]);
        }
        row.push((sentence.likeness(sentence) + RIDGE - dot(&row, &row)).sqrt());
        lower.push(row);
    }
    lower
}

fn solve(lower: &[Vec<f32>], mut values: Vec<f32>) -> Vec<f32> {
    for (index, row) in lower.iter().enumerate() {
        values[index] = (values[index] - dot(&row[..index], &values[..index])) / row[index];
    }
    for (index, row) in lower.iter().enumerate().rev() {
        values[index] /= row[index];
        let solved = values[index];
        values[..index].iter_mut().zip(row).for_each(|(value, factor)| *value -= factor * solved);
    }
    values
}
