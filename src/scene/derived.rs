//! What the page itself computes from the maps.

use std::rc::Rc;

use yew::prelude::*;

use super::{Attentions, Drawn, Norms};
use crate::analysis::grouping::{Grouping, without_masks};
use crate::analysis::patches::mean_distance;
use crate::analysis::scale::Scale;
use crate::analysis::weighting::{rollout, scaled_by_norms};
use crate::browser::{Breath, Same, use_latest, use_loaded};
use crate::facts::Grid;
use crate::state::{ExplorerState, View, Weighting};
use crate::tensor::Tensor;
use crate::views::figure::{Figure, Label};

/// The chosen layer's weights, of the chosen weighting.
#[hook]
pub fn use_weights(maps: Option<&Attentions>, state: &ExplorerState) -> Option<Same<Tensor>> {
    // Once all are here, they are rolled out together, so that changing the layer costs nothing.
    let needed =
        maps.filter(|_| state.weights == Weighting::Rollout).and_then(|Attentions { layers, counts, .. }| {
            layers.get(..counts[0]).or(layers.get(..=state.layer)).map(<[_]>::to_vec)
        });
    let rolled = use_loaded(needed, async |layers: Vec<Same<Tensor>>| {
        let (layers, mut breath) = (layers.iter().map(|layer| &**layer).collect::<Vec<_>>(), Breath::default());
        rollout(&layers, async || breath.take().await).await.into_iter().map(Same::new).collect::<Vec<_>>()
    });
    let raw = maps.and_then(|maps| maps.layers.get(state.layer).cloned());
    let scaled = use_memo((raw.clone(), maps.map(|maps| maps.norms.clone())), |parts| match parts {
        (Some(raw), Some(Norms::Known(norms))) => Some(Same::new(scaled_by_norms(raw, norms))),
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
    weights: Option<Same<Tensor>>,
    grouping: Option<Same<Grouping>>,
    state: &ExplorerState,
) -> Option<Drawn> {
    let drawn = use_memo((weights, grouping, state.head, state.scale), |(weights, grouping, head, scale)| {
        let (weights, grouping) = (weights.clone()?, grouping.as_ref()?);
        let map = grouping.map(&weights, head.within(weights.rows()));
        let [queries, keys] = [&grouping.queries, &grouping.keys].map(|units| units.iter().map(Label::new).collect());
        Some(Drawn { weights, figure: Same::new(Figure { scale: Scale::fit(*scale, &map), queries, keys, map }) })
    });
    (*drawn).clone()
}

/// By layer and head.
async fn measure_distances((grid, layers): (Grid, Vec<Same<Tensor>>)) -> Rc<Vec<Vec<f32>>> {
    let (mut breath, mut all, tokens) = (Breath::default(), Vec::new(), grid.tokens());
    for layer in &layers {
        let mut distances = Vec::new();
        for weights in (0..layer.rows()).map(|head| without_masks(layer.slice(head))) {
            distances
                .push(mean_distance(grid, |patch| &weights[(grid.leading + patch) * tokens..][grid.leading..tokens]));
            breath.take().await;
        }
        all.push(distances);
    }
    Rc::new(all)
}

/// The latest, and whether newer ones are on the way.
#[hook]
pub fn use_distances(maps: Option<&Attentions>, state: &ExplorerState) -> (Option<Rc<Vec<Vec<f32>>>>, bool) {
    let maps = maps.filter(|maps| state.view == Some(View::Distance) && maps.is_square());
    let needed = maps.and_then(|maps| Some((maps.backdrop.as_ref()?.grid, maps.layers.clone())));
    let measured = use_loaded(needed.clone(), measure_distances);
    let (distances, is_stale) = use_latest(measured);
    (distances, is_stale && needed.is_some())
}
