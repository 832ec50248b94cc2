//! Every head as a thumbnail, a layer to a row.

use std::ops::Range;

use web_sys::Element;
use yew::prelude::*;

use super::controls::{move_focus, reveal};
use super::picture::on_patches;
use super::raster::Raster;
use super::theme::Ramp;
use crate::base::tensor::Tensor;
use crate::data::analysis::focus::Direction;
use crate::data::analysis::grouping::{Grouping, HeadChoice};
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::data::analysis::scale::{ColourScale, ScaleKind};
use crate::data::attention_mask::AttentionMask;
use crate::data::patch_grid::PatchGrid;
use crate::t;
use crate::ui::hooks::{EmitSome, PtrEq, YieldTimer, select_all, use_latest, use_loaded, use_size};

/// As in the stylesheet.
const ROW_LABEL_WIDTH: f32 = 20.0;
const THUMBNAIL_PADDING: f32 = 2.0;
const LARGEST_THUMBNAIL: f32 = 88.0;

/// How a layer's weights become a head's map.
#[derive(Clone, PartialEq)]
pub enum HeadMapSource {
    Grouped(PtrEq<Grouping>),
    /// One token's weights on an image's patches.
    Patches(PatchGrid, Direction, usize),
}

impl HeadMapSource {
    fn map(&self, layer: &Tensor, head: usize, mask: AttentionMask) -> MaskedMatrix {
        match *self {
            Self::Grouped(ref grouping) => grouping.map(layer, HeadChoice::One(head), mask),
            Self::Patches(grid, direction, subject) => MaskedMatrix::from(&Tensor::new(
                [grid.rows, grid.columns],
                on_patches(grid, layer.slice(head), direction, subject),
            )),
        }
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub layers: usize,
    pub heads: usize,
    pub kv_heads: usize,
    /// The layers that have arrived, each `[heads, tokens, tokens]`.
    pub weights: Vec<PtrEq<Tensor>>,
    /// One for each layer.
    pub masks: Vec<AttentionMask>,
    pub reading: HeadMapSource,
    pub scale: ScaleKind,
    /// `(layer, head)` of those that are switched off.
    pub silenced: Vec<(usize, usize)>,
    pub chosen: (usize, HeadChoice),
    pub on_choose: Callback<(usize, HeadChoice)>,
}

#[component]
pub fn HeadGrid(
    Props { layers, heads, kv_heads, weights, masks, reading, scale, silenced, chosen, on_choose }: &Props,
) -> Html {
    let grid = use_node_ref();
    let layers = *layers;
    let heads = *heads;
    let (layer, head) = *chosen;
    let pixels = ((use_size(&grid).width - ROW_LABEL_WIDTH) / heads as f32 - THUMBNAIL_PADDING)
        .clamp(8.0, LARGEST_THUMBNAIL) as usize;
    use_effect_with((grid.clone(), layer), |(grid, layer)| {
        let grid: Option<Element> = grid.cast();
        let row = grid.iter().flat_map(|grid| select_all(grid, ".head-row:has(button)")).nth(*layer);
        _ = grid.and_then(|grid| reveal(&grid.parent_element()?, &row?));
    });
    let buttons = grid.clone();
    let onkeydown = on_choose.emit_some(move |event| {
        move_focus(&buttons, &event, |from, [across, down]| {
            let head = if head == HeadChoice::Mean { head } else { HeadChoice::One(from % heads) };
            let layer = (from / heads).saturating_add_signed(down).min(layers - 1);
            let head = head.stepped(across, heads);
            (layer * heads + head.index().unwrap_or(0), (layer, head))
        })
    });
    let rows = (0..layers).map(|row| {
        let source = weights.get(row).map(|weights| Source {
            weights: weights.clone(),
            mask: masks[row],
            reading: reading.clone(),
            scale: *scale,
            pixels,
        });
        let silenced: Vec<_> = silenced.iter().filter(|(layer, _)| *layer == row).map(|&(_, head)| head).collect();
        html! { <Row layer={row} {heads} {source} {silenced} chosen={(row == layer).then_some(head)} {on_choose} /> }
    });
    let shared_by = heads / kv_heads;
    let group_marks = (0..heads).map(|head| {
        let group = head / shared_by;
        let place = head % shared_by;
        let class = classes!((place == 0).then_some("first"), (place + 1 == shared_by).then_some("last"));
        html! { <span {class} title={t!("group-hint", count = shared_by)}>if place == 0 { { t!("group-name", group = group) } }</span> }
    });
    html! {
        <div ref={grid} class="head-grid" role="group" aria-label={t!("heads-title")} {onkeydown}>
            if shared_by > 1 { <div class="head-row groups"><span />{ for group_marks }</div> }
            <div class="head-row numbers" aria-hidden="true" title={t!("heads-axes")}><span />{ for (0..heads).map(|head| html! { <span>{ head }</span> }) }</div>
            { for rows }
        </div>
    }
}

#[derive(Clone, PartialEq)]
struct Source {
    weights: PtrEq<Tensor>,
    mask: AttentionMask,
    reading: HeadMapSource,
    scale: ScaleKind,
    pixels: usize,
}

impl Source {
    fn thumbnail(&self, head: usize) -> (PtrEq<MaskedMatrix>, Ramp) {
        let small = self.reading.map(&self.weights, head, self.mask).thumbnail(self.pixels);
        let scale = ColourScale::fit(self.scale, &small);
        (PtrEq::new(small.map(|weight| scale.position(weight))), Ramp::of(scale))
    }
}

type Painted = (PtrEq<MaskedMatrix>, Ramp);

/// Of these heads, and whether they are still those of the source before. Large ones are made between frames.
#[hook]
fn use_thumbnails(source: Option<Source>, heads: Range<usize>) -> (Option<Vec<Painted>>, bool) {
    const MOST_CELLS_AT_ONCE: usize = 1 << 14;
    let is_large = source.as_ref().is_some_and(|source| source.weights.slice(0).len() > MOST_CELLS_AT_ONCE);
    let source = source.map(|source| (source, heads));
    let now = use_memo(source.clone().filter(|_| !is_large), |source| {
        source.clone().map(|(source, heads)| heads.map(|head| source.thumbnail(head)).collect())
    });
    let later = use_loaded(source.filter(|_| is_large), async |(source, heads): (Source, Range<usize>)| {
        let mut thumbnails = Vec::new();
        let mut yield_timer = YieldTimer::overdue();
        for head in heads {
            yield_timer.take().await;
            thumbnails.push(source.thumbnail(head));
        }
        thumbnails
    });
    use_latest((*now).clone().or(later))
}

#[derive(PartialEq, Properties)]
pub struct ThumbnailProps {
    pub weights: PtrEq<Tensor>,
    pub head: usize,
    pub mask: AttentionMask,
    pub reading: HeadMapSource,
    pub scale: ScaleKind,
    pub pixels: usize,
}

#[component]
pub fn Thumbnail(ThumbnailProps { weights, head, mask, reading, scale, pixels }: &ThumbnailProps) -> Html {
    let source =
        Source { weights: weights.clone(), mask: *mask, reading: reading.clone(), scale: *scale, pixels: *pixels };
    let (thumbnails, _) = use_thumbnails(Some(source), *head..head + 1);
    thumbnails.into_iter().flatten().map(|(positions, ramp)| html! { <Raster {positions} {ramp} /> }).collect()
}

#[derive(PartialEq, Properties)]
struct RowProps {
    layer: usize,
    heads: usize,
    source: Option<Source>,
    silenced: Vec<usize>,
    chosen: Option<HeadChoice>,
    on_choose: Callback<(usize, HeadChoice)>,
}

#[component]
fn Row(RowProps { layer, heads, source, silenced, chosen, on_choose }: &RowProps) -> Html {
    let layer = *layer;
    let heads = *heads;
    let (thumbnails, stale) = use_thumbnails(source.clone(), 0..heads);
    let buttons = (0..heads).map(|head| {
        let is_off = silenced.contains(&head);
        let name = head_name(layer, head, is_off);
        let is_tab_stop = chosen.is_some_and(|chosen| chosen.index().unwrap_or(0) == head);
        html! {
            <button class={classes!(is_off.then_some("off"))} aria-label={name.clone()} title={name} tabindex={if is_tab_stop { "0" } else { "-1" }}
                aria-pressed={(*chosen == Some(HeadChoice::One(head))).to_string()}
                onclick={on_choose.reform(move |_| (layer, HeadChoice::One(head)))}>
                if let Some((positions, ramp)) = thumbnails.as_ref().and_then(|thumbnails| thumbnails.get(head)) {
                    <Raster positions={positions.clone()} ramp={*ramp} />
                }
            </button>
        }
    });
    let class = classes!("head-row", stale.then_some("stale"), (*chosen == Some(HeadChoice::Mean)).then_some("mean"));
    html! { <div {class}><span aria-hidden="true">{ layer }</span>{ for buttons }</div> }
}

pub fn head_name(layer: usize, head: usize, is_off: bool) -> String {
    if is_off { t!("head-name-off", layer = layer, head = head) } else { t!("head-name", layer = layer, head = head) }
}
