//! One edge's score from its query `q`, its key `k` and the head's vector `a`, and the gradient of that score.

use super::{add_scaled, dot};
use crate::data::graph::Mechanism;
use crate::ml::backend::graph::NEGATIVE_SLOPE;

/// `LeakyReLU(x) = slope(x) · x`
fn slope(x: f64) -> f64 {
    if x > 0.0 { 1.0 } else { NEGATIVE_SLOPE.into() }
}

/// The length of `a`. GAT's holds the query's half, then the key's.
pub fn attention_length(mechanism: Mechanism, width: usize) -> usize {
    match mechanism {
        Mechanism::Gat => 2 * width,
        Mechanism::Gatv2 => width,
        Mechanism::Dot | Mechanism::Gcn => 0,
    }
}

pub fn score(mechanism: Mechanism, a: &[f64], q: &[f64], k: &[f64]) -> f64 {
    match mechanism {
        Mechanism::Gat => {
            let sum = dot(a, q) + dot(&a[q.len()..], k);
            slope(sum) * sum
        }
        Mechanism::Gatv2 => (0..q.len()).map(|c| a[c] * slope(q[c] + k[c]) * (q[c] + k[c])).sum(),
        Mechanism::Dot => dot(q, k) / (q.len() as f64).sqrt(),
        Mechanism::Gcn => 0.0,
    }
}

/// Adds `d_score` times the score's gradient to those of `a`, `q` and `k`.
pub fn backward(mechanism: Mechanism, d_score: f64, [a, q, k]: [&[f64]; 3], [d_a, d_q, d_k]: [&mut [f64]; 3]) {
    let width = q.len();
    match mechanism {
        Mechanism::Gat => {
            let d_sum = d_score * slope(dot(a, q) + dot(&a[width..], k));
            add_scaled(d_a, d_sum, q);
            add_scaled(&mut d_a[width..], d_sum, k);
            add_scaled(d_q, d_sum, a);
            add_scaled(d_k, d_sum, &a[width..]);
        }
        Mechanism::Gatv2 => {
            for c in 0..width {
                let d_activated = d_score * slope(q[c] + k[c]);
                d_a[c] += d_activated * (q[c] + k[c]);
                d_q[c] += d_activated * a[c];
                d_k[c] += d_activated * a[c];
            }
        }
        Mechanism::Dot => {
            add_scaled(d_q, d_score / (width as f64).sqrt(), k);
            add_scaled(d_k, d_score / (width as f64).sqrt(), q);
        }
        Mechanism::Gcn => {}
    }
}
