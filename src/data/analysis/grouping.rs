//! Groups tokens into a figure's rows and columns, and sums a layer's weights to match.

use std::borrow::Cow;
use std::ops::Range;

use super::focus::Selection;
use super::masked_matrix::MaskedMatrix;
use crate::base::tensor::{Tensor, first_non_finite};
use crate::data::attention_mask::AttentionMask;
use crate::data::token::{Token, TokenKind};

/// One head of a layer, or the mean of all its heads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeadChoice {
    One(usize),
    Mean,
}

/// The layer that is shown, and the head in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HeadSelection {
    pub layer: usize,
    pub head: HeadChoice,
}

impl HeadSelection {
    pub fn one(layer: usize, head: usize) -> Self {
        Self { layer, head: HeadChoice::One(head) }
    }

    /// Steps `by` heads through the whole model, going on from one layer into the next. The mean steps by layers.
    pub fn step(self, by: isize, [layers, heads]: [usize; 2]) -> Self {
        match self.head {
            HeadChoice::Mean => Self { layer: self.layer.saturating_add_signed(by).min(layers - 1), ..self },
            HeadChoice::One(head) => {
                let index = (self.layer * heads + head).saturating_add_signed(by).min(layers * heads - 1);
                Self::one(index / heads, index % heads)
            }
        }
    }
}

impl HeadChoice {
    pub fn index(self) -> Option<usize> {
        match self {
            Self::One(head) => Some(head),
            Self::Mean => None,
        }
    }

    /// The same choice, clamped to a layer with this many heads.
    pub fn clamped(self, heads: usize) -> Self {
        self.index().map_or(Self::Mean, |head| Self::One(head.min(heads - 1)))
    }

    /// Steps `by` heads within a layer. The mean comes after the last head.
    pub fn step_within_layer(self, by: isize, heads: usize) -> Self {
        match self.index().unwrap_or(heads).saturating_add_signed(by) {
            head if head < heads => Self::One(head),
            _ => Self::Mean,
        }
    }
}

/// A token, or a word made of several.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TokenGroup {
    pub tokens: Range<usize>,
    pub label: String,
    pub kind: TokenKind,
    /// Whether it continues the word that the group before it began.
    pub continues: bool,
}

/// The tokens in each of a figure's rows and columns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grouping {
    pub queries: Vec<TokenGroup>,
    pub keys: Vec<TokenGroup>,
    /// Whether some keys are left out, so that rows are rescaled to sum to 1.
    pub renormalised: bool,
}

/// The index of one weight in a layer's `[heads, queries, keys]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WeightIndex {
    pub head: usize,
    pub query: usize,
    pub key: usize,
}

fn group_tokens(tokens: &[Token], merge_words: bool, hide_special: bool) -> Vec<TokenGroup> {
    // A text of nothing but special tokens keeps them, or there would be nothing to draw.
    let hide_special = hide_special && tokens.iter().any(|token| token.kind != TokenKind::Special);
    let mut groups: Vec<TokenGroup> = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        if hide_special && token.kind == TokenKind::Special {
            continue;
        }
        let continues = token.word.is_none();
        if merge_words
            && continues
            && let Some(word) = groups.last_mut()
        {
            word.tokens.end = index + 1;
            continue;
        }
        let label = match &token.word {
            Some(word) if merge_words => word,
            _ => &token.label,
        };
        groups.push(TokenGroup { tokens: index..index + 1, label: label.clone(), kind: token.kind, continues });
    }
    groups
}

impl Grouping {
    pub fn new([queries, keys]: [&[Token]; 2], merge_words: bool, hide_special: bool) -> Self {
        let query_groups = group_tokens(queries, merge_words, hide_special);
        let key_groups = group_tokens(keys, merge_words, hide_special);
        let renormalised = key_groups.iter().map(|group| group.tokens.len()).sum::<usize>() < keys.len();
        Self { queries: query_groups, keys: key_groups, renormalised }
    }

    /// Leaves out each key that holds one of the `hidden` tokens, which are sorted, and in self-attention each such
    /// query too. If that would leave nothing to draw, it leaves out none. Only rows that summed to 1 are rescaled.
    pub fn without_tokens(mut self, hidden: &[usize], is_self_attention: bool, rows_sum_to_one: bool) -> Self {
        let is_kept = |group: &TokenGroup| group.tokens.clone().all(|token| hidden.binary_search(&token).is_err());
        if self.keys.iter().any(is_kept) && !self.keys.iter().all(is_kept) {
            self.keys.retain(is_kept);
            self.queries.retain(|group| !is_self_attention || is_kept(group));
            self.renormalised |= rows_sum_to_one;
        }
        self
    }

    /// Converts a selection of tokens to the row and the column that hold them.
    pub fn in_groups(&self, Selection { query, key }: Selection) -> Selection {
        let find = |groups: &[TokenGroup], token: Option<usize>| {
            groups.iter().position(|group| token.is_some_and(|token| group.tokens.contains(&token)))
        };
        Selection { query: find(&self.queries, query), key: find(&self.keys, key) }
    }

    /// Converts a selection of a row and a column to their first tokens.
    pub fn in_tokens(&self, Selection { query, key }: Selection) -> Selection {
        let first = |groups: &[TokenGroup], index: Option<usize>| Some(groups.get(index?)?.tokens.start);
        Selection { query: first(&self.queries, query), key: first(&self.keys, key) }
    }

    /// The map to draw for a layer's `[heads, queries, keys]`. As a key, a word gets the sum of its tokens' weights,
    /// and as a query, their mean (Clark et al., 2019), so its row still sums to 1.
    pub fn map(&self, layer: &Tensor, head: HeadChoice, mask: AttentionMask) -> MaskedMatrix {
        let weights = head_weights(layer, head);
        let tokens = layer.columns();
        let rows = self.queries.len();
        let columns = self.keys.len();
        let query_tokens = weights.len() / tokens;
        let visible_keys = |token: usize| mask.visible_keys(token, query_tokens, tokens);
        // If every group is a single token and none is hidden, there is nothing to sum.
        if rows * columns == weights.len() {
            return MaskedMatrix::from_rows(weights.into_owned(), columns, visible_keys);
        }
        // A word attends to another if any of its tokens attends to any of the other's.
        let is_visible = |query: usize, key: usize| {
            let queries = &self.queries[query].tokens;
            let keys = &self.keys[key].tokens;
            keys.end > visible_keys(queries.start).start && keys.start < visible_keys(queries.end - 1).end
        };
        let mut row = vec![0.0; columns];
        let mut scale = 1.0;
        MaskedMatrix::from_fn(rows, columns, |query, key| {
            // Cells are asked for row by row, so a whole row is summed at its first cell.
            if key == 0 {
                let queries = &self.queries[query].tokens;
                row.fill(0.0);
                for token_row in weights[queries.start * tokens..queries.end * tokens].chunks_exact(tokens) {
                    for (sum, group) in row.iter_mut().zip(&self.keys) {
                        *sum += token_row[group.tokens.clone()].iter().sum::<f32>();
                    }
                }
                scale = if self.renormalised {
                    row.iter().filter(|weight| !weight.is_nan()).sum::<f32>().max(f32::MIN_POSITIVE)
                } else {
                    queries.len() as f32
                };
            }
            is_visible(query, key).then(|| row[key] / scale)
        })
    }

    /// The index of the largest of the model's weights behind a cell of `map`, and the number of those weights.
    pub fn strongest_source(&self, layer: &Tensor, head: HeadChoice, query: usize, key: usize) -> (WeightIndex, usize) {
        let heads = match head {
            HeadChoice::One(head) => head..head + 1,
            HeadChoice::Mean => 0..layer.shape()[0],
        };
        let queries = &self.queries[query].tokens;
        let keys = &self.keys[key].tokens;
        let weight = |at: &WeightIndex| layer.slice(at.head)[at.query * layer.shape()[2] + at.key];
        let mut strongest = WeightIndex { head: heads.start, query: queries.start, key: keys.start };
        for head in heads.clone() {
            for query in queries.clone() {
                for key in keys.clone() {
                    let source = WeightIndex { head, query, key };
                    if weight(&source) > weight(&strongest) {
                        strongest = source;
                    }
                }
            }
        }
        (strongest, heads.len() * queries.len() * keys.len())
    }
}

/// One head's `[queries, keys]`, or the mean over the heads. NaN marks a masked cell, which the mean leaves out, so a
/// layer that lacks some heads gives the mean of the rest.
pub fn head_weights(layer: &Tensor, head: HeadChoice) -> Cow<'_, [f32]> {
    let heads = layer.shape()[0];
    match head {
        HeadChoice::One(head) => Cow::Borrowed(layer.slice(head)),
        HeadChoice::Mean => {
            let mut mean = vec![0.0; layer.slice(0).len()];
            for head in 0..heads {
                mean.iter_mut().zip(layer.slice(head)).for_each(|(mean, weight)| *mean += weight / heads as f32);
            }
            for (cell, mean) in mean.iter_mut().enumerate().filter(|(_, mean)| mean.is_nan()) {
                let unmasked = || (0..heads).map(|head| layer.slice(head)[cell]).filter(|weight| !weight.is_nan());
                *mean = unmasked().sum::<f32>() / unmasked().count() as f32;
            }
            Cow::Owned(mean)
        }
    }
}

/// The weights with 0 for each masked cell.
pub fn masked_as_zero(weights: &[f32]) -> Cow<'_, [f32]> {
    match first_non_finite(weights) {
        Some(_) => weights.iter().map(|&weight| if weight.is_nan() { 0.0 } else { weight }).collect(),
        None => Cow::Borrowed(weights),
    }
}

/// Whether every cell of a head is masked, which is how a head that its layer lacks is stored.
pub fn is_missing_head(head: &[f32]) -> bool {
    head.iter().all(|weight| weight.is_nan())
}
