//! Compares two computations that should give the same numbers.
//!
//! The two sides of an equality are different algorithms, and neither starts from the other's output. They do not
//! always have separate kernels, though. Both bracketings of a matrix product must use matrix products, for example.
//! So an equality on screen is evidence for the mathematics, and it is the tests against PyTorch that vouch for the
//! kernels. Each experiment's `compute` says which kernels its sides share.

use serde::{Deserialize, Serialize};

/// How far apart two computations of one output are.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Agreement {
    /// The largest absolute difference between corresponding numbers. It is infinite if any number is NaN.
    pub difference: f32,
    /// The largest magnitude in either output.
    pub scale: f32,
}

impl Agreement {
    /// The largest relative difference that counts as equal. Rounding in float32 stays below it.
    pub const TOLERANCE: f32 = 1e-5;

    pub fn between(a: &[f32], b: &[f32]) -> Self {
        assert_eq!(a.len(), b.len());
        // `f32::max` alone would skip a NaN, and so let it pass for agreement.
        let largest = |largest: f32, value: f32| if value.is_nan() { f32::INFINITY } else { largest.max(value.abs()) };
        let difference = a.iter().zip(b).map(|(a, b)| a - b).fold(0.0, largest);
        let scale = a.iter().chain(b).fold(0.0, |scale: f32, value| scale.max(value.abs()));
        Self { difference, scale }
    }

    /// The difference as a fraction of the scale.
    pub fn relative(self) -> f32 {
        self.difference / self.scale.max(f32::MIN_POSITIVE)
    }

    /// Whether the outputs are equal, up to rounding.
    pub fn holds(self) -> bool {
        self.relative() <= Self::TOLERANCE
    }

    /// Whichever of the two has the larger relative difference.
    pub fn worse(self, other: Self) -> Self {
        if other.relative() > self.relative() { other } else { self }
    }
}
