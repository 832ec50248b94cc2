//! A mixing matrix, drawn as cells and as wires, which changes smoothly when it is given another.

use yew::prelude::*;

use crate::app::lessons::widgets::cell_size;
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::t;
use crate::ui::hooks::use_animated_points;
use crate::ui::views::cells::{Cells, PointedCell};
use crate::ui::views::figure::{px, shortened};
use crate::ui::views::tiles::{row, tile};

/// The colours end at this weight for every mixer, so that they can be compared.
pub const COLOUR_LIMIT: f32 = 0.6;
const MAX_LETTERS: usize = 9;
pub const WIRES_WIDTH: f32 = 250.0;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub matrix: MaskedMatrix,
    pub title: String,
    pub words: Vec<String>,
    pub query: usize,
    /// The cells to outline.
    pub changed: Vec<[usize; 2]>,
    /// The matrix's width with its labels, in pixels.
    pub width: f32,
    pub on_query: Callback<usize>,
}

/// Puts a small dot in each of these cells.
pub fn with_dots(cells: Cells, dots: &[[usize; 2]]) -> Cells {
    let dot = |&[row, column]: &[usize; 2]| {
        html! { <circle class="changed" cx={format!("{column}.16")} cy={format!("{row}.16")} r="0.11" /> }
    };
    cells.mark(html! { <g>{ for dots.iter().map(dot) }</g> })
}

/// The inputs on the left, the outputs on the right, and a line as thick as each weight. The query's lines stand out.
fn wires(matrix: &MaskedMatrix, words: &[String], query: usize, top: f32, row_height: f32) -> Html {
    let left = Cells::label_width(words).max(50.0) + 4.0;
    let right = WIRES_WIDTH - left;
    let y = |token: usize| px(top + (token as f32 + 0.5) * row_height);
    let wire = |output: usize, input: usize| {
        let weight = matrix.get(output, input)?;
        Some(html! {
            <line class={classes!((output == query).then_some("chosen"))} x1={px(left)} y1={y(input)} x2={px(right)}
                y2={y(output)} stroke-width={px(0.4 + 7.0 * weight)} />
        })
    };
    // The query's lines come last, so that they are drawn on top.
    let outputs = (0..words.len()).filter(|&output| output != query).chain([query]);
    let lines = outputs.flat_map(|output| (0..words.len()).filter_map(move |input| wire(output, input)));
    let labels = words.iter().enumerate().map(|(token, word)| {
        let word = shortened(word, MAX_LETTERS);
        html! {
            <>
                <text x={px(left - 6.0)} y={y(token)} text-anchor="end">{ &word }</text>
                <text class={classes!((token == query).then_some("chosen"))} x={px(right + 6.0)} y={y(token)}>
                    { word }
                </text>
            </>
        }
    });
    let height = px(top + words.len() as f32 * row_height);
    html! {
        <svg class="wires" aria-hidden="true" width={px(WIRES_WIDTH)} {height}>
            <text class="heading" x={px(left - 6.0)} y={px(top - 8.0)} text-anchor="end">{ t!("wires-in") }</text>
            <text class="heading" x={px(right + 6.0)} y={px(top - 8.0)}>{ t!("wires-out") }</text>
            { for lines }
            { for labels }
        </svg>
    }
}

#[component]
pub fn Morph(Props { matrix, title, words, query, changed, width, on_query }: &Props) -> Html {
    // Each cell moves between two points: its weight, and 1 if it exists or 0 if it is masked.
    let target: Vec<_> = matrix.cells().map(|cell| cell.map_or([0.0; 2], |weight| [weight, 1.0])).collect();
    let moving = use_animated_points(&target.clone(), target);
    let shown = MaskedMatrix::from_fn(matrix.rows, matrix.columns, |row, column| {
        let [weight, presence] = moving[row * matrix.columns + column];
        (presence > 0.1).then_some(weight)
    });
    let cell = cell_size(words, *width);
    let cells = Cells::weights_up_to(shown.clone(), COLOUR_LIMIT, cell)
        .row_labels(words)
        .column_labels(words)
        .outline_row(*query)
        .with_values()
        .with_legend()
        .on_point(t!("hint-word"), on_query.reform(|PointedCell { cell: [query, _], .. }| query));
    // The wires' rows are level with the matrix's.
    let [_, top, ..] = cells.frame();
    row([
        tile("matrix", title.clone(), with_dots(cells, changed)),
        tile("wires", t!("tile-wires"), wires(&shown, words, *query, top, cell.max(14.0))),
    ])
}
