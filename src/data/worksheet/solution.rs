//! A problem with every cell worked out, unrounded.

use std::ops::RangeInclusive;

use super::cells::{Block, Cell, Quantity};
use super::formula::largest;
use super::matrix::Matrix;
use super::problem::{Problem, Values};
use crate::base::tensor::Tensor;

/// If a row's largest score is outside this range, its exponentials are too large or too small to work with by hand.
const PLAIN_SCORES: RangeInclusive<f64> = -3.0..=10.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    pub problem: Problem,
    values: Values,
}

impl Solution {
    fn work_out(problem: Problem) -> Self {
        let values = problem.work_through(|cell| problem.formula(cell), |_, value| value);
        Self { problem, values }
    }

    /// Works a problem out. It gains the step that subtracts each row's largest score only if it needs that.
    pub(super) fn of(problem: Problem) -> Self {
        let mut plain = Self::work_out(problem);
        let scores = plain.problem.scores_before(Quantity::Exponentials);
        let needs_shift = (0..plain.problem.heads).any(|head| {
            let matrix = plain.matrix(scores.of_head(head));
            let mut peaks = (0..matrix.rows).map(|row| largest(matrix.row(row).iter().copied()));
            peaks.any(|peak| !peak.is_nan() && !PLAIN_SCORES.contains(&peak))
        });
        plain.problem.is_shifted = needs_shift;
        if needs_shift { Self::work_out(plain.problem) } else { plain }
    }

    pub fn matrix(&self, block: Block) -> &Matrix {
        self.values.matrix(block)
    }

    pub fn value(&self, cell: Cell) -> f64 {
        self.values.get(cell)
    }

    /// `[queries, keys]` for one head, and `[heads, queries, keys]` for more.
    pub fn weights(&self) -> Tensor {
        let heads = self.problem.heads;
        let shape: Vec<_> =
            (heads > 1).then_some(heads).into_iter().chain(self.problem.shape(Quantity::Weights)).collect();
        let weights = (0..heads).flat_map(|head| &self.matrix(Quantity::Weights.of_head(head)).data);
        Tensor::new(shape, weights.map(|&weight| weight as f32).collect())
    }

    /// `[queries, dimensions]`. With more than one head, it is the output after W_O.
    pub fn output(&self) -> Tensor {
        let matrix = self.matrix(self.problem.final_block());
        Tensor::from_fn(matrix.rows, matrix.columns, |row, column| matrix.get(row, column) as f32)
    }
}
