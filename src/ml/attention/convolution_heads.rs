//! The heads of `convolution.rs`, for a convolution inside a model, whose feature maps stay on the backend.
//!
//! Each tap has a head, whose keys are all the pixels of the padded input, and whose values are those pixels' channels.
//! The heads' outputs are concatenated, as in any multi-head attention, and the kernel serves as the output projection.

use std::ops::Range;

use super::convolution::MAX_SIDE;
use super::gaussian;
use crate::base::error::Result;
use crate::ensure;
use crate::ml::backend::image::{BandedMatrix, PatchGeometry};
use crate::ml::backend::{Backend, MAX_MATRIX_NUMBERS, Matrix, Region, Strides};

pub struct ConvolutionHeads<'a> {
    backend: &'a dyn Backend,
    patches: PatchGeometry,
    alpha: f64,
    /// The padded input, `[key rows * key columns, channels]`.
    values: Matrix,
    /// For each column of the kernel, the softmax over columns that its heads share.
    column_softmaxes: Vec<Vec<BandedMatrix>>,
}

impl<'a> ConvolutionHeads<'a> {
    /// `x` is `[height * width, channels]`, and `alpha` is finite and not negative.
    pub fn new(backend: &'a dyn Backend, x: &Matrix, patches: PatchGeometry, alpha: f64) -> Result<Self> {
        // Patches of one pixel are the pixels themselves, so unfolding them only adds the padding.
        let pixels = PatchGeometry { kernel_size: 1, stride: 1, ..patches };
        let [key_rows, key_columns] = pixels.output_size();
        let [_, columns] = patches.output_size();
        let sides = format!("{key_rows} × {key_columns}");
        ensure!(key_rows.max(key_columns) <= MAX_SIDE, Limit, "error-image-too-large", sides = sides, most = MAX_SIDE);
        // The largest matrices are the values, and all the heads' outputs for one row of queries.
        let most_pixels = (key_rows * key_columns).max(columns * patches.kernel_size.pow(2));
        let fits = most_pixels.saturating_mul(x.columns) <= MAX_MATRIX_NUMBERS;
        ensure!(fits, Limit, "error-features-too-many", most = MAX_MATRIX_NUMBERS);

        let values = backend.unfold(x, pixels, 0..key_rows * key_columns);
        let mut heads = Self { backend, patches, alpha, values, column_softmaxes: Vec::new() };
        heads.column_softmaxes =
            (0..patches.kernel_size).map(|tap| heads.softmax(0..columns, tap, key_columns)).collect();
        Ok(heads)
    }

    /// Every head's output for these rows of queries, side by side: `[queries, heads * channels]`.
    pub fn attend(&self, rows: Range<usize>) -> Matrix {
        let PatchGeometry { height, width, kernel_size, padding, .. } = self.patches;
        let [key_rows, key_columns] = [height, width].map(|side| side + 2 * padding);
        let [_, columns] = self.patches.output_size();
        let queries = rows.len() * columns;
        let channels = self.values.columns;
        // Reads `x` as `[planes, keys, inner]`, and attends along its middle axis.
        let weighted_sum = |softmax: &[BandedMatrix], x: &Matrix, inner: usize| {
            softmax.iter().fold(x.clone(), |x, factor| self.backend.banded_sum(factor, &x, inner))
        };

        let mut outputs = Vec::new();
        for kernel_row in 0..kernel_size {
            let row_softmax = self.softmax(rows.clone(), kernel_row, key_rows);
            // [rows, key columns, channels]
            let over_rows = weighted_sum(&row_softmax, &self.values, key_columns * channels);
            for column_softmax in &self.column_softmaxes {
                outputs.push(weighted_sum(column_softmax, &over_rows, channels).reshaped(queries, channels));
            }
        }
        side_by_side(self.backend, outputs)
    }

    /// The softmax along one axis. Each query's score peaks at the key that this tap of its kernel would read.
    fn softmax(&self, queries: Range<usize>, tap: usize, key_count: usize) -> Vec<BandedMatrix> {
        let centres: Vec<f64> = queries.map(|query| (query * self.patches.stride + tap) as f64).collect();
        gaussian::factors(self.backend, self.alpha, &centres, key_count)
    }
}

/// Concatenates matrices of one shape along their columns.
fn side_by_side(backend: &dyn Backend, heads: Vec<Matrix>) -> Matrix {
    let Matrix { rows: queries, columns: channels, .. } = heads[0];
    let width = heads.len() * channels;
    let region = Region {
        heads: heads.len(),
        positions: queries,
        width: channels,
        target_start: 0,
        target_strides: Strides { head: channels, position: width },
        source_start: 0,
        source_strides: Strides { head: queries * channels, position: channels },
    };
    let stacked = backend.concat_rows(&heads); // [heads * queries, channels]
    drop(heads);
    backend.overwrite(stacked.clone().reshaped(queries, width), region, &stacked)
}
