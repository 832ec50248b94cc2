//! Two runs side by side, and their difference where their tokens align.
//!
//! The explorer owns the first run, which the page calls A. This component owns the second, B.

mod pairing;
mod settings;

use std::rc::Rc;

use yew::prelude::*;

use self::pairing::{ComparedMap, MapDifference, share_selection};
pub use self::settings::VisibleControls;
use self::settings::{second_state, toggle_comparison, weights_id};
use super::attention_maps::use_attention_maps;
use super::banner::{Banner, run_progress};
use super::catalogue::name_with_revision;
use super::folder::{FolderOwner, use_folder};
use super::generated_text::generated_text;
use super::photo_input::SamplePhotos;
use super::picker::ModelPicker;
use super::run_view::RunView;
use super::session::{DownloadState, use_session};
use super::usage::{ModelInputs, model_inputs};
use crate::data::analysis::focus::{Focus, Selection};
use crate::data::analysis::grouping::HeadSelection;
use crate::data::swap::Swap;
use crate::protocol::FolderFile;
use crate::state::{ExplorerAction, ExplorerState, SecondRun, change, head_names, reset};
use crate::t;
use crate::ui::attention_panel::toolbar::setting_callback;
use crate::ui::attention_panel::{AttentionPanel, MapDisplay, use_attention_panel};
use crate::ui::export::{ExportedLayers, use_figure_export};
use crate::ui::hooks::{Status, use_report_status};
use crate::ui::views::number_box::NumberBox;
use crate::ui::views::params::{Param, field};
use crate::ui::views::tiles::tile;

/// The button that starts or ends a comparison.
pub fn compare_button(state: &ExplorerState, reads_images: bool, dispatch: &Callback<ExplorerAction>) -> Html {
    let is_comparing = state.second_run != SecondRun::default();
    let patch = toggle_comparison(state, reads_images);
    let onclick = dispatch.reform(move |_| ExplorerAction::Set(patch.clone()));
    html! {
        <button class="compare" part="control compare" aria-pressed={is_comparing.to_string()}
            title={t!("compare-hint")} {onclick}>
            { t!("compare") }
        </button>
    }
}

/// What a comparison needs to know of run A.
#[derive(PartialEq)]
pub struct FirstRun {
    pub panel: AttentionPanel,
    pub status: Status,
    /// How often the reader has retried run A. Each retry is also one of run B.
    pub attempt: u32,
    /// Whether the panel shows the current input.
    pub is_current: bool,
    pub controls: VisibleControls,
}

#[derive(PartialEq, Properties)]
pub struct Props {
    /// The state as the reader set it. The panel's own copy has been fitted to run A's model.
    pub state: Rc<ExplorerState>,
    pub first: FirstRun,
    /// The files of run A's model, if it is from a folder.
    pub folder: Option<Vec<FolderFile>>,
    /// What to say while run A has no map.
    pub placeholder: String,
    pub on_status: Callback<Status>,
    /// Is told what run B's model reads, or `None` while that is not known.
    pub on_second_model: Callback<Option<ModelInputs>>,
}

#[component]
pub fn Comparison(Props { state, first: first_run, folder, placeholder, on_status, on_second_model }: &Props) -> Html {
    // Run B.
    let first = &first_run.panel;
    let agreed_model = use_state(|| None::<String>);
    let attempt = use_state(|| 0);
    let owner = FolderOwner::SecondRun { has_own_model: state.second_run.model.is_some() };
    let state = Rc::new(second_state(state, first_run.controls, agreed_model.as_ref()));
    let shares_model = weights_id(&state) == weights_id(&first.state);
    let (own_folder, on_folder) = use_folder(&state.model, owner);
    let shared_folder = if shares_model { folder.as_deref() } else { None };
    let session = use_session(&state, own_folder.as_deref().or(shared_folder), *attempt + first_run.attempt);
    let inputs = model_inputs(&state.model, session.info.as_deref());
    use_effect_with((inputs, on_second_model.clone()), |(inputs, listener)| listener.emit(*inputs));
    let (maps, norms_status) = use_attention_maps(&state, &session);
    // Run B's panel changes no state: its gestures go to run A's.
    let ignore_action = use_callback((), |_, ()| ());
    let is_detached = use_state_eq(|| false);
    let second = use_attention_panel(&state, maps, &ignore_action);
    let lack_of_maps = session.info.as_ref().and_then(|info| info.require_attention().err());
    let status = lack_of_maps.map_or_else(|| session.status.clone().and(norms_status), Status::Failed);
    use_report_status(status.clone().and(session.drawing_status(second.as_ref())), on_status);

    // The three maps.
    let drawn_maps = [first.drawn.clone(), second.as_ref().and_then(|second| second.drawn.clone())];
    let difference = use_memo(drawn_maps, |_| MapDifference::new(first, second.as_ref()?));
    let difference = (*difference).as_ref();
    let requested = HeadSelection { layer: state.layer, head: state.head };
    let HeadSelection { layer, head } = second.as_ref().map_or(requested, AttentionPanel::chosen);
    let first_map = first.own_display().map(|display| first.draw_map(display));
    let second_map = second.as_ref().and_then(|second| {
        let mut display = second.own_display()?;
        if let Some(MapDifference { pairs, .. }) = difference {
            display = share_selection(first, pairs, ComparedMap::Second, display, &is_detached);
        }
        Some(second.draw_map(display))
    });
    let difference_map = difference.map(|difference| draw_difference(first, difference, &is_detached));
    let second_placeholder = match session.download {
        DownloadState::Offered(_) => t!("placeholder-needs-download", layer = layer),
        _ => t!("placeholder-failed"),
    };
    let has_both_maps = second_map.is_some() && first.drawn.is_some();
    let difference_placeholder = if has_both_maps { t!("compare-unaligned") } else { t!("placeholder-failed") };

    // The export.
    let about = describe_runs(first, second.as_ref());
    let section = use_node_ref();
    let can_export = first_run.is_current && first.drawn.is_some();
    let exporter = can_export.then(|| {
        let first = first.clone();
        let about = about.clone();
        move || export_first_run(&first, &about)
    });
    use_figure_export(&section, exporter);

    // Run B's banner leaves out anything that run A's banner already shows.
    let download = if shares_model { DownloadState::Done } else { session.download };
    let storage_fault = if shares_model { None } else { session.storage_fault };
    let status = if status == first_run.status { Status::Ready } else { status };
    let live_layers = session.shown_run.as_ref().map_or(0, RunView::arrived_layer_count);
    let on_retry = move |()| attempt.set(*attempt + 1);

    let dispatch = second_dispatch(first.dispatch.clone(), weights_id(&state), agreed_model.setter());
    let index_field = |setting: &'static str, label: String, value: usize| {
        let on_number = setting_callback(&first.dispatch, setting).reform(|number: f64| number as u16);
        field(label.clone(), html! { <NumberBox {label} value={value as f64} {on_number} /> })
    };
    let set_text = setting_callback(&first.dispatch, "versus-text");
    let text = Param { name: "versus-text", value: state.text.clone(), set: set_text };
    let one_map_views = first.views.iter().copied().filter(|view| view.is_one_map()).collect();
    let toolbar = AttentionPanel { views: one_map_views, ..first.clone() }.toolbar(Html::default());
    let [first_title, second_title] = titles(&first.state, &state);
    html! {
        <section ref={section} class={classes!("panel", "main", (!session.is_current).then_some("stale"))}
            part="figure" data-about={about}>
            <div class="controls versus" part="control compare">
                <b>{ t!("compare-second") }</b>
                <ModelPicker state={&state} dispatch={&dispatch} {on_folder} />
                if inputs.is_some_and(|inputs| inputs.reads_images || inputs.has_vision_encoder) {
                    <SamplePhotos image={state.image_or_sample().to_owned()}
                        on_sample={setting_callback(&first.dispatch, "versus-image")} />
                }
                if inputs.is_none_or(|inputs| !inputs.reads_images) {
                    { text.text_box(t!("compare-text")) }
                }
                { index_field("versus-layer", t!("layer"), layer) }
                if let Some(head) = head.index() {
                    { index_field("versus-head", t!("head"), head) }
                }
            </div>
            <Banner {status} {download} {storage_fault} model={state.model.clone()} notices={Vec::new()} {dispatch}
                {live_layers} {on_retry} />
            { generated_text(&state, &session) }
            { toolbar }
            <div class="beside">
                { map_tile("first", first_title, first_map, placeholder.clone()) }
                { map_tile("second", second_title, second_map, second_placeholder) }
                { map_tile("difference", t!("compare-difference"), difference_map, difference_placeholder) }
            </div>
            { run_progress(&session) }
        </section>
    }
}

/// Takes the actions of run B's picker and banner, which would otherwise change run A.
fn second_dispatch(
    dispatch: Callback<ExplorerAction>,
    model: String,
    agreed_model: UseStateSetter<Option<String>>,
) -> Callback<ExplorerAction> {
    Callback::from(move |action| match action {
        ExplorerAction::PickModel(picked, _) => {
            let of_old_model = ["versus-revision", "versus-layer", "versus-head"].map(reset);
            dispatch
                .emit(ExplorerAction::Set([change("versus-model", picked)].into_iter().chain(of_old_model).collect()));
        }
        // Without a revision of its own, run B would take run A's.
        ExplorerAction::Revision(revision) => {
            dispatch.emit(ExplorerAction::Set(vec![change("versus-revision", revision.as_deref().unwrap_or("main"))]));
        }
        ExplorerAction::AgreeToDownload(has_agreed) => agreed_model.set(has_agreed.then(|| model.clone())),
        // These are the settings that a catalogue's model opens with, which must not replace run A's.
        ExplorerAction::Set(_) => {}
        other => dispatch.emit(other),
    })
}

fn draw_difference(first: &AttentionPanel, difference: &MapDifference, is_detached: &UseStateHandle<bool>) -> Html {
    let MapDifference { pairs, figure } = difference;
    let display = MapDisplay {
        figure: figure.clone(),
        focus: Rc::new(Focus::new(Some(&figure.map), Selection::default(), first.focus.direction, 0)),
        pinned: Selection::default(),
        on_gesture: Callback::noop(),
        head_label: t!("place-difference"),
    };
    first.draw_map(share_selection(first, pairs, ComparedMap::Difference, display, is_detached))
}

fn map_tile(part: &'static str, title: String, map: Option<Html>, placeholder: String) -> Html {
    let content = map.unwrap_or_else(|| html! { <p class="placeholder">{ placeholder }</p> });
    tile(part, title, content)
}

/// The titles of runs A and B. Run A's names its ablated heads and its swaps, and run B's says that it has none.
fn titles(first: &ExplorerState, second: &ExplorerState) -> [String; 2] {
    let mut first_name = name_with_revision(&first.model, first.revision.as_deref());
    if !first.ablated_heads.is_empty() {
        first_name = t!("compare-heads-off", name = first_name, heads = head_names(&first.ablated_heads, ", "));
    }
    if !first.swaps.is_empty() {
        first_name = t!("about-swapped", source = first_name, swaps = Swap::describe_list(&first.swaps));
    }
    [
        t!("compare-a", name = first_name),
        second_title(first, name_with_revision(&second.model, second.revision.as_deref())),
    ]
}

/// Run B's `name` under its letter, with a word on each kind of change that only run A has.
fn second_title(first: &ExplorerState, mut name: String) -> String {
    if !first.ablated_heads.is_empty() {
        name = t!("compare-heads-on", name = name);
    }
    if !first.swaps.is_empty() {
        name = t!("compare-unswapped", name = name);
    }
    t!("compare-b", name = name)
}

/// What an export records: each run that is drawn, under its letter.
fn describe_runs(first: &AttentionPanel, second: Option<&AttentionPanel>) -> String {
    let about_first = t!("compare-a", name = first.about());
    let Some(second) = second.filter(|second| second.drawn.is_some()) else { return about_first };
    t!("about-versus", first = about_first, second = second_title(&first.state, second.about()))
}

/// An exported page has one set of maps, so it holds run A and says what it lacks.
fn export_first_run(first: &AttentionPanel, about: &str) -> ExportedLayers {
    let mut layers = first.exported_layers();
    layers.differences.push(t!("compare-page-has-a", about = about));
    layers
}
