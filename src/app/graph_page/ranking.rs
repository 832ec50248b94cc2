//! GAT's static ranking beside GATv2's, as both train to have each query favour its own key.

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
use crate::ui::views::tiles::{row, share, tile};
use crate::ui::views::worker_status::notices;

/// How many different keys the queries favour.
pub fn favourites(weights: &Tensor) -> usize {
    (0..weights.rows()).map(|query| weights.largest_in(query)).collect::<BTreeSet<_>>().len()
}

pub fn matrices(both: &[Tensor], width: f32) -> Html {
    row(both.iter().zip([("gat", t!("mechanism-gat")), ("gatv2", t!("mechanism-gatv2"))]).map(
        |(weights, (part, name))| {
            let labels: Vec<_> = (0..weights.rows()).map(|index| index.to_string()).collect();
            let cell = ((share(width, 2) - Cells::label_room(&labels)) / labels.len() as f32).min(34.0);
            let cells = Cells::weights_up_to(weights.into(), 1.0, cell).rows(&labels).columns(&labels).with_values();
            let outlined = |cells: Cells, query: usize| {
                cells.outline("key", [query as f32, weights.largest_in(query) as f32], [1.0; 2])
            };
            tile(
                part,
                t!("tile-favourites", name = name, count = favourites(weights)),
                (0..labels.len()).fold(cells, outlined),
            )
        },
    ))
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
    let found = use_experiment(worker, RankingTraining { steps: steps.value });
    html! {
        <section class="panel rankings" data-source={t!("about-ranking", steps = steps.value)}>
            <div>
                <h2>{ t!("ranking-title") }</h2>
                <p>{ t!("ranking-task") }</p>
                <p>{ t!("ranking-why") }</p>
                <p class="note">{ t!("ranking-source") }</p>
                { notices(&params.problems()) }
                <Player label={t!("training-step")} dial={steps} is_ready={found.status == Status::Ready} milliseconds={30} />
            </div>
            <div ref={area}>{ found.latest.map(|trial| matrices(&trial, width)) }</div>
        </section>
    }
}
