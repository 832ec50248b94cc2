//! A run of a ResNet, which is a backbone with no Transformer blocks after it.

use super::Run;
use crate::base::error::Result;
use crate::base::tensor::{Tensor, first_non_finite};
use crate::ml::backend::Matrix;
use crate::ml::layers::FeatureMap;
use crate::ml::models::{InputEmbedding, ResNet};
use crate::{ensure, error};

impl Run {
    /// With an `alpha`, attention heads of that sharpness compute each of a ResNet's convolutions that is wider than
    /// 1 × 1. Call it before the run computes anything.
    pub fn with_alpha(mut self, alpha: Option<f64>) -> Result<Self> {
        let Some(alpha) = alpha else { return Ok(self) };
        ensure!(self.resnet().is_some(), Input, "error-alpha-model");
        ensure!(alpha.is_finite() && alpha >= 0.0, Input, "error-alpha");
        self.image.get_mut().as_mut().expect("an image model is given an image").alpha = Some(alpha);
        Ok(self)
    }

    /// For each convolution that `alpha` applies to, the number of heads that compute it.
    pub fn convolution_heads(&self) -> Vec<usize> {
        self.resnet().map_or(Vec::new(), ResNet::convolution_heads)
    }

    /// The output of each of a ResNet's stages, `[height, width, channels]`.
    pub async fn stage_outputs(&self) -> Result<Vec<Tensor>> {
        let resnet = self.resnet().ok_or_else(|| error!(Unsupported, "error-lesson-model"))?;
        self.forward_backbone(resnet.steps()).await?;
        let stages = self.image.borrow().as_ref().expect("an image model is given an image").stage_outputs.clone();
        let mut outputs = Vec::new();
        for FeatureMap { pixels, height, width } in stages {
            let numbers = self.backend().download(&pixels).await?;
            ensure!(first_non_finite(&numbers).is_none(), Input, "error-overflow");
            outputs.push(Tensor::new([height, width, pixels.columns], numbers));
        }
        Ok(outputs)
    }

    /// Global average pooling of the last stage's output: `[1, channels]`.
    pub(super) async fn pooled_features(&self) -> Result<Matrix> {
        self.forward_backbone(self.backbone_steps()).await?;
        let pixels = self.image.borrow().as_ref().expect("an image model is given an image").features.pixels.clone();
        Ok(self.backend().mean_of_rows(&pixels))
    }

    /// The backbone, if it is the whole model. DETR's is not.
    pub(super) fn resnet(&self) -> Option<&ResNet> {
        let InputEmbedding::Backbone(backbone) = &self.model.network.input_embedding else { return None };
        (!self.model.info().has_attention()).then_some(backbone)
    }
}
