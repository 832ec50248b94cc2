//! Reads a scene's numbers from its traces. Each is `None` until there are traces.

use super::scene::{CROSS_ATTENTION_KEYS, Scene, Traces};
use crate::base::sort::StableSort;
use crate::base::tensor::Tensor;
use crate::data::architecture::Projection;
use crate::data::trace::{BlockTrace, OutputTrace, Values};
use crate::ui::hooks::PtrEq;

/// Beside the window's own keys, self-attention shows this many of the strongest from elsewhere, such as a sink.
const OUTSIDE_KEYS: usize = 2;
/// An image's window is a small part of one row, so most of the weight goes elsewhere.
const OUTSIDE_PATCHES: usize = 4;

pub fn rows_of(matrix: &Tensor, rows: impl Iterator<Item = usize>) -> Tensor {
    let data: Vec<f32> = rows.flat_map(|row| matrix.slice(row)).copied().collect();
    Tensor::new([data.len() / matrix.columns(), matrix.columns()], data)
}

impl Scene {
    /// Adds the numbers, and with them the keys outside the window that the chosen query attends to most.
    pub fn with_traces(mut self, traces: Traces) -> Self {
        let own = if self.is_cross() { 0..0 } else { self.lanes.clone() };
        let is_pinned = |key: usize| self.pinned_key == Some(key);
        let is_outside =
            |key: &usize| !own.contains(key) && (self.visible_keys(self.query).contains(key) || is_pinned(*key));
        let mut outside: Vec<usize> = traces.block.keys.iter().copied().filter(is_outside).collect();
        self.traces = Some(traces);
        let weight = |key: usize| match self.pinned_key {
            Some(pinned) if pinned == key => f32::INFINITY,
            _ => self.weight(self.query, key).unwrap_or_default(),
        };
        outside.stable_sort_by(|&a, &b| weight(b).total_cmp(&weight(a)));
        outside.truncate(match self.outline.tokens.grid_of(self.kind) {
            _ if self.is_cross() => CROSS_ATTENTION_KEYS,
            Some(_) => OUTSIDE_PATCHES,
            None => OUTSIDE_KEYS,
        });
        self.keys = outside.into_iter().chain(own).collect();
        self.keys.stable_sort_by(Ord::cmp);
        self
    }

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

    /// The lanes' rows of a matrix whose first row is that of the token `first`.
    pub fn lane_rows(&self, matrix: &Values, first: usize) -> Tensor {
        rows_of(matrix, self.lanes.clone().map(|token| token - first))
    }
}
