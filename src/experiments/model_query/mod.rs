//! What a lesson asks of a trained model, and the outputs that it gets. They come from a recording, or from the worker.
//!
//! Recordings hold these types as postcard, so the order of their fields and variants must not change.

#[cfg(feature = "compute")]
mod compute;
pub mod fitted_convolutions;
#[cfg(feature = "compute")]
mod map_excerpt;
#[cfg(feature = "compute")]
mod report;
mod resnet;
#[cfg(feature = "compute")]
mod resnet_compute;
pub mod swap_trials;
pub mod variant_trials;

use serde::{Deserialize, Serialize};

use self::fitted_convolutions::{FittedConvolutions, FittingInput};
pub use self::resnet::{ResNetOutputs, ResNetRequest, StageOutput};
use self::swap_trials::{SwapTrial, SwapTrials};
use self::variant_trials::VariantTrials;
use super::analysis::{Analysis, AnalysisResult};
use crate::base::tensor::Tensor;
use crate::data::model_info::AttentionKind;
use crate::data::prediction::DetectedObjects;
use crate::data::run_tokens::RunTokens;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ModelQuery {
    pub model: String,
    pub text: String,
    pub text_pair: Option<String>,
    /// A sample's name, or the reader's file's.
    pub image: Option<String>,
    pub outputs: Vec<Output>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Output {
    /// The attention patterns of these layers, or if none is named, of all.
    Maps(AttentionKind, Vec<usize>, MapReduction),
    /// The likeliest tokens or classes, at the position where the task reads them.
    Predictions,
    /// The likeliest next tokens after each position.
    PredictionsAtEachPosition,
    /// BERT's probability that the second text follows the first.
    NextSentenceProbability,
    /// The residual stream after the last block.
    LastHiddenState,
    /// Every activation inside this layer.
    BlockActivations(usize),
    /// DETR's detections.
    Objects,
    /// The likeliest token's probability with each head ablated in turn.
    AblationSweep,
    /// A ResNet's logits and feature maps. Its `alpha` applies to the whole run, and so to the other outputs too.
    ResNet(ResNetRequest),
    /// The loss, and what the model writes, with other rules in place of softmax.
    SwapTrials(SwapTrials),
    /// How well a convolution stands in for each head.
    FittedConvolutions(FittingInput),
    /// The mean of every head's pattern in every layer, as the one map `[1, queries, keys]`.
    MeanMap,
    /// The queries and keys of this layer.
    QueriesAndKeys(usize),
    /// The loss with the causal form of each variant of attention.
    VariantTrials(VariantTrials),
    /// One of the analysis page's analyses, of its own prompts.
    Analysis(Analysis),
    /// The text is sent as a message, and the model answers. Each token of the answer has a map, `[layers, 1, keys]`,
    /// with the mean of each layer's heads.
    Answer,
}

/// How much of a layer's `[heads, queries, keys]` is kept.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum MapReduction {
    All,
    MeanOfHeads,
    FirstQuery,
}

impl ModelQuery {
    pub const TOP_COUNT: usize = 5;
    /// The longest input, and the longest generated target, of a figure that draws every token's map.
    pub const MAX_TOKENS: usize = 40;
    /// The longest input of a figure that measures a loss or holds a chat, neither of which draws every token's map.
    pub const MAX_PASSAGE_TOKENS: usize = 128;

    /// The names of the images that it reads: its own, and then any that convolutions are fitted on.
    pub fn images(&self) -> impl Iterator<Item = &str> {
        let fitted_on = self.outputs.iter().filter_map(|output| match output {
            Output::FittedConvolutions(FittingInput::Image(name)) => Some(name),
            _ => None,
        });
        self.image.iter().chain(fitted_on).map(String::as_str)
    }
}

/// Only what was asked for is filled in.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ModelOutputs {
    pub revision: Option<String>,
    pub run_tokens: RunTokens,
    pub maps: Vec<Tensor>,
    /// Labels and their probabilities.
    pub predictions: Vec<Vec<(String, f32)>>,
    pub next_sentence_probability: f32,
    pub last_hidden_state: Option<Tensor>,
    pub block_activations: Option<BlockActivations>,
    pub objects: Option<DetectedObjects>,
    pub ablated_probabilities: Vec<f32>,
    pub resnet: Option<ResNetOutputs>,
    pub swap_trials: Vec<SwapTrial>,
    pub fitted_convolutions: Option<FittedConvolutions>,
    pub queries_and_keys: Option<QueriesAndKeys>,
    pub analysis: Option<AnalysisResult>,
}

/// One layer's, each `[heads, tokens, d_head]`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct QueriesAndKeys {
    pub q: Tensor,
    pub k: Tensor,
}

pub type Recording = Vec<(ModelQuery, ModelOutputs)>;

/// The hook points of one pre-norm block, each with a row for each token.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BlockActivations {
    pub token_embedding: Tensor,
    pub position_embedding: Tensor,
    pub resid_pre: Tensor,
    pub attn_input: Tensor,
    pub q: Tensor,
    pub k: Tensor,
    pub v: Tensor,
    /// `[heads * tokens, tokens]`
    pub pattern: Tensor,
    pub attn_out: Tensor,
    pub resid_mid: Tensor,
    pub mlp_input: Tensor,
    pub mlp_hidden: Tensor,
    pub mlp_out: Tensor,
    pub resid_post: Tensor,
}
