//! Labels come from the source text, not from the vocabulary, whose spellings (`Ġ`, `##`, `çĮ«`) few can read.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use crate::base::labels::{CharacterPart, label_with_parts, make_visible, without_leading_space};
use crate::data::token::{Token, TokenKind};

/// How byte-level and SentencePiece vocabularies spell a space.
pub const SPACE_MARKS: [char; 2] = ['Ġ', '▁'];

pub struct Piece {
    pub id: u32,
    pub kind: TokenKind,
    pub spelling: String,
    /// 0 or 1.
    pub sentence: usize,
    /// Where it came from. Pieces of one character all have that character's range.
    pub bytes: Range<usize>,
}

pub fn label_pieces(texts: [&str; 2], pieces: &[Piece]) -> Vec<Token> {
    let sources: Vec<_> = pieces.iter().map(|piece| source_of(texts[piece.sentence], piece)).collect();

    // For each character, the pieces that hold part of it.
    let mut holders: HashMap<(usize, usize), Vec<usize>> = HashMap::new();
    for (index, (piece, source)) in pieces.iter().zip(&sources).enumerate() {
        for (at, _) in characters(texts[piece.sentence], source) {
            holders.entry((piece.sentence, at)).or_default().push(index);
        }
    }

    let mut tokens: Vec<_> = (pieces.iter().zip(&sources).enumerate())
        .map(|(index, (piece, source))| {
            let label = match (source, piece.kind) {
                (None, TokenKind::Text) => make_visible(&piece.spelling.replace(SPACE_MARKS, " ")),
                (None, _) => piece.spelling.clone(),
                (Some(_), _) => {
                    let parts = characters(texts[piece.sentence], source).map(|(at, character)| {
                        let holders = &holders[&(piece.sentence, at)];
                        let part = holders.partition_point(|&holder| holder <= index);
                        CharacterPart { character, part, parts: holders.len() }
                    });
                    label_with_parts(&parts.collect::<Vec<_>>())
                }
            };
            Token { id: piece.id, label, kind: piece.kind, word: None }
        })
        .collect();

    for word in words(texts, pieces, &sources) {
        let covered =
            sources[word.clone()].iter().flatten().cloned().reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));
        let first = &mut tokens[word.start];
        first.word =
            Some(covered.map_or(first.label.clone(), |bytes| make_visible(&texts[pieces[word.start].sentence][bytes])));
    }
    tokens
}

/// The text that a piece stands for, less the space that leads it. `None` for markers and bare spaces.
fn source_of(text: &str, piece: &Piece) -> Option<Range<usize>> {
    let end = (piece.bytes.end..text.len()).find(|&at| text.is_char_boundary(at)).unwrap_or(text.len());
    let start = (0..=piece.bytes.start.min(end)).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
    let slice = &text[start..end];
    // A space that the tokenizer put in itself is given the range of the character after it.
    let bare_space = piece.spelling.chars().all(|letter| SPACE_MARKS.contains(&letter)) && slice != piece.spelling;
    if bare_space || slice.is_empty() || matches!(piece.kind, TokenKind::Special | TokenKind::Mask) {
        return None;
    }
    Some(end - without_leading_space(slice).len()..end)
}

fn characters<'a>(text: &'a str, source: &Option<Range<usize>>) -> impl Iterator<Item = (usize, char)> + use<'a> {
    let bytes = source.clone().unwrap_or_default();
    text[bytes.clone()].char_indices().map(move |(offset, character)| (bytes.start + offset, character))
}

/// Groups pieces by Unicode's word boundaries, which keep "didn't" whole and part Chinese characters.
fn words(texts: [&str; 2], pieces: &[Piece], sources: &[Option<Range<usize>>]) -> Vec<Range<usize>> {
    let boundaries = texts.map(|text| text.split_word_bound_indices().map(|(at, _)| at).collect::<HashSet<_>>());
    let continues = |index: usize| {
        let before = &pieces[index - 1];
        let piece = &pieces[index];
        before.sentence == piece.sentence
            && match (&sources[index - 1], &sources[index]) {
                (Some(last), Some(own)) => own.start < last.end || !boundaries[piece.sentence].contains(&own.start),
                // A bare space belongs to the word that it leads, unless that word brings its own.
                (None, Some(own)) => {
                    let is_blank = texts[piece.sentence][own.clone()].trim().is_empty();
                    before.kind == TokenKind::Text && !is_blank && !piece.spelling.starts_with(SPACE_MARKS)
                }
                (_, None) => false,
            }
    };
    let starts: Vec<_> =
        (0..pieces.len()).filter(|&index| index == 0 || !continues(index)).chain([pieces.len()]).collect();
    starts.windows(2).map(|pair| pair[0]..pair[1]).collect()
}
