//! Two ways to give attention the distance between tokens: RoPE (Su et al., 2021) and ALiBi (Press et al., 2021).

use std::ops::Range;

use crate::base::tensor::Tensor;

/// RoPE's frequencies: the angle by which each pair of a head's dimensions rotates from one position to the next.
pub fn rope_frequencies(width: usize, base: f32) -> Vec<f32> {
    (0..width / 2).map(|pair| base.powf((2 * pair) as f32 / width as f32).recip()).collect()
}

/// `[tokens, d_head]`: RoPE's cosines and then its sines. They are computed here, since a GPU's are imprecise.
pub fn rope_cos_sin(frequencies: &[f32], tokens: Range<usize>) -> Tensor {
    Tensor::from_fn(tokens.len(), 2 * frequencies.len(), |row, column| {
        let angle = (tokens.start + row) as f32 * frequencies[column % frequencies.len()];
        if column < frequencies.len() { angle.cos() } else { angle.sin() }
    })
}

/// How steeply one head's scores fall with distance. `heads` must be a power of two.
pub fn alibi_slope(head: usize, heads: usize) -> f32 {
    (-8.0 * (head + 1) as f32 / heads as f32).exp2()
}

/// ALiBi's `[tokens, tokens]`, which is added to causal scores.
pub fn alibi_bias(slope: f32, tokens: Range<usize>) -> Tensor {
    let position = |index: usize| (tokens.start + index) as f32;
    Tensor::from_fn(tokens.len(), tokens.len(), |query, key| -slope * (position(query) - position(key)))
}
