//! The `scale` step: why scores are divided by `√d`.

use yew::prelude::*;

use crate::app::lessons::step::{Shown, StepProps};
use crate::experiments::average::{ScoreScaling, ScoreScalingResult};
use crate::t;
use crate::ui::hooks::use_experiment;
use crate::ui::views::cells::Cells;
use crate::ui::views::plot::{Axis, Plot, Series};
use crate::ui::views::text::weight;
use crate::ui::views::tiles::{controls, row, tile};

#[component]
pub fn Width(props: &StepProps) -> Html {
    let params = props.params();
    let (width, slider) = params.among("width", t!("width-d"), &ScoreScaling::WIDTHS, 64);
    let scaled = params.switch("scaled", false);
    let both = [
        use_experiment(&props.worker, ScoreScaling { is_scaled: false }),
        use_experiment(&props.worker, ScoreScaling { is_scaled: true }),
    ];
    let [plain, divided] = both;
    let shown = plain.latest.zip(divided.latest).map(|(plain, divided)| {
        let chosen = &(if scaled.value { &divided } else { &plain })
            [ScoreScaling::WIDTHS.partition_point(|&other| other < width)];
        let series = |name: String, all: &[ScoreScalingResult]| {
            Series::dots(
                name,
                ScoreScaling::WIDTHS.iter().zip(all).map(|(&width, found)| (width as f64, found.peak.into())),
            )
        };
        let plot = Plot {
            size: [props.width.min(560.0), 210.0],
            x: Axis::Log(0.0, 3.0),
            y: Axis::Linear(0.0, 1.0),
            x_title: t!("width-d"),
            series: vec![series(t!("width-plain"), &plain), series(t!("width-scaled"), &divided)],
            rule: Some(width as f64),
        };
        let weights = Cells::weights_up_to(
            chosen.weights.clone(),
            1.0,
            (props.width / ScoreScaling::KEYS as f32).min(32.0).floor(),
        )
        .with_values()
        .with_legend();
        Shown::new([row([tile("weights", t!("width-weights"), weights)]), row([tile("curve", t!("width-peak"), plot)])])
            .value("width", width)
            .value("deviation", format!("{:.1}", chosen.deviation))
            .value("peak", weight(chosen.peak))
    });
    props.show(
        &params,
        plain.status.and(divided.status),
        controls([slider, scaled.checkbox(t!("width-scaled"))]),
        shown,
    )
}
