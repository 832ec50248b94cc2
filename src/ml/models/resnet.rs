//! The ResNet (He et al., 2015) that turns an image into DETR's tokens.

use super::resnet_config::ResNetConfig;
use crate::base::error::Result;
use crate::ml::backend::Activation::{Identity, Relu};
use crate::ml::backend::{Activation, Backend, Pause};
use crate::ml::checkpoint::Scope;
use crate::ml::layers::{BatchNormedScopes, Conv2d, FeatureMap};

pub struct ResNet {
    stem: Conv2d,
    bottlenecks: Vec<Bottleneck>,
    /// 1 × 1, to `d_model` channels.
    projection: Conv2d,
    activation: Activation,
    /// The pixels from one feature to the next. Each halving of the image rounds up.
    pub stride: usize,
}

struct Bottleneck {
    /// 1 × 1, to fewer channels.
    reduce: Conv2d,
    /// 3 × 3
    spatial: Conv2d,
    /// 1 × 1, to more channels.
    expand: Conv2d,
    /// Only where the input must change its shape to be added to the output.
    shortcut: Option<Conv2d>,
}

/// Whose names a checkpoint's ResNet has.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Naming {
    Timm,
    Transformers,
}

impl Naming {
    /// timm has a name for the convolution and one for its batch norm. transformers has one for the two together.
    fn scopes<'a>(self, parent: &Scope<'a>, timm_names: [&str; 2], transformers_name: &str) -> BatchNormedScopes<'a> {
        let [convolution, batch_norm] = match self {
            Self::Timm => timm_names.map(|name| parent.at(name)),
            Self::Transformers => ["convolution", "normalization"].map(|name| parent.at(transformers_name).at(name)),
        };
        BatchNormedScopes { convolution, batch_norm }
    }
}

/// A convolution and its batch norm, with as many output channels as the checkpoint has.
fn convolution(scopes: BatchNormedScopes, in_channels: usize, size: usize, stride: usize) -> Result<Conv2d> {
    Conv2d::with_batch_norm(&scopes, in_channels, scopes.out_channels(), size, stride)
}

impl ResNet {
    pub fn new(config: &ResNetConfig, body: &Scope, projection: &Scope, d_model: usize) -> Result<Self> {
        let naming = if body.at("conv1").exists() { Naming::Timm } else { Naming::Transformers };
        let stem = convolution(naming.scopes(body, ["conv1", "bn1"], "embedder.embedder"), 3, 7, 2)?;
        let mut bottlenecks = Vec::new();
        let mut channels = stem.out_channels;
        // The stem's convolution and its pooling each halve the image.
        let mut total_stride = 4_usize;
        for (stage, depth) in config.depths.iter().enumerate() {
            let blocks = match naming {
                Naming::Timm => body.at(format!("layer{}", stage + 1)),
                Naming::Transformers => body.at(format!("encoder.stages.{stage}.layers")),
            };
            let has_block = |index: usize| depth.map_or_else(|| blocks.at(index).exists(), |depth| index < depth);
            for index in (0..).take_while(|&index| index == 0 || has_block(index)) {
                let stride = if index == 0 && (stage > 0 || config.downsample_in_first_stage) { 2 } else { 1 };
                total_stride = total_stride.saturating_mul(stride);
                let bottleneck = Bottleneck::new(config, naming, &blocks.at(index), channels, stride)?;
                channels = bottleneck.expand.out_channels;
                bottlenecks.push(bottleneck);
            }
        }
        let projection = Conv2d::on_patches(projection, channels, d_model, 1)?;
        Ok(Self { stem, bottlenecks, projection, activation: config.activation, stride: total_stride })
    }

    /// It runs a step at a time, so that a figure can show its progress.
    pub fn steps(&self) -> usize {
        self.bottlenecks.len() + 2
    }

    /// Step 0 is the stem, the last step is the projection, and each step between is one bottleneck.
    pub async fn step(
        &self,
        backend: &dyn Backend,
        pause: &dyn Pause,
        step: usize,
        x: &FeatureMap,
    ) -> Result<FeatureMap> {
        if step == 0 {
            let x = self.stem.forward(backend, pause, x, self.activation).await?;
            let patches = x.patches(3, 2, 1);
            let [height, width] = patches.output_size();
            return Ok(FeatureMap { pixels: backend.max_pool(&x.pixels, patches), height, width });
        }
        match self.bottlenecks.get(step - 1) {
            Some(bottleneck) => bottleneck.forward(backend, pause, x, self.activation).await,
            None => self.projection.forward(backend, pause, x, Identity).await,
        }
    }
}

impl Bottleneck {
    fn new(config: &ResNetConfig, naming: Naming, scope: &Scope, in_channels: usize, stride: usize) -> Result<Self> {
        let scopes = |timm_names, transformers_name| naming.scopes(scope, timm_names, transformers_name);
        let first_stride = if config.downsample_in_bottleneck { stride } else { 1 };
        let reduce = convolution(scopes(["conv1", "bn1"], "layer.0"), in_channels, 1, first_stride)?;
        let spatial = convolution(scopes(["conv2", "bn2"], "layer.1"), reduce.out_channels, 3, stride / first_stride)?;
        let expand = convolution(scopes(["conv3", "bn3"], "layer.2"), spatial.out_channels, 1, 1)?;
        let mut shortcut = None;
        if stride > 1 || expand.out_channels != in_channels {
            let scopes = scopes(["downsample.0", "downsample.1"], "shortcut");
            shortcut = Some(Conv2d::with_batch_norm(&scopes, in_channels, expand.out_channels, 1, stride)?);
        }
        Ok(Self { reduce, spatial, expand, shortcut })
    }

    async fn forward(
        &self,
        backend: &dyn Backend,
        pause: &dyn Pause,
        x: &FeatureMap,
        activation: Activation,
    ) -> Result<FeatureMap> {
        let y = self.reduce.forward(backend, pause, x, Relu).await?;
        let y = self.spatial.forward(backend, pause, &y, Relu).await?;
        let y = self.expand.forward(backend, pause, &y, Identity).await?;
        let x = match &self.shortcut {
            Some(shortcut) => shortcut.forward(backend, pause, x, Identity).await?,
            None => x.clone(),
        };
        Ok(FeatureMap { pixels: backend.activate(&backend.add(&x.pixels, &y.pixels), activation), ..y })
    }
}
