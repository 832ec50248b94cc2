//! One head's attention between whole words.

use yew::Html;

use crate::base::tensor::Tensor;
use crate::data::analysis::grouping::{Grouping, HeadChoice, TokenGroup};
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::data::attention_mask::AttentionMask;
use crate::data::head_id::HeadId;
use crate::data::token::{Token, TokenKind};
use crate::t;
use crate::ui::views::figure::shortened;
use crate::ui::views::text::token;

/// A longer word is cut short where a sentence quotes it.
const MAX_QUOTED_LETTERS: usize = 20;

/// A head's weights, with the tokens of each word merged. Markers such as `[SEP]` stay, so no row is rescaled.
#[derive(Clone)]
pub struct WordHead {
    /// The model's id.
    pub model: String,
    pub id: HeadId,
    pub words: Vec<TokenGroup>,
    /// `[words, words]`
    pub weights: MaskedMatrix,
    /// The word that is the query until the reader picks another.
    pub query: usize,
}

impl WordHead {
    /// `layer` is `[heads, tokens, tokens]`.
    pub fn new(model: &str, id: HeadId, tokens: &[Token], layer: &Tensor, mask: AttentionMask) -> Self {
        let grouping = Grouping::new([tokens; 2], true, false);
        let weights = grouping.map(layer, HeadChoice::One(id.head), mask);
        Self { model: model.to_owned(), id, words: grouping.queries, weights, query: 0 }
    }

    /// A word as a sentence quotes it. `role` is `query` or `key`.
    pub fn quote(&self, role: &'static str, word: usize) -> Html {
        token(role, &shortened(&self.words[word].label, MAX_QUOTED_LETTERS))
    }

    pub fn is_marker(&self, word: usize) -> bool {
        self.words[word].kind == TokenKind::Special
    }

    /// The weight of a query on a key, which is 0 if the mask hides that key.
    pub fn weight(&self, query: usize, key: usize) -> f32 {
        self.weights.get(query, key).unwrap_or(0.0)
    }

    /// The key to which a query gives the most weight.
    pub fn strongest_key(&self, query: usize) -> usize {
        (0..self.words.len()).max_by(|&a, &b| self.weight(query, a).total_cmp(&self.weight(query, b))).unwrap_or(0)
    }

    /// Where the weights came from, for an export.
    pub fn about(&self) -> String {
        let layer = t!("about-layer", layer = self.id.layer);
        let head = t!("about-head", head = self.id.head);
        format!("{}, {layer}, {head}", self.model)
    }
}
