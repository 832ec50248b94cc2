//! Attention that convolves (Cordonnier et al., 2020), and the plain convolution that it tends to as `α` grows.
//!
//! Head `h` scores the key at offset `δ` from its query by `−α ‖δ − Δ_h‖²`, and its values are multiplied by one tap
//! of the kernel. That score is a row's term plus a column's, so the softmax over all pixels is exactly a softmax
//! over rows times a softmax over columns. No pixels × pixels matrix is ever made, and `gaussian.rs` applies each of
//! the two softmaxes in a time that is linear in the pixels.

use super::gaussian;
use super::inputs::{MAX_MAGNITUDE, check_fits, largest_magnitude};
use crate::base::error::Result;
use crate::base::tensor::Tensor;
use crate::ensure;
use crate::ml::backend::image::ConvGeometry;
use crate::ml::backend::{Backend, Mask, Matrix, Pause};

/// The paper's value, at which each head is one-hot in float32.
pub const DEFAULT_ALPHA: f64 = 46.0;
/// The longest side of an image, with its padding.
pub const MAX_SIDE: usize = 2_048;
pub const MAX_KERNEL_SIZE: usize = 31;

/// The axis that runs down an image.
const ROWS: usize = 0;
/// The axis that runs across an image.
const COLUMNS: usize = 1;

/// A 2D convolution with its input, which can be computed by sliding the kernel or by attention.
pub struct Convolution {
    /// `[in_channels, height, width]`
    image: Tensor,
    /// `[out_channels, in_channels, size, size]`
    kernel: Tensor,
    /// `[out_channels]`
    bias: Option<Tensor>,
    padding: usize,
    /// How the kernel moves over the padded image.
    window: ConvGeometry,
}

/// The attention layer that stands in for a convolution. Its scores depend on positions alone.
pub struct PositionalAttention {
    /// How sharply each head focuses on its centre.
    pub alpha: f64,
    pub heads: Vec<PositionalHead>,
    /// Whether keys are scored by their offset from the query. Otherwise it is their offset from the image's middle.
    pub is_relative: bool,
    /// Whether the padding's zeros are keys too.
    pub attends_to_padding: bool,
}

/// A head that attends around one offset from its query.
pub struct PositionalHead {
    /// The kernel's tap by which its values are multiplied, counted row by row.
    pub tap: usize,
    /// The offset `Δ` at which its score peaks, down and across.
    pub centre: [f64; 2],
}

/// One head's attention along the rows or along the columns.
struct AxisAttention {
    /// Where each query's score peaks, counted in keys from the first.
    centres: Vec<f64>,
    key_count: usize,
}

impl Convolution {
    /// Checks a caller's tensors. The default padding makes the output as large as the image at stride 1.
    pub fn new(
        image: Tensor,
        kernel: Tensor,
        bias: Option<Tensor>,
        [stride, dilation]: [usize; 2],
        padding: Option<usize>,
    ) -> Result<Self> {
        let [in_channels, height, width] = image.expect_axes("image", ["in", "h", "w"])?;
        let [out_channels, _, kernel_size, _] = kernel.expect_axes("kernel", ["out", "in", "K", "K"])?;
        kernel.expect_shape("kernel", &[out_channels, in_channels, kernel_size, kernel_size])?;
        if let Some(bias) = &bias {
            bias.expect_shape("bias", &[out_channels])?;
        }
        ensure!(kernel_size % 2 == 1, Input, "error-kernel-even", size = kernel_size);
        ensure!(
            kernel_size <= MAX_KERNEL_SIZE,
            Limit,
            "error-kernel-too-large",
            size = kernel_size,
            most = MAX_KERNEL_SIZE
        );
        ensure!(stride > 0, Input, "error-whole-number", name = "stride", least = 1_usize);
        ensure!(dilation > 0, Input, "error-whole-number", name = "dilation", least = 1_usize);

        let padding = padding.unwrap_or(dilation.saturating_mul(kernel_size / 2));
        let [height, width] = [height, width].map(|side| side.saturating_add(padding.saturating_mul(2)));
        let sides = format!("{height} × {width}");
        let receptive_field = dilation.saturating_mul(kernel_size - 1).saturating_add(1);
        ensure!(height.max(width) <= MAX_SIDE, Limit, "error-image-too-large", sides = sides, most = MAX_SIDE);
        let kernel_fits = receptive_field <= height.min(width);
        ensure!(kernel_fits, Input, "error-kernel-reach", reach = receptive_field, sides = sides);

        // Clamping changes no result. Any stride past the image's side gives one output, and only a kernel of one tap
        // can have so long a dilation.
        let window =
            ConvGeometry { height, width, kernel_size, stride: stride.min(MAX_SIDE), dilation: dilation.min(MAX_SIDE) };
        let [rows, columns] = window.output_size();
        check_fits("image", &[in_channels, height, width])?;
        check_fits("kernel", kernel.shape())?;
        check_fits("output", &[out_channels, rows, columns])?;

        let terms = (in_channels * kernel_size * kernel_size) as f64;
        let output_bound = largest_magnitude(&image) * largest_magnitude(&kernel) * terms
            + bias.as_ref().map_or(0.0, largest_magnitude);
        ensure!(output_bound <= MAX_MAGNITUDE, Input, "error-sum-overflow", names = "image, kernel, bias");
        Ok(Self { image, kernel, bias, padding, window })
    }

    /// The paper's construction: one head for each tap, centred on that tap's offset.
    pub fn attention_layer(&self, alpha: f64) -> PositionalAttention {
        let ConvGeometry { kernel_size, dilation, .. } = self.window;
        let offset = |index: usize| dilation as f64 * (index as f64 - (kernel_size / 2) as f64);
        let heads = (0..kernel_size * kernel_size)
            .map(|tap| PositionalHead { tap, centre: [tap / kernel_size, tap % kernel_size].map(offset) });
        PositionalAttention { alpha, heads: heads.collect(), is_relative: true, attends_to_padding: true }
    }

    /// The output `[out_channels, rows, columns]`, by sliding the kernel.
    pub async fn by_sliding(&self, backend: &dyn Backend) -> Result<Tensor> {
        let image = backend.upload_tensor(&self.padded_image(self.padding));
        let kernel = backend.upload_tensor(&self.kernel);
        let sums = backend.conv2d(&image, &kernel, self.window);
        self.download_with_bias(backend, &sums).await
    }

    /// The output `[out_channels, rows, columns]`, as `Σ_h softmax(score_h) X W_h`.
    pub async fn by_attention(
        &self,
        layer: &PositionalAttention,
        backend: &dyn Backend,
        pause: &dyn Pause,
    ) -> Result<Tensor> {
        ensure!(layer.alpha.is_finite() && layer.alpha >= 0.0, Input, "error-alpha");
        let out_channels = self.kernel.rows();
        let in_channels = self.image.rows();
        let [rows, columns] = self.window.output_size();
        let image = self.padded_image(if layer.attends_to_padding { self.padding } else { 0 });
        let key_columns = image.columns();
        let x = backend.upload_tensor(&image); // [in_channels, key rows * key columns]

        // Reads `x` as `[planes, keys, inner]`, and attends along its middle axis.
        let attend = |x: &Matrix, head: &PositionalHead, axis: usize, inner: usize| {
            let AxisAttention { centres, key_count } = self.axis_attention(layer, head, axis);
            let factors = gaussian::factors(backend, layer.alpha, &centres, key_count);
            factors.iter().fold(x.clone(), |x, factor| backend.banded_sum(factor, &x, inner))
        };

        let mut sums = backend.upload(out_channels, rows * columns, vec![0.0; out_channels * rows * columns]);
        // The heads of one row of the kernel share their softmax over rows.
        for heads in layer.heads.chunk_by(|a, b| a.centre[ROWS] == b.centre[ROWS]) {
            let over_rows = attend(&x, &heads[0], ROWS, key_columns); // [in_channels, rows * key columns]
            for head in heads {
                let attended = attend(&over_rows, head, COLUMNS, 1).reshaped(in_channels, rows * columns);
                let tap = backend.upload(out_channels, in_channels, self.tap_weights(head.tap));
                let head_output = backend.weighted_sum(&tap, out_channels, &attended.split_heads(1));
                sums = backend.add(&sums, &head_output);
                pause.pause().await;
            }
        }
        self.download_with_bias(backend, &sums).await
    }

    /// One head's attention weights as two factors, `[rows, key rows]` and `[columns, key columns]`.
    ///
    /// A pixel's weight is its row's times its column's.
    pub fn head_weights(
        &self,
        layer: &PositionalAttention,
        head: &PositionalHead,
        backend: &dyn Backend,
    ) -> [Matrix; 2] {
        [ROWS, COLUMNS].map(|axis| {
            let AxisAttention { centres, key_count } = self.axis_attention(layer, head, axis);
            let mut scores = Vec::with_capacity(centres.len() * key_count);
            for centre in &centres {
                let distances = (0..key_count).map(|key| (key as f64 - centre).powi(2));
                // The best score is subtracted here, in f64, so that no α can overflow float32.
                let nearest = distances.clone().fold(f64::INFINITY, f64::min);
                scores.extend(distances.map(|distance| (-layer.alpha * (distance - nearest)).max(-1e30) as f32));
            }
            let scores = backend.upload(centres.len(), key_count, scores);
            backend.softmax(scores, centres.len(), &Mask::None, None)
        })
    }

    /// `axis` is `ROWS` or `COLUMNS`.
    fn axis_attention(&self, layer: &PositionalAttention, head: &PositionalHead, axis: usize) -> AxisAttention {
        let ConvGeometry { height, width, kernel_size, stride, dilation } = self.window;
        let side = [height, width][axis];
        let first_key = if layer.attends_to_padding { 0 } else { self.padding };
        let centres = (0..self.window.output_size()[axis]).map(|query| {
            let origin = if layer.is_relative { query * stride + dilation * (kernel_size / 2) } else { side / 2 };
            origin as f64 - first_key as f64 + head.centre[axis]
        });
        AxisAttention { centres: centres.collect(), key_count: side - 2 * first_key }
    }

    /// The kernel's weights at one tap: `[out_channels, in_channels]`.
    fn tap_weights(&self, tap: usize) -> Vec<f32> {
        self.kernel.data()[tap..].iter().step_by(self.window.kernel_size.pow(2)).copied().collect()
    }

    /// The image with `padding` zeros on every side.
    fn padded_image(&self, padding: usize) -> Tensor {
        let [channels, height, width] = [0, 1, 2].map(|axis| self.image.shape()[axis]);
        let padded_height = height + 2 * padding;
        let padded_width = width + 2 * padding;
        let mut padded = vec![0.0; channels * padded_height * padded_width];
        for (index, pixels) in self.image.data().chunks_exact(width).enumerate() {
            let channel = index / height;
            let row = channel * padded_height + index % height + padding;
            padded[row * padded_width + padding..][..width].copy_from_slice(pixels);
        }
        Tensor::new([channels, padded_height, padded_width], padded)
    }

    async fn download_with_bias(&self, backend: &dyn Backend, sums: &Matrix) -> Result<Tensor> {
        let mut output = backend.download(sums).await?;
        let [rows, columns] = self.window.output_size();
        if let Some(bias) = &self.bias {
            for (feature_map, bias) in output.chunks_exact_mut(rows * columns).zip(bias.data()) {
                feature_map.iter_mut().for_each(|pixel| *pixel += bias);
            }
        }
        Ok(Tensor::new([sums.rows, rows, columns], output))
    }
}
