//! Softmax, the norms and RoPE, each of which changes one row in place.

use wide::f32x4;

use crate::lanes::{fold, load, store, update, update_with};
use crate::math::exp;

/// Turns scores into weights. A score of −∞ gets no weight, and a row that has only such scores becomes zeros.
pub fn softmax(row: &mut [f32]) {
    softmax_with::<true>(row);
}

/// `softmax`, with the very same bits on every device. See `matmul::reproducible_product`.
pub fn reproducible_softmax(row: &mut [f32]) {
    softmax_with::<false>(row);
}

#[cfg_attr(all(target_arch = "wasm32", feature = "relaxed"), target_feature(enable = "relaxed-simd"))]
fn softmax_with<const MAY_FUSE: bool>(row: &mut [f32]) {
    let max_score = maximum(row);
    if max_score == f32::NEG_INFINITY {
        return row.fill(0.0);
    }
    // Subtracting the maximum changes no weight, and keeps `exp` from overflowing.
    update(row, |score| exp::<MAY_FUSE>(score - f32x4::splat(max_score)));
    let inverse_total = f32x4::splat(1.0 / sum(row));
    update(row, |exponential| exponential * inverse_total);
}

fn maximum(row: &[f32]) -> f32 {
    // Four vectors are compared among themselves first, so that few comparisons wait for the one before.
    let (blocks, rest) = row.as_chunks::<16>();
    let mut maxima = fold(rest, f32::NEG_INFINITY, f32x4::fast_max);
    for &block in blocks {
        let [a, b, c, d]: [f32x4; 4] = bytemuck::cast(block);
        maxima = maxima.fast_max(a.fast_max(b).fast_max(c.fast_max(d)));
    }
    maxima.to_array().into_iter().fold(f32::NEG_INFINITY, f32::max)
}

/// Softmax over only the keys for which `allowed` is not zero.
pub fn masked_softmax(row: &mut [f32], allowed: &[f32]) {
    update_with(row, allowed, |score, allowed| {
        allowed.simd_eq(f32x4::ZERO).select(f32x4::splat(f32::NEG_INFINITY), score)
    });
    softmax(row);
}

/// PyTorch's `LayerNorm`, which is `rms_norm` of the centred row, plus a bias.
pub fn layer_norm(row: &mut [f32], weight: &[f32], bias: &[f32], epsilon: f32) {
    let mean = f32x4::splat(sum(row) / row.len() as f32);
    update(row, |x| x - mean);
    rms_norm(row, weight, epsilon);
    update_with(row, bias, |x, bias| x + bias);
}

/// PyTorch's `RMSNorm`: `x / √(mean(x²) + ε) · weight`.
pub fn rms_norm(row: &mut [f32], weight: &[f32], epsilon: f32) {
    let mean_square = fold(row, 0.0, |total, x| total + x * x).reduce_add() / row.len() as f32;
    let inverse_rms = f32x4::splat(1.0 / (mean_square + epsilon).sqrt());
    update_with(row, weight, |x, weight| x * inverse_rms * weight);
}

/// Applies RoPE to one head's query or key. `cos_sin` holds the cosines of `half` angles, and then their sines. Each
/// angle rotates a pair of dimensions `(i, i + half)`. In partial RoPE, the vector has further dimensions, which stay.
pub fn apply_rope(vector: &mut [f32], cos_sin: &[f32]) {
    let half = cos_sin.len() / 2;
    let (firsts, seconds) = vector[..2 * half].split_at_mut(half);
    let (cosines, sines) = cos_sin.split_at(half);
    for pair in (0..half).step_by(4) {
        let [first, second, cosine, sine] = [&*firsts, seconds, cosines, sines].map(|part| load(&part[pair..], 0.0));
        store(&mut firsts[pair..], first * cosine - second * sine);
        store(&mut seconds[pair..], second * cosine + first * sine);
    }
}

fn sum(row: &[f32]) -> f32 {
    // Summing in blocks keeps rounding from building up along very long rows.
    row.chunks(1024).map(|block| fold(block, 0.0, |total, x| total + x).reduce_add()).sum()
}
