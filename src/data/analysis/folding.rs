//! Sets a conversation as prose, with each stretch of the template's tokens, and the image's, folded into one.
//!
//! So that the messages then read as text, a lone space or a part of a character is folded into the token after it.

use std::ops::Range;

use super::prose::{Prose, ProseToken};
use crate::base::labels::make_visible;
use crate::base::tensor::Tensor;
use crate::data::chat::{Role, Transcript};
use crate::data::token::TokenKind;
use crate::t;

/// Which of a conversation's tokens each token of its prose stands for.
#[derive(Clone, PartialEq)]
pub struct Folds(Vec<Range<usize>>);

impl Folds {
    /// The image is always folded, since its tokens are drawn on the photo.
    pub fn new(transcript: &Transcript, folds_template: bool) -> Self {
        let mut folds: Vec<Range<usize>> = Vec::new();
        for position in 0..transcript.tokens.len() {
            let source = transcript.source_of(position);
            let joins_previous = match source {
                TokenKind::Image => true,
                TokenKind::Special => folds_template,
                _ => folds_template && position > 0 && matches!(&*transcript.texts[position - 1], "" | " "),
            };
            match folds.last_mut() {
                Some(fold) if joins_previous && transcript.source_of(fold.start) == source => fold.end += 1,
                _ => folds.push(position..position + 1),
            }
        }
        Self(folds)
    }

    /// The folds that hold these tokens.
    pub fn fold(&self, tokens: &Range<usize>) -> Range<usize> {
        self.0.partition_point(|fold| fold.end <= tokens.start)..self.0.partition_point(|fold| fold.start < tokens.end)
    }

    /// The tokens of these folds, of which there must be at least one.
    pub fn unfold(&self, folds: Range<usize>) -> Range<usize> {
        self.0[folds.start].start..self.0[folds.end - 1].end
    }

    /// From `[layers, heads, tokens]` to `[layers, heads, folds]`. Tokens past the weights' end have none.
    pub fn sum(&self, weights: &Tensor) -> Tensor {
        let of_head = |row: &[f32]| {
            let sum = |fold: &Range<usize>| row.iter().take(fold.end).skip(fold.start).sum::<f32>();
            self.0.iter().map(sum).collect::<Vec<_>>()
        };
        let sums = weights.data().chunks_exact(weights.columns()).flat_map(of_head).collect();
        Tensor::new([weights.shape()[0], weights.shape()[1], self.0.len()], sums)
    }

    /// A folded stretch of the template is named after whoever speaks next.
    pub fn prose(&self, transcript: &Transcript, folds_template: bool) -> Prose {
        let mut tokens: Vec<ProseToken> = Vec::new();
        let mut announced_turn = None;
        for fold in &self.0 {
            let token = &transcript.tokens[fold.start];
            let source = transcript.source_of(fold.start);
            let follows_fold = fold.start > 0 && source != transcript.source_of(fold.start - 1);
            let mut prose = ProseToken {
                label: token.label.clone(),
                has_space_before: transcript.has_space_before[fold.start] || (follows_fold && folds_template),
                starts_word: token.word.is_some() || follows_fold,
                is_special: source == TokenKind::Special,
                starts_turn: false,
            };
            if source == TokenKind::Image {
                prose.label = t!("chat-photo");
            } else if source == TokenKind::Special && folds_template {
                let next_turn = transcript.turns.partition_point(|turn| turn.tokens.start < fold.end);
                prose.starts_turn = announced_turn.replace(next_turn) != Some(next_turn);
                prose.label = match transcript.turns.get(next_turn).map_or(Role::Assistant, |turn| turn.role) {
                    _ if !prose.starts_turn => "⋯".to_owned(),
                    Role::System => t!("chat-system"),
                    Role::User => t!("chat-user"),
                    Role::Assistant => t!("chat-assistant"),
                };
            } else if fold.len() > 1 {
                let text = transcript.texts[fold.clone()].concat();
                prose.has_space_before |= text.starts_with(' ');
                prose.label = make_visible(if text.is_empty() { "…" } else { &text });
            }
            tokens.push(prose);
        }
        Prose { tokens }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::chat::Turn;
    use crate::data::token::Token;

    /// The template, an image, a marker, a question of two tokens, the template, and a reply that holds a marker.
    fn transcript() -> Transcript {
        use TokenKind::{Image, Special, Text};
        let kinds = [Special, Special, Image, Image, Special, Text, Text, Special, Special, Text, Special];
        Transcript {
            tokens: kinds.map(|kind| Token::whole_word(0, "x".into(), kind)).into(),
            has_space_before: vec![false; kinds.len()],
            texts: vec!["x".into(); kinds.len()],
            turns: vec![Turn { role: Role::User, tokens: 5..7 }],
            reply: 9..11,
            reply_text: String::new(),
        }
    }

    #[test]
    fn the_template_and_the_image_fold_and_the_messages_and_the_reply_do_not() {
        let folds = Folds::new(&transcript(), true);
        assert_eq!(folds.0, [0..2, 2..4, 4..5, 5..6, 6..7, 7..9, 9..10, 10..11]);
        assert_eq!(folds.fold(&(3..6)), 1..4);
        assert_eq!(folds.unfold(1..4), 2..6);
        let starts: Vec<bool> = folds.prose(&transcript(), true).tokens.iter().map(|token| token.starts_turn).collect();
        assert_eq!(starts, [true, false, false, false, false, true, false, false]);
        assert_eq!(Folds::new(&transcript(), false).0.len(), 10);
    }

    #[test]
    fn a_lone_space_and_a_split_character_read_as_text() {
        let mut transcript = transcript();
        for (position, text) in [(5, " "), (6, "7"), (9, ""), (10, "猫")] {
            transcript.texts[position] = text.into();
        }
        let prose = Folds::new(&transcript, true).prose(&transcript, true);
        assert_eq!([prose.text(3..4), prose.text(5..6)], [" 7", " 猫"]);
    }

    #[test]
    fn a_fold_has_the_weight_of_all_its_tokens() {
        let weights = Tensor::new([1, 1, 8], (1..=8).map(|weight| weight as f32).collect());
        assert_eq!(Folds::new(&transcript(), true).sum(&weights).data(), [3.0, 7.0, 5.0, 6.0, 7.0, 8.0, 0.0, 0.0]);
    }
}
