//! One head drawn twice, as a graph of words and as a matrix, with one selection.

use yew::prelude::*;

use super::word_graph::WordGraph;
use crate::app::lessons::framework::StepProps;
use crate::app::lessons::widgets::selected_word;
use crate::experiments::Agreement;
use crate::experiments::gnn::MaskedAttention;
use crate::state::{change, reset};
use crate::ui::hooks::{ExperimentResult, Size};
use crate::ui::views::cells::{CellEvent, Cells, PointedCell};
use crate::ui::views::params::Params;
use crate::ui::views::text::{token, weight};
use crate::ui::views::tiles::{caption, row, tile, tile_width, verdict};
use crate::{rich, t};

/// One head's attention, computed both along edges and as a matrix. Its note is the words.
pub type HeadResult = ExperimentResult<MaskedAttention, Vec<String>>;

/// The two drawings of a head, with the query and key that are selected in both.
pub struct GraphAndMatrix<'a> {
    result: &'a HeadResult,
    pub query: usize,
    /// The key that the reader chose, or else the one with the query's largest weight.
    pub key: usize,
    is_key_chosen: bool,
    on_word: Callback<usize>,
    on_cell: Callback<PointedCell>,
    /// Whether the graph's words are laid out as text.
    pub is_text: bool,
    pub is_trained: bool,
    /// The drawings' height, unless they are narrower than this or the words need more room.
    pub height: f32,
}

impl<'a> GraphAndMatrix<'a> {
    pub fn new(result: &'a HeadResult, params: &Params) -> Self {
        let count = result.note.len();
        let query = selected_word(params, count).value;
        let weight_on = |key: usize| result.matrix_weights.get(query, key).unwrap_or(-1.0);
        let strongest = (0..count).max_by(|&a, &b| weight_on(a).total_cmp(&weight_on(b)));
        let chosen = params.optional("key", |text| text.parse::<usize>().ok()).filter(|&key| key < count);
        Self {
            result,
            query,
            key: chosen.or(strongest).unwrap_or(0),
            is_key_chosen: chosen.is_some(),
            on_word: params.on_patch.reform(|word| vec![change("query", word), reset("key")]),
            on_cell: params
                .on_patch
                .reform(|PointedCell { cell: [query, key], .. }| vec![change("query", query), change("key", key)]),
            is_text: false,
            is_trained: false,
            height: 340.0,
        }
    }

    /// Makes a press on a cell also call `on_press` with its `[query, key]`.
    pub fn with_on_press(self, on_press: Callback<[usize; 2]>) -> Self {
        let on_cell = self.on_cell.reform(move |pointed: PointedCell| {
            if pointed.event == CellEvent::Press {
                on_press.emit(pointed.cell);
            }
            pointed
        });
        Self { on_cell, ..self }
    }

    pub fn drawings(&self, props: &StepProps) -> Html {
        let result = self.result;
        let words = &result.note;
        let width = tile_width(props.width, if props.is_narrow() { 1 } else { 2 });
        let size = Size { width, height: self.height.min(width).max(13.0 * words.len() as f32 + 30.0) };
        let graph = html! {
            <WordGraph words={words.clone()} edges={&result.edges} weights={&result.edge_weights} {size}
                query={self.query} sender={self.is_key_chosen.then_some(self.key)} is_text={self.is_text}
                on_word={&self.on_word} />
        };
        let cell = ((width.min(size.height) - Cells::label_width(words)) / words.len() as f32).min(44.0);
        let matrix = Cells::weights(result.matrix_weights.clone(), cell)
            .row_labels(words)
            .column_labels(words)
            .outline_row(self.query)
            .cursor("key", [self.query, self.key]);
        row([
            tile(
                "graph query",
                t!(if self.is_trained { "tile-real-edges" } else { "tile-edge-list" }, edges = result.edges.len()),
                graph,
            ),
            tile(
                "matrix key",
                t!("tile-matrix"),
                matrix.with_values().with_legend().on_point(t!("hint-cell"), self.on_cell.clone()),
            ),
        ])
    }

    /// Gives the selected pair's weight on its edge and in its cell.
    pub fn caption(&self) -> Html {
        let result = self.result;
        let words = &result.note;
        let on_edge = result
            .edges
            .find(self.key, self.query)
            .map_or_else(|| t!("no-edge"), |edge| weight(result.edge_weights[edge]));
        let in_cell = result.matrix_weights.get(self.query, self.key).map_or_else(|| t!("legend-masked"), weight);
        let query = token("query", &words[self.query]);
        let key = token("key", &words[self.key]);
        caption(rich!(
            "caption-pair",
            query = query,
            key = key,
            edge = html! { <b>{ on_edge }</b> },
            cell = html! { <b>{ in_cell }</b> }
        ))
    }

    /// Says whether the two computations give the same output.
    pub fn verdict(&self) -> Html {
        verdict(t!("sides-edges"), Agreement::between(self.result.matrix_output.data(), self.result.edge_output.data()))
    }
}
