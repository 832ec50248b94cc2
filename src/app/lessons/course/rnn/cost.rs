//! The `cost` step: the time and memory that one more token takes, measured on the reader's device.

use yew::prelude::*;

use crate::app::lessons::framework::{StepFigure, StepProps};
use crate::app::lessons::widgets::measurement_note;
use crate::experiments::rnn::{DecodingCost, TokenCost};
use crate::t;
use crate::ui::hooks::use_experiment;
use crate::ui::views::plot::{Axis, Plot, Series};
use crate::ui::views::text::with_thousands;
use crate::ui::views::tiles::{controls, row, tile};

/// Plots a cost against the context's length. `measure` gives it for the KV cache, and then for the recurrent state.
fn cost_plot(costs: &[TokenCost], measure: fn(&TokenCost) -> [f64; 2], width: f32) -> Plot {
    let points = |method: usize| {
        DecodingCost::LENGTHS.iter().zip(costs).map(move |(&length, cost)| (length as f64, measure(cost)[method]))
    };
    Plot {
        size: [width, 220.0],
        x: Axis::Log(1.0, 4.0),
        y: Axis::log_around(costs.iter().flat_map(measure)),
        x_title: t!("context-length"),
        series: vec![Series::dots(t!("series-cache"), points(0)), Series::dots(t!("series-state"), points(1))],
        vertical_line: None,
    }
}

fn draw(costs: &[TokenCost], width: f32) -> StepFigure {
    let microseconds = cost_plot(costs, |cost| cost.milliseconds.map(|time| 1000.0 * time), width);
    let kilobytes = cost_plot(costs, |cost| cost.bytes.map(|bytes| bytes as f64 / 1000.0), width);
    let longest = costs.len() - 1;
    let [cache_time, state_time] = costs[longest].milliseconds;
    let [cache_bytes, state_bytes] = costs[longest].bytes;
    StepFigure::new([
        row([tile("time", t!("tile-time"), microseconds)]),
        row([tile("memory", t!("tile-memory"), kilobytes)]),
    ])
    .value("length", with_thousands(DecodingCost::LENGTHS[longest]))
    .value("slower", format!("{:.1}", cache_time / state_time))
    .value("larger", format!("{:.0}", cache_bytes as f64 / state_bytes as f64))
    .value("heads", DecodingCost::HEADS)
    .value("width", DecodingCost::D_HEAD)
}

#[component]
pub fn DecodingCosts(props: &StepProps) -> Html {
    let params = props.params();
    // Starting from the time makes each visit to the step a new measurement.
    let attempt = use_state(|| js_sys::Date::now() as u64);
    let experiment = use_experiment(&props.worker, DecodingCost { attempt: *attempt });
    let figure = experiment.latest.map(|costs| draw(&costs, props.width));
    let onclick = move |_| attempt.set(*attempt + 1);
    let measure_again =
        html! { <button class="primary" part="control measure" {onclick}>{ t!("measure-again") }</button> };
    let inputs = controls([measure_again, measurement_note(&experiment.status)]);
    props.render(&params, experiment.status, inputs, figure)
}
