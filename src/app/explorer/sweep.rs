//! The head sweep, which ablates each head in turn and maps how much one prediction's probability changes.

use std::cell::RefCell;

use web_sys::HtmlSelectElement;
use yew::prelude::*;

use super::predictions::{LISTED_PREDICTIONS, chosen_token, prediction_target};
use super::run_view::RunView;
use super::session::{DownloadState, Session};
use crate::base::error::Error;
use crate::data::analysis::grouping::HeadSelection;
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::data::model_info::AttentionKind;
use crate::data::prediction::Prediction;
use crate::protocol::{Job, Reply};
use crate::state::{ExplorerAction, ExplorerState, reset};
use crate::ui::attention_panel::AttentionPanel;
use crate::ui::attention_panel::toolbar::setting_callback;
use crate::ui::hooks::{JobState, Size, Status, focus_after_render, use_job, use_report_status, use_size};
use crate::ui::views::cells::{Cells, PointedCell};
use crate::ui::views::params::field;
use crate::ui::views::text::{number, token};
use crate::{rich, t};

/// The room beside the map for the layers' numbers, in CSS pixels.
const HORIZONTAL_MARGIN: f32 = 40.0;
/// The room above and below the map for the heads' numbers and the legend.
const VERTICAL_MARGIN: f32 = 70.0;
const MAX_CELL_SIDE: f32 = 72.0;

/// The output of the model that a sweep follows.
#[derive(PartialEq)]
pub enum SweepTarget {
    /// The download or the run is not finished yet.
    Pending,
    /// The position is `None` for a prediction about the whole input.
    Ready { position: Option<usize> },
    /// There is nothing to predict.
    Unavailable { reason: String },
}

impl SweepTarget {
    pub fn new(panel: &AttentionPanel, run: &RunView, session: &Session) -> Self {
        if matches!(session.download, DownloadState::Starting | DownloadState::Running(_)) {
            return Self::Pending;
        }
        match prediction_target(run, session.is_downloaded(), chosen_token(panel), None) {
            Ok(target) if session.is_settled() && run.is_complete() => Self::Ready { position: target.position },
            Ok(_) => Self::Pending,
            Err(reason) => Self::Unavailable { reason },
        }
    }
}

/// What a sweep has measured so far.
#[derive(Clone, Default)]
struct SweepResults {
    /// The prediction before the sweep ablates any head.
    baseline: Option<Prediction>,
    /// The prediction's probability with each head ablated, at the index `layer * heads + head`.
    ablated_probabilities: Vec<f32>,
}

/// What is kept of a sweep when the reader stops or resumes it, since either ends its job.
#[derive(Clone, Default)]
struct SavedSweep {
    results: SweepResults,
    is_stopped: bool,
}

struct SweepState {
    results: SweepResults,
    error: Option<Error>,
    is_stopped: bool,
    /// Stops the sweep, or resumes it.
    toggle: Callback<()>,
}

fn collect_predictions(all: &mut Vec<Prediction>, reply: Reply) {
    if let Reply::Top(predictions) = reply {
        all.extend(predictions);
    }
}

/// Runs a `Job::AblationSweep`. After a stop, it resumes from the first head that it has not measured.
#[hook]
fn use_sweep(job: Option<Job>, tokens_version: u32) -> SweepState {
    let saved = use_memo((job.clone(), tokens_version), |_| RefCell::new(SavedSweep::default()));
    let redraw = use_force_update();
    let SavedSweep { mut results, is_stopped } = saved.borrow().clone();
    let mut remaining_job = if is_stopped { None } else { job };
    if let Some(Job::AblationSweep { first, .. }) = &mut remaining_job {
        *first = results.ablated_probabilities.len();
    }
    let sweep_job = use_job(remaining_job, tokens_version, collect_predictions);
    // Every job replies with the baseline first, even one that resumes.
    if let Some((baseline, ablated)) = sweep_job.value.split_first() {
        results.baseline.get_or_insert_with(|| baseline.clone());
        results.ablated_probabilities.extend(ablated.iter().map(|prediction| prediction.probability));
    }

    let toggled = SavedSweep { results: results.clone(), is_stopped: !is_stopped };
    let toggle = Callback::from(move |()| {
        saved.replace(toggled.clone());
        redraw.force_update();
    });
    SweepState { results, error: sweep_job.error, is_stopped, toggle }
}

/// The `[layers, heads]` changes from the baseline's probability. Heads that are not measured yet are masked.
fn probability_changes(baseline: f32, ablated_probabilities: &[f32], layers: usize, heads: usize) -> MaskedMatrix {
    MaskedMatrix::from_fn(layers, heads, |layer, head| {
        let ablated = ablated_probabilities.get(layer * heads + head)?;
        Some(ablated - baseline)
    })
}

/// Draws the changes as a map in which the reader can choose a head.
fn change_map(panel: &AttentionPanel, changes: MaskedMatrix, [layers, heads]: [usize; 2], size: Size) -> Html {
    let largest_change = changes.largest_magnitude().max(1e-6);
    let numbers = |count: usize| (0..count).map(|index| index.to_string()).collect::<Vec<_>>();
    let cell_width = ((size.width - HORIZONTAL_MARGIN) / heads as f32).min(MAX_CELL_SIDE).floor();
    let cell_height = ((size.height - VERTICAL_MARGIN) / layers as f32).min(MAX_CELL_SIDE).floor();
    let chosen_layer = panel.state.layer.min(layers - 1);
    let chosen_head = panel.state.head.index().unwrap_or(0).min(heads - 1);
    let on_point = panel.on_head().reform(|PointedCell { cell: [layer, head], .. }| HeadSelection::one(layer, head));
    Cells::signed(changes, largest_change, cell_height)
        .cell_width(cell_width)
        .row_labels(&numbers(layers))
        .column_labels(&numbers(heads))
        .cursor("cursor", [chosen_layer, chosen_head])
        .with_values()
        .with_legend()
        .on_point(t!("sweep-keys"), on_point)
        .into()
}

/// Says what ablating the chosen head does, once that head has been measured.
fn caption(results: &SweepResults, state: &ExplorerState, heads: usize) -> Option<Html> {
    let baseline = results.baseline.as_ref()?;
    let head = state.head.index()?;
    let ablated_probability = *results.ablated_probabilities.get(state.layer * heads + head)?;
    let bold = |probability: f32| html! { <b>{ number(probability.into()) }</b> };
    Some(rich!(
        "sweep-caption",
        head = head.to_string(),
        layer = state.layer.to_string(),
        label = token("plain", &baseline.label),
        before = bold(baseline.probability),
        after = bold(ablated_probability)
    ))
}

/// The menu in which the reader chooses the prediction to follow.
fn prediction_menu(choices: &[Prediction], chosen_id: Option<usize>, dispatch: &Callback<ExplorerAction>) -> Html {
    let options = choices.iter().map(|Prediction { id, label, probability, .. }| {
        // The key changes with the choice, since a browser ignores `selected` on an option that the reader has touched.
        let key = format!("{id} {chosen_id:?}");
        html! {
            <option {key} value={id.to_string()} selected={chosen_id == Some(*id as usize)}>
                { format!("{label} ({})", number((*probability).into())) }
            </option>
        }
    });
    let onchange = setting_callback(dispatch, "prediction")
        .reform(|event: Event| event.target_unchecked_into::<HtmlSelectElement>().value());
    let menu = html! { <select aria-label={t!("sweep-prediction")} {onchange}>{ for options }</select> };
    field(t!("sweep-prediction"), menu)
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub panel: AttentionPanel,
    pub run: RunView,
    pub target: SweepTarget,
    pub on_status: Callback<Status>,
}

#[component]
pub fn Sweep(Props { panel, run, target, on_status }: &Props) -> Html {
    let area = use_node_ref();
    let size = use_size(&area);
    let [layers, heads] = run.info.counts(AttentionKind::SelfAttention);

    let top_job = match *target {
        SweepTarget::Ready { position } => {
            Some(Job::Top { run: run.id, count: 2 * LISTED_PREDICTIONS, position, compares: None })
        }
        _ => None,
    };
    let JobState { value: mut choices, error: top_error, .. } =
        use_job(top_job, run.tokens_version, collect_predictions);
    let chosen_id = panel.state.prediction.or(choices.first().map(|likeliest| likeliest.id as usize));
    let sweep_job = match *target {
        SweepTarget::Ready { position } => {
            chosen_id.map(|id| Job::AblationSweep { run: run.id, id, position, first: 0 })
        }
        _ => None,
    };
    let SweepState { results, error, is_stopped, toggle } = use_sweep(sweep_job, run.tokens_version);

    let obstacle = match (error.or(top_error), target) {
        (Some(error), _) => Some(error.to_string()),
        (None, SweepTarget::Unavailable { reason }) => Some(reason.clone()),
        (None, _) => None,
    };
    let done = results.ablated_probabilities.len();
    let total = layers * heads;
    let is_idle = obstacle.is_some() || is_stopped || done == total;
    use_report_status(if is_idle { Status::Ready } else { Status::Loading }, on_status);

    let baseline = results.baseline.as_ref();
    // A link may name a prediction that is not among the likeliest.
    if let Some(baseline) = baseline
        && choices.iter().all(|choice| choice.id != baseline.id)
    {
        choices.push(baseline.clone());
    }
    let map = match baseline {
        Some(baseline) if size.width > 0.0 => {
            let changes = probability_changes(baseline.probability, &results.ablated_probabilities, layers, heads);
            Some(change_map(panel, changes, [layers, heads], size))
        }
        _ => None,
    };
    let about =
        baseline.map(|baseline| t!("about-sweep", source = run.describe_model(&panel.state), label = &baseline.label));
    let on_back = panel.dispatch.reform(|event: MouseEvent| {
        focus_after_render(&event, ".main [role=application]");
        ExplorerAction::Set(vec![reset("view")])
    });
    html! {
        <section class="panel main sweep" part="figure" tabindex="-1" data-about={about}>
            <div class="controls" part="control prediction">
                { prediction_menu(&choices, chosen_id, &panel.dispatch) }
                if baseline.is_some() && done < total {
                    <progress aria-label={t!("work-label")} max={total.to_string()} value={done.to_string()} />
                    <output>{ t!("sweep-progress", done = done, total = total) }</output>
                    <button onclick={toggle.reform(drop)}>
                        { if is_stopped { t!("work-resume") } else { t!("work-stop") } }
                    </button>
                }
                <button class="back" onclick={on_back}>{ t!("sweep-back") }</button>
            </div>
            <p class="note">{ t!("sweep-title") }</p>
            <figure class="stage">
                <div ref={area} class="drawing">
                    if let Some(reason) = obstacle {
                        <p class="placeholder">{ reason }</p>
                    } else {
                        <div class="centred">{ map }</div>
                    }
                </div>
                <figcaption>
                    <p class="caption" part="caption" aria-live="polite">{ caption(&results, &panel.state, heads) }</p>
                </figcaption>
            </figure>
        </section>
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn changes_fill_the_map_layer_by_layer() {
        let changes = probability_changes(0.5, &[0.5, 0.25, 1.0, 0.0], 2, 3);
        assert_eq!([0, 1, 2].map(|head| changes.get(0, head)), [Some(0.0), Some(-0.25), Some(0.5)]);
        assert_eq!([0, 1, 2].map(|head| changes.get(1, head)), [Some(-0.5), None, None]);
    }
}
