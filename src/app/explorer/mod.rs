//! The explorer. `#/explore` and `<attn-explorer>` both wrap it, and own its state.

pub mod banner;
mod camera;
pub mod catalogue;
mod comparison;
pub mod folder;
mod generated_text;
mod generation;
mod growth;
mod input;
mod inspector;
mod intervention;
pub mod photo_input;
pub mod picker;
pub mod pin;
mod predictions;
pub mod run_view;
pub mod session;
pub mod storage;
mod usage;

use std::rc::Rc;

use yew::prelude::*;

use self::banner::Banner;
use self::catalogue::CatalogueEntry;
use self::comparison::{Comparison, FirstRun};
use self::folder::{Holder, use_folder};
use self::generated_text::generated_text;
use self::input::TextInput;
use self::inspector::Inspector;
use self::intervention::Sweep;
use self::photo_input::PhotoInput;
use self::picker::ModelPicker;
use self::pin::use_moving_pin;
use self::predictions::Predictions;
use self::run_view::RunView;
use self::session::{Download, Session, Work, use_attentions, use_session};
use self::usage::{usage_of, use_usage};
use crate::base::strings::Message;
use crate::data::model_info::{AttentionKind, Task};
use crate::protocol::{Job, Reply};
use crate::state::{BUILTIN, ExplorerAction, ExplorerState, SecondRun, View, Weighting, change, reset};
use crate::t;
use crate::ui::attention_panel::toolbar::{TokenOptions, kind_switch};
use crate::ui::attention_panel::{AttentionPanel, use_attention_panel, use_head_clicker};
use crate::ui::export::{BlobFuture, blob, use_whole};
use crate::ui::hooks::{Status, ask};
use crate::ui::open_files::use_photo_taker;
use crate::ui::views::chips::{Chips, Side};
use crate::ui::views::worker_status::{backend_switch, fallback};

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
    let workspace = use_node_ref();
    let panel_status = use_state_eq(|| Status::Loading);
    let (files, on_folder) = use_folder(&state.model, Holder::FirstRun);
    let attempt = use_state(|| 0);
    let session = use_session(state, files.as_deref(), *attempt);
    let (maps, norms_status) = use_attentions(state, &session);
    let panel = use_attention_panel(state, maps, dispatch);
    use_moving_pin(state, &session, dispatch);
    let second_reads_images = use_state_eq(|| None);
    let on_second_model = use_callback(second_reads_images.setter(), |reads_images, setter| setter.set(reads_images));
    use_usage(state, usage_of(state, session.info.as_deref(), *second_reads_images), notices, dispatch);
    let is_downloaded = session.download == Download::Done;
    let is_comparing = state.versus != SecondRun::default();
    let own_status = session.status.clone().and(norms_status);
    let status = own_status.clone().and(session.drawing_status(panel.as_ref()));
    let is_sweeping = session.shown.as_ref().is_some_and(|run| state.is_sweeping(Some(&run.info)));
    let shows_distances = panel.as_ref().is_some_and(|panel| panel.view == View::Distance);
    // These figures need more than the chosen layer.
    let status = match &session.work {
        Some(Work { is_stopped: true, .. }) if is_sweeping => status,
        _ if is_sweeping || is_comparing => status.and((*panel_status).clone()),
        Some(Work { is_stopped: false, .. }) if shows_distances => status.and(Status::Loading),
        _ => status,
    };
    use_effect_with((status, on_status.clone()), |(status, on_status)| on_status.emit(status.clone()));
    let on_panel_status = use_callback(panel_status.setter(), |status, setter| setter.set(status));

    let on_retry = use_callback((attempt.setter(), *attempt), |(), (setter, attempt)| setter.set(attempt + 1));
    // While another model opens, the inputs stay as they were.
    let info = session.info.as_ref().or(session.shown.as_ref().map(|run| &run.info));
    let reads_images = info.map_or(state.image.is_some(), |info| info.reads_images);
    let on_photo = use_callback(dispatch.clone(), |name: String, dispatch| dispatch.emit(photo_input::choose(&name)));
    use_photo_taker(reads_images.then_some(on_photo));

    let current = panel.as_ref().filter(|_| session.is_current);
    let drawn = current.filter(|panel| panel.drawn.is_some());
    // A comparison offers its own.
    use_whole(&workspace, drawn.filter(|_| is_sweeping || !is_comparing).cloned().map(|panel| move || panel.layers()));
    // Saving computes whatever layers are still missing.
    let is_agreed = matches!(session.download, Download::Running(_) | Download::Done);
    let whole_run = session.shown.as_ref().filter(|_| session.is_settled() && is_agreed);
    use_whole(&workspace, whole_run.map(|run| saver(run, state)));
    use_head_clicker(panel.as_ref());
    let notices: Vec<_> =
        notices.iter().cloned().chain(current.into_iter().flat_map(|panel| state.out_of_range(&panel.state))).collect();
    let waiting = waiting(&session, current);
    let is_generating = info.is_some_and(|info| state.is_generating(info));
    let pair = info.map_or(state.text_pair.as_deref(), |info| state.pair_for(info)).map(str::to_owned);
    let main = match panel.as_ref().zip(session.shown.as_ref()) {
        Some((panel, run)) if is_sweeping => {
            let question = predictions::question(run, is_downloaded, &chosen_token(panel));
            let position = match session.download {
                Download::Starting | Download::Running(_) => Ok(None),
                _ => question.map(|(_, position)| (session.is_settled() && run.is_complete()).then_some(position)),
            };
            html! { <Sweep panel={panel.clone()} run={run.clone()} {position} on_status={on_panel_status} /> }
        }
        Some((panel, _)) if is_comparing => {
            let first = FirstRun {
                panel: panel.clone(),
                status: own_status.clone(),
                attempt: *attempt,
                is_current: session.is_current,
                is_generating,
                has_pair: pair.is_some(),
            };
            html! {
                <Comparison {state} {first} folder={files} {waiting} on_status={on_panel_status} {on_second_model} />
            }
        }
        _ => html! {
            <section class="panel main" data-about={drawn.map(AttentionPanel::about)}>
                if let Some(panel) = &panel { { panel.toolbar() }{ panel.stage(waiting) } } else { <p class="placeholder">{ waiting }</p> }
                { session.work.as_ref().filter(|_| is_downloaded).map(banner::progress).unwrap_or_default() }
            </section>
        },
    };
    let is_wide = is_comparing
        || state.is_sweeping(info.map(|info| &**info))
        || panel.as_ref().is_some_and(|panel| panel.state.weights != Weighting::Raw);
    let comparing = match (is_comparing, reads_images) {
        (true, _) => comparison::SETTINGS.map(reset).into(),
        (_, true) => vec![change("versus-image", state.image_or_sample()), reset("view")],
        (_, false) => [change("versus-text", &state.text)]
            .into_iter()
            .chain((state.view == Some(View::Sweep)).then(|| reset("view")))
            .collect(),
    };
    html! {
        <div class={classes!("explorer", (!session.is_current).then_some("stale"))}>
            <div class="inputs">
                <ModelPicker {state} {dispatch} {on_folder} />
                if reads_images {
                    <PhotoInput image={state.image_or_sample().to_owned()} size={info.filter(|info| info.shrinks).map(|_| state.image_size)} {dispatch} />
                } else {
                    <TextInput text={state.text.clone()} {pair} target={state.target.clone()}
                        info={session.info.clone()} offers_generation={!is_generating} {dispatch} />
                }
                <button class="compare" aria-pressed={is_comparing.to_string()} title={t!("compare-hint")} onclick={dispatch.reform(move |_| ExplorerAction::Set(comparing.clone()))}>{ t!("compare") }</button>
                { backend_switch(state.backend, session.info.as_ref().map(|info| info.backend), dispatch.reform(ExplorerAction::Backend)) }
            </div>
            <Banner status={own_status} download={session.download} storage_fault={session.storage_fault}
                model={state.model.clone()}
                fallback={fallback(state.backend, session.info.as_ref().map(|info| info.backend))}
                live_layers={session.shown.as_ref().filter(|_| session.is_current).map_or(0, RunView::arrived)}
                {notices} {dispatch} {on_retry} />
            if is_generating { { generation::controls(&session.growth, state.sampling, is_downloaded, dispatch) } }
            { generated_text(state, &session) }
            if !reads_images {
                <div class="text-row">
                    <div class="texts">{ panel.as_ref().map(|panel| chips(panel, &session)) }</div>
                    <TokenOptions merge_words={state.merge_words} hide_special={state.hide_special} {dispatch} />
                </div>
            }
            <div ref={workspace} class={classes!("workspace", is_wide.then_some("wide"))}>
                { main }
                if let Some((panel, run)) = panel.as_ref().zip(session.shown.as_ref()) {
                    if !is_wide { <Inspector panel={panel.clone()} run={run.clone()} is_settled={session.is_settled()} /> }
                    { overview(panel, run, &session) }
                }
            </div>
            { panel.as_ref().map(AttentionPanel::steppers).unwrap_or_default() }
        </div>
    }
}

/// Why there is no map.
fn waiting(session: &Session, panel: Option<&AttentionPanel>) -> String {
    match (session.download, &session.status, panel) {
        (_, Status::Failed(_), _) => t!("placeholder-failed"),
        (Download::Offered(_), _, Some(panel)) => t!("placeholder-needs-download", layer = panel.state.layer),
        (_, _, Some(panel)) if panel.status() == Status::Loading => t!("placeholder-working"),
        (_, _, Some(_)) if session.work.as_ref().is_some_and(|work| work.is_stopped) => t!("placeholder-failed"),
        (_, _, Some(panel)) => t!("placeholder-layer", layer = panel.state.layer),
        _ => t!("placeholder-model"),
    }
}

fn chips(panel: &AttentionPanel, session: &Session) -> Html {
    let is_encoder = panel.maps.kind == AttentionKind::SelfAttention
        && session.info.as_ref().is_some_and(|info| info.decoder.is_some());
    let grows = session.growth.count > 0 && !is_encoder;
    let sides = if panel.maps.is_square() { &[None][..] } else { &[Some(Side::Keys), Some(Side::Queries)] };
    let row = |&side: &Option<Side>| {
        html! {
            <Chips grouping={panel.grouping.clone()} {side} focus={&panel.focus} pinned={panel.pinned}
                on_gesture={&panel.on_gesture} is_growing={grows && side != Some(Side::Keys)} />
        }
    };
    sides.iter().map(row).collect()
}

fn chosen_token(panel: &AttentionPanel) -> usize {
    panel.grouping.queries[panel.focus.cell().0].tokens.start
}

fn saver(run: &RunView, state: &ExplorerState) -> impl Fn() -> BlobFuture + use<> {
    let job = Job::Save { run: run.id, about: run.source(state), length: Some(run.last_tokens().len()) };
    move || {
        let asking = ask(job.clone());
        Box::pin(async {
            let Reply::Saved(bytes) = asking.await? else { unreachable!("the worker speaks the protocol") };
            Ok(blob([&bytes.0.to_vec()[..]], "application/octet-stream"))
        })
    }
}

/// Every head, and what the model says.
fn overview(panel: &AttentionPanel, run: &RunView, session: &Session) -> Html {
    let about =
        CatalogueEntry::find(&panel.state.model).filter(|entry| entry.id == BUILTIN && panel.state.rank.is_none());
    html! {
        <div class="overview" key={run.model}>
            { kind_switch(panel.maps.kind, run.kinds(), &panel.dispatch.reform(ExplorerAction::Set)) }
            { panel.heads(html! { if let Some(entry) = about { <p class="note">{ entry.about() }</p> } }) }
            { intervention::switches(panel, run) }
            if run.info.task == Some(Task::Objects) {
                { predictions::objects(panel, run.detections.is_some()) }
            } else {
                <Predictions run={run.clone()} is_settled={session.is_settled()} is_downloaded={session.download == Download::Done}
                    has_heads_off={!panel.state.ablate.is_empty()} token={chosen_token(panel)} />
            }
        </div>
    }
}
