//! Both sides of the three walkthroughs' equivalences, in as few numbers as the home page needs to draw them.
//!
//! The page reads them from a recording, so that it need not start the worker. `tests/native/equivalences.rs` computes
//! them with the walkthroughs' own experiments, and checks or rewrites that recording.

use serde::{Deserialize, Serialize};

use super::Agreement;
use crate::base::tensor::Tensor;
use crate::data::analysis::masked_matrix::MaskedMatrix;

/// The sentence of the graph and of the recurrence. Its embeddings and projections are random.
pub const WORDS: [&str; 6] = ["the", "cat", "sat", "on", "my", "mat"];

#[derive(Serialize, Deserialize)]
pub struct Equivalences {
    pub convolution: ConvolutionSides,
    pub message_passing: GraphSides,
    pub recurrence: RecurrenceSides,
}

impl Equivalences {
    pub const RECORDING: &str = "recordings/equivalences.bin";
}

/// A 3 × 3 kernel on a sample photo.
#[derive(Serialize, Deserialize)]
pub struct ConvolutionSides {
    /// Each head's weights on the 3 × 3 pixels around a query.
    pub heads: Vec<MaskedMatrix>,
    /// The pixels of the two outputs, as a `Picture` has them.
    pub by_attention: Vec<[u8; 3]>,
    pub by_sliding: Vec<[u8; 3]>,
    /// Compares the outputs before they were rounded to bytes.
    pub agreement: Agreement,
}

/// One masked head on `WORDS`.
#[derive(Serialize, Deserialize)]
pub struct GraphSides {
    /// The weights of the masked matrix.
    pub weights: MaskedMatrix,
    /// The weights that passing messages gave.
    pub edges: Vec<WeightedEdge>,
    pub agreement: Agreement,
}

#[derive(Serialize, Deserialize)]
pub struct WeightedEdge {
    pub source: usize,
    pub target: usize,
    pub weight: f32,
}

/// Causal linear attention on `WORDS`.
#[derive(Serialize, Deserialize)]
pub struct RecurrenceSides {
    /// The weights of the parallel form.
    pub weights: MaskedMatrix,
    /// The recurrent form's state after each word, without its normaliser: `[d, dv]`.
    pub states: Vec<Tensor>,
    pub agreement: Agreement,
}
