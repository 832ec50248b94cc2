//! Lightweight and dynamic convolution (Wu et al., 2019), written out as matrices of attention weights.

use super::projection::project;
use crate::base::error::Result;
use crate::base::tensor::Tensor;
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::ml::backend::{Backend, Mask, Matrix};

/// The `[tokens, tokens]` weights of a lightweight convolution, in which every token uses one `scores: [1, taps]`.
pub async fn lightweight(backend: &dyn Backend, scores: &Tensor, tokens: usize) -> Result<MaskedMatrix> {
    let taps = scores.data().len();
    let repeated = backend.upload(tokens, taps, scores.data().repeat(tokens));
    banded_weights(backend, repeated).await
}

/// The `[n, n]` weights of a dynamic convolution, in which each token of `x: [n, d]` predicts its own scores through
/// `projection: [taps, d]`.
pub async fn dynamic(backend: &dyn Backend, x: &Tensor, projection: &Tensor) -> Result<MaskedMatrix> {
    let scores = project(backend, &backend.upload_tensor(x), projection);
    banded_weights(backend, scores).await
}

/// Takes the softmax of `scores: [tokens, taps]`, and lays each row out around the diagonal.
///
/// The softmax also covers the taps that fall past either end of the text, so the rows there sum to less than 1.
async fn banded_weights(backend: &dyn Backend, scores: Matrix) -> Result<MaskedMatrix> {
    let tokens = scores.rows;
    let taps = scores.columns;
    let weights = backend.download_tensor(&backend.softmax(scores, tokens, &Mask::None, None)).await?;
    Ok(MaskedMatrix::from_fn(tokens, tokens, |query, key| {
        let tap = (key + taps / 2).checked_sub(query)?;
        weights.slice(query).get(tap).copied()
    }))
}
