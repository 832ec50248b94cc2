//! Attention beside message passing, and graph networks that train.

#[cfg(feature = "compute")]
mod compute;

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::words::Qkv;
use super::{Agreement, experiment};
use crate::base::tensor::Tensor;
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::data::graph::Edges;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Aggregation {
    Sum,
    Mean,
    Attention,
}

/// The layer `ReLU(U h_i + Σ_j w_ij V h_j)`, along edges and by a matrix product.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct MessagePassing {
    /// Without self-loops.
    pub edges: Edges,
    /// `[nodes, d]`
    pub features: Tensor,
    pub aggregation: Aggregation,
    /// Attention scores an edge by this times `h_i·h_j`.
    pub sharpness: f32,
}

impl MessagePassing {
    /// `U` and `V` are both this times the identity.
    pub const GAIN: f32 = 0.5;
}

#[derive(Serialize, Deserialize)]
pub struct MessagePassingResult {
    /// One for each edge.
    pub weights: Vec<f32>,
    /// `U h`, which is also `V h`.
    pub projected: Tensor,
    pub output: Tensor,
    pub agreement: Agreement,
}

experiment!(MessagePassing => MessagePassingResult);

/// How much of each node's input reaches each node through this many layers of averaging.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ReceptiveField {
    pub edges: Edges,
    pub depth: usize,
}

experiment!(ReceptiveField => Tensor);

/// One head, as a masked matrix and as messages along edges.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct MaskedAttention {
    pub inputs: Qkv,
    pub scale: f32,
    /// From key to query.
    pub allowed: Edges,
    /// Key and query of an edge that only the list loses.
    pub cut: Option<[u32; 2]>,
    /// The matrix side multiplies its scores by the adjacency matrix, and does not mask them.
    pub multiplies: bool,
}

#[derive(Serialize, Deserialize)]
pub struct MaskedAttentionResult {
    pub matrix: MaskedMatrix,
    pub matrix_output: Tensor,
    pub edges: Rc<Edges>,
    pub edge_weights: Rc<Vec<f32>>,
    pub edge_output: Tensor,
}

experiment!(MaskedAttention => MaskedAttentionResult);
