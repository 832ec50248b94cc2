//! The `limits` step: a head that attends by colour, which no convolution can do.

use yew::prelude::*;

use super::setup::pixel_size;
use crate::app::lessons::framework::{StepFigure, StepProps};
use crate::app::lessons::widgets::{PictureInput, use_picture_input};
use crate::base::tensor::Tensor;
use crate::experiments::cnn::ContentAttention;
use crate::t;
use crate::ui::hooks::{ExperimentResult, use_experiment};
use crate::ui::views::cells::Cells;
use crate::ui::views::tiles::{caption, controls, row, tile};

/// The number of keys that weights are effectively spread over: `1 / Σ w²`, which is `n` for `n` equal weights.
fn effective_key_count(weights: &[f32]) -> usize {
    weights.iter().map(|weight| weight * weight).sum::<f32>().recip().round() as usize
}

fn draw(result: &ExperimentResult<ContentAttention>, input: &PictureInput, width: f32) -> StepFigure {
    let weights: &Tensor = result;
    let cell = pixel_size(width, 2, 7.0);
    let query = result.setup.query;
    let image = Cells::picture(result.setup.image.clone(), cell).cursor("query", query);
    let pattern = Cells::weights(weights.into(), cell).cursor("query", query).with_legend();
    StepFigure::new([
        row([
            tile("image query", t!("tile-image"), input.make_draggable(image)),
            tile("attention weights", t!("tile-one-query"), pattern),
        ]),
        caption(t!("caption-content", count = effective_key_count(weights.data())).into()),
    ])
}

#[component]
pub fn AttentionByColour(props: &StepProps) -> Html {
    let params = props.params();
    let input = use_picture_input(&params, true);
    let alpha = params.number("alpha", 0.0..=0.2, 0.0);
    let beta = params.number("beta", 0.0..=100.0, 40.0);
    let setup =
        ContentAttention { image: input.picture.tensor(), query: input.pixel, alpha: alpha.value, beta: beta.value };
    let experiment = use_experiment(&props.worker, setup);
    let figure = experiment.latest.map(|result| draw(&result, &input, props.width));
    let sliders = controls([alpha.slider(t!("by-position"), 0.005), beta.slider(t!("by-colour"), 1.0)]);
    props.render(&params, experiment.status, html! { <>{ controls([input.picker]) }{ sliders }</> }, figure)
}
