//! Attention as a weighted average, and how it learns of positions.

#[cfg(feature = "compute")]
mod compute;

use serde::{Deserialize, Serialize};

use super::words::Qkv;
use super::{Agreement, experiment};
use crate::base::tensor::Tensor;
use crate::data::analysis::masked_matrix::MaskedMatrix;

/// One head, on vectors that a figure made.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SingleHead {
    pub inputs: Qkv,
    pub scale: f32,
    /// `[queries, keys]`, non-zero where the query may attend.
    pub allowed: Option<Tensor>,
}

#[derive(Serialize, Deserialize)]
pub struct SingleHeadResult {
    pub scores: Tensor,
    pub weights: Tensor,
    pub output: Tensor,
}

experiment!(SingleHead => SingleHeadResult);

/// Random queries and keys of each of `WIDTHS`, with their scores divided by `√d` or not.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ScoreScaling {
    pub is_scaled: bool,
}

impl ScoreScaling {
    pub const WIDTHS: [usize; 10] = [1, 2, 4, 8, 16, 32, 64, 128, 256, 512];
    pub const QUERIES: usize = 256;
    pub const KEYS: usize = 16;
}

#[derive(Serialize, Deserialize)]
pub struct ScoreScalingResult {
    /// Of the scores.
    pub deviation: f32,
    /// The mean of each query's largest weight.
    pub peak: f32,
    /// Of the first queries.
    pub weights: MaskedMatrix,
}

experiment!(ScoreScaling => Vec<ScoreScalingResult>);

/// Multi-head attention on `x: [n, d]`, with random projections.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct MultiHead {
    pub x: Tensor,
    pub heads: usize,
}

#[derive(Serialize, Deserialize)]
pub struct MultiHeadResult {
    /// `[heads * n, n]`
    pub weights: Tensor,
    /// `[n, d]`: the heads' outputs side by side, and that times `Wo`.
    pub joined: Tensor,
    pub output: Tensor,
    /// With the sum of each head through its own rows of `Wo`.
    pub agreement: Agreement,
}

experiment!(MultiHead => MultiHeadResult);
