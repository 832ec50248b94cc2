//! Which tokens make up each row and column of a figure.

use std::borrow::Cow;
use std::ops::Range;

use super::focus::Selection;
use super::masked_matrix::MaskedMatrix;
use crate::base::tensor::{Tensor, first_non_finite};
use crate::data::attention_mask::AttentionMask;
use crate::data::token::{Token, TokenKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeadChoice {
    One(usize),
    Mean,
}

impl HeadChoice {
    pub fn index(self) -> Option<usize> {
        match self {
            Self::One(head) => Some(head),
            Self::Mean => None,
        }
    }

    pub fn within(self, heads: usize) -> Self {
        self.index().map_or(Self::Mean, |head| Self::One(head.min(heads - 1)))
    }

    /// The next or previous head of all, going on into the next layer.
    pub fn in_turn((layer, head): (usize, Self), by: isize, [layers, heads]: [usize; 2]) -> (usize, Self) {
        match head {
            Self::Mean => (layer.saturating_add_signed(by).min(layers - 1), Self::Mean),
            Self::One(head) => {
                let index = (layer * heads + head).saturating_add_signed(by).min(layers * heads - 1);
                (index / heads, Self::One(index % heads))
            }
        }
    }

    /// The mean comes after the last head.
    pub fn stepped(self, by: isize, heads: usize) -> Self {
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
    /// It carries on the word that the unit before it began.
    pub continues: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grouping {
    pub queries: Vec<TokenGroup>,
    pub keys: Vec<TokenGroup>,
    /// Some tokens are left out, so rows are rescaled to sum to 1.
    pub renormalised: bool,
}

/// One of the model's own weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WeightIndex {
    pub head: usize,
    pub query: usize,
    pub key: usize,
}

fn units(tokens: &[Token], merge_words: bool, hide_special: bool) -> Vec<TokenGroup> {
    // A text of nothing but special tokens keeps them, or there would be nothing to draw.
    let hide_special = hide_special && tokens.iter().any(|token| token.kind != TokenKind::Special);
    let mut units: Vec<TokenGroup> = Vec::new();
    for (index, token) in
        tokens.iter().enumerate().filter(|(_, token)| !hide_special || token.kind != TokenKind::Special)
    {
        match (units.last_mut(), &token.word) {
            (Some(word), None) if merge_words => word.tokens.end = index + 1,
            (_, word) => units.push(TokenGroup {
                tokens: index..index + 1,
                label: word.as_ref().filter(|_| merge_words).unwrap_or(&token.label).clone(),
                kind: token.kind,
                continues: word.is_none(),
            }),
        }
    }
    units
}

impl Grouping {
    pub fn new([queries, keys]: [&[Token]; 2], merge_words: bool, hide_special: bool) -> Self {
        let [queries, key_units] = [queries, keys].map(|tokens| units(tokens, merge_words, hide_special));
        let renormalised = key_units.iter().map(|unit| unit.tokens.len()).sum::<usize>() < keys.len();
        Self { queries, keys: key_units, renormalised }
    }

    /// From tokens to rows and columns.
    pub fn in_units(&self, Selection { query, key }: Selection) -> Selection {
        let find = |units: &[TokenGroup], token: Option<usize>| {
            units.iter().position(|unit| token.is_some_and(|token| unit.tokens.contains(&token)))
        };
        Selection { query: find(&self.queries, query), key: find(&self.keys, key) }
    }

    /// From rows and columns to their first tokens.
    pub fn in_tokens(&self, Selection { query, key }: Selection) -> Selection {
        let first = |units: &[TokenGroup], unit: Option<usize>| Some(units.get(unit?)?.tokens.start);
        Selection { query: first(&self.queries, query), key: first(&self.keys, key) }
    }

    /// From a layer's `[heads, queries, keys]`. A word receives the sum of its pieces' weights and gives
    /// the mean (Clark et al., 2019), so its row still sums to 1.
    pub fn map(&self, layer: &Tensor, head: HeadChoice, mask: AttentionMask) -> MaskedMatrix {
        let weights = head_weights(layer, head);
        let tokens = layer.columns();
        let rows = self.queries.len();
        let columns = self.keys.len();
        let query_tokens = weights.len() / tokens;
        let visible_keys = |token: usize| mask.visible_keys(token, query_tokens, tokens);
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
            if key == 0 {
                let queries = &self.queries[query].tokens;
                row.fill(0.0);
                for given in weights[queries.start * tokens..queries.end * tokens].chunks_exact(tokens) {
                    for (sum, unit) in row.iter_mut().zip(&self.keys) {
                        *sum += given[unit.tokens.clone()].iter().sum::<f32>();
                    }
                }
                scale = if self.renormalised {
                    row.iter().sum::<f32>().max(f32::MIN_POSITIVE)
                } else {
                    queries.len() as f32
                };
            }
            is_visible(query, key).then(|| row[key] / scale)
        })
    }

    /// The largest of the model's weights behind a cell of `map`, and how many there are.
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
            for source in
                queries.clone().flat_map(|query| keys.clone().map(move |key| WeightIndex { head, query, key }))
            {
                if weight(&source) > weight(&strongest) {
                    strongest = source;
                }
            }
        }
        (strongest, heads.len() * queries.len() * keys.len())
    }
}

/// NaN marks a masked cell, which the mean leaves out. So a layer that lacks some heads gives the mean of the rest.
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

/// With 0 for each masked cell.
pub fn without_masks(weights: &[f32]) -> Cow<'_, [f32]> {
    match first_non_finite(weights) {
        Some(_) => weights.iter().map(|&weight| if weight.is_nan() { 0.0 } else { weight }).collect(),
        None => Cow::Borrowed(weights),
    }
}

/// A head whose every cell is masked stands for one that its layer does not have.
pub fn is_missing(head: &[f32]) -> bool {
    head.iter().all(|weight| weight.is_nan())
}
