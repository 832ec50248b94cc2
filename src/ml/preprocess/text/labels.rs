//! Labels tokens, and groups them into words.
//!
//! A label comes from the text that the token was cut from. It does not come from the vocabulary, whose spellings
//! (`Ġ`, `##`, `çĮ«`) few can read.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use crate::base::labels::{CharacterPart, label_with_parts, make_visible, without_leading_space};
use crate::data::token::{Token, TokenKind};

/// How byte-level and SentencePiece vocabularies spell a space.
pub const SPACE_MARKS: [char; 2] = ['Ġ', '▁'];

/// A token as the tokenizer gives it, before it has a label.
pub struct RawToken {
    pub id: u32,
    pub kind: TokenKind,
    /// The token as the vocabulary spells it.
    pub spelling: String,
    /// Which text of a pair it came from: 0 or 1.
    pub sequence_id: usize,
    /// Its bytes in that text. Tokens that split one character all have the offsets of the whole character.
    pub offsets: Range<usize>,
}

/// The bytes of its text that a token's label shows. It is `None` for a special token, and for a bare space mark.
type SourceRange = Option<Range<usize>>;

/// Labels the tokens of a pair of texts, of which the second may be empty. A word's first token also gets the word.
pub fn label_tokens(texts: [&str; 2], raw_tokens: &[RawToken]) -> Vec<Token> {
    let sources: Vec<_> = raw_tokens.iter().map(|raw| source_range(texts[raw.sequence_id], raw)).collect();

    // For each character, by its sequence id and byte offset, the indices of the tokens that hold a part of it.
    let mut tokens_of_character: HashMap<(usize, usize), Vec<usize>> = HashMap::new();
    for (index, raw) in raw_tokens.iter().enumerate() {
        for (offset, _) in characters(texts[raw.sequence_id], &sources[index]) {
            tokens_of_character.entry((raw.sequence_id, offset)).or_default().push(index);
        }
    }

    let mut tokens = Vec::with_capacity(raw_tokens.len());
    for (index, raw) in raw_tokens.iter().enumerate() {
        let label = if sources[index].is_some() {
            let parts = characters(texts[raw.sequence_id], &sources[index]).map(|(offset, character)| {
                let sharing_tokens = &tokens_of_character[&(raw.sequence_id, offset)];
                let part = sharing_tokens.partition_point(|&other| other <= index);
                CharacterPart { character, part, parts: sharing_tokens.len() }
            });
            label_with_parts(&parts.collect::<Vec<_>>())
        } else if raw.kind == TokenKind::Text {
            make_visible(&raw.spelling.replace(SPACE_MARKS, " "))
        } else {
            raw.spelling.clone()
        };
        tokens.push(Token { id: raw.id, label, kind: raw.kind, word: None });
    }

    for word in word_ranges(texts, raw_tokens, &sources) {
        let text = texts[raw_tokens[word.start].sequence_id];
        let first_token = &mut tokens[word.start];
        let word_bytes = sources[word].iter().flatten().cloned().reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));
        first_token.word = Some(match word_bytes {
            Some(bytes) => make_visible(&text[bytes]),
            None => first_token.label.clone(),
        });
    }
    tokens
}

/// Widens a token's offsets to whole characters, and leaves out the space that leads it.
fn source_range(text: &str, raw: &RawToken) -> SourceRange {
    let end = (raw.offsets.end..text.len()).find(|&at| text.is_char_boundary(at)).unwrap_or(text.len());
    let start = (0..=raw.offsets.start.min(end)).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
    let source = &text[start..end];
    // A space that the tokenizer put in by itself has the offsets of the character after it, which is not its label.
    let is_bare_space = raw.spelling.chars().all(|letter| SPACE_MARKS.contains(&letter)) && source != raw.spelling;
    if is_bare_space || source.is_empty() || matches!(raw.kind, TokenKind::Special | TokenKind::Mask) {
        return None;
    }
    Some(end - without_leading_space(source).len()..end)
}

/// Each character of `source`, with its byte offset in `text`.
fn characters<'a>(text: &'a str, source: &SourceRange) -> impl Iterator<Item = (usize, char)> + use<'a> {
    let bytes = source.clone().unwrap_or_default();
    text[bytes.clone()].char_indices().map(move |(offset, character)| (bytes.start + offset, character))
}

/// The tokens of each word, by Unicode's word boundaries, which keep "didn't" whole and separate Chinese characters.
fn word_ranges(texts: [&str; 2], raw_tokens: &[RawToken], sources: &[SourceRange]) -> Vec<Range<usize>> {
    let boundaries = texts.map(|text| text.split_word_bound_indices().map(|(at, _)| at).collect::<HashSet<_>>());
    let continues_word = |index: usize| {
        let previous = &raw_tokens[index - 1];
        let current = &raw_tokens[index];
        let Some(source) = &sources[index] else { return false };
        if previous.sequence_id != current.sequence_id {
            return false;
        }
        match &sources[index - 1] {
            Some(previous_source) => {
                let shares_a_character = source.start < previous_source.end;
                shares_a_character || !boundaries[current.sequence_id].contains(&source.start)
            }
            // A bare space belongs to the word after it, unless that word begins with a space of its own.
            None => {
                let follows_bare_space = previous.kind == TokenKind::Text;
                let is_blank = texts[current.sequence_id][source.clone()].trim().is_empty();
                follows_bare_space && !is_blank && !current.spelling.starts_with(SPACE_MARKS)
            }
        }
    };
    let mut words: Vec<Range<usize>> = Vec::new();
    for index in 0..raw_tokens.len() {
        match words.last_mut() {
            Some(word) if continues_word(index) => word.end = index + 1,
            _ => words.push(index..index + 1),
        }
    }
    words
}
