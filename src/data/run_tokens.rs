//! The tokens of a run, which label the axes of its attention maps.

use serde::{Deserialize, Serialize};

use super::patch_grid::PatchGrid;
use super::token::Token;

/// What a run's maps have on their axes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RunTokens {
    /// Empty for an image.
    pub tokens: Vec<Token>,
    /// Empty unless a decoder reads text.
    pub decoder_tokens: Vec<Token>,
    pub grid: Option<PatchGrid>,
}
