//! A convolution, as a matrix product on an image's patches.

use std::cell::OnceCell;
use std::rc::Rc;

use crate::base::error::Result;
use crate::base::tensor::swap_outer_axes;
use crate::ensure;
use crate::ml::backend::image::Patches;
use crate::ml::backend::{Activation, Backend, MAX_MATRIX_NUMBERS, Matrix, Pause, Weights};
use crate::ml::checkpoint::{Parameter, Scope};

/// Patches are unfolded this many numbers at a time, which bounds both memory and the wait for a pause.
const BAND_NUMBERS: usize = 1 << 21;
const BATCH_NORM_EPSILON: f32 = 1e-5;

/// An image, or a map of features.
#[derive(Clone)]
pub struct FeatureMap {
    /// `[height * width, channels]`
    pub pixels: Matrix,
    pub height: usize,
    pub width: usize,
}

impl FeatureMap {
    pub fn patches(&self, size: usize, stride: usize, padding: usize) -> Patches {
        Patches { height: self.height, width: self.width, size, stride, padding }
    }
}

pub struct Conv2d {
    /// `[outputs, inputs, size, size]`
    kernel: Rc<Parameter>,
    bias: Rc<Parameter>,
    /// A frozen batch norm's gain, mean and variance. The bias is then its own.
    batch_norm: Option<[Rc<Parameter>; 3]>,
    pub outputs: usize,
    size: usize,
    stride: usize,
    padding: usize,
    folded: OnceCell<(Weights, Matrix)>,
}

impl Conv2d {
    /// A linear layer on patches that do not overlap.
    pub fn on_patches(scope: &Scope, inputs: usize, outputs: usize, size: usize) -> Result<Self> {
        let kernel = scope.numbers("weight", &[outputs, inputs, size, size])?;
        let bias = scope.numbers("bias", &[outputs])?;
        Ok(Self { kernel, bias, batch_norm: None, outputs, size, stride: size, padding: 0, folded: OnceCell::new() })
    }

    /// Padded, and followed by a batch norm. It has as many outputs as the checkpoint says.
    pub fn normed(scopes: [Scope; 2], inputs: usize, size: usize, stride: usize) -> Result<Self> {
        let outputs = scopes[0].shape("weight").and_then(<[usize]>::first).copied().unwrap_or(1);
        Self::normed_to(outputs, scopes, inputs, size, stride)
    }

    pub fn normed_to(
        outputs: usize,
        [scope, norm]: [Scope; 2],
        inputs: usize,
        size: usize,
        stride: usize,
    ) -> Result<Self> {
        let kernel = scope.numbers("weight", &[outputs, inputs, size, size])?;
        let [bias, gain, mean, variance] =
            ["bias", "weight", "running_mean", "running_var"].map(|name| norm.numbers(name, &[outputs]));
        let bias = bias?;
        let batch_norm = Some([gain?, mean?, variance?]);
        Ok(Self { kernel, bias, batch_norm, outputs, size, stride, padding: size / 2, folded: OnceCell::new() })
    }

    pub async fn forward(
        &self,
        backend: &dyn Backend,
        pause: &dyn Pause,
        x: &FeatureMap,
        activation: Activation,
    ) -> Result<FeatureMap> {
        let (weights, bias) = self.folded.get_or_init(|| self.fold(backend));
        let patches = x.patches(self.size, self.stride, self.padding);
        let [height, width] = patches.places();
        let fits = (height * width).checked_mul(self.outputs).is_some_and(|count| count <= MAX_MATRIX_NUMBERS);
        ensure!(fits, Limit, "error-features-too-many", most = MAX_MATRIX_NUMBERS);

        let band = (BAND_NUMBERS / weights.inputs()).max(1);
        let mut bands = Vec::new();
        for first in (0..height * width).step_by(band) {
            let unfolded = backend.unfold(&x.pixels, patches, first..(first + band).min(height * width));
            bands.push(backend.linear(&unfolded, weights, Some(bias), activation));
            pause.pause().await;
        }
        Ok(FeatureMap { pixels: backend.stack(&bands), height, width })
    }

    /// Puts each output's weights in the order of `unfold`, with the batch norm multiplied in.
    fn fold(&self, backend: &dyn Backend) -> (Weights, Matrix) {
        let mut kernel = self.kernel.take_numbers();
        let mut bias = self.bias.take_numbers();
        let depth = kernel.len() / self.outputs;
        let taps = self.size * self.size;
        for (output, weights) in kernel.chunks_exact_mut(depth).enumerate() {
            weights.copy_from_slice(&swap_outer_axes(weights, [depth / taps, taps, 1]));
            if let Some(batch_norm) = &self.batch_norm {
                let [gain, mean, variance] = batch_norm.each_ref().map(|part| part.numbers()[output]);
                let scale = gain / (variance + BATCH_NORM_EPSILON).sqrt();
                weights.iter_mut().for_each(|weight| *weight *= scale);
                bias[output] -= mean * scale;
            }
        }
        (backend.upload_weights(self.outputs, depth, &kernel), backend.upload(1, self.outputs, bias))
    }
}
