//! One attention weight, worked out step by step from its head's queries, keys and values.

use crate::base::tensor::Tensor;
use crate::data::attention_mask::AttentionMask;

/// The vectors are each `[tokens, d]`.
#[derive(Clone, Debug, PartialEq)]
pub struct HeadVectors {
    pub q: Tensor,
    pub k: Tensor,
    pub v: Tensor,
    /// `[queries, keys]`, added to the scores.
    pub bias: Option<Tensor>,
    pub scale: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct WeightArithmetic {
    /// `q ⊙ k`, which sums to `dot`.
    pub products: Vec<f32>,
    pub dot: f64,
    pub bias: Option<f64>,
    /// `scale · dot + bias`
    pub score: f64,
    pub masked: bool,
    /// The row's largest visible score.
    pub peak: f64,
    /// `exp(score − peak)`, or 0 if masked.
    pub exponential: f64,
    /// Of the row's exponentials.
    pub total: f64,
    pub weight: f64,
    /// `Σ weight · v` over all keys.
    pub output: Vec<f32>,
    /// `weight · (v · output) / |output|²`. The shares of all keys sum to 1, and some may be negative.
    pub share: f64,
}

fn dot(a: &[f32], b: &[f32]) -> f64 {
    a.iter().zip(b).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum()
}

impl WeightArithmetic {
    pub fn new(vectors: &HeadVectors, mask: AttentionMask, query: usize, key: usize) -> Self {
        let HeadVectors { q, k, v, bias, scale } = vectors;
        let visible = mask.visible_keys(query, q.rows(), k.rows());
        let q = q.slice(query);
        let bias_of = |key: usize| bias.as_ref().map(|bias| f64::from(bias.slice(query)[key]));
        let score_of = |key: usize| f64::from(*scale) * dot(q, k.slice(key)) + bias_of(key).unwrap_or(0.0);

        let peak = visible.clone().map(score_of).fold(f64::MIN, f64::max);
        let exponential_of = |key: usize| if visible.contains(&key) { (score_of(key) - peak).exp() } else { 0.0 };
        let exponentials: Vec<f64> = (0..k.rows()).map(exponential_of).collect();
        let total: f64 = exponentials.iter().sum();
        let mut output = vec![0.0; v.shape()[1]];
        for (key, exponential) in exponentials.iter().enumerate() {
            output
                .iter_mut()
                .zip(v.slice(key))
                .for_each(|(sum, &value)| *sum += exponential / total * f64::from(value));
        }
        let output: Vec<f32> = output.into_iter().map(|sum| sum as f32).collect();

        let exponential = exponentials[key];
        let weight = exponential / total;
        Self {
            products: q.iter().zip(k.slice(key)).map(|(q, k)| q * k).collect(),
            dot: dot(q, k.slice(key)),
            bias: bias_of(key),
            score: score_of(key),
            masked: !visible.contains(&key),
            peak,
            exponential,
            total,
            weight,
            share: weight * dot(v.slice(key), &output) / dot(&output, &output).max(f64::MIN_POSITIVE),
            output,
        }
    }
}
