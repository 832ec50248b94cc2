//! Attention within small groups of tokens. The groups run side by side as heads, so the work grows with the length and
//! not with its square.

use crate::base::error::Result;
use crate::base::tensor::Tensor;
use crate::ml::backend::{Backend, Heads, Mask, Matrix};

/// One head's `q, k: [n, d]` and `v: [n, dv]`.
pub type Head<'a> = [&'a Tensor; 3];

/// Added to a score, it leaves no weight.
const HIDDEN: f32 = -1e30;

/// Each group's tokens. All groups have as many queries, and as many keys.
pub struct Blocks {
    pub queries: Vec<Vec<usize>>,
    pub keys: Vec<Vec<usize>>,
}

/// `length` tokens from `start`, moved to lie within `count`.
pub fn run_of(start: isize, length: usize, count: usize) -> Vec<usize> {
    let length = length.min(count);
    let start = start.max(0) as usize;
    (start.min(count - length)..).take(length).collect()
}

fn side_by_side(backend: &dyn Backend, x: &Tensor, groups: &[Vec<usize>]) -> Heads {
    let length = groups[0].len();
    let mut numbers = Vec::new();
    for place in 0..length {
        groups.iter().for_each(|group| numbers.extend_from_slice(x.slice(group[place])));
    }
    backend.upload(length, groups.len() * x.columns(), numbers).heads(groups.len())
}

impl Blocks {
    /// `[groups * queries, keys]`, as are the tables and weights below.
    pub fn scores(&self, backend: &dyn Backend, [q, k, _]: Head, scale: f32) -> Matrix {
        backend.scores(&side_by_side(backend, q, &self.queries), &side_by_side(backend, k, &self.keys), scale)
    }

    /// From a function of a query's token and a key's.
    pub fn table(&self, cell: impl Fn(usize, usize) -> f32) -> Tensor {
        let length = self.queries[0].len();
        let mut cells = Vec::new();
        for (queries, keys) in self.queries.iter().zip(&self.keys) {
            queries.iter().for_each(|&query| cells.extend(keys.iter().map(|&key| cell(query, key))));
        }
        Tensor::new([self.queries.len() * length, self.keys[0].len()], cells)
    }

    /// Each query must be allowed some key.
    pub fn softmax(
        &self,
        backend: &dyn Backend,
        head: Head,
        scale: f32,
        allows: impl Fn(usize, usize) -> bool,
    ) -> Matrix {
        let bias = backend.upload_tensor(&self.table(|query, key| if allows(query, key) { 0.0 } else { HIDDEN }));
        backend.softmax(self.scores(backend, head, scale), self.queries[0].len(), &Mask::None, Some(&bias))
    }

    /// `[n, dv]`, in the tokens' own order.
    pub async fn weighted_sum(&self, backend: &dyn Backend, weights: &Matrix, v: &Tensor) -> Result<Tensor> {
        let sums = backend.weighted_sum(weights, self.queries[0].len(), &side_by_side(backend, v, &self.keys));
        let width = v.columns();
        let mut output = vec![0.0; v.data().len()];
        for (index, sum) in backend.download(&sums).await?.chunks_exact(width).enumerate() {
            let token = self.queries[index % self.queries.len()][index / self.queries.len()];
            output[token * width..][..width].copy_from_slice(sum);
        }
        Ok(Tensor::new(v.shape(), output))
    }
}
