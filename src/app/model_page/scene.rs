//! One picture's worth of a model: the chosen layer and head, the window of tokens, and their numbers.

use std::ops::Range;
use std::rc::Rc;

use super::state::ModelState;
use crate::app::explorer::run_view::object_queries;
use crate::base::sort::StableSort;
use crate::base::strings::Message;
use crate::base::tensor::Tensor;
use crate::data::architecture::{
    Architecture, AttentionArchitecture, InputKind, LayerArchitecture, Module, Projection, StackArchitecture,
};
use crate::data::model_info::AttentionKind;
use crate::data::token::{Token, TokenKind};
use crate::data::trace::{BlockTrace, Outline, OutputTrace, StackTrace, Values};
use crate::message;
use crate::state::{Named, SettingsPatch, change, reset};
use crate::ui::hooks::PtrEq;
use crate::ui::views::raster::Pixels;

/// Beside the window's own keys, self-attention shows this many of the strongest from elsewhere, such as a sink.
const OUTSIDE_KEYS: usize = 2;
const CROSS_ATTENTION_KEYS: usize = 10;

#[derive(Clone)]
pub struct Traces {
    pub stack: Rc<StackTrace>,
    pub block: Rc<BlockTrace>,
    /// `None` for an encoder whose output goes to a decoder.
    pub output: Option<PtrEq<OutputTrace>>,
}

/// Tokens, queries and keys are all named by their positions in the whole text.
pub struct Scene {
    pub outline: Rc<Outline>,
    pub kind: AttentionKind,
    pub layer: usize,
    pub head: usize,
    /// Every token of the stack that is shown.
    pub tokens: Vec<Token>,
    /// The same, but in cross-attention, the encoder's.
    pub key_tokens: Vec<Token>,
    /// The tokens that the reader has sampled, in the stack that predicts.
    pub sampled: Range<usize>,
    /// The tokens that have a lane.
    pub lanes: Range<usize>,
    /// The chosen token, which is one of `lanes`.
    pub query: usize,
    /// The key that the state names, which is drawn wherever it is.
    pub pinned_key: Option<usize>,
    /// The keys that are drawn, in order.
    pub keys: Vec<usize>,
    /// `None` until the weights have been downloaded.
    pub traces: Option<Traces>,
    pub photo: Option<PtrEq<Pixels>>,
    pub is_recorded: bool,
}

/// The window of `count` lanes that holds `query`, and begins as near to `from` as that allows.
fn window(tokens: usize, count: usize, query: usize, from: usize) -> Range<usize> {
    let count = count.min(tokens);
    let first = from.clamp((query + 1).saturating_sub(count), query).min(tokens - count);
    first..first + count
}

pub fn rows_of(matrix: &Tensor, rows: impl Iterator<Item = usize>) -> Tensor {
    let data: Vec<f32> = rows.flat_map(|row| matrix.slice(row)).copied().collect();
    Tensor::new([data.len() / matrix.columns(), matrix.columns()], data)
}

impl Scene {
    /// The stack that predicts ends with its `sampled` tokens. A recording's outline may go on past them.
    pub fn new(outline: Rc<Outline>, state: &ModelState, sampled: Range<usize>, max_lanes: usize) -> Self {
        let architecture = &outline.architecture;
        let kind = if architecture.has_decoder() { state.explorer.kind } else { AttentionKind::SelfAttention };
        let stack = architecture.stack(kind);
        let layer = state.explorer.layer.min(stack.layers.len() - 1);
        let attention = stack.layers[layer].attention(kind);

        let main_tokens = outline.tokens.grid.map_or_else(|| outline.tokens.tokens.clone(), |grid| grid.labels());
        let mut tokens = match stack.input {
            InputKind::ObjectQueries { count } => object_queries(count, &[]),
            _ if kind == AttentionKind::SelfAttention => main_tokens.clone(),
            _ => outline.tokens.decoder_tokens.clone(),
        };
        let generates_here =
            architecture.generates && architecture.has_decoder() != (kind == AttentionKind::SelfAttention);
        if generates_here {
            tokens.truncate(sampled.end);
        }

        let last = tokens.len() - 1;
        let first_mask = tokens.iter().position(|token| token.kind == TokenKind::Mask);
        let default_query =
            if stack.layers[0].self_attention.mask.is_causal() { last } else { first_mask.unwrap_or(0) };
        let query = state.explorer.pinned.query.or(state.from).unwrap_or(default_query).min(last);
        let lanes = window(tokens.len(), max_lanes, query, state.from.unwrap_or(query.saturating_sub(max_lanes / 2)));
        let keys = match kind {
            AttentionKind::Cross => 0..main_tokens.len().min(CROSS_ATTENTION_KEYS),
            _ => lanes.clone(),
        };
        Self {
            kind,
            layer,
            head: state.head.min(attention.heads - 1),
            key_tokens: if kind == AttentionKind::Cross { main_tokens } else { tokens.clone() },
            tokens,
            sampled: if generates_here { sampled } else { 0..0 },
            lanes,
            query,
            pinned_key: state.explorer.pinned.key,
            keys: keys.collect(),
            traces: None,
            photo: None,
            is_recorded: false,
            outline,
        }
    }

    /// Adds the numbers, and with them the keys outside the window that the chosen query attends to most.
    pub fn with_traces(mut self, traces: Traces) -> Self {
        let own = if self.is_cross() { 0..0 } else { self.lanes.clone() };
        let is_pinned = |key: usize| self.pinned_key == Some(key);
        let is_outside =
            |key: &usize| !own.contains(key) && (self.visible_keys(self.query).contains(key) || is_pinned(*key));
        let mut outside: Vec<usize> = traces.block.keys.iter().copied().filter(is_outside).collect();
        // A recording's trace has keys that have yet to be sampled.
        outside.retain(|&key| key < self.key_tokens.len());
        self.traces = Some(traces);
        let weight = |key: usize| match self.pinned_key {
            Some(pinned) if pinned == key => f32::INFINITY,
            _ => self.weight(self.query, key).unwrap_or_default(),
        };
        outside.stable_sort_by(|&a, &b| weight(b).total_cmp(&weight(a)));
        outside.truncate(if self.is_cross() { CROSS_ATTENTION_KEYS } else { OUTSIDE_KEYS });
        self.keys = outside.into_iter().chain(own).collect();
        self.keys.stable_sort_by(Ord::cmp);
        self
    }

    /// A notice for each choice in the state that this model lacks.
    pub fn out_of_range_notices(&self, state: &ModelState) -> Vec<Message> {
        let mut notices = Vec::new();
        if self.kind != state.explorer.kind {
            notices.push(message!("notice-kind", asked = state.explorer.kind.name()));
        }
        if self.layer != state.explorer.layer {
            notices.push(message!("notice-layer", asked = state.explorer.layer, shown = self.layer));
        }
        if self.head != state.head {
            notices.push(message!("notice-head", asked = state.head, shown = self.head));
        }
        notices
    }

    // The architecture.

    pub fn architecture(&self) -> &Architecture {
        &self.outline.architecture
    }

    pub fn stack(&self) -> &StackArchitecture {
        self.architecture().stack(self.kind)
    }

    pub fn layer_architecture(&self) -> &LayerArchitecture {
        &self.stack().layers[self.layer]
    }

    pub fn attention(&self) -> &AttentionArchitecture {
        self.layer_architecture().attention(self.kind)
    }

    pub fn is_cross(&self) -> bool {
        self.kind == AttentionKind::Cross
    }

    /// Whether this stack's output goes to a decoder, and not to a prediction head.
    pub fn feeds_decoder(&self) -> bool {
        self.architecture().has_decoder() && self.kind == AttentionKind::SelfAttention
    }

    /// `None` for the gate of an MLP that has none.
    pub fn module_of(&self, projection: Projection) -> Option<&Module> {
        let attention = self.attention();
        let mlp = &self.layer_architecture().mlp;
        match projection {
            Projection::Query => Some(&attention.q_proj),
            Projection::Key => Some(&attention.k_proj),
            Projection::Value => Some(&attention.v_proj),
            Projection::Output => Some(&attention.o_proj),
            Projection::Gate => mlp.gate_proj.as_ref(),
            Projection::Up => Some(&mlp.up_proj),
            Projection::Down => Some(&mlp.down_proj),
        }
    }

    /// The columns of Q, K or V that the chosen head reads. `None` for any other matrix.
    pub fn head_columns(&self, projection: Projection) -> Option<Range<usize>> {
        let head = match projection {
            Projection::Query => self.head,
            Projection::Key | Projection::Value => self.attention().kv_head_of(self.head),
            _ => return None,
        };
        let d_head = self.attention().d_head();
        Some(head * d_head..(head + 1) * d_head)
    }

    pub fn visible_keys(&self, query: usize) -> Range<usize> {
        self.attention().mask.visible_keys(query, self.tokens.len(), self.key_tokens.len())
    }

    /// Whether some keys are not drawn.
    pub fn has_other_keys(&self) -> bool {
        self.keys.len() < self.key_tokens.len()
    }

    // The numbers. Each is `None` until there are traces.

    pub fn block(&self) -> Option<&BlockTrace> {
        self.traces.as_ref().map(|traces| &*traces.block)
    }

    pub fn output(&self) -> Option<&PtrEq<OutputTrace>> {
        self.traces.as_ref()?.output.as_ref()
    }

    /// A query's row of one of the block's matrices.
    pub fn row(&self, query: usize, matrix: impl Fn(&BlockTrace) -> &Values) -> Option<&[f32]> {
        let block = self.block()?;
        Some(matrix(block).slice(query - block.window.start))
    }

    /// A key's index in the block's trace.
    pub fn key_index(&self, key: usize) -> Option<usize> {
        self.block()?.keys.binary_search(&key).ok()
    }

    /// The chosen head's query, key or value vector of a token.
    pub fn head_vector(&self, projection: Projection, token: usize) -> Option<&[f32]> {
        let row = match projection {
            Projection::Query => self.row(token, |block| &block.q)?,
            Projection::Key => self.block()?.k.slice(self.key_index(token)?),
            _ => self.block()?.v.slice(self.key_index(token)?),
        };
        Some(&row[self.head_columns(projection)?])
    }

    /// The chosen head's weighted sum of the values.
    pub fn head_output(&self, query: usize) -> Option<&[f32]> {
        Some(&self.row(query, |block| &block.z)?[self.head_columns(Projection::Query)?])
    }

    /// The row of `pattern` and of `bias` for a head and a query.
    fn map_row(&self, head: usize, query: usize) -> Option<usize> {
        let window = &self.block()?.window;
        Some(head * window.len() + query - window.start)
    }

    pub fn weight_in(&self, head: usize, query: usize, key: usize) -> Option<f32> {
        Some(self.block()?.pattern.slice(self.map_row(head, query)?)[self.key_index(key)?])
    }

    pub fn weight(&self, query: usize, key: usize) -> Option<f32> {
        self.weight_in(self.head, query, key)
    }

    pub fn position_bias(&self, query: usize, key: usize) -> Option<f32> {
        Some(self.block()?.bias.as_ref()?.slice(self.map_row(self.head, query)?)[self.key_index(key)?])
    }

    /// A query's total weight on the keys that are not drawn. `None` if it sees no such key.
    pub fn weight_on_others(&self, query: usize) -> Option<f32> {
        let visible = self.visible_keys(query);
        let drawn = self.keys.iter().filter(|key| visible.contains(key));
        let total = drawn.clone().map(|&key| self.weight(query, key)).sum::<Option<f32>>()?;
        (drawn.count() < visible.len()).then_some((1.0 - total).max(0.0))
    }

    /// The drawn key that a query attends to most.
    pub fn strongest_key(&self, query: usize) -> usize {
        let weight = |key: usize| self.weight(query, key).unwrap_or_default();
        let visible = self.keys.iter().copied().filter(|key| self.visible_keys(query).contains(key));
        visible.max_by(|&a, &b| weight(a).total_cmp(&weight(b))).unwrap_or(self.keys[0])
    }

    /// The key that the state names, if that is drawn, and otherwise the chosen query's strongest.
    pub fn chosen_key(&self) -> usize {
        self.pinned_key.filter(|key| self.keys.contains(key)).unwrap_or_else(|| self.strongest_key(self.query))
    }

    /// The patch that chooses a token, and moves the window no further than it must.
    pub fn choose_query(&self, query: usize) -> SettingsPatch {
        let lanes = window(self.tokens.len(), self.lanes.len(), query, self.lanes.start);
        let from = if lanes.len() < self.tokens.len() { change("from", lanes.start) } else { reset("from") };
        vec![change("query", query), reset("key"), from]
    }

    pub fn lane_labels(&self) -> Vec<String> {
        self.tokens[self.lanes.clone()].iter().map(|token| token.label.clone()).collect()
    }

    pub fn key_labels(&self) -> Vec<String> {
        self.keys.iter().map(|&key| self.key_tokens[key].label.clone()).collect()
    }

    /// The lanes' rows of a matrix whose first row is that of the token `first`.
    pub fn lane_rows(&self, matrix: &Values, first: usize) -> Tensor {
        rows_of(matrix, self.lanes.clone().map(|token| token - first))
    }
}

#[cfg(test)]
mod tests {
    use super::window;

    #[test]
    fn the_window_holds_the_query_and_stays_inside_the_text() {
        assert_eq!(window(5, 8, 3, 2), 0..5);
        assert_eq!(window(30, 8, 12, 10), 10..18);
        assert_eq!(window(30, 8, 20, 10), 13..21);
        assert_eq!(window(30, 8, 4, 10), 4..12);
        assert_eq!(window(30, 8, 29, 29), 22..30);
    }
}
