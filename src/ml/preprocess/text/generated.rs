//! Labels for the tokens that a model predicts or generates. They have no source text, so one is decoded for them.

use std::ops::Range;

use super::Tokenizer;
use super::labels::{Piece, SPACE_MARKS, label_pieces};
use crate::base::labels::{byte_of, make_visible, sentence_piece_bytes};
use crate::data::token::Token;

/// In UTF-8. So it is also the most tokens that one character is split over.
const MOST_BYTES_PER_CHARACTER: usize = 4;

impl Tokenizer {
    /// For a predicted token by itself. Part of a character is shown as its bytes.
    pub fn label(&self, id: u32) -> String {
        match self.decoded(&[id]) {
            text if text.contains(char::REPLACEMENT_CHARACTER) => make_visible(&readable(&self.bytes(id)).0),
            text if text.is_empty() => make_visible(&self.spelling(id).replace(SPACE_MARKS, " ")),
            text => make_visible(&text),
        }
    }

    /// The token that would follow those `before`, and may complete a character that they began.
    pub fn token<'a>(&self, id: u32, before: impl IntoIterator<Item = &'a Token>) -> Token {
        let ids: Vec<u32> = before.into_iter().map(|token| token.id).chain([id]).collect();
        let near = &ids[ids.len().saturating_sub(MOST_BYTES_PER_CHARACTER)..];
        self.tokens(near).pop().expect("each id has a token")
    }

    /// Labelled and grouped into words as their text would be if it were typed.
    pub fn tokens(&self, ids: &[u32]) -> Vec<Token> {
        let mut bytes = Vec::new();
        let mut ranges: Vec<Range<usize>> = Vec::new();
        for &id in ids {
            let start = bytes.len();
            bytes.extend(self.bytes(id));
            ranges.push(start..bytes.len());
        }
        let (text, offsets) = readable(&bytes);
        let pieces = ids.iter().zip(ranges).map(|(&id, range)| Piece {
            id,
            kind: self.kind(id),
            spelling: self.spelling(id),
            sentence: 0,
            bytes: offsets[range.start]..offsets[range.end],
        });
        label_pieces([&text, ""], &pieces.collect::<Vec<_>>())
    }

    /// What these tokens add to a text, with any space that leads them. Bytes that make no character become U+FFFD.
    pub fn text(&self, ids: &[u32]) -> String {
        let bytes: Vec<u8> = ids.iter().flat_map(|&id| self.bytes(id)).collect();
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// Whether their text stops inside a character, which further tokens may complete.
    pub fn ends_inside_character(&self, ids: &[u32]) -> bool {
        let near = &ids[ids.len().saturating_sub(MOST_BYTES_PER_CHARACTER)..];
        let bytes: Vec<u8> = near.iter().flat_map(|&id| self.bytes(id)).collect();
        let rest = bytes.utf8_chunks().last().map_or(&[][..], |chunk| chunk.invalid());
        std::str::from_utf8(rest).is_err_and(|error| error.error_len().is_none())
    }

    /// What a token adds to the middle of a text.
    fn bytes(&self, id: u32) -> Vec<u8> {
        let alone = self.decoded(&[id]);
        if alone.contains(char::REPLACEMENT_CHARACTER) {
            return spelled_bytes(&self.spelling(id)).unwrap_or(alone.into_bytes());
        }
        // Decoders treat a text's first token apart, as by dropping its space, so the second of two copies is read.
        let twice = self.decoded(&[id, id]);
        twice.strip_prefix(&alone).unwrap_or(&alone).into()
    }

    fn decoded(&self, ids: &[u32]) -> String {
        self.inner.decode(ids, false).unwrap_or_default()
    }
}

/// The bytes behind SentencePiece's `<0xE5>`, or behind a byte-level spelling such as `åĮ`.
fn spelled_bytes(spelling: &str) -> Option<Vec<u8>> {
    let is_one_byte = spelling.starts_with("<0x");
    if is_one_byte { Some(sentence_piece_bytes(spelling)) } else { spelling.chars().map(byte_of).collect() }
}

/// The text, with `<0xE5>` for a byte that is in no whole character, and the offset in it of each byte and of the end.
fn readable(bytes: &[u8]) -> (String, Vec<usize>) {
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
    (text, offsets)
}
