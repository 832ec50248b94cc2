//! The kernels on images: attention along one axis, the plain convolution that it is compared with, and the `unfold`
//! and `max_pool` that the vision models are built from.

use std::ops::Range;

use super::Matrix;

/// How a convolution's square kernel slides over an image that is already padded.
#[derive(Clone, Copy, Debug)]
pub struct ConvGeometry {
    /// The image's height, with its padding.
    pub height: usize,
    /// The image's width, with its padding.
    pub width: usize,
    /// PyTorch's `kernel_size`.
    pub kernel_size: usize,
    pub stride: usize,
    pub dilation: usize,
}

impl ConvGeometry {
    /// The height and width of the convolution's output.
    pub fn output_size(&self) -> [usize; 2] {
        let dilated_size = self.dilation * (self.kernel_size - 1) + 1;
        [self.height, self.width].map(|side| (side - dilated_size) / self.stride + 1)
    }
}

/// Square patches of an image that is stored `[height * width, channels]`. They are numbered row by row.
#[derive(Clone, Copy, Debug)]
pub struct PatchGeometry {
    /// The image's height, without padding.
    pub height: usize,
    /// The image's width, without padding.
    pub width: usize,
    /// The side of a patch.
    pub kernel_size: usize,
    pub stride: usize,
    pub padding: usize,
}

impl PatchGeometry {
    /// How many rows and columns of patches there are. A side that is too short for one patch gives 0.
    pub fn output_size(&self) -> [usize; 2] {
        [self.height, self.width]
            .map(|side| (side + 2 * self.padding + self.stride).saturating_sub(self.kernel_size) / self.stride)
    }
}

/// A `[queries, keys]` matrix in which each query has weights for only one run of neighbouring keys.
pub struct BandedMatrix {
    /// `[queries, band_width]`: the weights of each query's run.
    pub weights: Matrix,
    /// `[queries, 1]`: where each query's run begins. The run never passes the last key.
    pub first_keys: Matrix,
    /// The number of columns of the whole matrix.
    pub keys: usize,
}

pub trait ImageKernels {
    /// Multiplies `banded` into the middle axis of `x`: `[planes, keys, inner]` to `[planes, queries * inner]`.
    fn banded_sum(&self, banded: &BandedMatrix, x: &Matrix, inner: usize) -> Matrix;

    /// Lays out each patch in the range as a row, pixel after pixel, with zeros for padding. This is im2col, and its
    /// result is `[patches, kernel_size² * channels]`.
    fn unfold(&self, image: &Matrix, patches: PatchGeometry, patch_range: Range<usize>) -> Matrix;

    /// The maximum of each channel in each patch, leaving out the padding: `[patches, channels]`.
    fn max_pool(&self, image: &Matrix, patches: PatchGeometry) -> Matrix;

    /// PyTorch's `conv2d`, without a bias. `image` is `[in_channels, height * width]`, `kernel` is
    /// `[out_channels, in_channels * kernel_size²]`, and the result is `[out_channels, out_height * out_width]`.
    fn conv2d(&self, image: &Matrix, kernel: &Matrix, window: ConvGeometry) -> Matrix;
}
