//! Swin's shifted windows (Liu et al., 2021), without its learned bias for each offset.

use super::blocks::{Blocks, Head};
use crate::base::error::Result;
use crate::base::tensor::Tensor;
use crate::ml::backend::Backend;

/// Tokens lie row by row on a grid, whose sides are multiples of `size`.
#[derive(Clone, Copy)]
pub struct Windows {
    pub grid: [usize; 2],
    pub size: usize,
    pub shift: usize,
}

impl Windows {
    /// Each window's tokens, once the grid is rolled up and left by the shift.
    pub fn tokens(self) -> Vec<Vec<usize>> {
        let Self { grid: [height, width], size, shift } = self;
        let token = |window: usize, place: usize| {
            let row = window / (width / size) * size + place / size;
            let column = window % (width / size) * size + place % size;
            (row + shift) % height * width + (column + shift) % width
        };
        (0..height * width / (size * size))
            .map(|window| (0..size * size).map(|place| token(window, place)).collect())
            .collect()
    }

    /// Rolling puts opposite edges in one window, and those must not mix.
    pub fn allows(self, query: usize, key: usize) -> bool {
        let has_wrapped = |token: usize| [token / self.grid[1], token % self.grid[1]].map(|at| at < self.shift);
        has_wrapped(query) == has_wrapped(key)
    }

    pub async fn attend(self, backend: &dyn Backend, head: Head<'_>, scale: f32) -> Result<Tensor> {
        let blocks = Blocks { queries: self.tokens(), keys: self.tokens() };
        let weights = blocks.softmax(backend, head, scale, |query, key| self.allows(query, key));
        blocks.weighted_sum(backend, &weights, head[2]).await
    }
}
