//! One matrix of weights, in which a masked cell differs from a zero.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::base::tensor::Tensor;

/// A map to draw. Its rows are queries and its columns are keys.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MaskedMatrix {
    pub rows: usize,
    pub columns: usize,
    /// NaN marks a masked cell.
    cells: Vec<f32>,
}

/// Cells are compared by their bits, so that masked cells, which are NaN, equal one another.
impl PartialEq for MaskedMatrix {
    fn eq(&self, other: &Self) -> bool {
        self.columns == other.columns
            && self.cells.iter().map(|cell| cell.to_bits()).eq(other.cells.iter().map(|cell| cell.to_bits()))
    }
}

impl Eq for MaskedMatrix {}

impl From<&Tensor> for MaskedMatrix {
    fn from(matrix: &Tensor) -> Self {
        Self { rows: matrix.rows(), columns: matrix.columns(), cells: matrix.data().to_vec() }
    }
}

impl MaskedMatrix {
    /// A matrix whose cells are `cell(row, column)`, asked for row by row. `None` masks a cell.
    pub fn from_fn(rows: usize, columns: usize, mut cell: impl FnMut(usize, usize) -> Option<f32>) -> Self {
        let mut cells = Vec::with_capacity(rows * columns);
        for row in 0..rows {
            cells.extend((0..columns).map(|column| cell(row, column).unwrap_or(f32::NAN)));
        }
        Self { rows, columns, cells }
    }

    /// A matrix of row-major `cells`, in which each row is masked outside the columns `visible(row)`.
    pub fn from_rows(mut cells: Vec<f32>, columns: usize, visible: impl Fn(usize) -> Range<usize>) -> Self {
        for (index, row) in cells.chunks_exact_mut(columns).enumerate() {
            let visible = visible(index);
            row[..visible.start].fill(f32::NAN);
            row[visible.end..].fill(f32::NAN);
        }
        Self { rows: cells.len() / columns, columns, cells }
    }

    pub fn get(&self, row: usize, column: usize) -> Option<f32> {
        Some(self.cells[row * self.columns + column]).filter(|cell| !cell.is_nan())
    }

    /// Every cell, row by row, with `None` for a masked one.
    pub fn cells(&self) -> impl Iterator<Item = Option<f32>> {
        self.cells.iter().map(|&cell| Some(cell).filter(|cell| !cell.is_nan()))
    }

    /// The largest absolute value. It is never 0, so that it can be divided by.
    pub fn largest_magnitude(&self) -> f32 {
        self.cells().flatten().map(f32::abs).fold(f32::MIN_POSITIVE, f32::max)
    }

    pub fn has_masked_cells(&self) -> bool {
        self.cells.iter().any(|cell| cell.is_nan())
    }

    /// A part of the map, shrunk to at most `max_side` cells a side. It is max-pooled by magnitude, so that a lone peak
    /// stays visible.
    pub fn window(&self, rows: Range<usize>, columns: Range<usize>, max_side: usize) -> Self {
        let height = rows.len().min(max_side);
        let width = columns.len().min(max_side);
        let mut cells = vec![f32::NAN; height * width];
        let targets: Vec<usize> = (0..columns.len()).map(|column| column * width / columns.len()).collect();
        for (offset, row) in rows.clone().enumerate() {
            let pooled = &mut cells[offset * height / rows.len() * width..][..width];
            for (&target, &cell) in targets.iter().zip(&self.cells[row * self.columns..][columns.clone()]) {
                if cell.abs() > pooled[target].abs() || pooled[target].is_nan() {
                    pooled[target] = cell;
                }
            }
        }
        Self { rows: height, columns: width, cells }
    }

    /// The whole map, shrunk as `window` does.
    pub fn thumbnail(&self, max_side: usize) -> Self {
        self.window(0..self.rows, 0..self.columns, max_side)
    }

    pub fn map(&self, change: impl Fn(f32) -> f32) -> Self {
        Self::from_fn(self.rows, self.columns, |row, column| self.get(row, column).map(&change))
    }
}
