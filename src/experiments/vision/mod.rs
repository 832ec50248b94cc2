//! The experiment on a Vision Transformer's patch embedding.

#[cfg(feature = "compute")]
mod compute;

use serde::{Deserialize, Serialize};

use super::Agreement;
use crate::base::tensor::Tensor;

/// Computes a random patch embedding, both as a matrix product on flattened patches and as a strided convolution.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct PatchEmbedding {
    /// `[3, side, side]`, with levels from 0 to 1.
    pub picture: Tensor,
    /// The side of a patch, in pixels.
    pub patch_size: usize,
    /// A deliberate fault: the product's patches are flattened in another order than its weights expect.
    pub has_wrong_order: bool,
}

impl PatchEmbedding {
    /// The dimension of a patch's embedding.
    pub const D_MODEL: usize = 4;
}

/// Both sides of a `PatchEmbedding`, which are each `[D_MODEL, patches]`.
#[derive(Serialize, Deserialize)]
pub struct PatchEmbeddingResult {
    pub by_product: Tensor,
    pub by_convolution: Tensor,
    pub agreement: Agreement,
}
