//! Dispatches the kernels of swapped rules, with an invocation for each row.

use super::recorder::OPERATIONS_PER_NUMBER_MOVED;
use super::{Gpu, kernels};
use crate::ml::backend::Matrix;
use crate::ml::backend::rules::RuleKernels;

impl RuleKernels for Gpu {
    fn keep_top_k(&self, scores: &Matrix, visible: &Matrix, k: usize) -> Matrix {
        let Matrix { rows, columns: keys, .. } = *scores;
        let parameters = [rows, visible.rows, keys, k.min(keys)];
        // The binary search reads each row once for every bit of a float.
        self.expect_work([OPERATIONS_PER_NUMBER_MOVED, 32, rows, keys]);
        self.run_each(kernels::KEEP_TOP_K, &parameters, &[scores, visible], [rows, keys], rows)
    }

    fn normalise_rows(&self, x: &Matrix, visible: &Matrix, epsilon: f32) -> Matrix {
        let Matrix { rows, columns: keys, .. } = *x;
        let parameters = [rows, visible.rows, keys, epsilon.to_bits() as usize];
        self.run_each(kernels::NORMALISE_ROWS, &parameters, &[x, visible], [rows, keys], rows)
    }
}
