//! The small models that train live. They train in f64 on the CPU, with gradients written out by hand.

pub mod adam;
pub mod centres;
pub mod graph_head;
pub mod graph_network;
pub mod ranking;
pub mod scoring;

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn add_scaled(sum: &mut [f64], scale: f64, x: &[f64]) {
    sum.iter_mut().zip(x).for_each(|(sum, x)| *sum += scale * x);
}

fn softmax(scores: &mut [f64]) {
    let largest = scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    scores.iter_mut().for_each(|score| *score = (*score - largest).exp());
    let total: f64 = scores.iter().sum();
    scores.iter_mut().for_each(|score| *score /= total);
}

/// Returns `−log softmax(scores)[target]`, and leaves its gradient in place of the scores.
fn cross_entropy(scores: &mut [f64], target: usize) -> f64 {
    softmax(scores);
    let loss = -scores[target].max(f64::MIN_POSITIVE).ln();
    scores[target] -= 1.0;
    loss
}

fn narrowed(values: &[f64]) -> Vec<f32> {
    values.iter().map(|&value| value as f32).collect()
}
