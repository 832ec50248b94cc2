//! Tokenizes a rendered conversation, and tells the messages' tokens from the template's.

use std::ops::Range;

use super::{Encoding, Tokenizer};
use crate::base::error::Result;
use crate::data::chat::{Role, Turn};
use crate::data::token::TokenKind;

/// A rendered conversation.
#[derive(Clone, Debug)]
pub struct ChatPrompt {
    pub text: String,
    /// Where the messages are in the text. `None` if the template changes them in a way that cannot be followed.
    pub spans: Option<Vec<MessageSpan>>,
}

#[derive(Clone, Debug)]
pub struct MessageSpan {
    pub role: Role,
    pub bytes: Range<usize>,
}

impl Tokenizer {
    /// The template's own tokens become `Special`, even those that are ordinary words, such as "assistant".
    pub fn encode_chat(&self, prompt: &ChatPrompt, max_tokens: usize) -> Result<(Encoding, Vec<Turn>)> {
        // The template has written any special tokens itself.
        let encoded = self.encode_with_offsets([&prompt.text, ""], false, max_tokens);
        let (mut encoding, offsets) = encoded.map_err(|mut error| {
            if error.message.key == "error-too-long" {
                error.message.key = "error-conversation-too-long".into();
            }
            error
        })?;
        let Some(spans) = &prompt.spans else { return Ok((encoding, Vec::new())) };

        let mut turns: Vec<Turn> = Vec::new();
        for MessageSpan { role, bytes } in spans {
            let is_inside = |token: &Range<usize>| token.start < bytes.end && bytes.start < token.end;
            let after_previous = turns.last().map_or(0, |turn| turn.tokens.end);
            let Some(first) = (after_previous..offsets.len()).find(|&token| is_inside(&offsets[token])) else {
                continue;
            };
            let count = offsets[first..].iter().take_while(|token| token.start < bytes.end).count();
            turns.push(Turn { role: *role, tokens: first..first + count });
        }
        for (position, token) in encoding.tokens.iter_mut().enumerate() {
            if !turns.iter().any(|turn| turn.tokens.contains(&position)) {
                token.kind = TokenKind::Special;
            }
            // No word runs on from a message into the template, or back.
            if turns.iter().any(|turn| turn.tokens.start == position || turn.tokens.end == position) {
                token.word.get_or_insert_with(|| token.label.clone());
            }
        }
        Ok((encoding, turns))
    }
}
