//! The `sinusoids` step: the table of sinusoidal position encodings, and the dot products between its rows.

use yew::prelude::*;

use crate::app::lessons::framework::{StepFigure, StepProps};
use crate::base::tensor::Tensor;
use crate::experiments::average::SingleHead;
use crate::experiments::words::{Qkv, sinusoid};
use crate::t;
use crate::ui::hooks::{ExperimentResult, use_experiment};
use crate::ui::views::cells::{Cells, PointedCell};
use crate::ui::views::params::RangeParam;
use crate::ui::views::plot::{Axis, Plot, Series};
use crate::ui::views::text::number;
use crate::ui::views::tiles::{controls, row, tile};

const POSITIONS: usize = 48;
const D_MODEL: usize = 64;

fn draw(result: &ExperimentResult<SingleHead>, selected: &RangeParam<usize>, width: f32) -> StepFigure {
    let position = selected.value;
    let dot_products = result.scores.slice(position);
    let on_point = selected.set.reform(|PointedCell { cell: [row, _], .. }| row);
    let table = Cells::signed(&result.setup.inputs.q, 1.0, 5.0)
        .cell_width(width / D_MODEL as f32)
        .mark_row_ends(position)
        .with_legend()
        .on_point(t!("hint-position"), on_point);
    let points = (0..).map(f64::from).zip(dot_products.iter().map(|&dot| dot.into()));
    let plot = Plot {
        size: [width, 170.0],
        x: Axis::Linear(0.0, (POSITIONS - 1) as f64),
        y: Axis::Linear(10.0, 34.0),
        x_title: t!("position-other"),
        series: vec![Series::line(String::new(), points)],
        vertical_line: Some(position as f64),
    };
    let neighbour = if position + 1 < POSITIONS { position + 1 } else { position - 1 };
    StepFigure::new([
        row([tile("table", t!("position-table"), table)]),
        row([tile("curve", t!("position-dots"), plot)]),
    ])
    .value("position", position)
    .value("width", D_MODEL)
    .value("neighbour", number(dot_products[neighbour].into()))
}

#[component]
pub fn Sinusoids(props: &StepProps) -> Html {
    let params = props.params();
    let position = params.number("position", 0..=POSITIONS - 1, 12);
    let table = Tensor::from_fn(POSITIONS, D_MODEL, |position, dimension| sinusoid(position, dimension, D_MODEL));
    // With the table as both queries and keys, a head's unscaled scores are the dot products between its rows.
    let inputs = Qkv { q: table.clone(), k: table.clone(), v: table };
    let experiment = use_experiment(&props.worker, SingleHead { inputs, scale: 1.0, mask: None });
    let figure = experiment.latest.map(|result| draw(&result, &position, props.width.min(560.0)));
    props.render(&params, experiment.status, controls([position.slider(t!("position"), 1)]), figure)
}
