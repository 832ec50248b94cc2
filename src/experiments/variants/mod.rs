//! The experiments on the variants of attention, which all run on the same input.

#[cfg(feature = "compute")]
mod compute;
#[cfg(feature = "compute")]
mod layer;

use serde::{Deserialize, Serialize};

use super::Agreement;
use crate::base::tensor::Tensor;
use crate::data::analysis::masked_matrix::MaskedMatrix;

/// A way to mix tokens. Each is written in `ml/attention/`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Variant {
    /// Full softmax attention.
    Global,
    /// Luong's local-p, in which each query predicts where its window lies.
    Luong,
    /// A sliding window.
    Sliding,
    /// Shifted square windows.
    Swin,
    /// Hard attention, which samples keys.
    Hard,
    /// Attention within hash buckets.
    Reformer,
    /// Attention to a low-rank projection of the keys and values.
    Linformer,
    /// Linear attention, with no mask.
    Linear,
    /// MLP-Mixer's token mixing.
    Mixer,
    /// Grouped-query attention.
    Grouped,
    /// Online softmax, as in FlashAttention.
    Online,
}

/// The settings of all the variants together. Each variant reads only its own.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct VariantSettings {
    /// The radius of the sliding window and of Luong's, in tokens.
    pub radius: usize,
    /// How far Swin's windows are shifted.
    pub shift: usize,
    /// How many keys each query of hard attention samples.
    pub draws: usize,
    /// The number of Reformer's hash buckets.
    pub buckets: usize,
    /// The number of Reformer's rounds of hashing.
    pub rounds: usize,
    /// The rank of Linformer's projection, and the width of Mixer's hidden layer.
    pub rank: usize,
    /// The number of key-value heads in grouped-query attention.
    pub kv_heads: usize,
    /// How many keys the online softmax takes at a time.
    pub block_size: usize,
}

impl VariantSettings {
    pub const DEFAULT: Self =
        Self { radius: 6, shift: 2, draws: 4, buckets: 4, rounds: 1, rank: 16, kv_heads: 2, block_size: 16 };
    /// The side of Swin's windows.
    pub const SWIN_WINDOW: usize = 4;
    /// The number of query heads in grouped-query attention.
    pub const HEADS: usize = 4;
}

/// Compares a variant with full attention. The tokens are a picture's patches, on a square grid.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct VariantComparison {
    /// `[3, side, side]`
    pub picture: Tensor,
    pub variant: Variant,
    pub settings: VariantSettings,
}

impl VariantComparison {
    /// The number of patches along each side of the grid.
    pub const SIDE: usize = 8;
    pub const TOKENS: usize = Self::SIDE * Self::SIDE;
}

/// The result of a `VariantComparison`.
#[derive(Serialize, Deserialize)]
pub struct VariantComparisonResult {
    /// The `[n, n]` matrix by which the variant in effect multiplies the values.
    pub mixing_matrix: MaskedMatrix,
    /// The `[n, n]` weights of full attention.
    pub full_weights: Tensor,
    /// Compares the variant's output with that of full attention.
    pub agreement: Agreement,
    /// The distance between the two outputs, as a fraction of the length of full attention's.
    pub error: f32,
    /// For hard attention with 1, 2, 4… draws, the mean squared error and the error that theory predicts. It is empty
    /// for the other variants.
    pub convergence: Vec<[f32; 2]>,
}

/// Gives the milliseconds that one head of a variant takes at each of `LENGTHS`.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct VariantTiming {
    pub variant: Variant,
    /// A new number asks for a new measurement.
    pub attempt: u64,
}

impl VariantTiming {
    pub const LENGTHS: [usize; 6] = [64, 128, 256, 512, 1024, 2048];
    /// A slow device stops early, at the length that takes longer than this.
    const MAX_MILLISECONDS: f64 = 120.0;

    /// Whether no more lengths will be timed after these. At least two always are.
    pub fn is_complete(times: &[f64]) -> bool {
        let is_too_slow = times.len() > 1 && times[times.len() - 1] > Self::MAX_MILLISECONDS;
        times.len() == Self::LENGTHS.len() || is_too_slow
    }
}
