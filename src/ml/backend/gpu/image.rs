use std::ops::Range;

use super::{Gpu, kernels};
use crate::ml::backend::Matrix;
use crate::ml::backend::image::{BandedMatrix, ImageKernels, Patches, Window};

/// Matches `Patches` in `shaders/shared/patches.wgsl`.
fn parameters(image: &Matrix, patches: Patches, places: &Range<usize>) -> [usize; 9] {
    let Patches { height, width, size, stride, padding } = patches;
    [height, width, size, stride, padding, image.columns, patches.places()[1], places.start, places.len()]
}

impl ImageKernels for Gpu {
    fn banded_sum(&self, banded: &BandedMatrix, x: &Matrix, inner: usize) -> Matrix {
        let Matrix { rows: queries, columns: width, .. } = banded.weights;
        let planes = x.rows * x.columns / (banded.keys * inner);
        let parameters = [planes, queries, banded.keys, width, inner];
        let inputs = [&banded.weights, &banded.first_keys, x];
        let invocations = planes * queries * inner.div_ceil(4);
        self.run_each(kernels::BANDED_SUM, &parameters, &inputs, [planes, queries * inner], invocations)
    }

    fn unfold(&self, image: &Matrix, patches: Patches, places: Range<usize>) -> Matrix {
        let taps = patches.size * patches.size;
        let shape = [places.len(), taps * image.columns];
        let invocations = places.len() * taps * image.columns.div_ceil(4);
        self.run_each(kernels::UNFOLD, &parameters(image, patches, &places), &[image], shape, invocations)
    }

    fn max_pool(&self, image: &Matrix, patches: Patches) -> Matrix {
        let places = patches.places().iter().product();
        let shape = [places, image.columns];
        let invocations = places * image.columns.div_ceil(4);
        self.run_each(kernels::MAX_POOL, &parameters(image, patches, &(0..places)), &[image], shape, invocations)
    }

    fn convolve(&self, image: &Matrix, kernel: &Matrix, window: Window) -> Matrix {
        let Window { height, width, size, stride, dilation } = window;
        let [rows, columns] = window.places();
        let parameters = [image.rows, kernel.rows, height, width, rows, columns, size, stride, dilation];
        let invocations = kernel.rows * rows * columns.div_ceil(4);
        self.run_each(kernels::CONVOLVE, &parameters, &[image, kernel], [kernel.rows, rows * columns], invocations)
    }
}
