//! The KV cache. A generated token attends to the keys and values of all earlier tokens, which are kept so that they
//! are computed only once.

use crate::ml::backend::{Backend, Matrix};

/// One block's keys and values, each `[tokens, kv_heads * d_head]`. The keys are as the scores use them, after RoPE.
#[derive(Clone)]
pub struct KvCache {
    pub k: Matrix,
    pub v: Matrix,
}

impl KvCache {
    pub fn first_tokens(&self, backend: &dyn Backend, count: usize) -> Self {
        Self { k: backend.slice_rows(&self.k, 0..count), v: backend.slice_rows(&self.v, 0..count) }
    }

    /// The cached keys, if there are any, and below them the new tokens' keys `k`.
    pub fn append_keys(backend: &dyn Backend, past_kv: &Option<Self>, k: Matrix) -> Matrix {
        match past_kv {
            Some(past_kv) => backend.append_rows(&past_kv.k, &k),
            None => k,
        }
    }

    /// The cached values, if there are any, and below them the new tokens' values `v`.
    pub fn append_values(backend: &dyn Backend, past_kv: &Option<Self>, v: Matrix) -> Matrix {
        match past_kv {
            Some(past_kv) => backend.append_rows(&past_kv.v, &v),
            None => v,
        }
    }
}
