//! MLP-Mixer's token mixing (Tolstikhin et al., 2021): `W₂ GELU(W₁ X)`, along the tokens. It has no queries or keys.

use crate::base::tensor::Tensor;
use crate::ml::backend::{Activation, Backend, Matrix};

/// Mixes the tokens of `x: [n, d]` through `w1: [hidden, n]` and `w2: [n, hidden]`, giving `[n, d]`.
///
/// With the identity as its activation, this multiplies `x` by one fixed matrix.
pub fn mix_tokens(backend: &dyn Backend, x: &Tensor, [w1, w2]: [&Tensor; 2], activation: Activation) -> Matrix {
    let [x, w1, w2] = [x, w1, w2].map(|tensor| backend.upload_tensor(tensor));
    let hidden = backend.weighted_sum(&w1, w1.rows, &x.split_heads(1)); // [hidden, d]
    let hidden = backend.activate(&hidden, activation);
    backend.weighted_sum(&w2, w2.rows, &hidden.split_heads(1))
}
