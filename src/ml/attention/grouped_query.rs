//! Grouped queries (Ainslie et al., 2023): neighbouring heads share one set of keys and values.

use super::softmax;
use crate::base::tensor::Tensor;
use crate::ml::backend::{Backend, Mask, Matrix};

/// From `[heads, n, d]` to `[groups, n, d]`, by the mean, as the paper converts a trained model.
pub fn pooled(heads: &Tensor, groups: usize) -> Tensor {
    let members = heads.rows() / groups;
    let mean = |group: usize, at: usize| {
        (0..members).map(|member| heads.slice(group * members + member)[at]).sum::<f32>() / members as f32
    };
    Tensor::new(
        [groups, heads.shape()[1], heads.columns()],
        Tensor::from_fn(groups, heads.slice(0).len(), mean).into_data(),
    )
}

/// `q: [heads, n, d]` and `k, v: [groups, n, ·]` to `[n, heads * dv]`.
pub fn attend(backend: &dyn Backend, inputs: [&Tensor; 3], scale: f32) -> Matrix {
    let [q, k, v] = inputs.map(|x| backend.upload_tensor(&x.transposed()).heads(x.rows()));
    backend.weighted_sum(&softmax::weights(backend, &q, &k, scale, &Mask::None, None), q.tokens(), &v)
}
