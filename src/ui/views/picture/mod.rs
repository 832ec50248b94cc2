//! Attention over a photo: one head, all the heads of a layer, and how far each head looks.

mod boxes;
mod distance;
mod gallery;
mod plate;
mod single;

use yew::prelude::*;

pub use self::distance::Distances;
pub use self::gallery::Gallery;
pub use self::plate::{Placement, Plate, rectangle};
pub use self::single::Picture;
use super::legend::{colour_bar, ticks};
use super::raster::Pixels;
use crate::data::analysis::focus::Direction;
use crate::data::analysis::patches::Overlay;
use crate::data::analysis::scale::{ColourScale, ScaleKind};
use crate::data::patch_grid::PatchGrid;
use crate::t;
use crate::ui::hooks::PtrEq;

/// The photo that some maps are of.
#[derive(Clone, PartialEq)]
pub struct Backdrop {
    pub grid: PatchGrid,
    pub photo: PtrEq<Pixels>,
    pub thumbnail: PtrEq<Pixels>,
}

/// The weights between a subject and each patch, in one head's `[queries, keys]`.
pub fn on_patches(grid: PatchGrid, weights: &[f32], direction: Direction, subject: usize) -> Vec<f32> {
    let weight = |partner: usize| {
        let (query, key) = direction.order(subject, partner);
        Some(weights[query * grid.tokens() + key]).filter(|weight| !weight.is_nan()).unwrap_or(0.0)
    };
    (grid.leading..grid.tokens()).map(weight).collect()
}

/// Without a scale, each of several heads has its own.
fn legend(overlay: Overlay, scale: Option<ColourScale>, placement: Option<Placement>) -> Html {
    let Overlay { opacity, clip, keep, .. } = overlay;
    let opacity = usize::from(opacity);
    let clip = usize::from(clip);
    let cropped = placement.is_some_and(|placement| placement.is_cropped());
    let cropped = html! { if cropped { <span><i class="masked" />{ t!("legend-cropped") }</span> } };
    if let Some(share) = keep {
        let text = t!("legend-kept", share = usize::from(share), opacity = opacity);
        return html! { <div class="legend colour-bar overlay-key"><span>{ text }</span>{ cropped }</div> };
    }
    let kind = if clip < 100 { ScaleKind::Clipped } else { ScaleKind::Linear };
    let ends = scale.map_or_else(
        || ["0".to_owned(), String::new(), t!("legend-own-top")],
        |scale| ticks(ColourScale { kind, ..scale }),
    );
    let title = html! { <><span>{ t!("legend-overlay", clip = clip, opacity = opacity) }</span>{ cropped }</> };
    html! { <div class="overlay-key">{ colour_bar(title, scale.unwrap_or(ColourScale { kind, low: 0.0, high: 1.0 }), ends) }</div> }
}
