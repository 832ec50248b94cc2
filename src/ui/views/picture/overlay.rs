//! A photo with one token's weights laid over the part that the model saw.

use std::rc::Rc;

use yew::prelude::*;

use super::placement::{PhotoPlacement, Rect, rectangle};
use crate::data::analysis::patches::{Overlay, strongest_patches};
use crate::data::patch_grid::PatchGrid;
use crate::ui::hooks::PtrEq;
use crate::ui::views::figure::px;
use crate::ui::views::raster::{Pixels, use_painted_canvas};
use crate::ui::views::theme::{Palette, Ramp};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub photo: PtrEq<Pixels>,
    pub placement: PhotoPlacement,
    /// A weight for each patch. It is empty until the weights have been computed.
    pub weights: Rc<Vec<f32>>,
    pub overlay: Overlay,
}

/// The colours at the two ends of the scale, which `picture.css` repeats in the legend. A photo is the same in both
/// themes, and so are they.
const SHADOW: [u8; 3] = [10, 12, 24];
const LIGHT: [u8; 3] = [255, 224, 46];
/// The share of the opacity that a weight of zero has. Most patches of a sharp head are there, and must stay readable.
const DEEPEST_SHADOW: f32 = 0.8;

/// The colour at a position on the scale, from 0 to 1, and how much of the overlay's opacity it has.
///
/// Weak patches lie in shadow, middling ones are left as they are, and strong ones are lit. So most of the photo keeps
/// its own hues, and a dark object still stands out if it has a strong weight.
fn lighting(position: f32) -> ([u8; 3], f32) {
    let from_middle = 2.0 * position - 1.0;
    if from_middle < 0.0 { (SHADOW, -DEEPEST_SHADOW * from_middle) } else { (LIGHT, from_middle) }
}

/// The overlay, with one pixel for each patch. If only the strongest patches are kept, all the others lie in shadow.
fn paint_overlay((weights, columns, overlay): &(Rc<Vec<f32>>, usize, Overlay), palette: &Palette) -> Pixels {
    const CLEAR: [u8; 4] = [0; 4];
    let translucent = |([red, green, blue], share): ([u8; 3], f32)| {
        [red, green, blue, (share * f32::from(overlay.opacity) * 2.55).round() as u8]
    };
    let colours = match overlay.keep {
        _ if weights.is_empty() => vec![CLEAR; *columns],
        Some(share) => {
            let veil = translucent((SHADOW, 1.0));
            strongest_patches(weights, share).into_iter().map(|is_kept| if is_kept { CLEAR } else { veil }).collect()
        }
        None => {
            let scale = overlay.scale(weights);
            let colour = |&weight: &f32| {
                let position = scale.position(weight);
                if !scale.is_signed() {
                    return translucent(lighting(position));
                }
                // A difference keeps the two hues of its sign, and is thinnest where it is zero.
                let [red, green, blue, _] = palette.colour(Ramp::Signed, position);
                translucent(([red, green, blue], 0.5 + (position - 0.5).abs()))
            };
            weights.iter().map(colour).collect()
        }
    };
    Pixels { width: *columns, colours }
}

/// The SVG path of the borders between the patches that are kept and the others.
fn kept_outline(placement: &PhotoPlacement, kept: &[bool]) -> String {
    let PatchGrid { rows, columns, .. } = placement.grid;
    let is_kept = |row: usize, column: usize| row < rows && column < columns && kept[row * columns + column];
    let mut path = String::new();
    // Each patch draws its top and left borders, so the loops go one past the grid to close its bottom and right.
    for row in 0..=rows {
        for column in 0..=columns {
            let [x, y, width, height] = placement.patch([row, column]).map(px);
            if is_kept(row, column) != is_kept(row.wrapping_sub(1), column) {
                path += &format!("M{x} {y}h{width}");
            }
            if is_kept(row, column) != is_kept(row, column.wrapping_sub(1)) {
                path += &format!("M{x} {y}v{height}");
            }
        }
    }
    path
}

/// The SVG path of diagonal lines across a rectangle. Along each, x + y is a multiple of the spacing, so the lines of
/// neighbouring rectangles join up.
fn hatching([left, top, width, height]: Rect) -> String {
    const SPACING: f32 = 7.0;
    let first_line = ((left + top) / SPACING).ceil() as usize;
    // This is each line's x + y, measured from the rectangle's corner.
    let sums = (first_line..).map(|line| line as f32 * SPACING - left - top);
    let line = |sum: f32| {
        let start_x = (sum - height).max(0.0);
        let end_x = sum.min(width);
        format!("M{} {}L{} {}", px(left + start_x), px(top + sum - start_x), px(left + end_x), px(top + sum - end_x))
    };
    sums.take_while(|&sum| sum < width + height).map(line).collect()
}

/// Veils and hatches the margins of the photo that the model did not see.
fn cropped_margins(placement: &PhotoPlacement) -> Html {
    let [left, top, width, height] = placement.photo;
    let crop @ [crop_left, crop_top, crop_width, crop_height] = placement.patches();
    let margins = [
        [left, top, crop_left - left, height],
        [crop_left + crop_width, top, left + width - crop_left - crop_width, height],
        [crop_left, top, crop_width, crop_top - top],
        [crop_left, crop_top + crop_height, crop_width, top + height - crop_top - crop_height],
    ];
    let margins = margins.into_iter().filter(|&[.., width, height]| width.min(height) > 0.5);
    let lines: String = margins.clone().map(hatching).collect();
    html! {
        <g class="left-out">
            { for margins.map(|margin| rectangle("veil", margin)) }
            <path d={lines} />
            { rectangle("crop", crop) }
        </g>
    }
}

/// A photo with weights laid over its patches.
#[component]
pub fn PhotoOverlay(Props { photo, placement, weights, overlay }: &Props) -> Html {
    let photo_canvas =
        use_painted_canvas(photo.clone(), Some(placement.photo), Some("photo smooth"), |photo, _| (**photo).clone());
    let class = if overlay.smooth && overlay.keep.is_none() { "overlay smooth" } else { "overlay" };
    let source = (weights.clone(), placement.grid.columns, *overlay);
    let overlay_canvas = use_painted_canvas(source, Some(placement.patches()), Some(class), paint_overlay);
    let kept_share = if weights.is_empty() { None } else { overlay.keep };
    let [left, top, width, height] = placement.photo;
    html! {
        <>
            { photo_canvas }
            { overlay_canvas }
            <svg class="marks" aria-hidden="true" width={px(left + width)} height={px(top + height)}>
                if placement.is_cropped() {
                    { cropped_margins(placement) }
                }
                if let Some(share) = kept_share {
                    <path class="kept" d={kept_outline(placement, &strongest_patches(weights, share))} />
                }
            </svg>
        </>
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_kept_neighbours_have_no_border_between_them() {
        let frame = [0.0, 0.0, 20.0, 10.0];
        let grid = PatchGrid { rows: 1, columns: 2, leading: 0, frame, image: [20, 10], input: [20, 10], stride: 10 };
        assert_eq!(
            kept_outline(&PhotoPlacement { grid, photo: frame }, &[true, true]),
            "M0.0 0.0h10.0M0.0 0.0v10.0M10.0 0.0h10.0M20.0 0.0v10.0M0.0 10.0h10.0M10.0 10.0h10.0"
        );
    }

    #[test]
    fn a_larger_weight_never_makes_a_patch_darker_and_a_middling_one_leaves_it_alone() {
        for grey in [30.0, 120.0, 200.0] {
            let green_at = |step: u8| {
                let ([_, green, _], share) = lighting(f32::from(step) / 10.0);
                share * f32::from(green) + (1.0 - share) * grey
            };
            assert!((0..=10).map(green_at).is_sorted());
            assert_eq!(green_at(5), grey);
        }
    }

    #[test]
    fn hatching_stays_inside_its_rectangle() {
        assert_eq!(hatching([1.0, 0.0, 10.0, 5.0]), "M2.0 5.0L7.0 0.0M9.0 5.0L11.0 3.0");
    }
}
