//! What a lesson asks of a trained model, and the outputs that it gets. They come from a recording, or from the worker.
//!
//! Recordings hold these types as postcard, so the order of their fields and variants must not change.

#[cfg(feature = "compute")]
mod compute;

use serde::{Deserialize, Serialize};

use crate::base::tensor::Tensor;
use crate::data::model_info::AttentionKind;
use crate::data::prediction::Detection;
use crate::data::run_tokens::RunTokens;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ModelQuery {
    pub model: String,
    pub text: String,
    pub pair: Option<String>,
    /// A sample's name, or the reader's file's.
    pub image: Option<String>,
    pub asks: Vec<Output>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Output {
    /// The attention patterns of these layers, or if none is named, of all.
    Maps(AttentionKind, Vec<usize>, MapReduction),
    /// The likeliest tokens or classes, at the position where the task reads them.
    Guesses,
    /// The likeliest next tokens after each position.
    GuessesAtEach,
    /// BERT's probability that the second text follows the first.
    Follows,
    /// The residual stream after the last block.
    Outputs,
    /// Every activation inside this layer.
    Flow(usize),
    /// DETR's detections.
    Objects,
    /// The likeliest token's probability with each head ablated in turn.
    Sweep,
}

/// How much of a layer's `[heads, queries, keys]` is kept.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum MapReduction {
    All,
    MeanOfHeads,
    FirstQuery,
}

impl ModelQuery {
    pub const GUESSES: usize = 5;
    /// The longest input, and the longest generated target. Figures have no room for more.
    pub const MAX_TOKENS: usize = 40;
}

/// Only what was asked for is filled in.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ModelOutputs {
    pub revision: Option<String>,
    pub outline: RunTokens,
    pub maps: Vec<Tensor>,
    /// Labels and their probabilities.
    pub guesses: Vec<Vec<(String, f32)>>,
    pub follows: f32,
    pub outputs: Option<Tensor>,
    pub flow: Option<BlockActivations>,
    /// The detections, and the probabilities `[object queries, classes]`.
    pub objects: Option<(Vec<Detection>, Tensor)>,
    pub without: Vec<f32>,
}

pub type Recording = Vec<(ModelQuery, ModelOutputs)>;

/// The hook points of one pre-norm block, each with a row for each token.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BlockActivations {
    pub embedding: Tensor,
    pub position: Tensor,
    pub input: Tensor,
    pub normed: Tensor,
    pub q: Tensor,
    pub k: Tensor,
    pub v: Tensor,
    /// `[heads * tokens, tokens]`
    pub weights: Tensor,
    pub attended: Tensor,
    pub midway: Tensor,
    pub normed_again: Tensor,
    pub hidden: Tensor,
    pub fed: Tensor,
    pub output: Tensor,
}
