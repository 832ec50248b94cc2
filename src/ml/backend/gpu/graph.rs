//! Dispatches the graph kernels. Each list of parameters is in the order of its shader's `params` struct.

use super::{Gpu, kernels};
use crate::ml::backend::graph::{EdgeList, EdgeScoring, GraphKernels};
use crate::ml::backend::{Heads, Matrix};

impl GraphKernels for Gpu {
    fn edge_scores(&self, edges: &EdgeList, q: &Heads, k: &Heads, scoring: EdgeScoring) -> Matrix {
        // These numbers are the shader's `scoring`.
        let scoring_number = match scoring {
            EdgeScoring::Dot(_) => 0,
            EdgeScoring::Gat(_) => 1,
            EdgeScoring::Gatv2(_) => 2,
        };
        let scale = if let EdgeScoring::Dot(scale) = scoring { scale } else { 1.0 };
        let attention = match scoring {
            EdgeScoring::Gat(attention) | EdgeScoring::Gatv2(attention) => attention,
            // The shader does not read it, but every input must be bound to something.
            EdgeScoring::Dot(_) => &q.matrix,
        };
        let parameters = [edges.num_edges(), q.count, q.d_head, scoring_number, scale.to_bits() as usize];
        let inputs = [&edges.edge_index, &q.matrix, &k.matrix, attention];
        let invocations = edges.num_edges() * q.count;
        self.run_each(kernels::EDGE_SCORES, &parameters, &inputs, [edges.num_edges(), q.count], invocations)
    }

    fn edge_softmax(&self, edges: &EdgeList, scores: &Matrix) -> Matrix {
        let nodes = edges.num_nodes();
        let heads = scores.columns;
        let shape = [scores.rows, heads];
        let invocations = nodes * heads;
        self.run_each(kernels::EDGE_SOFTMAX, &[nodes, heads], &[&edges.offsets, scores], shape, invocations)
    }

    fn edge_sum(&self, edges: &EdgeList, weights: &Matrix, v: &Heads) -> Matrix {
        let nodes = edges.num_nodes();
        let inputs = [&edges.offsets, &edges.edge_index, weights, &v.matrix];
        let invocations = nodes * v.count * v.d_head.div_ceil(4);
        self.run_each(kernels::EDGE_SUM, &[nodes, v.count, v.d_head], &inputs, [nodes, v.matrix.columns], invocations)
    }
}
