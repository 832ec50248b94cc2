//! Lightweight and dynamic convolution (Wu et al., 2019), written out as matrices of attention weights.

use crate::base::error::Result;
use crate::base::tensor::Tensor;
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::ml::backend::{Activation, Backend, Mask, Matrix};

/// Every one of `tokens` uses the same `scores: [1, taps]`.
pub async fn lightweight(backend: &dyn Backend, scores: &Tensor, tokens: usize) -> Result<MaskedMatrix> {
    let taps = scores.data().len();
    band(backend, backend.upload(tokens, taps, scores.data().repeat(tokens))).await
}

/// Each token of `x: [n, d]` makes its own scores, with `projection: [taps, d]`.
pub async fn dynamic(backend: &dyn Backend, x: &Tensor, projection: &Tensor) -> Result<MaskedMatrix> {
    let projection = backend.upload_weights(projection.rows(), projection.columns(), projection.data());
    band(backend, backend.linear(&backend.upload_tensor(x), &projection, None, Activation::Identity)).await
}

/// The softmax also covers the taps that fall past either end, so the rows there sum to less than 1.
async fn band(backend: &dyn Backend, scores: Matrix) -> Result<MaskedMatrix> {
    let tokens = scores.rows;
    let taps = scores.columns;
    let weights = backend.download_tensor(&backend.softmax(scores, tokens, &Mask::None, None)).await?;
    let cell = |query: usize, key: usize| weights.slice(query).get((key + taps / 2).checked_sub(query)?).copied();
    Ok(MaskedMatrix::from_fn(tokens, tokens, cell))
}
