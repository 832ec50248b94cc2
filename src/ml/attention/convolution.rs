//! Attention that convolves (Cordonnier et al., 2020), and the plain convolution that it tends to.
//!
//! Head `h` scores the key at offset `δ` from its query by `−α ‖δ − Δ_h‖²`, and its values are multiplied by one tap
//! of the kernel. That score is a row's term plus a column's, so the softmax over all pixels is exactly a softmax
//! over rows times a softmax over columns. No pixels × pixels matrix is ever made, and `gaussian.rs` applies each of
//! the two softmaxes in a time that is linear in the pixels.

use super::gaussian;
use super::inputs::{MAX_MAGNITUDE, check_fits, largest};
use crate::base::error::Result;
use crate::base::tensor::Tensor;
use crate::ensure;
use crate::ml::backend::image::Window;
use crate::ml::backend::{Backend, Mask, Matrix, Pause};

pub const DEFAULT_ALPHA: f64 = 46.0;
/// With its padding.
pub const MAX_SIDE: usize = 2_048;
pub const MAX_KERNEL_SIZE: usize = 31;

pub struct Convolution {
    /// `[inputs, height, width]`
    image: Tensor,
    /// `[outputs, inputs, size, size]`
    kernel: Tensor,
    /// `[outputs]`
    bias: Option<Tensor>,
    padding: usize,
    /// Over the padded image.
    window: Window,
}

/// The attention layer that stands in for a convolution.
pub struct Layer {
    pub alpha: f64,
    pub heads: Vec<Head>,
    /// Keys are scored by their offset from the query. Otherwise, by their offset from the middle of the image.
    pub relative: bool,
    /// The padding's zeros are keys too.
    pub padded: bool,
}

pub struct Head {
    /// Its place in the kernel, row by row.
    pub tap: usize,
    /// `Δ`, down and across.
    pub centre: [f64; 2],
}

/// One head's attention along the rows or along the columns.
struct Axis {
    /// Where each query's score peaks, counted in keys from the first.
    centres: Vec<f64>,
    keys: usize,
}

impl Convolution {
    /// Without a `padding`, the output is as large as the image at stride 1.
    pub fn new(
        image: Tensor,
        kernel: Tensor,
        bias: Option<Tensor>,
        [stride, dilation]: [usize; 2],
        padding: Option<usize>,
    ) -> Result<Self> {
        let [inputs, height, width] = image.axes("image", ["in", "h", "w"])?;
        let [outputs, _, size, _] = kernel.axes("kernel", ["out", "in", "K", "K"])?;
        kernel.expect_shape("kernel", &[outputs, inputs, size, size])?;
        bias.iter().try_for_each(|bias| bias.expect_shape("bias", &[outputs]))?;
        ensure!(size % 2 == 1, Input, "error-kernel-even", size = size);
        ensure!(size <= MAX_KERNEL_SIZE, Limit, "error-kernel-too-large", size = size, most = MAX_KERNEL_SIZE);
        ensure!(stride > 0, Input, "error-whole-number", name = "stride", least = 1_usize);
        ensure!(dilation > 0, Input, "error-whole-number", name = "dilation", least = 1_usize);

        let padding = padding.unwrap_or(dilation.saturating_mul(size / 2));
        let [height, width] = [height, width].map(|side| side.saturating_add(padding.saturating_mul(2)));
        let sides = format!("{height} × {width}");
        let reach = dilation.saturating_mul(size - 1).saturating_add(1);
        ensure!(height.max(width) <= MAX_SIDE, Limit, "error-image-too-large", sides = sides, most = MAX_SIDE);
        ensure!(reach <= height.min(width), Input, "error-kernel-reach", reach = reach, sides = sides);
        // A longer stride also gives one place, and a longer dilation belongs to a kernel of one tap.
        let window = Window { height, width, size, stride: stride.min(MAX_SIDE), dilation: dilation.min(MAX_SIDE) };
        let [rows, columns] = window.places();
        check_fits("image", &[inputs, height, width])?;
        check_fits("kernel", kernel.shape())?;
        check_fits("output", &[outputs, rows, columns])?;
        let bound =
            largest(&image) * largest(&kernel) * (inputs * size * size) as f64 + bias.as_ref().map_or(0.0, largest);
        ensure!(bound <= MAX_MAGNITUDE, Input, "error-sum-overflow", names = "image, kernel, bias");
        Ok(Self { image, kernel, bias, padding, window })
    }

    /// One head for each tap, centred on that tap's offset.
    pub fn layer(&self, alpha: f64) -> Layer {
        let Window { size, dilation, .. } = self.window;
        let offset = |index: usize| dilation as f64 * (index as f64 - (size / 2) as f64);
        let heads = (0..size * size).map(|tap| Head { tap, centre: [tap / size, tap % size].map(offset) });
        Layer { alpha, heads: heads.collect(), relative: true, padded: true }
    }

    /// `[outputs, rows, columns]`, by sliding the kernel.
    pub async fn directly(&self, backend: &dyn Backend) -> Result<Tensor> {
        let image = backend.upload_tensor(&self.image_with(self.padding));
        let kernel = backend.upload_tensor(&self.kernel);
        self.with_bias(backend, &backend.convolve(&image, &kernel, self.window)).await
    }

    /// `[outputs, rows, columns]`, as `Σ_h softmax(score_h) X W_h`.
    pub async fn by_attention(&self, layer: &Layer, backend: &dyn Backend, pause: &dyn Pause) -> Result<Tensor> {
        ensure!(layer.alpha.is_finite() && layer.alpha >= 0.0, Input, "error-alpha");
        let outputs = self.kernel.rows();
        let inputs = self.image.rows();
        let [rows, columns] = self.window.places();
        let image = self.image_with(if layer.padded { self.padding } else { 0 });
        let key_columns = image.columns();
        let x = backend.upload_tensor(&image); // [inputs, key rows * key columns]
        // Attends along the middle axis of `[·, keys, inner]`.
        let attend = |x: &Matrix, head: &Head, axis: usize, inner: usize| {
            let Axis { centres, keys } = self.axis(layer, head, axis);
            let factors = gaussian::factors(backend, layer.alpha, &centres, keys);
            factors.iter().fold(x.clone(), |x, factor| backend.banded_sum(factor, &x, inner))
        };

        let mut sum = backend.upload(outputs, rows * columns, vec![0.0; outputs * rows * columns]);
        // The heads of one row of the kernel share their softmax over rows.
        for heads in layer.heads.chunk_by(|a, b| a.centre[0] == b.centre[0]) {
            let over_rows = attend(&x, &heads[0], 0, key_columns); // [inputs, rows * key columns]
            for head in heads {
                let attended = attend(&over_rows, head, 1, 1).reshaped(inputs, rows * columns).heads(1);
                let tap = self.kernel.data()[head.tap..].iter().step_by(self.window.size.pow(2)).copied().collect();
                sum =
                    backend.add(&sum, &backend.weighted_sum(&backend.upload(outputs, inputs, tap), outputs, &attended));
                pause.pause().await;
            }
        }
        self.with_bias(backend, &sum).await
    }

    /// `[rows, key rows]` and `[columns, key columns]`. A pixel's weight is its row's times its column's.
    pub fn head_weights(&self, layer: &Layer, head: &Head, backend: &dyn Backend) -> [Matrix; 2] {
        [0, 1].map(|axis| {
            let Axis { centres, keys } = self.axis(layer, head, axis);
            let mut scores = Vec::with_capacity(centres.len() * keys);
            for centre in &centres {
                let distances = (0..keys).map(|key| (key as f64 - centre).powi(2));
                // Taken from the best score here, in f64, so that no α can overflow float32.
                let nearest = distances.clone().fold(f64::INFINITY, f64::min);
                scores.extend(distances.map(|distance| (-layer.alpha * (distance - nearest)).max(-1e30) as f32));
            }
            backend.softmax(backend.upload(centres.len(), keys, scores), centres.len(), &Mask::None, None)
        })
    }

    /// Axis 0 runs down the image, and axis 1 across.
    fn axis(&self, layer: &Layer, head: &Head, axis: usize) -> Axis {
        let Window { height, width, size, stride, dilation } = self.window;
        let side = [height, width][axis];
        let first_key = if layer.padded { 0 } else { self.padding };
        let centres = (0..self.window.places()[axis]).map(|query| {
            let origin = if layer.relative { query * stride + dilation * (size / 2) } else { side / 2 };
            origin as f64 - first_key as f64 + head.centre[axis]
        });
        Axis { centres: centres.collect(), keys: side - 2 * first_key }
    }

    /// With this many rings of zeros.
    fn image_with(&self, padding: usize) -> Tensor {
        let [inputs, height, width] = [0, 1, 2].map(|axis| self.image.shape()[axis]);
        let [outer_height, outer_width] = [height, width].map(|side| side + 2 * padding);
        let mut padded = vec![0.0; inputs * outer_height * outer_width];
        for (index, pixels) in self.image.data().chunks_exact(width).enumerate() {
            let row = index / height * outer_height + index % height + padding;
            padded[row * outer_width + padding..][..width].copy_from_slice(pixels);
        }
        Tensor::new([inputs, outer_height, outer_width], padded)
    }

    async fn with_bias(&self, backend: &dyn Backend, sums: &Matrix) -> Result<Tensor> {
        let mut output = backend.download(sums).await?;
        let [rows, columns] = self.window.places();
        for (plane, bias) in output.chunks_exact_mut(rows * columns).zip(self.bias.iter().flat_map(Tensor::data)) {
            plane.iter_mut().for_each(|pixel| *pixel += bias);
        }
        Ok(Tensor::new([sums.rows, rows, columns], output))
    }
}
