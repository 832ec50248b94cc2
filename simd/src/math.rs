//! `exp` on four lanes, and the activations that are built on it. The GPU's are in `shaders/shared/activation.wgsl`.

use std::f32::consts::{FRAC_1_SQRT_2, LOG2_E};

use wide::{f32x4, i32x4};

use crate::lanes::multiply_add;

/// An activation function. The numbers are those that `shaders/shared/activation.wgsl` switches on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activation {
    Identity = 0,
    Relu = 1,
    /// The exact GELU, which is transformers' `gelu`.
    GeluErf = 2,
    /// GELU's tanh approximation, which is transformers' `gelu_new`.
    GeluTanh = 3,
    Silu = 4,
    Tanh = 5,
    Elu = 6,
    /// `elu(x) + 1`, the feature map of linear attention.
    EluPlusOne = 7,
}

impl Activation {
    pub const ALL: [Self; 8] = [
        Self::Identity,
        Self::Relu,
        Self::GeluErf,
        Self::GeluTanh,
        Self::Silu,
        Self::Tanh,
        Self::Elu,
        Self::EluPlusOne,
    ];
}

#[inline(always)]
fn splat(value: f32) -> f32x4 {
    f32x4::splat(value)
}

/// Evaluates a polynomial by Horner's rule. The coefficients go from the highest power down.
#[inline(always)]
fn polynomial<const MAY_FUSE: bool>(x: f32x4, coefficients: &[f32]) -> f32x4 {
    let mut sum = splat(coefficients[0]);
    for &coefficient in &coefficients[1..] {
        sum = multiply_add::<MAY_FUSE>(sum, x, splat(coefficient));
    }
    sum
}

/// `eˣ` for `x ≤ 0`, with a relative error under 3e-7. It is computed as `2ⁿ eʳ`, where `n` is a whole number and
/// `|r| ≤ ln 2 / 2`, with a Taylor series for `eʳ`. Below −80 it gives 0, since subnormal numbers would slow every
/// later multiplication.
#[inline(always)]
pub fn exp<const MAY_FUSE: bool>(x: f32x4) -> f32x4 {
    const MIN_EXPONENT: f32 = -80.0;
    // Adding this rounds to a whole number, and leaves that number in the low bits.
    const ROUNDER: f32 = 1.5 * (1 << 23) as f32;
    // ln 2 is split into two parts. The first has few bits, so its product with n is exact.
    const LN_2_HIGH: f32 = 355.0 / 512.0;
    const LN_2_LOW: f32 = -2.121_944_4e-4;

    let rounded = multiply_add::<MAY_FUSE>(x, splat(LOG2_E), splat(ROUNDER));
    let n = rounded - splat(ROUNDER);
    let rough_r = multiply_add::<MAY_FUSE>(n, splat(-LN_2_HIGH), x);
    let r = multiply_add::<MAY_FUSE>(n, splat(-LN_2_LOW), rough_r);
    let exp_r = polynomial::<MAY_FUSE>(r, &[1.0 / 720.0, 1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0]);
    // 2ⁿ is built by writing n, plus the bias of 127, into a float's exponent bits.
    let two_to_n: f32x4 = bytemuck::cast((bytemuck::cast::<_, i32x4>(rounded) + i32x4::splat(127)) << 23);
    (exp_r * two_to_n) & !x.simd_lt(splat(MIN_EXPONENT))
}

/// `1 / (1 + e⁻ˣ)`, written so that `exp` only sees negative numbers and cannot overflow.
#[inline(always)]
fn sigmoid(x: f32x4) -> f32x4 {
    let exponential = exp::<true>(-x.abs());
    x.simd_lt(f32x4::ZERO).select(exponential, f32x4::ONE) / (f32x4::ONE + exponential)
}

/// The standard normal CDF, from Abramowitz and Stegun's formula 7.1.26 for erf, whose error is under 1.5e-7.
#[inline(always)]
fn normal_cdf(x: f32x4) -> f32x4 {
    let z = x.abs() * splat(FRAC_1_SQRT_2);
    let t = f32x4::ONE / (f32x4::ONE + splat(0.327_591_1) * z);
    let series = t * polynomial::<true>(t, &[1.061_405_4, -1.453_152_1, 1.421_413_8, -0.284_496_72, 0.254_829_6]);
    let tail = splat(0.5) * series * exp::<true>(-z * z);
    x.simd_lt(f32x4::ZERO).select(tail, f32x4::ONE - tail)
}

#[inline(always)]
pub fn activate(activation: Activation, x: f32x4) -> f32x4 {
    match activation {
        Activation::Identity => x,
        Activation::Relu => x.fast_max(f32x4::ZERO),
        Activation::GeluErf => x * normal_cdf(x),
        // ½(1 + tanh u) = sigmoid(2u), and 1.5957692 is 2√(2/π).
        Activation::GeluTanh => x * sigmoid(splat(1.595_769_2) * (x + splat(0.044_715) * x * x * x)),
        Activation::Silu => x * sigmoid(x),
        Activation::Tanh => splat(2.0) * sigmoid(x + x) - f32x4::ONE,
        Activation::Elu => x.simd_gt(f32x4::ZERO).select(x, exp::<false>(-x.abs()) - f32x4::ONE),
        // Computing elu(x) and then adding 1 would round to 0 for x below about −17. Training uses this, so it is never
        // fused: see `matmul::reproducible_product`.
        Activation::EluPlusOne => x.simd_gt(f32x4::ZERO).select(x + f32x4::ONE, exp::<false>(-x.abs())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exp_keeps_its_stated_error() {
        for step in 0..=80_000 {
            let x = step as f32 / -1000.0;
            let relative = f64::from(exp::<false>(splat(x)).to_array()[0]) / f64::from(x).exp() - 1.0;
            assert!(relative.abs() < 3e-7, "exp({x}) is off by {relative:e}");
        }
        assert_eq!(
            exp::<false>(f32x4::from_array([-80.1, -1e30, f32::NEG_INFINITY, 0.0])).to_array(),
            [0.0, 0.0, 0.0, 1.0]
        );
    }
}
