//! Hooks for what the page computes from the maps: rollout, norm-scaled weights, grouped maps and distances.

use std::rc::Rc;

use yew::prelude::*;

use super::{AttentionMaps, DrawnMap, ValueNorms};
use crate::base::tensor::Tensor;
use crate::data::analysis::grouping::{Grouping, TokenGroup, masked_as_zero};
use crate::data::analysis::patches::mean_distance;
use crate::data::analysis::scale::ColourScale;
use crate::data::analysis::weighting::{rollout, scaled_by_norms};
use crate::data::attention_mask::AttentionMask;
use crate::data::patch_grid::PatchGrid;
use crate::state::{ExplorerState, View, Weighting};
use crate::ui::hooks::{PtrEq, YieldTimer, use_latest, use_loaded};
use crate::ui::views::figure::{Label, MapFigure};

/// The layers to roll out in order to show `layer`, or `None` until they have arrived.
fn layers_for_rollout(maps: &AttentionMaps, layer: usize) -> Option<Vec<PtrEq<Tensor>>> {
    // Once every layer has arrived, all are rolled out together, so that choosing another layer costs nothing.
    let every_layer = maps.layers.get(..maps.layer_count());
    Some(every_layer.or(maps.layers.get(..=layer))?.to_vec())
}

/// The chosen layer's weights under the chosen weighting, or `None` until they are ready.
#[hook]
pub fn use_weights(maps: Option<&AttentionMaps>, state: &ExplorerState) -> Option<PtrEq<Tensor>> {
    let to_roll_out = match maps {
        Some(maps) if state.weighting == Weighting::Rollout => layers_for_rollout(maps, state.layer),
        _ => None,
    };
    let rolled_out = use_loaded(to_roll_out, async |layers: Vec<PtrEq<Tensor>>| {
        let layers: Vec<&Tensor> = layers.iter().map(|layer| &**layer).collect();
        let mut yield_timer = YieldTimer::default();
        let rolled_out = rollout(&layers, async || yield_timer.yield_if_due().await).await;
        rolled_out.into_iter().map(PtrEq::new).collect::<Vec<_>>()
    });
    let raw = maps.and_then(|maps| maps.layers.get(state.layer).cloned());
    let norms = maps.map(|maps| maps.value_norms.clone());
    let scaled = use_memo((raw.clone(), norms), |dependencies| match dependencies {
        (Some(raw), Some(ValueNorms::Known(norms))) => Some(PtrEq::new(scaled_by_norms(raw, norms))),
        _ => None,
    });
    match state.weighting {
        Weighting::Raw => raw,
        Weighting::Norms => (*scaled).clone(),
        Weighting::Rollout => rolled_out?.get(state.layer).cloned(),
    }
}

/// The chosen head's map from one layer's `weights`, with its tokens grouped and a colour scale fitted to it.
#[hook]
pub fn use_drawn_map(
    weights: Option<PtrEq<Tensor>>,
    grouping: Option<PtrEq<Grouping>>,
    mask: AttentionMask,
    state: &ExplorerState,
) -> Option<DrawnMap> {
    let dependencies = (weights, grouping, mask, state.head, state.scale);
    let drawn = use_memo(dependencies, |(weights, grouping, mask, head, scale)| {
        let weights = weights.clone()?;
        let grouping = grouping.as_ref()?;
        let map = grouping.map(&weights, head.clamped(weights.rows()), *mask);
        let labels = |groups: &[TokenGroup]| groups.iter().map(Label::new).collect();
        let queries = labels(&grouping.queries);
        let keys = labels(&grouping.keys);
        let scale = ColourScale::fit(*scale, &map);
        Some(DrawnMap { weights, figure: PtrEq::new(MapFigure { scale, queries, keys, map }) })
    });
    (*drawn).clone()
}

/// How far across the image each head attends on average, as `[layers][heads]`.
async fn measure_distances((grid, layers): (PatchGrid, Vec<PtrEq<Tensor>>)) -> Rc<Vec<Vec<f32>>> {
    let mut yield_timer = YieldTimer::default();
    let mut by_layer = Vec::new();
    let tokens = grid.token_count();
    for layer in &layers {
        let mut by_head = Vec::new();
        for head in 0..layer.rows() {
            let weights = masked_as_zero(layer.slice(head));
            // One patch's row of weights, without the columns of the class token and the registers.
            let patch_row = |patch: usize| &weights[(grid.leading + patch) * tokens..][grid.leading..tokens];
            by_head.push(mean_distance(grid, patch_row));
            yield_timer.yield_if_due().await;
        }
        by_layer.push(by_head);
    }
    Rc::new(by_layer)
}

/// The latest distances for the Distance view, and whether newer ones are being computed.
#[hook]
pub fn use_distances(maps: Option<&AttentionMaps>, state: &ExplorerState) -> (Option<Rc<Vec<Vec<f32>>>>, bool) {
    let maps = maps.filter(|maps| state.view == Some(View::Distance) && maps.is_square());
    let to_measure = maps.and_then(|maps| Some((maps.patched_photo.as_ref()?.grid, maps.layers.clone())));
    let is_needed = to_measure.is_some();
    let measured = use_loaded(to_measure, measure_distances);
    let (distances, is_stale) = use_latest(measured);
    (distances, is_stale && is_needed)
}
