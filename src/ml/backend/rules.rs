//! The kernels that a swapped attention rule needs besides softmax.
//!
//! There are `n` queries, `m` keys and `h` heads. `visible` is `[n, m]`: 1 where a query may attend, and 0 elsewhere.

use super::Matrix;

/// A score to which softmax gives no weight. It is finite, since a shader may assume that infinities never occur.
pub const DROPPED_SCORE: f32 = -1e30;

pub trait RuleKernels {
    /// Keeps the `k` highest visible scores in each row of `[h * n, m]`, and any that tie with the lowest of those. The
    /// rest become `DROPPED_SCORE`. `k` is at least 1.
    fn keep_top_k(&self, scores: &Matrix, visible: &Matrix, k: usize) -> Matrix;

    /// Divides the visible numbers in each row of `[h * n, m]` by their total plus `epsilon`, and zeroes the rest.
    fn normalise_rows(&self, x: &Matrix, visible: &Matrix, epsilon: f32) -> Matrix;
}
