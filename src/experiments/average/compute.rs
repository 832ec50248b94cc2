//! Computes the experiments on attention as a weighted average.

use super::{MultiHead, MultiHeadResult, ScoreScaling, ScoreScalingResult, SingleHead, SingleHeadResult};
use crate::base::error::Result;
use crate::base::random::Random;
use crate::base::tensor::Tensor;
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::experiments::Agreement;
use crate::experiments::context::ExperimentContext;
use crate::experiments::matrix::head_columns;
use crate::experiments::words::{D_MODEL, Qkv};
use crate::ml::attention::projection::project;
use crate::ml::backend::{Backend, Mask, Matrix};

impl SingleHead {
    pub async fn compute(&self, context: &ExperimentContext<'_>) -> Result<SingleHeadResult> {
        let backend = context.backend;
        let [q, k, v] = self.inputs.as_array().map(|x| backend.upload_tensor(x).split_heads(1));
        let mask = match &self.mask {
            Some(allowed) => Mask::Table(backend.upload_tensor(allowed)),
            None => Mask::None,
        };
        let weights = backend.pattern(&q, &k, self.scale, &mask, None);
        Ok(SingleHeadResult {
            scores: backend.download_tensor(&backend.scores(&q, &k, self.scale)).await?,
            output: backend.download_tensor(&backend.weighted_sum(&weights, q.tokens(), &v)).await?,
            weights: backend.download_tensor(&weights).await?,
        })
    }
}

impl ScoreScaling {
    /// The figure draws the weights of only this many queries.
    const SHOWN_QUERIES: usize = 6;

    pub async fn compute(&self, context: &ExperimentContext<'_>) -> Result<Vec<ScoreScalingResult>> {
        let backend = context.backend;
        let mut random = Random::seeded(1);
        let mut results = Vec::new();
        for d_head in Self::HEAD_DIMENSIONS {
            let q = backend.upload_tensor(&random.normal_matrix(Self::QUERIES, d_head, 1.0)).split_heads(1);
            let k = backend.upload_tensor(&random.normal_matrix(Self::KEYS, d_head, 1.0)).split_heads(1);
            let scale = if self.is_scaled { (d_head as f32).sqrt().recip() } else { 1.0 };
            let scores = backend.download(&backend.scores(&q, &k, scale)).await?;
            let weights = backend.pattern(&q, &k, scale, &Mask::None, None);
            let weights = backend.download_tensor(&weights).await?;

            let mean_square = scores.iter().map(|score| score * score).sum::<f32>() / scores.len() as f32;
            let largest_weights = (0..Self::QUERIES).map(|query| weights.slice(query)[weights.argmax(query)]);
            let weight = |query: usize, key: usize| Some(weights.slice(query)[key]);
            results.push(ScoreScalingResult {
                score_deviation: mean_square.sqrt(),
                mean_largest_weight: largest_weights.sum::<f32>() / Self::QUERIES as f32,
                weights: MaskedMatrix::from_fn(Self::SHOWN_QUERIES, Self::KEYS, weight),
            });
        }
        Ok(results)
    }
}

/// Attention before its output projection.
struct HeadOutputs {
    /// `[heads * n, n]`
    weights: Matrix,
    /// `[n, heads * d_head]`
    concatenated: Matrix,
}

fn attend(backend: &dyn Backend, inputs: [&Tensor; 3], heads: usize, scale: f32) -> HeadOutputs {
    let [q, k, v] = inputs.map(|x| backend.upload_tensor(x).split_heads(heads));
    let weights = backend.pattern(&q, &k, scale, &Mask::None, None);
    let concatenated = backend.weighted_sum(&weights, q.tokens(), &v);
    HeadOutputs { weights, concatenated }
}

impl MultiHead {
    /// Both sides use the kernels `scores`, `softmax`, `weighted_sum` and `linear`. One runs all the heads at once,
    /// and the other runs each head alone and adds the results.
    pub async fn compute(&self, context: &ExperimentContext<'_>) -> Result<MultiHeadResult> {
        let backend = context.backend;
        let inputs = Qkv::project(&self.x);
        let d_head = D_MODEL / self.heads;
        let scale = (d_head as f32).sqrt().recip();
        let output_projection = Random::seeded(4).normal_matrix(D_MODEL, D_MODEL, (D_MODEL as f64).sqrt().recip());

        let all_heads = attend(backend, inputs.as_array(), self.heads, scale);
        let output = backend.download_tensor(&project(backend, &all_heads.concatenated, &output_projection)).await?;

        let contribution = |head: usize| {
            let columns_of_head = |x: &Tensor| head_columns(x, head, self.heads);
            let one_head = attend(backend, inputs.as_array().map(columns_of_head).each_ref(), 1, scale);
            project(backend, &one_head.concatenated, &columns_of_head(&output_projection))
        };
        let mut sum = contribution(0);
        for head in 1..self.heads {
            sum = backend.add(&sum, &contribution(head));
        }

        let agreement = Agreement::between(output.data(), &backend.download(&sum).await?);
        Ok(MultiHeadResult {
            weights: backend.download_tensor(&all_heads.weights).await?,
            concatenated: backend.download_tensor(&all_heads.concatenated).await?,
            output,
            agreement,
        })
    }
}
