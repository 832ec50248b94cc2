//! A question to a trained model, and its answer. A lesson finds it in a recording, or has the worker run it.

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
    /// Of these layers, or if none is named, of all.
    Maps(AttentionKind, Vec<usize>, MapReduction),
    /// The likeliest words or classes, where the task reads them.
    Guesses,
    /// The same after each token.
    GuessesAtEach,
    /// BERT's probability that the second text follows the first.
    Follows,
    /// The last layer's vectors.
    Outputs,
    /// What happens inside this block.
    Flow(usize),
    Objects,
    /// The likeliest word's probability without each head in turn.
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
    /// Of the text, and of what is generated. Figures have no room for more.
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
    /// With `[queries, classes]`.
    pub objects: Option<(Vec<Detection>, Tensor)>,
    pub without: Vec<f32>,
}

pub type Recording = Vec<(ModelQuery, ModelOutputs)>;

/// A block that norms first, as GPT-2's does. Each is `[tokens, ·]`.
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
    /// From the model's own pass, and not from the parts above.
    pub output: Tensor,
}
