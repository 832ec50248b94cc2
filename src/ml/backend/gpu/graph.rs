use super::{Gpu, kernels};
use crate::ml::backend::graph::{EdgeList, GraphKernels, Scoring};
use crate::ml::backend::{Heads, Matrix};

impl GraphKernels for Gpu {
    fn edge_scores(&self, edges: &EdgeList, q: &Heads, k: &Heads, scoring: Scoring) -> Matrix {
        let (kind, attention, scale) = match scoring {
            Scoring::Dot(scale) => (0, &q.matrix, scale),
            Scoring::Gat(attention) => (1, attention, 1.0),
            Scoring::Gatv2(attention) => (2, attention, 1.0),
        };
        let parameters = [edges.edges(), q.count, q.width, kind, scale.to_bits() as usize];
        let inputs = [&edges.ends, &q.matrix, &k.matrix, attention];
        self.run_each(kernels::EDGE_SCORES, &parameters, &inputs, [edges.edges(), q.count], edges.edges() * q.count)
    }

    fn edge_softmax(&self, edges: &EdgeList, scores: &Matrix) -> Matrix {
        let nodes = edges.nodes();
        let heads = scores.columns;
        let shape = [scores.rows, heads];
        self.run_each(kernels::EDGE_SOFTMAX, &[nodes, heads], &[&edges.starts, scores], shape, nodes * heads)
    }

    fn edge_sum(&self, edges: &EdgeList, weights: &Matrix, v: &Heads) -> Matrix {
        let nodes = edges.nodes();
        let inputs = [&edges.starts, &edges.ends, weights, &v.matrix];
        let invocations = nodes * v.count * v.width.div_ceil(4);
        self.run_each(kernels::EDGE_SUM, &[nodes, v.count, v.width], &inputs, [nodes, v.matrix.columns], invocations)
    }
}
