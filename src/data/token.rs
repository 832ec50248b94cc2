//! Tokens as the page shows them.

use std::ops::Range;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TokenKind {
    Text,
    /// Text that the model's vocabulary lacks.
    Unknown,
    Mask,
    /// A marker such as `[CLS]`, or any token that a chat template wrote.
    Special,
    /// A part of an image, in a vision-language model's sequence.
    Image,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Token {
    pub id: u32,
    /// The token's part of the source text, with invisible characters made visible.
    pub label: String,
    pub kind: TokenKind,
    /// The label of the whole word, on its first token. `None` on a token that continues a word.
    pub word: Option<String>,
}

impl Token {
    /// A token that is a whole word by itself.
    pub fn whole_word(id: usize, label: String, kind: TokenKind) -> Self {
        Self { id: id as u32, word: Some(label.clone()), label, kind }
    }
}

/// Where an image lies in a sequence, if it has one.
pub fn image_token_range(tokens: &[Token]) -> Option<Range<usize>> {
    let is_image = |token: &Token| token.kind == TokenKind::Image;
    Some(tokens.iter().position(is_image)?..tokens.iter().rposition(is_image)? + 1)
}

/// The tokens that a model has generated after its prompt, or after its decoder's given text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Continuation {
    pub tokens: Vec<Token>,
    /// The label of the prompt's last word, if the first generated tokens continue that word.
    pub joined_word: Option<String>,
    /// The tokens as plain text, with any space that separates them from the prompt.
    pub text: String,
    /// Whether the last tokens are an incomplete character. They are labelled as bytes until further ones complete it.
    pub ends_inside_character: bool,
}
