//! The explorer, which runs a model on the reader's text or photo and shows its attention.
//!
//! `#/explore` and `<attn-explorer>` both wrap it, and own its state.

mod ablation;
mod attention_maps;
pub mod banner;
mod camera;
pub mod catalogue;
mod chat_controls;
mod comparison;
pub mod folder;
mod generated_text;
mod generation;
pub mod generation_controls;
mod inspector;
mod loss;
mod next_token;
mod overview;
pub mod photo_input;
pub mod picker;
pub mod pin;
mod predictions;
mod recorded_example;
mod recorder;
pub mod run_view;
pub mod session;
pub mod storage;
mod suggestions;
mod swaps;
mod sweep;
pub mod text_input;
mod token_chips;
mod usage;
pub mod without_attention;

use std::rc::Rc;

use yew::prelude::*;

use self::attention_maps::use_attention_maps;
use self::banner::{Banner, run_progress};
use self::chat_controls::chat_controls;
use self::comparison::{Comparison, FirstRun, VisibleControls, compare_button};
use self::folder::{FolderOwner, use_folder};
use self::generated_text::generated_text;
use self::generation_controls::generation_controls;
use self::inspector::{Inspector, strongest_links};
use self::loss::Loss;
use self::overview::overview;
use self::photo_input::{PhotoInput, choose_image};
use self::picker::ModelPicker;
use self::pin::use_moving_pin;
use self::recorded_example::use_recorded_example;
use self::recorder::Recorder;
use self::run_view::RunView;
use self::session::{DownloadState, Session, use_session};
use self::suggestions::suggestions;
use self::swaps::swap_controls;
use self::sweep::{Sweep, SweepTarget};
use self::text_input::TextInput;
use self::token_chips::token_chips;
use self::usage::{settings_usage, use_unused_settings};
use self::without_attention::WithoutAttention;
use crate::base::strings::Message;
use crate::data::backend::BackendChoice;
use crate::data::model_info::AttentionKind;
use crate::protocol::{Job, Reply};
use crate::state::{Controls, ExplorerAction, ExplorerState, SecondRun, View, Weighting};
use crate::t;
use crate::ui::attention_panel::toolbar::TokenOptions;
use crate::ui::attention_panel::{AttentionPanel, TokenHider, use_attention_panel, use_head_clicker};
use crate::ui::export::{BlobFuture, blob, use_figure_export};
use crate::ui::hooks::{FrameContext, Status, run_job_once};
use crate::ui::open_files::{OpenFiles, use_image_handler};
use crate::ui::views::controls::{advanced, advanced_switch};
use crate::ui::views::worker_status::{backend_switch, fallback_notice};

/// The names of the explorer's controls and panels.
pub const CONTROLS: &str = "model text chat image compare backend generation generated tokens merge-words \
    hide-special hide view direction query weights scale opacity clip smooth keep kind layer head heads ablate \
    prediction predictions links arithmetic suggestions swaps loss pool sink span readers";

#[derive(PartialEq, Properties)]
pub struct Props {
    pub state: Rc<ExplorerState>,
    /// What a link or an attribute got wrong.
    pub notices: Vec<Message>,
    pub dispatch: Callback<ExplorerAction>,
    pub on_status: Callback<Status>,
}

#[component]
pub fn Explorer(Props { state, notices, dispatch, on_status }: &Props) -> Html {
    // Run the model, and work out what to draw.
    let workspace = use_node_ref();
    let sweep_or_comparison_status = use_state_eq(|| Status::Loading);
    let (folder, on_folder) = use_folder(&state.model, FolderOwner::FirstRun);
    let attempt = use_state(|| 0);
    let session = use_session(state, folder.as_deref(), *attempt);
    let (maps, norms_status) = use_attention_maps(state, &session);
    let panel = use_attention_panel(state, maps, dispatch);
    use_moving_pin(state, &session, dispatch);
    let (recorded, recording_status) = use_recorded_example(state, &session, *attempt, dispatch);
    let second_inputs = use_state_eq(|| None);
    let on_second_model = use_callback(second_inputs.setter(), |inputs, setter| setter.set(inputs));
    let usage = settings_usage(state, session.info.as_deref(), *second_inputs);
    use_unused_settings(state, usage, notices, dispatch);

    // Report the status. A sweep, a comparison and the distances all need more than the chosen layer.
    let is_comparing = state.second_run != SecondRun::default();
    let is_sweeping = session.shown_run.as_ref().is_some_and(|run| state.is_sweeping(Some(&run.info)));
    let shows_distances = panel.as_ref().is_some_and(|panel| panel.view == View::Distance);
    let run_status = session.status.clone().and(norms_status);
    let layer_status = run_status.clone().and(session.drawing_status(panel.as_ref())).and(recording_status);
    let status = if is_sweeping && session.is_stopped() {
        layer_status
    } else if is_sweeping || is_comparing || session.lacks_attention() {
        layer_status.and((*sweep_or_comparison_status).clone())
    } else if shows_distances && session.progress.is_some() && !session.is_stopped() {
        layer_status.and(Status::Loading)
    } else {
        layer_status
    };
    use_effect_with((status, on_status.clone()), |(status, on_status)| on_status.emit(status.clone()));
    let on_child_status = use_callback(sweep_or_comparison_status.setter(), |status, setter| setter.set(status));

    let on_retry = use_callback((attempt.setter(), *attempt), |(), (setter, attempt)| setter.set(attempt + 1));
    // While another model opens, the inputs stay as they were, unless its recording is already on screen.
    let last_run = session.shown_run.as_ref().filter(|_| recorded.is_none());
    let info = session.info.as_ref().or(last_run.map(|run| &run.info));
    let has_vision_encoder = usage.is_some_and(|usage| usage.has_vision_encoder);
    let reads_images = match &recorded {
        _ if has_vision_encoder => false,
        Some(recorded) => recorded.panel.maps.patched_photo.is_some(),
        None => info.map_or(state.image.is_some(), |info| info.reads_images),
    };
    let takes_image = reads_images || has_vision_encoder;
    let on_photo = use_callback(dispatch.clone(), |name: String, dispatch| dispatch.emit(choose_image(&name)));
    use_image_handler(takes_image.then_some(on_photo));

    // Offer the exports. A comparison offers its own layers.
    let current_panel = panel.as_ref().filter(|_| session.is_current);
    let drawn_panel = current_panel.filter(|panel| panel.drawn.is_some());
    let shown_panel = recorded.as_ref().map(|recorded| &recorded.panel).or(drawn_panel);
    let exported_panel = if is_comparing && !is_sweeping { None } else { shown_panel.cloned() };
    use_figure_export(&workspace, exported_panel.map(|panel| move || panel.exported_layers()));
    // Saving computes whatever layers are still missing, so the reader must have agreed to the download.
    let can_save = session.is_settled() && matches!(session.download, DownloadState::Running(_) | DownloadState::Done);
    let saved_run = if can_save { session.shown_run.as_ref() } else { None };
    use_figure_export(&workspace, saved_run.map(|run| run_saver(run, state)));
    use_head_clicker(panel.as_ref());

    let mut notices = notices.clone();
    if let Some(panel) = current_panel {
        notices.extend(state.out_of_range_notices(&panel.state));
    }
    let placeholder = placeholder_text(&session, current_panel);
    let is_generating = info.is_some_and(|info| state.is_generating(info));
    let pair = info.map_or(state.text_pair.as_deref(), |info| state.pair_for(info)).map(str::to_owned);
    // A recording never stands among the tokens and heads of the model before.
    let panel = panel.clone().filter(|_| recorded.is_none() || is_same_model(&session));
    let panel_and_run = panel.as_ref().zip(session.shown_run.as_ref());
    let main_panel = match panel_and_run {
        _ if session.lacks_attention() => html! {
            <WithoutAttention run={session.run_without_attention.clone()} download={session.download}
                on_status={on_child_status} />
        },
        Some((panel, run)) if is_sweeping => {
            let target = SweepTarget::new(panel, run, &session);
            html! { <Sweep panel={panel.clone()} run={run.clone()} {target} on_status={on_child_status} /> }
        }
        Some((panel, _)) if is_comparing => {
            let first = FirstRun {
                panel: panel.clone(),
                status: run_status.clone(),
                attempt: *attempt,
                is_current: session.is_current,
                controls: VisibleControls { generation: is_generating, pair: pair.is_some() },
            };
            html! {
                <Comparison {state} {first} {folder} {placeholder} on_status={on_child_status} {on_second_model} />
            }
        }
        _ => html! {
            <section class="panel main" part="figure" data-about={shown_panel.map(AttentionPanel::about)}>
                if let Some(recorded) = &recorded {
                    { recorded.figure() }
                } else if let Some(panel) = &panel {
                    { panel.toolbar(Html::default()) }
                    { panel.main_figure(placeholder) }
                } else {
                    <p class="placeholder">{ placeholder }</p>
                }
                { run_progress(&session) }
            </section>
        },
    };
    // The inspector explains one head's raw weights. Any other figure takes its room.
    let is_wide = is_comparing
        || session.lacks_attention()
        || state.is_sweeping(info.map(|info| &**info))
        || panel.as_ref().is_some_and(|panel| panel.state.weighting != Weighting::Raw || panel.view == View::Text);
    let image_size = info.is_some_and(|info| info.takes_small_images).then_some(state.image_size);
    let running_backend = session.info.as_ref().map(|info| info.backend);
    let live_layers =
        if session.is_current { session.shown_run.as_ref().map_or(0, RunView::arrived_layer_count) } else { 0 };
    let backend = backend_switch(state.backend, running_backend, dispatch.reform(ExplorerAction::Backend));
    // The sampling controls stand under the bars that they change, unless the attribute `controls` hides those.
    let controls = use_context::<FrameContext>().map(|frame| frame.controls).unwrap_or_default();
    let samples_at_bars = controls.shows("predictions") && controls.shows("generation");
    let is_site = use_context::<OpenFiles>().is_some_and(|open_files| open_files.is_site);
    let recording_of_input = recorded.as_ref().filter(|recorded| recorded.shares_tokens);
    let chips_panel = recording_of_input.map(|recorded| &recorded.panel).or(panel.as_ref());
    let loss_run = session.shown_run.as_ref().filter(|run| run.info.has_loss() && !state.swaps.is_empty());
    // A figure without controls can never show more than this layer, so it offers no download of the others.
    let is_complete_alone = controls == Controls::none()
        && !is_wide
        && !is_generating
        && drawn_panel.is_some_and(|panel| matches!(panel.view, View::Heatmap | View::Arcs | View::Graph));
    let download = match session.download {
        DownloadState::Offered(_) if is_complete_alone => DownloadState::Done,
        download => download,
    };
    let is_stale = !session.is_current && recorded.is_none();
    html! {
        <div class={classes!("explorer", is_stale.then_some("stale"))}>
            <div class="inputs optional">
                <ModelPicker {state} {dispatch} {on_folder} />
                if takes_image {
                    <PhotoInput image={state.image_or_sample().to_owned()} size={image_size} {dispatch} />
                }
                if !reads_images {
                    <TextInput text={state.text.clone()} {pair} target={state.target.clone()}
                        info={session.info.clone()} offers_generation={!is_generating} {dispatch}>
                        { chat_controls(state, session.info.as_deref(), is_site, dispatch) }
                    </TextInput>
                }
                if !session.lacks_attention() {
                    { compare_button(state, reads_images, dispatch) }
                }
                { advanced(state.backend != BackendChoice::Auto, t!("backend-hint"), backend) }
                { advanced_switch() }
            </div>
            <Banner status={run_status} {download} storage_fault={session.storage_fault}
                model={state.model.clone()} fallback={fallback_notice(state.backend, running_backend)}
                reason={session.lacks_attention().then(|| t!("resnet-download"))}
                {live_layers} {notices} {dispatch} {on_retry} />
            if is_generating {
                { generation_controls(
                    &session.generation, state.sampling, !samples_at_bars, session.is_downloaded(), dispatch,
                ) }
            }
            { generated_text(state, &session) }
            if !reads_images && chips_panel.is_none_or(|panel| panel.maps.kind != AttentionKind::Vision) {
                <div class="text-row optional">
                    <div class="texts" part="panel tokens">
                        { chips_panel.map(|panel| token_chips(panel, &session)) }
                    </div>
                    <TokenOptions merge_words={state.merge_words} hide_special={state.hide_special} {dispatch} />
                </div>
            }
            { if is_comparing || is_sweeping { Html::default() } else { suggestions(state, dispatch) } }
            { swap_controls(state, info.map(|info| &**info), dispatch) }
            if let Some(run) = loss_run {
                <Loss run={run.clone()} is_settled={session.is_settled()} is_downloaded={session.is_downloaded()}
                    generated={session.generation.token_count} />
            }
            <div ref={workspace} class={classes!("workspace", is_wide.then_some("wide"))}>
                { main_panel }
                if let Some(recorded) = &recorded {
                    <div class="inspector optional">{ strongest_links(&recorded.panel) }</div>
                } else if let Some((panel, run)) = panel_and_run.filter(|_| !is_wide) {
                    <Inspector panel={panel.clone()} run={run.clone()} is_settled={session.is_settled()} />
                }
                if let Some((panel, run)) = panel_and_run {
                    { overview(panel, run, &session, samples_at_bars, is_site) }
                }
            </div>
            { panel.as_ref().map(AttentionPanel::steppers).unwrap_or_default() }
            if let Some(panel) = drawn_panel {
                <TokenHider panel={panel.clone()} />
                <Recorder panel={panel.clone()} is_settled={session.is_settled()} />
            }
        </div>
    }
}

/// Whether the run on screen is of the model that is open, though it may be of an earlier input.
fn is_same_model(session: &Session) -> bool {
    session.shown_run.as_ref().map(|run| &run.info) == session.info.as_ref()
}

/// What to say in the map's place for as long as there is no map.
fn placeholder_text(session: &Session, panel: Option<&AttentionPanel>) -> String {
    if matches!(session.status, Status::Failed(_)) {
        return t!("placeholder-failed");
    }
    let Some(panel) = panel else { return t!("placeholder-model") };
    if matches!(session.download, DownloadState::Offered(_)) {
        t!("placeholder-needs-download", layer = panel.state.layer)
    } else if panel.status() == Status::Loading {
        t!("placeholder-working")
    } else if session.is_stopped() {
        t!("placeholder-failed")
    } else {
        t!("placeholder-layer", layer = panel.state.layer)
    }
}

/// A function that asks the worker for the whole run as a file.
fn run_saver(run: &RunView, state: &ExplorerState) -> impl Fn() -> BlobFuture + use<> {
    let job = Job::Save { run: run.id, about: run.describe_model(state), length: Some(run.output_tokens().len()) };
    move || {
        let reply = run_job_once(job.clone());
        Box::pin(async {
            let Reply::Saved(bytes) = reply.await? else { unreachable!("the worker speaks the protocol") };
            Ok(blob([&bytes.0.to_vec()[..]], "application/octet-stream"))
        })
    }
}
