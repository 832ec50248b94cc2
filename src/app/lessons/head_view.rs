//! One head of an answer, in the explorer's own views.

use yew::prelude::*;

use super::model_result::ModelResult;
use crate::base::tensor::Tensor;
use crate::data::analysis::focus::Selection;
use crate::data::analysis::grouping::{HeadChoice, head_weights};
use crate::data::analysis::patches::Overlay;
use crate::data::attention_mask::AttentionMask;
use crate::data::model_info::AttentionKind;
use crate::data::prediction::Detection;
use crate::data::token::Token;
use crate::state::{ExplorerAction, ExplorerState, Named, SettingsPatch, View, change, reset};
use crate::ui::attention_panel::{AttentionMaps, MapDisplay, ValueNorms, use_attention_panel};
use crate::ui::hooks::PtrEq;
use crate::ui::views::params::Params;
use crate::ui::views::picture::Backdrop;
use crate::ui::views::stage::place;

#[derive(Clone, PartialEq, Properties)]
pub struct HeadView {
    /// `[heads, queries, keys]`
    pub weights: PtrEq<Tensor>,
    /// The queries and the keys.
    pub tokens: [PtrEq<Vec<Token>>; 2],
    pub head: HeadChoice,
    /// Begins the caption.
    pub place: String,
    pub view: View,
    pub pinned: Selection,
    pub mask: AttentionMask,
    pub backdrop: Option<Backdrop>,
    pub overlay: Overlay,
    pub found: Vec<Detection>,
    pub on_patch: Callback<SettingsPatch>,
}

impl HeadView {
    /// Of a text's own attention. It follows the settings `query` and `key`.
    pub fn new(heard: &ModelResult, weights: &PtrEq<Tensor>, head: HeadChoice, place: String, params: &Params) -> Self {
        let [query, key] = ["query", "key"].map(|name| params.optional(name, |text| text.trim().parse().ok()));
        Self {
            weights: weights.clone(),
            tokens: [heard.tokens[0].clone(), heard.tokens[0].clone()],
            head,
            place,
            view: View::Heatmap,
            pinned: Selection { query, key },
            mask: AttentionMask::Full,
            backdrop: None,
            overlay: Overlay::default(),
            found: Vec::new(),
            on_patch: params.on_patch.clone(),
        }
    }

    /// Over its photo, from the answer's map of this index, which holds the first query alone.
    pub fn of_class_token(
        heard: &ModelResult,
        index: usize,
        head: HeadChoice,
        layer: usize,
        backdrop: Backdrop,
        params: &Params,
    ) -> Self {
        let own = Self::new(heard, &heard.maps[index], head, place(layer, head), params);
        // The caption speaks of a patch, though the token may give itself more.
        let weights = head_weights(&heard.maps[index], head);
        let strongest = (backdrop.grid.leading..weights.len()).max_by(|&a, &b| weights[a].total_cmp(&weights[b]));
        Self {
            pinned: Selection { query: Some(0), key: own.pinned.key.or(strongest) },
            tokens: [heard.first_token.clone(), heard.tokens[0].clone()],
            view: View::Image,
            backdrop: Some(backdrop),
            ..own
        }
    }

    /// Until the reader picks a query, it is this one.
    pub fn resting_on(mut self, query: usize) -> Self {
        self.pinned.query = self.pinned.query.filter(|&own| own < self.tokens[0].len()).or(Some(query));
        self
    }

    pub fn query(&self) -> usize {
        self.pinned.query.unwrap_or(0)
    }
}

impl From<HeadView> for Html {
    fn from(view: HeadView) -> Self {
        html! { <Drawn ..view /> }
    }
}

#[component]
fn Drawn(props: &HeadView) -> Html {
    let HeadView { weights, tokens, head, place, view, pinned, mask, backdrop, overlay, found, on_patch } =
        props.clone();
    let dispatch = use_callback(on_patch, |action, on_patch| match action {
        ExplorerAction::Pin(Selection { query, key }) => {
            on_patch.emit(
                [("query", query), ("key", key)]
                    .map(|(name, index)| index.map_or(reset(name), |index| change(name, index)))
                    .into(),
            );
        }
        ExplorerAction::Set(patch) => on_patch.emit(patch.into_iter().filter(|(name, _)| name != "kind").collect()),
        _ => {}
    });
    let heads = weights.rows();
    let kind = if tokens[0] == tokens[1] { AttentionKind::SelfAttention } else { AttentionKind::Cross };
    let maps = AttentionMaps {
        kind,
        layers: vec![weights],
        counts: [1, heads],
        kv_heads: heads,
        tokens,
        masks: vec![mask],
        backdrop,
        found,
        norms: ValueNorms::Unknown,
        translates: false,
        source: String::new(),
    };
    let state = ExplorerState { layer: 0, head, view: Some(view), pinned, overlay, ..ExplorerState::default() };
    let panel = use_attention_panel(&state, Some(maps), &dispatch);
    let drawn = panel.and_then(|panel| Some(panel.exhibit(MapDisplay { place, ..panel.own_exhibit()? })));
    html! { <div class="head-view" data-view={view.name()}>{ drawn }</div> }
}
