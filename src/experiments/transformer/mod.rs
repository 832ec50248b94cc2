//! The experiment on position encodings: which of them ignore where a text starts.

#[cfg(feature = "compute")]
mod compute;

use serde::{Deserialize, Serialize};

use crate::base::tensor::Tensor;

/// A way to tell attention where each token stands.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum PositionScheme {
    /// Sinusoids are added to the embeddings.
    Sinusoidal,
    /// RoPE: queries and keys are rotated by angles that grow with their positions.
    Rope,
    /// ALiBi: each score is lowered in proportion to the key's distance from the query.
    Alibi,
}

/// Runs one causal head on some words, the first of which stands at position `start`.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct PositionShift {
    pub words: Vec<String>,
    pub scheme: PositionScheme,
    pub start: usize,
    /// Which of `HEADS` heads this is. That decides only ALiBi's slope.
    pub head: usize,
}

impl PositionShift {
    pub const HEADS: usize = 8;
}

/// The result of a `PositionShift`. Its three sets of attention weights are each `[n, n]`.
#[derive(Serialize, Deserialize)]
pub struct PositionShiftResult {
    /// The queries of the shifted text, after RoPE if that is used.
    pub queries: Tensor,
    /// The weights when the first word stands at position 0.
    pub unshifted: Tensor,
    /// The weights when the first word stands at `start`.
    pub shifted: Tensor,
    /// The weights with no position encoding at all.
    pub without_positions: Tensor,
    /// ALiBi's slope for this head.
    pub slope: f32,
}
