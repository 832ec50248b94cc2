//! Linformer (Wang et al., 2020): `softmax(Q (E K)ᵀ) (F V)`, where `E` and `F` project `n` tokens down to a few.

use super::blocks::HeadInputs;
use crate::base::tensor::Tensor;
use crate::ml::backend::{Backend, Mask, Matrix};

/// A projection `[rank, tokens]` that takes the means of equal spans of tokens. At full rank it is the identity.
pub fn mean_pooling(rank: usize, tokens: usize) -> Tensor {
    Tensor::from_fn(rank, tokens, |row, token| f32::from(token * rank / tokens == row) * rank as f32 / tokens as f32)
}

/// One head's output, `[n, dv]`. The `projection: [rank, n]` serves as both `E` and `F`.
pub fn attend(backend: &dyn Backend, head: HeadInputs, scale: f32, projection: &Tensor) -> Matrix {
    let [q, k, v] = head.map(|x| backend.upload_tensor(x).split_heads(1));
    let projection = backend.upload_tensor(projection);
    let [k, v] = [k, v].map(|x| backend.weighted_sum(&projection, projection.rows, &x).split_heads(1));
    let weights = backend.pattern(&q, &k, scale, &Mask::None, None); // [n, rank]
    backend.weighted_sum(&weights, q.tokens(), &v)
}
