//! A Vision Transformer's patch embedding.

#[cfg(feature = "compute")]
mod compute;

use serde::{Deserialize, Serialize};

use super::{Agreement, experiment};
use crate::base::tensor::Tensor;

/// A random patch embedding, as a matrix product on flattened patches and as a strided convolution.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct PatchEmbedding {
    pub picture: Tensor,
    pub patch: usize,
    /// The product's patches are then flattened in another order than its weights expect.
    pub is_misread: bool,
}

impl PatchEmbedding {
    pub const WIDTH: usize = 4;
}

#[derive(Serialize, Deserialize)]
pub struct PatchEmbeddingResult {
    /// `[WIDTH, patches]`
    pub by_product: Tensor,
    pub by_convolution: Tensor,
    pub agreement: Agreement,
}

experiment!(PatchEmbedding => PatchEmbeddingResult);
