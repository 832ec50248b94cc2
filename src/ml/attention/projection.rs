//! A linear projection with no bias, by weights that are not yet on the backend.

use crate::base::tensor::Tensor;
use crate::ml::backend::{Activation, Backend, Matrix};

/// `x Wᵀ`: from `x: [n, inputs]` and `weight: [outputs, inputs]` to `[n, outputs]`.
pub fn project(backend: &dyn Backend, x: &Matrix, weight: &Tensor) -> Matrix {
    let weight = backend.upload_weights(weight.rows(), weight.columns(), weight.data());
    backend.linear(x, &weight, None, Activation::Identity)
}
