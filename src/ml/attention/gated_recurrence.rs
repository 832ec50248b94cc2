//! Linear recurrences whose state can forget, for one head. Their output has no denominator: `o_t = q_t S_t`.

use crate::base::tensor::Tensor;
use crate::ml::backend::sequence::{ScanInputs, ScanOutputs};
use crate::ml::backend::{Backend, Combine, Matrix};

/// How each token changes the state `S: [d, dv]`.
pub enum StateUpdate {
    /// `S ← S + kᵀv`
    Sum,
    /// `S ← diag(g) S + kᵀv`, with gates `g: [n, d]`. GLA has a gate for each row of the state. Mamba-2's gates are
    /// equal within a token, and RetNet's are all equal.
    Gated(Tensor),
    /// The delta rule, `S ← S + β kᵀ(v − k S)`, with `β: [n, 1]`.
    Delta(Tensor),
}

/// A recurrence with its inputs, which can be computed token by token or for all tokens at once.
pub struct GatedRecurrence {
    /// `[n, d]`
    pub q: Tensor,
    /// `[n, d]`
    pub k: Tensor,
    /// `[n, dv]`
    pub v: Tensor,
    pub update: StateUpdate,
}

impl GatedRecurrence {
    /// The outputs and the last state, token by token from a state of zeros.
    pub fn recurrent(&self, backend: &dyn Backend) -> ScanOutputs {
        let [q, k, v] = [&self.q, &self.k, &self.v].map(|x| backend.upload_tensor(x).split_heads(1));
        let mut steps = ScanInputs { q, k, v, gates: None, betas: None };
        match &self.update {
            StateUpdate::Sum => {}
            StateUpdate::Gated(gates) => steps.gates = Some(backend.upload_tensor(gates)),
            StateUpdate::Delta(betas) => steps.betas = Some(backend.upload_tensor(betas)),
        }
        let d = steps.k.d_head;
        let dv = steps.v.d_head;
        let initial_state = backend.upload(d, dv, vec![0.0; d * dv]);
        backend.scan(&initial_state, &steps)
    }

    /// The outputs `[n, dv]`, as a causal `[n, n]` matrix times the values. No state is formed.
    pub fn parallel(&self, backend: &dyn Backend) -> Matrix {
        let [q, k, v] = [&self.q, &self.k, &self.v].map(|x| backend.upload_tensor(x).split_heads(1));
        let n = q.tokens();
        let causal_scores = || backend.lower_triangle(&backend.scores(&q, &k, 1.0), n, 0);
        match &self.update {
            StateUpdate::Sum => backend.weighted_sum(&causal_scores(), n, &v),
            StateUpdate::Gated(gates) => {
                let scores = backend.gated_scores(&q.matrix, &k.matrix, &backend.upload_tensor(gates));
                backend.weighted_sum(&scores, n, &v)
            }
            StateUpdate::Delta(betas) => {
                let times_beta = |x: &Matrix| {
                    let betas = Tensor::from_fn(n, x.columns, |token, _| betas.data()[token]);
                    backend.combine(x, Combine::Multiply, &backend.upload_tensor(&betas))
                };
                // The values `U` that the tokens really write solve `(I + L) U = diag(β) V`, where `L` is the strict
                // lower triangle of `diag(β) K Kᵀ`.
                let key_overlaps = times_beta(&backend.scores(&k, &k, 1.0));
                let written = backend.solve_lower(&key_overlaps, &times_beta(&v.matrix));
                backend.weighted_sum(&causal_scores(), n, &written.split_heads(1))
            }
        }
    }
}
