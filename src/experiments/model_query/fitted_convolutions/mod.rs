//! A convolution fitted to each trained head on one input, and tested on another.

#[cfg(feature = "compute")]
mod compute;

use serde::{Deserialize, Serialize};

use crate::base::tensor::Tensor;
use crate::data::analysis::offsets::Offsets;
use crate::data::attention_mask::AttentionMask;
use crate::data::head_id::HeadId;
use crate::data::patch_grid::PatchGrid;
use crate::data::run_tokens::RunTokens;

#[cfg(feature = "compute")]
pub(super) use self::compute::fit_and_test;

/// A head's map is kept for up to this many tokens from the start of a text.
pub const MAP_TOKENS: usize = 16;

/// What the kernels are fitted on. They are tested on the query's own input.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum FittingInput {
    Text(String),
    /// A sample photo's name.
    Image(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FittedConvolutions {
    pub layers: Vec<FittedLayer>,
    /// The model as it was trained.
    pub intact: TestResult,
    /// From the head that its convolution explains best to the worst. The list grows as they are measured.
    pub replacements: Vec<Replacement>,
}

impl FittedConvolutions {
    pub fn head_count(&self) -> usize {
        self.layers.iter().map(|layer| layer.explained.len()).sum()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FittedLayer {
    pub mask: AttentionMask,
    /// For each head, as `Offsets::fit` gives it.
    pub kernels: Vec<Vec<f32>>,
    /// For each head, as `Offsets::explained` gives it on the test input.
    pub explained: Vec<f32>,
    /// The heads' own weights on the test input: `[heads, MAP_TOKENS, MAP_TOKENS]` of a text, or the
    /// `[heads, 1, tokens]` of an image's `shown_patch`.
    pub maps: Tensor,
}

/// How a model does on the test input.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TestResult {
    /// A causal model's mean next-token loss. For any other, the cross-entropy of the intact model's prediction.
    pub loss: f32,
    /// The likeliest class, or token at the mask. `None` for a causal model, which predicts at every position.
    pub prediction: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Replacement {
    pub head: HeadId,
    /// The loss with this head alone replaced by its convolution.
    pub loss_alone: f32,
    /// With this head and all those before it in the list replaced.
    pub with_earlier: TestResult,
}

/// The offsets between a run's tokens or patches.
pub fn offsets_of(tokens: &RunTokens, mask: AttentionMask) -> Offsets {
    tokens.grid.map_or_else(|| Offsets::of_text(tokens.tokens.len(), mask), Offsets::of_image)
}

/// The token whose weights are kept for an image: the patch in the middle.
pub fn shown_patch(grid: PatchGrid) -> usize {
    grid.leading + grid.rows / 2 * grid.columns + grid.columns / 2
}
