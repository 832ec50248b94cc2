//! Every head as a thumbnail, a layer to a row.

use std::ops::Range;

use web_sys::Element;
use yew::prelude::*;

use super::controls::{move_focus, scroll_to_child};
use super::picture::patch_weights;
use super::raster::Raster;
use super::theme::Ramp;
use crate::base::tensor::Tensor;
use crate::data::analysis::focus::Direction;
use crate::data::analysis::grouping::{Grouping, HeadChoice, HeadSelection};
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::data::analysis::scale::{ColourScale, ScaleKind};
use crate::data::attention_mask::AttentionMask;
use crate::data::head_id::HeadId;
use crate::data::patch_grid::PatchGrid;
use crate::t;
use crate::ui::hooks::{EmitSome, PtrEq, YieldTimer, select_all, use_latest, use_loaded, use_size};

/// This width and the padding must match the stylesheet.
const ROW_LABEL_WIDTH: f32 = 20.0;
const THUMBNAIL_PADDING: f32 = 2.0;
const MAX_THUMBNAIL: f32 = 88.0;

/// How a layer's weights become a head's map.
#[derive(Clone, PartialEq)]
pub enum HeadMapSource {
    /// The whole map, with its tokens merged or hidden as the grouping says.
    Grouped(PtrEq<Grouping>),
    /// The weights between one subject token and an image's patches.
    Patches(PatchGrid, Direction, usize),
}

impl HeadMapSource {
    fn map(&self, layer: &Tensor, head: usize, mask: AttentionMask) -> MaskedMatrix {
        match *self {
            Self::Grouped(ref grouping) => grouping.map(layer, HeadChoice::One(head), mask),
            Self::Patches(grid, direction, subject) => {
                let weights = patch_weights(grid, layer.slice(head), direction, subject);
                MaskedMatrix::from(&Tensor::new([grid.rows, grid.columns], weights))
            }
        }
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub layers: usize,
    pub heads: usize,
    pub kv_heads: usize,
    /// The attention weights of the layers that have arrived, each `[heads, queries, keys]`.
    pub weights: Vec<PtrEq<Tensor>>,
    /// The mask of each layer.
    pub masks: Vec<AttentionMask>,
    pub map_source: HeadMapSource,
    pub scale: ScaleKind,
    pub ablated_heads: Vec<HeadId>,
    pub chosen: HeadSelection,
    pub on_choose: Callback<HeadSelection>,
}

/// The layer and head that an arrow key reaches from the button at index `from`.
fn head_after_arrow(from: usize, step: [isize; 2], shape: [usize; 2], is_mean: bool) -> HeadSelection {
    let [across, down] = step;
    let [layers, heads] = shape;
    let layer = (from / heads).saturating_add_signed(down).min(layers - 1);
    let head = if is_mean { HeadChoice::Mean } else { HeadChoice::One(from % heads) };
    HeadSelection { layer, head: head.step_within_layer(across, heads) }
}

/// The mark above a head that shows which KV head it shares, in grouped-query attention.
fn kv_group_mark(head: usize, heads_per_group: usize) -> Html {
    let group = head / heads_per_group;
    let is_first = head.is_multiple_of(heads_per_group);
    let is_last = head % heads_per_group + 1 == heads_per_group;
    let class = classes!(is_first.then_some("first"), is_last.then_some("last"));
    html! {
        <span {class} title={t!("group-hint", count = heads_per_group)}>
            if is_first {
                { t!("group-name", group = group) }
            }
        </span>
    }
}

/// A grid of buttons, one for each head, that is a single tab stop.
#[component]
pub fn HeadGrid(props: &Props) -> Html {
    let Props { weights, masks, map_source, ablated_heads, on_choose, .. } = props;
    let &Props { layers, heads, kv_heads, scale, chosen, .. } = props;
    let HeadSelection { layer: chosen_layer, head: chosen_head } = chosen;
    let grid = use_node_ref();
    let width = use_size(&grid).width;
    let pixels = ((width - ROW_LABEL_WIDTH) / heads as f32 - THUMBNAIL_PADDING).clamp(8.0, MAX_THUMBNAIL) as usize;
    use_effect_with((grid.clone(), chosen_layer), |(grid, layer)| {
        if let Some(grid) = grid.cast::<Element>()
            && let Some(row) = select_all(&grid, ".head-row:has(button)").nth(*layer)
            && let Some(scroller) = grid.parent_element()
        {
            scroll_to_child(&scroller, &row);
        }
    });
    let onkeydown = {
        let grid = grid.clone();
        on_choose.emit_some(move |event| {
            move_focus(&grid, &event, |from, step| {
                let reached = head_after_arrow(from, step, [layers, heads], chosen_head == HeadChoice::Mean);
                (reached.layer * heads + reached.head.index().unwrap_or(0), reached)
            })
        })
    };

    let rows = (0..layers).map(|layer| {
        let source = weights.get(layer).map(|weights| ThumbnailSource {
            weights: weights.clone(),
            mask: masks[layer],
            map_source: map_source.clone(),
            scale,
            pixels,
        });
        let in_layer = ablated_heads.iter().filter(|ablated| ablated.layer == layer);
        let ablated_heads: Vec<_> = in_layer.map(|ablated| ablated.head).collect();
        let chosen = (layer == chosen_layer).then_some(chosen_head);
        html! { <LayerRow {layer} {heads} {source} {ablated_heads} {chosen} {on_choose} /> }
    });
    let heads_per_group = heads / kv_heads;
    let head_numbers = (0..heads).map(|head| html! { <span>{ head }</span> });
    html! {
        <div ref={grid} class="head-grid" role="group" aria-label={t!("heads-title")} {onkeydown}>
            if heads_per_group > 1 {
                <div class="head-row groups">
                    <span />
                    { for (0..heads).map(|head| kv_group_mark(head, heads_per_group)) }
                </div>
            }
            <div class="head-row numbers" aria-hidden="true" title={t!("heads-axes")}>
                <span />
                { for head_numbers }
            </div>
            { for rows }
        </div>
    }
}

/// Everything that the thumbnails of one layer are made from.
#[derive(Clone, PartialEq)]
struct ThumbnailSource {
    /// `[heads, queries, keys]`
    weights: PtrEq<Tensor>,
    mask: AttentionMask,
    map_source: HeadMapSource,
    scale: ScaleKind,
    /// The largest number of cells along a thumbnail's side.
    pixels: usize,
}

/// A head's map, shrunk and ready to be painted.
#[derive(Clone, PartialEq)]
struct ThumbnailImage {
    /// Each cell's position on the ramp, from 0 to 1.
    positions: PtrEq<MaskedMatrix>,
    ramp: Ramp,
}

impl ThumbnailSource {
    fn thumbnail(&self, head: usize) -> ThumbnailImage {
        let small = self.map_source.map(&self.weights, head, self.mask).thumbnail(self.pixels);
        let scale = ColourScale::fit(self.scale, &small);
        ThumbnailImage { positions: PtrEq::new(small.map(|weight| scale.position(weight))), ramp: Ramp::of(scale) }
    }
}

/// The thumbnails of these heads, and whether they are stale. Those of large maps are made between frames, and until
/// they are ready, the thumbnails of the previous source stand in for them.
#[hook]
fn use_thumbnails(source: Option<ThumbnailSource>, heads: Range<usize>) -> (Option<Vec<ThumbnailImage>>, bool) {
    const MAX_CELLS_AT_ONCE: usize = 1 << 14;
    let is_large = source.as_ref().is_some_and(|source| source.weights.slice(0).len() > MAX_CELLS_AT_ONCE);
    let request = source.map(|source| (source, heads));
    let small_request = if is_large { None } else { request.clone() };
    let large_request = if is_large { request } else { None };
    let immediate = use_memo(small_request, |request| {
        request.clone().map(|(source, heads)| heads.map(|head| source.thumbnail(head)).collect())
    });
    let deferred = use_loaded(large_request, async |(source, heads): (ThumbnailSource, Range<usize>)| {
        let mut thumbnails = Vec::new();
        let mut yield_timer = YieldTimer::overdue();
        for head in heads {
            yield_timer.yield_if_due().await;
            thumbnails.push(source.thumbnail(head));
        }
        thumbnails
    });
    use_latest((*immediate).clone().or(deferred))
}

#[derive(PartialEq, Properties)]
pub struct ThumbnailProps {
    pub weights: PtrEq<Tensor>,
    pub head: usize,
    pub mask: AttentionMask,
    pub map_source: HeadMapSource,
    pub scale: ScaleKind,
    pub pixels: usize,
}

/// One head's thumbnail on its own.
#[component]
pub fn Thumbnail(ThumbnailProps { weights, head, mask, map_source, scale, pixels }: &ThumbnailProps) -> Html {
    let source = ThumbnailSource {
        weights: weights.clone(),
        mask: *mask,
        map_source: map_source.clone(),
        scale: *scale,
        pixels: *pixels,
    };
    let (thumbnails, _) = use_thumbnails(Some(source), *head..head + 1);
    let raster = |ThumbnailImage { positions, ramp }| html! { <Raster {positions} {ramp} /> };
    thumbnails.into_iter().flatten().map(raster).collect()
}

#[derive(PartialEq, Properties)]
struct LayerRowProps {
    layer: usize,
    heads: usize,
    /// `None` until this layer's weights have arrived.
    source: Option<ThumbnailSource>,
    ablated_heads: Vec<usize>,
    /// The chosen head, if it is in this layer.
    chosen: Option<HeadChoice>,
    on_choose: Callback<HeadSelection>,
}

#[component]
fn LayerRow(props: &LayerRowProps) -> Html {
    let &LayerRowProps { layer, heads, ref source, ref ablated_heads, chosen, ref on_choose } = props;
    let (thumbnails, is_stale) = use_thumbnails(source.clone(), 0..heads);
    let buttons = (0..heads).map(|head| {
        let is_ablated = ablated_heads.contains(&head);
        let name = head_name(layer, head, is_ablated);
        let is_tab_stop = chosen.is_some_and(|chosen| chosen.index().unwrap_or(0) == head);
        let is_chosen = chosen == Some(HeadChoice::One(head));
        let thumbnail = thumbnails.as_ref().and_then(|thumbnails| thumbnails.get(head));
        let onclick = on_choose.reform(move |_| HeadSelection::one(layer, head));
        html! {
            <button class={classes!(is_ablated.then_some("off"))} aria-label={name.clone()} title={name}
                tabindex={if is_tab_stop { "0" } else { "-1" }} aria-pressed={is_chosen.to_string()} {onclick}>
                if let Some(thumbnail) = thumbnail {
                    <Raster positions={thumbnail.positions.clone()} ramp={thumbnail.ramp} />
                }
            </button>
        }
    });
    let is_mean = chosen == Some(HeadChoice::Mean);
    html! {
        <div class={classes!("head-row", is_stale.then_some("stale"), is_mean.then_some("mean"))}>
            <span aria-hidden="true">{ layer }</span>
            { for buttons }
        </div>
    }
}

/// Names a head in words, and says whether it is ablated.
pub fn head_name(layer: usize, head: usize, is_ablated: bool) -> String {
    if is_ablated {
        t!("head-name-off", layer = layer, head = head)
    } else {
        t!("head-name", layer = layer, head = head)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arrows_move_between_heads_and_layers() {
        // Button 6 of 3 layers by 4 heads is layer 1, head 2.
        assert_eq!(head_after_arrow(6, [1, 0], [3, 4], false), HeadSelection::one(1, 3));
        assert_eq!(head_after_arrow(6, [0, -1], [3, 4], false), HeadSelection::one(0, 2));
        assert_eq!(head_after_arrow(10, [0, 1], [3, 4], false), HeadSelection::one(2, 2));
        assert_eq!(head_after_arrow(4, [0, 1], [3, 4], true), HeadSelection { layer: 2, head: HeadChoice::Mean });
    }
}
