//! The arithmetic that the trainers share, on slices of f64.

/// The dot product over the length of the shorter slice.
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// `sum += scale · x`, over the length of the shorter slice.
pub fn add_scaled(sum: &mut [f64], scale: f64, x: &[f64]) {
    sum.iter_mut().zip(x).for_each(|(sum, x)| *sum += scale * x);
}

/// Replaces scores with their softmax.
pub fn softmax(scores: &mut [f64]) {
    let max = scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    scores.iter_mut().for_each(|score| *score = (*score - max).exp());
    let total: f64 = scores.iter().sum();
    scores.iter_mut().for_each(|score| *score /= total);
}

/// Returns the loss `−log softmax(logits)[target]`, and replaces the logits with its gradient.
pub fn cross_entropy(logits: &mut [f64], target: usize) -> f64 {
    softmax(logits);
    let loss = -logits[target].max(f64::MIN_POSITIVE).ln();
    logits[target] -= 1.0;
    loss
}

pub fn to_f32(values: &[f64]) -> Vec<f32> {
    values.iter().map(|&value| value as f32).collect()
}
