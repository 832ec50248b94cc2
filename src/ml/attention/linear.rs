//! Causal linear attention (Katharopoulos et al., 2020), with `φ = elu + 1`:
//!
//! `o_i = Σ_{j ≤ i} φ(q_i)·φ(k_j) v_j / (Σ_{j ≤ i} φ(q_i)·φ(k_j) + ε)`
//!
//! The values get a last column of ones, so the same sums give the denominator, and the state's last column is `z`.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::blocks::Head;
use super::inputs::{MAX_MAGNITUDE, Sizes, blocks, check_fits, largest, place_rows, rows_of, upload_heads};
use crate::base::error::Result;
use crate::base::tensor::{Tensor, swap_outer_axes};
use crate::ensure;
use crate::ml::backend::sequence::Steps;
use crate::ml::backend::{Activation, Backend, Heads, Matrix, Pause};

pub const EPSILON: f32 = 1e-6;
pub const CHUNK: usize = 64;
/// One scan takes about this many rows of the state, over all its tokens. Drivers cut longer loops short.
const SCAN_ROWS: usize = 1 << 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LinearAttentionForm {
    Parallel,
    Recurrent,
    /// With this many tokens in a chunk.
    Chunked(usize),
}

pub struct LinearAttention {
    q: Tensor,
    k: Tensor,
    /// With the column of ones.
    v: Tensor,
    sizes: Sizes,
}

pub fn features(backend: &dyn Backend, x: &Matrix) -> Matrix {
    backend.activate(x, Activation::EluPlusOne)
}

/// The last axis, with a 1 after each of its rows.
pub fn with_ones(v: &Tensor) -> Tensor {
    let mut shape = v.shape().to_vec();
    let width = shape.pop().unwrap_or(1);
    shape.push(width + 1);
    Tensor::new(shape, v.data().chunks_exact(width).flat_map(|row| row.iter().copied().chain([1.0])).collect())
}

/// Divides each row of `dv + 1` sums by its last.
pub fn normalised(sums: &[f32], dv: usize) -> Vec<f32> {
    sums.chunks_exact(dv + 1).flat_map(|row| row[..dv].iter().map(move |sum| sum / (row[dv] + EPSILON))).collect()
}

/// One head with no mask, so that every query reads one summary of all the keys: `φ(Q) (φ(K)ᵀ V)`.
pub async fn unmasked(backend: &dyn Backend, [q, k, v]: Head<'_>) -> Result<Tensor> {
    let [queries, keys] = [q, &k.transposed()].map(|x| features(backend, &backend.upload_tensor(x)));
    let summary = backend.weighted_sum(&keys, keys.rows, &backend.upload_tensor(&with_ones(v)).heads(1)); // [d, dv + 1]
    let sums = backend.download(&backend.weighted_sum(&queries, q.rows(), &summary.heads(1))).await?;
    Ok(Tensor::new([q.rows(), v.columns()], normalised(&sums, v.columns())))
}

impl LinearAttention {
    /// `q: [heads, n, d]`, `k: [groups, m, d]`, `v: [groups, m, dv]`. Query `i` sees keys up to `i + m − n`.
    pub fn new(q: Tensor, k: Tensor, v: &Tensor) -> Result<Self> {
        let sizes @ Sizes { heads, groups, n, m, d, dv } = Sizes::of(&q, &k, v)?;
        check_fits("v", &[groups, m, dv + 1])?;
        check_fits("output", &[heads, n, dv + 1])?;
        check_fits("state", &[heads, d + CHUNK, dv + 1])?;
        let bound = (largest(&q) + 1.0) * (largest(&k) + 1.0) * largest(v).max(1.0) * d as f64 * m as f64;
        ensure!(bound <= MAX_MAGNITUDE, Input, "error-sum-overflow", names = "q, k, v");
        Ok(Self { q, k, v: with_ones(v), sizes })
    }

    /// `[heads, n, dv]`
    pub async fn run(&self, form: LinearAttentionForm, backend: &dyn Backend, pause: &dyn Pause) -> Result<Tensor> {
        let Sizes { heads, groups, n, m, d, dv } = self.sizes;
        let mut output = vec![0.0; heads * n * dv];
        let mut keep = async |queries: Range<usize>, sums: &Matrix| -> Result<()> {
            if !queries.is_empty() {
                let outputs = normalised(&backend.download(sums).await?, dv);
                let by_head = swap_outer_axes(&outputs, [queries.len(), heads, dv]);
                place_rows(&mut output, &by_head, [heads, n, dv], queries.start);
            }
            pause.pause().await;
            Ok(())
        };
        let empty_state = |heads: usize| backend.upload(d, heads * (dv + 1), vec![0.0; d * heads * (dv + 1)]);
        match form {
            LinearAttentionForm::Parallel => {
                let k = mapped(backend, &self.k, 0..m);
                let v = upload_heads(backend, &self.v, 0..m);
                for queries in self.sizes.query_blocks() {
                    let q = mapped(backend, &self.q, queries.clone());
                    let offset = self.sizes.causal_offset();
                    keep(queries.clone(), &masked_sums(backend, &q, &k, &v, queries.start as i32 + offset)).await?;
                }
            }
            LinearAttentionForm::Recurrent => {
                let mut state = empty_state(heads);
                for (queries, keys) in self.stretches(SCAN_ROWS / d, heads * d.max(dv + 1)) {
                    let sums;
                    (state, sums) = self.scan(backend, &state, &queries, keys);
                    keep(queries, &sums).await?;
                }
            }
            LinearAttentionForm::Chunked(length) => {
                let mut state = empty_state(groups);
                for (queries, keys) in self.stretches(length, heads * d.max(dv + 1).max(length)) {
                    if !queries.is_empty() {
                        keep(queries.clone(), &self.chunk_sums(backend, &state, queries, keys.clone())).await?;
                    }
                    state = backend.add(&state, &self.chunk_state(backend, keys));
                }
            }
        }
        Ok(Tensor::new([heads, n, dv], output))
    }

    /// The tokens in order, as queries and their keys. Keys before the first query come with no queries.
    fn stretches(&self, length: usize, numbers_a_token: usize) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
        let Sizes { n, m, .. } = self.sizes;
        let length = length.min((1 << 22) / numbers_a_token);
        let first = m.saturating_sub(n);
        let unasked = blocks(0..first, length).map(|keys| (0..0, keys));
        unasked.chain(blocks(first..m, length).map(move |keys| (keys.start + n - m..keys.end + n - m, keys)))
    }

    /// Token by token: `S ← S + φ(k)ᵀ v`, and then `φ(q) S`.
    fn scan(
        &self,
        backend: &dyn Backend,
        state: &Matrix,
        queries: &Range<usize>,
        keys: Range<usize>,
    ) -> (Matrix, Matrix) {
        let Sizes { heads, d, .. } = self.sizes;
        let q = match queries.is_empty() {
            true => backend.upload(keys.len(), heads * d, vec![0.0; keys.len() * heads * d]).heads(heads),
            false => mapped(backend, &self.q, queries.clone()),
        };
        let k = mapped(backend, &self.k, keys.clone());
        let v = upload_heads(backend, &self.v, keys);
        let scanned = backend.scan(state, &Steps { q, k, v, gates: None, rates: None });
        (scanned.state, scanned.outputs)
    }

    /// `φ(Q) S + tril(φ(Q) φ(K)ᵀ) V`
    fn chunk_sums(&self, backend: &dyn Backend, state: &Matrix, queries: Range<usize>, keys: Range<usize>) -> Matrix {
        let Sizes { heads, groups, d, .. } = self.sizes;
        let count = queries.len();
        let by_head = features(backend, &backend.upload(heads * count, d, rows_of(&self.q, &queries)));
        let earlier = backend.weighted_sum(&by_head, count, &state.clone().heads(groups));
        let q = mapped(backend, &self.q, queries);
        let k = mapped(backend, &self.k, keys.clone());
        backend.add(&earlier, &masked_sums(backend, &q, &k, &upload_heads(backend, &self.v, keys), 0))
    }

    /// `φ(K)ᵀ V`
    fn chunk_state(&self, backend: &dyn Backend, keys: Range<usize>) -> Matrix {
        let Sizes { groups, d, .. } = self.sizes;
        let count = keys.len();
        let k = rows_of(&self.k, &keys);
        let transposed = k.chunks_exact(count * d).flat_map(|group| swap_outer_axes(group, [count, d, 1])).collect();
        let transposed = features(backend, &backend.upload(groups * d, count, transposed));
        backend.weighted_sum(&transposed, d, &upload_heads(backend, &self.v, keys))
    }
}

fn mapped(backend: &dyn Backend, x: &Tensor, tokens: Range<usize>) -> Heads {
    let Heads { matrix, count, .. } = upload_heads(backend, x, tokens);
    features(backend, &matrix).heads(count)
}

/// `tril(Q Kᵀ) V`
fn masked_sums(backend: &dyn Backend, q: &Heads, k: &Heads, v: &Heads, offset: i32) -> Matrix {
    let similarities = backend.lower_triangle(&backend.scores(q, k, 1.0), q.tokens(), offset);
    backend.weighted_sum(&similarities, q.tokens(), v)
}
