//! Labels for the tokens that a model predicts or generates, which have no source text.

use super::Tokenizer;
use super::labels::{SPACE_MARKS, make_visible};
use crate::facts::Token;

impl Tokenizer {
    /// For a predicted token, which has no source text.
    pub fn label(&self, id: u32) -> String {
        match self.inner.decode(&[id], false) {
            // Part of a character has no reading of its own.
            Ok(text) if !text.is_empty() && !text.contains(char::REPLACEMENT_CHARACTER) => make_visible(&text),
            _ => make_visible(&self.spelling(id).replace(SPACE_MARKS, " ")),
        }
    }

    /// A generated token. It carries on the word of the one before if no space or mark parts them.
    pub fn token(&self, id: u32, before: Option<&Token>) -> Token {
        let (label, kind) = (self.label(id), self.kind(id));
        let joins = |before: &Token| before.label.ends_with(|letter: char| letter.is_alphanumeric() || letter == '␣');
        let continues = before.is_some_and(joins)
            && label.starts_with(char::is_alphanumeric)
            && !self.spelling(id).starts_with(SPACE_MARKS);
        Token { id, word: (!continues).then(|| label.clone()), label, kind }
    }
}
