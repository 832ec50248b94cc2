//! Checks the tensors that a caller of the public API passes, and moves their heads to a backend and back.

use std::ops::Range;

use crate::base::error::Result;
use crate::base::tensor::{Tensor, element_count, swap_outer_axes};
use crate::ensure;
use crate::ml::backend::{Backend, Heads, MAX_MATRIX_NUMBERS};

/// The largest score or sum that is accepted. It leaves room to subtract one from another in float32.
pub const MAX_MAGNITUDE: f64 = 1e38;
/// Queries are taken in blocks of about this many scores, so memory does not grow with n × m.
const BLOCK_SCORES: usize = 1 << 21;

/// The dimensions of `q: [heads, n, d]`, `k: [kv_heads, m, d]` and `v: [kv_heads, m, dv]`.
#[derive(Clone, Copy)]
pub struct AttentionShape {
    pub heads: usize,
    pub kv_heads: usize,
    pub n: usize,
    pub m: usize,
    pub d: usize,
    pub dv: usize,
}

impl AttentionShape {
    /// Reads the dimensions, and refuses shapes that do not match each other or are too large.
    pub fn of(q: &Tensor, k: &Tensor, v: &Tensor) -> Result<Self> {
        let [heads, n, d] = q.expect_axes("q", ["heads", "n", "d"])?;
        let [kv_heads, m, _] = k.expect_axes("k", ["groups", "m", "d"])?;
        let [.., dv] = v.expect_axes("v", ["groups", "m", "dv"])?;
        k.expect_shape("k", &[kv_heads, m, d])?;
        v.expect_shape("v", &[kv_heads, m, dv])?;
        ensure!(heads % kv_heads == 0, Input, "error-groups", heads = heads, groups = kv_heads);
        check_fits("q", q.shape())?;
        check_fits("k", k.shape())?;
        check_fits("v", v.shape())?;
        check_fits("heads × m", &[heads, m])?;
        check_fits("output", &[heads, n, dv])?;
        Ok(Self { heads, kv_heads, n, m, d, dv })
    }

    /// The queries, in blocks that are small enough to be computed at once.
    pub fn query_blocks(self) -> impl Iterator<Item = Range<usize>> {
        let numbers_per_query = self.heads * self.m.max(self.d).max(self.dv);
        split_range(0..self.n, BLOCK_SCORES / numbers_per_query)
    }

    /// Under a causal mask, query `i` sees keys up to `i` plus this.
    pub fn causal_offset(self) -> i32 {
        self.m as i32 - self.n as i32
    }
}

/// Cuts a range into consecutive pieces of this length. The last piece may be shorter.
pub fn split_range(range: Range<usize>, length: usize) -> impl Iterator<Item = Range<usize>> {
    let end = range.end;
    let length = length.max(1);
    range.step_by(length).map(move |first| first..end.min(first + length))
}

/// Refuses a shape that has more numbers than one matrix on a backend can hold.
pub fn check_fits(name: &str, shape: &[usize]) -> Result<()> {
    let fits = element_count(shape).is_some_and(|count| count <= MAX_MATRIX_NUMBERS);
    ensure!(fits, Limit, "error-too-large", name = name, shape = format!("{shape:?}"), most = MAX_MATRIX_NUMBERS);
    Ok(())
}

/// The largest magnitude in a tensor, as an f64 so that products of such bounds do not overflow.
pub fn largest_magnitude(tensor: &Tensor) -> f64 {
    f64::from(tensor.largest_magnitude())
}

/// `tensor[:, rows, :]` of a `[heads, rows, width]` tensor.
pub fn rows_of(tensor: &Tensor, rows: &Range<usize>) -> Vec<f32> {
    let heads = tensor.shape()[0];
    let width = tensor.shape()[2];
    (0..heads).map(|head| &tensor.slice(head)[rows.start * width..rows.end * width]).collect::<Vec<_>>().concat()
}

/// The reverse of `rows_of`: writes `block` into `whole: [heads, rows, width]`, from `first_row` of each head.
pub fn write_rows(whole: &mut [f32], block: &[f32], [heads, rows, width]: [usize; 3], first_row: usize) {
    for (head, part) in whole.chunks_exact_mut(rows * width).zip(block.chunks_exact(block.len() / heads)) {
        head[first_row * width..][..part.len()].copy_from_slice(part);
    }
}

/// Uploads some tokens of `[heads, tokens, width]` in the kernels' layout, which is `[tokens, heads * width]`.
pub fn upload_heads(backend: &dyn Backend, tensor: &Tensor, tokens: Range<usize>) -> Heads {
    let heads = tensor.shape()[0];
    let width = tensor.shape()[2];
    let by_token = swap_outer_axes(&rows_of(tensor, &tokens), [heads, tokens.len(), width]);
    backend.upload(tokens.len(), heads * width, by_token).split_heads(heads)
}
