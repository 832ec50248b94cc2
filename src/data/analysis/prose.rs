//! Sets tokens as running prose. A label does not say whether a space came before it, so this works that out.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthChar;

use crate::data::token::{Token, TokenKind};

/// How byte-level and SentencePiece vocabularies, and plain text, spell the space that leads a word.
const SPACE_MARKS: [char; 3] = ['Ġ', '▁', ' '];
const NO_SPACE_BEFORE: &str = ".,;:!?)]}%'’”…-/␣↵⇥␊";
const NO_SPACE_AFTER: &str = "([{$#“‘'-/␣↵⇥␊";
/// A file has no kinds of token, so its special ones are known by their spelling.
const SPECIAL_SPELLINGS: [&str; 4] = ["[CLS]", "[SEP]", "<s>", "</s>"];

pub struct ProseToken {
    pub label: String,
    pub has_space_before: bool,
    pub starts_word: bool,
    pub is_special: bool,
    /// In a conversation, it names who speaks next, and so begins a line.
    pub starts_turn: bool,
}

impl ProseToken {
    pub fn ends_line(&self) -> bool {
        self.label.ends_with(['↵', '␊'])
    }
}

pub struct Prose {
    pub tokens: Vec<ProseToken>,
}

/// Chinese and Japanese have no spaces, and their characters are wide.
fn is_wide(letter: char) -> bool {
    letter.width() == Some(2)
}

impl Prose {
    /// `spellings` are the tokens as a file has them, such as `Ġcat` or `##s`.
    pub fn new(tokens: &[Token], spellings: Option<&[String]>) -> Self {
        let marked = spellings.filter(|all| all.iter().any(|token| token.starts_with(SPACE_MARKS)));
        let mut prose = Vec::new();
        let mut previous = '\n';
        let mut is_in_quotes = false;
        for (index, token) in tokens.iter().enumerate() {
            let word_piece = token.label.strip_prefix("##").filter(|rest| spellings.is_some() && !rest.is_empty());
            let label = word_piece.unwrap_or(&token.label);
            let is_special = token.kind == TokenKind::Special || SPECIAL_SPELLINGS.contains(&label);
            let first = label.chars().next().unwrap_or(' ');
            let joins_previous = match first {
                '"' => is_in_quotes,
                _ => NO_SPACE_BEFORE.contains(first) || is_wide(first),
            };
            let previous_joins =
                NO_SPACE_AFTER.contains(previous) || is_wide(previous) || (previous == '"' && is_in_quotes);
            let has_space_before = match marked {
                _ if index == 0 => false,
                Some(spellings) => spellings[index].starts_with(SPACE_MARKS) && first != '␣',
                None => token.word.is_some() && word_piece.is_none() && !joins_previous && !previous_joins,
            };
            let continues_word = first.is_alphanumeric() && previous.is_alphanumeric() && !is_wide(first);
            let starts_word = has_space_before || !continues_word;
            prose.push(ProseToken {
                label: label.to_owned(),
                has_space_before,
                starts_word,
                is_special,
                starts_turn: false,
            });
            previous = label.chars().last().unwrap_or(' ');
            is_in_quotes ^= label.matches('"').count() % 2 == 1;
        }
        Self { tokens: prose }
    }

    /// The tokens of the word that this token is in.
    pub fn word_at(&self, token: usize) -> Range<usize> {
        let start = self.tokens[..=token].iter().rposition(|token| token.starts_word).unwrap_or(0);
        let length = self.tokens[start + 1..].iter().take_while(|token| !token.starts_word).count() + 1;
        start..start + length
    }

    /// These tokens as plain text, with any space before the first.
    pub fn text(&self, tokens: Range<usize>) -> String {
        let spaced = |token: &ProseToken| format!("{}{}", if token.has_space_before { " " } else { "" }, token.label);
        self.tokens[tokens].iter().map(spaced).collect()
    }

    /// The tokens of each sentence, by Unicode's sentence boundaries, without the special tokens at its ends.
    pub fn sentences(&self) -> Vec<Range<usize>> {
        let mut text = String::new();
        let mut ends = Vec::new();
        for (index, token) in self.tokens.iter().enumerate() {
            let piece = if token.is_special { " ".to_owned() } else { self.text(index..index + 1) };
            text.push_str(&piece.replace('␣', " ").replace(['↵', '␊'], "\n"));
            // A lone space goes with what follows it, as a space inside a token does.
            ends.push(text.len() + usize::from(token.label == "␣"));
        }
        let is_ordinary = |&index: &usize| !self.tokens[index].is_special;
        let tokens_of = |(start, sentence): (usize, &str)| {
            // A token belongs to the sentence in which it ends.
            let [first, after] = [start, start + sentence.len()].map(|byte| ends.partition_point(|&end| end <= byte));
            let ordinary =
                Range { start: (first..after).find(is_ordinary)?, end: (first..after).rfind(is_ordinary)? + 1 };
            (!sentence.trim().is_empty()).then_some(ordinary)
        };
        text.split_sentence_bound_indices().filter_map(tokens_of).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::labels::label_vocabulary_tokens;

    fn of_file(spellings: &str) -> Prose {
        let spellings: Vec<String> = spellings.split(' ').map(str::to_owned).collect();
        let whole = |label: String| Token::whole_word(0, label, TokenKind::Text);
        let tokens: Vec<_> = label_vocabulary_tokens(&spellings).into_iter().map(whole).collect();
        Prose::new(&tokens, Some(&spellings))
    }

    fn text(prose: &Prose) -> String {
        prose.text(0..prose.tokens.len())
    }

    #[test]
    fn each_kind_of_vocabulary_reads_as_prose() {
        assert_eq!(text(&of_file("The Ġlight house Ġ( old ) .")), "The lighthouse (old).");
        assert_eq!(text(&of_file("▁The ▁light house .")), "The lighthouse.");
        assert_eq!(text(&of_file("he said , \" light ##house \" and didn ' t")), "he said, \"lighthouse\" and didn't");
        assert_eq!(text(&of_file("猫 坐 下 。")), "猫坐下。");
    }

    #[test]
    fn a_word_holds_its_pieces_and_not_its_punctuation() {
        let prose = of_file("The Ġlight house . 猫 坐");
        assert_eq!([0, 1, 2, 3].map(|token| prose.word_at(token)), [0..1, 1..3, 1..3, 3..4]);
        assert_eq!(of_file("猫 坐").word_at(0), 0..1);
    }

    #[test]
    fn sentences_leave_out_special_tokens_and_blank_lines() {
        assert_eq!(of_file("[CLS] It cost 3 . Then we left . [SEP]").sentences(), [1..5, 5..9]);
        assert_eq!(of_file("One Ġline Ċ Ċ Two ! ĠThree").sentences(), [0..3, 4..6, 6..7]);
        assert_eq!(of_file("One . Ġ T wo . ĠThree").sentences(), [0..2, 2..6, 6..7]);
    }
}
