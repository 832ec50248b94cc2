//! Switching heads off: by hand, and each in turn to see which matter.

use yew::prelude::*;

use super::predictions::LISTED_PREDICTIONS;
use super::run_view::RunView;
use crate::data::analysis::grouping::HeadChoice;
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::data::model_info::{AttentionKind, Task};
use crate::data::prediction::Prediction;
use crate::protocol::{Job, Reply};
use crate::state::{ExplorerAction, change, head_names, reset};
use crate::ui::attention_panel::AttentionPanel;
use crate::ui::attention_panel::toolbar::setter;
use crate::ui::hooks::{JobState, Status, use_job, use_reported, use_size};
use crate::ui::views::cells::{Cells, PointedCell};
use crate::ui::views::controls::checkbox;
use crate::ui::views::params::field;
use crate::ui::views::text::{number, token};
use crate::{rich, t};

/// With a mean chosen, the switch is for the whole layer.
pub fn switches(panel: &AttentionPanel, run: &RunView) -> Html {
    let (layer, head) = panel.chosen();
    let off = panel.state.ablate.clone();
    let own: Vec<_> = (0..run.info.heads)
        .filter(|&index| head.index().is_none_or(|head| head == index))
        .map(|head| (layer, head))
        .collect();
    let is_off = own.iter().all(|head| off.contains(head));
    let count = off.len();
    let names = head_names(&off, ", ");
    let label = if head == HeadChoice::Mean { t!("ablate-layer") } else { t!("ablate-head") };
    let on_switch = setter(&panel.dispatch, "ablate").reform(move |is_off| {
        let others = off.iter().filter(|head| !own.contains(head));
        head_names(&others.chain(own.iter().filter(|_| is_off)).copied().collect::<Vec<_>>(), "_")
    });
    let can_sweep = run.info.task.is_some_and(|task| task != Task::Objects);
    html! {
        <div class="controls switches-off">
            if panel.maps.kind == AttentionKind::SelfAttention { { checkbox(label, t!("ablate-hint"), is_off, on_switch) } }
            if can_sweep { <button title={t!("sweep-hint")} onclick={panel.dispatch.reform(|_| ExplorerAction::Set(vec![change("view", "sweep"), reset("kind")]))}>{ t!("sweep") }</button> }
            if count > 0 { <button title={names} onclick={panel.dispatch.reform(|_| ExplorerAction::Set(vec![reset("ablate")]))}>{ t!("ablate-restore", count = count) }</button> }
        </div>
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub panel: AttentionPanel,
    pub run: RunView,
    /// The position to predict at, once the run is ready for it, or why there is nothing to predict.
    pub position: Result<Option<Option<usize>>, String>,
    pub on_status: Callback<Status>,
}

fn collect(all: &mut Vec<Prediction>, reply: Reply) {
    if let Reply::Top(predictions) = reply {
        all.extend(predictions);
    }
}

/// The prediction as it is, and its probability without each head so far. It can be stopped, and goes on from there.
#[hook]
fn use_sweep(job: Option<Job>, revision: u32) -> (Option<Prediction>, Vec<f32>, Option<String>, bool, Callback<()>) {
    // What was found before the latest stop, and whether it is still stopped.
    let kept = use_memo((job.clone(), revision), |_| std::cell::RefCell::new((None, Vec::new(), false)));
    let redraw = use_force_update();
    let (intact, mut without, is_stopped) = kept.borrow().clone();
    let resumed = job.filter(|_| !is_stopped).map(|job| match job {
        Job::Sweep { run, id, position, .. } => Job::Sweep { run, id, position, first: without.len() },
        other => other,
    });
    let found = use_job(resumed, revision, collect);
    let intact = intact.or(found.value.first().cloned());
    without.extend(found.value.iter().skip(1).map(|prediction| prediction.probability));
    let now = (intact.clone(), without.clone(), !is_stopped);
    let toggle = Callback::from(move |()| {
        kept.replace(now.clone());
        redraw.force_update();
    });
    (intact, without, found.error.map(|error| error.to_string()), is_stopped, toggle)
}

#[component]
pub fn Sweep(Props { panel, run, position, on_status }: &Props) -> Html {
    let area = use_node_ref();
    let [layers, heads] = run.info.counts(AttentionKind::SelfAttention);
    let ready = position.clone().ok().flatten();
    let size = use_size(&area);
    let top = ready.map(|position| Job::Top { run: run.id, count: 2 * LISTED_PREDICTIONS, position, compares: None });
    let JobState { value: mut choices, error: top_error, .. } = use_job(top, run.revision, collect);
    let id = panel.state.prediction.or(choices.first().map(|likeliest| likeliest.id as usize));
    let job = ready.zip(id).map(|(position, id)| Job::Sweep { run: run.id, id, position, first: 0 });
    let (intact, without, error, is_stopped, toggle) = use_sweep(job, run.revision);
    let obstacle = error.or(top_error.map(|error| error.to_string())).or(position.clone().err());
    let is_at_rest = obstacle.is_some() || is_stopped || without.len() == layers * heads;
    use_reported(if is_at_rest { Status::Ready } else { Status::Loading }, on_status);

    choices.extend(intact.clone().filter(|intact| choices.iter().all(|choice| choice.id != intact.id)));
    let options = choices.iter().map(|Prediction { id: own, label, probability, .. }| {
        html! { <option key={format!("{own} {id:?}")} value={own.to_string()} selected={id == Some(*own as usize)}>{ format!("{label} ({})", number((*probability).into())) }</option> }
    });
    let onchange = setter(&panel.dispatch, "prediction")
        .reform(|event: Event| event.target_unchecked_into::<web_sys::HtmlSelectElement>().value());
    let figure = intact.as_ref().filter(|_| size.width > 0.0).map(|intact| {
        let map = MaskedMatrix::from_fn(layers, heads, |layer, head| {
            Some(without.get(layer * heads + head)? - intact.probability)
        });
        let high = map.largest_magnitude().max(1e-6);
        let named = |count: usize| (0..count).map(|index| index.to_string()).collect::<Vec<_>>();
        let cell = [(size.width - 40.0) / heads as f32, (size.height - 70.0) / layers as f32]
            .map(|side| side.min(72.0).floor());
        let on_point = panel.on_head().reform(|PointedCell { cell: [layer, head], .. }| (layer, HeadChoice::One(head)));
        let cells = Cells::signed(map, high, cell[1]).cell_width(cell[0]).rows(&named(layers)).columns(&named(heads));
        Html::from(
            cells
                .cursor(
                    "cursor",
                    [panel.state.layer.min(layers - 1), panel.state.head.index().unwrap_or(0).min(heads - 1)],
                )
                .with_values()
                .with_legend()
                .on_point(t!("sweep-keys"), on_point),
        )
    });
    let sentence = intact.as_ref().zip(panel.state.head.index()).and_then(|(intact, head)| {
        let [before, after] = [intact.probability, *without.get(panel.state.layer * heads + head)?]
            .map(|value| html! { <b>{ number(value.into()) }</b> });
        let layer = panel.state.layer;
        Some(rich!(
            "sweep-caption",
            head = head.to_string(),
            layer = layer.to_string(),
            label = token("plain", &intact.label),
            before = before,
            after = after
        ))
    });
    let about =
        intact.as_ref().map(|intact| t!("about-sweep", source = run.source(&panel.state), label = &intact.label));
    html! {
        <section class="panel main sweep" data-about={about}>
            <div class="controls">
                { field(t!("sweep-prediction"), html! { <select aria-label={t!("sweep-prediction")} {onchange}>{ for options }</select> }) }
                if intact.is_some() && without.len() < layers * heads {
                    <progress aria-label={t!("work-label")} max={(layers * heads).to_string()} value={without.len().to_string()} />
                    <output>{ t!("sweep-progress", done = without.len(), total = layers * heads) }</output>
                    <button onclick={toggle.reform(drop)}>{ if is_stopped { t!("work-resume") } else { t!("work-stop") } }</button>
                }
                <button class="back" onclick={panel.dispatch.reform(|_| ExplorerAction::Set(vec![reset("view")]))}>{ t!("sweep-back") }</button>
            </div>
            <p class="note">{ t!("sweep-title") }</p>
            <figure class="stage">
                <div ref={area} class="drawing">
                    if let Some(reason) = obstacle { <p class="placeholder">{ reason }</p> } else { <div class="centred">{ figure }</div> }
                </div>
                <figcaption><p class="caption" aria-live="polite">{ sentence }</p></figcaption>
            </figure>
        </section>
    }
}
