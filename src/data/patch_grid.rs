//! How an image is cut into the patches that are its tokens.

use serde::{Deserialize, Serialize};

use super::token::{Token, TokenKind};
use crate::t;

/// The resolution at which a model is given an image.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ImageSize {
    /// The size that the checkpoint's preprocessor states.
    #[default]
    Full,
    /// Half of that width and height, for a model that allows it.
    Small,
}

/// The layout of an image's tokens: some leading ones, and then the patches row by row.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PatchGrid {
    pub rows: usize,
    pub columns: usize,
    /// The number of tokens before the patches: the class token, and then any registers.
    pub leading: usize,
    /// Left, top, right and bottom of what the patches cover, in the image's pixels.
    pub frame: [f32; 4],
    /// The image's width and height.
    pub image: [usize; 2],
    /// The width and height that the model is given.
    pub input: [usize; 2],
    /// The distance from one patch to the next, in the pixels that the model is given.
    pub stride: usize,
}

impl PatchGrid {
    pub fn token_count(&self) -> usize {
        self.leading + self.rows * self.columns
    }

    /// Whether a grid that came from a file is valid for maps with this many keys.
    pub fn fits(&self, keys: usize) -> bool {
        let [left, top, right, bottom] = self.frame;
        let patches = self.rows.checked_mul(self.columns).filter(|&patches| patches > 0);
        patches.and_then(|patches| patches.checked_add(self.leading)) == Some(keys)
            && !self.image.contains(&0)
            && left < right
            && top < bottom
    }

    /// A labelled token for the class token, each register and each patch.
    pub fn labels(&self) -> Vec<Token> {
        let token = |index: usize| match (index, self.row_and_column(index)) {
            (_, Some([row, column])) => {
                Token::whole_word(index, t!("patch", row = row, column = column), TokenKind::Text)
            }
            (0, _) => Token::whole_word(index, "[CLS]".into(), TokenKind::Special),
            _ => Token::whole_word(index, format!("[REG{}]", index - 1), TokenKind::Special),
        };
        (0..self.token_count()).map(token).collect()
    }

    /// The row and column of a token that is a patch.
    pub fn row_and_column(&self, token: usize) -> Option<[usize; 2]> {
        token.checked_sub(self.leading).map(|patch| [patch / self.columns, patch % self.columns])
    }
}
