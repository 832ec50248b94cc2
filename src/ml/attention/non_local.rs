//! The non-local operation (Wang et al., 2018): `y_i = Σ_j f(x_i, x_j) g(x_j) / C`, with its four choices of `f`.

use super::projection::project;
use crate::base::error::Result;
use crate::base::tensor::Tensor;
use crate::data::pairwise::PairwiseFunction;
use crate::ml::backend::{Backend, Matrix};

/// A non-local block's projections, under the paper's names.
pub struct NonLocalBlock {
    /// The query projection: `[embedded, d]`.
    pub theta: Tensor,
    /// The key projection: `[embedded, d]`.
    pub phi: Tensor,
    /// The value projection: `[outputs, d]`.
    pub g: Tensor,
    /// The vector that scores a concatenation: `[2, embedded]`, with the half for `θ` first and then that for `φ`.
    pub w: Tensor,
}

impl NonLocalBlock {
    /// The weights `f / C`, as `[queries, positions]`. The `queries` are some of the rows of `x: [positions, d]`.
    pub async fn weights(
        &self,
        backend: &dyn Backend,
        queries: &Matrix,
        x: &Matrix,
        pairwise: PairwiseFunction,
    ) -> Result<Tensor> {
        let theta = project(backend, queries, &self.theta);
        let phi = project(backend, x, &self.phi);
        let positions = x.rows;
        let dot_products = async |a: &Matrix, b: &Matrix| {
            backend.download_tensor(&backend.scores(&a.clone().split_heads(1), &b.clone().split_heads(1), 1.0)).await
        };
        Ok(match pairwise {
            PairwiseFunction::Gaussian => normalised_exponentials(dot_products(queries, x).await?),
            PairwiseFunction::Embedded => normalised_exponentials(dot_products(&theta, &phi).await?),
            PairwiseFunction::Dot => dot_products(&theta, &phi).await?.map(|dot| dot / positions as f32),
            PairwiseFunction::Concatenation => {
                // `w·[θ_i, φ_j]` is a term for the query plus a term for the key.
                let w = backend.upload_tensor(&self.w);
                let query_terms = dot_products(&theta, &w).await?;
                let key_terms = dot_products(&phi, &w).await?;
                Tensor::from_fn(queries.rows, positions, |query, key| {
                    (query_terms.slice(query)[0] + key_terms.slice(key)[1]).max(0.0) / positions as f32
                })
            }
        })
    }

    /// The weighted sums of `g(x)`: `[queries, outputs]`.
    pub fn output(&self, backend: &dyn Backend, weights: &Tensor, x: &Matrix) -> Matrix {
        let queries = weights.rows();
        let weights = backend.upload_tensor(weights);
        let values = project(backend, x, &self.g).split_heads(1);
        backend.weighted_sum(&weights, queries, &values)
    }
}

/// The paper's `exp(dot) / C` for each row. It avoids the softmax kernel, with which a lesson compares it.
fn normalised_exponentials(dots: Tensor) -> Tensor {
    let rows = dots.rows();
    let columns = dots.columns();
    let mut cells = dots.into_data();
    for row in cells.chunks_exact_mut(columns) {
        // Subtracting the row's maximum changes no ratio, and keeps `exp` finite.
        let max = row.iter().copied().fold(f32::MIN, f32::max);
        row.iter_mut().for_each(|dot| *dot = (*dot - max).max(-60.0).exp());
        let total = row.iter().map(|&term| f64::from(term)).sum::<f64>() as f32;
        row.iter_mut().for_each(|term| *term /= total);
    }
    Tensor::new([rows, columns], cells)
}
