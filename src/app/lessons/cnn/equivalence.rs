//! The steps that run one convolution both ways: `kernel`, `heads`, `sharpen`, `stride` and `break`.

use yew::prelude::*;

use super::faults::Breaker;
use super::kernel::Kernel;
use super::tiles::{SHARP, View, exact, pixel_size};
use crate::app::lessons::picture::{Source, use_source};
use crate::app::lessons::step::{Shown, StepProps};
use crate::data::photos::SIDE;
use crate::experiments::cnn::{AlphaSweep, ConvolutionByAttention, leak};
use crate::ui::hooks::{ExperimentResult, Status, use_experiment, use_noted_experiment};
use crate::ui::views::cells::Cells;
use crate::ui::views::plot::{Axis, Plot, Series};
use crate::ui::views::text::{number, scientific, weight};
use crate::ui::views::tiles::{GAP, caption, controls, row, share, tile};
use crate::{rich, t};

const SWEEP: [f64; 13] = [0.0, 1.0, 2.0, 4.0, 6.0, 8.0, 10.0, 12.0, 14.0, 16.0, 20.0, 30.0, SHARP];

#[component]
pub fn Equivalence(props: &StepProps) -> Html {
    let params = props.params();
    let id = props.id();
    let source = use_source(&params, matches!(id, "kernel" | "heads" | "stride"));
    let kernel = Kernel::read(&params);
    let mut setup = exact(source.picture.tensor(), kernel.taps.clone());
    let mut dials = Vec::new();
    let breaker = (id == "break").then(|| Breaker::read(&params, kernel.taps.rows()));
    if matches!(id, "heads" | "sharpen") {
        let alpha = params.number("alpha", 0.0..=SHARP, if id == "sharpen" { 1.0 } else { SHARP });
        setup.alpha = alpha.value;
        dials.push(alpha.slider(t!("alpha"), 0.1));
    } else if id == "stride" {
        let stride = params.number("stride", 1..=4, 2);
        let dilation = params.number("dilation", 1..=4, 2);
        let padding = params.number("padding", 0..=8, dilation.value * setup.padding);
        (setup.stride, setup.dilation, setup.padding) = (stride.value, dilation.value, padding.value);
        dials.extend([
            stride.slider(t!("stride"), 1),
            dilation.slider(t!("dilation"), 1),
            padding.slider(t!("padding"), 1),
        ]);
    } else if let Some(breaker) = &breaker {
        setup.faults = breaker.faults.clone();
    }

    let found = use_experiment(&props.worker, setup.clone());
    let sweep = (id == "sharpen")
        .then(|| (AlphaSweep { setup: ConvolutionByAttention { alpha: 0.0, ..setup }, alphas: SWEEP.to_vec() }, ()));
    let swept = use_noted_experiment(&props.worker, Ok(sweep));
    let shown = found.latest.as_ref().map(|trial| {
        let view = View::new(trial, source.pixel);
        match (id, &breaker) {
            (_, Some(breaker)) => breaker.figure(props, &view),
            ("heads", _) => heads(props, &view, &source, &kernel),
            ("sharpen", _) => sharpen(props, &view, swept.latest.as_deref()),
            ("stride", _) => stride(props, &view, &source),
            _ => slide(props, &view, &source, &kernel),
        }
    });
    let status = found.status.and(if id == "sharpen" { swept.status } else { Status::Ready });
    props.show(&params, status, html! { <>{ controls([source.picker, kernel.picker]) }{ controls(dials) }</> }, shown)
}

fn image_tile(view: &View, source: &Source, cell: f32) -> Html {
    tile("image query", t!("tile-image"), source.handled(view.image(cell)))
}

fn slide(props: &StepProps, view: &View, source: &Source, kernel: &Kernel) -> Shown {
    let cell = pixel_size(props.width, 2, 6.0);
    let size = view.size();
    let row_at = view.query[0];
    let column_at = view.query[1];
    let [red, green, blue] = [0, 1, 2]
        .map(|colour| number(view.trial.direct.slice(colour)[row_at * view.trial.direct.columns() + column_at].into()));
    let window = Cells::picture(
        view.surroundings(size / 2),
        share(props.width, 2).min(if size == 3 { 140.0 } else { 170.0 }) / size as f32,
    );
    Shown::new([
        row([image_tile(view, source, cell), view.convolution(cell)]),
        row([
            tile("window key", t!("tile-window"), window.cursor("query", [size / 2; 2])),
            tile("kernel value", t!("tile-kernel"), kernel.editor.clone()),
        ]),
        caption(rich!("caption-window", red = red, green = green, blue = blue)),
    ])
    .value("taps", size * size)
}

fn heads(props: &StepProps, view: &View, source: &Source, kernel: &Kernel) -> Shown {
    let size = view.size();
    let cell = pixel_size(props.width, 2, 5.5);
    let each = if props.is_narrow() { props.width.min(300.0) } else { cell * SIDE as f32 } / size as f32 - 4.0;
    let gazes = view.trial.heads.iter().map(|head| Html::from(view.gaze(head, 2, each)));
    let gazes = tile(
        "heads key",
        t!("tile-gazes"),
        html! { <div class="square" data-size={size.to_string()}>{ for gazes }</div> },
    );
    let editor = tile("kernel value", t!("tile-kernel"), kernel.editor.clone());
    let small = pixel_size(props.width, 2, 3.0);
    let first = &view.trial.heads[0];
    let parts = match props.is_narrow() {
        true => vec![
            row([image_tile(view, source, cell), editor]),
            row([gazes]),
            row([view.convolution(small), view.attention(small)]),
        ],
        false => vec![
            row([image_tile(view, source, cell), gazes]),
            row([editor, view.convolution(small), view.attention(small)]),
        ],
    };
    Shown::new(parts.into_iter().chain([view.verdict()]))
        .value("heads", size * size)
        .value("weight", weight(view.weight(first, first.centre.map(|at| at as isize))))
}

/// The bound on the error: leak × the range of the pixels, padding included × the sum of the taps' sizes.
fn predicted_error(setup: &ConvolutionByAttention, alpha: f64) -> f64 {
    let taps: f32 = setup.kernel.data().iter().map(|tap| tap.abs()).sum();
    leak(alpha) * f64::from(setup.image.largest_magnitude() * taps)
}

fn sharpen(props: &StepProps, view: &View, swept: Option<&ExperimentResult<AlphaSweep>>) -> Shown {
    let setup = &view.trial.setup;
    let cell = pixel_size(props.width, 3, 4.5);
    let gaze_width = 150.0;
    let series = swept.map_or(Vec::new(), |swept| {
        let measured =
            swept.setup.alphas.iter().zip(swept.iter()).map(|(&alpha, found)| (alpha, f64::from(found.difference)));
        let predicted =
            (0..=92).map(|step| f64::from(step) / 2.0).map(|alpha| (alpha, predicted_error(&swept.setup.setup, alpha)));
        vec![
            Series::dots(t!("series-measured"), measured),
            Series::line(t!("series-predicted"), predicted.filter(|&(_, error)| error > 1e-9)),
        ]
    });
    let width = if props.is_narrow() { props.width } else { props.width - gaze_width - 2.0 * GAP };
    let plot = Plot {
        size: [width, 190.0],
        x: Axis::Linear(0.0, SHARP),
        y: Axis::Log(-9.0, 1.0),
        x_title: t!("alpha"),
        series,
        rule: Some(setup.alpha),
    };
    let gaze = view.gaze(&view.trial.heads[0], 3, gaze_width);
    Shown::new([
        row([view.convolution(cell), view.attention(cell), view.difference(cell)]),
        row([tile("curve", t!("tile-error"), plot), tile("heads key", t!("tile-gaze"), gaze)]),
        view.verdict(),
    ])
    .value("alpha", setup.alpha)
    .value("leak", scientific(leak(setup.alpha)))
}

fn stride(props: &StepProps, view: &View, source: &Source) -> Shown {
    let side = view.trial.direct.columns();
    let cell = pixel_size(props.width, 1, 5.5);
    let output_cell = share(props.width, 2).min(170.0) / side as f32;
    Shown::new([
        row([tile("image query key", t!("tile-image"), source.handled(view.image(cell)))]),
        row([view.convolution(output_cell), view.attention(output_cell)]),
        view.verdict(),
    ])
    .value("side", side)
    .value("stride", view.trial.setup.stride)
    .value("dilation", view.trial.setup.dilation)
}
