//! The `reach` and `pairwise` steps: the weight that one pixel gives to every other.

use yew::prelude::*;

use super::Step;
use super::shared::{pairwise_title, picture_cell_size, read_sharpness};
use crate::app::lessons::framework::{StepFigure, StepProps};
use crate::app::lessons::widgets::{PictureInput, percent, use_picture_input};
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::data::pairwise::PairwiseFunction;
use crate::experiments::non_local::NonLocalWeights;
use crate::state::Named;
use crate::t;
use crate::ui::hooks::{ExperimentResult, use_experiment};
use crate::ui::views::cells::Cells;
use crate::ui::views::text::{number, with_thousands};
use crate::ui::views::tiles::{controls, row, tile};

/// Draws a result as pictures whose pixels are `cell` wide.
struct WeightsDrawing<'a> {
    result: &'a ExperimentResult<NonLocalWeights>,
    input: &'a PictureInput,
    cell: f32,
}

impl WeightsDrawing<'_> {
    /// Marks the query's pixel, and lets the reader drag it.
    fn with_query(&self, cells: Cells) -> Cells {
        self.input.make_draggable(cells.cursor("query", self.result.setup.query))
    }

    fn image_tile(&self) -> Html {
        let picture = Cells::picture(self.result.setup.picture.clone(), self.cell);
        tile("image query", t!("tile-image"), self.with_query(picture))
    }

    fn weights(&self, pairwise: PairwiseFunction) -> Cells {
        let weights = &self.result.weights[pairwise as usize];
        // Only the plain dot product can be negative.
        let cells = if pairwise == PairwiseFunction::Dot {
            Cells::signed(weights, weights.largest_magnitude(), self.cell)
        } else {
            Cells::weights(weights.into(), self.cell)
        };
        self.with_query(cells.with_legend())
    }

    /// The weights under each pairwise function, with their sum.
    fn pairwise_functions(&self) -> StepFigure {
        let total = |pairwise: PairwiseFunction| {
            number(self.result.weights[pairwise as usize].data().iter().map(|&weight| f64::from(weight)).sum())
        };
        let mut tiles = vec![self.image_tile()];
        for &(pairwise, part) in PairwiseFunction::NAMES {
            let title = t!("pairwise-sum", name = pairwise_title(pairwise), sum = total(pairwise));
            tiles.push(tile(part, title, self.weights(pairwise)));
        }
        StepFigure::new([row(tiles)])
            .value("dot", total(PairwiseFunction::Dot))
            .value("concatenation", total(PairwiseFunction::Concatenation))
            .value("gaussian", total(PairwiseFunction::Gaussian))
    }

    /// The receptive field of a stack of convolutions, beside the weights of one non-local block.
    fn receptive_fields(&self) -> StepFigure {
        let result = self.result;
        let side = result.setup.picture.columns();
        let receptive_field = MaskedMatrix::from_fn(side, side, |row, column| {
            Some(result.blur_weights.slice(row)[column]).filter(|&weight| weight > 0.0)
        });
        let pixels_in_field = receptive_field.cells().flatten().count();
        let block_weights = result.weights[PairwiseFunction::Embedded as usize].data();
        let outside_field = block_weights.iter().zip(receptive_field.cells()).filter(|(_, cell)| cell.is_none());
        let weight_outside_field: f32 = outside_field.map(|(weight, _)| weight).sum();

        let convolution = self.with_query(Cells::weights(receptive_field, self.cell).with_legend());
        StepFigure::new([row([
            self.image_tile(),
            tile("convolution", t!("non-local-convolved", layers = result.setup.layers), convolution),
            tile("block", t!("non-local-block"), self.weights(PairwiseFunction::Embedded)),
        ])])
        .value("layers", result.setup.layers)
        .value("reached", with_thousands(pixels_in_field))
        .value("pixels", with_thousands(side * side))
        .value("beyond", percent(weight_outside_field))
    }
}

#[component]
pub fn PixelWeights(props: &StepProps) -> Html {
    let params = props.params();
    let is_reach = Step::of(props) == Step::Reach;
    let input = use_picture_input(&params, false);
    let sharpness = read_sharpness(&params, 20.0);
    let layers = params.number("layers", 1..=16, 3);
    let setup = NonLocalWeights {
        picture: input.picture.tensor(),
        query: input.pixel,
        sharpness: sharpness.value,
        layers: layers.value,
    };
    let experiment = use_experiment(&props.worker, setup);
    let figure = experiment.latest.map(|result| {
        let cell = picture_cell_size(&result.setup.picture, props.width, if props.is_narrow() { 2 } else { 3 });
        let drawing = WeightsDrawing { result: &result, input: &input, cell };
        if is_reach { drawing.receptive_fields() } else { drawing.pairwise_functions() }
    });
    let slider =
        if is_reach { layers.slider(t!("non-local-layers"), 1) } else { sharpness.slider(t!("sharpness"), 1.0) };
    props.render(&params, experiment.status, controls([input.picker, slider]), figure)
}
