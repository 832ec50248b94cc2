//! The thumbnails of some given maps, and the chosen one.

use std::rc::Rc;

use yew::prelude::*;

use crate::data::analysis::given::{GivenMaps, described_token};
use crate::data::analysis::grouping::is_missing;
use crate::data::attention_mask::AttentionMask;
use crate::data::model_info::AttentionKind;
use crate::data::token::{Token, TokenKind};
use crate::state::{ExplorerState, Settings, SettingsPatch, change};
use crate::t;
use crate::ui::attention_panel::toolbar::kind_switch;
use crate::ui::attention_panel::{AttentionMaps, AttentionPanel, ValueNorms, use_attention_panel, use_head_clicker};
use crate::ui::export::use_whole;
use crate::ui::hooks::{PtrEq, Status};
use crate::ui::views::picture::Backdrop;
use crate::ui::views::worker_status::notices;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub maps: PtrEq<GivenMaps>,
    /// The stacks of its file, with its own first.
    pub kinds: Vec<AttentionKind>,
    /// What an export says that the maps came from.
    pub source: String,
    pub backdrop: Option<Backdrop>,
    pub on_status: Callback<Status>,
    pub settings: Rc<Settings>,
    pub on_patch: Callback<SettingsPatch>,
}

/// `described` is an exported page's account of these tokens. Otherwise those that are spelt alike get equal ids:
/// `Ġthe` and `the` have one label, but are two tokens.
fn tokens(labels: &[String], spellings: Option<&Vec<String>>, described: &[String]) -> PtrEq<Vec<Token>> {
    let ids = js_sys::Map::new();
    let token = |(place, label): (usize, &String)| {
        let spelling = spellings.map_or(label, |spellings| &spellings[place]).into();
        let id = ids.get(&spelling).as_f64().unwrap_or(place as f64);
        ids.set(&spelling, &id.into());
        let known = described.get(place).and_then(|description| described_token(label, description));
        known.unwrap_or_else(|| Token::named(id as usize, label.clone(), TokenKind::Text))
    };
    PtrEq::new(labels.iter().enumerate().map(token).collect())
}

/// The queries and the keys.
fn axes(maps: &GivenMaps, kind: AttentionKind, backdrop: Option<&Backdrop>) -> [PtrEq<Vec<Token>>; 2] {
    let description = &maps.description;
    let query_spellings = description.query_tokens.as_ref().or(description.tokens.as_ref());
    let key_spellings = description.key_tokens.as_ref().or(description.tokens.as_ref());
    let (of_queries, of_keys) = description.tokenization.split_at_checked(maps.queries.len()).unwrap_or_default();
    let keys = match backdrop {
        Some(backdrop) if key_spellings.is_none() => PtrEq::new(backdrop.grid.labels()),
        _ => tokens(&maps.keys, key_spellings, of_keys),
    };
    let is_one_text = maps.queries == maps.keys && kind != AttentionKind::Cross;
    [if is_one_text { keys.clone() } else { tokens(&maps.queries, query_spellings, of_queries) }, keys]
}

fn attentions(maps: &GivenMaps, kind: AttentionKind, source: String, backdrop: Option<Backdrop>) -> AttentionMaps {
    let [layers, heads, ..] = maps.shape();
    let description = &maps.description;
    AttentionMaps {
        kind,
        layers: maps.layers.iter().cloned().map(PtrEq::from).collect(),
        counts: [layers, heads],
        kv_heads: heads,
        tokens: axes(maps, kind, backdrop.as_ref()),
        masks: vec![AttentionMask::causal_if(description.causal); layers],
        backdrop,
        found: Vec::new(),
        norms: ValueNorms::Unknown,
        translates: false,
        source,
    }
}

#[component]
pub fn Sheet(Props { maps, kinds, source, backdrop, settings, on_patch, on_status }: &Props) -> Html {
    let section = use_node_ref();
    let mut state = ExplorerState::default();
    let mut problems: Vec<_> =
        ExplorerState::VIEW_SETTINGS.iter().filter_map(|name| state.set(name, settings.get(name)).err()).collect();
    let first_layer = maps.layers.iter().position(|layer| !is_missing(layer.data())).unwrap_or(0);
    if settings.get("layer").is_none() {
        state.layer = first_layer;
    }
    state.merge_words = maps.description.merge_words;
    state.hide_special = maps.description.hide_special;
    let dependencies = (state.clone(), on_patch.clone(), first_layer > 0);
    let dispatch = use_callback(dependencies, |action, (state, on_patch, opens_later)| {
        let mut state = state.clone();
        state.apply(action);
        // Any change of the kind reads the file again.
        let view = state.view_patch().into_iter().filter(|(name, _)| name != "kind");
        // Layer 0 is written out too where the figure opens on a later one.
        on_patch.emit(view.chain((*opens_later).then(|| change("layer", state.layer))).collect());
    });
    let kind = kinds.first().copied().unwrap_or(state.kind);
    let shown = use_memo((maps.clone(), kind, source.clone(), backdrop.clone()), |(maps, kind, source, backdrop)| {
        attentions(maps, *kind, source.clone(), backdrop.clone())
    });
    let panel = use_attention_panel(&state, Some((*shown).clone()), &dispatch);
    use_effect_with(
        (panel.as_ref().map_or(Status::Ready, AttentionPanel::status), on_status.clone()),
        |(status, on_status)| {
            on_status.emit(status.clone());
        },
    );
    use_head_clicker(panel.as_ref());
    use_whole(&section, panel.clone().map(|panel| move || panel.layers()));
    let Some(panel) = panel else { return Html::default() };
    // The stack is the file's to refuse.
    problems.extend(ExplorerState { kind, ..state }.out_of_range(&panel.state));
    let kinds: Vec<_> = [AttentionKind::SelfAttention, AttentionKind::Decoder, AttentionKind::Cross]
        .into_iter()
        .filter(|kind| kinds.contains(kind))
        .collect();

    html! {
        <>
            <div class="banners">
                { notices(&problems) }
                { for maps.description.warnings.iter().map(|warning| html! { <div class="banner" role="status"><p>{ warning }</p></div> }) }
            </div>
            <div class="sheet">
                <section ref={section} class="panel main" data-about={panel.about()}>
                    { kind_switch(kind, &kinds, on_patch) }{ panel.toolbar() }{ panel.stage(t!("placeholder-working")) }
                </section>
                if shown.counts != [1, 1] { { panel.heads(html! { <p class="note">{ &shown.source }</p> }) } }
            </div>
            { panel.steppers() }
        </>
    }
}
