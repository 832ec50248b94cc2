//! One head drawn twice, as a graph of words and as a matrix, with one selection.

use std::rc::Rc;

use yew::prelude::*;

use crate::app::lessons::sentence::chosen_word;
use crate::app::lessons::step::StepProps;
use crate::data::graph::{Edges, Point};
use crate::experiments::Agreement;
use crate::experiments::gnn::MaskedAttention;
use crate::state::{change, reset};
use crate::ui::hooks::{EmitSome, ExperimentResult, Size, use_glide};
use crate::ui::views::cells::{CellEvent, Cells, PointedCell};
use crate::ui::views::figure::{shortened, width_of};
use crate::ui::views::network::{Frame, Network, NetworkGesture, NodeFill, NodeStyle};
use crate::ui::views::params::Params;
use crate::ui::views::text::{token, weight};
use crate::ui::views::tiles::{caption, row, share, tile, verdict};
use crate::{rich, t};

const WORD_RADIUS: f32 = 11.0;
const MOST_LETTERS: usize = 9;

#[derive(PartialEq, Properties)]
pub struct GraphProps {
    pub words: Vec<String>,
    pub edges: Rc<Edges>,
    pub weights: Rc<Vec<f32>>,
    pub size: Size,
    pub query: usize,
    #[prop_or_default]
    pub sender: Option<usize>,
    /// The words stand in a line, as text.
    #[prop_or_default]
    pub is_text: bool,
    /// Each word's place in the sentence, if they are shuffled.
    #[prop_or_default]
    pub ranks: Option<Vec<usize>>,
    pub on_word: Callback<usize>,
}

/// Wrapped, and centred on the drawing.
fn as_text(widths: &[f32], size: Size) -> Vec<Point> {
    let mut lines = vec![Vec::new()];
    let mut used = 0.0;
    for &width in widths {
        if used > 0.0 && used + width > size.width {
            lines.push(Vec::new());
            used = 0.0;
        }
        lines.last_mut().into_iter().for_each(|line| line.push((used + width / 2.0, used + width)));
        used += width;
    }
    let place = |(index, line): (usize, &Vec<(f32, f32)>)| {
        let left = (size.width - line[line.len() - 1].1) / 2.0;
        let y = size.height / 2.0 + 44.0 * (index as f32 - (lines.len() - 1) as f32 / 2.0);
        line.iter().map(|(middle, _)| [left + middle, y]).collect::<Vec<_>>()
    };
    lines.iter().enumerate().flat_map(place).collect()
}

/// Clockwise from the top, at even heights, so that wide words never meet.
fn as_ring(widths: &[f32], size: Size) -> Vec<Point> {
    let count = widths.len();
    let right = widths.len().div_ceil(2);
    let widest = widths.iter().copied().fold(0.0, f32::max);
    let place = |word: usize| {
        let (side, index, of) = if word < right { (1.0, word, right) } else { (-1.0, word - right, count - right) };
        let y = side * (2.0 * index as f32 + 1.0 - of as f32) / (of as f32 - 0.85);
        let x = side * (1.0 - 0.88 * y * y).sqrt();
        [
            size.width / 2.0 + x * ((size.width - widest) / 2.0 - 12.0),
            size.height / 2.0 + y * (size.height / 2.0 - 2.0 * WORD_RADIUS),
        ]
    };
    (0..count).map(place).collect()
}

/// It opens as a sentence, which then curls into a ring.
#[component]
pub fn WordGraph(
    GraphProps { words, edges, weights, size, query, sender, is_text, ranks, on_word }: &GraphProps,
) -> Html {
    let labels: Vec<String> = words.iter().map(|word| shortened(word, MOST_LETTERS)).collect();
    let widths: Vec<f32> = labels.iter().map(|label| (width_of(label) + 12.0).max(2.0 * WORD_RADIUS) + 6.0).collect();
    let text = as_text(&widths, *size);
    let ring = as_ring(&widths, *size);
    let target = if *is_text {
        text.clone()
    } else {
        ranks.as_ref().map_or(ring.clone(), |ranks| ranks.iter().map(|&rank| ring[rank]).collect())
    };
    let places = Rc::new(use_glide(&text, target));
    let looks = Rc::new(
        labels
            .into_iter()
            .map(|label| NodeStyle { label: label.into(), tone: NodeFill::Word, ..NodeStyle::default() })
            .collect::<Vec<_>>(),
    );
    let (edges, weights) =
        if *is_text { (Rc::new(Edges::new(words.len(), [])), None) } else { (edges.clone(), Some(weights.clone())) };
    let on_gesture = on_word.emit_some(NetworkGesture::node);
    html! {
        <Network {places} {looks} {edges} {weights} frame={Frame::IDENTITY} size={*size} selected={*query} sender={sender.map(|word| (word, None))}
            largest_radius={WORD_RADIUS} {on_gesture} />
    }
}

pub struct Pair<'a> {
    trial: &'a ExperimentResult<MaskedAttention, Vec<String>>,
    pub query: usize,
    pub key: usize,
    is_key_chosen: bool,
    on_word: Callback<usize>,
    pub on_cell: Callback<PointedCell>,
    pub is_text: bool,
    pub is_trained: bool,
    /// The most that either drawing may be tall.
    pub height: f32,
}

impl<'a> Pair<'a> {
    pub fn new(trial: &'a ExperimentResult<MaskedAttention, Vec<String>>, params: &Params) -> Self {
        let count = trial.note.len();
        let query = chosen_word(params, trial.note.len()).value;
        let strongest = (0..count).max_by(|&a, &b| {
            trial.matrix.get(query, a).unwrap_or(-1.0).total_cmp(&trial.matrix.get(query, b).unwrap_or(-1.0))
        });
        let chosen = params.optional("key", |text| text.parse::<usize>().ok()).filter(|&key| key < count);
        Self {
            trial,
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

    /// A press on a cell then also calls `press`.
    pub fn pressing(self, press: Callback<[usize; 2]>) -> Self {
        let on_cell = self.on_cell.reform(move |pointed: PointedCell| {
            (pointed.touch == CellEvent::Press).then(|| press.emit(pointed.cell));
            pointed
        });
        Self { on_cell, ..self }
    }

    pub fn drawings(&self, props: &StepProps) -> Html {
        let trial = self.trial;
        let words = &self.trial.note;
        let width = share(props.width, if props.is_narrow() { 1 } else { 2 });
        let size = Size { width, height: self.height.min(width).max(13.0 * words.len() as f32 + 30.0) };
        let graph = html! {
            <WordGraph words={words.clone()} edges={&trial.edges} weights={&trial.edge_weights} {size} query={self.query}
                sender={self.is_key_chosen.then_some(self.key)} is_text={self.is_text} on_word={&self.on_word} />
        };
        let cell = ((width.min(size.height) - Cells::label_room(words)) / words.len() as f32).min(44.0);
        let matrix = Cells::weights(trial.matrix.clone(), cell)
            .rows(words)
            .columns(words)
            .row(self.query)
            .cursor("key", [self.query, self.key]);
        row([
            tile(
                "graph query",
                t!(if self.is_trained { "tile-real-edges" } else { "tile-edge-list" }, edges = trial.edges.len()),
                graph,
            ),
            tile(
                "matrix key",
                t!("tile-matrix"),
                matrix.with_values().with_legend().on_point(t!("hint-cell"), self.on_cell.clone()),
            ),
        ])
    }

    pub fn caption(&self) -> Html {
        let trial = self.trial;
        let words = &self.trial.note;
        let on_edge = trial
            .edges
            .find(self.key, self.query)
            .map_or_else(|| t!("no-edge"), |edge| weight(trial.edge_weights[edge]));
        let in_cell = trial.matrix.get(self.query, self.key).map_or_else(|| t!("legend-masked"), weight);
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

    pub fn verdict(&self) -> Html {
        verdict(t!("sides-edges"), Agreement::between(self.trial.matrix_output.data(), self.trial.edge_output.data()))
    }
}
