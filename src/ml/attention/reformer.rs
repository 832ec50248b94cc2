//! Reformer's LSH attention (Kitaev et al., 2020), in which a query attends only within its hash bucket.
//!
//! The keys are the queries scaled to length 1, so similar tokens tend to share a bucket.

use super::blocks::{Blocks, clamped_window};
use super::linear::with_ones_column;
use crate::base::error::Result;
use crate::base::sort::StableSort;
use crate::base::tensor::Tensor;
use crate::ml::backend::Backend;

/// A vector's length, kept above zero so that it can divide.
fn norm(vector: &[f32]) -> f32 {
    vector.iter().map(|x| x * x).sum::<f32>().sqrt().max(f32::MIN_POSITIVE)
}

/// Scales each row to length 1.
pub fn normalise_rows(x: &Tensor) -> Tensor {
    let norms: Vec<f32> = (0..x.rows()).map(|token| norm(x.slice(token))).collect();
    Tensor::from_fn(x.rows(), x.columns(), |token, dimension| x.slice(token)[dimension] / norms[token])
}

/// One round of hashing, which sorts the tokens by bucket and cuts that list into chunks.
pub struct HashRound {
    /// Each token's bucket.
    pub buckets: Vec<usize>,
    sorted_tokens: Vec<usize>,
    /// Each token's chunk of `sorted_tokens`.
    chunks: Vec<usize>,
    chunk_size: usize,
}

impl HashRound {
    /// Hashes by `bucket(x) = argmax [xR; −xR]`, with `rotation: [buckets / 2, d]`. `chunk_size` must divide `n`.
    pub async fn new(backend: &dyn Backend, q: &Tensor, rotation: &Tensor, chunk_size: usize) -> Result<Self> {
        let [queries, directions] = [q, rotation].map(|x| backend.upload_tensor(x).split_heads(1));
        let projections = backend.download_tensor(&backend.scores(&queries, &directions, 1.0)).await?;
        let magnitudes = projections.map(f32::abs);
        let bucket_of = |token: usize| {
            let direction = magnitudes.argmax(token);
            if projections.slice(token)[direction] < 0.0 { direction + rotation.rows() } else { direction }
        };
        let buckets: Vec<usize> = (0..q.rows()).map(bucket_of).collect();

        let mut sorted_tokens: Vec<usize> = (0..q.rows()).collect();
        sorted_tokens.stable_sort_by_key(|&token| buckets[token]);
        let mut chunks = vec![0; q.rows()];
        for (rank, &token) in sorted_tokens.iter().enumerate() {
            chunks[token] = rank / chunk_size;
        }
        Ok(Self { buckets, sorted_tokens, chunks, chunk_size })
    }

    /// A query sees the other tokens of its bucket that lie in its own chunk or in the one before.
    pub fn is_visible(&self, query: usize, key: usize) -> bool {
        let is_near = matches!(self.chunks[query].checked_sub(self.chunks[key]), Some(0 | 1));
        query != key && self.buckets[query] == self.buckets[key] && is_near
    }

    /// One block for each chunk of queries, whose keys are that chunk and the one before.
    fn blocks(&self) -> Blocks {
        let n = self.sorted_tokens.len();
        let tokens = |start: isize, length: usize| {
            clamped_window(start, length, n).into_iter().map(|rank| self.sorted_tokens[rank]).collect()
        };
        let mut blocks = Blocks { queries: Vec::new(), keys: Vec::new() };
        for start in (0..n as isize).step_by(self.chunk_size) {
            blocks.queries.push(tokens(start, self.chunk_size));
            blocks.keys.push(tokens(start - self.chunk_size as isize, 2 * self.chunk_size));
        }
        blocks
    }
}

/// Exact attention among the pairs that are visible in some round. A token that sees no other attends to itself.
pub async fn attend(backend: &dyn Backend, q: &Tensor, v: &Tensor, scale: f32, rounds: &[HashRound]) -> Result<Tensor> {
    let k = normalise_rows(q);
    let v_with_ones = with_ones_column(v);
    let dv = v.columns();
    // Keys have length 1, so a query's own length bounds its scores. Every round subtracts that bound in place of its
    // own maximum, so the rounds' sums can simply be added.
    let score_bounds: Vec<f32> = (0..q.rows()).map(|query| scale * norm(q.slice(query))).collect();

    // The last column is the softmax's denominator.
    let mut sums = vec![0.0; v_with_ones.data().len()];
    for round in rounds {
        let blocks = round.blocks();
        let mut terms = backend.download(&blocks.scores(backend, [q, &k, v], scale)).await?;
        let bounds = blocks.tabulate(|query, _| score_bounds[query]);
        // A pair that is visible in several rounds must count only once, so those rounds share it equally.
        let shares = blocks.tabulate(|query, key| {
            if round.is_visible(query, key) {
                1.0 / rounds.iter().filter(|round| round.is_visible(query, key)).count() as f32
            } else {
                0.0
            }
        });
        for ((score, bound), share) in terms.iter_mut().zip(bounds.data()).zip(shares.data()) {
            *score = share * (*score - bound).exp();
        }
        let exponentials = backend.upload(shares.rows(), shares.columns(), terms);
        let round_sums = blocks.weighted_sum(backend, &exponentials, &v_with_ones).await?;
        sums.iter_mut().zip(round_sums.data()).for_each(|(sum, round_sum)| *sum += round_sum);
    }
    Ok(Tensor::from_fn(q.rows(), dv, |token, dimension| {
        let row = &sums[token * (dv + 1)..];
        if row[dv] == 0.0 { v.slice(token)[dimension] } else { row[dimension] / row[dv] }
    }))
}
