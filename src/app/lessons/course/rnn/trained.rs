//! The `trained-recurrence` step: a model that was trained with linear attention, run in parallel and as an RNN.

use std::rc::Rc;

use yew::prelude::*;

use crate::app::lessons::framework::{StepFigure, StepProps};
use crate::app::train_page::{sequence_cells, token_labels};
use crate::base::error::Result;
use crate::base::tensor::Tensor;
use crate::data::sequence_task::SequenceTask;
use crate::experiments::Agreement;
use crate::experiments::train::{ParameterSource, TrainedRecurrence};
use crate::state::{Link, Page, Settings, change};
use crate::ui::hooks::{
    ExperimentResult, Status, fetch_asset, read_recording, site_url, use_experiment_with_note, use_loaded,
};
use crate::ui::views::cells::{Cells, PointedCell};
use crate::ui::views::params::{Params, RangeParam};
use crate::ui::views::player::Player;
use crate::ui::views::text::{token, with_thousands};
use crate::ui::views::tiles::{caption, controls, row, tile, tile_width, verdict};
use crate::{rich, t};

const TASK: SequenceTask = TrainedRecurrence::CONFIG.task;
/// In CSS pixels.
const MAX_TILE_WIDTH: f32 = 240.0;

/// Draws nothing. It fetches the recording as the lesson opens, so that this step still works if the network then goes.
#[component]
pub fn PrefetchRecording() -> Html {
    use_loaded(Some(()), async |()| _ = fetch_asset(TrainedRecurrence::RECORDING).await);
    Html::default()
}

#[component]
pub fn Trained(props: &StepProps) -> Html {
    let params = props.params();
    let sequence = params.parsed("sequence", || TASK.example());
    let softmax = params.switch("softmax", false);
    let clears_state = params.switch("clear-state", false);
    let is_live = params.switch("live", false).value;
    let load = async |_attempt: u32| read_recording::<Vec<f32>>(TrainedRecurrence::RECORDING).await.map(Rc::new);
    let recording = use_loaded((!is_live).then_some(props.worker.attempt), load);

    let request = || -> Result<_> {
        let tokens = TASK.tokenize(&sequence.value)?;
        let source = match recording.transpose()? {
            _ if is_live => ParameterSource::Live(TrainedRecurrence::STEPS),
            Some(parameters) => ParameterSource::Recorded(parameters.to_vec()),
            None => return Ok(None),
        };
        let cleared_at = clears_state.value.then_some(tokens.len() / 2);
        Ok(Some((TrainedRecurrence { source, tokens, uses_softmax: softmax.value, cleared_at }, ())))
    };
    let experiment = use_experiment_with_note(&props.worker, request());
    let inputs = html! {
        <>
            { controls([
                sequence.text_box(t!("train-sequence")),
                softmax.checkbox(t!("fault-softmax")),
                clears_state.checkbox(t!("recurrence-clear")),
            ]) }
            { experiment.latest.as_ref().map(|result| provenance(props, &params, result, is_live)).unwrap_or_default() }
        </>
    };
    // The last sequence's verdict would say nothing true of one that has been refused.
    let latest = experiment.latest.filter(|_| !matches!(experiment.status, Status::Failed(_)));
    let figure = latest.map(|result| {
        let n = result.setup.tokens.len();
        draw(props, &result, params.index("token", n, n - 1), experiment.status == Status::Ready)
    });
    props.render(&params, experiment.status, inputs, figure)
}

fn describe_source(result: &ExperimentResult<TrainedRecurrence>) -> String {
    match result.setup.source {
        ParameterSource::Recorded(_) => t!("recurrence-recorded", steps = result.step),
        ParameterSource::Live(_) => t!("recurrence-live", steps = result.step),
    }
}

/// Says where the parameters came from, and offers to train them here or on the training page.
fn provenance(props: &StepProps, params: &Params, result: &ExperimentResult<TrainedRecurrence>, is_live: bool) -> Html {
    let mut settings = Settings::default();
    let sequence = token_labels(TASK, &result.setup.tokens).concat();
    settings.apply(vec![
        change("mixer", "recurrent"),
        change("step", TrainedRecurrence::STEPS),
        change("sequence", sequence),
    ]);
    let link = Link::to_page(Page::Train, settings.into());
    // An element has no address bar of its own, so it links to the site, if it knows of one.
    let href = if props.is_embedded { site_url().map(|site| link.url(&site)) } else { Some(link.fragment()) };
    html! {
        <div class="provenance" data-state={if is_live { "live" } else { "recorded" }}>
            <p>{ describe_source(result) }</p>
            <div class="controls">
                <button part="control live" onclick={params.on_click_patch(vec![change("live", !is_live)])}>
                    { if is_live { t!("recurrence-to-recording") } else { t!("recurrence-train") } }
                </button>
                if let Some(href) = href {
                    <a part="control training-page" {href} target={props.is_embedded.then_some("_blank")}>
                        { t!("recurrence-page") }
                    </a>
                }
            </div>
        </div>
    }
}

/// Each layer's state after a token. A layer has one colour scale for all tokens, so that its state is seen to fill.
fn state_tiles(states: &[Vec<Tensor>], position: usize, width: f32) -> Html {
    let layer_tile = |(layer, state): (usize, &Tensor)| {
        // The normalisers are sums of positive numbers, and so grow far larger than the rest. They saturate the scale.
        let is_in_s = |index: &usize| index % (state.rows() + 1) != state.rows();
        let largest_in_s = |state: &Tensor| {
            (0..state.data().len()).filter(is_in_s).map(|index| state.data()[index].abs()).fold(0.0, f32::max)
        };
        let high = states.iter().map(|layers| largest_in_s(&layers[layer])).fold(0.0, f32::max);
        let cells = Cells::signed(state, high, width / state.columns() as f32);
        tile(["state", "last-state state"][layer], t!("recurrence-tile-state", layer = layer), cells)
    };
    html! { <div key="states" class="stack">{ for states[position].iter().enumerate().map(layer_tile) }</div> }
}

fn draw(
    props: &StepProps,
    result: &ExperimentResult<TrainedRecurrence>,
    current_token: RangeParam<usize>,
    is_ready: bool,
) -> StepFigure {
    let position = current_token.value;
    let tokens = &result.setup.tokens;
    let labels = token_labels(TASK, tokens);
    let width = tile_width(props.width, 2).min(MAX_TILE_WIDTH);

    let on_point = current_token.set.reform(|pointed: PointedCell| pointed.cell[0]);
    let pattern = sequence_cells(&labels, width, |side| Cells::weights(result.pattern.clone(), side))
        .outline_row(position)
        .on_point(t!("recurrence-hint"), on_point);

    // A column for each token, and a row for each letter that could come next.
    let high = result.parallel.largest_magnitude().max(result.recurrent.largest_magnitude());
    let symbols = token_labels(TASK, &(0..TASK.symbols().len()).collect::<Vec<_>>());
    let cell_width = (width - Cells::label_width(&symbols)) / labels.len() as f32;
    let logits = |logits: &Tensor| {
        Cells::signed(&logits.transposed(), high, 8.5)
            .cell_width(cell_width)
            .row_labels(&symbols)
            .column_labels(&labels)
            .outline("query", [0.0, position as f32], [symbols.len() as f32, 1.0])
    };

    let targets = TASK.targets(tokens);
    let right = |logits: &Tensor| (0..tokens.len()).filter(|&at| targets[at] == Some(logits.argmax(at))).count();
    let numbers = with_thousands(result.states[position].iter().map(|state| state.data().len()).sum());
    let prediction = |logits: &Tensor| token("value", TASK.symbol(logits.argmax(position)));
    let sentence = rich!(
        "recurrence-caption",
        input = token("query", &labels[position]),
        keys = position + 1,
        numbers = numbers.clone(),
        parallel = prediction(&result.parallel),
        recurrent = prediction(&result.recurrent)
    );
    let figure = StepFigure::new([
        html! { <Player label={t!("token")} position={current_token} {is_ready} frame_milliseconds={400} /> },
        row([tile("matrix", t!("recurrence-tile-pattern"), pattern), state_tiles(&result.states, position, width)]),
        row([
            tile("parallel outputs", t!("recurrence-tile-parallel"), logits(&result.parallel)),
            tile("recurrent outputs", t!("recurrence-tile-recurrent"), logits(&result.recurrent).with_legend()),
        ]),
        caption(sentence),
        verdict(t!("recurrence-sides"), Agreement::between(result.parallel.data(), result.recurrent.data())),
    ]);
    StepFigure { source: Some(describe_source(result)), ..figure }
        .value("right", right(&result.recurrent))
        .value("right-in-parallel", right(&result.parallel))
        .value("answers", targets.iter().flatten().count())
        .value("numbers", numbers)
}
