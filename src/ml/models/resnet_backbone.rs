//! The convolutional part of a ResNet (He et al., 2015), which `resnet.rs` classifies from and DETR makes tokens of.

use super::resnet_config::ResNetConfig;
use crate::base::error::Result;
use crate::ml::backend::Activation::{Identity, Relu};
use crate::ml::backend::{Activation, Backend, Pause};
use crate::ml::checkpoint::Scope;
use crate::ml::layers::{BatchNormedScopes, Conv2d, FeatureMap};

pub struct ResNet {
    stem: Conv2d,
    blocks: Vec<ResidualBlock>,
    /// For each stage, the step that ends it.
    last_steps: Vec<usize>,
    /// DETR's 1 × 1 convolution, to `d_model` channels.
    projection: Option<Conv2d>,
    activation: Activation,
    /// The channels of the last stage.
    pub out_channels: usize,
    /// The pixels from one feature to the next. Each halving of the image rounds up.
    pub stride: usize,
}

struct ResidualBlock {
    /// A bottleneck block has a 1 × 1 to fewer channels, a 3 × 3, and a 1 × 1 to more. A basic block has two 3 × 3.
    convolutions: Vec<Conv2d>,
    /// Only where the input must change its shape to be added to the output.
    shortcut: Option<Conv2d>,
    out_channels: usize,
}

/// Where and how a ResNet's convolutions are computed.
#[derive(Clone, Copy)]
pub struct ResNetContext<'a> {
    pub backend: &'a dyn Backend,
    pub pause: &'a dyn Pause,
    /// If given, attention heads of this sharpness compute each convolution that is wider than 1 × 1.
    pub alpha: Option<f64>,
}

impl ResNetContext<'_> {
    async fn convolve(self, convolution: &Conv2d, x: &FeatureMap, activation: Activation) -> Result<FeatureMap> {
        let Self { backend, pause, alpha } = self;
        match alpha.filter(|_| convolution.taps() > 1) {
            Some(alpha) => convolution.forward_by_attention(backend, pause, x, activation, alpha).await,
            None => convolution.forward(backend, pause, x, activation).await,
        }
    }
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
    pub fn new(config: &ResNetConfig, body: &Scope) -> Result<Self> {
        let naming = if body.at("conv1").exists() { Naming::Timm } else { Naming::Transformers };
        let stem = convolution(naming.scopes(body, ["conv1", "bn1"], "embedder.embedder"), 3, 7, 2)?;
        let mut blocks = Vec::new();
        let mut last_steps = Vec::new();
        let mut out_channels = stem.out_channels;
        // The stem's convolution and its pooling each halve the image.
        let mut total_stride = 4_usize;
        for (stage, depth) in config.depths.iter().enumerate() {
            let scope = match naming {
                Naming::Timm => body.at(format!("layer{}", stage + 1)),
                Naming::Transformers => body.at(format!("encoder.stages.{stage}.layers")),
            };
            let has_block = |index: usize| depth.map_or_else(|| scope.at(index).exists(), |depth| index < depth);
            for index in (0..).take_while(|&index| index == 0 || has_block(index)) {
                let stride = if index == 0 && (stage > 0 || config.downsample_in_first_stage) { 2 } else { 1 };
                total_stride = total_stride.saturating_mul(stride);
                let block = ResidualBlock::new(config, naming, &scope.at(index), out_channels, stride)?;
                out_channels = block.out_channels;
                blocks.push(block);
            }
            last_steps.push(blocks.len());
        }
        let activation = config.activation;
        Ok(Self { stem, blocks, last_steps, projection: None, activation, out_channels, stride: total_stride })
    }

    pub fn with_projection(self, scope: &Scope, d_model: usize) -> Result<Self> {
        Ok(Self { projection: Some(Conv2d::on_patches(scope, self.out_channels, d_model, 1)?), ..self })
    }

    /// For each convolution that is wider than 1 × 1, the heads that attention needs to compute it: one for each tap.
    pub fn convolution_heads(&self) -> Vec<usize> {
        let in_blocks = self.blocks.iter().flat_map(|block| &block.convolutions);
        [&self.stem].into_iter().chain(in_blocks).map(Conv2d::taps).filter(|&taps| taps > 1).collect()
    }

    /// It runs a step at a time, so that a figure can show its progress.
    pub fn steps(&self) -> usize {
        1 + self.blocks.len() + usize::from(self.projection.is_some())
    }

    pub fn ends_stage(&self, step: usize) -> bool {
        self.last_steps.contains(&step)
    }

    /// Step 0 is the stem. Then comes a step for each block, and last one for the projection, if there is one.
    pub async fn step(&self, context: ResNetContext<'_>, step: usize, x: &FeatureMap) -> Result<FeatureMap> {
        if step == 0 {
            let x = context.convolve(&self.stem, x, self.activation).await?;
            let patches = x.patches(3, 2, 1);
            let [height, width] = patches.output_size();
            return Ok(FeatureMap { pixels: context.backend.max_pool(&x.pixels, patches), height, width });
        }
        match self.blocks.get(step - 1) {
            Some(block) => block.forward(context, x, self.activation).await,
            None => context.convolve(self.projection.as_ref().expect("the step exists"), x, Identity).await,
        }
    }
}

impl ResidualBlock {
    fn new(config: &ResNetConfig, naming: Naming, scope: &Scope, in_channels: usize, stride: usize) -> Result<Self> {
        let sizes: &[usize] = if config.is_bottleneck { &[1, 3, 1] } else { &[3, 3] };
        let strided_index = usize::from(config.is_bottleneck && !config.downsample_in_bottleneck);
        let mut convolutions = Vec::new();
        let mut out_channels = in_channels;
        for (index, &size) in sizes.iter().enumerate() {
            let timm_names = ["conv", "bn"].map(|name| format!("{name}{}", index + 1));
            let scopes = naming.scopes(scope, timm_names.each_ref().map(String::as_str), &format!("layer.{index}"));
            let next = convolution(scopes, out_channels, size, if index == strided_index { stride } else { 1 })?;
            out_channels = next.out_channels;
            convolutions.push(next);
        }
        let mut shortcut = None;
        if stride > 1 || out_channels != in_channels {
            let scopes = naming.scopes(scope, ["downsample.0", "downsample.1"], "shortcut");
            shortcut = Some(Conv2d::with_batch_norm(&scopes, in_channels, out_channels, 1, stride)?);
        }
        Ok(Self { convolutions, shortcut, out_channels })
    }

    async fn forward(&self, context: ResNetContext<'_>, x: &FeatureMap, activation: Activation) -> Result<FeatureMap> {
        let mut y = x.clone();
        for (index, convolution) in self.convolutions.iter().enumerate() {
            let is_last = index + 1 == self.convolutions.len();
            y = context.convolve(convolution, &y, if is_last { Identity } else { Relu }).await?;
        }
        let residual = match &self.shortcut {
            Some(shortcut) => context.convolve(shortcut, x, Identity).await?,
            None => x.clone(),
        };
        let backend = context.backend;
        Ok(FeatureMap { pixels: backend.activate(&backend.add(&residual.pixels, &y.pixels), activation), ..y })
    }
}
