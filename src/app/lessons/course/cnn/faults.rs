//! The `break` step: four ways to depart from the construction, and where the outputs then differ.

use yew::prelude::*;

use super::marks::{dot, numbered_dot};
use super::query_view::QueryView;
use super::setup::pixel_size;
use crate::app::lessons::framework::StepFigure;
use crate::experiments::cnn::ConstructionFaults;
use crate::state::{SettingsPatch, change, reset};
use crate::t;
use crate::ui::hooks::EmitSome;
use crate::ui::views::cells::{CellEvent, Cells, PointedCell};
use crate::ui::views::params::{Params, join_numbers, parse_pair};
use crate::ui::views::tiles::{row, tile};

/// The grid of heads shows this many pixels on each side of the query.
const GRID_RADIUS: usize = 3;
const MAX_OFFSET: f64 = GRID_RADIUS as f64;
const FAULT_SETTINGS: [&str; 4] = ["remove-head", "centre", "absolute", "no-padding"];

/// One head's offsets from the query, in rows and columns.
#[derive(Clone, Copy)]
struct HeadOffsets {
    /// Where the construction puts the head.
    tap: [f64; 2],
    /// Where the head is.
    centre: [f64; 2],
}

/// The faults that the reader has chosen, with the controls that choose them.
pub struct FaultControls {
    pub faults: ConstructionFaults,
    /// The head that can be moved or removed.
    selected: usize,
    heads: Vec<HeadOffsets>,
    switches: Html,
    on_point: Callback<PointedCell>,
}

/// An offset from the query, as a position on the grid.
fn on_grid(offset: [f64; 2]) -> [f32; 2] {
    offset.map(|offset| offset as f32 + GRID_RADIUS as f32 + 0.5)
}

/// The inverse of `on_grid`, kept within the grid and rounded to a twentieth of a pixel.
fn from_grid(position: [f32; 2]) -> [f64; 2] {
    position.map(|position| {
        let offset = (f64::from(position) - 0.5 - MAX_OFFSET).clamp(-MAX_OFFSET, MAX_OFFSET);
        (offset * 20.0).round() / 20.0
    })
}

fn parse_centre(text: &str) -> Option<[f64; 2]> {
    parse_pair(text).filter(|centre: &[f64; 2]| centre.iter().all(|offset| offset.abs() <= MAX_OFFSET))
}

/// A press selects the nearest head, and a drag or an arrow key moves the selected one.
fn patch_for(pointed: PointedCell, heads: &[HeadOffsets], selected: usize) -> Option<SettingsPatch> {
    let offset = from_grid(pointed.exact);
    match pointed.event {
        CellEvent::Press => {
            let distance = |head: usize| (heads[head].centre[0] - offset[0]).hypot(heads[head].centre[1] - offset[1]);
            // The selected head comes first, so that it wins a tie.
            let candidates = std::iter::once(selected).chain(0..heads.len());
            let nearest = candidates.min_by(|&a, &b| distance(a).total_cmp(&distance(b)))?;
            (nearest != selected).then(|| vec![change("head", nearest), reset("centre")])
        }
        CellEvent::Drag | CellEvent::Arrow => Some(vec![change("centre", join_numbers(&offset))]),
    }
}

/// The question's choice that says where the outputs differ. `wrong_pixels` are indices into a `side × side` output.
fn outcome(wrong_pixels: &[usize], side: usize, border: usize) -> &'static str {
    let interior = border..side - border;
    let is_interior = |&pixel: &usize| interior.contains(&(pixel / side)) && interior.contains(&(pixel % side));
    if wrong_pixels.is_empty() {
        "none"
    } else if wrong_pixels.iter().any(is_interior) {
        "all"
    } else {
        "border"
    }
}

impl FaultControls {
    pub fn read(params: &Params, kernel_size: usize) -> Self {
        let head_count = kernel_size * kernel_size;
        let selected = params.index("head", head_count, 0).value;
        let removed = params.switch("remove-head", false);
        let absolute = params.switch("absolute", false);
        let unpadded = params.switch("no-padding", false);
        let moved_centre = params.optional("centre", parse_centre);
        let faults = ConstructionFaults {
            removed_head: removed.value.then_some(selected),
            moved_head: moved_centre.map(|centre| (selected, centre)),
            absolute_positions: absolute.value,
            unpadded: unpadded.value,
        };

        let offsets = |head: usize| {
            let tap = [head / kernel_size, head % kernel_size].map(|index| index as f64 - (kernel_size / 2) as f64);
            HeadOffsets { tap, centre: if head == selected { moved_centre.unwrap_or(tap) } else { tap } }
        };
        let heads: Vec<_> = (0..head_count).map(offsets).collect();
        let on_point = params.on_patch.emit_some({
            let heads = heads.clone();
            move |pointed| patch_for(pointed, &heads, selected)
        });
        let on_reset = params.on_click_patch(FAULT_SETTINGS.map(reset).to_vec());
        let switches = html! {
            <div class="switches optional">
                { removed.checkbox(t!("fault-remove", head = selected)) }
                { absolute.checkbox(t!("fault-absolute")) }
                { unpadded.checkbox(t!("fault-unpadded")) }
                <button part="control mend" disabled={faults == ConstructionFaults::default()} onclick={on_reset}>
                    { t!("mend") }
                </button>
            </div>
        };
        Self { faults, selected, heads, switches, on_point }
    }

    /// The query's neighbourhood, with a numbered dot at each head's centre.
    fn head_grid(&self, view: &QueryView, width: f32) -> Cells {
        let marks = self.heads.iter().enumerate().map(|(head, offsets)| {
            let class = if head != self.selected {
                "head"
            } else if self.faults.removed_head.is_some() {
                "head removed"
            } else {
                "head chosen"
            };
            html! {
                <g>
                    { dot("home", on_grid(offsets.tap), 0.2) }
                    { numbered_dot(class, on_grid(offsets.centre), 0.4, head) }
                </g>
            }
        });
        Cells::picture(view.neighbourhood(GRID_RADIUS), width / (2 * GRID_RADIUS + 1) as f32)
            .keyboard_start(on_grid(self.heads[self.selected].centre).map(|position| position as usize))
            .mark(marks.collect())
            .on_drag(t!("hint-centres"), self.on_point.clone())
    }

    pub fn figure(&self, view: &QueryView, width: f32) -> StepFigure {
        let differences = view.differences();
        let side = differences.columns;
        let threshold = 1e-4 * view.agreement().scale;
        let is_wrong = |&pixel: &usize| differences.get(pixel / side, pixel % side) > Some(threshold);
        let wrong_pixels: Vec<usize> = (0..side * side).filter(is_wrong).collect();

        let cell = pixel_size(width, 3, 4.5);
        StepFigure::new([
            row([view.convolution_tile(cell), view.attention_tile(cell), view.difference_tile(cell)]),
            row([
                tile("heads key", t!("tile-centres"), self.head_grid(view, 210.0)),
                tile("faults", t!("tile-faults"), self.switches.clone()),
            ]),
            view.verdict(),
        ])
        .outcome(outcome(&wrong_pixels, side, view.kernel_size() / 2))
        .value("wrong", wrong_pixels.len())
        .value("pixels", side * side)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_press_selects_another_head_and_a_drag_moves_the_selected_one() {
        let heads = [[0.0, -1.0], [0.0, 1.0]].map(|tap| HeadOffsets { tap, centre: tap });
        let patch = |event, exact| patch_for(PointedCell { cell: [0; 2], exact, event }, &heads, 1);
        assert_eq!(patch(CellEvent::Press, [3.5, 2.5]), Some(vec![change("head", 0), reset("centre")]));
        assert_eq!(patch(CellEvent::Press, [3.5, 3.5]), None);
        assert_eq!(patch(CellEvent::Drag, [4.0, 9.0]), Some(vec![change("centre", "0.5_3")]));
    }

    #[test]
    fn errors_on_the_border_are_told_from_errors_inside() {
        assert_eq!(outcome(&[], 4, 1), "none");
        assert_eq!(outcome(&[0, 7, 13], 4, 1), "border");
        assert_eq!(outcome(&[0, 5], 4, 1), "all");
    }
}
