//! How attention learns of positions.

#[cfg(feature = "compute")]
mod compute;

use serde::{Deserialize, Serialize};

use super::experiment;
use crate::base::tensor::Tensor;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum PositionScheme {
    Sinusoidal,
    Rotary,
    Alibi,
}

/// Causal attention among some words, the first of which stands at `start`.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct PositionShift {
    pub words: Vec<String>,
    pub scheme: PositionScheme,
    pub start: usize,
    /// Of `HEADS`. It sets ALiBi's slope.
    pub head: usize,
}

impl PositionShift {
    pub const HEADS: usize = 8;
}

#[derive(Serialize, Deserialize)]
pub struct PositionShiftResult {
    /// As they meet the keys.
    pub queries: Tensor,
    /// `[n, n]`: from position 0, from `start`, and with no positions at all.
    pub unshifted: Tensor,
    pub shifted: Tensor,
    pub plain: Tensor,
    pub slope: f32,
}

experiment!(PositionShift => PositionShiftResult);
