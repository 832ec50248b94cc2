//! The experiments that set attention beside recurrence. `φ` is the feature map of linear attention, `elu + 1`.

#[cfg(feature = "compute")]
mod compute;
#[cfg(feature = "compute")]
mod decoding_cost;
#[cfg(feature = "compute")]
mod recall;

use serde::{Deserialize, Serialize};

use super::Agreement;
use super::words::Qkv;
use crate::base::tensor::Tensor;
use crate::data::analysis::masked_matrix::MaskedMatrix;

/// A way to measure how well a query matches a key.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Similarity {
    /// `exp(q·k / √d)`
    Exponential,
    /// `q·k`
    Dot,
    /// `φ(q)·φ(k)`
    FeatureMap,
}

/// Computes the similarity of every query with every key.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SimilarityMatrix {
    pub inputs: Qkv,
    pub similarity: Similarity,
}

/// The result of a `SimilarityMatrix`.
#[derive(Serialize, Deserialize)]
pub struct SimilarityMatrixResult {
    /// `[n, d]`, after the feature map if there is one.
    pub queries: Tensor,
    /// `[n, d]`, after the feature map if there is one.
    pub keys: Tensor,
    /// `[n, n]`
    pub similarities: Tensor,
}

/// Gives the `Agreement` of `(φ(Q) φ(K)ᵀ) V` with `φ(Q) (φ(K)ᵀ V)`, on random inputs of shape `[tokens, d_head]`.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Associativity {
    pub tokens: usize,
    pub d_head: usize,
}

/// Computes causal linear attention in its parallel, recurrent and chunked forms.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct LinearAttentionForms {
    pub inputs: Qkv,
    /// The number of tokens in a chunk.
    pub chunk_size: usize,
    /// A deliberate fault: softmax attention takes the parallel form's place.
    pub uses_softmax: bool,
    /// Whether the parallel form has its causal mask. The other forms cannot help being causal.
    pub is_causal: bool,
}

/// The three forms' outputs, which are each `[n, dv]`, with what the figure shows of their insides.
#[derive(Serialize, Deserialize)]
pub struct LinearAttentionFormsResult {
    /// The parallel form's attention weights: `[n, n]`.
    pub weights: MaskedMatrix,
    pub parallel: Tensor,
    pub recurrent: Tensor,
    pub chunked: Tensor,
    /// The state `S` after each token, with the normaliser `z` as its last column: `[d, dv + 1]`.
    pub states: Vec<Tensor>,
}

/// Measures the cost of decoding one more token, and gives a `TokenCost` for each of `LENGTHS`.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct DecodingCost {
    /// A new number asks for a new measurement.
    pub attempt: u64,
}

impl DecodingCost {
    /// The lengths of context, in tokens.
    pub const LENGTHS: [usize; 9] = [16, 32, 64, 128, 256, 512, 1024, 2048, 4096];
    pub const HEADS: usize = 8;
    /// The dimension of each head.
    pub const D_HEAD: usize = 32;
}

/// The time and the memory for one token. Each pair is for softmax with a KV cache, and then for the recurrence.
#[derive(Clone, Serialize, Deserialize)]
pub struct TokenCost {
    pub milliseconds: [f64; 2],
    pub bytes: [usize; 2],
}

/// How a recurrence changes its state when it writes a key and a value.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum UpdateRule {
    /// Adds to the state and forgets nothing, as plain linear attention does.
    Sum,
    /// The whole state fades at a fixed rate, as in RetNet.
    Decay,
    /// Each token has one gate for the whole state, as in Mamba-2.
    Gate,
    /// Each token has a gate for each row of the state, as in GLA.
    RowGates,
    /// Replaces the key's old value with the new one, as in DeltaNet.
    Delta,
}

/// Writes key-value pairs into a state, and then queries it with each key.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct AssociativeRecall {
    pub pairs: usize,
    /// Whether every second key is written again, with a new value, before the queries.
    pub rewrites: bool,
    pub rule: UpdateRule,
    /// How hard the rule forgets, from 0 to 1.
    pub strength: f32,
}

impl AssociativeRecall {
    /// The dimension of a key, which is the number of the state's rows.
    pub const KEY_DIMENSION: usize = 16;
    pub const MAX_PAIRS: usize = 40;
}

/// The answers to an `AssociativeRecall`. The first three tensors are `[pairs, dv]`.
#[derive(Serialize, Deserialize)]
pub struct AssociativeRecallResult {
    /// Each key's latest value, which is the right answer.
    pub targets: Tensor,
    /// The recurrence's answers.
    pub from_state: Tensor,
    /// The answers of softmax attention over a KV cache.
    pub from_kv_cache: Tensor,
    /// The last state: `[KEY_DIMENSION, dv]`.
    pub state: Tensor,
    /// Compares the recurrence's outputs with those of its parallel form.
    pub agreement: Agreement,
}

impl AssociativeRecallResult {
    /// Each answer's distance from the wanted value, whose own length is 1.
    pub fn errors(&self, answers: &Tensor) -> Vec<f32> {
        let distance = |key: usize| {
            let pairs = self.targets.slice(key).iter().zip(answers.slice(key));
            pairs.map(|(wanted, answer)| (wanted - answer).powi(2)).sum::<f32>().sqrt()
        };
        (0..answers.rows()).map(distance).collect()
    }

    pub fn mean_error(&self, answers: &Tensor) -> f32 {
        self.errors(answers).iter().sum::<f32>() / answers.rows() as f32
    }
}

/// For each of these numbers of pairs, gives the mean error of recall from a KV cache, and then from a summed state.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct RecallCapacity(pub Vec<usize>);
