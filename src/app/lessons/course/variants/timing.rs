//! The `cost` step: a variant's time against the sequence length, measured on the reader's device.

use yew::prelude::*;

use super::settings::variant_title;
use crate::app::lessons::framework::{StepFigure, StepProps};
use crate::app::lessons::widgets::measurement_note;
use crate::experiments::variants::{Variant, VariantTiming};
use crate::state::Named;
use crate::t;
use crate::ui::hooks::{ExperimentResult, Status, use_experiment, use_experiment_with_note};
use crate::ui::views::plot::{Axis, Plot, Series};
use crate::ui::views::text::{number, with_thousands};
use crate::ui::views::tiles::{controls, row, tile};

/// The milliseconds at each length that has been measured so far.
type Timings = ExperimentResult<VariantTiming>;

/// `baseline` is global attention's times, and `variant` the selected variant's, once it has some.
fn draw(baseline: &Timings, variant: Option<&Timings>, width: f32) -> StepFigure {
    let mut measured = vec![baseline];
    measured.extend(variant);
    let series = measured.iter().map(|times| {
        let lengths = VariantTiming::LENGTHS.iter().map(|&length| length as f64);
        Series::dots(variant_title(times.setup.variant), lengths.zip(times.iter().copied()))
    });
    let plot = Plot {
        size: [width.min(620.0), 300.0],
        x: Axis::Log(1.7, 3.4),
        y: Axis::log_around(measured.iter().flat_map(|times| times.iter().copied())),
        x_title: t!("tokens-n"),
        series: series.collect(),
        vertical_line: None,
    };
    let figure = StepFigure::new([row([tile("time", t!("variant-time"), plot)])]);
    let Some(variant) = variant else { return figure };
    let last_shared = baseline.len().min(variant.len()) - 1;
    figure
        .value("length", with_thousands(VariantTiming::LENGTHS[last_shared]))
        .value("global", number(baseline[last_shared]))
        .value("variant", number(variant[last_shared]))
        .value("name", variant_title(variant.setup.variant))
}

#[component]
pub fn Timing(props: &StepProps) -> Html {
    let params = props.params();
    let attempt = use_state(|| js_sys::Date::now() as u64);
    let variant = params.choice("variant", Variant::Sliding);
    let baseline = use_experiment(&props.worker, VariantTiming { variant: Variant::Global, attempt: *attempt });
    // The second measurement waits for the first, so that neither's time includes the other's work.
    let is_baseline_done = baseline.status == Status::Ready;
    let request = is_baseline_done.then_some((VariantTiming { variant: variant.value, attempt: *attempt }, ()));
    let selected = use_experiment_with_note(&props.worker, Ok(request));
    let status = baseline.status.and(selected.status);
    let figure = baseline.latest.map(|baseline| draw(&baseline, selected.latest.as_deref(), props.width));

    let choices = Variant::NAMES.iter().map(|&(variant, _)| (variant, variant_title(variant))).collect();
    let onclick = move |_| attempt.set(*attempt + 1);
    let again = html! { <button part="control measure" {onclick}>{ t!("measure-again") }</button> };
    let inputs = controls([variant.menu(t!("variant"), choices), again, measurement_note(&status)]);
    props.render(&params, status, inputs, figure)
}
