//! One attention weight, worked out step by step from its head's queries, keys and values.

use crate::base::sort::StableSort;
use crate::base::tensor::Tensor;
use crate::data::attention_mask::AttentionMask;
use crate::data::swap::{LINEAR_EPSILON, Rule};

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
    /// `q ⊙ k`, or under the linear rule `φ(q) ⊙ φ(k)`. It sums to `dot`.
    pub products: Vec<f32>,
    pub dot: f64,
    pub bias: Option<f64>,
    /// `scale · dot + bias`
    pub score: f64,
    /// Whether the model's own mask hides the key.
    pub masked: bool,
    /// Whether a swapped rule, top-k or a window, leaves out a key that the mask shows.
    pub dropped: bool,
    /// The row's largest visible score.
    pub peak: f64,
    /// `exp(score − peak)`. It is `dot` under the linear rule, 1 under the uniform rule, and 0 if masked or dropped.
    pub numerator: f64,
    /// Of the row's numerators.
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

/// `elu(x) + 1`
fn feature_map(x: f32) -> f32 {
    if x > 0.0 { x + 1.0 } else { x.exp() }
}

impl WeightArithmetic {
    /// `rule` is the head's swapped rule, if it has one.
    pub fn new(vectors: &HeadVectors, mask: AttentionMask, rule: Option<Rule>, query: usize, key: usize) -> Self {
        let HeadVectors { q, k, v, bias, scale } = vectors;
        let visible = mask.visible_keys(query, q.rows(), k.rows());
        let is_linear = rule == Some(Rule::Linear);
        let features =
            |x: &[f32]| -> Vec<f32> { x.iter().map(|&x| if is_linear { feature_map(x) } else { x }).collect() };
        let q = features(q.slice(query));
        let dots: Vec<f64> = (0..k.rows()).map(|key| dot(&q, &features(k.slice(key)))).collect();
        let bias_of = |key: usize| bias.as_ref().map(|bias| f64::from(bias.slice(query)[key]));
        let score_of = |key: usize| f64::from(*scale) * dots[key] + bias_of(key).unwrap_or(0.0);

        let mut lowest_kept = f64::MIN;
        if let Some(Rule::TopK { k }) = rule {
            let mut scores: Vec<f64> = visible.clone().map(score_of).collect();
            scores.stable_sort_by(f64::total_cmp);
            lowest_kept = scores[scores.len().saturating_sub(k)];
        }
        let is_kept = |key: usize| {
            visible.contains(&key) && score_of(key) >= lowest_kept && rule.is_none_or(|rule| rule.allows(query, key))
        };
        let peak = visible.clone().filter(|&key| is_kept(key)).map(score_of).fold(f64::MIN, f64::max);
        let numerator_of = |key: usize| match rule {
            _ if !is_kept(key) => 0.0,
            Some(Rule::Linear) => dots[key],
            Some(Rule::Uniform) => 1.0,
            _ => (score_of(key) - peak).exp(),
        };
        let numerators: Vec<f64> = (0..k.rows()).map(numerator_of).collect();
        let total = numerators.iter().sum::<f64>() + if is_linear { f64::from(LINEAR_EPSILON) } else { 0.0 };
        let mut output = vec![0.0; v.shape()[1]];
        for (key, numerator) in numerators.iter().enumerate() {
            output.iter_mut().zip(v.slice(key)).for_each(|(sum, &value)| *sum += numerator / total * f64::from(value));
        }
        let output: Vec<f32> = output.into_iter().map(|sum| sum as f32).collect();

        let weight = numerators[key] / total;
        Self {
            products: q.iter().zip(features(k.slice(key))).map(|(q, k)| q * k).collect(),
            dot: dots[key],
            bias: bias_of(key),
            score: score_of(key),
            masked: !visible.contains(&key),
            dropped: visible.contains(&key) && !is_kept(key),
            peak,
            numerator: numerators[key],
            total,
            weight,
            share: weight * dot(v.slice(key), &output) / dot(&output, &output).max(f64::MIN_POSITIVE),
            output,
        }
    }
}
