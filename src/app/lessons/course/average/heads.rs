//! The `heads` step: multi-head attention over the reader's sentence.

use yew::prelude::*;

use crate::app::lessons::framework::{StepFigure, StepProps};
use crate::app::lessons::widgets::{Sentence, cell_size, head_map, selected_word, word_matrix};
use crate::base::tensor::Tensor;
use crate::experiments::average::MultiHead;
use crate::experiments::words::{D_MODEL, embed};
use crate::t;
use crate::ui::hooks::{ExperimentResult, use_experiment_with_note};
use crate::ui::views::cells::Cells;
use crate::ui::views::params::Params;
use crate::ui::views::tiles::{controls, row, tile, tile_width, verdict};

/// The names by which the prose refers to each head's tile.
const HEAD_PARTS: [&str; 4] = ["first heads", "second heads", "third heads", "fourth heads"];

fn draw(result: &ExperimentResult<MultiHead, Vec<String>>, width: f32, params: &Params) -> StepFigure {
    let words = &result.note;
    let heads = result.setup.heads;
    let d_head = D_MODEL / heads;
    let query = selected_word(params, words.len()).value;
    let half_width = tile_width(width, 2);

    let map_width = half_width.min(if heads == 4 { 190.0 } else { 280.0 });
    let maps = (0..heads).map(|head| {
        let matrix = word_matrix(head_map(&result.weights, head, |_, _| true), words, map_width, query, params);
        tile(HEAD_PARTS[head], t!("stepper-head", head = head), matrix)
    });

    let cell_width = ((half_width - Cells::label_width(words)) / D_MODEL as f32).min(22.0);
    let cell_height = cell_size(words, 150.0).max(12.0);
    let vectors =
        |x: &Tensor| Cells::signed(x, x.largest_magnitude(), cell_height).cell_width(cell_width).row_labels(words);
    let mut concatenated = vectors(&result.concatenated);
    for head in 0..heads {
        concatenated =
            concatenated.outline("value", [0.0, (head * d_head) as f32], [words.len() as f32, d_head as f32]);
    }
    StepFigure::new([
        row(maps),
        row([
            tile("joined", t!("heads-joined"), concatenated),
            tile("output", t!("heads-output"), vectors(&result.output).outline_row(query)),
        ]),
        verdict(t!("sides-heads"), result.agreement),
    ])
    .value("heads", heads)
    .value("width", D_MODEL)
    .value("each", d_head)
}

#[component]
pub fn Heads(props: &StepProps) -> Html {
    let params = props.params();
    let sentence = Sentence::read(&params);
    let (heads, heads_slider) = params.one_of("heads", t!("head-count"), &[1, 2, 4], 2);
    let request = sentence.words.map(|words| Some((MultiHead { x: embed(&words, true), heads }, words)));
    let experiment = use_experiment_with_note(&props.worker, request);
    let figure = experiment.latest.map(|result| draw(&result, props.width, &params));
    props.render(&params, experiment.status, controls([sentence.text_box, heads_slider]), figure)
}
