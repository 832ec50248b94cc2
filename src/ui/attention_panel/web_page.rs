//! What an exported web page holds, and how it differs from the figure on screen.

use super::AttentionPanel;
use crate::data::analysis::focus::Direction;
use crate::data::analysis::given::{MapsDescription, describe_token};
use crate::data::analysis::grouping::{HeadChoice, TokenGroup};
use crate::data::attention_mask::AttentionMask;
use crate::data::model_info::AttentionKind;
use crate::data::token::Token;
use crate::state::{ExplorerState, Named, View, Weighting};
use crate::t;
use crate::ui::export::{ExportedLayers, HeadSource, MAX_PAGE_WEIGHTS};
use crate::ui::hooks::PtrEq;

impl AttentionPanel {
    /// The layers that have arrived, for an exported web page.
    ///
    /// Where they fit, the page gets the raw weights and groups the tokens itself, as this panel does. The mean or the
    /// rollout of maps that are already grouped would give different numbers.
    pub fn exported_layers(&self) -> ExportedLayers {
        let raw_numbers: usize = self.maps.layers.iter().map(|layer| layer.data().len()).sum();
        let is_grouped = self.state.merge_words || self.state.hide_special || !self.state.hidden_tokens.is_empty();
        if is_grouped && raw_numbers > MAX_PAGE_WEIGHTS { self.grouped_layers() } else { self.raw_layers() }
    }

    fn raw_layers(&self) -> ExportedLayers {
        let ExplorerState { merge_words, hide_special, .. } = *self.state;
        let [queries, keys] = &self.maps.tokens;
        let labels = |tokens: &PtrEq<Vec<Token>>| Some(tokens.iter().map(|token| token.label.clone()).collect());
        // A file's own spellings say where its spaces are, which the text view needs.
        let given = self.maps.given.as_ref().map(|given| &given.description);
        // An exported page has no model from which to compute value norms.
        let weighting = if self.state.weighting == Weighting::Norms { Weighting::Raw } else { self.state.weighting };
        let layers = self.maps.layers.clone();
        // Here a masked cell is NaN. In a file, it is written as negative infinity.
        let to_file_value = |&value: &f32| if value.is_nan() { f32::NEG_INFINITY } else { value };
        ExportedLayers {
            title: self.about_with(weighting),
            shape: [layers.len(), self.maps.head_count(), queries.len(), keys.len()],
            description: MapsDescription {
                query_tokens: given.and_then(MapsDescription::query_spellings).cloned().or(labels(queries)),
                key_tokens: given.and_then(MapsDescription::key_spellings).cloned().or(labels(keys)),
                tokenization: queries.iter().chain(keys.iter()).map(describe_token).collect(),
                merge_words,
                hide_special,
                sliding_windows: AttentionMask::window_sizes(&self.maps.masks[..layers.len()]),
                ..self.description()
            },
            attributes: self.page_attributes(ExplorerState { weighting, ..(*self.state).clone() }),
            differences: self.differences(),
            direction: self.direction_word(),
            head_source: self.head_source(),
            layer_weights: Box::new(move |layer| layers[layer].data().iter().map(to_file_value).collect()),
        }
    }

    /// The layers with their tokens already merged or hidden, for a run that is too large for a page otherwise.
    fn grouped_layers(&self) -> ExportedLayers {
        let grouping = self.grouping.clone();
        let labels = |groups: &[TokenGroup]| Some(groups.iter().map(|group| group.label.clone()).collect());
        let layers = self.maps.layers.clone();
        let masks = self.maps.masks.clone();
        let heads = self.maps.head_count();
        let state = ExplorerState {
            pinned: self.pinned,
            weighting: Weighting::Raw,
            hidden_tokens: Vec::new(),
            ..(*self.state).clone()
        };
        ExportedLayers {
            title: self.about_with(Weighting::Raw),
            shape: [layers.len(), heads, grouping.queries.len(), grouping.keys.len()],
            // A window counts tokens and not groups, so its masked cells are written as such.
            description: MapsDescription {
                query_tokens: labels(&grouping.queries),
                key_tokens: labels(&grouping.keys),
                ..self.description()
            },
            attributes: self.page_attributes(state),
            differences: [self.differences(), vec![t!("page-grouped")]].concat(),
            direction: self.direction_word(),
            head_source: self.head_source(),
            layer_weights: Box::new(move |layer| {
                let maps: Vec<_> =
                    (0..heads).map(|head| grouping.map(&layers[layer], HeadChoice::One(head), masks[layer])).collect();
                let masked = if masks[layer].window().is_some() { f32::NEG_INFINITY } else { 0.0 };
                maps.iter().flat_map(|map| map.cells()).map(|cell| cell.unwrap_or(masked)).collect()
            }),
        }
    }

    fn direction_word(&self) -> &'static str {
        if self.state.direction == Direction::LooksAt { "" } else { self.state.direction.name() }
    }

    fn head_source(&self) -> HeadSource {
        let panel = self.clone();
        HeadSource {
            about: self.source(),
            counts: self.maps.counts,
            layer: self.state.layer,
            draw: Box::new(move |heads, width| panel.head_panel(heads, width)),
        }
    }

    fn description(&self) -> MapsDescription {
        MapsDescription { causal: self.maps.is_causal(), about: self.maps.source.clone(), ..MapsDescription::default() }
    }

    /// The attributes that open the page on this view. The page holds one kind of attention, so they name none.
    fn page_attributes(&self, state: ExplorerState) -> Vec<(String, String)> {
        ExplorerState { kind: AttentionKind::SelfAttention, ..state }.view_attributes()
    }

    /// Sentences on what the figure on screen has and the exported page lacks.
    fn differences(&self) -> Vec<String> {
        let Self { maps, state, view, .. } = self;
        let mut differences = Vec::new();
        if maps.patched_photo.is_some() && *view != View::Heatmap {
            differences.push(t!("page-no-photo"));
        }
        if state.weighting == Weighting::Norms {
            differences.push(t!("page-no-norms"));
        }
        if state.view == Some(View::Sweep) && maps.is_live() {
            differences.push(t!("page-no-sweep"));
        }
        if maps.layers.len() < maps.layer_count() {
            differences.push(t!("page-some-layers", count = maps.layers.len(), layers = maps.layer_count()));
        }
        differences
    }
}
