//! The `sentence`, `masks` and `break` steps: the reader's sentence as a graph.

use yew::prelude::*;

use super::graph_and_matrix::{GraphAndMatrix, HeadResult};
use super::masks::{MaskInput, edges_where};
use crate::app::lessons::framework::{StepFigure, StepProps};
use crate::app::lessons::widgets::{Sentence, selected_word};
use crate::base::tensor::Tensor;
use crate::experiments::gnn::MaskedAttention;
use crate::experiments::words::{Qkv, embed};
use crate::t;
use crate::ui::hooks::use_experiment_with_note;
use crate::ui::views::cells::Cells;
use crate::ui::views::text::weight;
use crate::ui::views::tiles::{controls, row, tile, tile_width};

/// What a step shows about the sentence's graph.
#[derive(Clone, Copy, PartialEq)]
pub enum SentenceTopic {
    CompleteGraph,
    Masks,
    Faults,
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub props: StepProps,
    pub topic: SentenceTopic,
}

/// The outputs of the two computations, side by side on one colour scale.
fn output_tiles(result: &HeadResult, query: usize, width: f32) -> Html {
    let scale = result.matrix_output.largest_magnitude().max(result.edge_output.largest_magnitude());
    let cell_height = 80.0 / result.note.len() as f32;
    let cell_width = tile_width(width, 2).min(200.0) / 8.0;
    let output = |tensor: &Tensor| Cells::signed(tensor, scale, cell_height).cell_width(cell_width).outline_row(query);
    row([
        tile("edge-output outputs", t!("tile-edge-output"), output(&result.edge_output)),
        tile("matrix-output outputs", t!("tile-matrix-output"), output(&result.matrix_output)),
    ])
}

/// The weight that a query gives to keys that the mask forbids.
fn stray_weight(result: &HeadResult, query: usize) -> f32 {
    let forbidden = (0..result.note.len()).filter(|&key| result.setup.allowed.find(key, query).is_none());
    // An empty sum is −0, which would be shown with its sign.
    forbidden.filter_map(|key| result.matrix_weights.get(query, key)).sum::<f32>() + 0.0
}

#[component]
pub fn SentenceGraph(&Props { ref props, topic }: &Props) -> Html {
    let params = props.params();
    let sentence = Sentence::read(&params);
    // The complete graph ignores any mask that was drawn in a later step.
    let mask = (topic != SentenceTopic::CompleteGraph).then(|| MaskInput::read(&params));
    let as_graph = params.switch("graph", true);
    let cuts_edge = params.switch("cut", false);
    let multiplies = params.switch("multiply", false);
    let request = sentence.words.map(|words| {
        let inputs = Qkv::project(&embed(&words, true));
        let allowed = edges_where(words.len(), |query, key| mask.as_ref().is_none_or(|mask| mask.allows(query, key)));
        let query = selected_word(&params, words.len()).value;
        let chosen_key = params.optional("key", |text| text.parse::<u32>().ok());
        let chosen_edge = chosen_key.and_then(|key| allowed.find(key as usize, query));
        let edge = chosen_edge.or(allowed.incoming(query).next());
        let removed_edge = if cuts_edge.value { edge.map(|edge| allowed.ends()[edge]) } else { None };
        Some((
            MaskedAttention {
                scale: inputs.scale(),
                inputs,
                allowed,
                removed_edge,
                multiplies_by_mask: multiplies.value,
            },
            words,
        ))
    });
    let experiment = use_experiment_with_note(&props.worker, request);

    let figure = experiment.latest.and_then(|result| {
        let count = result.note.len();
        let mut view = GraphAndMatrix::new(&result, &params);
        view.is_text = !as_graph.value;
        if let Some([key, _]) = result.setup.removed_edge {
            view.key = key as usize;
        }
        let below = match topic {
            SentenceTopic::CompleteGraph => view.caption(),
            SentenceTopic::Masks => {
                let mask = mask.as_ref()?;
                view = view.with_on_press(mask.on_flip(&params));
                view.height = 270.0;
                row([tile("curve", t!("tile-edge-count"), mask.plot(count, [props.width, 150.0]))])
            }
            SentenceTopic::Faults => {
                view.height = 290.0;
                html! { <>{ output_tiles(&result, view.query, props.width) }{ view.caption() }</> }
            }
        };
        let figure = StepFigure::new([view.drawings(props), below, view.verdict()])
            .value("words", count)
            .value("edges", result.setup.allowed.len())
            .value("pairs", count * count)
            .value("stray", weight(stray_weight(&result, view.query)));
        Some(figure)
    });

    let mut inputs = vec![sentence.text_box];
    match topic {
        SentenceTopic::CompleteGraph => inputs.push(as_graph.checkbox(t!("as-graph"))),
        SentenceTopic::Masks => inputs.extend(mask.as_ref().map(MaskInput::picker)),
        SentenceTopic::Faults => {
            inputs.push(cuts_edge.checkbox(t!("fault-cut")));
            inputs.push(multiplies.checkbox(t!("fault-multiply")));
        }
    }
    props.render(&params, experiment.status, controls(inputs), figure)
}
