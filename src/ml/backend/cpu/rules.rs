//! The kernels of swapped rules on the CPU. Each computes the same as the file of its name in `shaders/`.

use simd::vectors::{multiply, scale};

use super::{Cpu, numbers};
use crate::ml::backend::rules::{DROPPED_SCORE, RuleKernels};
use crate::ml::backend::{Backend, Matrix};

impl RuleKernels for Cpu {
    fn keep_top_k(&self, scores: &Matrix, visible: &Matrix, k: usize) -> Matrix {
        let mut kept = numbers(scores).to_vec();
        for (index, row) in kept.chunks_exact_mut(scores.columns).enumerate() {
            for (score, &is_visible) in row.iter_mut().zip(numbers(visible).row(index % visible.rows)) {
                if is_visible == 0.0 {
                    *score = DROPPED_SCORE;
                }
            }
            let last_kept = k.min(row.len()) - 1;
            let threshold = *row.to_vec().select_nth_unstable_by(last_kept, |a, b| b.total_cmp(a)).1;
            row.iter_mut().filter(|score| **score < threshold).for_each(|score| *score = DROPPED_SCORE);
        }
        self.upload(scores.rows, scores.columns, kept)
    }

    fn normalise_rows(&self, x: &Matrix, visible: &Matrix, epsilon: f32) -> Matrix {
        let mut normalised = numbers(x).to_vec();
        for (index, row) in normalised.chunks_exact_mut(x.columns).enumerate() {
            multiply(row, numbers(visible).row(index % visible.rows));
            scale(row, 1.0 / (row.iter().sum::<f32>() + epsilon));
        }
        self.upload(x.rows, x.columns, normalised)
    }
}
