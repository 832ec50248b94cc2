//! The image kernels on the CPU. Each computes the same as the file of its name in `shaders/`.

use std::ops::Range;

use simd::vectors::{add_scaled, dot, flush_subnormals, maximum};

use super::{Cpu, Numbers, numbers};
use crate::ml::backend::image::{BandedMatrix, ConvGeometry, ImageKernels, PatchGeometry};
use crate::ml::backend::{Backend, Matrix};

/// The channels of each pixel of one patch, row by row, with `None` for a pixel that is padding.
fn patch_pixels<'a>(
    image: &'a Numbers,
    patches: PatchGeometry,
    patch: usize,
) -> impl Iterator<Item = Option<&'a [f32]>> {
    let PatchGeometry { height, width, kernel_size, stride, padding } = patches;
    let [_, patches_per_row] = patches.output_size();
    // The coordinates that the patch at `index` covers along an axis of `length` pixels.
    let coordinates = move |index: usize, length: usize| {
        let padded = index * stride..index * stride + kernel_size;
        padded.map(move |at| at.checked_sub(padding).filter(|&at| at < length))
    };
    let pixels = image.view();
    coordinates(patch / patches_per_row, height)
        .flat_map(move |y| coordinates(patch % patches_per_row, width).map(move |x| Some(pixels.row(y? * width + x?))))
}

impl ImageKernels for Cpu {
    fn banded_sum(&self, banded: &BandedMatrix, x: &Matrix, inner: usize) -> Matrix {
        let Matrix { rows: queries, columns: band_width, .. } = banded.weights;
        let x = numbers(x);
        let band_weights = numbers(&banded.weights);
        let first_keys = numbers(&banded.first_keys);
        let planes = x.chunks_exact(banded.keys * inner);
        let plane_count = planes.len();
        let mut output = vec![0.0; plane_count * queries * inner];
        for (plane, plane_output) in planes.zip(output.chunks_exact_mut(queries * inner)) {
            let bands = band_weights.chunks_exact(band_width).zip(first_keys.iter());
            for ((weights, &first_key), sum) in bands.zip(plane_output.chunks_exact_mut(inner)) {
                let band_values = &plane[first_key as usize * inner..][..band_width * inner];
                if inner == 1 {
                    sum[0] = dot(weights, band_values);
                } else {
                    for (&weight, value) in weights.iter().zip(band_values.chunks_exact(inner)) {
                        add_scaled(sum, weight, value);
                    }
                }
            }
        }
        // At α = 46 a diagonal neighbour has a weight of 10⁻⁴⁰, which is all that is left where a ReLU gave zeros.
        flush_subnormals(&mut output);
        self.upload(plane_count, queries * inner, output)
    }

    fn unfold(&self, image: &Matrix, patches: PatchGeometry, patch_range: Range<usize>) -> Matrix {
        let rows = patch_range.len();
        let columns = patches.kernel_size * patches.kernel_size * image.columns;
        let mut output = Vec::with_capacity(rows * columns);
        let padding = vec![0.0; image.columns];
        let pixels = numbers(image);
        for patch in patch_range {
            patch_pixels(&pixels, patches, patch).for_each(|pixel| output.extend_from_slice(pixel.unwrap_or(&padding)));
        }
        self.upload(rows, columns, output)
    }

    fn max_pool(&self, image: &Matrix, patches: PatchGeometry) -> Matrix {
        let patch_count = patches.output_size().iter().product();
        let mut output = vec![f32::MIN; patch_count * image.columns];
        for (patch, maxima) in output.chunks_exact_mut(image.columns).enumerate() {
            patch_pixels(&numbers(image), patches, patch).flatten().for_each(|pixel| maximum(maxima, pixel));
        }
        self.upload(patch_count, image.columns, output)
    }

    fn conv2d(&self, image: &Matrix, kernel: &Matrix, window: ConvGeometry) -> Matrix {
        let ConvGeometry { width, kernel_size, stride, dilation, .. } = window;
        let [out_height, out_width] = window.output_size();
        let out_channels = kernel.rows;
        let mut output = vec![0.0; out_channels * out_height * out_width];
        let image_numbers = numbers(image);
        let kernel_numbers = numbers(kernel);
        // The input pixels that one weight of the kernel meets along one row of the output.
        let mut pixels = Vec::with_capacity(out_width);
        for row in 0..out_height {
            for weight_index in 0..kernel.columns {
                let in_channel = weight_index / (kernel_size * kernel_size);
                let kernel_y = weight_index / kernel_size % kernel_size;
                let kernel_x = weight_index % kernel_size;
                let first_pixel = (row * stride + kernel_y * dilation) * width + kernel_x * dilation;
                pixels.clear();
                pixels.extend(image_numbers.row(in_channel)[first_pixel..].iter().step_by(stride).take(out_width));
                for (out_channel, plane) in output.chunks_exact_mut(out_height * out_width).enumerate() {
                    let weight = kernel_numbers.row(out_channel)[weight_index];
                    add_scaled(&mut plane[row * out_width..][..out_width], weight, &pixels);
                }
            }
        }
        self.upload(out_channels, out_height * out_width, output)
    }
}
