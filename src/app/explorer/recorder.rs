//! The section of the Share dialog that freezes the figure into a file, which opens with no model and no hub.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Map, Value, json};
use wasm_bindgen::JsValue;
use yew::prelude::*;

use super::catalogue::display_name;
use crate::base::strings::megabytes;
use crate::data::analysis::given::describe_token;
use crate::data::analysis::grouping::HeadSelection;
use crate::data::attention_mask::AttentionMask;
use crate::data::head_id::HeadId;
use crate::data::model_info::AttentionKind;
use crate::data::recording::{FORMAT_VERSION, MARKER_FIELD};
use crate::data::token::Token;
use crate::state::{ExplorerState, Link, Page, SecondRun, Settings, View, Weighting, change};
use crate::t;
use crate::ui::attention_panel::AttentionPanel;
use crate::ui::export::{blob, download};
use crate::ui::figure_bar::Copyable;
use crate::ui::hooks::{BarDialog, new_canvas, site_url, use_dialog_slot};
use crate::ui::views::head_picker::HeadPicker;
use crate::ui::views::raster::{Pixels, draw_pixels};

/// A recording is for a page that students open, and a browser must hold its text in one string.
const MAX_RECORDING_BYTES: u64 = 100_000_000;
const JPEG_QUALITY: f64 = 0.85;

/// The heads without which the figure on screen could not be drawn.
fn heads_on_screen(panel: &AttentionPanel) -> Vec<HeadId> {
    let HeadSelection { layer, head } = panel.chosen();
    let is_needed = |id: &HeadId| match panel.view {
        View::Distance => true,
        View::Gallery => id.layer == layer,
        _ if panel.state.weighting == Weighting::Rollout => id.layer <= layer,
        _ => id.layer == layer && head.index().is_none_or(|head| id.head == head),
    };
    let in_layer = |layer| (0..panel.maps.head_count()).map(move |head| HeadId { layer, head });
    (0..panel.maps.layers.len()).flat_map(in_layer).filter(is_needed).collect()
}

/// The state that the recording opens on: that of the figure, without what needs a model or a head that is left out.
fn recorded_state(panel: &AttentionPanel, link: &Link, heads: &[HeadId]) -> ExplorerState {
    let shown = &panel.state;
    let is_whole = heads_on_screen(panel).iter().all(|id| heads.contains(id));
    let is_kept = |id: &&HeadId| id.layer == shown.layer && shown.head.index() == Some(id.head);
    let opening = match heads.iter().find(is_kept).or(heads.first()) {
        Some(id) if !is_whole => HeadSelection::one(id.layer, id.head),
        _ => panel.chosen(),
    };
    ExplorerState {
        layer: opening.layer,
        head: opening.head,
        view: shown.view.filter(|&view| view != View::Sweep),
        weighting: if shown.weighting == Weighting::Norms { Weighting::Raw } else { shown.weighting },
        second_run: SecondRun::default(),
        // The link's address of the image is absolute, and so holds on any page.
        image: link.explorer.image.clone(),
        ..(**shown).clone()
    }
}

/// The photo as a JPEG file in base64.
fn encode_photo(photo: &Pixels) -> Option<String> {
    let canvas = new_canvas(1, 1)?.canvas()?;
    draw_pixels(&canvas, photo);
    let url = canvas.to_data_url_with_type_and_encoder_options("image/jpeg", &JsValue::from(JPEG_QUALITY)).ok()?;
    Some(url.split_once(',')?.1.to_owned())
}

/// The text of the recording's file.
fn recording_json(panel: &AttentionPanel, state: &ExplorerState, heads: &[HeadId], photo: Option<&str>) -> String {
    let maps = &panel.maps;
    let encode_head = |id: &HeadId| {
        let bytes: Vec<u8> =
            maps.layers[id.layer].slice(id.head).iter().flat_map(|value| value.to_le_bytes()).collect();
        (id.to_string(), Value::from(STANDARD.encode(bytes)))
    };
    let labels = |tokens: &[Token]| tokens.iter().map(|token| token.label.clone()).collect::<Vec<_>>();
    let tokenization: Vec<_> = maps.query_tokens().iter().chain(maps.key_tokens()).map(describe_token).collect();
    // Only the decoder's and the cross-attention's queries are a detector's objects.
    let detections = if maps.kind == AttentionKind::SelfAttention { &[] } else { &maps.detections[..] };
    let recording = json!({
        MARKER_FIELD: FORMAT_VERSION,
        "type": "map",
        "about": maps.source,
        "settings": state.parameters(),
        "shape": [maps.layer_count(), maps.head_count(), maps.query_tokens().len(), maps.key_tokens().len()],
        "maps": heads.iter().map(encode_head).collect::<Map<_, _>>(),
        "queryTokens": labels(maps.query_tokens()),
        "keyTokens": labels(maps.key_tokens()),
        "tokenization": tokenization,
        "mergeWords": state.merge_words,
        "hideSpecial": state.hide_special,
        "causal": maps.is_causal(),
        "slidingWindows": AttentionMask::window_sizes(&maps.masks),
        "grid": maps.patched_photo.as_ref().map(|patched_photo| patched_photo.grid),
        "photo": photo,
        "detections": detections,
    });
    recording.to_string()
}

fn file_name(state: &ExplorerState) -> String {
    let model = display_name(&state.model).to_lowercase();
    let words: Vec<_> = model.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let head = state.head.index().map_or("mean".to_owned(), |head| format!("head-{head}"));
    format!("{}-layer-{}-{head}.json", words.join("-"), state.layer)
}

/// The element that opens the file, with the link's controls.
fn snippet(link: &Link, file_name: &str) -> String {
    let mut settings = Settings::default();
    settings.apply(vec![change("src", file_name)]);
    let link = Link { page: Page::Heatmap, settings: settings.into(), ..link.clone() };
    link.element_as("attn-explorer", site_url().as_deref())
}

#[derive(PartialEq, Properties)]
struct SectionProps {
    panel: AttentionPanel,
    link: Link,
    is_settled: bool,
}

#[component]
fn RecorderSection(SectionProps { panel, link, is_settled }: &SectionProps) -> Html {
    let maps = &panel.maps;
    let picked = use_state(|| None::<Vec<HeadId>>);
    let photo = use_memo(maps.patched_photo.clone(), |photo| encode_photo(&photo.as_ref()?.photo));
    let mut heads = (*picked).clone().unwrap_or_else(|| heads_on_screen(panel));
    heads.retain(|id| id.layer < maps.layers.len() && id.head < maps.head_count());

    // Base64 takes four letters for every three bytes.
    let weight_bytes = (heads.len() * maps.query_tokens().len()) as u64 * maps.key_tokens().len() as u64 * 4;
    let bytes = weight_bytes * 4 / 3 + (*photo).as_ref().map_or(0, |photo| photo.len() as u64);
    let size = if bytes < 100_000 { t!("recording-small") } else { megabytes(bytes) };
    let obstacle = match bytes {
        _ if heads.is_empty() => Some(t!("recording-no-heads")),
        _ if !is_settled => Some(t!("placeholder-working")),
        ..=MAX_RECORDING_BYTES => None,
        _ => Some(t!("recording-too-large", size = &size, most = megabytes(MAX_RECORDING_BYTES))),
    };
    let state = recorded_state(panel, link, &heads);
    let lacks_part = panel.state.second_run != SecondRun::default()
        || panel.state.view == Some(View::Sweep)
        || panel.state.weighting == Weighting::Norms;
    let name = file_name(&state);
    let snippet = snippet(link, &name);
    let onclick = {
        let panel = panel.clone();
        let heads = heads.clone();
        move |_| {
            let json = recording_json(&panel, &state, &heads, photo.as_deref());
            download(&blob([json.as_bytes()], "application/json"), &name);
        }
    };
    html! {
        <details class="section recorder">
            <summary>{ t!("recording-title") }</summary>
            <p class="note">{ t!("recording-hint") }</p>
            if lacks_part {
                <p>{ t!("recording-maps-only") }</p>
            }
            <HeadPicker layers={maps.layers.len()} heads={maps.head_count()} chosen={heads.clone()}
                on_change={move |heads| picked.set(Some(heads))} />
            if maps.layers.len() < maps.layer_count() {
                <p class="note">{ t!("recording-some-layers", count = maps.layers.len()) }</p>
            }
            <div class="controls">
                <button class="primary" disabled={obstacle.is_some()} {onclick}>{ t!("recording-save") }</button>
                <span role="status">
                    { obstacle.unwrap_or_else(|| t!("recording-size", count = heads.len(), size = size)) }
                </span>
            </div>
            <Copyable label={t!("recording-element")} hint={t!("recording-element-hint")} text={snippet} rows="4" />
        </details>
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub panel: AttentionPanel,
    /// As `Session::is_settled` gives it.
    pub is_settled: bool,
}

#[component]
pub fn Recorder(Props { panel, is_settled }: &Props) -> Html {
    let Some(slot) = use_dialog_slot(BarDialog::Share) else { return Html::default() };
    slot.fill(html! { <RecorderSection panel={panel.clone()} link={slot.link.clone()} {is_settled} /> })
}
