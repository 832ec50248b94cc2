//! Attention beside convolution.

#[cfg(feature = "compute")]
mod compute;

use serde::{Deserialize, Serialize};

use super::{Agreement, experiment};
use crate::base::tensor::Tensor;
use crate::data::analysis::masked_matrix::MaskedMatrix;

/// One kernel over each colour of an image, by sliding it and by attention.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ConvolutionByAttention {
    /// `[3, height, width]`
    pub image: Tensor,
    /// `[size, size]`
    pub kernel: Tensor,
    pub stride: usize,
    pub dilation: usize,
    pub padding: usize,
    pub alpha: f64,
    pub faults: ConstructionFaults,
}

/// Departures from the construction, on the attention side alone.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ConstructionFaults {
    pub removed_head: Option<usize>,
    /// With its new centre.
    pub moved_head: Option<(usize, [f64; 2])>,
    pub absolute: bool,
    pub unpadded: bool,
}

#[derive(Serialize, Deserialize)]
pub struct ConvolutionResult {
    /// `[3, rows, columns]`
    pub direct: Tensor,
    pub attended: Tensor,
    pub heads: Vec<HeadWeights>,
}

#[derive(Serialize, Deserialize)]
pub struct HeadWeights {
    pub tap: usize,
    pub centre: [f64; 2],
    /// `[rows, key rows]` and `[columns, key columns]`. A pixel's weight is its row's times its column's.
    pub factors: [Tensor; 2],
}

experiment!(ConvolutionByAttention => ConvolutionResult);

/// The same, at each of several values of α.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct AlphaSweep {
    pub setup: ConvolutionByAttention,
    pub alphas: Vec<f64>,
}

experiment!(AlphaSweep => Vec<Agreement>);

/// The weight that a head gives to all pixels but its target, on an unbounded grid: `1 − (Σ_m exp(−α m²))⁻²`.
pub fn leak(alpha: f64) -> f64 {
    let others: f64 = (1..=1000).map(|m| 2.0 * (-alpha * f64::from(m * m)).exp()).sum();
    others * (2.0 + others) / (1.0 + others).powi(2)
}

/// One query's weights, `[height, width]`, under the score `−α ‖δ‖² − β ‖colour − query's colour‖²`.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ContentAttention {
    pub image: Tensor,
    pub query: [usize; 2],
    pub alpha: f32,
    pub beta: f32,
}

experiment!(ContentAttention => Tensor);

/// Training nine heads' centres for this many steps.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct CentreTraining {
    /// `[3, side, side]`
    pub image: Tensor,
    pub seed: u64,
    pub steps: usize,
}

impl CentreTraining {
    pub const SIDE: usize = 32;
    pub const STEPS: usize = 400;
}

#[derive(Serialize, Deserialize)]
pub struct CentreTrainingResult {
    /// The centres at the start, and after each step.
    pub trail: Vec<Vec<[f32; 2]>>,
    pub losses: Vec<f32>,
    pub alpha: f64,
}

experiment!(CentreTraining => CentreTrainingResult, |setup, found| found.losses.len() == setup.steps);

/// For each of two sentences, as `[n, d]`: the weights of lightweight and dynamic convolution, and of self-attention.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SequenceConvolutions {
    pub sentences: [Tensor; 2],
    pub taps: usize,
}

experiment!(SequenceConvolutions => Vec<[MaskedMatrix; 3]>);
