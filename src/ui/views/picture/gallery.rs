//! One token's attention over the photo, in every head of a layer.

use std::rc::Rc;

use yew::prelude::*;

use super::plate::{Placement, Plate, rectangle};
use super::{Backdrop, legend, on_patches};
use crate::base::tensor::Tensor;
use crate::data::analysis::focus::Direction;
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::data::analysis::patches::Overlay;
use crate::data::table::ExportTable;
use crate::t;
use crate::ui::export::use_table;
use crate::ui::hooks::{PtrEq, use_size};
use crate::ui::views::figure::{px, roles};
use crate::ui::views::text::weight;

const TITLE_HEIGHT: f32 = 20.0;
const GAP: f32 = 6.0;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub backdrop: Backdrop,
    pub overlay: Overlay,
    /// `[heads, queries, keys]`
    pub layer: PtrEq<Tensor>,
    pub direction: Direction,
    pub subject: usize,
    /// The subject is then no patch.
    pub is_cross: bool,
    pub caption: Html,
    pub on_head: Callback<usize>,
}

#[component]
pub fn Gallery(Props { backdrop, overlay, layer, direction, subject, is_cross, caption, on_head }: &Props) -> Html {
    let area = use_node_ref();
    let grid = backdrop.grid;
    let heads = layer.rows();
    let size = use_size(&area);
    let weights: Vec<_> =
        (0..heads).map(|head| Rc::new(on_patches(grid, layer.slice(head), *direction, *subject))).collect();
    let shown = weights.clone();
    use_table(&area, move || {
        let patches: Vec<_> = grid.labels().into_iter().skip(grid.leading).map(|token| token.label).collect();
        let names: Vec<_> = (0..heads).map(|head| t!("stepper-head", head = head)).collect();
        ExportTable::of_map(
            &MaskedMatrix::from_fn(heads, patches.len(), |head, patch| Some(shown[head][patch])),
            &names,
            &patches,
        )
    });

    let tile = |columns: usize| {
        let room = [size.width / columns as f32 - GAP, size.height / heads.div_ceil(columns) as f32 - TITLE_HEIGHT];
        let [_, _, width, height] = Placement::fitting(grid, [0.0, 0.0, room[0], room[1]]).photo;
        (columns, [width, height])
    };
    let (columns, [width, height]) = (1..=heads).map(tile).max_by(|a, b| a.1[0].total_cmp(&b.1[0])).unwrap_or_default();
    let across = width + GAP;
    let down = height + TITLE_HEIGHT;
    let corner = [size.width - across * columns as f32 + GAP, size.height - down * heads.div_ceil(columns) as f32]
        .map(|spare| (spare / 2.0).floor());
    let placement = |head: usize| Placement {
        grid,
        photo: [
            corner[0] + across * (head % columns) as f32,
            corner[1] + down * (head / columns) as f32 + TITLE_HEIGHT,
            width,
            height,
        ],
    };
    let plates = weights.iter().enumerate().map(|(head, weights)| {
        html! { <Plate photo={backdrop.thumbnail.clone()} placement={placement(head)} {weights} overlay={*overlay} /> }
    });
    let titles = weights.iter().enumerate().map(|(head, weights)| {
        let photo @ [left, top, ..] = placement(head).photo;
        html! {
            <g class="head-tile" onclick={on_head.reform(move |_| head)}>
                <text x={px(left)} y={px(top - 9.0)}>{ t!("stepper-head", head = head) }</text>
                if overlay.keep.is_none() && width > 100.0 {
                    <text class="note" x={px(left + width)} y={px(top - 9.0)} text-anchor="end">{ weight(overlay.scale(weights).high) }</text>
                }
                if let Some(place) = grid.place(*subject).filter(|_| !is_cross) {
                    { rectangle(classes!("patch", roles(*direction).0), placement(head).patch(place)) }
                }
                { rectangle("area", photo) }
            </g>
        }
    });
    html! {
        <figure class="stage picture gallery">
            <div ref={area} class="drawing" role="img" aria-label={t!("view-gallery")}>
                if size.width > 0.0 {
                    { for plates }
                    <svg class="marks" aria-hidden="true" width={px(size.width)} height={px(size.height)}>{ for titles }</svg>
                }
            </div>
            <figcaption><p class="caption">{ caption.clone() }</p>{ legend(*overlay, None, Some(placement(0))) }</figcaption>
        </figure>
    }
}
