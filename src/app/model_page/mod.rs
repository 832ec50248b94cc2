//! The model page, which draws a whole Transformer with its real numbers, from tokens to probabilities.
//!
//! `#/model` and `<attn-model>` both wrap it, and own its settings. `session.rs` gathers the numbers into a `Scene`,
//! `picture/` draws that as lanes through stages, and `details/` draws a stage that has been opened.

mod caption;
mod details;
mod numbers;
mod picture;
mod predictions;
mod requests;
mod sampling;
mod scene;
mod session;
mod source;
mod stage;
mod stage_facts;
mod state;
mod tokens;
mod toolbar;
mod tour;
mod tour_steps;

use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use self::picture::{Picture, flows_down, max_lanes};
use self::session::use_model_session;
use self::state::ModelState;
pub use self::state::{model_of, with_default_head};
use self::tour::{Tour, go_to};
use super::explorer::banner::Banner;
use super::explorer::catalogue::display_name;
use super::explorer::folder::{FolderOwner, use_folder};
use super::explorer::photo_input::{PhotoInput, choose_image};
use super::explorer::picker::ModelPicker;
use super::explorer::text_input::TextInput;
use super::page_props::PageProps;
use crate::state::{change, reset};
use crate::t;
use crate::ui::hooks::{Status, use_report_status, use_size};
use crate::ui::open_files::use_image_handler;
use crate::ui::views::params::Params;
use crate::ui::views::worker_status::fallback_notice;

/// The names of the page's controls and panels.
pub const CONTROLS: &str =
    "model text image tour live kind layer head from key matrix dimension temperature top-k top-p sample";

/// A line break would be a token of its own, and the one that the model predicts from. Shift+Enter still types one.
fn ignore_enter(event: KeyboardEvent) {
    let is_in_text = event.target_dyn_into::<HtmlTextAreaElement>().is_some();
    if is_in_text && event.key() == "Enter" && !event.shift_key() && !event.is_composing() {
        event.prevent_default();
    }
}

#[component]
pub fn ModelPage(PageProps { settings, notices, on_patch, on_status }: &PageProps) -> Html {
    let figure = use_node_ref();
    let width = use_size(&figure).width;
    let mut notices = notices.clone();
    let state = ModelState::read(settings, &Params::new(settings, on_patch), &mut notices);
    let explorer = &state.explorer;
    let (folder, on_folder) = use_folder(&explorer.model, FolderOwner::FirstRun);
    let attempt = use_state(|| 0);
    let session = use_model_session(&state, max_lanes(width), folder.as_deref(), *attempt);
    use_report_status(session.status.clone(), on_status);

    let dispatch = use_callback((state.clone(), on_patch.clone()), |action, (state, on_patch)| {
        on_patch.emit(state.patch_for(action));
    });
    let on_retry = use_callback((attempt.setter(), *attempt), |(), (setter, attempt)| setter.set(attempt + 1));
    let info = session.model.info.clone();
    let reads_images = info.as_ref().map_or(explorer.image.is_some(), |info| info.reads_images);
    let takes_image = info.as_ref().map_or(reads_images, |info| info.takes_image());
    // A link holds a photo or else a text, unless `chat` says that the text is a question about the photo. So those two
    // settings must be there exactly when the model has a use for them.
    let mut corrections = Vec::new();
    if takes_image != explorer.image.is_some() {
        corrections.push(if takes_image { change("image", explorer.image_or_sample()) } else { reset("image") });
    }
    if takes_image && !reads_images && !explorer.chat {
        corrections.push(change("chat", true));
    }
    use_effect_with((corrections, on_patch.clone()), |(corrections, on_patch)| {
        if !corrections.is_empty() {
            on_patch.emit(corrections.clone());
        }
    });
    let on_photo = use_callback(dispatch.clone(), |name: String, dispatch| dispatch.emit(choose_image(&name)));
    use_image_handler(takes_image.then_some(on_photo));

    let scene = session.shown.as_ref().map(|shown| &shown.scene);
    let current_scene = scene.filter(|_| !session.is_stale);
    notices.extend(current_scene.iter().flat_map(|scene| scene.out_of_range_notices(&state)));
    let about = current_scene.map(|scene| toolbar::about(scene, &state, &session));
    let is_touring = state.tour.is_some();
    let tour_button = use_node_ref();
    let on_tour = on_patch.reform(move |_| go_to((!is_touring).then_some(1)));
    let image_size = info.as_ref().is_some_and(|info| info.takes_small_images).then_some(explorer.image_size);
    let fallback = fallback_notice(explorer.backend, info.as_ref().map(|info| info.backend));
    let figure_class =
        classes!("model-figure", session.is_stale.then_some("stale"), flows_down(width).then_some("flows-down"));
    let download_reason = t!("model-download", name = display_name(&explorer.model));
    let has_failed = matches!(session.status, Status::Failed(_));
    let placeholder = if has_failed { t!("placeholder-failed") } else { t!("model-loading") };
    html! {
        <div class={classes!("model-page", is_touring.then_some("touring"))}>
            <div class="inputs optional" onkeydown={ignore_enter}>
                <ModelPicker state={explorer} dispatch={&dispatch} {on_folder} />
                if takes_image {
                    <PhotoInput image={explorer.image_or_sample().to_owned()} size={image_size} dispatch={&dispatch} />
                }
                if !reads_images {
                    <TextInput text={explorer.text.clone()} pair={explorer.text_pair.clone()}
                        target={explorer.target.clone()} {info} offers_generation=false dispatch={&dispatch} />
                }
                <button ref={&tour_button} class={classes!("model-tour-start", (!is_touring).then_some("primary"))}
                    part="control tour" onclick={on_tour}>
                    { if is_touring { t!("tour-leave") } else { t!("tour-start") } }
                </button>
            </div>
            <Banner status={session.status.clone()} download={session.download} model={explorer.model.clone()}
                storage_fault={session.model.storage_fault} {fallback} live_layers=0 reason={download_reason}
                {notices} {dispatch} {on_retry} />
            <div class="model-toolbar">
                { toolbar::provenance(&state, &session, on_patch) }
                { scene.map(|scene| toolbar::selectors(scene, &state, on_patch)).unwrap_or_default() }
            </div>
            <div ref={&figure} class={figure_class} part="figure" data-about={about}>
                if let Some(shown) = &session.shown {
                    <Tour scene={&shown.scene} step={state.tour} page={&figure} {tour_button} {on_patch} />
                    <Picture shown={shown.clone()} state={state.clone()} is_stale={session.is_stale} {width}
                        {on_patch} />
                } else {
                    <p class="placeholder">{ placeholder }</p>
                }
            </div>
        </div>
    }
}
