//! The `limits` step: a head that looks by colour, which no convolution can do.

use yew::prelude::*;

use super::tiles::pixel_size;
use crate::app::lessons::picture::use_source;
use crate::app::lessons::step::{Shown, StepProps};
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::experiments::cnn::ContentAttention;
use crate::t;
use crate::ui::hooks::use_experiment;
use crate::ui::views::cells::Cells;
use crate::ui::views::tiles::{caption, controls, row, tile};

#[component]
pub fn Content(props: &StepProps) -> Html {
    let params = props.params();
    let source = use_source(&params, true);
    let alpha = params.number("alpha", 0.0..=0.2, 0.0);
    let beta = params.number("beta", 0.0..=100.0, 40.0);
    let found = use_experiment(
        &props.worker,
        ContentAttention { image: source.picture.tensor(), query: source.pixel, alpha: alpha.value, beta: beta.value },
    );
    let shown = found.latest.map(|trial| {
        let cell = pixel_size(props.width, 2, 7.0);
        let query = trial.setup.query;
        let spread = trial.data().iter().map(|weight| weight * weight).sum::<f32>().recip().round() as usize;
        Shown::new([
            row([
                tile(
                    "image query",
                    t!("tile-image"),
                    source.handled(Cells::picture(trial.setup.image.clone(), cell).cursor("query", query)),
                ),
                tile(
                    "attention weights",
                    t!("tile-one-query"),
                    Cells::weights(MaskedMatrix::from(&**trial), cell).cursor("query", query).with_legend(),
                ),
            ]),
            caption(t!("caption-content", count = spread).into()),
        ])
    });
    let dials = controls([alpha.slider(t!("by-position"), 0.005), beta.slider(t!("by-colour"), 1.0)]);
    props.show(&params, found.status, html! { <>{ controls([source.picker]) }{ dials }</> }, shown)
}
