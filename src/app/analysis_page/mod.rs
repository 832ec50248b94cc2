//! The analysis page, which asks what causes a prediction: on one prompt, or on a set of them.
//!
//! `#/analyse` and `<attn-analysis>` wrap it, and own its settings. `prompts.rs` and `method.rs` read those into an
//! `Analysis`, `session.rs` gets its result from a recording or the worker, and `figure.rs` draws that.

mod attribution;
mod bars;
mod effect_map;
mod figure;
mod findings;
mod lens;
mod method;
mod model;
mod prompts;
mod session;
mod set_status;
mod sources;

use std::rc::Rc;

use yew::prelude::*;

pub use self::attribution::sum_tile;
pub use self::effect_map::{EffectMap, MapCell};
use self::figure::{FollowUp, draw};
pub use self::findings::Findings;
pub use self::lens::{LensSelection, lens_tiles};
pub use self::method::site_label;
use self::method::{MethodChoice, Tab};
pub use self::model::model_of;
use self::model::{patch_for, read_model};
use self::prompts::use_prompts;
use self::session::{AnalysisSource, AnalysisState, use_analysis};
use self::set_status::{ChosenPrompts, skipped_rows};
use super::explorer::banner::Banner;
use super::explorer::catalogue::{CatalogueEntry, describe_revision, display_name};
use super::explorer::folder::{FolderOwner, use_folder};
use super::explorer::picker::{ModelPicker, Offered};
use super::explorer::session::DownloadState;
use super::explorer::session::model::{ModelStatus, use_model_status};
use super::page_props::PageProps;
use crate::base::strings::megabytes;
use crate::experiments::analysis::{Analysis, examples};
use crate::state::{ExplorerAction, ExplorerState, change};
use crate::ui::hooks::{FrameContext, PtrEq, Status, use_latest, use_report_status, use_size};
use crate::ui::open_files::OpenFiles;
use crate::ui::views::params::Params;
use crate::ui::views::worker_status::{backend_switch, fallback_notice};
use crate::{rich, t};

/// The names of the page's controls and panels.
pub const CONTROLS: &str = "method model backend live set text corrupted answer rival template template-corrupted \
    template-answer template-rival words count seed prompts format prompt metric site direction ablation score summary \
    details lens position pool sink span readers sentences";

const CIRCUIT_LESSON: &str = "#/learn/interpret?step=attribution";

/// A figure's findings, with the tab and the model that they were drawn for.
#[derive(Clone)]
struct Drawn {
    tab: Tab,
    model: String,
    findings: PtrEq<Findings>,
}

/// The line that says where the numbers come from, with the progress of any work and the button that stops it.
fn provenance(state: &ExplorerState, work: &AnalysisState, model: &ModelStatus, params: &Params) -> Html {
    let name = display_name(&state.model);
    let is_recorded = work.recorded_revision.is_some();
    let progress = work.progress.filter(|_| work.error.is_none());
    let text = match progress {
        _ if is_recorded => t!("source-recorded", name = name),
        _ if !model.is_downloaded => t!("analysis-not-live", name = name),
        Some(_) if work.is_stopped => t!("analysis-stopped"),
        Some(_) => t!("source-computing", name = name),
        None => t!("source-live", name = name),
    };
    let size = CatalogueEntry::find(examples::MODEL).map(|entry| megabytes(entry.bytes)).unwrap_or_default();
    html! {
        <div class="provenance" part="recording" data-state={if is_recorded { "recorded" } else { "live" }}>
            <p>{ text }</p>
            if let Some(progress) = progress {
                <progress aria-label={t!("work-label")} value={progress.to_string()} />
                <button onclick={work.toggle.reform(drop)}>
                    { if work.is_stopped { t!("work-resume") } else { t!("work-stop") } }
                </button>
            } else if is_recorded && !state.autoload {
                <button part="control live" onclick={params.on_click_patch(vec![change("autoload", true)])}>
                    { t!("source-run", size = size) }
                </button>
            }
        </div>
    }
}

/// Where the numbers on screen came from, as an export records it.
fn about(state: &ExplorerState, work: &AnalysisState, model: &ModelStatus, findings: &Findings) -> String {
    let live_revision = model.info.as_ref().and_then(|info| info.revision.clone());
    let mut source = describe_revision(&state.model, work.recorded_revision.clone().or(live_revision).as_deref());
    if work.recorded_revision.is_some() {
        source = t!("about-recording", source = source);
    }
    let about = format!("{source}, {}", findings.describe());
    if work.progress.is_some() { t!("about-unfinished", source = about) } else { about }
}

#[component]
pub fn AnalysisPage(PageProps { settings, notices, on_patch, on_status }: &PageProps) -> Html {
    let area = use_node_ref();
    let width = use_size(&area).width;
    let params = Params::new(settings, on_patch);
    let mut notices = notices.clone();
    let state = Rc::new(read_model(settings, &mut notices));
    let dispatch = use_callback((state.model.clone(), on_patch.clone()), |action, (model, on_patch)| {
        on_patch.emit(patch_for(action, model));
    });
    let (folder, on_folder) = use_folder(&state.model, FolderOwner::FirstRun);
    let attempt = use_state(|| 0);
    let on_retry = use_callback((attempt.setter(), *attempt), |(), (setter, attempt)| setter.set(attempt + 1));

    // The model is not opened until the reader asks for something that the recording lacks.
    let has_recording = state.model == examples::MODEL && state.revision.is_none();
    let has_left_recording = use_state_eq(|| false);
    let wants_model = !has_recording || state.autoload || *has_left_recording;
    let model = use_model_status(wants_model.then_some(&*state), folder.as_deref(), *attempt);
    let source = AnalysisSource { model: model.id.filter(|_| model.is_downloaded), has_recording, attempt: *attempt };

    // From the settings to an analysis, and then to any second one that explains the chosen part of its result.
    let tab = Tab::read(&params);
    let input = use_prompts(&params, &area, tab.value, &state.model, model.info.as_deref());
    let chosen = input.set.as_ref().ok().map(|set| ChosenPrompts::read(&params, set, input.is_set, tab.value));
    let prompts = chosen.as_ref().map_or(&[][..], ChosenPrompts::prompts);
    let example_set = use_memo((), |()| examples::indirect_objects());
    let choice = MethodChoice::read(&params, tab.value, prompts);
    let analysis = (!prompts.is_empty()).then(|| Rc::new(Analysis::new(choice.method, choice.metric, prompts)));
    let work = use_analysis(&source, analysis);
    let current = work.findings.clone().map(|findings| Drawn { tab: tab.value, model: state.model.clone(), findings });
    let (latest, is_stale) = use_latest(current);
    let finished = work.findings.as_ref().filter(|_| work.progress.is_none());
    let follow_up = use_analysis(&source, finished.and_then(|findings| figure::follow_up(findings, &params)));
    let needs_model = work.needs_model || follow_up.needs_model;
    use_effect_with((needs_model, has_left_recording.setter()), |(needs_model, set_has_left)| {
        if *needs_model {
            set_has_left.set(true);
        }
    });

    let awaits_model = needs_model || (state.autoload && !model.is_downloaded);
    let download = if awaits_model || model.is_downloaded { model.download_state() } else { DownloadState::Done };
    let model_error = model.open_error.clone().or(model.download_error.clone()).filter(|_| awaits_model);
    let errors = [input.error.clone(), model_error, work.error.clone(), follow_up.error.clone()];
    let is_model_coming = matches!(download, DownloadState::Starting | DownloadState::Running(_));
    let status = match errors.into_iter().flatten().next() {
        Some(error) => Status::Failed(error),
        None if is_model_coming || work.is_working || follow_up.is_working || width == 0.0 => Status::Loading,
        None => Status::Ready,
    };
    use_report_status(status.clone(), on_status);

    let is_site = use_context::<OpenFiles>().is_some_and(|open_files| open_files.is_site);
    let frame = use_context::<FrameContext>();
    let shows = |name| frame.as_ref().is_none_or(|frame| frame.controls.shows(name));
    // The last figure stays while the next is computed, or under an error's message, but not when there is no next.
    let shown = latest.filter(|drawn| drawn.tab == tab.value && drawn.model == state.model);
    let shown = shown.filter(|_| width > 0.0 && !(is_stale && status == Status::Ready));
    let drawing = shown.as_ref().map(|Drawn { findings, .. }| {
        let context = figure::Context {
            params: &params,
            settings,
            width,
            chosen: chosen.as_ref().filter(|_| !is_stale),
            explorer: is_site.then_some(&*state),
            quotes_text: !shows("text") || input.is_set,
            shows_summary: shows("summary"),
        };
        draw(findings, FollowUp { findings: follow_up.findings.as_deref(), is_working: follow_up.is_working }, &context)
    });
    let placeholder = match status {
        Status::Failed(_) => t!("analysis-failed"),
        Status::Loading => t!("placeholder-computing"),
        Status::Ready if needs_model => t!("analysis-needs-model"),
        Status::Ready if work.is_stopped => t!("analysis-stopped"),
        Status::Ready => t!("analysis-no-prompts"),
    };
    let is_indirect_object = *prompts == [examples::indirect_object()] || *prompts == *example_set;
    let circuit_lesson = html! { <a href={CIRCUIT_LESSON}>{ t!("analysis-example-link") }</a> };
    let about = work.findings.as_ref().map(|findings| about(&state, &work, &model, findings));
    let running_backend = model.info.as_ref().map(|info| info.backend);
    let backend = backend_switch(state.backend, running_backend, dispatch.reform(ExplorerAction::Backend));
    notices.extend(params.notices());
    notices.dedup();
    html! {
        <div class={classes!("analysis-page", input.is_dragging.then_some("dropping"))}>
            <div class="controls analysis-tabs">{ Tab::buttons(&tab) }</div>
            <Banner status={status.clone()} {download} model={state.model.clone()} storage_fault={model.storage_fault}
                fallback={fallback_notice(state.backend, running_backend)} live_layers=0
                reason={t!("analysis-download", name = display_name(&state.model))} {notices} dispatch={&dispatch}
                {on_retry} />
            <div class="analysis-body">
                <section class="panel analysis-inputs optional" aria-label={t!("analysis-inputs")}>
                    <div class="controls">
                        <ModelPicker state={&state} offered={Offered::Text} {dispatch} {on_folder} />
                        { if model.is_downloaded { backend } else { Html::default() } }
                    </div>
                    { input.fields }
                    { choice.metric_control }
                    if is_site && has_recording && is_indirect_object && shows("text") {
                        <p class="note">{ rich!("analysis-example", link = circuit_lesson) }</p>
                    }
                </section>
                <section class="panel analysis-figure" part="figure" data-about={about}
                    aria-busy={(status == Status::Loading).to_string()}>
                    <p class="analysis-explanation">{ choice.explanation }</p>
                    <div class="analysis-toolbar">
                        { choice.controls }
                        { provenance(&state, &work, &model, &params) }
                    </div>
                    { chosen.as_ref().map(|chosen| chosen.navigation(&params, work.prompts_done)).unwrap_or_default() }
                    { chosen.as_ref().map(|chosen| skipped_rows(chosen, &work.skipped)).unwrap_or_default() }
                    <div ref={area} class={classes!("analysis-drawing", is_stale.then_some("behind"))}>
                        { drawing.unwrap_or_else(|| html! { <p class="placeholder">{ placeholder }</p> }) }
                    </div>
                </section>
            </div>
        </div>
    }
}
