//! The row above the picture: where its numbers come from, and which layer, head and tokens it shows.

use yew::prelude::*;

use super::scene::Scene;
use super::session::ModelSession;
use super::state::{ModelState, back_to_recording};
use crate::app::explorer::catalogue::describe_revision;
use crate::app::explorer::catalogue::{CatalogueEntry, display_name};
use crate::app::explorer::session::DownloadState;
use crate::base::strings::megabytes;
use crate::data::model_info::AttentionKind;
use crate::experiments::model_recording;
use crate::state::{BUILTIN, ExplorerAction, Named, SettingsPatch, change, head_names, reset};
use crate::t;
use crate::ui::attention_panel::toolbar::kind_choices;
use crate::ui::hooks::{EmitSome, Status};
use crate::ui::views::controls::{named, segmented};
use crate::ui::views::params::RangeParam;

/// Where a picture's numbers came from, for an export.
pub fn about(scene: &Scene, state: &ModelState, session: &ModelSession) -> String {
    let explorer = &state.explorer;
    let mut source = if scene.is_recorded {
        t!("about-recording", source = model_recording::MODEL)
    } else {
        describe_revision(&explorer.model, session.model.info.as_ref().and_then(|info| info.revision.as_deref()))
    };
    if !explorer.ablated_heads.is_empty() {
        source = t!("about-ablated", source = source, heads = head_names(&explorer.ablated_heads, ", "));
    }
    let source = match scene.kind {
        AttentionKind::SelfAttention if !scene.feeds_decoder() => source,
        AttentionKind::SelfAttention => t!("about-encoder", source = source),
        AttentionKind::Decoder => t!("about-decoder", source = source),
        AttentionKind::Cross => t!("about-cross", source = source),
        AttentionKind::Vision => t!("about-vision-encoder", source = source),
    };
    t!("about-model-page", source = source, layer = scene.layer, head = scene.head)
}

pub fn provenance(state: &ModelState, session: &ModelSession, on_patch: &Callback<SettingsPatch>) -> Html {
    let scene = session.shown.as_ref().map(|shown| &shown.scene);
    let has_failed = matches!(session.status, Status::Failed(_));
    let is_recorded = scene.is_some_and(|scene| scene.is_recorded);
    let name = display_name(&state.explorer.model);
    let mut text = match session.download {
        _ if is_recorded => t!("model-recorded"),
        DownloadState::Done => t!("model-live", name = name),
        _ => t!("model-not-live", name = name),
    };
    if !state.explorer.ablated_heads.is_empty() {
        text = format!("{text} {}", t!("recording-ablated", heads = head_names(&state.explorer.ablated_heads, ", ")));
    }
    let size = CatalogueEntry::find(model_recording::MODEL).map(|entry| megabytes(entry.bytes)).unwrap_or_default();
    let has_left_recording = !state.has_recorded_input() || state.explorer.autoload;
    let button = match session.download {
        DownloadState::Starting if is_recorded && !has_failed && !has_left_recording => {
            Some((t!("model-run-live", size = size), vec![change("autoload", true)]))
        }
        DownloadState::Done | DownloadState::Running(_) if !has_failed => None,
        _ => has_left_recording.then(|| (t!("model-back-to-recording"), back_to_recording())),
    };
    let button = button.map(|(label, patch)| {
        html! { <button part="control live" onclick={on_patch.reform(move |_| patch.clone())}>{ label }</button> }
    });
    let awaits_reader = matches!(session.download, DownloadState::Offered(_)) && !is_recorded && !has_failed;
    let built_in_button = (awaits_reader && state.explorer.image.is_none()).then(|| {
        let patch = state.patch_for(ExplorerAction::PickModel(BUILTIN.to_owned(), None));
        let onclick = on_patch.reform(move |_| patch.clone());
        html! { <button part="control model" {onclick}>{ t!("use-built-in") }</button> }
    });
    html! {
        <div class="provenance" part="recording" data-state={if is_recorded { "recorded" } else { "live" }}>
            <p>{ text }</p>
            { built_in_button.unwrap_or_default() }
            { button.unwrap_or_default() }
        </div>
    }
}

/// The sliders follow the state at once, though the picture may take a moment.
pub fn selectors(scene: &Scene, state: &ModelState, on_patch: &Callback<SettingsPatch>) -> Html {
    let index = |name: &'static str, value: usize, count: usize| RangeParam {
        name,
        value: value.min(count - 1),
        set: on_patch.reform(move |value| vec![change(name, value)]),
        range: 0..=count - 1,
    };
    let kinds = kind_choices(scene.architecture().kinds());
    let shown_kind = scene.kind;
    let on_kind = on_patch.emit_some(move |kind: AttentionKind| {
        (kind != shown_kind).then(|| vec![change("kind", kind.name()), reset("query"), reset("key"), reset("from")])
    });
    let lanes = scene.lanes.len();
    let query = scene.query;
    let window = RangeParam {
        // The chosen token must keep a lane, so the window takes it along.
        set: on_patch.reform(move |from: usize| {
            vec![change("from", from), change("query", query.clamp(from, from + lanes - 1))]
        }),
        ..index(
            "from",
            state.from.filter(|_| state.explorer.pinned.query.is_some()).unwrap_or(scene.lanes.start),
            scene.tokens.len() - lanes + 1,
        )
    };
    html! {
        <div class="controls model-selectors">
            if kinds.len() > 1 {
                { named("kind", segmented(t!("kind"), scene.kind, kinds, on_kind)) }
            }
            { index("layer", state.explorer.layer, scene.stack().layers.len()).slider(t!("layer"), 1) }
            { index("head", state.head, scene.attention().heads).slider(t!("head"), 1) }
            if lanes < scene.tokens.len() {
                { window.slider(t!("model-from"), 1) }
            }
        </div>
    }
}
