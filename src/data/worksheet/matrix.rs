//! A small matrix of f64.

/// A row-major matrix.
#[derive(Clone, Debug, PartialEq)]
pub struct Matrix {
    pub rows: usize,
    pub columns: usize,
    pub data: Vec<f64>,
}

impl Matrix {
    /// A matrix whose cells are `cell(row, column)`, called row by row.
    pub fn from_fn(rows: usize, columns: usize, mut cell: impl FnMut(usize, usize) -> f64) -> Self {
        Self { rows, columns, data: (0..rows * columns).map(|index| cell(index / columns, index % columns)).collect() }
    }

    pub fn get(&self, row: usize, column: usize) -> f64 {
        self.row(row)[column]
    }

    pub fn row(&self, row: usize) -> &[f64] {
        &self.data[row * self.columns..][..self.columns]
    }

    pub fn times(&self, right: &Self) -> Self {
        let cell = |row, column| (0..self.columns).map(|inner| self.get(row, inner) * right.get(inner, column)).sum();
        Self::from_fn(self.rows, right.columns, cell)
    }
}
