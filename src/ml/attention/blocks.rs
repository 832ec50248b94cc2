//! Block-sparse attention, in which each block of queries sees only its own block of keys.
//!
//! The blocks run side by side as if they were heads, so the work grows with the length and not with its square.

use crate::base::error::Result;
use crate::base::tensor::Tensor;
use crate::ml::backend::{Backend, Heads, Mask, Matrix};

/// One head's `[q, k, v]`, where `q` and `k` are `[n, d]` and `v` is `[n, dv]`.
pub type HeadInputs<'a> = [&'a Tensor; 3];

/// A key whose score has this added to it gets no weight.
pub(super) const MASK_BIAS: f32 = -1e30;

/// The tokens of each block. All blocks have the same number of queries, and the same number of keys.
pub struct Blocks {
    pub queries: Vec<Vec<usize>>,
    pub keys: Vec<Vec<usize>>,
}

/// The `length` consecutive positions from `start`, moved if need be so that they all lie in `0..count`.
pub fn clamped_window(start: isize, length: usize, count: usize) -> Vec<usize> {
    let length = length.min(count);
    let start = (start.max(0) as usize).min(count - length);
    (start..start + length).collect()
}

/// Gathers the rows of `x: [n, d]` into `[tokens of a block, blocks * d]`, which makes each block a head.
fn upload_as_heads(backend: &dyn Backend, x: &Tensor, blocks: &[Vec<usize>]) -> Heads {
    let length = blocks[0].len();
    let mut gathered = Vec::new();
    for index in 0..length {
        for block in blocks {
            gathered.extend_from_slice(x.slice(block[index]));
        }
    }
    backend.upload(length, blocks.len() * x.columns(), gathered).split_heads(blocks.len())
}

impl Blocks {
    fn queries_per_block(&self) -> usize {
        self.queries[0].len()
    }

    /// The scores within each block: `[blocks * queries of a block, keys of a block]`.
    pub fn scores(&self, backend: &dyn Backend, [q, k, _]: HeadInputs, scale: f32) -> Matrix {
        let q = upload_as_heads(backend, q, &self.queries);
        let k = upload_as_heads(backend, k, &self.keys);
        backend.scores(&q, &k, scale)
    }

    /// A tensor that is shaped like the scores, and holds `cell(query, key)` for each pair of tokens.
    pub fn tabulate(&self, cell: impl Fn(usize, usize) -> f32) -> Tensor {
        let mut cells = Vec::new();
        for (queries, keys) in self.queries.iter().zip(&self.keys) {
            for &query in queries {
                cells.extend(keys.iter().map(|&key| cell(query, key)));
            }
        }
        Tensor::new([self.queries.len() * self.queries_per_block(), self.keys[0].len()], cells)
    }

    /// The attention weights, shaped like the scores. `is_visible(query, key)` must leave each query some key.
    pub fn masked_softmax(
        &self,
        backend: &dyn Backend,
        head: HeadInputs,
        scale: f32,
        is_visible: impl Fn(usize, usize) -> bool,
    ) -> Matrix {
        let bias = self.tabulate(|query, key| if is_visible(query, key) { 0.0 } else { MASK_BIAS });
        let bias = backend.upload_tensor(&bias);
        let scores = self.scores(backend, head, scale);
        backend.softmax(scores, self.queries_per_block(), &Mask::None, Some(&bias))
    }

    /// Each query's weighted sum of the values: `[n, dv]`, back in the tokens' own order.
    pub async fn weighted_sum(&self, backend: &dyn Backend, weights: &Matrix, v: &Tensor) -> Result<Tensor> {
        let values = upload_as_heads(backend, v, &self.keys);
        let sums = backend.weighted_sum(weights, self.queries_per_block(), &values); // [queries, blocks * dv]
        let sums = backend.download(&sums).await?;

        let blocks = self.queries.len();
        let dv = v.columns();
        let mut output = vec![0.0; v.data().len()];
        for (index, sum) in sums.chunks_exact(dv).enumerate() {
            let token = self.queries[index % blocks][index / blocks];
            output[token * dv..][..dv].copy_from_slice(sum);
        }
        Ok(Tensor::new(v.shape(), output))
    }
}
