//! One head on one sequence, forwards and backwards. This is the whole of attention's gradient.
//!
//! Every mixer makes a pattern `[n, n]` of weights, and gives `z = pattern · v`. They differ only in the pattern:
//!
//! | Mixer | Score of query `i` and key `j` | Weight |
//! |---|---|---|
//! | Attention, and graph | `qᵢ·kⱼ / √d_head` | Softmax over the visible keys |
//! | Recurrent | `φ(qᵢ)·φ(kⱼ)`, with `φ = elu + 1` | The score over its row's sum |
//! | Convolution | A parameter, `taps[i − j]` | Softmax over the taps |

use std::ops::Range;

use simd::{Activation, rows, vectors};

use super::matrix::DenseMatrix;
use crate::data::sequence_training::{Mixer, WINDOW};
use crate::ml::attention::linear::EPSILON;

/// A head's inputs. `q`, `k` and `v` are `[n, d_head]`.
pub struct MixerInputs {
    pub q: DenseMatrix,
    pub k: DenseMatrix,
    pub v: DenseMatrix,
    /// A convolution's score for each offset. It uses these in place of `q` and `k`.
    pub taps: [f32; WINDOW],
}

/// What a head computed, kept for the backward pass.
pub struct HeadActivations {
    inputs: MixerInputs,
    /// The recurrent mixer's denominator for each query. The others have none.
    totals: Vec<f32>,
    /// `[n, n]`, with zeros for the keys that a query cannot see.
    pub pattern: DenseMatrix,
    /// `[n, d_head]`
    pub z: DenseMatrix,
}

/// The gradient of the loss with respect to each thing in a head.
pub struct HeadGradients {
    pub inputs: MixerInputs,
    /// `[n, n]`
    pub scores: DenseMatrix,
}

pub fn forward(mixer: Mixer, inputs: MixerInputs) -> HeadActivations {
    let MixerInputs { q, k, v, taps } = &inputs;
    let n = v.rows;
    let mut pattern = DenseMatrix::zeros(n, n);
    let mut totals = Vec::new();
    match mixer {
        Mixer::Attention | Mixer::Graph => {
            let scores = q.times_transposed(k).scaled(score_scale(q));
            for query in 0..n {
                let weights = &mut pattern[query][visible_keys(mixer, query)];
                weights.copy_from_slice(&scores[query][visible_keys(mixer, query)]);
                rows::reproducible_softmax(weights);
            }
        }
        Mixer::Recurrent => {
            let scores = feature_map(q).times_transposed(&feature_map(k));
            for query in 0..n {
                let visible_scores = &scores[query][..=query];
                let total = visible_scores.iter().sum::<f32>() + EPSILON;
                vectors::add_scaled(&mut pattern[query][..=query], 1.0 / total, visible_scores);
                totals.push(total);
            }
        }
        Mixer::Convolution => {
            // The taps that fall before the first token read zeros, so the first rows sum to less than 1.
            let kernel = softmax(*taps);
            for query in 0..n {
                for key in visible_keys(mixer, query) {
                    pattern[query][key] = kernel[query - key];
                }
            }
        }
    }
    let z = pattern.times(v);
    HeadActivations { inputs, totals, pattern, z }
}

/// From the gradient of the head's output, `d_z: [n, d_head]`, to those of its scores and its inputs.
pub fn backward(mixer: Mixer, head: &HeadActivations, d_z: &DenseMatrix) -> HeadGradients {
    let HeadActivations { inputs: MixerInputs { q, k, v, taps }, totals, pattern, .. } = head;
    let n = v.rows;

    // z = pattern · v. A weight's gradient is the dot product of its key's value with its query's `d_z`.
    let d_v = pattern.transposed_times(d_z); // [n, d_head]
    let d_pattern = d_z.times_transposed(v); // [n, n]

    // A row of weights is normalised, so raising one score takes weight from the other keys. What counts is therefore
    // how a key's gradient differs from its row's weighted mean. For softmax, with weights w:
    //
    //     d_scoreⱼ = wⱼ (d_wⱼ − Σₘ wₘ d_wₘ)
    let means: Vec<f32> = (0..n).map(|query| vectors::dot(&pattern[query], &d_pattern[query])).collect();
    let mut d_scores = DenseMatrix::zeros(n, n);
    for query in 0..n {
        let weights = &pattern[query];
        let d_weights = &d_pattern[query];
        let d_row = &mut d_scores[query];
        for key in visible_keys(mixer, query) {
            let factor = if mixer == Mixer::Recurrent { 1.0 / totals[query] } else { weights[key] };
            d_row[key] = factor * (d_weights[key] - means[query]);
        }
    }

    // A score is a dot product, so a query's gradient is a sum of keys, and a key's is a sum of queries.
    let inputs = match mixer {
        Mixer::Attention | Mixer::Graph => MixerInputs {
            q: d_scores.times(k).scaled(score_scale(q)),
            k: d_scores.transposed_times(q).scaled(score_scale(q)),
            v: d_v,
            taps: [0.0; WINDOW],
        },
        Mixer::Recurrent => {
            let q_features = feature_map(q);
            let k_features = feature_map(k);
            MixerInputs {
                q: feature_map_backward(&q_features, d_scores.times(&k_features)),
                k: feature_map_backward(&k_features, d_scores.transposed_times(&q_features)),
                v: d_v,
                taps: [0.0; WINDOW],
            }
        }
        Mixer::Convolution => {
            // A tap is the score of a whole diagonal. Before the first token it reads zeros, where d_w is 0.
            let kernel = softmax(*taps);
            let d_score = |query: usize, offset: usize| match query.checked_sub(offset) {
                Some(key) => d_scores[query][key],
                None => kernel[offset] * -means[query],
            };
            let d_taps = std::array::from_fn(|offset| (0..n).map(|query| d_score(query, offset)).sum());
            MixerInputs { q: q.zeros_like(), k: k.zeros_like(), v: d_v, taps: d_taps }
        }
    };
    HeadGradients { inputs, scores: d_scores }
}

fn visible_keys(mixer: Mixer, query: usize) -> Range<usize> {
    mixer.first_key(query)..query + 1
}

/// `1 / √d_head`
fn score_scale(q: &DenseMatrix) -> f32 {
    1.0 / (q.columns as f32).sqrt()
}

fn softmax(mut scores: [f32; WINDOW]) -> [f32; WINDOW] {
    rows::reproducible_softmax(&mut scores);
    scores
}

/// `φ(x)`, which is `x + 1` for a positive `x`, and otherwise `eˣ`.
fn feature_map(x: &DenseMatrix) -> DenseMatrix {
    let mut features = x.clone();
    vectors::activate(&mut features.values, Activation::EluPlusOne);
    features
}

/// The slope of `φ` is 1 for a positive `x`, and otherwise `eˣ`. Both are `min(φ(x), 1)`.
fn feature_map_backward(features: &DenseMatrix, mut d_features: DenseMatrix) -> DenseMatrix {
    for (gradient, &feature) in d_features.values.iter_mut().zip(&features.values) {
        *gradient *= if feature < 1.0 { feature } else { 1.0 };
    }
    d_features
}
