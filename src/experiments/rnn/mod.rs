//! Attention beside recurrence.

#[cfg(feature = "compute")]
mod compute;
#[cfg(feature = "compute")]
mod recall;
#[cfg(feature = "compute")]
mod timing;

use serde::{Deserialize, Serialize};

use super::words::Qkv;
use super::{Agreement, experiment};
use crate::base::tensor::Tensor;
use crate::data::analysis::masked_matrix::MaskedMatrix;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Similarity {
    /// `exp(q·k / √d)`
    Exponential,
    /// `q·k`
    Dot,
    /// `φ(q)·φ(k)`
    Features,
}

/// Every query against every key.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SimilarityMatrix {
    pub inputs: Qkv,
    pub similarity: Similarity,
}

#[derive(Serialize, Deserialize)]
pub struct SimilarityMatrixResult {
    /// After the feature map, if there is one.
    pub queries: Tensor,
    pub keys: Tensor,
    pub similarities: Tensor,
}

experiment!(SimilarityMatrix => SimilarityMatrixResult);

/// `(φ(Q) φ(K)ᵀ) V` against `φ(Q) (φ(K)ᵀ V)`, on random inputs.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Associativity {
    pub tokens: usize,
    pub width: usize,
}

experiment!(Associativity => Agreement);

/// Linear attention in its three forms. Only the parallel one heeds `softmax` and `causal`.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct LinearAttentionForms {
    pub inputs: Qkv,
    pub chunk: usize,
    pub softmax: bool,
    pub causal: bool,
}

#[derive(Serialize, Deserialize)]
pub struct LinearAttentionFormsResult {
    pub weights: MaskedMatrix,
    /// `[n, dv]`
    pub parallel: Tensor,
    pub recurrent: Tensor,
    pub chunked: Tensor,
    /// After each token: `S` with `z` as its last column, `[d, dv + 1]`.
    pub states: Vec<Tensor>,
}

experiment!(LinearAttentionForms => LinearAttentionFormsResult);

/// The cost of one more token, measured at each of `LENGTHS`.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct DecodingCost {
    /// Tells one measurement from the next.
    pub attempt: u64,
}

impl DecodingCost {
    pub const LENGTHS: [usize; 9] = [16, 32, 64, 128, 256, 512, 1024, 2048, 4096];
    pub const HEADS: usize = 8;
    pub const WIDTH: usize = 32;
}

/// Softmax with a key-value cache, then the recurrence.
#[derive(Clone, Serialize, Deserialize)]
pub struct TokenCost {
    pub milliseconds: [f64; 2],
    pub bytes: [usize; 2],
}

experiment!(DecodingCost => Vec<TokenCost>, |_, found| found.len() == DecodingCost::LENGTHS.len());

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum UpdateRule {
    Sum,
    /// RetNet
    Decay,
    /// Mamba-2
    Gate,
    /// GLA
    RowGates,
    Delta,
}

/// Writes key-value pairs into a state, and then asks for each key.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct AssociativeRecall {
    pub pairs: usize,
    /// Before the questions, every second key is written again with a new value.
    pub rewrites: bool,
    pub rule: UpdateRule,
    /// How hard the rule forgets, from 0 to 1.
    pub strength: f32,
}

impl AssociativeRecall {
    pub const WIDTH: usize = 16;
    pub const MAX_PAIRS: usize = 40;
}

#[derive(Serialize, Deserialize)]
pub struct AssociativeRecallResult {
    /// `[pairs, dv]`: each key's latest value, and the answers from the state and from a key-value cache.
    pub wanted: Tensor,
    pub from_state: Tensor,
    pub from_cache: Tensor,
    pub state: Tensor,
    pub agreement: Agreement,
}

impl AssociativeRecallResult {
    /// Each answer's distance from its value, whose length is 1.
    pub fn errors(&self, answers: &Tensor) -> Vec<f32> {
        let squares = |key: usize| self.wanted.slice(key).iter().zip(answers.slice(key)).map(|(a, b)| (a - b).powi(2));
        (0..answers.rows()).map(|key| squares(key).sum::<f32>().sqrt()).collect()
    }

    pub fn mean_error(&self, answers: &Tensor) -> f32 {
        self.errors(answers).iter().sum::<f32>() / answers.rows() as f32
    }
}

experiment!(AssociativeRecall => AssociativeRecallResult);

/// The mean error of a cache and of a plain sum, for each of these numbers of pairs.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct RecallCapacity(pub Vec<usize>);

experiment!(RecallCapacity => Vec<[f32; 2]>);
