//! Dispatches the graph kernels. Each list of parameters is in the order of its shader's `params` struct.

use super::{Gpu, kernels};
use crate::ml::backend::graph::{EdgeList, GraphKernels, Scoring};
use crate::ml::backend::{Heads, Matrix};

impl GraphKernels for Gpu {
    fn edge_scores(&self, edges: &EdgeList, q: &Heads, k: &Heads, scoring: Scoring) -> Matrix {
        // These numbers are the shader's `scoring`.
        let scoring_number = match scoring {
            Scoring::Dot(_) => 0,
            Scoring::Gat(_) => 1,
            Scoring::Gatv2(_) => 2,
        };
        let scale = if let Scoring::Dot(scale) = scoring { scale } else { 1.0 };
        let attention = match scoring {
            Scoring::Gat(attention) | Scoring::Gatv2(attention) => attention,
            // The shader does not read it, but every input must be bound to something.
            Scoring::Dot(_) => &q.matrix,
        };
        let parameters = [edges.edges(), q.count, q.width, scoring_number, scale.to_bits() as usize];
        let inputs = [&edges.edge_index, &q.matrix, &k.matrix, attention];
        let invocations = edges.edges() * q.count;
        self.run_each(kernels::EDGE_SCORES, &parameters, &inputs, [edges.edges(), q.count], invocations)
    }

    fn edge_softmax(&self, edges: &EdgeList, scores: &Matrix) -> Matrix {
        let nodes = edges.nodes();
        let heads = scores.columns;
        let shape = [scores.rows, heads];
        let invocations = nodes * heads;
        self.run_each(kernels::EDGE_SOFTMAX, &[nodes, heads], &[&edges.offsets, scores], shape, invocations)
    }

    fn edge_sum(&self, edges: &EdgeList, weights: &Matrix, v: &Heads) -> Matrix {
        let nodes = edges.nodes();
        let inputs = [&edges.offsets, &edges.edge_index, weights, &v.matrix];
        let invocations = nodes * v.count * v.width.div_ceil(4);
        self.run_each(kernels::EDGE_SUM, &[nodes, v.count, v.width], &inputs, [nodes, v.matrix.columns], invocations)
    }
}
