//! Non-local blocks and patches. Pictures are `[3, side, side]`, from 0 to 1.

#[cfg(feature = "compute")]
mod compute;

use serde::{Deserialize, Serialize};

use super::experiment;
use crate::base::tensor::Tensor;

/// What one pixel reads: through a stack of 3 × 3 blurs, and through a non-local block.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct NonLocalWeights {
    pub picture: Tensor,
    pub pixel: [usize; 2],
    pub sharpness: f32,
    pub layers: usize,
}

/// Each `[side, side]`.
#[derive(Serialize, Deserialize)]
pub struct NonLocalWeightsResult {
    pub convolved: Tensor,
    /// For each of `Pairwise::ALL`.
    pub weights: Vec<Tensor>,
}

experiment!(NonLocalWeights => NonLocalWeightsResult);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct NonLocalMeans {
    pub picture: Tensor,
    /// Its standard deviation.
    pub noise: f32,
    pub sharpness: f32,
}

// The noisy picture, its 3 × 3 blur, and its non-local mean.
experiment!(NonLocalMeans => [Tensor; 3]);

/// A non-local block's output under each pairwise function, beside one head of self-attention.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct NonLocalEquivalence {
    pub picture: Tensor,
    pub sharpness: f32,
}

#[derive(Serialize, Deserialize)]
pub struct NonLocalEquivalenceResult {
    pub attended: Tensor,
    pub blocks: Vec<Tensor>,
}

experiment!(NonLocalEquivalence => NonLocalEquivalenceResult);
