//! One picture's worth of a model: the chosen layer and head, the window of tokens, and their numbers.

use std::ops::Range;
use std::rc::Rc;

use super::state::ModelState;
use crate::app::explorer::run_view::object_queries;
use crate::base::strings::Message;
use crate::data::architecture::{
    Architecture, AttentionArchitecture, InputKind, LayerArchitecture, Module, Projection, StackArchitecture,
    VisionArchitecture,
};
use crate::data::head_id::HeadId;
use crate::data::model_info::AttentionKind;
use crate::data::token::{Token, TokenKind};
use crate::data::trace::{BlockTrace, Outline, OutputTrace, StackTrace};
use crate::message;
use crate::state::{Named, SettingsPatch, change, reset};
use crate::ui::hooks::PtrEq;
use crate::ui::views::raster::Pixels;

/// Cross-attention draws this many of the encoder's tokens.
pub const CROSS_ATTENTION_KEYS: usize = 10;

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
    /// Whether the chosen head's output is zeroed.
    pub is_ablated: bool,
}

/// The window of `count` lanes that holds `query`, and begins as near to `from` as that allows.
fn window(tokens: usize, count: usize, query: usize, from: usize) -> Range<usize> {
    let count = count.min(tokens);
    let first = from.clamp((query + 1).saturating_sub(count), query).min(tokens - count);
    first..first + count
}

impl Scene {
    /// The stack that predicts ends with its `sampled` tokens.
    pub fn new(outline: Rc<Outline>, state: &ModelState, sampled: Range<usize>, max_lanes: usize) -> Self {
        let architecture = &outline.architecture;
        let kind = Some(state.explorer.kind).filter(|kind| architecture.kinds().contains(kind)).unwrap_or_default();
        let stack = architecture.stack(kind);
        let layer = state.explorer.layer.min(stack.layers.len() - 1);
        let attention = stack.layers[layer].attention(kind);
        let head = state.head.min(attention.heads - 1);

        let main_tokens =
            outline.tokens.grid_of(kind).map_or_else(|| outline.tokens.tokens.clone(), |grid| grid.labels());
        let tokens = match stack.input {
            InputKind::ObjectQueries { count } => object_queries(count, &[]),
            _ if matches!(kind, AttentionKind::SelfAttention | AttentionKind::Vision) => main_tokens.clone(),
            _ => outline.tokens.decoder_tokens.clone(),
        };
        let generates_here = architecture.generates && !architecture.is_encoder(kind);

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
            head,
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
            is_ablated: kind == AttentionKind::SelfAttention
                && state.explorer.ablated_heads.contains(&HeadId { layer, head }),
            outline,
        }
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

    /// Whether this stack's output goes to a decoder or a language model, and not to a prediction head.
    pub fn feeds_decoder(&self) -> bool {
        self.architecture().is_encoder(self.kind)
    }

    /// The vision encoder, if that is the stack that is shown.
    pub fn vision(&self) -> Option<&VisionArchitecture> {
        self.architecture().vision.as_ref().filter(|_| self.kind == AttentionKind::Vision)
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
