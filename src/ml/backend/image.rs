//! Kernels on images: attention along one axis, the plain convolution that it is compared with,
//! and those of the models' convolutions.

use std::ops::Range;

use super::Matrix;

/// How a square window moves over an image that is already padded.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub height: usize,
    pub width: usize,
    pub size: usize,
    pub stride: usize,
    pub dilation: usize,
}

impl Window {
    /// The rows and columns of places where it fits.
    pub fn places(&self) -> [usize; 2] {
        [self.height, self.width].map(|side| (side - 1 - self.dilation * (self.size - 1)) / self.stride + 1)
    }
}

/// Square patches of an image that is stored `[height * width, channels]`. They are numbered row by row.
#[derive(Clone, Copy, Debug)]
pub struct Patches {
    pub height: usize,
    pub width: usize,
    pub size: usize,
    pub stride: usize,
    pub padding: usize,
}

impl Patches {
    /// Their rows and columns.
    pub fn places(&self) -> [usize; 2] {
        [self.height, self.width]
            .map(|side| (side + 2 * self.padding + self.stride).saturating_sub(self.size) / self.stride)
    }
}

/// A `[queries, keys]` matrix in which each query has weights for only one run of neighbouring keys.
pub struct BandedMatrix {
    /// `[queries, width]`
    pub weights: Matrix,
    /// `[queries, 1]`: where each query's run begins. All `width` keys from there exist.
    pub first_keys: Matrix,
    pub keys: usize,
}

pub trait ImageKernels {
    /// Multiplies along the middle axis: `[planes, keys, inner]` to `[planes, queries * inner]`.
    fn banded_sum(&self, banded: &BandedMatrix, x: &Matrix, inner: usize) -> Matrix;

    /// Each of these patches as a row, pixel after pixel, with zeros for padding: `[places, size² * channels]`.
    fn unfold(&self, image: &Matrix, patches: Patches, places: Range<usize>) -> Matrix;

    /// Each channel's largest number in each patch: `[places, channels]`.
    fn max_pool(&self, image: &Matrix, patches: Patches) -> Matrix;

    /// `[inputs, height * width]` and `[outputs, inputs * size²]` to `[outputs, rows * columns]`.
    fn convolve(&self, image: &Matrix, kernel: &Matrix, window: Window) -> Matrix;
}
