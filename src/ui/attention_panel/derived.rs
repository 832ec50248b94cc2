//! What the page itself computes from the maps.

use std::rc::Rc;

use yew::prelude::*;

use super::{AttentionMaps, DrawnMap, ValueNorms};
use crate::base::tensor::Tensor;
use crate::data::analysis::grouping::{Grouping, without_masks};
use crate::data::analysis::patches::mean_distance;
use crate::data::analysis::scale::ColourScale;
use crate::data::analysis::weighting::{rollout, scaled_by_norms};
use crate::data::attention_mask::AttentionMask;
use crate::data::patch_grid::PatchGrid;
use crate::state::{ExplorerState, View, Weighting};
use crate::ui::hooks::{PtrEq, YieldTimer, use_latest, use_loaded};
use crate::ui::views::figure::{Label, MapFigure};

/// The chosen layer's weights, of the chosen weighting.
#[hook]
pub fn use_weights(maps: Option<&AttentionMaps>, state: &ExplorerState) -> Option<PtrEq<Tensor>> {
    // Once all are here, they are rolled out together, so that changing the layer costs nothing.
    let needed =
        maps.filter(|_| state.weights == Weighting::Rollout).and_then(|AttentionMaps { layers, counts, .. }| {
            layers.get(..counts[0]).or(layers.get(..=state.layer)).map(<[_]>::to_vec)
        });
    let rolled = use_loaded(needed, async |layers: Vec<PtrEq<Tensor>>| {
        let layers = layers.iter().map(|layer| &**layer).collect::<Vec<_>>();
        let mut yield_timer = YieldTimer::default();
        rollout(&layers, async || yield_timer.take().await).await.into_iter().map(PtrEq::new).collect::<Vec<_>>()
    });
    let raw = maps.and_then(|maps| maps.layers.get(state.layer).cloned());
    let scaled = use_memo((raw.clone(), maps.map(|maps| maps.norms.clone())), |parts| match parts {
        (Some(raw), Some(ValueNorms::Known(norms))) => Some(PtrEq::new(scaled_by_norms(raw, norms))),
        _ => None,
    });
    match state.weights {
        Weighting::Raw => raw,
        Weighting::Norms => (*scaled).clone(),
        Weighting::Rollout => rolled?.get(state.layer).cloned(),
    }
}

#[hook]
pub fn use_drawn(
    weights: Option<PtrEq<Tensor>>,
    grouping: Option<PtrEq<Grouping>>,
    mask: AttentionMask,
    state: &ExplorerState,
) -> Option<DrawnMap> {
    let drawn =
        use_memo((weights, grouping, mask, state.head, state.scale), |(weights, grouping, mask, head, scale)| {
            let weights = weights.clone()?;
            let grouping = grouping.as_ref()?;
            let map = grouping.map(&weights, head.within(weights.rows()), *mask);
            let [queries, keys] =
                [&grouping.queries, &grouping.keys].map(|units| units.iter().map(Label::new).collect());
            Some(DrawnMap {
                weights,
                figure: PtrEq::new(MapFigure { scale: ColourScale::fit(*scale, &map), queries, keys, map }),
            })
        });
    (*drawn).clone()
}

/// By layer and head.
async fn measure_distances((grid, layers): (PatchGrid, Vec<PtrEq<Tensor>>)) -> Rc<Vec<Vec<f32>>> {
    let mut yield_timer = YieldTimer::default();
    let mut all = Vec::new();
    let tokens = grid.tokens();
    for layer in &layers {
        let mut distances = Vec::new();
        for weights in (0..layer.rows()).map(|head| without_masks(layer.slice(head))) {
            distances
                .push(mean_distance(grid, |patch| &weights[(grid.leading + patch) * tokens..][grid.leading..tokens]));
            yield_timer.take().await;
        }
        all.push(distances);
    }
    Rc::new(all)
}

/// The latest, and whether newer ones are on the way.
#[hook]
pub fn use_distances(maps: Option<&AttentionMaps>, state: &ExplorerState) -> (Option<Rc<Vec<Vec<f32>>>>, bool) {
    let maps = maps.filter(|maps| state.view == Some(View::Distance) && maps.is_square());
    let needed = maps.and_then(|maps| Some((maps.backdrop.as_ref()?.grid, maps.layers.clone())));
    let measured = use_loaded(needed.clone(), measure_distances);
    let (distances, is_stale) = use_latest(measured);
    (distances, is_stale && needed.is_some())
}
