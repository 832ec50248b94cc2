//! The `ranking` step: every query of a GAT ranks the keys alike, whereas each query of a GATv2 can favour its own.

use yew::prelude::*;

use crate::app::graph_page::ranking;
use crate::app::lessons::framework::{StepFigure, StepProps};
use crate::base::tensor::Tensor;
use crate::experiments::gat::RankingTraining;
use crate::t;
use crate::ui::hooks::{Status, use_experiment};
use crate::ui::views::player::Player;
use crate::ui::views::tiles::controls;

/// `weights` has GAT's `[queries, keys]`, and then GATv2's.
fn draw(weights: &[Tensor], width: f32) -> StepFigure {
    let queries = weights[0].rows();
    // Each is the number of different keys that come first for some query.
    let gat_top_keys = ranking::count_favourite_keys(&weights[0]);
    let gatv2_top_keys = ranking::count_favourite_keys(&weights[1]);
    let outcome = if gat_top_keys == 1 {
        "one"
    } else if gat_top_keys < queries {
        "some"
    } else {
        "all"
    };
    StepFigure::new([ranking::ranking_matrices(weights, width)])
        .outcome(outcome)
        .value("gat", gat_top_keys)
        .value("gatv2", gatv2_top_keys)
        .value("queries", queries)
}

#[component]
pub fn KeyRanking(props: &StepProps) -> Html {
    let params = props.params();
    let steps = params.number("steps", 0..=RankingTraining::STEPS, 0);
    let experiment = use_experiment(&props.worker, RankingTraining { steps: steps.value });
    let figure = experiment.latest.map(|result| draw(&result, props.width));
    let is_ready = experiment.status == Status::Ready;
    let player = html! { <Player label={t!("training-step")} position={steps} {is_ready} frame_milliseconds={30} /> };
    props.render(&params, experiment.status, controls([player]), figure)
}
