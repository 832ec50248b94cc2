//! A 2-D convolution, computed as a matrix product on an image's unfolded patches, or by attention heads.

use std::cell::OnceCell;
use std::rc::Rc;

use crate::base::error::Result;
use crate::base::tensor::swap_outer_axes;
use crate::ensure;
use crate::ml::attention::convolution_heads::ConvolutionHeads;
use crate::ml::backend::image::PatchGeometry;
use crate::ml::backend::{Activation, Backend, MAX_MATRIX_NUMBERS, Matrix, Pause, Weights};
use crate::ml::checkpoint::{Parameter, Scope};

/// Patches are unfolded this many numbers at a time, which bounds both memory and the wait for a pause.
const BAND_NUMBERS: usize = 1 << 21;
const BATCH_NORM_EPSILON: f32 = 1e-5;

/// An image, or the output of a convolution.
#[derive(Clone)]
pub struct FeatureMap {
    /// `[height * width, channels]`
    pub pixels: Matrix,
    pub height: usize,
    pub width: usize,
}

impl FeatureMap {
    pub fn patches(&self, kernel_size: usize, stride: usize, padding: usize) -> PatchGeometry {
        PatchGeometry { height: self.height, width: self.width, kernel_size, stride, padding }
    }
}

pub struct Conv2d {
    /// `[out_channels, in_channels, size, size]`
    kernel: Rc<Parameter>,
    /// The convolution's own, or its batch norm's.
    bias: Rc<Parameter>,
    batch_norm: Option<FrozenBatchNorm>,
    pub out_channels: usize,
    size: usize,
    stride: usize,
    padding: usize,
    as_linear: OnceCell<FoldedLinear>,
}

struct FrozenBatchNorm {
    weight: Rc<Parameter>,
    running_mean: Rc<Parameter>,
    running_var: Rc<Parameter>,
}

/// The convolution and its batch norm as one linear layer on unfolded patches.
struct FoldedLinear {
    weights: Weights,
    bias: Matrix,
}

/// Where a checkpoint keeps a convolution and the batch norm that follows it.
pub struct BatchNormedScopes<'a> {
    pub convolution: Scope<'a>,
    pub batch_norm: Scope<'a>,
}

impl BatchNormedScopes<'_> {
    /// As the stored kernel has them. If that is missing, reading it gives the error.
    pub fn out_channels(&self) -> usize {
        self.convolution.shape("weight").and_then(<[usize]>::first).copied().unwrap_or(1)
    }
}

impl Conv2d {
    /// A convolution whose stride is its size, which is a linear layer on patches that do not overlap.
    pub fn on_patches(scope: &Scope, in_channels: usize, out_channels: usize, size: usize) -> Result<Self> {
        Ok(Self {
            kernel: scope.numbers("weight", &[out_channels, in_channels, size, size])?,
            bias: scope.numbers("bias", &[out_channels])?,
            batch_norm: None,
            out_channels,
            size,
            stride: size,
            padding: 0,
            as_linear: OnceCell::new(),
        })
    }

    /// A convolution that is padded by half its size, and followed by a batch norm.
    pub fn with_batch_norm(
        scopes: &BatchNormedScopes,
        in_channels: usize,
        out_channels: usize,
        size: usize,
        stride: usize,
    ) -> Result<Self> {
        let per_channel = |name: &str| scopes.batch_norm.numbers(name, &[out_channels]);
        Ok(Self {
            kernel: scopes.convolution.numbers("weight", &[out_channels, in_channels, size, size])?,
            bias: per_channel("bias")?,
            batch_norm: Some(FrozenBatchNorm {
                weight: per_channel("weight")?,
                running_mean: per_channel("running_mean")?,
                running_var: per_channel("running_var")?,
            }),
            out_channels,
            size,
            stride,
            padding: size / 2,
            as_linear: OnceCell::new(),
        })
    }

    /// The number of pixels in its kernel.
    pub fn taps(&self) -> usize {
        self.size * self.size
    }

    pub async fn forward(
        &self,
        backend: &dyn Backend,
        pause: &dyn Pause,
        x: &FeatureMap,
        activation: Activation,
    ) -> Result<FeatureMap> {
        let FoldedLinear { weights, bias } = self.as_linear.get_or_init(|| self.fold(backend));
        let patches = self.patches_of(x)?;
        let [height, width] = patches.output_size();

        let pixels_per_band = (BAND_NUMBERS / weights.inputs()).max(1);
        let mut bands = Vec::new();
        for first in (0..height * width).step_by(pixels_per_band) {
            let unfolded = backend.unfold(&x.pixels, patches, first..(first + pixels_per_band).min(height * width));
            bands.push(backend.linear(&unfolded, weights, Some(bias), activation));
            pause.pause().await;
        }
        Ok(FeatureMap { pixels: backend.concat_rows(&bands), height, width })
    }

    /// Multi-head attention with a head for each tap, which tends to `forward` as `alpha` grows.
    pub async fn forward_by_attention(
        &self,
        backend: &dyn Backend,
        pause: &dyn Pause,
        x: &FeatureMap,
        activation: Activation,
        alpha: f64,
    ) -> Result<FeatureMap> {
        let FoldedLinear { weights, bias } = self.as_linear.get_or_init(|| self.fold(backend));
        let patches = self.patches_of(x)?;
        let [height, width] = patches.output_size();
        let heads = ConvolutionHeads::new(backend, &x.pixels, patches, alpha)?;

        let rows_per_band = (BAND_NUMBERS / (width * weights.inputs())).max(1);
        let mut bands = Vec::new();
        for first in (0..height).step_by(rows_per_band) {
            let z = heads.attend(first..(first + rows_per_band).min(height)); // [queries, heads * in_channels]
            bands.push(backend.linear(&z, weights, Some(bias), activation));
            pause.pause().await;
        }
        Ok(FeatureMap { pixels: backend.concat_rows(&bands), height, width })
    }

    /// Where the kernel lies on `x`, or an error if the output would not fit in one matrix.
    fn patches_of(&self, x: &FeatureMap) -> Result<PatchGeometry> {
        let patches = x.patches(self.size, self.stride, self.padding);
        let [height, width] = patches.output_size();
        let fits = (height * width).checked_mul(self.out_channels).is_some_and(|count| count <= MAX_MATRIX_NUMBERS);
        ensure!(fits, Limit, "error-features-too-many", most = MAX_MATRIX_NUMBERS);
        Ok(patches)
    }

    /// Puts each output channel's weights in the order of `unfold`, and multiplies the batch norm into them.
    fn fold(&self, backend: &dyn Backend) -> FoldedLinear {
        let mut kernel = self.kernel.take_numbers();
        let mut bias = self.bias.take_numbers();
        let inputs = kernel.len() / self.out_channels;
        let taps = self.taps();
        for (channel, weights) in kernel.chunks_exact_mut(inputs).enumerate() {
            weights.copy_from_slice(&swap_outer_axes(weights, [inputs / taps, taps, 1]));
            if let Some(FrozenBatchNorm { weight, running_mean, running_var }) = &self.batch_norm {
                let scale = weight.numbers()[channel] / (running_var.numbers()[channel] + BATCH_NORM_EPSILON).sqrt();
                weights.iter_mut().for_each(|weight| *weight *= scale);
                bias[channel] -= running_mean.numbers()[channel] * scale;
            }
        }
        FoldedLinear {
            weights: backend.upload_weights(self.out_channels, inputs, &kernel),
            bias: backend.upload(1, self.out_channels, bias),
        }
    }
}
