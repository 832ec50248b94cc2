//! Attention to nearby tokens: a sliding window, and the window that Luong et al. (2015) let each query place.

use super::blocks::{Blocks, HeadInputs, clamped_window};
use crate::base::error::Result;
use crate::base::tensor::Tensor;
use crate::ml::backend::{Backend, Combine};

const QUERIES_PER_BLOCK: usize = 16;

/// Sliding-window attention, in which each token sees `radius` tokens on either side. This is also Luong's local-m.
pub async fn sliding(backend: &dyn Backend, head: HeadInputs<'_>, scale: f32, radius: usize) -> Result<Tensor> {
    let [q, _, v] = head;
    let n = q.rows();
    let mut blocks = Blocks { queries: Vec::new(), keys: Vec::new() };
    for first in (0..n).step_by(QUERIES_PER_BLOCK) {
        let queries = clamped_window(first as isize, QUERIES_PER_BLOCK, n);
        let first_key = queries[0] as isize - radius as isize;
        blocks.keys.push(clamped_window(first_key, queries.len() + 2 * radius, n));
        blocks.queries.push(queries);
    }
    let weights = blocks.masked_softmax(backend, head, scale, |query, key| query.abs_diff(key) <= radius);
    blocks.weighted_sum(backend, &weights, v).await
}

/// Where each query places its window: `p = n · sigmoid(u·tanh(W q))`, with `w: [hidden, d]` and `u: [1, hidden]`.
pub fn predicted_centres(q: &Tensor, w: &Tensor, u: &Tensor) -> Vec<f32> {
    let n = q.rows();
    let centre = |query: usize| {
        let hidden = |unit: usize| w.slice(unit).iter().zip(q.slice(query)).map(|(w, q)| w * q).sum::<f32>().tanh();
        let logit: f32 = (0..w.rows()).map(hidden).zip(u.data()).map(|(hidden, u)| hidden * u).sum();
        n as f32 / (1.0 + (-logit).exp())
    };
    (0..n).map(centre).collect()
}

/// Luong's local-p: a softmax over the keys within `radius` of each query's centre, times a Gaussian about it.
///
/// As in the paper, the weights are not normalised again, so each row sums to less than 1.
pub async fn predictive(
    backend: &dyn Backend,
    head: HeadInputs<'_>,
    scale: f32,
    radius: usize,
    centres: &[f32],
) -> Result<Tensor> {
    let [q, _, v] = head;
    let n = q.rows();
    // Each query has a window of its own, so it is a block by itself.
    let window = |&centre: &f32| clamped_window(centre as isize - radius as isize, 2 * radius + 1, n);
    let queries = (0..n).map(|query| vec![query]).collect();
    let blocks = Blocks { queries, keys: centres.iter().map(window).collect() };

    let offset = |query: usize, key: usize| key as f32 - centres[query];
    let weights = blocks.masked_softmax(backend, head, scale, |query, key| offset(query, key).abs() <= radius as f32);
    let deviation = radius as f32 / 2.0;
    let gaussian = blocks.tabulate(|query, key| (-0.5 * (offset(query, key) / deviation).powi(2)).exp());
    let weights = backend.combine(&weights, Combine::Multiply, &backend.upload_tensor(&gaussian));
    blocks.weighted_sum(backend, &weights, v).await
}
