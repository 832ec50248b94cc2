//! MLP-Mixer's token mixing (Tolstikhin et al., 2021): `W₂ GELU(W₁ X)`, along the tokens. It has no queries or keys.

use crate::base::tensor::Tensor;
use crate::ml::backend::{Activation, Backend, Matrix};

/// `x: [n, d]`, `first: [hidden, n]` and `second: [n, hidden]`. With no activation, it is one fixed matrix.
pub fn mix(backend: &dyn Backend, x: &Tensor, [first, second]: [&Tensor; 2], activation: Activation) -> Matrix {
    let [x, first, second] = [x, first, second].map(|tensor| backend.upload_tensor(tensor));
    let hidden = backend.activate(&backend.weighted_sum(&first, first.rows, &x.heads(1)), activation);
    backend.weighted_sum(&second, second.rows, &hidden.heads(1))
}
