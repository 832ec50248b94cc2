//! Shows given maps as two panels: the chosen head, and the thumbnails of all heads.

use std::rc::Rc;

use yew::prelude::*;

use super::recording::{overrule_recording, view_setting};
use crate::data::analysis::given::{GivenMaps, parse_token_description};
use crate::data::analysis::grouping::{HeadSelection, is_missing_head};
use crate::data::model_info::AttentionKind;
use crate::data::token::{Token, TokenKind};
use crate::state::{ExplorerAction, ExplorerState, Settings, SettingsPatch, change};
use crate::ui::attention_panel::toolbar::kind_switch;
use crate::ui::attention_panel::{
    AttentionMaps, AttentionPanel, TokenHider, ValueNorms, use_attention_panel, use_head_clicker,
};
use crate::ui::export::use_figure_export;
use crate::ui::hooks::{PtrEq, Status};
use crate::ui::views::controls::advanced_switch;
use crate::ui::views::map_view::head_description;
use crate::ui::views::picture::PatchedPhoto;
use crate::ui::views::worker_status::notices;
use crate::{message, t};

const KINDS_IN_ORDER: [AttentionKind; 3] = [AttentionKind::SelfAttention, AttentionKind::Decoder, AttentionKind::Cross];

#[derive(PartialEq, Properties)]
pub struct Props {
    pub maps: PtrEq<GivenMaps>,
    /// The kinds of attention that the file holds, with the kind of `maps` first.
    pub kinds: Vec<AttentionKind>,
    /// Where the maps came from, as an export records it.
    pub source: String,
    pub patched_photo: Option<PatchedPhoto>,
    pub on_status: Callback<Status>,
    pub settings: Rc<Settings>,
    pub on_patch: Callback<SettingsPatch>,
}

/// Makes a token of each label.
///
/// An exported page has `descriptions` that give each token's id and kind. Without them, tokens get the same id if
/// their `spellings` are equal. Labels would not do: `Ġthe` and `the` have one label, but are two tokens.
fn make_tokens(labels: &[String], spellings: Option<&Vec<String>>, descriptions: &[String]) -> PtrEq<Vec<Token>> {
    let ids_by_spelling = js_sys::Map::new();
    let make_token = |(index, label): (usize, &String)| {
        let spelling = spellings.map_or(label, |spellings| &spellings[index]).into();
        let id = ids_by_spelling.get(&spelling).as_f64().unwrap_or(index as f64);
        ids_by_spelling.set(&spelling, &id.into());
        let described = descriptions.get(index).and_then(|description| parse_token_description(label, description));
        described.unwrap_or_else(|| Token::whole_word(id as usize, label.clone(), TokenKind::Text))
    };
    PtrEq::new(labels.iter().enumerate().map(make_token).collect())
}

fn query_and_key_tokens(
    maps: &GivenMaps,
    kind: AttentionKind,
    patched_photo: Option<&PatchedPhoto>,
) -> [PtrEq<Vec<Token>>; 2] {
    let description = &maps.description;
    let query_spellings = description.query_spellings();
    let key_spellings = description.key_spellings();
    let (query_descriptions, key_descriptions) =
        description.tokenization.split_at_checked(maps.queries.len()).unwrap_or_default();
    let keys = match patched_photo {
        Some(patched_photo) if key_spellings.is_none() => PtrEq::new(patched_photo.grid.labels()),
        _ => make_tokens(&maps.keys, key_spellings, key_descriptions),
    };
    // `AttentionMaps::is_square` compares pointers, so self-attention must share one list.
    let is_self_attention = maps.queries == maps.keys && kind != AttentionKind::Cross;
    let queries =
        if is_self_attention { keys.clone() } else { make_tokens(&maps.queries, query_spellings, query_descriptions) };
    [queries, keys]
}

fn to_attention_maps(
    maps: &PtrEq<GivenMaps>,
    kind: AttentionKind,
    source: String,
    patched_photo: Option<PatchedPhoto>,
) -> AttentionMaps {
    let [layers, heads, ..] = maps.shape();
    let recording = maps.recording.as_ref();
    AttentionMaps {
        kind,
        layers: maps.layers.iter().cloned().map(PtrEq::from).collect(),
        counts: [layers, heads],
        kv_heads: heads,
        recorded_heads: recording.map(|recording| PtrEq::new(recording.heads.clone())),
        rows_sum_to_one: maps.rows_sum_to_one,
        tokens: query_and_key_tokens(maps, kind, patched_photo.as_ref()),
        masks: (0..layers).map(|layer| maps.description.mask(layer)).collect(),
        patched_photo,
        detections: recording.map_or(Vec::new(), |recording| recording.detections.clone()),
        value_norms: ValueNorms::Unavailable,
        given: Some(maps.clone()),
        translates: false,
        source,
    }
}

/// The settings that describe the view after `action`. The panel speaks in actions, but this viewer keeps settings.
fn patch_after(action: ExplorerAction, state: &ExplorerState, opens_on_later_layer: bool) -> SettingsPatch {
    let mut state = state.clone();
    state.apply(action);
    let mut patch = state.view_patch();
    // Any change to `kind` would read the file again.
    patch.retain(|(name, _)| name != "kind");
    // Layer 0 is normally left out as the default, but here the default is another layer.
    if opens_on_later_layer {
        patch.push(change("layer", state.layer));
    }
    patch
}

fn warning_banner(warning: &str) -> Html {
    html! {
        <div class="banner" role="status">
            <p>{ warning }</p>
        </div>
    }
}

#[component]
pub fn MapPanels(Props { maps, kinds, source, patched_photo, settings, on_patch, on_status }: &Props) -> Html {
    let section = use_node_ref();
    let mut state = ExplorerState::default();
    let mut problems = Vec::new();
    let setting = |name: &str| view_setting(name, settings, maps.recording.as_ref());
    for name in ExplorerState::VIEW_SETTINGS.iter() {
        if let Err(problem) = state.set(name, setting(name)) {
            problems.push(problem);
        }
    }
    // A file may hold only some of a model's layers.
    let first_layer = *use_memo(maps.clone(), |maps| {
        maps.layers.iter().position(|layer| !is_missing_head(layer.data())).unwrap_or(0)
    });
    if setting("layer").is_none() {
        state.layer = first_layer;
    }
    state.merge_words = maps.description.merge_words;
    state.hide_special = maps.description.hide_special;
    let dependencies = (state.clone(), on_patch.clone(), first_layer > 0, maps.clone());
    let dispatch = use_callback(dependencies, |action, (state, on_patch, opens_on_later_layer, maps)| {
        let mut patch = patch_after(action, state, *opens_on_later_layer);
        if let Some(recording) = &maps.recording {
            overrule_recording(&mut patch, recording);
        }
        on_patch.emit(patch);
    });

    let kind = kinds.first().copied().unwrap_or(state.kind);
    let dependencies = (maps.clone(), kind, source.clone(), patched_photo.clone());
    let attention_maps = use_memo(dependencies, |(maps, kind, source, patched_photo)| {
        to_attention_maps(maps, *kind, source.clone(), patched_photo.clone())
    });
    let panel = use_attention_panel(&state, Some((*attention_maps).clone()), &dispatch);
    let status = panel.as_ref().map_or(Status::Ready, AttentionPanel::status);
    use_effect_with((status, on_status.clone()), |(status, on_status)| on_status.emit(status.clone()));
    use_head_clicker(panel.as_ref());
    use_figure_export(&section, panel.clone().map(|panel| move || panel.exported_layers()));
    let Some(panel) = panel else { return Html::default() };

    // A `kind` that the file lacks is reported when the file is read, so it is not checked again here.
    let asked = HeadSelection { layer: state.layer, head: state.head };
    if maps.recording.is_some() && asked != panel.chosen() {
        problems.push(message!("notice-unrecorded", place = head_description(asked.layer, asked.head)));
    } else {
        problems.extend(ExplorerState { kind, ..state }.out_of_range_notices(&panel.state));
    }
    let kinds: Vec<_> = KINDS_IN_ORDER.into_iter().filter(|kind| kinds.contains(kind)).collect();
    let shown_head =
        format!("{}.{}", panel.state.layer, panel.state.head.index().map_or("mean".into(), |head| head.to_string()));
    let has_several_heads = attention_maps.counts != [1, 1];
    html! {
        <>
            <div class="banners">
                { notices(&problems) }
                { for maps.description.warnings.iter().map(|warning| warning_banner(warning)) }
            </div>
            <div class="sheet" data-head={shown_head}>
                <section ref={section} class="panel main" part="figure" data-about={panel.about()}>
                    { kind_switch(kind, &kinds, on_patch) }
                    { panel.toolbar(advanced_switch()) }
                    { panel.main_figure(t!("placeholder-working")) }
                </section>
                if has_several_heads {
                    { panel.head_overview(html! { <p class="note">{ &attention_maps.source }</p> }) }
                }
            </div>
            { panel.steppers() }
            <TokenHider panel={panel.clone()} />
        </>
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::analysis::grouping::HeadChoice;

    #[test]
    fn choosing_layer_zero_is_written_down_if_the_file_opens_on_a_later_layer() {
        let state = ExplorerState { layer: 4, ..ExplorerState::default() };
        let patch = patch_after(ExplorerAction::Head(0, HeadChoice::One(2)), &state, true);
        assert!(patch.iter().all(|(name, _)| name != "kind"));
        let mut settings = Settings::default();
        settings.apply(patch);
        assert_eq!(settings.get("layer"), Some("0"));
        assert_eq!(settings.get("head"), Some("2"));
    }
}
