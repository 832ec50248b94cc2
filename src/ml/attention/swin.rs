//! Swin's shifted windows (Liu et al., 2021), without its learned relative position bias.

use super::blocks::{Blocks, HeadInputs};
use crate::base::error::Result;
use crate::base::tensor::Tensor;
use crate::ml::backend::Backend;

/// A partition of a grid of tokens into square windows. The tokens are numbered row by row.
#[derive(Clone, Copy)]
pub struct ShiftedWindows {
    /// The grid's height and width, which are multiples of `size`.
    pub grid: [usize; 2],
    /// The side of a window.
    pub size: usize,
    /// How far the grid is rolled up and to the left before it is cut into windows.
    pub shift: usize,
}

impl ShiftedWindows {
    /// The tokens of each window.
    pub fn partition(self) -> Vec<Vec<usize>> {
        let Self { grid: [height, width], size, shift } = self;
        let windows_across = width / size;
        let token = |window: usize, index: usize| {
            let row = window / windows_across * size + index / size;
            let column = window % windows_across * size + index % size;
            (row + shift) % height * width + (column + shift) % width
        };
        let tokens_of = |window: usize| (0..size * size).map(|index| token(window, index)).collect();
        (0..height * width / (size * size)).map(tokens_of).collect()
    }

    /// The mask within a window. Rolling brings opposite edges of the grid together, and they must not mix.
    pub fn is_visible(self, query: usize, key: usize) -> bool {
        let [_, width] = self.grid;
        let has_wrapped = |token: usize| [token / width, token % width].map(|coordinate| coordinate < self.shift);
        has_wrapped(query) == has_wrapped(key)
    }

    /// One head's output, `[n, dv]`.
    pub async fn attend(self, backend: &dyn Backend, head: HeadInputs<'_>, scale: f32) -> Result<Tensor> {
        let [_, _, v] = head;
        let blocks = Blocks { queries: self.partition(), keys: self.partition() };
        let weights = blocks.masked_softmax(backend, head, scale, |query, key| self.is_visible(query, key));
        blocks.weighted_sum(backend, &weights, v).await
    }
}
