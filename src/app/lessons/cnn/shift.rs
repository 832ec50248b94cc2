//! The `shift` step: shifting and attending, in both orders.

use yew::prelude::*;

use super::kernel::Kernel;
use super::tiles::{exact, output_picture, pixel_size};
use crate::app::lessons::picture::use_source;
use crate::app::lessons::step::{Shown, StepProps};
use crate::base::tensor::Tensor;
use crate::data::photos::SIDE;
use crate::experiments::Agreement;
use crate::experiments::cnn::{ConstructionFaults, ConvolutionByAttention};
use crate::state::change;
use crate::t;
use crate::ui::hooks::{use_experiment, use_latest, use_noted_experiment};
use crate::ui::views::cells::{Cells, PointedCell};
use crate::ui::views::tiles::{controls, row, tile, verdict};

/// Leaves room for the longest shift and the widest kernel, so that nothing falls off the edge.
const MARGIN: usize = 8;
const LONGEST: isize = 6;

/// `[3, SIDE, SIDE]`, with zeros where the image does not reach.
fn shifted(image: &Tensor, by: [isize; 2]) -> Tensor {
    let from = |axis: usize, at: usize| at.checked_add_signed(-by[axis]).filter(|&at| at < image.columns());
    let level = |colour: usize, at: usize| {
        Some(image.slice(colour)[from(0, at / SIDE)? * image.columns() + from(1, at % SIDE)?])
    };
    Tensor::new(
        [3, SIDE, SIDE],
        Tensor::from_fn(3, SIDE * SIDE, |colour, at| level(colour, at).unwrap_or(0.0)).into_data(),
    )
}

#[component]
pub fn Shift(props: &StepProps) -> Html {
    let params = props.params();
    let source = use_source(&params, false);
    let kernel = Kernel::read(&params);
    let absolute = params.switch("absolute", false);
    let down = params.number("down", -LONGEST..=LONGEST, -4);
    let across = params.number("across", -LONGEST..=LONGEST, 6);
    let image = shifted(&source.picture.cropped(SIDE - 2 * MARGIN).tensor(), [MARGIN as isize; 2]);
    let by = [down.value, across.value];
    let setup = |image| ConvolutionByAttention {
        faults: ConstructionFaults { absolute: absolute.value, ..ConstructionFaults::default() },
        ..exact(image, kernel.taps.clone())
    };
    let moved = use_noted_experiment(&props.worker, Ok(Some((setup(shifted(&image, by)), by))));
    let still = use_experiment(&props.worker, setup(image));

    let on_point = params.on_patch.reform(|PointedCell { cell, .. }| {
        let [down, across] = cell.map(|at| (at as isize - SIDE as isize / 2).clamp(-LONGEST, LONGEST));
        vec![change("down", down), change("across", across)]
    });
    let (both, _) = use_latest(still.latest.zip(moved.latest).filter(|(still, moved)| {
        moved.setup == ConvolutionByAttention { image: shifted(&still.setup.image, moved.note), ..still.setup.clone() }
    }));
    let shown = both.map(|(still, moved)| {
        let cell = pixel_size(props.width, 2, 4.5);
        let shifted_after = shifted(&still.attended, moved.note);
        let handle = Cells::picture(moved.setup.image.clone(), cell)
            .keys_from(by.map(|by| (SIDE / 2).saturating_add_signed(by)));
        Shown::new([
            row([
                tile("image", t!("tile-image"), Cells::picture(still.setup.image.clone(), cell)),
                tile("shifted", t!("tile-shifted"), handle.on_drag(t!("hint-shift"), on_point)),
            ]),
            row([
                tile("convolution after", t!("tile-shift-after"), output_picture(&still.setup, &shifted_after, cell)),
                tile("attention before", t!("tile-shift-before"), output_picture(&moved.setup, &moved.attended, cell)),
            ]),
            verdict(t!("sides-orders"), Agreement::between(shifted_after.data(), moved.attended.data())),
        ])
    });
    let dials =
        controls([across.slider(t!("across"), 1), down.slider(t!("down"), 1), absolute.checkbox(t!("fault-absolute"))]);
    props.show(
        &params,
        still.status.and(moved.status),
        html! { <>{ controls([source.picker, kernel.picker]) }{ dials }</> },
        shown,
    )
}
