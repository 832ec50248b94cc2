//! Kernels over a list of edges. Their cost follows the edges, and never the nodes squared.

use super::{Backend, Heads, Matrix};
use crate::data::graph::Edges;

pub const NEGATIVE_SLOPE: f32 = 0.2;

/// `Edges` on a backend. Its indices are floats, which are exact below 2²⁴.
#[derive(Clone)]
pub struct EdgeList {
    /// `[nodes + 1, 1]`: where each node's arriving edges begin.
    pub(super) starts: Matrix,
    /// `[edges, 2]`: source and target.
    pub(super) ends: Matrix,
}

impl EdgeList {
    pub fn upload(backend: &dyn Backend, edges: &Edges) -> Self {
        let floats = |indices: &[u32]| indices.iter().map(|&index| index as f32).collect();
        Self {
            starts: backend.upload(edges.nodes() + 1, 1, floats(edges.starts())),
            ends: backend.upload(edges.len(), 2, floats(edges.ends().as_flattened())),
        }
    }

    pub fn nodes(&self) -> usize {
        self.starts.rows - 1
    }

    pub fn edges(&self) -> usize {
        self.ends.rows
    }
}

/// How an edge is scored from its target's query `q` and its source's key `k`.
#[derive(Clone, Copy)]
pub enum Scoring<'a> {
    /// `scale · q·k`
    Dot(f32),
    /// `LeakyReLU(a₁·q + a₂·k)`, with `[2, h * d]` holding `a₁` and `a₂`.
    Gat(&'a Matrix),
    /// `a·LeakyReLU(q + k)`, with `[1, h * d]` holding `a`.
    Gatv2(&'a Matrix),
}

pub trait GraphKernels {
    /// `[nodes, h * d]` twice, to `[edges, h]`.
    fn edge_scores(&self, edges: &EdgeList, q: &Heads, k: &Heads, scoring: Scoring) -> Matrix;

    /// Softmax of `[edges, h]` over the edges that arrive at each node.
    fn edge_softmax(&self, edges: &EdgeList, scores: &Matrix) -> Matrix;

    /// Each node's sum of `weight × the source's value`: `[edges, h]` and `[sources, h * dv]` to `[nodes, h * dv]`.
    fn edge_sum(&self, edges: &EdgeList, weights: &Matrix, v: &Heads) -> Matrix;
}
