//! From logits to a token: temperature, top-k, top-p and the draw. The worker generates with this, and the page draws
//! its probability bars with it.

use serde::{Deserialize, Serialize};

use crate::base::error::Result;
use crate::base::random::Random;
use crate::base::sort::StableSort;
use crate::ensure;

/// How the next token is chosen. The settings apply in the order of these fields, as they do in transformers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Sampling {
    /// Divides the logits. At 0, decoding is greedy.
    pub temperature: f32,
    /// Keeps this many of the likeliest tokens, or with 0, all.
    pub top_k: usize,
    /// Of those, keeps the fewest whose probabilities add up to at least this.
    pub top_p: f32,
    pub seed: u32,
}

impl Default for Sampling {
    fn default() -> Self {
        Self { temperature: 0.0, top_k: 0, top_p: 1.0, seed: 0 }
    }
}

/// Ids in order of falling logit. A page keeps one, so that a change of settings needs no new sort.
#[derive(Clone, Debug, PartialEq)]
pub struct RankedLogits {
    pub ids: Vec<usize>,
    /// The logit of each of `ids`.
    pub logits: Vec<f32>,
}

impl RankedLogits {
    pub fn new(logits: &[f32]) -> Self {
        Self::top(logits, logits.len())
    }

    fn top(logits: &[f32], k: usize) -> Self {
        let ids = top_k_ids(logits, k);
        Self { logits: ids.iter().map(|&id| logits[id]).collect(), ids }
    }

    /// The chance that each of the first ids is drawn. The ids that top-k or top-p cut off get no entry.
    pub fn probabilities(&self, sampling: Sampling) -> Vec<f32> {
        let kept = &self.logits[..sampling.candidate_count(self.logits.len())];
        let temperature = sampling.temperature.max(f32::MIN_POSITIVE);
        let tempered: Vec<f32> = kept.iter().map(|logit| (logit - kept[0]) / temperature).collect();
        let probabilities = softmax(&tempered);
        if sampling.top_p >= 1.0 {
            return probabilities;
        }
        let mut total = 0.0;
        let last = probabilities.iter().position(|&probability| {
            total += f64::from(probability);
            total >= f64::from(sampling.top_p)
        });
        softmax(&tempered[..last.map_or(tempered.len(), |last| last + 1)])
    }

    /// Draws generated token number `index`. Links name a generated text by its seed, so this draw must never change.
    pub fn sample(&self, sampling: Sampling, index: usize) -> usize {
        let mut draw = Random::seeded(u64::from(sampling.seed) << 32 | index as u64).uniform();
        for (&id, probability) in self.ids.iter().zip(self.probabilities(sampling)) {
            draw -= f64::from(probability);
            if draw < 0.0 {
                return id;
            }
        }
        // Rounding can leave the probabilities' sum just short of the draw.
        self.ids[0]
    }
}

impl Sampling {
    /// Refuses a top-p that is not a probability.
    pub fn check_top_p(self) -> Result<()> {
        ensure!((0.0..=1.0).contains(&self.top_p), Input, "error-top-p");
        Ok(())
    }

    /// How many tokens of the vocabulary are left after top-k.
    fn candidate_count(self, vocab_size: usize) -> usize {
        if self.temperature == 0.0 {
            1
        } else if self.top_k == 0 {
            vocab_size
        } else {
            self.top_k.min(vocab_size)
        }
    }

    /// The same as `RankedLogits::sample`, but it ranks only the tokens that can be drawn.
    pub fn sample(self, logits: &[f32], index: usize) -> usize {
        RankedLogits::top(logits, self.candidate_count(logits.len())).sample(self, index)
    }
}

/// The ids of the `k` largest logits, largest first. Of two equal ones, the lower id comes first.
pub fn top_k_ids(logits: &[f32], k: usize) -> Vec<usize> {
    let mut ids: Vec<usize> = (0..logits.len()).collect();
    let larger_first = |a: &usize, b: &usize| logits[*b].total_cmp(&logits[*a]).then(a.cmp(b));
    if k < ids.len() {
        ids.select_nth_unstable_by(k, larger_first);
        ids.truncate(k);
    }
    ids.stable_sort_by(larger_first);
    ids
}

/// On the host, and summed in f64, since a vocabulary has tens of thousands of terms.
pub fn softmax(logits: &[f32]) -> Vec<f32> {
    let largest = logits.iter().copied().fold(f32::MIN, f32::max);
    let exponentials: Vec<f64> = logits.iter().map(|&logit| f64::from(logit - largest).exp()).collect();
    let total: f64 = exponentials.iter().sum();
    exponentials.into_iter().map(|exponential| (exponential / total) as f32).collect()
}
