//! Attention to nearby tokens: a sliding window, and the window that Luong et al. (2015) let each query place.

use super::blocks::{Blocks, Head, run_of};
use crate::base::error::Result;
use crate::base::tensor::Tensor;
use crate::ml::backend::{Backend, Combine};

const QUERIES_A_BLOCK: usize = 16;

/// Each token sees `reach` tokens on either side. This is also Luong's local-m.
pub async fn sliding(backend: &dyn Backend, head @ [q, _, v]: Head<'_>, scale: f32, reach: usize) -> Result<Tensor> {
    let n = q.rows();
    let queries: Vec<_> =
        (0..n).step_by(QUERIES_A_BLOCK).map(|first| run_of(first as isize, QUERIES_A_BLOCK, n)).collect();
    let keys = queries.iter().map(|own| run_of(own[0] as isize - reach as isize, own.len() + 2 * reach, n)).collect();
    let blocks = Blocks { queries, keys };
    let weights = blocks.softmax(backend, head, scale, |query, key| query.abs_diff(key) <= reach);
    blocks.weighted_sum(backend, &weights, v).await
}

/// `p = n · sigmoid(u·tanh(W q))` for each query, with `W: [hidden, d]` and `u: [1, hidden]`.
pub fn predicted_centres(q: &Tensor, w: &Tensor, u: &Tensor) -> Vec<f32> {
    let centre = |query: usize| {
        let hidden =
            (0..w.rows()).map(|row| w.slice(row).iter().zip(q.slice(query)).map(|(w, q)| w * q).sum::<f32>().tanh());
        q.rows() as f32 / (1.0 + (-hidden.zip(u.data()).map(|(hidden, u)| hidden * u).sum::<f32>()).exp())
    };
    (0..q.rows()).map(centre).collect()
}

/// Local-p: a softmax within `reach` of each centre, times a Gaussian. Rows are not rescaled, so they sum to less than 1.
pub async fn predictive(
    backend: &dyn Backend,
    head @ [q, _, v]: Head<'_>,
    scale: f32,
    reach: usize,
    centres: &[f32],
) -> Result<Tensor> {
    let n = q.rows();
    let deviation = reach as f32 / 2.0;
    let keys = centres.iter().map(|&centre| run_of(centre as isize - reach as isize, 2 * reach + 1, n)).collect();
    let (blocks, away) =
        (Blocks { queries: (0..n).map(|query| vec![query]).collect(), keys }, |query: usize, key: usize| {
            key as f32 - centres[query]
        });
    let weights = blocks.softmax(backend, head, scale, |query, key| away(query, key).abs() <= reach as f32);
    let bell = blocks.table(|query, key| (-0.5 * (away(query, key) / deviation).powi(2)).exp());
    blocks.weighted_sum(backend, &backend.combine(&weights, Combine::Multiply, &backend.upload_tensor(&bell)), v).await
}
