//! Elementwise operations and dot products, on slices of the same length.

use wide::f32x4;

use crate::lanes::{fold, load, store, update, update_with};
use crate::math::{self, Activation};

/// `target += others`
pub fn add(target: &mut [f32], others: &[f32]) {
    update_with(target, others, |a, b| a + b);
}

/// `target *= others`
pub fn multiply(target: &mut [f32], others: &[f32]) {
    update_with(target, others, |a, b| a * b);
}

/// `target = max(target, others)`
pub fn maximum(target: &mut [f32], others: &[f32]) {
    update_with(target, others, f32x4::fast_max);
}

/// `target *= factor`
pub fn scale(target: &mut [f32], factor: f32) {
    update(target, |four| four * factor);
}

/// `sum += factor × others`
pub fn add_scaled(sum: &mut [f32], factor: f32, others: &[f32]) {
    update_with(sum, others, |sum, other| sum + other * factor);
}

/// `target = activation(target)`
#[cfg_attr(all(target_arch = "wasm32", feature = "relaxed"), target_feature(enable = "relaxed-simd"))]
pub fn activate(target: &mut [f32], activation: Activation) {
    // A closure would have this function's target feature, and so could not be inlined into `update`.
    let (body, tail) = target.as_chunks_mut::<4>();
    for four in body {
        *four = math::activate(activation, f32x4::from_array(*four)).to_array();
    }
    store(tail, math::activate(activation, load(tail, 0.0)));
}

/// Sets each subnormal number to 0, as a GPU may. Many processors multiply those far more slowly than any other number.
pub fn flush_subnormals(target: &mut [f32]) {
    update(target, |four| four & !four.abs().simd_lt(f32x4::splat(f32::MIN_POSITIVE)));
}

/// Sums `term` over the elements of `vectors`. They are padded with zeros, for which `term` must give 0.
#[inline(always)]
fn sum_over<const N: usize>(vectors: [&[f32]; N], term: impl Fn([f32x4; N]) -> f32x4) -> f32 {
    let fours = (0..vectors[0].len()).step_by(4).map(|at| term(vectors.map(|vector| load(&vector[at..], 0.0))));
    fours.fold(f32x4::ZERO, |sum, four| sum + four).reduce_add()
}

pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    sum_over([a, b], |[a, b]| a * b)
}

/// GATv2's score, `a · LeakyReLU(q + k)`.
pub fn leaky_dot(a: &[f32], q: &[f32], k: &[f32], slope: f32) -> f32 {
    sum_over([a, q, k], |[a, q, k]| a * (q + k).fast_max((q + k) * slope))
}

/// Whether no number is infinite or NaN.
pub fn all_finite(values: &[f32]) -> bool {
    // `x − x` is 0 for a finite number, and NaN for any other.
    #[expect(clippy::eq_op)]
    let total = fold(values, 0.0, |total, four| total + (four - four));
    total.reduce_add() == 0.0
}
