//! Where a word of a vision-language model's answer looks: on the photo, and between the photo and the text.

use std::rc::Rc;

use yew::prelude::*;

use super::legend::overlay_legend;
use super::overlay::PhotoOverlay;
use super::patched_photo::PatchedPhoto;
use super::placement::PhotoPlacement;
use crate::base::tensor::Tensor;
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::data::analysis::patches::Overlay;
use crate::data::analysis::pooling::mean_of_rows;
use crate::data::patch_grid::PatchGrid;
use crate::data::table::ExportTable;
use crate::data::token::TokenKind;
use crate::t;
use crate::ui::export::use_export_table;
use crate::ui::hooks::use_size;
use crate::ui::views::plot::{Axis, Plot, Series};

/// An image has few tokens, so its overlay is drawn with their edges, and none is clipped.
fn overlay() -> Overlay {
    Overlay { smooth: false, clip: 100, ..Overlay::default() }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    /// Its grid is that of the image tokens.
    pub photo: PatchedPhoto,
    /// The weight on each image token. Without any, the photo is drawn as it is.
    pub weights: Rc<Vec<f32>>,
    #[prop_or_default]
    pub caption: Option<Html>,
}

#[component]
pub fn LitPhoto(Props { photo, weights, caption }: &Props) -> Html {
    let area = use_node_ref();
    let size = use_size(&area);
    let PatchGrid { rows, columns, .. } = photo.grid;
    let placement = PhotoPlacement::fitting(photo.grid, [0.0, 0.0, size.width, size.height]);
    let exported = weights.clone();
    use_export_table(&area, move || {
        let weight_at = |row: usize, column: usize| exported.get(row * columns + column).copied();
        ExportTable::from_map(&MaskedMatrix::from_fn(rows, columns, weight_at), &[""; 0], &[""; 0])
    });
    html! {
        <figure class="stage picture lit-photo">
            <div ref={area} class="drawing" role="img" aria-label={t!("answer-photo")}>
                if size.width > 0.0 {
                    <PhotoOverlay photo={photo.photo.clone()} {placement} {weights} overlay={overlay()} />
                }
            </div>
            if !weights.is_empty() {
                <figcaption>
                    if let Some(caption) = caption {
                        <p class="caption" part="caption">{ caption.clone() }</p>
                    }
                    { overlay_legend(overlay(), Some(overlay().scale(weights)), placement) }
                </figcaption>
            }
        </figure>
    }
}

/// For each layer of `[layers, heads, keys]`, its heads' mean weight on the keys that come from this source.
pub fn shares_by_layer(weights: &Tensor, sources: &[TokenKind], source: TokenKind) -> Vec<f32> {
    let share = |layer: usize| {
        let mean = mean_of_rows(weights.slice(layer), weights.columns(), 0..weights.shape()[1]);
        mean.iter().zip(sources).filter(|(_, own)| **own == source).map(|(weight, _)| weight).sum()
    };
    (0..weights.rows()).map(share).collect()
}

/// How the weights, `[layers, heads, keys]`, divide between the photo, the text and the template in each layer.
/// `sources` has `Image`, `Text` or `Special` for each key.
pub fn shares_plot(weights: &Tensor, sources: &[TokenKind], width: f32) -> Plot {
    let series = |name: String, source: TokenKind| {
        let shares = shares_by_layer(weights, sources, source).into_iter().enumerate();
        Series::line(name, shares.map(|(layer, share)| (layer as f64, f64::from(share))))
    };
    Plot {
        size: [width, 170.0],
        x: Axis::Count(weights.rows()),
        y: Axis::Percent,
        x_title: t!("layer"),
        series: vec![
            series(t!("answer-share-photo"), TokenKind::Image),
            series(t!("answer-share-text"), TokenKind::Text),
            series(t!("answer-share-template"), TokenKind::Special),
        ],
        vertical_line: None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_layers_share_is_the_mean_of_its_heads() {
        let sources = [TokenKind::Special, TokenKind::Image, TokenKind::Image];
        let weights = Tensor::new([2, 2, 3], vec![1.0, 0.0, 0.0, 0.5, 0.25, 0.25, 0.0, 0.5, 0.5, 0.0, 1.0, 0.0]);
        assert_eq!(shares_by_layer(&weights, &sources, TokenKind::Image), [0.25, 1.0]);
        assert_eq!(shares_by_layer(&weights, &sources, TokenKind::Special), [0.75, 0.0]);
    }
}
