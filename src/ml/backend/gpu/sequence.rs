use super::{Gpu, kernels};
use crate::ml::backend::sequence::{Scanned, SequenceKernels, Steps};
use crate::ml::backend::{Backend, Matrix};

impl SequenceKernels for Gpu {
    fn lower_triangle(&self, scores: &Matrix, queries: usize, offset: i32) -> Matrix {
        let rows = scores.rows;
        let keys = scores.columns;
        let parameters = [rows, queries, keys, offset as u32 as usize];
        self.run_each(kernels::LOWER_TRIANGLE, &parameters, &[scores], [rows, keys], rows * keys.div_ceil(4))
    }

    fn gated_scores(&self, q: &Matrix, k: &Matrix, gates: &Matrix) -> Matrix {
        self.run_each(kernels::GATED_SCORES, &[q.rows, q.columns], &[q, k, gates], [q.rows, q.rows], q.rows)
    }

    fn solve_lower(&self, lower: &Matrix, right: &Matrix) -> Matrix {
        let shape = [right.rows, right.columns];
        self.run_each(kernels::SOLVE_LOWER, &shape, &[lower, right], shape, right.columns)
    }

    fn scan(&self, state: &Matrix, Steps { q, k, v, gates, rates }: &Steps) -> Scanned {
        let n = q.tokens();
        let dk = k.width;
        let parameters = [n, q.count, k.count, dk, v.width, gates.is_some().into(), rates.is_some().into()];
        let [gates, rates] = [gates, rates].map(|optional| optional.as_ref().unwrap_or(state));
        let inputs = [state, &q.matrix, &k.matrix, &v.matrix, gates, rates];
        let both = self.run_each(kernels::SCAN, &parameters, &inputs, [dk + n, state.columns], state.columns);
        Scanned { state: self.rows(&both, 0..dk), outputs: self.rows(&both, dk..dk + n) }
    }
}
