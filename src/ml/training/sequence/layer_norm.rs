//! LayerNorm, forwards and backwards: `y = (x − mean) / deviation · weight + bias`, for each row.

use simd::vectors;

use super::matrix::DenseMatrix;
use crate::data::sequence_training::D_MODEL;

pub const EPSILON: f32 = 1e-5;
/// A dot product with this is a row's mean.
const MEAN: [f32; D_MODEL] = [1.0 / D_MODEL as f32; D_MODEL];
const ONES: [f32; D_MODEL] = [1.0; D_MODEL];

/// A norm's parameters, or their gradients. Each is `[1, d_model]`.
#[derive(Clone)]
pub struct NormParameters {
    pub weight: DenseMatrix,
    pub bias: DenseMatrix,
}

/// What a norm computed, kept for the backward pass.
pub struct NormActivations {
    /// `[rows, d_model]`, in which each row has mean 0 and variance 1.
    normalised: DenseMatrix,
    inverse_deviations: Vec<f32>,
    /// `[rows, d_model]`
    pub output: DenseMatrix,
}

impl NormParameters {
    pub fn new() -> Self {
        Self { weight: DenseMatrix::filled(1, D_MODEL, 1.0), bias: DenseMatrix::zeros(1, D_MODEL) }
    }

    pub fn forward(&self, x: &DenseMatrix) -> NormActivations {
        let mut normalised = x.clone();
        let mut inverse_deviations = Vec::with_capacity(x.rows);
        for row in normalised.values.chunks_exact_mut(D_MODEL) {
            let mean = vectors::dot(row, &MEAN);
            vectors::add_scaled(row, -mean, &ONES);
            let variance = vectors::dot(row, row) / D_MODEL as f32;
            let inverse_deviation = 1.0 / (variance + EPSILON).sqrt();
            vectors::scale(row, inverse_deviation);
            inverse_deviations.push(inverse_deviation);
        }
        let mut output = normalised.clone();
        for row in output.values.chunks_exact_mut(D_MODEL) {
            vectors::multiply(row, &self.weight.values);
            vectors::add(row, &self.bias.values);
        }
        NormActivations { normalised, inverse_deviations, output }
    }

    /// Adds the parameters' gradients to `gradients`, and returns `d_x`.
    pub fn backward(&self, saved: &NormActivations, d_output: &DenseMatrix, gradients: &mut Self) -> DenseMatrix {
        let mut d_weights = d_output.clone();
        vectors::multiply(&mut d_weights.values, &saved.normalised.values);
        let mut d_x = d_output.clone();
        for row in 0..d_x.rows {
            vectors::add(&mut gradients.bias.values, &d_output[row]);
            vectors::add(&mut gradients.weight.values, &d_weights[row]);

            let d_row = &mut d_x[row];
            vectors::multiply(d_row, &self.weight.values);
            // Shifting or stretching a row does not change the output, so those two parts of the gradient go.
            let normalised = &saved.normalised[row];
            let shift = vectors::dot(d_row, &MEAN);
            let stretch = vectors::dot(d_row, normalised) / D_MODEL as f32;
            vectors::add_scaled(d_row, -shift, &ONES);
            vectors::add_scaled(d_row, -stretch, normalised);
            vectors::scale(d_row, saved.inverse_deviations[row]);
        }
        d_x
    }
}
