//! Kernels that work along one row. Twins of `softmax.wgsl`, `layer_norm.wgsl` and `rotate.wgsl`.

use wide::f32x4;

use crate::lanes::{fold, load, store, update, update_with};
use crate::math::exp;

/// In place. Scores of −∞ get no weight, and a row with nothing else gives zeros.
pub fn softmax(row: &mut [f32]) {
    let peak = fold(row, f32::NEG_INFINITY, f32x4::fast_max).to_array().into_iter().fold(f32::NEG_INFINITY, f32::max);
    if peak == f32::NEG_INFINITY {
        return row.fill(0.0);
    }
    update(row, |score| exp(score - f32x4::splat(peak)));
    let inverse_total = f32x4::splat(1.0 / sum(row));
    update(row, |exponential| exponential * inverse_total);
}

pub fn masked_softmax(row: &mut [f32], allowed: &[f32]) {
    update_with(row, allowed, |score, allowed| {
        allowed.simd_eq(f32x4::ZERO).select(f32x4::splat(f32::NEG_INFINITY), score)
    });
    softmax(row);
}

pub fn layer_norm(row: &mut [f32], gain: &[f32], bias: &[f32], epsilon: f32) {
    let mean = f32x4::splat(sum(row) / row.len() as f32);
    update(row, |x| x - mean);
    rms_norm(row, gain, epsilon);
    update_with(row, bias, |x, bias| x + bias);
}

pub fn rms_norm(row: &mut [f32], gain: &[f32], epsilon: f32) {
    let mean_square = fold(row, 0.0, |total, x| total + x * x).reduce_add() / row.len() as f32;
    let inverse_root = f32x4::splat(1.0 / (mean_square + epsilon).sqrt());
    update_with(row, gain, |x, gain| x * inverse_root * gain);
}

/// One head's vector, in place.
pub fn rotate(vector: &mut [f32], turns: &[f32]) {
    let half = vector.len() / 2;
    let (firsts, seconds) = vector.split_at_mut(half);
    let (cosines, sines) = turns.split_at(half);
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
