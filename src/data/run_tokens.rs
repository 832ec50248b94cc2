//! The tokens of a run, which label the axes of its attention maps.

use serde::{Deserialize, Serialize};

use super::model_info::AttentionKind;
use super::patch_grid::PatchGrid;
use super::token::{Token, image_token_range};

/// What a run's maps have on their axes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RunTokens {
    /// The input's tokens. There are none for a model that reads only an image.
    pub tokens: Vec<Token>,
    /// The decoder's tokens. There are none unless the model has a separate decoder of text.
    pub decoder_tokens: Vec<Token>,
    /// The patches of an image. In a vision-language model, they are the vision encoder's.
    pub grid: Option<PatchGrid>,
}

impl RunTokens {
    /// The patches that are the keys of this kind of attention, if patches are.
    pub fn grid_of(&self, kind: AttentionKind) -> Option<PatchGrid> {
        self.grid.filter(|_| kind == AttentionKind::Vision || self.tokens.is_empty())
    }

    /// How a vision-language model's image tokens lie on the image. Each stands for a square of patches.
    pub fn image_token_grid(&self) -> Option<PatchGrid> {
        let side = image_token_range(&self.tokens)?.len().isqrt();
        self.grid.map(|grid| PatchGrid { rows: side, columns: side, stride: grid.stride * grid.rows / side, ..grid })
    }
}
