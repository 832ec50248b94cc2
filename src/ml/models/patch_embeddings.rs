//! From an image to a Vision Transformer's tokens: the class token, any registers, and one for each patch.

use std::rc::Rc;

use crate::base::error::Result;
use crate::ml::backend::{Activation, Backend, Matrix, Pause};
use crate::ml::checkpoint::config::ModelConfig;
use crate::ml::checkpoint::{Parameter, Scope};
use crate::ml::layers::{Conv2d, FeatureMap};
use crate::ml::preprocess::image::taps::{Taps, resize_features};

pub struct PatchEmbeddings {
    projection: Conv2d,
    cls_token: Rc<Parameter>,
    registers: Option<Rc<Parameter>>,
    /// `[1 + trained_grid_side², d_model]`: the class token's, and then those of the square grid that it was trained
    /// on.
    position_embeddings: Rc<Parameter>,
    trained_grid_side: usize,
    /// How the position embeddings are resized for an image with another grid.
    interpolation: fn(usize, usize) -> Vec<Taps<f64>>,
    /// In pixels.
    pub patch_size: usize,
    /// The class token and any registers, which come before the patches.
    pub leading_tokens: usize,
}

impl PatchEmbeddings {
    pub fn new(
        config: &ModelConfig,
        scope: &Scope,
        d_model: usize,
        registers: usize,
        interpolation: fn(usize, usize) -> Vec<Taps<f64>>,
    ) -> Result<Self> {
        config.require("num_channels", 3.into())?;
        let patch_size = config.square_size("patch_size", if config.model_type == "dinov2" { 14 } else { 16 })?;
        let trained_grid_side = (config.square_size("image_size", 224)? / patch_size).max(1);
        Ok(Self {
            projection: Conv2d::on_patches(&scope.at("patch_embeddings.projection"), 3, d_model, patch_size)?,
            cls_token: scope.numbers("cls_token", &[1, 1, d_model])?,
            registers: (registers > 0)
                .then(|| scope.numbers("register_tokens", &[1, registers, d_model]))
                .transpose()?,
            position_embeddings: scope.numbers(
                "position_embeddings",
                &[1, trained_grid_side.saturating_mul(trained_grid_side).saturating_add(1), d_model],
            )?,
            trained_grid_side,
            interpolation,
            patch_size,
            leading_tokens: 1 + registers,
        })
    }

    /// `[tokens, d_model]`
    pub async fn forward(&self, backend: &dyn Backend, pause: &dyn Pause, image: &FeatureMap) -> Result<Matrix> {
        let [tokens, positions] = self.tokens_and_positions(backend, pause, image).await?;
        Ok(backend.add(&tokens, &positions))
    }

    /// The two terms of the embedding, each `[tokens, d_model]`.
    pub async fn tokens_and_positions(
        &self,
        backend: &dyn Backend,
        pause: &dyn Pause,
        image: &FeatureMap,
    ) -> Result<[Matrix; 2]> {
        let patches = self.projection.forward(backend, pause, image, Activation::Identity).await?;
        let d_model = patches.pixels.columns;
        let mut leading_tokens = self.cls_token.numbers().clone();
        leading_tokens.extend(self.registers.iter().flat_map(|registers| registers.numbers().clone()));
        let leading_tokens = backend.upload(self.leading_tokens, d_model, leading_tokens);
        let [row_taps, column_taps] =
            [patches.height, patches.width].map(|length| (self.interpolation)(self.trained_grid_side, length));
        let tokens = backend.concat_rows(&[leading_tokens, patches.pixels]);

        let position_embeddings = self.position_embeddings.numbers();
        let (cls_position, patch_positions) = position_embeddings.split_at(d_model);
        // The class token has a position embedding, and the registers have none.
        let mut positions = cls_position.to_vec();
        positions.resize(self.leading_tokens * d_model, 0.0);
        positions.extend(resize_features(patch_positions, self.trained_grid_side, &row_taps, &column_taps));
        let positions = backend.upload(tokens.rows, d_model, positions);
        Ok([tokens, positions])
    }
}
