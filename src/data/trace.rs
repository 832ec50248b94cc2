//! What the model page asks of a run, and the activations and weights that it gets. They come from the worker, or from
//! a recording, which holds these types as postcard.
//!
//! A trace has rows only for a window of tokens, so that its size does not grow with the text.

use std::ops::{Deref, Range};
use std::rc::Rc;

use half::f16;
use serde::{Deserialize, Serialize};

use super::architecture::{Architecture, Projection};
use super::model_info::AttentionKind;
use super::run_tokens::RunTokens;
use crate::base::tensor::{Tensor, element_count};

/// How many of the likeliest tokens or classes an `OutputTrace` labels.
pub const LABELLED_PREDICTIONS: usize = 200;
/// A `BlockTrace` has this many keys at most, besides those of its own window.
pub const MAX_OUTSIDE_KEYS: usize = 12;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum TraceRequest {
    /// Makes the `sampled` ids follow the first `kept` tokens of the stack that predicts. Gives an `Outline`.
    Outline { kept: usize, sampled: Vec<u32> },
    /// Gives a `StackTrace`.
    Stack { kind: AttentionKind, window: Range<usize> },
    /// Gives a `BlockTrace`.
    Block { kind: AttentionKind, layer: usize, window: Range<usize>, key_choice: Option<KeyChoice> },
    /// Gives a `WeightTrace`, with these of the matrix's columns.
    Weights { kind: AttentionKind, layer: usize, projection: Projection, columns: Vec<usize> },
    /// Gives an `OutputTrace`, for this position or else for the one that the model's task reads.
    Output { position: Option<usize> },
}

/// Where there are too many keys to trace them all, those that this query attends to most in this head are traced.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct KeyChoice {
    pub head: usize,
    pub query: usize,
    /// A key that is traced however small its weight.
    pub key: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Trace {
    Outline(Rc<Outline>),
    Stack(Rc<StackTrace>),
    Block(Rc<BlockTrace>),
    Weights(Rc<WeightTrace>),
    Output(Rc<OutputTrace>),
}

/// All that can be drawn without any weights.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    pub architecture: Architecture,
    pub tokens: RunTokens,
}

/// The way into a stack, and the growth of its residual stream.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StackTrace {
    pub window: Range<usize>,
    /// What is added up to make `resid_pre`, each `[window, d_model]`.
    pub embeddings: Vec<(EmbeddingKind, Values)>,
    /// The first layer's `resid_pre`, `[window, d_model]`.
    pub resid_pre: Values,
    /// `[window, 1 + layers]`: the norm of each token's residual stream at first, and after each layer.
    pub residual_norms: Values,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum EmbeddingKind {
    Token,
    TokenType,
    Patch,
    Position,
}

/// The hook points of one attention, and of its layer's MLP. Heads lie side by side, as in the forward pass.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BlockTrace {
    /// The positions of the queries, which are the rows of all but `k`, `v` and their inputs.
    pub window: Range<usize>,
    /// The positions of the traced keys, in order.
    pub keys: Vec<usize>,
    pub resid_pre: Values,
    /// What W_Q multiplies.
    pub q_input: Values,
    /// What W_K multiplies, if that is not `q_input`.
    pub k_input: Option<Values>,
    /// What W_V multiplies, if that is not what W_K does.
    pub v_input: Option<Values>,
    pub q: Values,
    pub k: Values,
    pub v: Values,
    /// T5's position bias, `[heads * window, keys]`.
    pub bias: Option<Values>,
    /// `[heads * window, keys]`. A row sums to less than 1 if some keys are not traced.
    pub pattern: Values,
    pub z: Values,
    pub attn_out: Values,
    pub resid_mid: Values,
    /// The residual stream that the MLP is added to, if cross-attention stands between `resid_mid` and that.
    pub resid_after_cross: Option<Values>,
    pub mlp_input: Values,
    pub mlp_hidden: Values,
    pub mlp_out: Values,
    pub resid_post: Values,
}

/// A weight matrix, seen as `[inputs, outputs]`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WeightTrace {
    /// Every `stride`-th row and column, which is as much as a picture of the matrix has room for.
    pub sample: Values,
    pub stride: usize,
    pub columns: Vec<WeightColumn>,
}

/// The parameters that make one output dimension.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WeightColumn {
    pub index: usize,
    /// `[1, inputs]`
    pub weights: Values,
    pub bias: Option<f32>,
    /// DINOv2's LayerScale, which multiplies the result.
    pub layer_scale: Option<f32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OutputTrace {
    pub position: usize,
    /// Empty for an object detector, and for a model with no prediction head.
    pub logits: Vec<f32>,
    /// The likeliest tokens or classes, in order.
    pub top: Vec<Candidate>,
}

/// A token or a class that the model may predict.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    pub id: u32,
    pub label: String,
    pub probability: f32,
}

impl BlockTrace {
    pub fn k_input(&self) -> &Values {
        self.k_input.as_ref().unwrap_or(&self.q_input)
    }

    pub fn v_input(&self) -> &Values {
        self.v_input.as_ref().unwrap_or(self.k_input())
    }

    /// The residual stream that the MLP reads and is added to.
    pub fn resid_before_mlp(&self) -> &Values {
        self.resid_after_cross.as_ref().unwrap_or(&self.resid_mid)
    }
}

/// A matrix that is stored with 16 bits to a number whenever that loses nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "StoredValues", try_from = "StoredValues")]
pub struct Values(pub Tensor);

impl Deref for Values {
    type Target = Tensor;

    fn deref(&self) -> &Tensor {
        &self.0
    }
}

/// The nearest number that 16 bits hold.
pub fn round_to_half(value: f32) -> f32 {
    f16::from_f32(value).to_f32()
}

#[derive(Serialize, Deserialize)]
struct StoredValues {
    shape: [usize; 2],
    /// One of these two is empty.
    halves: Vec<[u8; 2]>,
    singles: Vec<f32>,
}

impl From<Values> for StoredValues {
    fn from(Values(tensor): Values) -> Self {
        let shape = [tensor.rows(), tensor.columns()];
        if tensor.data().iter().all(|&value| round_to_half(value) == value) {
            let halves = tensor.data().iter().map(|&value| f16::from_f32(value).to_le_bytes()).collect();
            Self { shape, halves, singles: Vec::new() }
        } else {
            Self { shape, halves: Vec::new(), singles: tensor.into_data() }
        }
    }
}

impl TryFrom<StoredValues> for Values {
    type Error = &'static str;

    fn try_from(StoredValues { shape, halves, singles: mut data }: StoredValues) -> Result<Self, Self::Error> {
        data.extend(halves.into_iter().map(|bytes| f16::from_le_bytes(bytes).to_f32()));
        let fills_shape = element_count(&shape) == Some(data.len());
        fills_shape.then(|| Self(Tensor::new(shape, data))).ok_or("the numbers do not fill their shape")
    }
}
