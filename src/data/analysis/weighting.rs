//! Two measures of attention that use more than one head's weights: scaling by value norms, and rollout.

use simd::vectors::add_scaled;

use super::grouping::{HeadChoice, head_weights, is_missing_head, masked_as_zero};
use crate::base::tensor::Tensor;

/// Each weight times the norm of its key's value, with rows rescaled to sum to 1. `norms` is `[heads, keys or more]`.
pub fn scaled_by_norms(layer: &Tensor, norms: &Tensor) -> Tensor {
    let mut scaled = layer.data().to_vec();
    let queries = layer.shape()[1];
    for (index, row) in scaled.chunks_exact_mut(layer.columns()).enumerate() {
        row.iter_mut().zip(norms.slice(index / queries)).for_each(|(weight, norm)| *weight *= norm);
        let total = row.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        row.iter_mut().for_each(|weight| *weight /= total);
    }
    Tensor::new(layer.shape(), scaled)
}

/// Rollout (Abnar and Zuidema, 2020): `R = Â_L ⋯ Â_1`, where `Â = ½(mean of the heads + I)`.
///
/// It takes layers of `[heads, n, n]`, and gives the rollout up to each layer as `[1, n, n]`. It awaits `pause` after
/// every row, so that the page stays responsive.
pub async fn rollout(layers: &[&Tensor], mut pause: impl AsyncFnMut()) -> Vec<Tensor> {
    let mut rollouts: Vec<Tensor> = Vec::new();
    for layer in layers {
        let n = layer.columns();
        let mean = head_weights(layer, HeadChoice::Mean);
        // Nothing is known of a layer that has no heads, so it passes each token on unchanged.
        let residual_share = if is_missing_head(&mean) { 1.0 } else { 0.5 };
        let mean = masked_as_zero(&mean);
        let mut rolled = vec![0.0; n * n];
        for (query, (row, weights)) in rolled.chunks_exact_mut(n).zip(mean.chunks_exact(n)).enumerate() {
            for (key, weight) in weights.iter().enumerate() {
                let share = weight / 2.0 + residual_share * f32::from(key == query);
                match rollouts.last() {
                    Some(before) if share != 0.0 => add_scaled(row, share, &before.data()[key * n..][..n]),
                    Some(_) => {}
                    None => row[key] = share,
                }
            }
            pause().await;
        }
        rollouts.push(Tensor::new([1, n, n], rolled));
    }
    rollouts
}
