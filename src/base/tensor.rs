//! A tensor of float32 in ordinary memory, as opposed to on a GPU.

use serde::{Deserialize, Serialize};

use super::error::Result;
use crate::{ensure, error};

/// A row-major tensor. Its data always has the length that its shape implies.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tensor {
    shape: Vec<usize>,
    data: Vec<f32>,
}

impl Tensor {
    /// Wraps data that the program made, and panics if it does not fill the shape. Use `from_user_data` for a user's
    /// data.
    pub fn new(shape: impl Into<Vec<usize>>, data: Vec<f32>) -> Self {
        let shape = shape.into();
        assert_eq!(element_count(&shape), Some(data.len()), "data does not fill shape {shape:?}");
        Self { shape, data }
    }

    /// A matrix whose cells are `cell(row, column)`.
    pub fn from_fn(rows: usize, columns: usize, mut cell: impl FnMut(usize, usize) -> f32) -> Self {
        Self::new([rows, columns], (0..rows * columns).map(|index| cell(index / columns, index % columns)).collect())
    }

    /// Wraps a user's data, if it fills the shape and is finite. Errors call it `name`.
    pub fn from_user_data(name: &str, shape: Vec<usize>, data: Vec<f32>) -> Result<Self> {
        ensure!(
            element_count(&shape) == Some(data.len()),
            Input,
            "error-tensor-length",
            name = name,
            shape = format!("{shape:?}"),
            length = data.len()
        );
        match first_non_finite(&data) {
            Some(index) => Err(error!(Input, "error-tensor-not-finite", name = name, index = index)),
            None => Ok(Self { shape, data }),
        }
    }

    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The size of the first axis.
    pub fn rows(&self) -> usize {
        self.shape[0]
    }

    /// The size of the last axis.
    pub fn columns(&self) -> usize {
        self.shape[self.shape.len() - 1]
    }

    pub fn data(&self) -> &[f32] {
        &self.data
    }

    pub fn into_data(self) -> Vec<f32> {
        self.data
    }

    /// The sizes of a tensor that must have exactly these named axes, none of them empty.
    pub fn expect_axes<const N: usize>(&self, name: &str, axes: [&str; N]) -> Result<[usize; N]> {
        match <[usize; N]>::try_from(self.shape()) {
            Ok(sizes) if !sizes.contains(&0) => Ok(sizes),
            _ => {
                let axes = axes.join(", ");
                let shape = format!("{:?}", self.shape);
                Err(error!(Input, "error-tensor-axes", name = name, axes = axes, shape = shape))
            }
        }
    }

    /// Refuses a user's tensor, called `name`, unless it has the expected shape.
    pub fn expect_shape(&self, name: &str, expected: &[usize]) -> Result<()> {
        ensure!(
            self.shape == expected,
            Input,
            "error-tensor-shape",
            name = name,
            expected = format!("{expected:?}"),
            shape = format!("{:?}", self.shape)
        );
        Ok(())
    }

    /// The numbers at one index of the first axis.
    pub fn slice(&self, index: usize) -> &[f32] {
        let length = self.data.len() / self.shape[0];
        &self.data[index * length..][..length]
    }

    pub fn map(&self, change: impl Fn(f32) -> f32) -> Self {
        Self::new(self.shape(), self.data.iter().copied().map(change).collect())
    }

    /// The tensor with its first two axes swapped.
    pub fn transposed(&self) -> Self {
        let mut shape = self.shape.clone();
        let width = self.shape[2..].iter().product();
        shape.swap(0, 1);
        Self::new(shape, swap_outer_axes(&self.data, [self.shape[0], self.shape[1], width]))
    }

    /// The index of a row's largest number: its argmax.
    pub fn argmax(&self, row: usize) -> usize {
        self.slice(row).iter().enumerate().max_by(|(_, a), (_, b)| a.total_cmp(b)).map_or(0, |(index, _)| index)
    }

    pub fn largest_magnitude(&self) -> f32 {
        self.data.iter().fold(0.0, |largest, value| largest.max(value.abs()))
    }
}

/// The product of a shape's sizes, or `None` if that overflows.
pub fn element_count(shape: &[usize]) -> Option<usize> {
    shape.iter().try_fold(1_usize, |count, &size| count.checked_mul(size))
}

/// The index of the first NaN or infinity.
pub fn first_non_finite(values: &[f32]) -> Option<usize> {
    if simd::vectors::all_finite(values) { None } else { values.iter().position(|value| !value.is_finite()) }
}

/// Transposes `[a, b, width]` to `[b, a, width]`.
pub fn swap_outer_axes<T: Copy + Default>(values: &[T], [a, b, width]: [usize; 3]) -> Vec<T> {
    // Working in blocks keeps both the reads and the writes in cache.
    const BLOCK: usize = 16;
    let mut swapped = vec![T::default(); values.len()];
    for first in (0..a).step_by(BLOCK) {
        for j in 0..b {
            for i in first..a.min(first + BLOCK) {
                match width {
                    1 => swapped[j * a + i] = values[i * b + j],
                    _ => {
                        swapped[(j * a + i) * width..][..width]
                            .copy_from_slice(&values[(i * b + j) * width..][..width]);
                    }
                }
            }
        }
    }
    swapped
}
