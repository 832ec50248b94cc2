//! Tokens as the page shows them.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TokenKind {
    Text,
    /// Text that the model's vocabulary lacks.
    Unknown,
    Mask,
    /// A marker such as `[CLS]`.
    Special,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Token {
    pub id: u32,
    /// Taken from the source text, with invisible characters made visible.
    pub label: String,
    pub kind: TokenKind,
    /// The label of the whole word, on its first token. `None` on a token that continues a word.
    pub word: Option<String>,
}

impl Token {
    /// One that is a word by itself.
    pub fn named(id: usize, label: String, kind: TokenKind) -> Self {
        Self { id: id as u32, word: Some(label.clone()), label, kind }
    }
}

/// What a model has added to its text or its target.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Continuation {
    pub tokens: Vec<Token>,
    /// The label of the last word that was given, if these tokens carry it on.
    pub joined_word: Option<String>,
    /// As plain text, with any space that parts it from the text that was given.
    pub text: String,
    /// The last tokens are then labelled as bytes, until further ones complete the character.
    pub ends_inside_character: bool,
}
