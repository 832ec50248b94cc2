//! Choosing tokens from logits.

use crate::base::random::Random;
use crate::base::sort::StableSort;
use crate::data::prediction::Sampling;
use crate::ml::models::softmax;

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

/// Samples generated token number `index`. Links name a generated text by its seed, so this draw must never change.
pub fn sample(logits: &[f32], Sampling { temperature, top_k, seed }: Sampling, index: usize) -> usize {
    let k = if temperature == 0.0 {
        1
    } else if top_k == 0 {
        logits.len()
    } else {
        top_k
    };
    let ids = top_k_ids(logits, k);
    let largest = logits[ids[0]];
    let tempered: Vec<f32> =
        ids.iter().map(|&id| (logits[id] - largest) / temperature.max(f32::MIN_POSITIVE)).collect();
    let mut draw = Random::seeded(u64::from(seed) << 32 | index as u64).uniform();
    for (&id, probability) in ids.iter().zip(softmax(&tempered)) {
        draw -= f64::from(probability);
        if draw < 0.0 {
            return id;
        }
    }
    // Rounding can leave the probabilities' sum just short of the draw.
    ids[0]
}
