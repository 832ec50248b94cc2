//! Linformer (Wang et al., 2020): `softmax(Q (E K)ᵀ) (F V)`, where `E` and `F` squeeze the tokens into a few.

use super::blocks::Head;
use super::softmax;
use crate::base::tensor::Tensor;
use crate::ml::backend::{Backend, Mask, Matrix};

/// `[rank, tokens]`: the means of equal runs of tokens. At full rank it is the identity.
pub fn pooling(rank: usize, tokens: usize) -> Tensor {
    Tensor::from_fn(rank, tokens, |row, token| f32::from(token * rank / tokens == row) * rank as f32 / tokens as f32)
}

/// `squeeze` serves as both `E` and `F`.
pub fn attend(backend: &dyn Backend, head: Head, scale: f32, squeeze: &Tensor) -> Matrix {
    let [q, k, v] = head.map(|x| backend.upload_tensor(x).heads(1));
    let squeeze = backend.upload_tensor(squeeze);
    let [k, v] = [k, v].map(|x| backend.weighted_sum(&squeeze, squeeze.rows, &x).heads(1)); // [rank, d]
    backend.weighted_sum(&softmax::weights(backend, &q, &k, scale, &Mask::None, None), q.tokens(), &v)
}
