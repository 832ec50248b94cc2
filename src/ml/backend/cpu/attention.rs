//! The three steps of attention on the CPU: scores, softmax and the weighted sum.

use simd::matmul::{self, MatrixView, Panels};
use simd::{one_query, rows, vectors};

use super::numbers::numbers;
use crate::ml::backend::{Heads, Mask, Matrix};

/// Queries go in bands of this many, so that their scores are still in the cache when the softmax reads them.
const QUERIES_PER_BAND: usize = 36;

/// Computes `[h * n, m]` scores a band of rows at a time, and passes each band to `finish` with the index of its first
/// row. Scores that a causal mask hides may be left stale, for `finish` to overwrite.
pub fn scores(q: &Heads, k: &Heads, scale: f32, mask: &Mask, finish: impl Fn(usize, &mut [f32])) -> Vec<f32> {
    let n = q.tokens();
    let m = k.tokens();
    let queries = numbers(&q.matrix);
    let keys = numbers(&k.matrix);
    if n == 1 {
        let mut scores = vec![0.0; q.count * m];
        one_query::scores(MatrixView::new(&queries, q.count, q.d_head), keys.view(), scale, &mut scores);
        finish(0, &mut scores);
        return scores;
    }
    let heads_per_kv_head = q.count / k.count;
    let mut scores = Vec::with_capacity(q.count * n * m);
    let mut scratch = vec![0.0; QUERIES_PER_BAND.min(n) * m];
    for kv_head in 0..k.count {
        let head_keys = Panels::transposed(keys.head(k, kv_head));
        for head in kv_head * heads_per_kv_head..(kv_head + 1) * heads_per_kv_head {
            for first in (0..n).step_by(QUERIES_PER_BAND) {
                let band = first..n.min(first + QUERIES_PER_BAND);
                let band_scores = &mut scratch[..band.len() * m];
                // The band's last query attends to the most keys.
                let visible_keys = head_keys.first_columns(keys_in_reach(mask, band.end - 1, m));
                matmul::product(queries.head(q, head).slice_rows(band), visible_keys, scale, band_scores, m);
                finish(head * n + first, band_scores);
                scores.extend_from_slice(band_scores);
            }
        }
    }
    scores
}

/// How many of the `keys`, from the first, a causal mask leaves to a query. Any other mask may leave them all.
pub fn keys_in_reach(mask: &Mask, query: usize, keys: usize) -> usize {
    match *mask {
        Mask::Causal { offset } => (query as i32 + offset + 1).clamp(0, keys as i32) as usize,
        Mask::None | Mask::Table(_) => keys,
    }
}

/// The masked softmax of `[h * n, m]` scores plus a bias.
pub struct Softmax<'a> {
    pub queries: usize,
    pub keys: usize,
    pub mask: &'a Mask,
    pub bias: Option<&'a Matrix>,
}

impl Softmax<'_> {
    /// Turns some consecutive rows of the scores into weights, in place.
    pub fn apply(&self, first_row: usize, scores: &mut [f32]) {
        for (index, row) in (first_row..).zip(scores.chunks_exact_mut(self.keys)) {
            if let Some(bias) = self.bias {
                vectors::add(row, numbers(bias).row(index));
            }
            let query = index % self.queries;
            let (in_reach, hidden) = row.split_at_mut(keys_in_reach(self.mask, query, self.keys));
            match self.mask {
                Mask::Table(table) => rows::masked_softmax(in_reach, numbers(table).row(query)),
                Mask::None | Mask::Causal { .. } => rows::softmax(in_reach),
            }
            hidden.fill(0.0);
        }
    }
}

/// `[h * n, m]` weights times `[m, g * dv]` values, as `[n, h * dv]`.
pub fn weighted_sum(weights: &Matrix, n: usize, v: &Heads) -> Vec<f32> {
    let heads = weights.rows / n;
    let columns = heads * v.d_head;
    let weights = numbers(weights);
    let values = numbers(&v.matrix);
    let mut output = vec![0.0; n * columns];
    if n == 1 {
        one_query::weighted_sum(weights.view(), values.view(), &mut output);
        return output;
    }
    let heads_per_kv_head = heads / v.count;
    for kv_head in 0..v.count {
        let head_values = Panels::new(values.head(v, kv_head));
        for head in kv_head * heads_per_kv_head..(kv_head + 1) * heads_per_kv_head {
            let head_weights = weights.view().slice_rows(head * n..(head + 1) * n);
            let head_output = &mut output[head * v.d_head..];
            matmul::product(head_weights, head_values.first_columns(v.d_head), 1.0, head_output, columns);
        }
    }
    output
}
