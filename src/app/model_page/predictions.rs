//! The end of the picture: what the model predicts, as bars.

use yew::prelude::*;

use super::sampling::{can_feed, sampling_controls, set_sampled};
use super::scene::Scene;
use super::state::ModelState;
use crate::data::model_info::Task;
use crate::data::sampling::{RankedLogits, Sampling};
use crate::data::table::{ExportTable, TableCell};
use crate::data::trace::{Candidate, OutputTrace};
use crate::experiments::model_recording::CONTINUATIONS;
use crate::state::{SettingsPatch, change, reset};
use crate::ui::export::use_export_table;
use crate::ui::hooks::{EmitSome, PtrEq};
use crate::ui::views::text::{number, token, weight, with_thousands};
use crate::{rich, t};

/// A whole bar stands for the largest probability, but for no less than this.
const MIN_FULL_BAR: f32 = 0.3;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub scene: PtrEq<Scene>,
    pub state: ModelState,
    pub is_stale: bool,
    /// An open stage also has a column for each step from a logit to its probability.
    pub is_open: bool,
    pub on_patch: Callback<SettingsPatch>,
}

/// One listed token or class.
#[derive(Clone)]
struct Row {
    candidate: Candidate,
    logit: Option<f32>,
    /// The chance that it is drawn, which is `None` if top-k or top-p cuts it off. For a class, its probability.
    chance: Option<f32>,
}

#[component]
pub fn Predictions(props: &Props) -> Html {
    let Props { scene, state, is_open, on_patch, .. } = props;
    let root = use_node_ref();
    let generates = scene.architecture().generates;
    let output = scene.output().cloned();
    let ranked =
        use_memo(output.clone().filter(|_| generates), |output| Some(RankedLogits::new(&output.as_ref()?.logits)));
    let chances = use_memo((output.clone(), state.sampling), |(_, sampling)| {
        ranked.as_ref().as_ref().map(|ranked| ranked.probabilities(*sampling))
    });
    let row = |output: &OutputTrace, rank: usize, candidate: &Candidate| Row {
        logit: output.logits.get(candidate.id as usize).copied(),
        chance: chances.as_ref().as_ref().map_or(Some(candidate.probability), |chances| chances.get(rank).copied()),
        candidate: candidate.clone(),
    };
    let rows: Vec<Row> = match &output {
        Some(output) => {
            output.top.iter().take(CONTINUATIONS).enumerate().map(|(rank, top)| row(output, rank, top)).collect()
        }
        None => Vec::new(),
    };
    use_export_table(&root, {
        let rows = rows.clone();
        move || table_of(&rows)
    });

    let Some(output) = output else { return html! { <div class="model-output">{ no_predictions(props) }</div> } };
    let read_token = token("plain", &scene.tokens[output.position.min(scene.tokens.len() - 1)].label);
    let title = match scene.architecture().task {
        Some(Task::CausalLm) => rich!("model-output-next", token = read_token),
        _ if scene.architecture().pools_by_mean => t!("model-output-mean").into(),
        _ => rich!("model-output-at", token = read_token),
    };
    let feed = can_feed(scene, state, props.is_stale).then(|| {
        let sampled = state.sampled.clone();
        on_patch.reform(move |id: u32| set_sampled(&[&sampled[..], &[id]].concat()))
    });
    let steps = is_open.then_some(state.sampling).filter(|_| !output.logits.is_empty());
    let full =
        rows.iter().map(|row| row.candidate.probability.max(row.chance.unwrap_or(0.0))).fold(MIN_FULL_BAR, f32::max);
    let others = output.logits.len().saturating_sub(rows.len());
    let rest = chances.as_ref().as_ref().map(|chances| chances.iter().skip(rows.len()).sum::<f32>());
    let on_sample = feed.clone().unwrap_or_default().emit_some({
        let index = state.explorer.max_new_tokens.unwrap_or(0) + state.sampled.len();
        let sampling = state.sampling;
        move |_| Some(ranked.as_ref().as_ref()?.sample(sampling, index) as u32)
    });
    html! {
        <div ref={root} class="model-output">
            <table class="model-bars">
                <caption>
                    { title }
                    <small>{ if generates { sampling_text(state.sampling) } else { String::new() } }</small>
                </caption>
                { steps.map(|_| step_headings(generates)).unwrap_or_default() }
                <tbody>
                    { for rows.iter().map(|row| bar_row(row, full, steps, generates, feed.as_ref())) }
                </tbody>
            </table>
            if let Some(rest) = rest {
                <p class="note model-rest">
                    <span>{ t!("model-output-others", count = with_thousands(others)) }</span>
                    <span>{ if rest > 0.0 { weight(rest) } else { t!("model-cut") } }</span>
                </p>
                { sampling_controls(scene, state, props.is_stale, on_patch, on_sample) }
            }
        </div>
    }
}

/// Says what the numbers beside the bars are, which an export could not tell from the sliders.
fn sampling_text(Sampling { temperature, top_k, top_p, .. }: Sampling) -> String {
    let mut settings = vec![t!("model-at-temperature", temperature = temperature.to_string())];
    settings.extend((top_k > 0).then(|| format!("top-k {top_k}")));
    settings.extend((top_p < 1.0).then(|| format!("top-p {top_p}")));
    settings.join(", ")
}

fn table_of(rows: &[Row]) -> ExportTable {
    let cells = |Row { candidate, logit, chance }: &Row| {
        let numbers = [*logit, Some(candidate.probability), Some(chance.unwrap_or(0.0))];
        let numbers = numbers.map(|number| number.map_or(TableCell::Blank, TableCell::Number));
        [TableCell::from(&*candidate.label)].into_iter().chain(numbers).collect()
    };
    let columns = vec![t!("model-logit"), t!("model-probability"), t!("model-chance")];
    ExportTable { columns, rows: rows.iter().map(cells).collect() }
}

fn no_predictions(Props { scene, on_patch, .. }: &Props) -> Html {
    if let Some(vision) = scene.vision() {
        let onclick = on_patch.reform(|_| ["kind", "query", "key", "from"].map(reset).into());
        return html! {
            <>
                <p class="note">{ t!("model-output-connector", patches = vision.patches_per_token) }</p>
                <p class="controls">
                    <button part="control kind" {onclick}>{ t!("model-show-language-model") }</button>
                </p>
            </>
        };
    }
    if scene.feeds_decoder() {
        let onclick = on_patch.reform(|_| vec![change("kind", "cross"), reset("query"), reset("key"), reset("from")]);
        return html! {
            <>
                <p class="note">{ t!("model-output-decoder", layers = scene.architecture().stacks[1].layers.len()) }</p>
                <p class="controls"><button part="control kind" {onclick}>{ t!("model-show-decoder") }</button></p>
            </>
        };
    }
    let reason =
        if scene.architecture().task.is_none() { t!("model-output-no-head") } else { t!("model-output-awaited") };
    html! { <p class="note">{ reason }</p> }
}

fn step_headings(generates: bool) -> Html {
    let mut headings = vec![t!("model-logit"), t!("model-probability")];
    if generates {
        headings.extend([t!("model-tempered"), t!("model-chance")]);
    }
    html! {
        <thead>
            <tr>
                <td />
                { for headings.into_iter().map(|heading| html! { <th scope="col">{ heading }</th> }) }
            </tr>
        </thead>
    }
}

/// The bar is the chance of being sampled, and its outline the model's own probability. `full` is a bar's whole length.
fn bar_row(row: &Row, full: f32, steps: Option<Sampling>, generates: bool, feed: Option<&Callback<u32>>) -> Html {
    let Row { candidate: Candidate { id, label, probability }, logit, chance } = row.clone();
    let percent = |share: f32| format!("{:.1}%", 100.0 * share / full);
    let step_cells = steps.zip(logit).map(|(Sampling { temperature, .. }, logit)| {
        let tempered = if temperature > 0.0 { number((logit / temperature).into()) } else { "–".to_owned() };
        html! {
            <>
                <td class="logit">{ number(logit.into()) }</td>
                if generates {
                    <td>{ weight(probability) }</td>
                    <td>{ tempered }</td>
                }
            </>
        }
    });
    let labelled_bar = html! {
        <>
            { token("plain", &label) }
            <svg aria-hidden="true">
                <rect class="chance" width={percent(chance.unwrap_or(0.0))} height="100%" rx="2" />
                <rect class="own" width={percent(probability)} height="100%" rx="2" />
            </svg>
        </>
    };
    let onclick = feed.map(|feed| feed.reform(move |_| id));
    html! {
        <tr class={classes!(chance.is_none().then_some("cut"))}>
            <th scope="row" title={label}>
                if generates {
                    <button aria-disabled={onclick.is_none().to_string()} title={t!("model-feed-this")} {onclick}>
                        { labelled_bar }
                    </button>
                } else {
                    <div>{ labelled_bar }</div>
                }
            </th>
            { step_cells.unwrap_or_default() }
            <td class="amount">{ chance.map_or_else(|| t!("model-cut"), weight) }</td>
        </tr>
    }
}
