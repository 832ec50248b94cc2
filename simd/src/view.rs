//! A borrowed matrix, and its transposition.

use std::ops::Range;

use wide::f32x4;

use crate::lanes::{load, store};

/// A borrowed row-major matrix, which may be some of the columns of a wider one.
#[derive(Clone, Copy)]
pub struct MatrixView<'a> {
    pub values: &'a [f32],
    pub rows: usize,
    pub columns: usize,
    /// How far apart the starts of two consecutive rows are in `values`.
    pub row_stride: usize,
}

impl<'a> MatrixView<'a> {
    pub fn new(values: &'a [f32], rows: usize, columns: usize) -> Self {
        Self { values, rows, columns, row_stride: columns }
    }

    pub fn row(&self, index: usize) -> &'a [f32] {
        &self.values[index * self.row_stride..][..self.columns]
    }

    /// The view of only these rows.
    pub fn slice_rows(self, rows: Range<usize>) -> Self {
        Self { values: &self.values[rows.start * self.row_stride..], rows: rows.len(), ..self }
    }

    /// The view of only these columns.
    pub fn slice_columns(self, columns: Range<usize>) -> Self {
        Self { values: &self.values[columns.start..], columns: columns.len(), ..self }
    }

    /// The numbers of the transpose, `[columns, rows]`.
    pub fn transposed(&self) -> Vec<f32> {
        let mut transposed = vec![0.0; self.columns * self.rows];
        let mut strip = vec![[0.0; 4]; self.columns];
        for first in (0..self.rows).step_by(4) {
            self.interleave(first, &mut strip);
            for (row, &four) in transposed.chunks_exact_mut(self.rows).zip(&strip) {
                store(&mut row[first..], f32x4::from_array(four));
            }
        }
        transposed
    }

    /// Writes the `N` rows from `first` to `packed`, transposed. `N` is a multiple of four. Past the last row, that
    /// row is repeated, which is harmless because the results for such rows are never stored.
    pub(crate) fn interleave<const N: usize>(&self, first: usize, packed: &mut [[f32; N]]) {
        let row = |offset: usize| self.row((first + offset).min(self.rows - 1));
        // Columns are transposed in 4×4 blocks, and the last few one at a time.
        let (blocks, rest) = packed.as_chunks_mut::<4>();
        for group in (0..N).step_by(4) {
            let [a, b, c, d] = [0, 1, 2, 3].map(|offset| &row(group + offset).as_chunks::<4>().0[..blocks.len()]);
            for (index, block) in blocks.iter_mut().enumerate() {
                let four = |row: &[[f32; 4]]| load(&row[index], 0.0);
                let columns = f32x4::transpose([four(a), four(b), four(c), four(d)]);
                for (column, four) in block.iter_mut().zip(columns) {
                    store(&mut column[group..], four);
                }
            }
        }
        for (column, packed) in (4 * blocks.len()..).zip(rest) {
            *packed = std::array::from_fn(|offset| row(offset)[column]);
        }
    }
}
