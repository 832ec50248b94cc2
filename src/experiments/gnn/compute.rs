use super::{
    Aggregation, MaskedAttention, MaskedAttentionResult, MessagePassing, MessagePassingResult, ReceptiveField,
};
use crate::base::error::Result;
use crate::base::tensor::Tensor;
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::data::graph::Edges;
use crate::experiments::Agreement;
use crate::experiments::context::{Compute, ExperimentContext};
use crate::ml::attention::softmax;
use crate::ml::backend::graph::{EdgeList, Scoring};
use crate::ml::backend::{Activation, Backend, Combine, Mask, Matrix};

/// 1 in row `i` and column `j` where an edge runs from `j` to `i`.
fn adjacency(backend: &dyn Backend, edges: &Edges) -> Matrix {
    let nodes = edges.nodes();
    backend.upload_tensor(&Tensor::from_fn(nodes, nodes, |target, source| edges.find(source, target).is_some().into()))
}

fn identity(size: usize, gain: f32) -> Tensor {
    Tensor::from_fn(size, size, |row, column| gain * f32::from(row == column))
}

fn each_edge(backend: &dyn Backend, edges: &Edges, value: f32) -> Matrix {
    backend.upload(edges.len(), 1, vec![value; edges.len()])
}

impl Compute for MessagePassing {
    async fn perform(
        &self,
        &ExperimentContext { backend, .. }: &ExperimentContext<'_>,
    ) -> Result<MessagePassingResult> {
        let h = backend.upload_tensor(&self.features).heads(1);
        let width = self.features.columns();
        let gain = backend.upload_weights(width, width, identity(width, Self::GAIN).data());
        let projected = backend.linear(&h.matrix, &gain, None, Activation::Identity).heads(1);
        let finish = |sums: Matrix| backend.activate(&backend.add(&projected.matrix, &sums), Activation::Relu);
        // Equal scores make a softmax a mean.
        let scale = if self.aggregation == Aggregation::Attention { self.sharpness } else { 0.0 };

        let list = EdgeList::upload(backend, &self.edges);
        let table = adjacency(backend, &self.edges);
        let (weights, matrix) = match self.aggregation {
            Aggregation::Sum => (each_edge(backend, &self.edges, 1.0), table),
            Aggregation::Mean | Aggregation::Attention => (
                backend.edge_softmax(&list, &backend.edge_scores(&list, &h, &h, Scoring::Dot(scale))),
                softmax::weights(backend, &h, &h, scale, &Mask::Table(table), None),
            ),
        };
        let output = backend.download_tensor(&finish(backend.edge_sum(&list, &weights, &projected))).await?;
        let by_matrix = backend.download(&finish(backend.weighted_sum(&matrix, h.tokens(), &projected))).await?;
        Ok(MessagePassingResult {
            weights: backend.download(&weights).await?,
            projected: backend.download_tensor(&projected.matrix).await?,
            agreement: Agreement::between(output.data(), &by_matrix),
            output,
        })
    }
}

impl Compute for ReceptiveField {
    /// Each node starts with a feature that only it has.
    async fn perform(&self, &ExperimentContext { backend, .. }: &ExperimentContext<'_>) -> Result<Tensor> {
        let list = EdgeList::upload(backend, &self.edges);
        let means = backend.edge_softmax(&list, &each_edge(backend, &self.edges, 0.0));
        let start = backend.upload_tensor(&identity(self.edges.nodes(), 1.0));
        backend.download_tensor(&(0..self.depth).fold(start, |h, _| backend.edge_sum(&list, &means, &h.heads(1)))).await
    }
}

impl Compute for MaskedAttention {
    async fn perform(
        &self,
        &ExperimentContext { backend, .. }: &ExperimentContext<'_>,
    ) -> Result<MaskedAttentionResult> {
        let [q, k, v] = [&self.inputs.q, &self.inputs.k, &self.inputs.v].map(|x| backend.upload_tensor(x).heads(1));
        let n = q.tokens();
        let table = adjacency(backend, &self.allowed);

        let scores = backend.scores(&q, &k, self.scale);
        let matrix = match self.multiplies {
            true => backend.softmax(backend.combine(&scores, Combine::Multiply, &table), n, &Mask::None, None),
            false => backend.softmax(scores, n, &Mask::Table(table), None),
        };
        let matrix_output = backend.download_tensor(&backend.weighted_sum(&matrix, n, &v)).await?;

        let edges = Edges::new(n, self.allowed.ends().iter().copied().filter(|&edge| Some(edge) != self.cut));
        let list = EdgeList::upload(backend, &edges);
        let weights = backend.edge_softmax(&list, &backend.edge_scores(&list, &q, &k, Scoring::Dot(self.scale)));
        let edge_output = backend.download_tensor(&backend.edge_sum(&list, &weights, &v)).await?;

        let matrix = backend.download_tensor(&matrix).await?;
        let is_seen = |query, key| self.multiplies || self.allowed.find(key, query).is_some();
        Ok(MaskedAttentionResult {
            matrix: MaskedMatrix::from_fn(n, n, |query, key| is_seen(query, key).then(|| matrix.slice(query)[key])),
            matrix_output,
            edges: edges.into(),
            edge_weights: backend.download(&weights).await?.into(),
            edge_output,
        })
    }
}
