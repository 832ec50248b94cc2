//! GAT beside GATv2, as both train to have each query favour its own key.
//!
//! GAT's attention is static: every query ranks the keys in the same order. GATv2's is dynamic, so it can succeed.

use std::collections::BTreeSet;
use std::rc::Rc;

use yew::prelude::*;

use crate::base::tensor::Tensor;
use crate::experiments::gat::RankingTraining;
use crate::state::{Settings, SettingsPatch};
use crate::t;
use crate::ui::hooks::{Status, WorkerContext, use_experiment, use_size};
use crate::ui::views::cells::Cells;
use crate::ui::views::params::Params;
use crate::ui::views::player::Player;
use crate::ui::views::tiles::{row, tile, tile_width};
use crate::ui::views::worker_status::notices;

/// In CSS pixels.
const MAX_CELL_SIDE: f32 = 34.0;

/// How many different keys are some query's strongest, in `[queries, keys]` weights.
pub fn count_favourite_keys(weights: &Tensor) -> usize {
    (0..weights.rows()).map(|query| weights.argmax(query)).collect::<BTreeSet<_>>().len()
}

/// One mechanism's weights, with each query's strongest key outlined.
fn matrix_tile(part: &'static str, name: String, weights: &Tensor, width: f32) -> Html {
    let labels: Vec<_> = (0..weights.rows()).map(|index| index.to_string()).collect();
    let cell_side = ((width - Cells::label_width(&labels)) / labels.len() as f32).min(MAX_CELL_SIDE);
    let mut cells =
        Cells::weights_up_to(weights.into(), 1.0, cell_side).row_labels(&labels).column_labels(&labels).with_values();
    for query in 0..weights.rows() {
        cells = cells.outline("key", [query as f32, weights.argmax(query) as f32], [1.0; 2]);
    }
    tile(part, t!("tile-favourites", name = name, count = count_favourite_keys(weights)), cells)
}

/// Draws two matrices side by side. `weights` holds GAT's, and then GATv2's.
pub fn ranking_matrices(weights: &[Tensor], width: f32) -> Html {
    let mechanisms = [("gat", t!("mechanism-gat")), ("gatv2", t!("mechanism-gatv2"))];
    let tile_width = tile_width(width, 2);
    row(weights.iter().zip(mechanisms).map(|(weights, (part, name))| matrix_tile(part, name, weights, tile_width)))
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub settings: Rc<Settings>,
    pub on_patch: Callback<SettingsPatch>,
    pub worker: WorkerContext,
}

#[component]
pub fn Rankings(Props { settings, on_patch, worker }: &Props) -> Html {
    let params = Params::new(settings, on_patch);
    let area = use_node_ref();
    let steps = params.number("ranking-steps", 0..=RankingTraining::STEPS, RankingTraining::STEPS);
    let width = use_size(&area).width;
    let training = use_experiment(worker, RankingTraining { steps: steps.value });
    let is_ready = training.status == Status::Ready;
    html! {
        <section class="panel rankings" part="panel ranking" data-source={t!("about-ranking", steps = steps.value)}>
            <div>
                <h2>{ t!("ranking-title") }</h2>
                <p>{ t!("ranking-task") }</p>
                <p>{ t!("ranking-why") }</p>
                <p class="note">{ t!("ranking-source") }</p>
                { notices(&params.notices()) }
                <Player label={t!("training-step")} position={steps} {is_ready} frame_milliseconds={30} />
            </div>
            <div ref={area}>{ training.latest.map(|weights| ranking_matrices(&weights, width)) }</div>
        </section>
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_that_several_queries_favour_counts_once() {
        let weights = Tensor::new([3, 3], vec![0.1, 0.2, 0.7, 0.5, 0.3, 0.2, 0.0, 0.4, 0.6]);
        assert_eq!(count_favourite_keys(&weights), 2);
    }
}
