//! The `lightweight` step: lightweight convolution, dynamic convolution and self-attention, and which of their weights
//! change when one word is swapped.

use yew::prelude::*;

use crate::app::lessons::framework::{StepFigure, StepProps};
use crate::app::lessons::widgets::{Sentence, selected_word};
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::experiments::cnn::SequenceConvolutions;
use crate::experiments::words::embed;
use crate::ui::hooks::{ExperimentResult, use_experiment_with_note};
use crate::ui::views::cells::{Cells, PointedCell};
use crate::ui::views::text::token;
use crate::ui::views::tiles::{caption, controls, row, tile, tile_width};
use crate::{rich, t};

/// The names by which the prose refers to each layer's tiles. The first three also name its count of changes.
const WEIGHT_PARTS: [&str; 3] = ["lightweight", "dynamic", "self"];
const CHANGE_PARTS: [&str; 3] = ["lightweight-change change", "dynamic-change change", "self-change change"];

/// The sentence that a result is about.
#[derive(Clone, PartialEq)]
struct WordSwap {
    words: Vec<String>,
    swapped: usize,
}

fn draw(
    result: &ExperimentResult<SequenceConvolutions, WordSwap>,
    on_word: &Callback<usize>,
    width: f32,
) -> StepFigure {
    let WordSwap { words, swapped } = &result.note;
    let n = words.len();
    let before = &result[0];
    let after = &result[1];
    let cell = (tile_width(width - Cells::label_width(words), 3) / n as f32).min(30.0);
    let titles = [t!("tile-lightweight"), t!("tile-dynamic"), t!("tile-self-attention")];

    let mut weight_tiles = Vec::new();
    let mut change_tiles = Vec::new();
    let mut values = Vec::new();
    for (layer, title) in titles.into_iter().enumerate() {
        // Only the leftmost matrices have room for the words beside their rows.
        let with_rows = |cells: Cells| {
            let on_point = on_word.reform(|pointed: PointedCell| pointed.cell[0]);
            let cells = cells.outline_row(*swapped).on_point(t!("hint-word"), on_point);
            if layer == 0 { cells.row_labels(words) } else { cells }
        };
        let weights = Cells::weights_up_to(before[layer].clone(), 0.8, cell).column_labels(words);
        weight_tiles.push(tile(WEIGHT_PARTS[layer], title, with_rows(weights)));

        let changes = MaskedMatrix::from_fn(n, n, |query, key| {
            Some(after[layer].get(query, key)? - before[layer].get(query, key)?)
        });
        let count = changes.cells().flatten().filter(|change| change.abs() > 1e-6).count();
        let changes = Cells::signed(changes, 0.15, cell);
        change_tiles.push(tile(CHANGE_PARTS[layer], t!("tile-changed", count = count), with_rows(changes)));
        values.push((WEIGHT_PARTS[layer], count.into()));
    }
    let caption = caption(rich!("caption-swap", word = token("query", &words[*swapped])));
    StepFigure { values, ..StepFigure::new([row(weight_tiles), row(change_tiles), caption]) }
}

#[component]
pub fn Lightweight(props: &StepProps) -> Html {
    let params = props.params();
    let sentence = Sentence::read(&params);
    let radius = params.number("reach", 1..=3_usize, 1);
    let swapped = selected_word(&params, sentence.words.as_ref().map_or(0, Vec::len));
    let request = sentence.words.map(|words| {
        // Another spelling has an unrelated embedding, so it stands for a different word.
        let mut edited = words.clone();
        edited[swapped.value].push('*');
        let sentences = [embed(&words, false), embed(&edited, false)];
        let setup = SequenceConvolutions { sentences, kernel_size: 2 * radius.value + 1 };
        Some((setup, WordSwap { words, swapped: swapped.value }))
    });
    let experiment = use_experiment_with_note(&props.worker, request);
    let figure = experiment.latest.map(|result| draw(&result, &swapped.set, props.width));
    props.render(&params, experiment.status, controls([sentence.text_box, radius.buttons(t!("reach"))]), figure)
}
