//! The ResNet (He et al., 2015) that turns an image into DETR's tokens.

use super::resnet_config::ResNetConfig;
use crate::base::error::Result;
use crate::ml::backend::Activation::{Identity, Relu};
use crate::ml::backend::{Activation, Backend, Pause};
use crate::ml::checkpoint::Scope;
use crate::ml::layers::{Conv2d, FeatureMap};

pub struct ResNet {
    stem: Conv2d,
    bottlenecks: Vec<Bottleneck>,
    /// To the Transformer's width.
    projection: Conv2d,
    activation: Activation,
    /// The pixels from one feature to the next. Each halving of the image rounds up.
    pub stride: usize,
}

struct Bottleneck {
    narrow: Conv2d,
    spatial: Conv2d,
    widen: Conv2d,
    /// Where the input must change its shape to be added to the output.
    shortcut: Option<Conv2d>,
}

/// A convolution and its norm.
fn pair<'a>(is_timm: bool, scope: &Scope<'a>, timm: [&str; 2], own: &str) -> [Scope<'a>; 2] {
    if is_timm {
        timm.map(|name| scope.at(name))
    } else {
        ["convolution", "normalization"].map(|name| scope.at(own).at(name))
    }
}

impl ResNet {
    /// Under timm's names or under transformers' own. Its widths are read off the checkpoint.
    pub fn new(config: &ResNetConfig, body: &Scope, projection: &Scope, width: usize) -> Result<Self> {
        let is_timm = body.at("conv1").exists();
        let stem = Conv2d::normed(pair(is_timm, body, ["conv1", "bn1"], "embedder.embedder"), 3, 7, 2)?;
        let mut bottlenecks = Vec::new();
        let mut channels = stem.outputs;
        // The stem's convolution and its pooling each halve the image.
        let mut total_stride = 4_usize;
        for (stage, depth) in config.depths.iter().enumerate() {
            let name = if is_timm { format!("layer{}", stage + 1) } else { format!("encoder.stages.{stage}.layers") };
            let has_block =
                |index: usize| depth.map_or_else(|| body.at(&name).at(index).exists(), |depth| index < depth);
            for index in (0..).take_while(|&index| index == 0 || has_block(index)) {
                let scope = body.at(&name).at(index);
                let stride = if index == 0 && (stage > 0 || config.downsample_in_first_stage) { 2 } else { 1 };
                total_stride = total_stride.saturating_mul(stride);
                let narrow_stride = if config.downsample_in_bottleneck { stride } else { 1 };
                let names = pair(is_timm, &scope, ["conv1", "bn1"], "layer.0");
                let narrow = Conv2d::normed(names, channels, 1, narrow_stride)?;
                let names = pair(is_timm, &scope, ["conv2", "bn2"], "layer.1");
                let spatial = Conv2d::normed(names, narrow.outputs, 3, stride / narrow_stride)?;
                let widen = Conv2d::normed(pair(is_timm, &scope, ["conv3", "bn3"], "layer.2"), spatial.outputs, 1, 1)?;
                let names = pair(is_timm, &scope, ["downsample.0", "downsample.1"], "shortcut");
                let changes_shape = stride > 1 || widen.outputs != channels;
                let shortcut =
                    changes_shape.then(|| Conv2d::normed_to(widen.outputs, names, channels, 1, stride)).transpose()?;
                channels = widen.outputs;
                bottlenecks.push(Bottleneck { narrow, spatial, widen, shortcut });
            }
        }
        let projection = Conv2d::on_patches(projection, channels, width, 1)?;
        Ok(Self { stem, bottlenecks, projection, activation: config.activation, stride: total_stride })
    }

    pub fn steps(&self) -> usize {
        self.bottlenecks.len() + 2
    }

    /// The stem, each bottleneck in turn, and last the projection.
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
            let [height, width] = patches.places();
            return Ok(FeatureMap { pixels: backend.max_pool(&x.pixels, patches), height, width });
        }
        match self.bottlenecks.get(step - 1) {
            Some(bottleneck) => bottleneck.forward(backend, pause, x, self.activation).await,
            None => self.projection.forward(backend, pause, x, Identity).await,
        }
    }
}

impl Bottleneck {
    async fn forward(
        &self,
        backend: &dyn Backend,
        pause: &dyn Pause,
        x: &FeatureMap,
        activation: Activation,
    ) -> Result<FeatureMap> {
        let y = self.narrow.forward(backend, pause, x, Relu).await?;
        let y = self.spatial.forward(backend, pause, &y, Relu).await?;
        let y = self.widen.forward(backend, pause, &y, Identity).await?;
        let x = match &self.shortcut {
            Some(shortcut) => shortcut.forward(backend, pause, x, Identity).await?,
            None => x.clone(),
        };
        Ok(FeatureMap { pixels: backend.activate(&backend.add(&x.pixels, &y.pixels), activation), ..y })
    }
}
