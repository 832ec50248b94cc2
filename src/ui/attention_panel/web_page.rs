//! What an exported web page holds, and how it differs from the figure on screen.

use super::AttentionPanel;
use crate::data::analysis::given::{MapsDescription, describe_token};
use crate::data::analysis::grouping::{HeadChoice, TokenGroup};
use crate::data::model_info::AttentionKind;
use crate::data::token::Token;
use crate::state::{ExplorerState, View, Weighting};
use crate::t;
use crate::ui::export::{ExportedLayers, MAX_PAGE_NUMBERS};
use crate::ui::hooks::PtrEq;

impl AttentionPanel {
    /// The layers that have arrived. The page gets their raw weights and groups the tokens itself, as this scene does,
    /// because the mean or the rollout of grouped maps is not the grouped mean or rollout.
    pub fn layers(&self) -> ExportedLayers {
        let raw_numbers: usize = self.maps.layers.iter().map(|layer| layer.data().len()).sum();
        let is_grouped = self.state.merge_words || self.state.hide_special;
        if is_grouped && raw_numbers > MAX_PAGE_NUMBERS { self.grouped_layers() } else { self.raw_layers() }
    }

    fn raw_layers(&self) -> ExportedLayers {
        let ExplorerState { merge_words, hide_special, .. } = *self.state;
        let [queries, keys] = &self.maps.tokens;
        let labels = |tokens: &PtrEq<Vec<Token>>| Some(tokens.iter().map(|token| token.label.clone()).collect());
        // A viewer has no values' norms.
        let weights = if self.state.weights == Weighting::Norms { Weighting::Raw } else { self.state.weights };
        let layers = self.maps.layers.clone();
        let unmasked = |&value: &f32| if value.is_nan() { f32::NEG_INFINITY } else { value };
        ExportedLayers {
            title: self.about_with(weights),
            shape: [layers.len(), self.maps.counts[1], queries.len(), keys.len()],
            description: MapsDescription {
                query_tokens: labels(queries),
                key_tokens: labels(keys),
                tokenization: queries.iter().chain(keys.iter()).map(describe_token).collect(),
                merge_words,
                hide_special,
                ..self.description()
            },
            attributes: self.page_attributes(ExplorerState { weights, ..(*self.state).clone() }),
            differences: self.differences(),
            layer: Box::new(move |layer| layers[layer].data().iter().map(unmasked).collect()),
        }
    }

    /// For a run that fits in a page only with its tokens merged or hidden.
    fn grouped_layers(&self) -> ExportedLayers {
        let grouping = self.grouping.clone();
        let labels = |units: &[TokenGroup]| Some(units.iter().map(|unit| unit.label.clone()).collect());
        let layers = self.maps.layers.clone();
        let masks = self.maps.masks.clone();
        let heads = self.maps.counts[1];
        let state = ExplorerState { pinned: self.pinned, weights: Weighting::Raw, ..(*self.state).clone() };
        ExportedLayers {
            title: self.about_with(Weighting::Raw),
            shape: [layers.len(), heads, grouping.queries.len(), grouping.keys.len()],
            description: MapsDescription {
                query_tokens: labels(&grouping.queries),
                key_tokens: labels(&grouping.keys),
                ..self.description()
            },
            attributes: self.page_attributes(state),
            differences: [self.differences(), vec![t!("page-grouped")]].concat(),
            layer: Box::new(move |layer| {
                let maps: Vec<_> =
                    (0..heads).map(|head| grouping.map(&layers[layer], HeadChoice::One(head), masks[layer])).collect();
                maps.iter().flat_map(|map| map.cells()).map(|cell| cell.unwrap_or(0.0)).collect()
            }),
        }
    }

    fn description(&self) -> MapsDescription {
        MapsDescription { causal: self.maps.is_causal(), about: self.maps.source.clone(), ..MapsDescription::default() }
    }

    fn page_attributes(&self, state: ExplorerState) -> Vec<(String, String)> {
        ExplorerState { kind: AttentionKind::SelfAttention, ..state }.view_attributes()
    }

    fn differences(&self) -> Vec<String> {
        let arrived = self.maps.layers.len();
        let layers = self.maps.counts[0];
        let differences = [
            (self.maps.backdrop.is_some() && self.view != View::Heatmap).then(|| t!("page-no-photo")),
            (self.state.weights == Weighting::Norms).then(|| t!("page-no-norms")),
            (self.state.view == Some(View::Sweep) && self.maps.is_live()).then(|| t!("page-no-sweep")),
            (arrived < layers).then(|| t!("page-some-layers", count = arrived, layers = layers)),
        ];
        differences.into_iter().flatten().collect()
    }
}
