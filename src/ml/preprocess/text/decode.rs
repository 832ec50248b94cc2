//! Turns token ids back into text and labels, for the tokens that a model predicts or generates.
//!
//! Labels are cut from a source text, and these tokens have none, so one is first decoded for them.

use super::Tokenizer;
use super::labels::{RawToken, SPACE_MARKS, label_tokens};
use crate::base::labels::{byte_level_byte, make_visible, sentence_piece_bytes};
use crate::data::token::Token;

/// A character is at most this many bytes of UTF-8, so it is also split over at most this many tokens.
const MAX_BYTES_PER_CHARACTER: usize = 4;

impl Tokenizer {
    /// The label of a predicted token by itself. Part of a character is shown as its bytes.
    pub fn label_of(&self, id: u32) -> String {
        let text = self.decode(&[id]);
        if text.contains(char::REPLACEMENT_CHARACTER) {
            make_visible(&EscapedText::new(&self.token_bytes(id)).text)
        } else if text.is_empty() {
            make_visible(&self.spelling(id).replace(SPACE_MARKS, " "))
        } else {
            make_visible(&text)
        }
    }

    /// The same with any space that leads the token, as `␣`.
    pub fn exact_label(&self, id: u32) -> String {
        let label = self.label_of(id);
        if self.has_hidden_space(id, &label) { format!("␣{label}") } else { label }
    }

    /// Whether a token begins with a space that its label leaves out.
    pub fn has_hidden_space(&self, id: u32, label: &str) -> bool {
        self.token_bytes(id).starts_with(b" ") && !label.starts_with('␣')
    }

    /// The token `id`, labelled as it would be after the tokens `before`, whose last character it may complete.
    pub fn decode_next_token<'a>(&self, id: u32, before: impl IntoIterator<Item = &'a Token>) -> Token {
        let ids: Vec<u32> = before.into_iter().map(|token| token.id).chain([id]).collect();
        self.decode_tokens(ids_of_last_character(&ids)).pop().expect("each id has a token")
    }

    /// The tokens with these ids, labelled and grouped into words as they would be if their text were typed.
    pub fn decode_tokens(&self, ids: &[u32]) -> Vec<Token> {
        let mut bytes = Vec::new();
        let mut byte_ranges = Vec::new();
        for &id in ids {
            let start = bytes.len();
            bytes.extend(self.token_bytes(id));
            byte_ranges.push(start..bytes.len());
        }
        let EscapedText { text, offsets } = EscapedText::new(&bytes);
        let raw_tokens = ids.iter().zip(byte_ranges).map(|(&id, range)| RawToken {
            id,
            kind: self.kind(id),
            spelling: self.spelling(id),
            sequence_id: 0,
            offsets: offsets[range.start]..offsets[range.end],
        });
        label_tokens([&text, ""], &raw_tokens.collect::<Vec<_>>())
    }

    /// What these tokens add to a text, with any space that leads them. Bytes that make no character become U+FFFD.
    pub fn decode_text(&self, ids: &[u32]) -> String {
        String::from_utf8_lossy(&self.joined_bytes(ids)).into_owned()
    }

    /// The same, token by token. One that stops inside a character adds nothing, and leaves its text to the next.
    pub fn decode_each(&self, ids: &[u32]) -> Vec<String> {
        let mut start = 0;
        let mut text_up_to = |end: usize| match self.ends_inside_character(&ids[start..end]) {
            true => String::new(),
            false => self.decode_text(&ids[std::mem::replace(&mut start, end)..end]),
        };
        (1..=ids.len()).map(&mut text_up_to).collect()
    }

    /// Whether the text of these tokens stops inside a character, which further tokens may complete.
    pub fn ends_inside_character(&self, ids: &[u32]) -> bool {
        let bytes = self.joined_bytes(ids_of_last_character(ids));
        let Some(last_chunk) = bytes.utf8_chunks().last() else { return false };
        // An error has no length when the input ran out, rather than when it held a wrong byte.
        std::str::from_utf8(last_chunk.invalid()).is_err_and(|error| error.error_len().is_none())
    }

    fn joined_bytes(&self, ids: &[u32]) -> Vec<u8> {
        ids.iter().flat_map(|&id| self.token_bytes(id)).collect()
    }

    /// The bytes that a token adds in the middle of a text.
    fn token_bytes(&self, id: u32) -> Vec<u8> {
        let alone = self.decode(&[id]);
        if alone.contains(char::REPLACEMENT_CHARACTER) {
            return bytes_of_spelling(&self.spelling(id)).unwrap_or(alone.into_bytes());
        }
        // Decoders treat a text's first token specially, as by dropping its space, so the second of two copies is read.
        let twice = self.decode(&[id, id]);
        twice.strip_prefix(&alone).unwrap_or(&alone).into()
    }

    /// The library's `decode`, with special tokens kept.
    fn decode(&self, ids: &[u32]) -> String {
        self.inner.decode(ids, false).unwrap_or_default()
    }
}

/// Enough of the last ids to hold every byte of the last character.
fn ids_of_last_character(ids: &[u32]) -> &[u32] {
    &ids[ids.len().saturating_sub(MAX_BYTES_PER_CHARACTER)..]
}

/// The bytes behind a byte-fallback token such as `<0xE5>`, or behind a byte-level spelling such as `åĮ`.
fn bytes_of_spelling(spelling: &str) -> Option<Vec<u8>> {
    let is_byte_fallback = spelling.starts_with("<0x");
    if is_byte_fallback {
        Some(sentence_piece_bytes(spelling))
    } else {
        spelling.chars().map(byte_level_byte).collect()
    }
}

/// Bytes read as UTF-8, in which a byte that belongs to no whole character is written as `<0xE5>`.
struct EscapedText {
    text: String,
    /// Where each of the bytes lies in `text`, and then where `text` ends.
    offsets: Vec<usize>,
}

impl EscapedText {
    fn new(bytes: &[u8]) -> Self {
        let mut text = String::new();
        let mut offsets = Vec::new();
        for chunk in bytes.utf8_chunks() {
            offsets.extend(text.len()..text.len() + chunk.valid().len());
            text.push_str(chunk.valid());
            for byte in chunk.invalid() {
                offsets.push(text.len());
                text.push_str(&format!("<0x{byte:02X}>"));
            }
        }
        offsets.push(text.len());
        Self { text, offsets }
    }
}
