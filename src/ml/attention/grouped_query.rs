//! Grouped-query attention (Ainslie et al., 2023), in which neighbouring query heads share one key-value head.

use crate::base::tensor::Tensor;
use crate::ml::backend::{Backend, Mask, Matrix};

/// From `[heads, n, d]` to `[kv_heads, n, d]`, by the mean of each group, as the paper converts a trained model.
pub fn mean_pool(heads: &Tensor, kv_heads: usize) -> Tensor {
    let group_size = heads.rows() / kv_heads;
    let mean = |kv_head: usize, index: usize| {
        let group = kv_head * group_size..(kv_head + 1) * group_size;
        group.map(|head| heads.slice(head)[index]).sum::<f32>() / group_size as f32
    };
    let pooled = Tensor::from_fn(kv_heads, heads.slice(0).len(), mean);
    Tensor::new([kv_heads, heads.shape()[1], heads.columns()], pooled.into_data())
}

/// From `q: [heads, n, d]`, `k: [kv_heads, n, d]` and `v: [kv_heads, n, dv]` to `[n, heads * dv]`.
pub fn attend(backend: &dyn Backend, [q, k, v]: [&Tensor; 3], scale: f32) -> Matrix {
    let [q, k, v] = [q, k, v].map(|x| backend.upload_tensor(&x.transposed()).split_heads(x.rows()));
    let weights = backend.pattern(&q, &k, scale, &Mask::None, None);
    backend.weighted_sum(&weights, q.tokens(), &v)
}
