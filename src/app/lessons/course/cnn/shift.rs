//! The `shift` step: shifting an image and attending over it give the same result in either order.

use yew::prelude::*;

use super::kernel::KernelInput;
use super::setup::{exact_construction, output_picture, pixel_size};
use crate::app::lessons::framework::{StepFigure, StepProps};
use crate::app::lessons::widgets::use_picture_input;
use crate::base::tensor::Tensor;
use crate::data::photos::PICTURE_SIDE;
use crate::experiments::Agreement;
use crate::experiments::cnn::{ConstructionFaults, ConvolutionByAttention};
use crate::state::change;
use crate::t;
use crate::ui::hooks::{ExperimentResult, use_experiment, use_experiment_with_note, use_latest};
use crate::ui::views::cells::{Cells, PointedCell};
use crate::ui::views::params::Params;
use crate::ui::views::tiles::{controls, row, tile, verdict};

/// The blank border leaves room for the longest shift and the widest kernel, so that nothing falls off the edge.
const MARGIN: usize = 8;
const MAX_SHIFT: isize = 6;

/// The result for a shifted image. Its note is the shift, in rows and columns.
type ShiftedResult = ExperimentResult<ConvolutionByAttention, [isize; 2]>;

/// Moves a square image down and across on a `[3, PICTURE_SIDE, PICTURE_SIDE]` canvas of zeros.
fn shifted(image: &Tensor, [down, across]: [isize; 2]) -> Tensor {
    let side = image.columns();
    let before_shift = |index: usize, shift: isize| index.checked_add_signed(-shift).filter(|&index| index < side);
    let levels = Tensor::from_fn(3, PICTURE_SIDE * PICTURE_SIDE, |channel, index| {
        match (before_shift(index / PICTURE_SIDE, down), before_shift(index % PICTURE_SIDE, across)) {
            (Some(row), Some(column)) => image.slice(channel)[row * side + column],
            _ => 0.0,
        }
    });
    Tensor::new([3, PICTURE_SIDE, PICTURE_SIDE], levels.into_data())
}

/// `shift` is the reader's current shift, which `moved` may not have caught up with.
fn draw(
    original: &ExperimentResult<ConvolutionByAttention>,
    moved: &ShiftedResult,
    shift: [isize; 2],
    width: f32,
    params: &Params,
) -> StepFigure {
    let cell = pixel_size(width, 2, 4.5);
    let on_point = params.on_patch.reform(|PointedCell { cell, .. }| {
        let [down, across] =
            cell.map(|index| (index as isize - PICTURE_SIDE as isize / 2).clamp(-MAX_SHIFT, MAX_SHIFT));
        vec![change("down", down), change("across", across)]
    });
    let moved_image = Cells::picture(moved.setup.image.clone(), cell)
        .keyboard_start(shift.map(|shift| (PICTURE_SIDE / 2).saturating_add_signed(shift)))
        .on_drag(t!("hint-shift"), on_point);
    let shifted_output = shifted(&original.by_attention, moved.note);
    StepFigure::new([
        row([
            tile("image", t!("tile-image"), Cells::picture(original.setup.image.clone(), cell)),
            tile("shifted", t!("tile-shifted"), moved_image),
        ]),
        row([
            tile("convolution after", t!("tile-shift-after"), output_picture(&original.setup, &shifted_output, cell)),
            tile("attention before", t!("tile-shift-before"), output_picture(&moved.setup, &moved.by_attention, cell)),
        ]),
        verdict(t!("sides-orders"), Agreement::between(shifted_output.data(), moved.by_attention.data())),
    ])
}

#[component]
pub fn Shift(props: &StepProps) -> Html {
    let params = props.params();
    let input = use_picture_input(&params, false);
    let kernel = KernelInput::read(&params);
    let absolute = params.switch("absolute", false);
    let down = params.number("down", -MAX_SHIFT..=MAX_SHIFT, -4);
    let across = params.number("across", -MAX_SHIFT..=MAX_SHIFT, 6);
    let shift = [down.value, across.value];

    let image = shifted(&input.picture.cropped(PICTURE_SIDE - 2 * MARGIN).tensor(), [MARGIN as isize; 2]);
    let setup = |image| ConvolutionByAttention {
        faults: ConstructionFaults { absolute_positions: absolute.value, ..ConstructionFaults::default() },
        ..exact_construction(image, kernel.taps.clone())
    };
    let moved = use_experiment_with_note(&props.worker, Ok(Some((setup(shifted(&image, shift)), shift))));
    let original = use_experiment(&props.worker, setup(image));
    // The two results arrive separately, and are drawn only when they differ in nothing but the shift.
    let current = original.latest.zip(moved.latest).filter(|(original, moved)| {
        let image = shifted(&original.setup.image, moved.note);
        moved.setup == ConvolutionByAttention { image, ..original.setup.clone() }
    });
    let (latest, _) = use_latest(current);
    let figure = latest.map(|(original, moved)| draw(&original, &moved, shift, props.width, &params));

    let shift_controls =
        controls([across.slider(t!("across"), 1), down.slider(t!("down"), 1), absolute.checkbox(t!("fault-absolute"))]);
    let inputs = html! { <>{ controls([input.picker, kernel.picker]) }{ shift_controls }</> };
    props.render(&params, original.status.and(moved.status), inputs, figure)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shift_fills_with_zeros_and_drops_what_leaves_the_canvas() {
        let image = Tensor::new([3, 2, 2], [1.0, 2.0, 3.0, 4.0].repeat(3));
        let moved = shifted(&image, [-1, 2]);
        assert_eq!(moved.slice(0)[..5], [0.0, 0.0, 3.0, 4.0, 0.0]);
        assert_eq!(moved.slice(0).iter().sum::<f32>(), 7.0);
    }
}
