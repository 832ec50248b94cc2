//! The steps that compute one convolution both directly and by attention: `kernel`, `heads`, `sharpen`, `stride` and
//! `break`.

use yew::prelude::*;

use super::faults::FaultControls;
use super::kernel::KernelInput;
use super::query_view::QueryView;
use super::setup::{EXACT_ALPHA, exact_construction, pixel_size};
use crate::app::lessons::framework::{StepFigure, StepProps};
use crate::app::lessons::widgets::{PictureInput, use_picture_input};
use crate::data::photos::PICTURE_SIDE;
use crate::experiments::cnn::{AlphaSweep, ConvolutionByAttention, off_target_weight};
use crate::ui::hooks::{ExperimentResult, Status, use_experiment, use_experiment_with_note};
use crate::ui::views::cells::Cells;
use crate::ui::views::plot::{Axis, Plot, Series};
use crate::ui::views::text::{number, scientific, weight};
use crate::ui::views::tiles::{GAP, caption, controls, row, tile, tile_width};
use crate::{rich, t};

/// The values of α at which the error is measured.
const SWEPT_ALPHAS: [f64; 13] = [0.0, 1.0, 2.0, 4.0, 6.0, 8.0, 10.0, 12.0, 14.0, 16.0, 20.0, 30.0, EXACT_ALPHA];

/// The part of the construction that a step is about.
#[derive(Clone, Copy, PartialEq)]
pub enum EquivalenceTopic {
    Kernel,
    Heads,
    Sharpness,
    Stride,
    Faults,
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub props: StepProps,
    pub topic: EquivalenceTopic,
}

#[component]
pub fn Equivalence(&Props { ref props, topic }: &Props) -> Html {
    let params = props.params();
    let can_draw = matches!(topic, EquivalenceTopic::Kernel | EquivalenceTopic::Heads | EquivalenceTopic::Stride);
    let input = use_picture_input(&params, can_draw);
    let kernel = KernelInput::read(&params);
    let has_sweep = topic == EquivalenceTopic::Sharpness;

    let mut setup = exact_construction(input.picture.tensor(), kernel.taps.clone());
    let mut sliders = Vec::new();
    let mut fault_controls = None;
    match topic {
        EquivalenceTopic::Kernel => {}
        EquivalenceTopic::Heads | EquivalenceTopic::Sharpness => {
            let alpha = params.number("alpha", 0.0..=EXACT_ALPHA, if has_sweep { 1.0 } else { EXACT_ALPHA });
            setup.alpha = alpha.value;
            sliders.push(alpha.slider(t!("alpha"), 0.1));
        }
        EquivalenceTopic::Stride => {
            let stride = params.number("stride", 1..=4, 2);
            let dilation = params.number("dilation", 1..=4, 2);
            let padding = params.number("padding", 0..=8, dilation.value * setup.padding);
            setup.stride = stride.value;
            setup.dilation = dilation.value;
            setup.padding = padding.value;
            sliders.push(stride.slider(t!("stride"), 1));
            sliders.push(dilation.slider(t!("dilation"), 1));
            sliders.push(padding.slider(t!("padding"), 1));
        }
        EquivalenceTopic::Faults => {
            let controls = FaultControls::read(&params, kernel.taps.rows());
            setup.faults = controls.faults.clone();
            fault_controls = Some(controls);
        }
    }

    let experiment = use_experiment(&props.worker, setup.clone());
    // The sweep's own α is fixed, so that moving the slider does not start it again.
    let sweep_request = has_sweep.then(|| {
        (AlphaSweep { setup: ConvolutionByAttention { alpha: 0.0, ..setup }, alphas: SWEPT_ALPHAS.to_vec() }, ())
    });
    let sweep = use_experiment_with_note(&props.worker, Ok(sweep_request));
    let figure = experiment.latest.as_ref().and_then(|result| {
        let view = QueryView::new(result, input.pixel);
        Some(match topic {
            EquivalenceTopic::Kernel => draw_kernel(props, &view, &input, &kernel),
            EquivalenceTopic::Heads => draw_heads(props, &view, &input, &kernel),
            EquivalenceTopic::Sharpness => draw_sharpness(props, &view, sweep.latest.as_deref()),
            EquivalenceTopic::Stride => draw_stride(props, &view, &input),
            EquivalenceTopic::Faults => fault_controls?.figure(&view, props.width),
        })
    });
    let status = experiment.status.and(if has_sweep { sweep.status } else { Status::Ready });
    let inputs = html! { <>{ controls([input.picker, kernel.picker]) }{ controls(sliders) }</> };
    props.render(&params, status, inputs, figure)
}

fn image_tile(view: &QueryView, input: &PictureInput, cell: f32) -> Html {
    tile("image query", t!("tile-image"), input.make_draggable(view.image(cell)))
}

/// The convolution alone, with the window and the kernel that give the query's output.
fn draw_kernel(props: &StepProps, view: &QueryView, input: &PictureInput, kernel: &KernelInput) -> StepFigure {
    let cell = pixel_size(props.width, 2, 6.0);
    let size = view.kernel_size();
    let output = &view.result.by_sliding;
    let [query_row, query_column] = view.query;
    let level = |channel: usize| number(output.slice(channel)[query_row * output.columns() + query_column].into());
    let window_width = tile_width(props.width, 2).min(if size == 3 { 140.0 } else { 170.0 });
    let window = Cells::picture(view.neighbourhood(size / 2), window_width / size as f32);
    StepFigure::new([
        row([image_tile(view, input, cell), view.convolution_tile(cell)]),
        row([
            tile("window key", t!("tile-window"), window.cursor("query", [size / 2; 2])),
            tile("kernel value", t!("tile-kernel"), kernel.editor.clone()),
        ]),
        caption(rich!("caption-window", red = level(0), green = level(1), blue = level(2))),
    ])
    .value("taps", size * size)
}

/// The attention pattern of each tap's head, with both outputs.
fn draw_heads(props: &StepProps, view: &QueryView, input: &PictureInput, kernel: &KernelInput) -> StepFigure {
    let size = view.kernel_size();
    let cell = pixel_size(props.width, 2, 5.5);
    let grid_width = if props.is_narrow() { props.width.min(300.0) } else { cell * PICTURE_SIDE as f32 };
    let pattern_width = grid_width / size as f32 - 4.0;
    let patterns = view.result.heads.iter().map(|head| Html::from(view.head_pattern(head, 2, pattern_width)));
    let patterns = html! { <div class="square" data-size={size.to_string()}>{ for patterns }</div> };

    let image = image_tile(view, input, cell);
    let patterns = tile("heads key", t!("tile-head-patterns"), patterns);
    let editor = tile("kernel value", t!("tile-kernel"), kernel.editor.clone());
    let output_cell = pixel_size(props.width, 2, 3.0);
    let convolution = view.convolution_tile(output_cell);
    let attention = view.attention_tile(output_cell);
    let parts = if props.is_narrow() {
        vec![row([image, editor]), row([patterns]), row([convolution, attention]), view.verdict()]
    } else {
        vec![row([image, patterns]), row([editor, convolution, attention]), view.verdict()]
    };
    let first_head = &view.result.heads[0];
    let weight_on_target = view.weight_at(first_head, first_head.centre.map(|offset| offset as isize));
    StepFigure::new(parts).value("heads", size * size).value("weight", weight(weight_on_target))
}

/// A bound on the error: the weight that leaks from a head's target, times the range of the pixels (padding
/// included), times the sum of the taps' magnitudes.
fn error_bound(setup: &ConvolutionByAttention, alpha: f64) -> f64 {
    let tap_magnitudes: f32 = setup.kernel.data().iter().map(|tap| tap.abs()).sum();
    off_target_weight(alpha) * f64::from(setup.image.largest_magnitude() * tap_magnitudes)
}

/// The measured error and its bound, against α.
fn error_series(sweep: &ExperimentResult<AlphaSweep>) -> Vec<Series> {
    let errors = sweep.iter().map(|agreement| f64::from(agreement.difference));
    let measured = sweep.setup.alphas.iter().copied().zip(errors);
    let alphas = (0..=92).map(|halves| f64::from(halves) / 2.0);
    let bound = alphas.map(|alpha| (alpha, error_bound(&sweep.setup.setup, alpha))).filter(|&(_, error)| error > 1e-9);
    vec![Series::dots(t!("series-measured"), measured), Series::line(t!("series-predicted"), bound)]
}

/// The two outputs and their difference, which shrinks as α grows.
fn draw_sharpness(props: &StepProps, view: &QueryView, sweep: Option<&ExperimentResult<AlphaSweep>>) -> StepFigure {
    const PATTERN_WIDTH: f32 = 150.0;
    let alpha = view.result.setup.alpha;
    let cell = pixel_size(props.width, 3, 4.5);
    let plot_width = if props.is_narrow() { props.width } else { props.width - PATTERN_WIDTH - 2.0 * GAP };
    let plot = Plot {
        size: [plot_width, 190.0],
        x: Axis::Linear(0.0, EXACT_ALPHA),
        y: Axis::Log(-9.0, 1.0),
        x_title: t!("alpha"),
        series: sweep.map(error_series).unwrap_or_default(),
        vertical_line: Some(alpha),
    };
    let pattern = view.head_pattern(&view.result.heads[0], 3, PATTERN_WIDTH);
    StepFigure::new([
        row([view.convolution_tile(cell), view.attention_tile(cell), view.difference_tile(cell)]),
        row([tile("curve", t!("tile-error"), plot), tile("heads key", t!("tile-head-pattern"), pattern)]),
        view.verdict(),
    ])
    .value("alpha", alpha)
    .value("leak", scientific(off_target_weight(alpha)))
}

/// The image above the two outputs, whose size depends on the stride, dilation and padding.
fn draw_stride(props: &StepProps, view: &QueryView, input: &PictureInput) -> StepFigure {
    let output_side = view.result.by_sliding.columns();
    let image = view.image(pixel_size(props.width, 1, 5.5));
    let output_cell = tile_width(props.width, 2).min(170.0) / output_side as f32;
    StepFigure::new([
        row([tile("image query key", t!("tile-image"), input.make_draggable(image))]),
        row([view.convolution_tile(output_cell), view.attention_tile(output_cell)]),
        view.verdict(),
    ])
    .value("side", output_side)
    .value("stride", view.result.setup.stride)
    .value("dilation", view.result.setup.dilation)
}
