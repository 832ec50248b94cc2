//! The non-local operation (Wang et al., 2018): `y_i = Σ_j f(x_i, x_j) g(x_j) / C`, with its four choices of `f`.

use crate::base::error::Result;
use crate::base::tensor::Tensor;
use crate::data::pairwise::PairwiseFunction;
use crate::ml::backend::{Activation, Backend, Matrix};

pub struct NonLocal {
    /// `[embedded, d]`
    pub theta: Tensor,
    pub phi: Tensor,
    /// `[outputs, d]`
    pub g: Tensor,
    /// Of the concatenation: `[2, embedded]`, for `θ` and for `φ`.
    pub w: Tensor,
}

pub fn project(backend: &dyn Backend, x: &Matrix, map: &Tensor) -> Matrix {
    backend.linear(x, &backend.upload_weights(map.rows(), map.columns(), map.data()), None, Activation::Identity)
}

impl NonLocal {
    /// `f / C`: `[queries, places]`, where the `queries` are rows of `x`.
    pub async fn weights(
        &self,
        backend: &dyn Backend,
        queries: &Matrix,
        x: &Matrix,
        pairwise: PairwiseFunction,
    ) -> Result<Tensor> {
        let theta = project(backend, queries, &self.theta);
        let phi = project(backend, x, &self.phi);
        let places = x.rows;
        let dots = async |a: &Matrix, b: &Matrix| {
            backend.download_tensor(&backend.scores(&a.clone().heads(1), &b.clone().heads(1), 1.0)).await
        };
        Ok(match pairwise {
            PairwiseFunction::Gaussian => exponentials_over_their_sum(dots(queries, x).await?),
            PairwiseFunction::Embedded => exponentials_over_their_sum(dots(&theta, &phi).await?),
            PairwiseFunction::Dot => dots(&theta, &phi).await?.map(|dot| dot / places as f32),
            PairwiseFunction::Concatenation => {
                let w = backend.upload_tensor(&self.w);
                let own = dots(&theta, &w).await?;
                let other = dots(&phi, &w).await?;
                Tensor::from_fn(queries.rows, places, |i, j| {
                    (own.slice(i)[0] + other.slice(j)[1]).max(0.0) / places as f32
                })
            }
        })
    }

    /// `[queries, outputs]`
    pub fn output(&self, backend: &dyn Backend, weights: &Tensor, x: &Matrix) -> Matrix {
        backend.weighted_sum(&backend.upload_tensor(weights), weights.rows(), &project(backend, x, &self.g).heads(1))
    }
}

/// Taking off each row's peak changes no ratio, and keeps `exp` finite.
fn exponentials_over_their_sum(dots: Tensor) -> Tensor {
    let shape = [dots.rows(), dots.columns()];
    let mut cells = dots.into_data();
    for row in cells.chunks_exact_mut(shape[1]) {
        let peak = row.iter().copied().fold(f32::MIN, f32::max);
        row.iter_mut().for_each(|dot| *dot = (*dot - peak).max(-60.0).exp());
        let total = row.iter().map(|&term| f64::from(term)).sum::<f64>() as f32;
        row.iter_mut().for_each(|term| *term /= total);
    }
    Tensor::new(shape, cells)
}
