//! Two ways to give attention the distance between tokens: rotary angles (Su et al., 2021) and ALiBi (Press et al., 2021).

use std::ops::Range;

use crate::base::tensor::Tensor;

/// The angle by which each pair of a head turns for each position.
pub fn rotary_rates(width: usize, base: f32) -> Vec<f32> {
    (0..width / 2).map(|pair| base.powf((2 * pair) as f32 / width as f32).recip()).collect()
}

/// `[tokens, d]`, for `Backend::rotate`. Made here, since a GPU's sines are imprecise.
pub fn turns(rates: &[f32], tokens: Range<usize>) -> Tensor {
    Tensor::from_fn(tokens.len(), 2 * rates.len(), |row, column| {
        let angle = (tokens.start + row) as f32 * rates[column % rates.len()];
        if column < rates.len() { angle.cos() } else { angle.sin() }
    })
}

/// `heads` is a power of two.
pub fn alibi_slope(head: usize, heads: usize) -> f32 {
    (-8.0 * (head + 1) as f32 / heads as f32).exp2()
}

/// `[tokens, tokens]`, added to causal scores.
pub fn alibi_bias(slope: f32, tokens: Range<usize>) -> Tensor {
    let position = |index: usize| (tokens.start + index) as f32;
    Tensor::from_fn(tokens.len(), tokens.len(), |query, key| -slope * (position(query) - position(key)))
}
