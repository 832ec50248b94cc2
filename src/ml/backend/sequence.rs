//! Kernels for attention without a softmax, in its parallel and recurrent forms.

use super::{Heads, Matrix};

/// A stretch of `n` tokens for the recurrence.
pub struct Steps {
    pub q: Heads,
    pub k: Heads,
    pub v: Heads,
    /// `[n, dk]`: the share of each row of the state that outlasts each token.
    pub gates: Option<Matrix>,
    /// `[n, 1]`: the delta rule's β.
    pub rates: Option<Matrix>,
}

pub struct Scanned {
    /// `[dk, h * dv]`
    pub state: Matrix,
    /// `[n, h * dv]`
    pub outputs: Matrix,
}

pub trait SequenceKernels {
    /// Zeroes `[h * n, m]` past key `i + offset` in the row of query `i`.
    fn lower_triangle(&self, scores: &Matrix, queries: usize, offset: i32) -> Matrix;

    /// `P[i,j] = Σ_c q[i,c] k[j,c] g[j+1,c] ⋯ g[i,c]` for `j ≤ i`: three of `[n, d]` to `[n, n]`.
    fn gated_scores(&self, q: &Matrix, k: &Matrix, gates: &Matrix) -> Matrix;

    /// Solves `(I + L) U = right`, where `L` is the strict lower triangle of `lower`.
    fn solve_lower(&self, lower: &Matrix, right: &Matrix) -> Matrix;

    /// For each token in turn: `S ← diag(g) S`, then `S ← S + kᵀu`, and `o = q S`.
    /// `u` is `v`, or with rates, `β (v − k S)`.
    fn scan(&self, state: &Matrix, steps: &Steps) -> Scanned;
}
