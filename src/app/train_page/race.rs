//! The four mixers on one task and one plot: from a recording, or trained on this device.

use std::rc::Rc;

use yew::prelude::*;

use super::curves::{history_points, percentage};
use super::settings::{describe, mixer_label, task_label};
use crate::data::sequence_training::{Mixer, TrainingProgress};
use crate::experiments::train::{MixerRace, RaceRecording};
use crate::state::{change, reset};
use crate::t;
use crate::ui::hooks::{
    FrameContext, Status, WorkerContext, read_recording, use_experiment_with_note, use_loaded, use_size,
};
use crate::ui::views::params::Params;
use crate::ui::views::plot::{Axis, Plot, Series};
use crate::ui::views::tiles::tile;

/// In CSS pixels.
const PLOT_HEIGHT: f32 = 270.0;

/// A line whose name ends with the mixer's latest accuracy.
fn mixer_series(mixer: Mixer, run: &TrainingProgress) -> Series {
    let points = history_points(run, |evaluation| evaluation.accuracy);
    let name = match points.last() {
        Some(&(_, accuracy)) if !run.has_diverged => format!("{} {}", mixer_label(mixer), percentage(accuracy)),
        _ => t!("train-race-diverged", mixer = mixer_label(mixer)),
    };
    Series::line(name, points)
}

/// The race's panel and its status. A vertical line marks `step`, which is the one that the rest of the page shows.
#[hook]
pub fn use_race(params: &Params, worker: &WorkerContext, race: MixerRace, step: usize) -> (Html, Status) {
    let area = use_node_ref();
    let width = use_size(&area).width;
    let is_shown = use_context::<FrameContext>().is_none_or(|frame| frame.controls.shows("race"));
    let is_live = params.switch("race", false).value && is_shown;
    let request = race.config.check(race.steps).map(|()| is_live.then(|| (race.clone(), ())));
    let live = use_experiment_with_note(worker, request);
    let load = async |_attempt: u32| read_recording::<RaceRecording>(MixerRace::RECORDING).await.map(Rc::new);
    let recording = use_loaded(is_shown.then_some(worker.attempt), load);

    let runs = match &recording {
        _ if !is_shown => None,
        _ if is_live => live.latest.as_ref().filter(|runs| runs.setup == race).map(|runs| &runs[..]),
        Some(Ok(races)) => races.iter().find(|(known, _)| *known == race).map(|(_, runs)| &runs[..]),
        _ => None,
    };
    let status = match &recording {
        _ if !is_shown => Status::Ready,
        _ if is_live => live.status,
        Some(loaded) => loaded.clone().map_or_else(Status::Failed, |_| Status::Ready),
        None => Status::Loading,
    };
    let is_unrecorded = !is_live && runs.is_none() && status == Status::Ready;
    let state = if is_live {
        "live"
    } else if is_unrecorded {
        "unrecorded"
    } else {
        "recorded"
    };
    let provenance = if is_live {
        t!("train-race-live")
    } else if is_unrecorded {
        t!("train-race-unrecorded")
    } else {
        t!("train-race-recorded")
    };

    let runs = Mixer::ALL.into_iter().zip(runs.unwrap_or_default());
    let plot = Plot {
        size: [width, PLOT_HEIGHT],
        x: Axis::Linear(0.0, race.steps as f64),
        y: Axis::Percent,
        x_title: t!("training-step"),
        series: runs.map(|(mixer, run)| mixer_series(mixer, run)).collect(),
        vertical_line: Some(step as f64),
    };
    let about = t!("about-race", run = describe(&race.config), provenance = &provenance);
    let onclick = params.on_click_patch(vec![if is_live { reset("race") } else { change("race", true) }]);
    let panel = html! {
        <section class="panel train-race" part="panel race" data-source={about}>
            <h2>{ t!("panel-race") }</h2>
            <p>{ t!("train-race-is") }</p>
            <div ref={area}>{ tile("race", t!("train-race-tile", task = task_label(race.config.task)), plot) }</div>
            <div class="provenance" data-state={state}>
                <p>{ provenance }</p>
                <button class={classes!((state == "unrecorded").then_some("primary"))} {onclick}>
                    { if is_live { t!("train-race-stop") } else { t!("train-race-start") } }
                </button>
            </div>
        </section>
    };
    (panel, status)
}
