//! Recurrences whose state can forget, for one head. They have no denominator: `o_t = q_t S_t`.

use crate::base::tensor::Tensor;
use crate::ml::backend::sequence::{Scanned, Steps};
use crate::ml::backend::{Backend, Combine, Matrix};

pub enum Update {
    /// `S ← S + kᵀv`
    Sum,
    /// `S ← diag(g) S + kᵀv`, with gates `[n, dk]`. GLA has one for each row of the state. Mamba-2's are equal
    /// within a token, and RetNet's are all equal.
    Gated(Tensor),
    /// `S ← S + β kᵀ(v − k S)`, with `β: [n, 1]`.
    Delta(Tensor),
}

/// `q, k: [n, dk]`, `v: [n, dv]`
pub struct GatedRecurrence {
    pub q: Tensor,
    pub k: Tensor,
    pub v: Tensor,
    pub update: Update,
}

impl GatedRecurrence {
    pub fn recurrent(&self, backend: &dyn Backend) -> Scanned {
        let [q, k, v] = [&self.q, &self.k, &self.v].map(|x| backend.upload_tensor(x).heads(1));
        let (gates, rates) = match &self.update {
            Update::Sum => (None, None),
            Update::Gated(gates) => (Some(backend.upload_tensor(gates)), None),
            Update::Delta(rates) => (None, Some(backend.upload_tensor(rates))),
        };
        let empty = backend.upload(k.width, v.width, vec![0.0; k.width * v.width]);
        backend.scan(&empty, &Steps { q, k, v, gates, rates })
    }

    /// `[n, dv]`, with no state.
    pub fn parallel(&self, backend: &dyn Backend) -> Matrix {
        let [q, k, v] = [&self.q, &self.k, &self.v].map(|x| backend.upload_tensor(x).heads(1));
        let n = q.tokens();
        let causal_scores = || backend.lower_triangle(&backend.scores(&q, &k, 1.0), n, 0);
        let (scores, values) = match &self.update {
            Update::Sum => (causal_scores(), v),
            Update::Gated(gates) => (backend.gated_scores(&q.matrix, &k.matrix, &backend.upload_tensor(gates)), v),
            Update::Delta(rates) => {
                // What each token really writes: (I + L) U = diag(β) V, with L from diag(β) K Kᵀ.
                let by_rate = |x: &Matrix| {
                    let rates = Tensor::from_fn(n, x.columns, |token, _| rates.data()[token]);
                    backend.combine(x, Combine::Multiply, &backend.upload_tensor(&rates))
                };
                let written = backend.solve_lower(&by_rate(&backend.scores(&k, &k, 1.0)), &by_rate(&v.matrix));
                (causal_scores(), written.heads(1))
            }
        };
        backend.weighted_sum(&scores, n, &values)
    }
}
