//! The `cost` step: time and memory against length, measured here and now.

use yew::prelude::*;

use crate::app::lessons::step::{Shown, StepProps};
use crate::experiments::rnn::{DecodingCost, TokenCost};
use crate::t;
use crate::ui::hooks::{Status, use_experiment};
use crate::ui::views::plot::{Axis, Plot, Series};
use crate::ui::views::text::whole;
use crate::ui::views::tiles::{controls, row, tile};

#[component]
pub fn Costs(props: &StepProps) -> Html {
    let params = props.params();
    let attempt = use_state(|| js_sys::Date::now() as u64);
    let found = use_experiment(&props.worker, DecodingCost { attempt: *attempt });
    let shown = found.latest.map(|costs| {
        let plot = |measure: fn(&TokenCost) -> [f64; 2]| {
            let points = |side: usize| {
                DecodingCost::LENGTHS
                    .iter()
                    .zip(costs.iter())
                    .map(move |(&length, cost)| (length as f64, measure(cost)[side]))
            };
            let series = vec![Series::dots(t!("series-cache"), points(0)), Series::dots(t!("series-state"), points(1))];
            let y = Axis::log_around(costs.iter().flat_map(measure));
            Plot {
                size: [props.width, 220.0],
                x: Axis::Log(1.0, 4.0),
                y,
                x_title: t!("context-length"),
                series,
                rule: None,
            }
        };
        let last = &costs[costs.len() - 1];
        let length = DecodingCost::LENGTHS[costs.len() - 1];
        Shown::new([
            row([tile("time", t!("tile-time"), plot(|cost| cost.milliseconds.map(|time| 1000.0 * time)))]),
            row([tile("memory", t!("tile-memory"), plot(|cost| cost.bytes.map(|bytes| bytes as f64 / 1000.0)))]),
        ])
        .value("length", whole(length))
        .value("slower", format!("{:.1}", last.milliseconds[0] / last.milliseconds[1]))
        .value("larger", format!("{:.0}", last.bytes[0] as f64 / last.bytes[1] as f64))
        .value("heads", DecodingCost::HEADS)
        .value("width", DecodingCost::WIDTH)
    });
    let again =
        html! { <button class="primary" onclick={move |_| attempt.set(*attempt + 1)}>{ t!("measure-again") }</button> };
    let note = html! { <p class="note" role="status">{ if found.status == Status::Loading { t!("measuring") } else { t!("measured-note") } }</p> };
    props.show(&params, found.status, controls([again, note]), shown)
}
