//! Which traces a scene needs.

use super::scene::Scene;
use super::stage::Stage;
use super::state::ModelState;
use crate::data::architecture::Projection;
use crate::data::model_info::Task;
use crate::data::token::{Token, TokenKind};
use crate::data::trace::{KeyChoice, MAX_OUTSIDE_KEYS, TraceRequest};

/// A weight matrix's columns are fetched this many at a time.
const COLUMNS_PER_REQUEST: usize = 64;

/// A column of one of the layer's weight matrices.
#[derive(Clone, Copy, PartialEq)]
pub struct WeightChoice {
    pub projection: Projection,
    pub column: usize,
}

impl Scene {
    pub fn stack_request(&self) -> TraceRequest {
        TraceRequest::Stack { kind: self.kind, window: self.lanes.clone() }
    }

    pub fn block_request(&self, layer: usize) -> TraceRequest {
        // A short text's trace has every key, and so serves any head and query.
        let own_keys = if self.is_cross() { 0 } else { self.lanes.len() };
        let must_choose = self.key_tokens.len() > own_keys + MAX_OUTSIDE_KEYS;
        let key_choice = must_choose.then_some(KeyChoice { head: self.head, query: self.query, key: self.pinned_key });
        TraceRequest::Block { kind: self.kind, layer, window: self.lanes.clone(), key_choice }
    }

    pub fn output_request(&self) -> Option<TraceRequest> {
        let is_mask = |token: &Token| token.kind == TokenKind::Mask;
        let position = match self.architecture().task {
            _ if self.feeds_decoder() => return None,
            Some(Task::CausalLm) => Some(self.tokens.len() - 1),
            Some(Task::SequenceClassification | Task::ImageClassification) => None,
            Some(Task::MaskedLm) if !is_mask(&self.tokens[self.query]) && self.tokens.iter().any(is_mask) => None,
            Some(Task::MaskedLm | Task::TokenClassification | Task::ObjectDetection) => Some(self.query),
            None => return None,
        };
        Some(TraceRequest::Output { position })
    }

    /// The weight matrices that a stage multiplies by.
    pub fn projections_of(&self, stage: Stage) -> Vec<Projection> {
        let all: &[Projection] = match stage {
            Stage::Qkv => &[Projection::Query, Projection::Key, Projection::Value],
            Stage::Projection => &[Projection::Output],
            Stage::Mlp => &[Projection::Gate, Projection::Up, Projection::Down],
            _ => &[],
        };
        all.iter().copied().filter(|&projection| self.module_of(projection).is_some()).collect()
    }

    /// The column whose sum the open stage works out.
    pub fn weight_choice(&self, state: &ModelState) -> Option<WeightChoice> {
        let projections = self.projections_of(state.open_stage?);
        let projection = state.matrix.filter(|matrix| projections.contains(matrix)).or(projections.first().copied())?;
        let columns = self.head_columns(projection).unwrap_or(0..self.module_of(projection)?.shape[1]);
        Some(WeightChoice { projection, column: columns.start + state.dimension.min(columns.len() - 1) })
    }

    pub fn weights_request(&self, WeightChoice { projection, column }: WeightChoice) -> TraceRequest {
        let first = column - column % COLUMNS_PER_REQUEST;
        let outputs = self.module_of(projection).map_or(0, |module| module.shape[1]);
        let columns = (first..outputs.min(first + COLUMNS_PER_REQUEST)).collect();
        TraceRequest::Weights { kind: self.kind, layer: self.layer, projection, columns }
    }
}
