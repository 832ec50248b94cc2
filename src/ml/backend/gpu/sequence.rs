//! Dispatches the linear attention kernels. Each list of parameters is in the order of its shader's `params` struct.

use super::{Gpu, kernels};
use crate::ml::backend::sequence::{LinearAttentionKernels, ScanInputs, ScanOutputs};
use crate::ml::backend::{Backend, Matrix};

impl LinearAttentionKernels for Gpu {
    fn lower_triangle(&self, scores: &Matrix, queries: usize, offset: i32) -> Matrix {
        let rows = scores.rows;
        let keys = scores.columns;
        // The shader reads the offset's bits back as a signed number.
        let parameters = [rows, queries, keys, offset as u32 as usize];
        self.run_each(kernels::LOWER_TRIANGLE, &parameters, &[scores], [rows, keys], rows * keys.div_ceil(4))
    }

    fn gated_scores(&self, q: &Matrix, k: &Matrix, gates: &Matrix) -> Matrix {
        let tokens = q.rows;
        self.expect_work([3, tokens, tokens, q.columns]);
        self.run_each(kernels::GATED_SCORES, &[tokens, q.columns], &[q, k, gates], [tokens, tokens], tokens)
    }

    fn solve_lower(&self, lower: &Matrix, right: &Matrix) -> Matrix {
        let shape = [right.rows, right.columns];
        self.expect_work([right.rows, right.rows, right.columns]);
        self.run_each(kernels::SOLVE_LOWER, &shape, &[lower, right], shape, right.columns)
    }

    fn scan(&self, state: &Matrix, ScanInputs { q, k, v, gates, betas }: &ScanInputs) -> ScanOutputs {
        let tokens = q.tokens();
        let dk = k.d_head;
        let has_gates = gates.is_some().into();
        let has_betas = betas.is_some().into();
        let parameters = [tokens, q.count, k.count, dk, v.d_head, has_gates, has_betas];
        // Every input must be bound, so the state stands in for one that is absent. The shader does not read it.
        let gates = gates.as_ref().unwrap_or(state);
        let betas = betas.as_ref().unwrap_or(state);
        let inputs = [state, &q.matrix, &k.matrix, &v.matrix, gates, betas];
        self.expect_work([7, tokens, dk, state.columns]);
        // A kernel has one output buffer, so this one writes the final state above the tokens' outputs.
        let stacked = self.run_each(kernels::SCAN, &parameters, &inputs, [dk + tokens, state.columns], state.columns);
        ScanOutputs { state: self.slice_rows(&stacked, 0..dk), outputs: self.slice_rows(&stacked, dk..dk + tokens) }
    }
}
