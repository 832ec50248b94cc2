//! Computes the experiments that set attention beside message passing.

use super::{
    Aggregation, MaskedAttention, MaskedAttentionResult, MessagePassing, MessagePassingResult, ReceptiveField,
};
use crate::base::error::Result;
use crate::base::tensor::Tensor;
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::data::graph::Edges;
use crate::experiments::Agreement;
use crate::experiments::context::ExperimentContext;
use crate::ml::attention::projection::project;
use crate::ml::backend::graph::{EdgeList, EdgeScoring};
use crate::ml::backend::{Activation, Backend, Combine, Heads, Mask, Matrix};

/// A `[nodes, nodes]` matrix with 1 in row `i` and column `j` where an edge runs from `j` to `i`.
fn adjacency_matrix(backend: &dyn Backend, edges: &Edges) -> Matrix {
    let has_edge = |target: usize, source: usize| f32::from(edges.find(source, target).is_some());
    backend.upload_tensor(&Tensor::from_fn(edges.nodes(), edges.nodes(), has_edge))
}

fn scaled_identity(size: usize, gain: f32) -> Tensor {
    Tensor::from_fn(size, size, |row, column| gain * f32::from(row == column))
}

/// An `[edges, 1]` matrix that holds the same value for every edge.
fn constant_on_edges(backend: &dyn Backend, edges: &Edges, value: f32) -> Matrix {
    backend.upload(edges.len(), 1, vec![value; edges.len()])
}

impl MessagePassing {
    /// The sides aggregate with separate kernels: `edge_scores`, `edge_softmax` and `edge_sum` along the edges, and
    /// `scores`, `softmax` and `weighted_sum` by the matrix. They share one result of `linear`, the projection, and
    /// both end with `combine` and `activate`. On the CPU, both softmax kernels also call one routine for each row.
    pub async fn compute(&self, context: &ExperimentContext<'_>) -> Result<MessagePassingResult> {
        let backend = context.backend;
        let h = backend.upload_tensor(&self.features).split_heads(1);
        let projection = scaled_identity(self.features.columns(), Self::GAIN);
        let projected = project(backend, &h.matrix, &projection).split_heads(1);
        let update = |messages: Matrix| backend.activate(&backend.add(&projected.matrix, &messages), Activation::Relu);

        let edge_list = EdgeList::upload(backend, &self.edges);
        let edge_weights = self.edge_weights(backend, &edge_list, &h);
        let by_edges = update(backend.edge_sum(&edge_list, &edge_weights, &projected));
        let by_edges = backend.download_tensor(&by_edges).await?;

        let by_matrix = update(backend.weighted_sum(&self.weight_matrix(backend, &h), h.tokens(), &projected));
        let by_matrix = backend.download(&by_matrix).await?;

        Ok(MessagePassingResult {
            weights: backend.download(&edge_weights).await?,
            projected: backend.download_tensor(&projected.matrix).await?,
            agreement: Agreement::between(by_edges.data(), &by_matrix),
            output: by_edges,
        })
    }

    /// The factor on `h_i·h_j` before the softmax, or `None` for a plain sum, which has no softmax.
    fn score_scale(&self) -> Option<f32> {
        match self.aggregation {
            Aggregation::Sum => None,
            // A softmax of equal scores is a mean.
            Aggregation::Mean => Some(0.0),
            Aggregation::Attention => Some(self.sharpness),
        }
    }

    /// The weights `w_ij` as `[edges, 1]`.
    fn edge_weights(&self, backend: &dyn Backend, edge_list: &EdgeList, h: &Heads) -> Matrix {
        match self.score_scale() {
            Some(scale) => {
                backend.edge_softmax(edge_list, &backend.edge_scores(edge_list, h, h, EdgeScoring::Dot(scale)))
            }
            None => constant_on_edges(backend, &self.edges, 1.0),
        }
    }

    /// The weights `w_ij` as `[nodes, nodes]`.
    fn weight_matrix(&self, backend: &dyn Backend, h: &Heads) -> Matrix {
        let adjacency = adjacency_matrix(backend, &self.edges);
        match self.score_scale() {
            Some(scale) => backend.pattern(h, h, scale, &Mask::Table(adjacency), None),
            None => adjacency,
        }
    }
}

impl ReceptiveField {
    pub async fn compute(&self, context: &ExperimentContext<'_>) -> Result<Tensor> {
        let backend = context.backend;
        let edge_list = EdgeList::upload(backend, &self.edges);
        let mean_weights = backend.edge_softmax(&edge_list, &constant_on_edges(backend, &self.edges, 0.0));
        // Each node starts with a one-hot feature, so a feature's spread shows where that node's input has reached.
        let mut h = backend.upload_tensor(&scaled_identity(self.edges.nodes(), 1.0));
        for _ in 0..self.depth {
            h = backend.edge_sum(&edge_list, &mean_weights, &h.split_heads(1));
        }
        backend.download_tensor(&h).await
    }
}

impl MaskedAttention {
    /// The sides share no kernel. One is `scores`, `softmax` and `weighted_sum`, and the other is `edge_scores`,
    /// `edge_softmax` and `edge_sum`. On the CPU, both softmax kernels do call one routine for each row.
    pub async fn compute(&self, context: &ExperimentContext<'_>) -> Result<MaskedAttentionResult> {
        let backend = context.backend;
        let [q, k, v] = self.inputs.as_array().map(|x| backend.upload_tensor(x).split_heads(1));
        let n = q.tokens();

        // As a masked matrix.
        let adjacency = adjacency_matrix(backend, &self.allowed);
        let scores = backend.scores(&q, &k, self.scale);
        let weights = if self.multiplies_by_mask {
            backend.softmax(backend.combine(&scores, Combine::Multiply, &adjacency), n, &Mask::None, None)
        } else {
            backend.softmax(scores, n, &Mask::Table(adjacency), None)
        };
        let matrix_output = backend.download_tensor(&backend.weighted_sum(&weights, n, &v)).await?;

        // As messages along edges.
        let edges = Edges::new(n, self.allowed.ends().iter().copied().filter(|&edge| Some(edge) != self.removed_edge));
        let edge_list = EdgeList::upload(backend, &edges);
        let edge_scores = backend.edge_scores(&edge_list, &q, &k, EdgeScoring::Dot(self.scale));
        let edge_weights = backend.edge_softmax(&edge_list, &edge_scores);
        let edge_output = backend.download_tensor(&backend.edge_sum(&edge_list, &edge_weights, &v)).await?;

        let weights = backend.download_tensor(&weights).await?;
        let is_visible = |query, key| self.multiplies_by_mask || self.allowed.find(key, query).is_some();
        Ok(MaskedAttentionResult {
            matrix_weights: MaskedMatrix::from_fn(n, n, |query, key| {
                is_visible(query, key).then(|| weights.slice(query)[key])
            }),
            matrix_output,
            edges: edges.into(),
            edge_weights: backend.download(&edge_weights).await?.into(),
            edge_output,
        })
    }
}
