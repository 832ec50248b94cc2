//! From an image to a Vision Transformer's tokens: the class token, any registers, and one for each patch.

use std::rc::Rc;

use crate::base::error::Result;
use crate::ml::backend::{Activation, Backend, Matrix, Pause};
use crate::ml::checkpoint::config::Config;
use crate::ml::checkpoint::{Parameter, Scope};
use crate::ml::layers::{Conv2d, FeatureMap};
use crate::ml::preprocess::image::taps::{Taps, resize_features};

pub struct PatchEmbeddings {
    projection: Conv2d,
    class: Rc<Parameter>,
    registers: Option<Rc<Parameter>>,
    /// `[1 + side², width]`: the class token's, and then those of the square grid that it was trained on.
    positions: Rc<Parameter>,
    side: usize,
    /// How positions are resized for another grid.
    resizing: fn(usize, usize) -> Vec<Taps<f64>>,
    pub size: usize,
    pub leading: usize,
}

impl PatchEmbeddings {
    pub fn new(
        config: &Config,
        scope: &Scope,
        width: usize,
        registers: usize,
        resizing: fn(usize, usize) -> Vec<Taps<f64>>,
    ) -> Result<Self> {
        config.require("num_channels", 3.into())?;
        let size = config.side("patch_size", if config.model_type == "dinov2" { 14 } else { 16 })?;
        let side = (config.side("image_size", 224)? / size).max(1);
        Ok(Self {
            projection: Conv2d::on_patches(&scope.at("patch_embeddings.projection"), 3, width, size)?,
            class: scope.numbers("cls_token", &[1, 1, width])?,
            registers: (registers > 0).then(|| scope.numbers("register_tokens", &[1, registers, width])).transpose()?,
            positions: scope
                .numbers("position_embeddings", &[1, side.saturating_mul(side).saturating_add(1), width])?,
            side,
            resizing,
            size,
            leading: 1 + registers,
        })
    }

    /// `[tokens, width]`
    pub async fn forward(&self, backend: &dyn Backend, pause: &dyn Pause, image: &FeatureMap) -> Result<Matrix> {
        let patches = self.projection.forward(backend, pause, image, Activation::Identity).await?;
        let width = patches.pixels.columns;
        let positions = self.positions.numbers();
        let (of_class, of_patches) = positions.split_at(width);

        let [down, across] = [patches.height, patches.width].map(|length| (self.resizing)(self.side, length));
        let placed = backend.upload(patches.pixels.rows, width, resize_features(of_patches, self.side, &down, &across));
        // Registers have no position.
        let mut leading: Vec<f32> =
            self.class.numbers().iter().zip(of_class).map(|(class, place)| class + place).collect();
        leading.extend(self.registers.iter().flat_map(|registers| registers.numbers().clone()));
        Ok(backend.stack(&[backend.upload(self.leading, width, leading), backend.add(&patches.pixels, &placed)]))
    }
}
