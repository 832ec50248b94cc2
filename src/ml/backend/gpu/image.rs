//! Dispatches the image kernels. Each list of parameters is in the order of its shader's `params` struct.

use std::ops::Range;

use super::{Gpu, kernels};
use crate::ml::backend::Matrix;
use crate::ml::backend::image::{BandedMatrix, ConvGeometry, ImageKernels, PatchGeometry};

/// The fields of `Patches` in `shaders/shared/patches.wgsl`.
fn patch_parameters(image: &Matrix, patches: PatchGeometry, patch_range: Range<usize>) -> [usize; 9] {
    let PatchGeometry { height, width, kernel_size, stride, padding } = patches;
    let channels = image.columns;
    let [_, patches_per_row] = patches.output_size();
    [height, width, kernel_size, stride, padding, channels, patches_per_row, patch_range.start, patch_range.len()]
}

impl ImageKernels for Gpu {
    fn banded_sum(&self, banded: &BandedMatrix, x: &Matrix, inner: usize) -> Matrix {
        let Matrix { rows: queries, columns: band_width, .. } = banded.weights;
        let planes = x.rows * x.columns / (banded.keys * inner);
        let parameters = [planes, queries, banded.keys, band_width, inner];
        let inputs = [&banded.weights, &banded.first_keys, x];
        let invocations = planes * queries * inner.div_ceil(4);
        self.expect_work([2, planes, queries, inner, band_width]);
        self.run_each(kernels::BANDED_SUM, &parameters, &inputs, [planes, queries * inner], invocations)
    }

    fn unfold(&self, image: &Matrix, patches: PatchGeometry, patch_range: Range<usize>) -> Matrix {
        let patch_count = patch_range.len();
        let pixels_per_patch = patches.kernel_size * patches.kernel_size;
        let parameters = patch_parameters(image, patches, patch_range);
        let shape = [patch_count, pixels_per_patch * image.columns];
        let invocations = patch_count * pixels_per_patch * image.columns.div_ceil(4);
        self.run_each(kernels::UNFOLD, &parameters, &[image], shape, invocations)
    }

    fn max_pool(&self, image: &Matrix, patches: PatchGeometry) -> Matrix {
        let patch_count = patches.output_size().iter().product();
        let parameters = patch_parameters(image, patches, 0..patch_count);
        let invocations = patch_count * image.columns.div_ceil(4);
        self.run_each(kernels::MAX_POOL, &parameters, &[image], [patch_count, image.columns], invocations)
    }

    fn conv2d(&self, image: &Matrix, kernel: &Matrix, window: ConvGeometry) -> Matrix {
        let ConvGeometry { height, width, kernel_size, stride, dilation } = window;
        let [out_height, out_width] = window.output_size();
        let in_channels = image.rows;
        let out_channels = kernel.rows;
        let parameters =
            [in_channels, out_channels, height, width, out_height, out_width, kernel_size, stride, dilation];
        let shape = [out_channels, out_height * out_width];
        let invocations = out_channels * out_height * out_width.div_ceil(4);
        self.expect_work([2, out_channels, out_height, out_width, kernel.columns]);
        self.run_each(kernels::CONVOLVE, &parameters, &[image, kernel], shape, invocations)
    }
}
