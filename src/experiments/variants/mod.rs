//! The family of attention mechanisms, each on the same input.

#[cfg(feature = "compute")]
mod compute;

use serde::{Deserialize, Serialize};

use super::{Agreement, experiment};
use crate::base::tensor::Tensor;
use crate::data::analysis::masked_matrix::MaskedMatrix;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Variant {
    Global,
    Luong,
    Sliding,
    Swin,
    Hard,
    Reformer,
    Linformer,
    Linear,
    Mixer,
    Grouped,
    Online,
}

/// Every variant's settings. Each reads its own.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct VariantSettings {
    pub reach: usize,
    pub shift: usize,
    pub draws: usize,
    pub buckets: usize,
    pub rounds: usize,
    /// Linformer's, and the width of Mixer's hidden layer.
    pub rank: usize,
    pub groups: usize,
    pub block: usize,
}

impl VariantSettings {
    pub const USUAL: Self =
        Self { reach: 6, shift: 2, draws: 4, buckets: 4, rounds: 1, rank: 16, groups: 2, block: 16 };
    /// Of Swin.
    pub const WINDOW: usize = 4;
    /// Of grouped queries.
    pub const HEADS: usize = 4;
}

/// The tokens are a picture's patches, on a square grid.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct VariantComparison {
    pub picture: Tensor,
    pub variant: Variant,
    pub tuning: VariantSettings,
}

impl VariantComparison {
    pub const SIDE: usize = 8;
    pub const TOKENS: usize = Self::SIDE * Self::SIDE;
}

#[derive(Serialize, Deserialize)]
pub struct VariantComparisonResult {
    /// `[n, n]`: what the variant multiplies the values by, and what full softmax attention does.
    pub matrix: MaskedMatrix,
    pub softmax: Tensor,
    /// Of the two outputs.
    pub agreement: Agreement,
    /// The distance between the outputs, as a share of the length of softmax's.
    pub error: f32,
    /// Of hard attention, for 1, 2, 4… draws: the mean squared error, and what its formula predicts.
    pub convergence: Vec<[f32; 2]>,
}

experiment!(VariantComparison => VariantComparisonResult);

/// The milliseconds that one head of a variant takes at each of `LENGTHS`.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct VariantTiming {
    pub variant: Variant,
    /// Tells one measurement from the next.
    pub attempt: u64,
}

impl VariantTiming {
    pub const LENGTHS: [usize; 6] = [64, 128, 256, 512, 1024, 2048];
    /// A slow device stops at the length that takes this many milliseconds.
    const LONGEST: f64 = 120.0;

    pub fn is_over(times: &[f64]) -> bool {
        times.len() == Self::LENGTHS.len() || (times.len() > 1 && times[times.len() - 1] > Self::LONGEST)
    }
}

experiment!(VariantTiming => Vec<f64>, |_, times| VariantTiming::is_over(times));
