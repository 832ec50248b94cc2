//! A photo with one token's weights laid over the part that the model saw.

use std::rc::Rc;

use yew::prelude::*;

use crate::data::analysis::patches::{Overlay, strongest};
use crate::data::patch_grid::PatchGrid;
use crate::ui::hooks::PtrEq;
use crate::ui::views::figure::px;
use crate::ui::views::raster::{Pixels, use_painted_canvas};
use crate::ui::views::theme::{Palette, Ramp};

/// Left, top, width and height, in CSS pixels.
pub type Frame = [f32; 4];

/// Where a photo lies in its drawing.
#[derive(Clone, Copy, PartialEq)]
pub struct Placement {
    pub grid: PatchGrid,
    pub photo: Frame,
}

impl Placement {
    /// As large as fits, in the middle of `room`.
    pub fn fitting(grid: PatchGrid, [left, top, across, down]: Frame) -> Self {
        let zoom = (across / grid.image[0] as f32).min(down / grid.image[1] as f32);
        let [width, height] = grid.image.map(|side| (side as f32 * zoom).round().max(1.0));
        Self {
            grid,
            photo: [(left + (across - width) / 2.0).round(), (top + (down - height) / 2.0).round(), width, height],
        }
    }

    /// From left, top, right and bottom in the image's pixels. What lies outside the image is cut off.
    pub fn frame_of(&self, edges: [f32; 4]) -> Frame {
        let along =
            |edge: usize| (edges[edge] / self.grid.image[edge % 2] as f32).clamp(0.0, 1.0) * self.photo[2 + edge % 2];
        [self.photo[0] + along(0), self.photo[1] + along(1), along(2) - along(0), along(3) - along(1)]
    }

    pub fn patches(&self) -> Frame {
        self.frame_of(self.grid.frame)
    }

    pub fn is_cropped(&self) -> bool {
        (2..4).any(|side| self.photo[side] - self.patches()[side] > 1.0)
    }

    pub fn patch(&self, [row, column]: [usize; 2]) -> Frame {
        let [left, top, width, height] = self.patches();
        let across = width / self.grid.columns as f32;
        let down = height / self.grid.rows as f32;
        [left + column as f32 * across, top + row as f32 * down, across, down]
    }

    pub fn token_at(&self, [x, y]: [f32; 2]) -> Option<usize> {
        let [left, top, width, height] = self.patches();
        let PatchGrid { rows, columns, leading, .. } = self.grid;
        let index = |share: f32, count: usize| (0.0..1.0).contains(&share).then_some((share * count as f32) as usize);
        Some(leading + index((y - top) / height, rows)? * columns + index((x - left) / width, columns)?)
    }
}

pub fn rectangle(class: impl Into<Classes>, [x, y, width, height]: Frame) -> Html {
    html! { <rect class={class.into()} x={px(x)} y={px(y)} width={px(width)} height={px(height)} /> }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub photo: PtrEq<Pixels>,
    pub placement: Placement,
    /// One for each patch, or none while they are awaited.
    pub weights: Rc<Vec<f32>>,
    pub overlay: Overlay,
}

fn paint((weights, columns, overlay): &(Rc<Vec<f32>>, usize, Overlay), palette: &Palette) -> Pixels {
    let veiled = |[red, green, blue, _]: [u8; 4]| [red, green, blue, (f32::from(overlay.opacity) * 2.55).round() as u8];
    let colours = match overlay.keep {
        _ if weights.is_empty() => vec![[0; 4]; *columns],
        Some(share) => {
            let veil = veiled(palette.colour(Ramp::Weight, 0.0));
            strongest(weights, share).into_iter().map(|is_kept| if is_kept { [0; 4] } else { veil }).collect()
        }
        None => {
            let scale = overlay.scale(weights);
            weights.iter().map(|&weight| veiled(palette.colour(Ramp::of(scale), scale.position(weight)))).collect()
        }
    };
    Pixels { width: *columns, colours }
}

/// The edges between kept patches and others.
fn outline(placement: &Placement, kept: &[bool]) -> String {
    let PatchGrid { rows, columns, .. } = placement.grid;
    let is_kept = |row: usize, column: usize| row < rows && column < columns && kept[row * columns + column];
    let corners = (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column)));
    let edges = corners.flat_map(|(row, column)| {
        let [x, y, width, height] = placement.patch([row, column]).map(px);
        let own = is_kept(row, column);
        let top = (own != is_kept(row.wrapping_sub(1), column)).then(|| format!("M{x} {y}h{width}"));
        top.into_iter().chain((own != is_kept(row, column.wrapping_sub(1))).then(|| format!("M{x} {y}v{height}")))
    });
    edges.collect()
}

/// Slanting lines on the part of the photo outside the patches.
fn left_out(placement: &Placement) -> Html {
    const SPACING: f32 = 7.0;
    let [left, top, width, height] = placement.photo;
    let inner @ [x, y, across, down] = placement.patches();
    let strips = [
        [left, top, x - left, height],
        [x + across, top, left + width - x - across, height],
        [x, top, across, y - top],
        [x, y + down, across, top + height - y - down],
    ];
    let strips = strips.into_iter().filter(|strip| strip[2].min(strip[3]) > 0.5);
    let lines = strips.clone().flat_map(|[x, y, width, height]| {
        let sums = (((x + y) / SPACING).ceil() as usize..).map(move |line| line as f32 * SPACING - x - y);
        sums.take_while(move |sum| *sum < width + height).map(move |sum| {
            let from = (sum - height).max(0.0);
            let to = sum.min(width);
            format!("M{} {}L{} {}", px(x + from), px(y + sum - from), px(x + to), px(y + sum - to))
        })
    });
    html! {
        <g class="left-out">
            { for strips.map(|strip| rectangle("veil", strip)) }
            <path d={lines.collect::<String>()} />
            { rectangle("crop", inner) }
        </g>
    }
}

#[component]
pub fn Plate(Props { photo, placement, weights, overlay }: &Props) -> Html {
    let picture =
        use_painted_canvas(photo.clone(), Some(placement.photo), Some("photo smooth"), |photo, _| (**photo).clone());
    let look = if overlay.smooth && overlay.keep.is_none() { "overlay smooth" } else { "overlay" };
    let colours = use_painted_canvas(
        (weights.clone(), placement.grid.columns, *overlay),
        Some(placement.patches()),
        Some(look),
        paint,
    );
    let [left, top, width, height] = placement.photo;
    html! {
        <>
            { picture }{ colours }
            <svg class="marks" aria-hidden="true" width={px(left + width)} height={px(top + height)}>
                if placement.is_cropped() { { left_out(placement) } }
                if let Some(share) = overlay.keep.filter(|_| !weights.is_empty()) {
                    <path class="kept" d={outline(placement, &strongest(weights, share))} />
                }
            </svg>
        </>
    }
}
