//! A conversation with a model that has a chat template.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::token::{Token, TokenKind};
use crate::base::tensor::Tensor;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    System,
    User,
    Assistant,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChatMessage {
    pub role: Role,
    pub content: String,
}

impl ChatMessage {
    pub fn user(content: &str) -> Self {
        Self { role: Role::User, content: content.to_owned() }
    }
}

/// The tokens that one message became. The tokens between two turns are the template's own, or an image's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Turn {
    pub role: Role,
    pub tokens: Range<usize>,
}

/// A conversation as the model has it, with as much of the reply as has been generated.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Transcript {
    pub tokens: Vec<Token>,
    /// For each token, whether it begins with a space that its label leaves out.
    pub has_space_before: Vec<bool>,
    /// What each token adds to the text. That is nothing if it stops inside a character.
    pub texts: Vec<String>,
    /// The messages, in order. The reply is not among them.
    pub turns: Vec<Turn>,
    pub reply: Range<usize>,
    pub reply_text: String,
}

impl Transcript {
    /// Who wrote a token: `Special` for the template, `Image` for the image, and `Text` for a message or the reply.
    pub fn source_of(&self, position: usize) -> TokenKind {
        let is_said = self.reply.contains(&position) || self.turns.iter().any(|turn| turn.tokens.contains(&position));
        match self.tokens[position].kind {
            kind @ (TokenKind::Special | TokenKind::Image) if !is_said => kind,
            _ => TokenKind::Text,
        }
    }

    /// The tokens of the reply's last word that is not punctuation, or else the last token.
    pub fn last_word(&self) -> Range<usize> {
        let is_word =
            |&at: &usize| self.tokens[at].word.as_ref().is_some_and(|word| word.contains(char::is_alphanumeric));
        let start = self.reply.clone().rfind(is_word).unwrap_or(self.tokens.len() - 1);
        start..start + 1 + self.tokens[start + 1..].iter().take_while(|token| token.word.is_none()).count()
    }
}

/// What the worker tells the chat page as a reply grows.
#[derive(Default, Serialize, Deserialize)]
pub struct ChatUpdate {
    pub transcript: Transcript,
    /// `[layers, heads, keys]`: the attention weights of the reply's latest token.
    pub weights: Option<Tensor>,
}
