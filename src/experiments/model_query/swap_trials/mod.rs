//! A causal language model with every head given one rule after another.

#[cfg(feature = "compute")]
mod compute;
#[cfg(feature = "compute")]
mod edge_list_layer;

use serde::{Deserialize, Serialize};

use crate::base::tensor::Tensor;
use crate::data::loss::TokenLosses;
use crate::data::swap::Rule;
use crate::experiments::Agreement;

/// The model runs as it was trained, and then once with each of `rules` in every head.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SwapTrials {
    pub rules: Vec<Rule>,
    /// The layer whose maps are kept, and which a top-k trial also runs on the edge-list kernels.
    pub layer: usize,
    /// The maps are kept for up to this many tokens from the start of the text.
    pub map_tokens: usize,
}

impl SwapTrials {
    pub const GENERATED_TOKENS: usize = 14;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SwapTrial {
    /// `None` for the model's own softmax.
    pub rule: Option<Rule>,
    pub losses: TokenLosses,
    /// What the model goes on to write, with greedy decoding.
    pub continuation: String,
    /// `[heads, map_tokens, map_tokens]`
    pub maps: Tensor,
    pub edge_list: Option<EdgeListLayer>,
}

/// One layer's attention under top-k, computed again on a list of the edges that are left.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EdgeListLayer {
    /// In all the layer's heads together.
    pub edges: usize,
    /// Between the layer's `attn_out` from the edge list and from the matrices.
    pub agreement: Agreement,
    /// The same, with one edge cut from the list.
    pub agreement_with_cut: Agreement,
}
