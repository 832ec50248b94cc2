//! The kernels of graph attention. They work on a list of edges, so their cost never grows with the nodes squared.

use super::{Backend, Heads, Matrix};
use crate::data::graph::Edges;

/// The slope of LeakyReLU below zero, as in the GAT paper. `shaders/edge_scores.wgsl` has the same constant.
pub const NEGATIVE_SLOPE: f32 = 0.2;

/// A graph's `Edges` on a backend, in order of their targets. Indices are stored as floats, which are exact below 2²⁴.
#[derive(Clone)]
pub struct EdgeList {
    /// `[nodes + 1, 1]`: the index of each node's first incoming edge, as in a CSR matrix, and then the edge count.
    pub(super) offsets: Matrix,
    /// `[edges, 2]`: each edge's source node and target node.
    pub(super) edge_index: Matrix,
}

impl EdgeList {
    pub fn upload(backend: &dyn Backend, edges: &Edges) -> Self {
        let to_floats = |indices: &[u32]| indices.iter().map(|&index| index as f32).collect();
        Self {
            offsets: backend.upload(edges.nodes() + 1, 1, to_floats(edges.starts())),
            edge_index: backend.upload(edges.len(), 2, to_floats(edges.ends().as_flattened())),
        }
    }

    /// The number of nodes.
    pub fn num_nodes(&self) -> usize {
        self.offsets.rows - 1
    }

    /// The number of edges.
    pub fn num_edges(&self) -> usize {
        self.edge_index.rows
    }
}

/// How an edge is scored from its target's query `q` and its source's key `k`.
#[derive(Clone, Copy)]
pub enum EdgeScoring<'a> {
    /// `scale · q·k`
    Dot(f32),
    /// `LeakyReLU(a₁·q + a₂·k)`, with `[2, h * d]` holding `a₁` and `a₂`.
    Gat(&'a Matrix),
    /// `a·LeakyReLU(q + k)`, with `[1, h * d]` holding `a`.
    Gatv2(&'a Matrix),
}

/// The three stages of attention on a graph. There are `h` heads, with `d` dimensions for keys and `dv` for values.
pub trait GraphKernels {
    /// Scores each edge for each head: `q` and `k` are `[nodes, h * d]`, and the result is `[edges, h]`.
    fn edge_scores(&self, edges: &EdgeList, q: &Heads, k: &Heads, scoring: EdgeScoring) -> Matrix;

    /// Softmax of `[edges, h]` over each node's incoming edges.
    fn edge_softmax(&self, edges: &EdgeList, scores: &Matrix) -> Matrix;

    /// Each node's sum of `weight × the source's value`: `[edges, h]` and `[sources, h * dv]` to `[nodes, h * dv]`.
    fn edge_sum(&self, edges: &EdgeList, weights: &Matrix, v: &Heads) -> Matrix;
}
