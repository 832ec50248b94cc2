//! Causal linear attention (Katharopoulos et al., 2020), with the feature map `φ = elu + 1`:
//!
//! `o_i = Σ_{j ≤ i} φ(q_i)·φ(k_j) v_j / (Σ_{j ≤ i} φ(q_i)·φ(k_j) + ε)`
//!
//! The values get a last column of ones, so the sums that give the numerator also give the denominator. The state's
//! last column is then the paper's normaliser `z`.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::blocks::HeadInputs;
use super::inputs::{
    AttentionShape, MAX_MAGNITUDE, check_fits, largest_magnitude, rows_of, split_range, upload_heads, write_rows,
};
use crate::base::error::Result;
use crate::base::tensor::{Tensor, swap_outer_axes};
use crate::ensure;
use crate::ml::backend::sequence::{ScanInputs, ScanOutputs};
use crate::ml::backend::{Activation, Backend, Heads, Matrix, Pause};

/// The `ε` that keeps the denominator above zero.
pub const EPSILON: f32 = crate::data::swap::LINEAR_EPSILON;
/// The usual number of tokens in a chunk.
pub const DEFAULT_CHUNK_SIZE: usize = 64;
/// One scan updates about this many rows of the state over all its tokens, since GPU drivers cut longer loops short.
const MAX_SCAN_ROWS: usize = 1 << 14;
/// A chunk is shortened so that none of its matrices holds more numbers than this.
const MAX_CHUNK_NUMBERS: usize = 1 << 22;

/// The three orders in which the same sums can be computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LinearAttentionForm {
    /// A masked matrix of every query against every key, with no state.
    Parallel,
    /// Token by token, through a state.
    Recurrent,
    /// Parallel within each chunk of this many tokens, and through a state from one chunk to the next.
    Chunked(usize),
}

/// Linear attention on a caller's tensors.
pub struct LinearAttention {
    /// `[heads, n, d]`
    q: Tensor,
    /// `[kv_heads, m, d]`
    k: Tensor,
    /// `[kv_heads, m, dv + 1]`, with the column of ones.
    v: Tensor,
    sizes: AttentionShape,
}

/// Consecutive tokens that are computed together.
struct Chunk {
    /// Empty for keys that come before the first query.
    queries: Range<usize>,
    keys: Range<usize>,
}

/// `φ(x) = elu(x) + 1`, which is always positive.
pub fn feature_map(backend: &dyn Backend, x: &Matrix) -> Matrix {
    backend.activate(x, Activation::EluPlusOne)
}

/// From `[…, dv]` to `[…, dv + 1]`. A weighted sum of such values ends with the sum of its weights.
pub fn with_ones_column(v: &Tensor) -> Tensor {
    let mut shape = v.shape().to_vec();
    let dv = shape.pop().unwrap_or(1);
    shape.push(dv + 1);
    let rows = v.data().chunks_exact(dv);
    Tensor::new(shape, rows.flat_map(|row| row.iter().copied().chain([1.0])).collect())
}

/// From rows of `dv + 1` sums to rows of `dv` outputs, by dividing each row by its last entry.
pub fn normalise(sums: &[f32], dv: usize) -> Vec<f32> {
    let rows = sums.chunks_exact(dv + 1);
    rows.flat_map(|row| row[..dv].iter().map(move |sum| sum / (row[dv] + EPSILON))).collect()
}

/// One head with no mask, so that every query reads the same state: `φ(Q) (φ(K)ᵀ V)`.
pub async fn unmasked(backend: &dyn Backend, [q, k, v]: HeadInputs<'_>) -> Result<Tensor> {
    let queries = feature_map(backend, &backend.upload_tensor(q)); // [n, d]
    let keys = feature_map(backend, &backend.upload_tensor(&k.transposed())); // [d, n]
    let values = backend.upload_tensor(&with_ones_column(v)).split_heads(1); // [n, dv + 1]
    let state = backend.weighted_sum(&keys, keys.rows, &values); // [d, dv + 1]
    let sums = backend.download(&backend.weighted_sum(&queries, q.rows(), &state.split_heads(1))).await?;
    Ok(Tensor::new([q.rows(), v.columns()], normalise(&sums, v.columns())))
}

impl LinearAttention {
    /// Checks `q: [heads, n, d]`, `k: [kv_heads, m, d]` and `v: [kv_heads, m, dv]`.
    ///
    /// The queries are the last `n` tokens, so query `i` sees keys up to `i + m − n`.
    pub fn new(q: Tensor, k: Tensor, v: &Tensor) -> Result<Self> {
        let sizes = AttentionShape::of(&q, &k, v)?;
        let AttentionShape { heads, kv_heads, n, m, d, dv } = sizes;
        check_fits("v", &[kv_heads, m, dv + 1])?;
        check_fits("output", &[heads, n, dv + 1])?;
        check_fits("state", &[heads, d + DEFAULT_CHUNK_SIZE, dv + 1])?;
        let sum_bound = (largest_magnitude(&q) + 1.0)
            * (largest_magnitude(&k) + 1.0)
            * largest_magnitude(v).max(1.0)
            * d as f64
            * m as f64;
        ensure!(sum_bound <= MAX_MAGNITUDE, Input, "error-sum-overflow", names = "q, k, v");
        Ok(Self { q, k, v: with_ones_column(v), sizes })
    }

    /// The output `[heads, n, dv]`, which is the same in every form.
    pub async fn run(&self, form: LinearAttentionForm, backend: &dyn Backend, pause: &dyn Pause) -> Result<Tensor> {
        let AttentionShape { heads, kv_heads, n, m, d, dv } = self.sizes;
        let mut output = vec![0.0; heads * n * dv];
        // Normalises some queries' `sums: [queries, heads * (dv + 1)]`, and writes them into the output.
        let mut write_output = async |queries: Range<usize>, sums: &Matrix| -> Result<()> {
            if !queries.is_empty() {
                let by_token = normalise(&backend.download(sums).await?, dv);
                let by_head = swap_outer_axes(&by_token, [queries.len(), heads, dv]);
                write_rows(&mut output, &by_head, [heads, n, dv], queries.start);
            }
            pause.pause().await;
            Ok(())
        };
        let zero_state = |heads: usize| backend.upload(d, heads * (dv + 1), vec![0.0; d * heads * (dv + 1)]);

        match form {
            LinearAttentionForm::Parallel => {
                let k = upload_features(backend, &self.k, 0..m);
                let v = upload_heads(backend, &self.v, 0..m);
                for queries in self.sizes.query_blocks() {
                    let q = upload_features(backend, &self.q, queries.clone());
                    let offset = queries.start as i32 + self.sizes.causal_offset();
                    write_output(queries, &causal_sums(backend, &q, &k, &v, offset)).await?;
                }
            }
            LinearAttentionForm::Recurrent => {
                let mut state = zero_state(heads);
                for chunk in self.chunks(MAX_SCAN_ROWS / d, heads * d.max(dv + 1)) {
                    let scanned = self.scan(backend, &state, &chunk);
                    state = scanned.state;
                    write_output(chunk.queries, &scanned.outputs).await?;
                }
            }
            LinearAttentionForm::Chunked(length) => {
                let mut state = zero_state(kv_heads);
                for chunk in self.chunks(length, heads * d.max(dv + 1).max(length)) {
                    if !chunk.queries.is_empty() {
                        write_output(chunk.queries.clone(), &self.chunk_sums(backend, &state, &chunk)).await?;
                    }
                    state = backend.add(&state, &self.chunk_state(backend, &chunk));
                }
            }
        }
        Ok(Tensor::new([heads, n, dv], output))
    }

    /// All the tokens in order, in chunks of at most `length`.
    fn chunks(&self, length: usize, numbers_per_token: usize) -> impl Iterator<Item = Chunk> {
        let AttentionShape { n, m, .. } = self.sizes;
        let length = length.min(MAX_CHUNK_NUMBERS / numbers_per_token);
        let prefix_length = m.saturating_sub(n);
        let prefix = split_range(0..prefix_length, length).map(|keys| Chunk { queries: 0..0, keys });
        let with_queries = move |keys: Range<usize>| Chunk { queries: keys.start + n - m..keys.end + n - m, keys };
        prefix.chain(split_range(prefix_length..m, length).map(with_queries))
    }

    /// Runs the recurrence over a chunk: for each token, `S ← S + φ(k)ᵀ v`, and then the sums are `φ(q) S`.
    fn scan(&self, backend: &dyn Backend, state: &Matrix, chunk: &Chunk) -> ScanOutputs {
        let AttentionShape { heads, d, .. } = self.sizes;
        let q = if chunk.queries.is_empty() {
            // The kernel needs a query for every token, though these outputs are thrown away.
            let tokens = chunk.keys.len();
            backend.upload(tokens, heads * d, vec![0.0; tokens * heads * d]).split_heads(heads)
        } else {
            upload_features(backend, &self.q, chunk.queries.clone())
        };
        let k = upload_features(backend, &self.k, chunk.keys.clone());
        let v = upload_heads(backend, &self.v, chunk.keys.clone());
        backend.scan(state, &ScanInputs { q, k, v, gates: None, betas: None })
    }

    /// A chunk's sums, given the state `S` that the earlier chunks left: `φ(Q) S + tril(φ(Q) φ(K)ᵀ) V`.
    fn chunk_sums(&self, backend: &dyn Backend, state: &Matrix, chunk: &Chunk) -> Matrix {
        let AttentionShape { heads, kv_heads, d, .. } = self.sizes;
        let tokens = chunk.queries.len();
        let q_by_head = backend.upload(heads * tokens, d, rows_of(&self.q, &chunk.queries));
        let q_by_head = feature_map(backend, &q_by_head);
        let from_state = backend.weighted_sum(&q_by_head, tokens, &state.clone().split_heads(kv_heads));

        let q = upload_features(backend, &self.q, chunk.queries.clone());
        let k = upload_features(backend, &self.k, chunk.keys.clone());
        let v = upload_heads(backend, &self.v, chunk.keys.clone());
        backend.add(&from_state, &causal_sums(backend, &q, &k, &v, 0))
    }

    /// What a chunk adds to the state: `φ(K)ᵀ V`.
    fn chunk_state(&self, backend: &dyn Backend, chunk: &Chunk) -> Matrix {
        let AttentionShape { kv_heads, d, .. } = self.sizes;
        let tokens = chunk.keys.len();
        let k = rows_of(&self.k, &chunk.keys); // [kv_heads, tokens, d]
        let transposed = k.chunks_exact(tokens * d).flat_map(|head| swap_outer_axes(head, [tokens, d, 1])).collect();
        let transposed = feature_map(backend, &backend.upload(kv_heads * d, tokens, transposed));
        let v = upload_heads(backend, &self.v, chunk.keys.clone());
        backend.weighted_sum(&transposed, d, &v)
    }
}

/// Uploads some tokens of `x: [heads, tokens, d]`, and applies the feature map.
fn upload_features(backend: &dyn Backend, x: &Tensor, tokens: Range<usize>) -> Heads {
    let Heads { matrix, count, .. } = upload_heads(backend, x, tokens);
    feature_map(backend, &matrix).split_heads(count)
}

/// `tril(Q Kᵀ) V`, in which query `i` sees keys up to `i + offset`.
fn causal_sums(backend: &dyn Backend, q: &Heads, k: &Heads, v: &Heads, offset: i32) -> Matrix {
    let similarities = backend.lower_triangle(&backend.scores(q, k, 1.0), q.tokens(), offset);
    backend.weighted_sum(&similarities, q.tokens(), v)
}
