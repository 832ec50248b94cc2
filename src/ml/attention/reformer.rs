//! Reformer's hashing (Kitaev et al., 2020). The keys are the queries at length 1, so alike tokens share a bucket.

use super::blocks::{Blocks, run_of};
use super::linear::with_ones;
use crate::base::error::Result;
use crate::base::sort::StableSort;
use crate::base::tensor::Tensor;
use crate::ml::backend::Backend;

fn length(vector: &[f32]) -> f32 {
    vector.iter().map(|x| x * x).sum::<f32>().sqrt().max(f32::MIN_POSITIVE)
}

pub fn at_length_1(q: &Tensor) -> Tensor {
    let lengths: Vec<f32> = (0..q.rows()).map(|token| length(q.slice(token))).collect();
    Tensor::from_fn(q.rows(), q.columns(), |token, at| q.slice(token)[at] / lengths[token])
}

/// One hashing of the tokens.
pub struct Round {
    pub buckets: Vec<usize>,
    /// The tokens by bucket, and each token's chunk of that list.
    sorted: Vec<usize>,
    chunks: Vec<usize>,
    chunk: usize,
}

impl Round {
    /// `bucket(x) = argmax [xR; −xR]`, with `rotation: [buckets / 2, d]`. `chunk` divides the length.
    pub async fn new(backend: &dyn Backend, q: &Tensor, rotation: &Tensor, chunk: usize) -> Result<Self> {
        let [tokens, directions] = [q, rotation].map(|x| backend.upload_tensor(x).heads(1));
        let along = backend.download_tensor(&backend.scores(&tokens, &directions, 1.0)).await?;
        let sizes = along.map(f32::abs);
        let bucket = |token: usize| {
            let direction = sizes.largest_in(token);
            direction + if along.slice(token)[direction] < 0.0 { rotation.rows() } else { 0 }
        };
        let (buckets, mut sorted): (Vec<_>, Vec<_>) = (0..q.rows()).map(|token| (bucket(token), token)).unzip();
        sorted.stable_sort_by_key(|&token| buckets[token]);
        let mut chunks = vec![0; q.rows()];
        sorted.iter().enumerate().for_each(|(place, &token)| chunks[token] = place / chunk);
        Ok(Self { buckets, sorted, chunks, chunk })
    }

    /// A query sees the others of its bucket, in its own chunk and the one before.
    pub fn finds(&self, query: usize, key: usize) -> bool {
        let is_near = matches!(self.chunks[query].checked_sub(self.chunks[key]), Some(0 | 1));
        query != key && self.buckets[query] == self.buckets[key] && is_near
    }

    fn blocks(&self) -> Blocks {
        let tokens = |start: isize, length: usize| {
            run_of(start, length, self.sorted.len()).into_iter().map(|place| self.sorted[place]).collect()
        };
        let starts = (0..self.sorted.len() as isize).step_by(self.chunk);
        let (queries, keys) = starts
            .map(|start| (tokens(start, self.chunk), tokens(start - self.chunk as isize, 2 * self.chunk)))
            .unzip();
        Blocks { queries, keys }
    }
}

/// Exact attention among the pairs that some round finds. A token that finds nothing attends to itself.
pub async fn attend(backend: &dyn Backend, q: &Tensor, v: &Tensor, scale: f32, rounds: &[Round]) -> Result<Tensor> {
    let k = at_length_1(q);
    let counted = with_ones(v);
    let width = v.columns();
    // No score passes the query's own length, so all rounds can share it in place of a maximum, and simply add up.
    let ceilings: Vec<f32> = (0..q.rows()).map(|query| scale * length(q.slice(query))).collect();
    let mut sums = vec![0.0; counted.data().len()];
    for round in rounds {
        let blocks = round.blocks();
        let scores = backend.download(&blocks.scores(backend, [q, &k, v], scale)).await?;
        // A pair that several rounds find is shared out between them.
        let share = |query, key| {
            if round.finds(query, key) {
                1.0 / rounds.iter().filter(|round| round.finds(query, key)).count() as f32
            } else {
                0.0
            }
        };
        let shares = blocks.table(share);
        let ceilings = blocks.table(|query, _| ceilings[query]);
        let terms = scores
            .iter()
            .zip(ceilings.data())
            .zip(shares.data())
            .map(|((score, ceiling), share)| share * (score - ceiling).exp());
        let found = blocks
            .weighted_sum(backend, &backend.upload(shares.rows(), shares.columns(), terms.collect()), &counted)
            .await?;
        sums.iter_mut().zip(found.data()).for_each(|(sum, more)| *sum += more);
    }
    Ok(Tensor::from_fn(q.rows(), width, |token, at| match &sums[token * (width + 1)..][..=width] {
        [.., 0.0] => v.slice(token)[at],
        sums => sums[at] / sums[width],
    }))
}
