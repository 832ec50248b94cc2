//! The part of a vision-language model that turns an image into tokens for its language model.

use std::rc::Rc;

use crate::base::error::Result;
use crate::ml::backend::{Activation, Backend, Matrix, Pause};
use crate::ml::checkpoint::Parameter;
use crate::ml::layers::{Conv2d, FeatureMap, Linear, Norm, Stack};
use crate::ml::preprocess::image_placeholder::ImagePlaceholder;

/// A Vision Transformer with no class token, and the connector after it.
pub struct VisionEncoder {
    pub patch_embedding: Conv2d,
    /// `[patches, d_model]`
    pub position_embeddings: Rc<Parameter>,
    pub stack: Rc<Stack>,
    pub final_norm: Norm,
    /// From the vectors of `scale_factor²` patches, side by side, to the language model's `d_model`.
    pub connector: Linear,
    /// The side of the square image that it takes, in pixels.
    pub image_size: usize,
    pub patch_size: usize,
    /// The side of the square of patches that becomes one image token.
    pub scale_factor: usize,
    /// The token that holds an image token's place in the text.
    pub image_token_id: u32,
}

impl VisionEncoder {
    pub fn patches_per_side(&self) -> usize {
        self.image_size / self.patch_size
    }

    pub fn image_tokens_per_side(&self) -> usize {
        self.patches_per_side() / self.scale_factor
    }

    pub fn placeholder(&self) -> ImagePlaceholder {
        ImagePlaceholder { image_tokens: self.image_tokens_per_side().pow(2) }
    }

    /// The two terms of the embedding, each `[patches, d_model]`.
    pub async fn patches_and_positions(
        &self,
        backend: &dyn Backend,
        pause: &dyn Pause,
        image: &FeatureMap,
    ) -> Result<[Matrix; 2]> {
        let patches = self.patch_embedding.forward(backend, pause, image, Activation::Identity).await?.pixels;
        let positions = backend.upload(patches.rows, patches.columns, self.position_embeddings.numbers().clone());
        Ok([patches, positions])
    }

    /// From the last block's output, `[patches, d_model]`, to the image tokens' embeddings.
    pub fn image_tokens(&self, backend: &dyn Backend, hidden_state: &Matrix) -> Matrix {
        let side = self.patches_per_side();
        let patches = FeatureMap { pixels: self.final_norm.forward(backend, hidden_state), height: side, width: side };
        // Pixel shuffle: each square of patches becomes one long vector, so the language model reads far fewer tokens.
        let squares = patches.patches(self.scale_factor, self.scale_factor, 0);
        let merged = backend.unfold(&patches.pixels, squares, 0..self.image_tokens_per_side().pow(2));
        self.connector.forward(backend, &merged)
    }
}
