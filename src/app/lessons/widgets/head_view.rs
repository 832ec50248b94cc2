//! One attention head of a trained model, drawn with the explorer's own views.

use yew::prelude::*;

use crate::app::lessons::framework::ModelResult;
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
use crate::ui::views::map_view::head_description;
use crate::ui::views::params::Params;
use crate::ui::views::picture::PatchedPhoto;

/// What to draw of one head, or of the mean of a layer's heads. It converts into `Html`.
#[derive(Clone, PartialEq, Properties)]
pub struct HeadView {
    /// `[heads, queries, keys]`
    pub weights: PtrEq<Tensor>,
    pub query_tokens: PtrEq<Vec<Token>>,
    pub key_tokens: PtrEq<Vec<Token>>,
    pub head: HeadChoice,
    /// The words that name the layer and the head at the start of the caption.
    pub location: String,
    pub view: View,
    pub pinned: Selection,
    pub mask: AttentionMask,
    pub patched_photo: Option<PatchedPhoto>,
    pub overlay: Overlay,
    /// The objects whose boxes are drawn over the photo.
    pub detections: Vec<Detection>,
    pub on_patch: Callback<SettingsPatch>,
}

impl HeadView {
    /// A heatmap of self-attention among the result's tokens. The settings `query` and `key` hold its selection.
    pub fn new(
        result: &ModelResult,
        weights: &PtrEq<Tensor>,
        head: HeadChoice,
        location: String,
        params: &Params,
    ) -> Self {
        Self::of_tokens(&result.tokens, weights, head, location, params)
    }

    /// The same, among any tokens.
    pub fn of_tokens(
        tokens: &PtrEq<Vec<Token>>,
        weights: &PtrEq<Tensor>,
        head: HeadChoice,
        location: String,
        params: &Params,
    ) -> Self {
        let read_index = |name: &str| params.optional(name, |text| text.trim().parse().ok());
        Self {
            weights: weights.clone(),
            query_tokens: tokens.clone(),
            key_tokens: tokens.clone(),
            head,
            location,
            view: View::Heatmap,
            pinned: Selection { query: read_index("query"), key: read_index("key") },
            mask: AttentionMask::Full,
            patched_photo: None,
            overlay: Overlay::default(),
            detections: Vec::new(),
            on_patch: params.on_patch.clone(),
        }
    }

    /// The class token's attention, drawn over the photo. `weights` is `[heads, 1, keys]`.
    pub fn of_class_token(
        result: &ModelResult,
        weights: &PtrEq<Tensor>,
        head: HeadChoice,
        layer: usize,
        patched_photo: PatchedPhoto,
        params: &Params,
    ) -> Self {
        let heatmap = Self::new(result, weights, head, head_description(layer, head), params);
        // The caption speaks of a patch, so the default key is the strongest patch even if the class token gives
        // itself more weight.
        let row = head_weights(weights, head);
        let strongest_patch = (patched_photo.grid.leading..row.len()).max_by(|&a, &b| row[a].total_cmp(&row[b]));
        Self {
            pinned: Selection { query: Some(0), key: heatmap.pinned.key.or(strongest_patch) },
            query_tokens: result.first_token.clone(),
            view: View::Image,
            patched_photo: Some(patched_photo),
            ..heatmap
        }
    }

    /// Selects this query, unless the reader has picked a valid one.
    pub fn with_default_query(mut self, query: usize) -> Self {
        self.pinned.query = self.pinned.query.filter(|&picked| picked < self.query_tokens.len()).or(Some(query));
        self
    }

    /// The index of the selected query.
    pub fn query(&self) -> usize {
        self.pinned.query.unwrap_or(0)
    }
}

impl From<HeadView> for Html {
    fn from(view: HeadView) -> Self {
        html! { <HeadPanel ..view /> }
    }
}

/// Turns what the reader does in the explorer's view into changes to the lesson's settings.
fn patch_for(action: ExplorerAction) -> Option<SettingsPatch> {
    let set_index = |name: &str, index: Option<usize>| index.map_or(reset(name), |index| change(name, index));
    match action {
        ExplorerAction::Pin(Selection { query, key }) => Some(vec![set_index("query", query), set_index("key", key)]),
        // The step fixes the kind of attention, so that is no setting here.
        ExplorerAction::Set(patch) => Some(patch.into_iter().filter(|(name, _)| name != "kind").collect()),
        _ => None,
    }
}

#[component]
fn HeadPanel(props: &HeadView) -> Html {
    let props = props.clone();
    let dispatch = use_callback(props.on_patch, |action, on_patch| {
        if let Some(patch) = patch_for(action) {
            on_patch.emit(patch);
        }
    });
    let heads = props.weights.rows();
    let is_self_attention = props.query_tokens == props.key_tokens;
    // The explorer's panel is shown a model that has just this one layer.
    let maps = AttentionMaps {
        kind: if is_self_attention { AttentionKind::SelfAttention } else { AttentionKind::Cross },
        layers: vec![props.weights],
        counts: [1, heads],
        recorded_heads: None,
        rows_sum_to_one: true,
        kv_heads: heads,
        tokens: [props.query_tokens, props.key_tokens],
        masks: vec![props.mask],
        patched_photo: props.patched_photo,
        detections: props.detections,
        value_norms: ValueNorms::Unavailable,
        given: None,
        translates: false,
        source: String::new(),
    };
    let state = ExplorerState {
        layer: 0,
        head: props.head,
        view: Some(props.view),
        pinned: props.pinned,
        overlay: props.overlay,
        ..ExplorerState::default()
    };
    let panel = use_attention_panel(&state, Some(maps), &dispatch);
    let drawing =
        panel.and_then(|panel| Some(panel.draw_map(MapDisplay { head_label: props.location, ..panel.own_display()? })));
    html! { <div class="head-view" data-view={props.view.name()}>{ drawing }</div> }
}
