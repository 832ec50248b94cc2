//! The kernels of linear attention, which has no softmax, in its parallel and recurrent forms.
//!
//! There are `n` queries, `m` keys and `h` heads, with `dk` dimensions for keys and `dv` for values.

use super::{Heads, Matrix};

/// The inputs of the recurrence for `n` consecutive tokens.
pub struct ScanInputs {
    pub q: Heads,
    pub k: Heads,
    pub v: Heads,
    /// `[n, dk]`: the forget gates. Each token multiplies each row of the state by its gate.
    pub gates: Option<Matrix>,
    /// `[n, 1]`: the delta rule's learning rate β for each token. Without it, values are simply added to the state.
    pub betas: Option<Matrix>,
}

/// The result of running the recurrence.
pub struct ScanOutputs {
    /// `[dk, h * dv]`: the state after the last token.
    pub state: Matrix,
    /// `[n, h * dv]`: each token's output.
    pub outputs: Matrix,
}

pub trait LinearAttentionKernels {
    /// The causal mask, as PyTorch's `tril`: in `[h * n, m]`, query `i` gets a zero for each key after `i + offset`.
    fn lower_triangle(&self, scores: &Matrix, queries: usize, offset: i32) -> Matrix;

    /// Causal scores that decay by the gates between key and query: `P[i,j] = Σ_c q[i,c] k[j,c] g[j+1,c] ⋯ g[i,c]`
    /// for `j ≤ i`. Each input is `[n, dk]`, and the result is `[n, n]`.
    fn gated_scores(&self, q: &Matrix, k: &Matrix, gates: &Matrix) -> Matrix;

    /// Solves `(I + L) U = right`, where `L` is the strict lower triangle of `lower`.
    fn solve_lower(&self, lower: &Matrix, right: &Matrix) -> Matrix;

    /// Runs the recurrence from `state`. For each token in turn, `S ← diag(g) S`, then `S ← S + kᵀu`, and the output
    /// is `q S`. The update `u` is `v`, or `β (v − k S)` under the delta rule.
    fn scan(&self, state: &Matrix, steps: &ScanInputs) -> ScanOutputs;
}
