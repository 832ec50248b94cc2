//! The `cost` step: a variant's time against the length, measured here and now.

use yew::prelude::*;

use super::name;
use crate::app::lessons::step::{Shown, StepProps};
use crate::experiments::variants::{Variant, VariantTiming};
use crate::state::Named;
use crate::t;
use crate::ui::hooks::{Status, use_noted_experiment};
use crate::ui::views::plot::{Axis, Plot, Series};
use crate::ui::views::text::{number, whole};
use crate::ui::views::tiles::{controls, row, tile};

#[component]
pub fn Race(props: &StepProps) -> Html {
    let params = props.params();
    let attempt = use_state(|| js_sys::Date::now() as u64);
    let (variant, racing) =
        (params.choice("variant", Variant::Sliding), |variant| (VariantTiming { variant, attempt: *attempt }, ()));
    let global = use_noted_experiment(&props.worker, Ok(Some(racing(Variant::Global))));
    // One after the other, so that neither's time holds the other's.
    let other =
        use_noted_experiment(&props.worker, Ok((global.status == Status::Ready).then(|| racing(variant.value))));
    let status = global.status.and(other.status);
    let shown = global.latest.map(|global| {
        let both: Vec<_> = [global].into_iter().chain(other.latest).collect();
        let series = both.iter().map(|times| {
            Series::dots(
                name(times.setup.variant),
                VariantTiming::LENGTHS.iter().map(|&n| n as f64).zip(times.iter().copied()),
            )
        });
        let y = Axis::log_around(both.iter().flat_map(|times| times.iter().copied()));
        let plot = Plot {
            size: [props.width.min(620.0), 300.0],
            x: Axis::Log(1.7, 3.4),
            y,
            x_title: t!("tokens-n"),
            series: series.collect(),
            rule: None,
        };
        let shown = Shown::new([row([tile("time", t!("variant-time"), plot)])]);
        let [global, other] = &both[..] else { return shown };
        let last = global.len().min(other.len()) - 1;
        shown
            .value("length", whole(VariantTiming::LENGTHS[last]))
            .value("global", number(global[last]))
            .value("variant", number(other[last]))
            .value("name", name(other.setup.variant))
    });
    let menu =
        variant.menu(t!("variant"), Variant::NAMES.iter().map(|&(variant, _)| (variant, name(variant))).collect());
    let again = html! { <button onclick={move |_| attempt.set(*attempt + 1)}>{ t!("measure-again") }</button> };
    let note = html! { <p class="note" role="status">{ if status == Status::Loading { t!("measuring") } else { t!("measured-note") } }</p> };
    props.show(&params, status, controls([menu, again, note]), shown)
}
