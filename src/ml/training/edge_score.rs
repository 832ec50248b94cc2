//! One edge's score from its query `q`, its key `k` and the head's attention vector `a`, and that score's gradient.

use super::math::{add_scaled, dot};
use crate::data::graph::Mechanism;
use crate::ml::backend::graph::NEGATIVE_SLOPE;

/// The slope of LeakyReLU at `x`, so that `LeakyReLU(x) = slope(x) · x`.
fn leaky_relu_slope(x: f64) -> f64 {
    if x > 0.0 { 1.0 } else { NEGATIVE_SLOPE.into() }
}

/// The length of `a`. GAT's holds a half for the query, and then a half for the key.
pub fn attention_length(mechanism: Mechanism, d_head: usize) -> usize {
    match mechanism {
        Mechanism::Gat => 2 * d_head,
        Mechanism::Gatv2 => d_head,
        Mechanism::Dot | Mechanism::Gcn => 0,
    }
}

/// The edge's score, before the softmax. GCN has no scores, and gets 0.
pub fn forward(mechanism: Mechanism, a: &[f64], q: &[f64], k: &[f64]) -> f64 {
    let d_head = q.len();
    match mechanism {
        Mechanism::Gat => {
            let sum = dot(&a[..d_head], q) + dot(&a[d_head..], k);
            leaky_relu_slope(sum) * sum
        }
        Mechanism::Gatv2 => {
            let term = |dimension: usize| {
                let sum = q[dimension] + k[dimension];
                a[dimension] * leaky_relu_slope(sum) * sum
            };
            (0..d_head).map(term).sum()
        }
        Mechanism::Dot => dot(q, k) / (d_head as f64).sqrt(),
        Mechanism::Gcn => 0.0,
    }
}

/// Backpropagates `d_score`, and adds the results to the gradients of `a`, `q` and `k`.
pub fn backward(mechanism: Mechanism, d_score: f64, [a, q, k]: [&[f64]; 3], [d_a, d_q, d_k]: [&mut [f64]; 3]) {
    let d_head = q.len();
    match mechanism {
        Mechanism::Gat => {
            let (a_query, a_key) = a.split_at(d_head);
            let d_sum = d_score * leaky_relu_slope(dot(a_query, q) + dot(a_key, k));
            add_scaled(&mut d_a[..d_head], d_sum, q);
            add_scaled(&mut d_a[d_head..], d_sum, k);
            add_scaled(d_q, d_sum, a_query);
            add_scaled(d_k, d_sum, a_key);
        }
        Mechanism::Gatv2 => {
            for dimension in 0..d_head {
                let sum = q[dimension] + k[dimension];
                let d_product = d_score * leaky_relu_slope(sum);
                d_a[dimension] += d_product * sum;
                d_q[dimension] += d_product * a[dimension];
                d_k[dimension] += d_product * a[dimension];
            }
        }
        Mechanism::Dot => {
            let d_dot = d_score / (d_head as f64).sqrt();
            add_scaled(d_q, d_dot, k);
            add_scaled(d_k, d_dot, q);
        }
        Mechanism::Gcn => {}
    }
}
