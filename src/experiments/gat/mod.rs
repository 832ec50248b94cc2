//! Graph attention networks, as they train.

#[cfg(feature = "compute")]
mod compute;

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::experiment;
use crate::base::tensor::Tensor;
use crate::data::graph::{Edges, Graph, NetworkDesign};
use crate::data::prediction::Evaluation;

/// One head of a GAT layer, whose weights and outputs a figure works out again by hand.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct GatUpdate {
    /// With self-loops.
    pub edges: Edges,
    /// `[nodes, width]`, already multiplied by `W`.
    pub features: Tensor,
    /// `a₁` for the node itself, and `a₂` for its neighbour.
    pub attention: [Vec<f32>; 2],
}

// The outputs after the ELU.
experiment!(GatUpdate => Tensor);

/// Training a two-layer network for this many epochs, then looking into one of its heads.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct GraphTraining {
    pub graph: Rc<Graph>,
    pub design: NetworkDesign,
    pub seed: u64,
    pub epochs: usize,
    pub layer: usize,
    pub head: usize,
}

impl GraphTraining {
    pub const EPOCHS: usize = 300;
}

#[derive(Serialize, Deserialize)]
pub struct GraphTrainingResult {
    /// At the start and after each epoch, for each `Split` that has nodes.
    pub history: Vec<[Option<Evaluation>; 3]>,
    pub predicted: Vec<usize>,
    /// One for each of the graph's edges. GCN has no scores.
    pub scores: Option<Vec<f32>>,
    pub weights: Rc<Vec<f32>>,
    /// `[nodes, width]`
    pub values: Tensor,
    pub sums: Tensor,
}

experiment!(GraphTraining => GraphTrainingResult, |setup, found| found.history.len() > setup.epochs);

/// GAT's weights and GATv2's, after each has trained this many steps to have query `i` favour key `i`.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct RankingTraining {
    pub steps: usize,
}

impl RankingTraining {
    pub const STEPS: usize = 150;
}

experiment!(RankingTraining => Vec<Tensor>);
