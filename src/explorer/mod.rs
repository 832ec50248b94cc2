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
use self::catalogue::Entry;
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
use crate::browser::{Status, ask};
use crate::desk::use_photo_taker;
use crate::export::{Saving, blob, use_whole};
use crate::facts::{Kind, Task};
use crate::protocol::{Job, Reply};
use crate::scene::toolbar::{TokenOptions, kind_switch};
use crate::scene::{Scene, use_head_clicker, use_scene};
use crate::state::{Action, BUILTIN, ExplorerState, Versus, View, Weighting, change, reset};
use crate::strings::Message;
use crate::t;
use crate::views::bench::{backend_switch, fallback};
use crate::views::chips::{Chips, Side};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub state: Rc<ExplorerState>,
    /// What a link or an attribute got wrong.
    pub notices: Vec<Message>,
    pub dispatch: Callback<Action>,
    pub on_status: Callback<Status>,
}

#[component]
pub fn Explorer(Props { state, notices, dispatch, on_status }: &Props) -> Html {
    let (workspace, panel_status) = (use_node_ref(), use_state_eq(|| Status::Loading));
    let ((files, on_folder), attempt) = (use_folder(&state.model, Holder::FirstRun), use_state(|| 0));
    let session = use_session(state, files.as_deref(), *attempt);
    let (maps, norms_status) = use_attentions(state, &session);
    let scene = use_scene(state, maps, dispatch);
    use_moving_pin(state, &session, dispatch);
    let second_reads_images = use_state_eq(|| None);
    let on_second_model = use_callback(second_reads_images.setter(), |reads_images, setter| setter.set(reads_images));
    use_usage(state, usage_of(state, session.info.as_deref(), *second_reads_images), notices, dispatch);
    let (is_downloaded, is_comparing) = (session.download == Download::Done, state.versus != Versus::default());
    let own_status = session.status.clone().and(norms_status);
    let status = own_status.clone().and(session.drawing_status(scene.as_ref()));
    let is_sweeping = session.shown.as_ref().is_some_and(|run| state.is_sweeping(Some(&run.info)));
    let shows_distances = scene.as_ref().is_some_and(|scene| scene.view == View::Distance);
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

    let current = scene.as_ref().filter(|_| session.is_current);
    let drawn = current.filter(|scene| scene.drawn.is_some());
    // A comparison offers its own.
    use_whole(&workspace, drawn.filter(|_| is_sweeping || !is_comparing).cloned().map(|scene| move || scene.layers()));
    // Saving computes whatever layers are still missing.
    let is_agreed = matches!(session.download, Download::Running(_) | Download::Done);
    let whole_run = session.shown.as_ref().filter(|_| session.is_settled() && is_agreed);
    use_whole(&workspace, whole_run.map(|run| saver(run, state)));
    use_head_clicker(scene.as_ref());
    let notices: Vec<_> =
        notices.iter().cloned().chain(current.into_iter().flat_map(|scene| state.out_of_range(&scene.state))).collect();
    let waiting = waiting(&session, current);
    let is_generating = info.is_some_and(|info| state.is_generating(info));
    let pair = info.map_or(state.text_pair.as_deref(), |info| state.pair_for(info)).map(str::to_owned);
    let main = match scene.as_ref().zip(session.shown.as_ref()) {
        Some((scene, run)) if is_sweeping => {
            let question = predictions::question(run, is_downloaded, &chosen_token(scene));
            let position = match session.download {
                Download::Starting | Download::Running(_) => Ok(None),
                _ => question.map(|(_, position)| (session.is_settled() && run.is_complete()).then_some(position)),
            };
            html! { <Sweep scene={scene.clone()} run={run.clone()} {position} on_status={on_panel_status} /> }
        }
        Some((scene, _)) if is_comparing => {
            let first = FirstRun {
                scene: scene.clone(),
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
            <section class="panel main" data-about={drawn.map(Scene::about)}>
                if let Some(scene) = &scene { { scene.toolbar() }{ scene.stage(waiting) } } else { <p class="placeholder">{ waiting }</p> }
                { session.work.as_ref().filter(|_| is_downloaded).map(banner::progress).unwrap_or_default() }
            </section>
        },
    };
    let is_wide = is_comparing
        || state.is_sweeping(info.map(|info| &**info))
        || scene.as_ref().is_some_and(|scene| scene.state.weights != Weighting::Raw);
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
                <button class="compare" aria-pressed={is_comparing.to_string()} title={t!("compare-hint")} onclick={dispatch.reform(move |_| Action::Set(comparing.clone()))}>{ t!("compare") }</button>
                { backend_switch(state.backend, session.info.as_ref().map(|info| info.backend), dispatch.reform(Action::Backend)) }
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
                    <div class="texts">{ scene.as_ref().map(|scene| chips(scene, &session)) }</div>
                    <TokenOptions merge_words={state.merge_words} hide_special={state.hide_special} {dispatch} />
                </div>
            }
            <div ref={workspace} class={classes!("workspace", is_wide.then_some("wide"))}>
                { main }
                if let Some((scene, run)) = scene.as_ref().zip(session.shown.as_ref()) {
                    if !is_wide { <Inspector scene={scene.clone()} run={run.clone()} is_settled={session.is_settled()} /> }
                    { overview(scene, run, &session) }
                }
            </div>
            { scene.as_ref().map(Scene::steppers).unwrap_or_default() }
        </div>
    }
}

/// Why there is no map.
fn waiting(session: &Session, scene: Option<&Scene>) -> String {
    match (session.download, &session.status, scene) {
        (_, Status::Failed(_), _) => t!("placeholder-failed"),
        (Download::Offered(_), _, Some(scene)) => t!("placeholder-needs-download", layer = scene.state.layer),
        (_, _, Some(scene)) if scene.status() == Status::Loading => t!("placeholder-working"),
        (_, _, Some(_)) if session.work.as_ref().is_some_and(|work| work.is_stopped) => t!("placeholder-failed"),
        (_, _, Some(scene)) => t!("placeholder-layer", layer = scene.state.layer),
        _ => t!("placeholder-model"),
    }
}

fn chips(scene: &Scene, session: &Session) -> Html {
    let is_encoder = scene.maps.kind == Kind::Own && session.info.as_ref().is_some_and(|info| info.decoder.is_some());
    let grows = session.growth.count > 0 && !is_encoder;
    let sides = if scene.maps.is_square() { &[None][..] } else { &[Some(Side::Keys), Some(Side::Queries)] };
    let row = |&side: &Option<Side>| {
        html! {
            <Chips grouping={scene.grouping.clone()} {side} focus={&scene.focus} pinned={scene.pinned}
                on_gesture={&scene.on_gesture} is_growing={grows && side != Some(Side::Keys)} />
        }
    };
    sides.iter().map(row).collect()
}

fn chosen_token(scene: &Scene) -> usize {
    scene.grouping.queries[scene.focus.cell().0].tokens.start
}

fn saver(run: &RunView, state: &ExplorerState) -> impl Fn() -> Saving + use<> {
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
fn overview(scene: &Scene, run: &RunView, session: &Session) -> Html {
    let about = Entry::find(&scene.state.model).filter(|entry| entry.id == BUILTIN && scene.state.rank.is_none());
    html! {
        <div class="overview" key={run.model}>
            { kind_switch(scene.maps.kind, run.kinds(), &scene.dispatch.reform(Action::Set)) }
            { scene.heads(html! { if let Some(entry) = about { <p class="note">{ entry.about() }</p> } }) }
            { intervention::switches(scene, run) }
            if run.info.task == Some(Task::Objects) {
                { predictions::objects(scene, run.detections.is_some()) }
            } else {
                <Predictions run={run.clone()} is_settled={session.is_settled()} is_downloaded={session.download == Download::Done}
                    has_heads_off={!scene.state.ablate.is_empty()} token={chosen_token(scene)} />
            }
        </div>
    }
}
