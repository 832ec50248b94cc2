//! A matrix of f32, and the three products that a forward and a backward pass need. They run on the `simd` crate.

use std::ops::{AddAssign, Index, IndexMut};

use simd::matmul::{MatrixView, Panels, reproducible_product};
use simd::vectors;

use crate::base::tensor::Tensor;

/// A row-major matrix in ordinary memory, which can be changed in place. `matrix[row]` is a slice.
#[derive(Clone, Debug, PartialEq)]
pub struct DenseMatrix {
    pub rows: usize,
    pub columns: usize,
    pub values: Vec<f32>,
}

/// A rectangle within a matrix, such as one head's columns of one sequence's rows.
#[derive(Clone, Copy)]
pub struct Submatrix {
    pub first_row: usize,
    pub first_column: usize,
    pub rows: usize,
    pub columns: usize,
}

impl DenseMatrix {
    pub fn filled(rows: usize, columns: usize, value: f32) -> Self {
        Self { rows, columns, values: vec![value; rows * columns] }
    }

    pub fn zeros(rows: usize, columns: usize) -> Self {
        Self::filled(rows, columns, 0.0)
    }

    pub fn zeros_like(&self) -> Self {
        Self::zeros(self.rows, self.columns)
    }

    pub fn from_fn(rows: usize, columns: usize, cell: impl FnMut(usize, usize) -> f32) -> Self {
        Self { rows, columns, values: Tensor::from_fn(rows, columns, cell).into_data() }
    }

    pub fn to_tensor(&self) -> Tensor {
        Tensor::new([self.rows, self.columns], self.values.clone())
    }

    /// `self · right`
    pub fn times(&self, right: &Self) -> Self {
        self.multiply(&Panels::new(right.view()), right.columns)
    }

    /// `self · rightᵀ`
    pub fn times_transposed(&self, right: &Self) -> Self {
        self.multiply(&Panels::transposed(right.view()), right.rows)
    }

    /// `selfᵀ · right`
    pub fn transposed_times(&self, right: &Self) -> Self {
        let transposed = Self { rows: self.columns, columns: self.rows, values: self.view().transposed() };
        transposed.times(right)
    }

    pub fn scaled(mut self, factor: f32) -> Self {
        vectors::scale(&mut self.values, factor);
        self
    }

    /// A copy of a part of the matrix.
    pub fn read(&self, part: Submatrix) -> Self {
        let mut values = Vec::with_capacity(part.rows * part.columns);
        for row in 0..part.rows {
            values.extend_from_slice(&self[part.first_row + row][part.first_column..][..part.columns]);
        }
        Self { rows: part.rows, columns: part.columns, values }
    }

    /// Overwrites a part of the matrix.
    pub fn write(&mut self, part: Submatrix, source: &Self) {
        for row in 0..part.rows {
            self[part.first_row + row][part.first_column..][..part.columns].copy_from_slice(&source[row]);
        }
    }

    fn view(&self) -> MatrixView<'_> {
        MatrixView::new(&self.values, self.rows, self.columns)
    }

    fn multiply(&self, right: &Panels, columns: usize) -> Self {
        let mut output = Self::zeros(self.rows, columns);
        reproducible_product(self.view(), right.first_columns(columns), &mut output.values);
        output
    }
}

impl Index<usize> for DenseMatrix {
    type Output = [f32];

    fn index(&self, row: usize) -> &[f32] {
        &self.values[row * self.columns..][..self.columns]
    }
}

impl IndexMut<usize> for DenseMatrix {
    fn index_mut(&mut self, row: usize) -> &mut [f32] {
        &mut self.values[row * self.columns..][..self.columns]
    }
}

impl AddAssign<&Self> for DenseMatrix {
    fn add_assign(&mut self, other: &Self) {
        vectors::add(&mut self.values, &other.values);
    }
}
