//! The end of the picture: what the model predicts, and for one that generates, the sampling that feeds a token back.

use yew::prelude::*;

use super::scene::Scene;
use super::state::ModelState;
use crate::data::model_info::Task;
use crate::data::sampling::{RankedLogits, Sampling};
use crate::data::table::{ExportTable, TableCell};
use crate::data::trace::{Candidate, OutputTrace};
use crate::state::{MAX_GENERATED_TOKENS, MAX_TEMPERATURE, SettingsPatch, change, reset};
use crate::ui::export::use_export_table;
use crate::ui::hooks::{EmitSome, PtrEq};
use crate::ui::views::params::{RangeParam, join_numbers};
use crate::ui::views::text::{number, token, weight, with_thousands};
use crate::{rich, t};

const LISTED: usize = 7;
/// A whole bar stands for the largest probability, but for no less than this.
const MIN_FULL_BAR: f32 = 0.3;
const MAX_SLIDER_TOP_K: usize = 50;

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

/// The patch that makes these the sampled tokens, and follows the last of them.
fn set_sampled(ids: &[u32]) -> SettingsPatch {
    let sampled = if ids.is_empty() { reset("sampled") } else { change("sampled", join_numbers(ids)) };
    vec![sampled, reset("query"), reset("key"), reset("from")]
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
        Some(output) => output.top.iter().take(LISTED).enumerate().map(|(rank, top)| row(output, rank, top)).collect(),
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
        _ => rich!("model-output-at", token = read_token),
    };
    let feed = can_feed(props).then(|| {
        let sampled = state.sampled.clone();
        on_patch.reform(move |id: u32| set_sampled(&[&sampled[..], &[id]].concat()))
    });
    let steps = is_open.then_some(state.sampling).filter(|_| !output.logits.is_empty());
    let full =
        rows.iter().map(|row| row.candidate.probability.max(row.chance.unwrap_or(0.0))).fold(MIN_FULL_BAR, f32::max);
    let others = output.logits.len().saturating_sub(rows.len());
    let rest = chances.as_ref().as_ref().map(|chances| chances.iter().skip(rows.len()).sum::<f32>());
    let on_sample = feed.clone().unwrap_or_default().emit_some({
        let index = state.sampled.len();
        let sampling = state.sampling;
        move |_| Some(ranked.as_ref().as_ref()?.sample(sampling, index) as u32)
    });
    html! {
        <div ref={root} class="model-output">
            <table class="model-bars">
                <caption>{ title }</caption>
                { steps.map(|_| step_headings(generates)).unwrap_or_default() }
                <tbody>
                    { for rows.iter().map(|row| bar_row(row, full, steps, generates, feed.as_ref())) }
                </tbody>
            </table>
            if let Some(rest) = rest {
                <p class="note model-rest">
                    <span>{ t!("model-output-others", count = with_thousands(others)) }</span>
                    <span>{ weight(rest) }</span>
                </p>
                { sampling_controls(props, &output, feed.is_some(), on_sample) }
            }
        </div>
    }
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

/// Whether the bars are those of the text as it now stands, and the text may go on.
fn can_feed(Props { scene, state, is_stale, .. }: &Props) -> bool {
    let architecture = scene.architecture();
    let has_ended = state.sampled.last().is_some_and(|id| architecture.eos_token_ids.contains(id));
    let has_room = scene.tokens.len() < architecture.max_tokens && state.sampled.len() < MAX_GENERATED_TOKENS;
    architecture.generates && !is_stale && scene.sampled.len() == state.sampled.len() && !has_ended && has_room
}

fn no_predictions(Props { scene, on_patch, .. }: &Props) -> Html {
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

/// The bar is the chance of being drawn, and its outline the model's own probability. `full` is a bar's whole length.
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

fn sampling_controls(props: &Props, output: &OutputTrace, can_feed: bool, on_sample: Callback<MouseEvent>) -> Html {
    let Props { scene, state, on_patch, .. } = props;
    let Sampling { temperature, top_k, top_p, seed } = state.sampling;
    fn slider<T: ToString + 'static>(
        on_patch: &Callback<SettingsPatch>,
        name: &'static str,
        value: T,
        range: std::ops::RangeInclusive<T>,
    ) -> RangeParam<T> {
        RangeParam { name, value, range, set: on_patch.reform(move |value| vec![change(name, value)]) }
    }
    // A new seed lets the next press draw something else. The recording can go on only with its own.
    let new_seed = (!scene.is_recorded && state.explorer.max_new_tokens.is_none()).then(|| seed.wrapping_add(1));
    let sampled = state.sampled.clone();
    let on_undo = on_patch.emit_some(move |_| {
        let (_, kept) = sampled.split_last()?;
        Some(set_sampled(kept).into_iter().chain(new_seed.map(|seed| change("seed", seed))).collect())
    });
    let unrecorded = state.sampled.get(scene.sampled.len()).filter(|_| scene.is_recorded && !props.is_stale);
    let note = match unrecorded {
        Some(&id) => {
            let label = output.top.iter().find(|top| top.id == id).map(|top| top.label.clone());
            rich!("model-unrecorded-token", token = token("plain", &label.unwrap_or(format!("#{id}"))))
        }
        None if !can_feed && !props.is_stale => t!("model-text-ended").into(),
        None => Html::default(),
    };
    html! {
        <div class="controls model-sampling">
            { slider(on_patch, "temperature", temperature, 0.0..=MAX_TEMPERATURE).slider(t!("temperature"), 0.1) }
            { slider(on_patch, "top-k", top_k, 0..=top_k.max(MAX_SLIDER_TOP_K)).slider(t!("top-k"), 1) }
            { slider(on_patch, "top-p", top_p, 0.05..=1.0).slider(t!("model-top-p"), 0.05) }
            <div class="model-feed" part="control sample">
                // A button that was truly disabled would drop the focus.
                <button class="primary" aria-label={t!("model-sample")} aria-disabled={(!can_feed).to_string()}
                    onclick={on_sample}>
                    { t!("model-sample") }
                </button>
                <button aria-disabled={state.sampled.is_empty().to_string()} onclick={on_undo}>{ t!("undo") }</button>
                <p class="note" role="status">{ note }</p>
            </div>
        </div>
    }
}
