//! Checking a caller's tensors, and moving their heads to a backend and back.

use std::ops::Range;

use crate::base::error::Result;
use crate::base::tensor::{Tensor, element_count, swap_outer_axes};
use crate::ensure;
use crate::ml::backend::{Backend, Heads, MAX_MATRIX_NUMBERS};

/// Leaves room to subtract one number from another in float32.
pub const MAX_MAGNITUDE: f64 = 1e38;
/// Queries are taken in blocks of about this many scores, so memory does not grow with n × m.
const BLOCK_SCORES: usize = 1 << 21;

/// Of `q: [heads, n, d]`, `k: [groups, m, d]` and `v: [groups, m, dv]`.
#[derive(Clone, Copy)]
pub struct Sizes {
    pub heads: usize,
    pub groups: usize,
    pub n: usize,
    pub m: usize,
    pub d: usize,
    pub dv: usize,
}

impl Sizes {
    pub fn of(q: &Tensor, k: &Tensor, v: &Tensor) -> Result<Self> {
        let [heads, n, d] = q.axes("q", ["heads", "n", "d"])?;
        let [groups, m, _] = k.axes("k", ["groups", "m", "d"])?;
        let [.., dv] = v.axes("v", ["groups", "m", "dv"])?;
        k.expect_shape("k", &[groups, m, d])?;
        v.expect_shape("v", &[groups, m, dv])?;
        ensure!(heads % groups == 0, Input, "error-groups", heads = heads, groups = groups);
        [("q", q), ("k", k), ("v", v)].into_iter().try_for_each(|(name, tensor)| check_fits(name, tensor.shape()))?;
        check_fits("heads × m", &[heads, m])?;
        check_fits("output", &[heads, n, dv])?;
        Ok(Self { heads, groups, n, m, d, dv })
    }

    pub fn query_blocks(self) -> impl Iterator<Item = Range<usize>> {
        blocks(0..self.n, BLOCK_SCORES / (self.heads * self.m.max(self.d).max(self.dv)))
    }

    /// Under a causal mask, query `i` sees keys up to `i` plus this.
    pub fn causal_offset(self) -> i32 {
        self.m as i32 - self.n as i32
    }
}

pub fn blocks(range: Range<usize>, length: usize) -> impl Iterator<Item = Range<usize>> {
    let end = range.end;
    let length = length.max(1);
    range.step_by(length).map(move |first| first..end.min(first + length))
}

/// Refuses what one matrix cannot hold.
pub fn check_fits(name: &str, shape: &[usize]) -> Result<()> {
    let fits = element_count(shape).is_some_and(|count| count <= MAX_MATRIX_NUMBERS);
    let most = MAX_MATRIX_NUMBERS;
    ensure!(fits, Limit, "error-too-large", name = name, shape = format!("{shape:?}"), most = most);
    Ok(())
}

pub fn largest(tensor: &Tensor) -> f64 {
    f64::from(tensor.largest_magnitude())
}

/// These rows of each head of `[heads, rows, width]`.
pub fn rows_of(tensor: &Tensor, rows: &Range<usize>) -> Vec<f32> {
    let heads = tensor.shape()[0];
    let width = tensor.shape()[2];
    (0..heads).map(|head| &tensor.slice(head)[rows.start * width..rows.end * width]).collect::<Vec<_>>().concat()
}

/// The reverse of `rows_of`.
pub fn place_rows(whole: &mut [f32], block: &[f32], [heads, rows, width]: [usize; 3], first_row: usize) {
    for (head, part) in whole.chunks_exact_mut(rows * width).zip(block.chunks_exact(block.len() / heads)) {
        head[first_row * width..][..part.len()].copy_from_slice(part);
    }
}

pub fn upload_heads(backend: &dyn Backend, tensor: &Tensor, tokens: Range<usize>) -> Heads {
    let heads = tensor.shape()[0];
    let width = tensor.shape()[2];
    let by_token = swap_outer_axes(&rows_of(tensor, &tokens), [heads, tokens.len(), width]);
    backend.upload(tokens.len(), heads * width, by_token).heads(heads)
}
