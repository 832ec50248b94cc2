//! The `train` step: nine heads' centres, from a random start.

use yew::prelude::*;

use super::tiles::{dot, numbered_dot};
use crate::app::lessons::picture::use_source;
use crate::app::lessons::step::{Shown, StepProps};
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::experiments::cnn::{CentreTraining, CentreTrainingResult};
use crate::state::{change, reset};
use crate::t;
use crate::ui::hooks::{Status, use_experiment};
use crate::ui::views::cells::Cells;
use crate::ui::views::player::Player;
use crate::ui::views::plot::{Axis, Plot, Series};
use crate::ui::views::text::number;
use crate::ui::views::tiles::{GAP, caption, controls, row, tile};

/// Pixels on each side of the query.
const REACH: usize = 2;

fn home(tap: usize) -> [f32; 2] {
    [tap / 3, tap % 3].map(|at| at as f32 - 1.0)
}

fn board(settled: &CentreTrainingResult, width: f32) -> Cells {
    let side = 2 * REACH + 1;
    let on_board = |offset: [f32; 2]| offset.map(|at| at + REACH as f32 + 0.5);
    let centres = &settled.trail[settled.trail.len() - 1];
    let spread = (2.0 * settled.alpha).sqrt().recip() as f32;
    let beneath = centres.iter().enumerate().map(|(tap, &centre)| {
        let points: String = settled.trail.iter().map(|centres| on_board(centres[tap])).map(|[y, x]| format!("{x:.3},{y:.3} ")).collect();
        html! { <g>{ dot("spread", on_board(centre), spread) }{ dot("home", on_board(home(tap)), 0.26) }<polyline class="trail" {points} /></g> }
    });
    let heads = centres.iter().enumerate().map(|(tap, &centre)| numbered_dot("head", on_board(centre), 0.17, tap));
    let lines: String = (1..side).map(|at| format!("M{at} 0v{side}M0 {at}h{side}")).collect();
    Cells::weights(MaskedMatrix::from_fn(side, side, |_, _| Some(0.0)), width / side as f32)
        .mark(html! { <path class="lattice" d={lines} /> })
        .cursor("query", [REACH; 2])
        .mark(beneath.collect())
        .mark(heads.collect())
}

#[component]
pub fn Train(props: &StepProps) -> Html {
    let params = props.params();
    let source = use_source(&params, false);
    let steps = params.number("steps", 0..=CentreTraining::STEPS, 0);
    let seed = params.parsed("seed", || 1_u64).value;
    let found = use_experiment(
        &props.worker,
        CentreTraining { image: source.picture.cropped(CentreTraining::SIDE).tensor(), seed, steps: steps.value },
    );

    let shown = found.latest.map(|settled| {
        let side = props.width.min(360.0);
        let misses = settled.trail[settled.losses.len()]
            .iter()
            .enumerate()
            .map(|(tap, at)| (at[0] - home(tap)[0]).hypot(at[1] - home(tap)[1]));
        let miss = number(misses.fold(0.0, f32::max).into());
        let losses = Series::line(
            String::new(),
            (0..).zip(&settled.losses).map(|(step, &loss)| (f64::from(step), f64::from(loss))),
        );
        let size = if props.is_narrow() { [props.width, 180.0] } else { [props.width - side - GAP, side] };
        let plot = Plot {
            size,
            x: Axis::Linear(0.0, CentreTraining::STEPS as f64),
            y: Axis::Log(-7.0, 1.0),
            x_title: t!("training-step"),
            series: vec![losses],
            rule: None,
        };
        Shown::new([
            row([tile("heads key", t!("tile-settling"), board(&settled, side)), tile("curve", t!("tile-loss"), plot)]),
            caption(
                t!(
                    "caption-settling",
                    steps = settled.losses.len(),
                    alpha = format!("{:.2}", settled.alpha),
                    miss = &miss
                )
                .into(),
            ),
        ])
        .value("miss", miss)
    });
    let restart = html! { <button onclick={params.patching(vec![change("seed", seed.wrapping_add(1)), reset("steps")])}>{ t!("new-start") }</button> };
    let player = html! { <Player label={t!("training-step")} dial={steps} is_ready={found.status == Status::Ready} milliseconds={16} stride={2} /> };
    props.show(&params, found.status, html! { <>{ controls([source.picker, restart]) }{ player }</> }, shown)
}
