//! Twins of `shaders/banded_sum.wgsl`, `shaders/unfold.wgsl`, `shaders/max_pool.wgsl` and `shaders/convolve.wgsl`.

use std::ops::Range;

use simd::vectors::{add_scaled, dot, keep_larger};

use super::{Cpu, values, whole};
use crate::ml::backend::image::{BandedMatrix, ImageKernels, Patches, Window};
use crate::ml::backend::{Backend, Matrix};

/// The channels of each pixel of a patch, or `None` where it is padding.
fn taps(image: &Matrix, patches: Patches, place: usize) -> impl Iterator<Item = Option<&[f32]>> {
    let Patches { height, width, size, stride, padding } = patches;
    let columns = patches.places()[1];
    let along = move |index: usize, side: usize| {
        (index * stride..index * stride + size).map(move |at| at.checked_sub(padding).filter(|&at| at < side))
    };
    let pixels = whole(image);
    along(place / columns, height)
        .flat_map(move |row| along(place % columns, width).map(move |column| Some(pixels.row(row? * width + column?))))
}

impl ImageKernels for Cpu {
    fn banded_sum(&self, banded: &BandedMatrix, x: &Matrix, inner: usize) -> Matrix {
        let Matrix { rows: queries, columns: width, .. } = banded.weights;
        let planes = values(x).chunks_exact(banded.keys * inner);
        let count = planes.len();
        let mut output = vec![0.0; count * queries * inner];
        for (plane, sums) in planes.zip(output.chunks_exact_mut(queries * inner)) {
            let runs = values(&banded.weights).chunks_exact(width).zip(values(&banded.first_keys));
            for ((weights, &first), sum) in runs.zip(sums.chunks_exact_mut(inner)) {
                let run = &plane[first as usize * inner..][..width * inner];
                if inner == 1 {
                    sum[0] = dot(weights, run);
                } else {
                    weights.iter().zip(run.chunks_exact(inner)).for_each(|(&weight, key)| add_scaled(sum, weight, key));
                }
            }
        }
        self.upload(count, queries * inner, output)
    }

    fn unfold(&self, image: &Matrix, patches: Patches, places: Range<usize>) -> Matrix {
        let rows = places.len();
        let columns = patches.size * patches.size * image.columns;
        let mut output = Vec::with_capacity(rows * columns);
        let padding = vec![0.0; image.columns];
        for place in places {
            taps(image, patches, place).for_each(|tap| output.extend_from_slice(tap.unwrap_or(&padding)));
        }
        self.upload(rows, columns, output)
    }

    fn max_pool(&self, image: &Matrix, patches: Patches) -> Matrix {
        let places = patches.places().iter().product();
        let mut output = vec![f32::MIN; places * image.columns];
        for (place, largest) in output.chunks_exact_mut(image.columns).enumerate() {
            taps(image, patches, place).flatten().for_each(|tap| keep_larger(largest, tap));
        }
        self.upload(places, image.columns, output)
    }

    fn convolve(&self, image: &Matrix, kernel: &Matrix, window: Window) -> Matrix {
        let Window { width, size, stride, dilation, .. } = window;
        let [rows, columns] = window.places();
        let mut output = vec![0.0; kernel.rows * rows * columns];
        let mut pixels = Vec::with_capacity(columns);
        for row in 0..rows {
            for tap in 0..kernel.columns {
                let input = tap / (size * size);
                let down = tap / size % size;
                let across = tap % size;
                let first = (row * stride + down * dilation) * width + across * dilation;
                pixels.clear();
                pixels.extend(whole(image).row(input)[first..].iter().step_by(stride).take(columns));
                for (channel, plane) in output.chunks_exact_mut(rows * columns).enumerate() {
                    add_scaled(&mut plane[row * columns..][..columns], whole(kernel).row(channel)[tap], &pixels);
                }
            }
        }
        self.upload(kernel.rows, rows * columns, output)
    }
}
