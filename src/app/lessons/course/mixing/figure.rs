//! The figure of every step: one mixer's matrix or all four, over a table of what each depends on and costs.

use yew::prelude::*;

use super::matrices::{MIXERS, Sentence, changed_cells};
use super::morph::{COLOUR_LIMIT, Morph, WIRES_WIDTH, with_dots};
use crate::app::lessons::framework::{ModelResult, StepFigure, StepProps, use_model_queries};
use crate::app::lessons::widgets::{TextInput, table_head};
use crate::base::tensor::Tensor;
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::data::sequence_training::Mixer;
use crate::experiments::model_query::QueriesAndKeys;
use crate::experiments::recorded::first_queries_and_keys;
use crate::t;
use crate::ui::views::cells::{Cells, PointedCell};
use crate::ui::views::params::{Params, RangeParam};
use crate::ui::views::text::token;
use crate::ui::views::tiles::{GAP, controls, row, tile, tile_width};

/// The slider's length until there is a result.
const BERT_HEADS: usize = 12;

/// A mixer's row of the table.
struct MixerFacts {
    name: String,
    depends_on: String,
    cost: String,
}

fn facts(mixer: Mixer) -> MixerFacts {
    let [name, depends_on, cost] = match mixer {
        Mixer::Convolution => [t!("mixing-cnn"), t!("mixing-cnn-depends"), t!("mixing-cnn-cost")],
        Mixer::Graph => [t!("mixing-gnn"), t!("mixing-gnn-depends"), t!("mixing-gnn-cost")],
        Mixer::Recurrent => [t!("mixing-rnn"), t!("mixing-rnn-depends"), t!("mixing-rnn-cost")],
        Mixer::Attention => [t!("mixing-full"), t!("mixing-full-depends"), t!("mixing-full-cost")],
    };
    MixerFacts { name, depends_on, cost }
}

/// One mixer's matrix, and the cells that erasing the chosen word has changed.
struct Mixed {
    mixer: Mixer,
    matrix: MaskedMatrix,
    changed: Vec<[usize; 2]>,
}

impl Mixed {
    fn weight_count(&self) -> usize {
        self.matrix.cells().flatten().count()
    }
}

/// One head of `[heads, tokens, d_head]`, without BERT's `[CLS]` and `[SEP]` at the two ends.
fn words_of_head(all: &Tensor, head: usize) -> Tensor {
    let d_head = all.columns();
    let numbers = all.slice(head);
    Tensor::new([all.shape()[1] - 2, d_head], numbers[d_head..numbers.len() - d_head].to_vec())
}

fn table(mixed: &[Mixed], chosen: Option<Mixer>) -> Html {
    let table_row = |mixed: &Mixed| {
        let MixerFacts { name, depends_on, cost } = facts(mixed.mixer);
        let is_chosen = chosen.is_none_or(|chosen| chosen == mixed.mixer);
        html! {
            <tr class={classes!(is_chosen.then_some("chosen"))}>
                <th>{ name }</th>
                <td>{ depends_on }</td>
                <td>{ mixed.weight_count() }</td>
                <td>{ cost }</td>
            </tr>
        }
    };
    let titles = [t!("mixing-network"), t!("mixing-depends"), t!("mixing-weights"), t!("mixing-cost")];
    html! {
        <table class="ledger mixers" data-part="table">
            { table_head(&titles) }
            <tbody>{ for mixed.iter().map(table_row) }</tbody>
        </table>
    }
}

/// Two rows of two matrices, each at most `width` wide with its labels.
fn all_four(mixed: &[Mixed], words: &[String], query: &RangeParam<usize>, width: f32) -> Html {
    let side = (width - Cells::label_width(words)).min(190.0);
    let tiles =
        mixed.iter().zip(["band", "graph", "triangle", "full"]).map(|(Mixed { mixer, matrix, changed }, part)| {
            let cells = Cells::weights_up_to(matrix.clone(), COLOUR_LIMIT, (side / matrix.rows as f32).floor())
                .row_labels(words)
                .outline_row(query.value)
                .on_point(t!("hint-word"), query.set.reform(|PointedCell { cell: [query, _], .. }| query));
            tile(part, facts(*mixer).name, with_dots(cells, changed))
        });
    tiles.collect::<Vec<_>>().chunks(2).map(|pair| row(pair.to_vec())).collect()
}

/// What the reader has chosen.
struct Choices {
    /// `None` shows all four.
    mixer: Option<Mixer>,
    head: usize,
    is_erased: bool,
}

fn draw(props: &StepProps, result: &ModelResult, choices: Choices, params: &Params) -> Option<StepFigure> {
    let labels = result.labels();
    let words = labels.get(1..labels.len() - 1).filter(|words| !words.is_empty())?.to_vec();
    let QueriesAndKeys { q, k } = result.queries_and_keys.as_ref()?;
    let query = params.index("query", words.len(), words.len() / 2);
    let sentence = Sentence::new(words_of_head(q, choices.head), words_of_head(k, choices.head));
    let erased = choices.is_erased.then(|| sentence.with_erased(query.value));
    let mixed = MIXERS.map(|mixer| {
        let whole = sentence.matrix(mixer);
        let matrix = erased.as_ref().map_or_else(|| whole.clone(), |erased| erased.matrix(mixer));
        Mixed { mixer, changed: changed_cells(&whole, &matrix), matrix }
    });

    let matrix_width = if props.is_narrow() { props.width } else { props.width - WIRES_WIDTH - GAP };
    let shown = mixed.iter().find(|mixed| Some(mixed.mixer) == choices.mixer);
    let drawing = match shown {
        Some(Mixed { mixer, matrix, changed }) => html! {
            <Morph matrix={matrix.clone()} title={facts(*mixer).name} words={words.clone()} query={query.value}
                changed={changed.clone()} width={matrix_width.min(390.0)} on_query={&query.set} />
        },
        None => all_four(&mixed, &words, &query, tile_width(props.width, 2)),
    };
    let [band, graph, triangle, full] = &mixed;
    let unchanged: Vec<_> = mixed.iter().filter(|mixed| mixed.changed.is_empty()).map(|mixed| mixed.mixer).collect();
    let outcome = match unchanged[..] {
        [] => "none",
        [Mixer::Convolution] => "cnn",
        _ => "several",
    };
    let figure = StepFigure::new([drawing, table(&mixed, choices.mixer)])
        .value("word", token("query", &words[query.value]))
        .value("tokens", words.len())
        .value("band", band.weight_count())
        .value("graph", graph.weight_count())
        .value("triangle", triangle.weight_count())
        .value("full", full.weight_count());
    Some(figure.outcome(outcome))
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub props: StepProps,
    /// `None` in the step that shows all four.
    pub opening_mixer: Option<Mixer>,
}

#[component]
pub fn Mixing(Props { props, opening_mixer }: &Props) -> Html {
    let params = props.params();
    let input = TextInput::read(&params, t!("example-mixing"), &[]);
    let mixer = opening_mixer.map(|opening| params.choice("mixer", opening));
    let erase = params.switch("erase", false);
    let model = use_model_queries(props, &params, vec![first_queries_and_keys(&input.text)]);
    let head_count = model
        .first()
        .and_then(|result| result.queries_and_keys.as_ref())
        .map_or(BERT_HEADS, |vectors| vectors.k.rows());
    let head = params.index("head", head_count, 0);
    let choices = Choices { mixer: mixer.as_ref().map(|mixer| mixer.value), head: head.value, is_erased: erase.value };
    let uses_head = choices.mixer != Some(Mixer::Convolution);
    let figure = model.first().and_then(|result| draw(props, result, choices, &params));

    let names = MIXERS.map(|mixer| (mixer, facts(mixer).name)).into();
    let mixer_buttons = mixer.map(|mixer| mixer.buttons(t!("mixing-network"), names)).unwrap_or_default();
    // The convolution's weights come from no head.
    let head_slider = html! {
        if uses_head {
            { head.slider(t!("head"), 1) }
        }
    };
    let inputs = html! {
        <>
            { input.controls }
            { controls([mixer_buttons, head_slider, erase.checkbox(t!("mixing-erase"))]) }
        </>
    };
    model.render(props, &params, inputs, figure)
}
