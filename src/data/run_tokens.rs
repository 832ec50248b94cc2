//! The tokens of a run, which label the axes of its attention maps.

use serde::{Deserialize, Serialize};

use super::patch_grid::PatchGrid;
use super::token::Token;

/// What a run's maps have on their axes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RunTokens {
    /// The input's tokens. There are none for an image.
    pub tokens: Vec<Token>,
    /// The decoder's tokens. There are none unless the model has a separate decoder of text.
    pub decoder_tokens: Vec<Token>,
    /// The patches of an image.
    pub grid: Option<PatchGrid>,
}
