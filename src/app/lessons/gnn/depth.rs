//! The `depth` step: which nodes reach the chosen one through some layers.

use std::rc::Rc;

use yew::prelude::*;

use super::toy::{looks, use_toy};
use crate::app::lessons::step::{Shown, StepProps};
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::experiments::gnn::ReceptiveField;
use crate::state::change;
use crate::t;
use crate::ui::hooks::{Size, Status, use_latest, use_noted_experiment};
use crate::ui::views::cells::{Cells, PointedCell};
use crate::ui::views::network::{Network, NodeFill};
use crate::ui::views::player::Player;
use crate::ui::views::tiles::{row, tile};

#[component]
pub fn Depth(props: &StepProps) -> Html {
    let params = props.params();
    let toy = use_toy(&params);
    let depth = params.number("layers", 0..=6, 1);
    let wanted =
        toy.graph.clone().map(|graph| Some((ReceptiveField { edges: graph.edges(), depth: depth.value }, graph)));
    let found = use_noted_experiment(&props.worker, wanted);
    let current = found.latest.filter(|trial| toy.graph.as_ref() == Ok(&trial.note));
    let (drawn, _) = use_latest(current.map(|trial| (trial, toy.places.clone(), toy.selected)));

    let shown = drawn.map(|(trial, places, node)| {
        let shares = trial.slice(node);
        let size = Size { width: props.width, height: if props.is_narrow() { 200.0 } else { 250.0 } };
        let (names, count): (Vec<_>, _) = (trial.note.nodes.iter().map(|node| node.name.clone()).collect(), shares.len());
        let looks = looks(&trial.note, |other| if shares[other] > 0.0 { NodeFill::Lit } else { NodeFill::Plain });
        let network = html! {
            <Network {places} {looks} edges={Rc::new(trial.setup.edges.clone())} frame={toy.frame(size)} {size} selected={node}
                largest_radius={16.0} is_movable=true on_gesture={&toy.editor.on_gesture} />
        };
        let reached = MaskedMatrix::from_fn(count, count, |row, column| Some(trial.slice(row)[column]).filter(|&share| share > 0.0));
        let on_point = params.on_patch.reform(|pointed: PointedCell| vec![change("node", pointed.cell[0])]);
        let matrix = Cells::weights(reached, (245.0 / count as f32).min(28.0)).rows(&names).columns(&names).row(node).with_values();
        Shown::new([row([tile("graph field", t!("tile-field"), network)]), row([tile("matrix", t!("tile-influence"), matrix.on_point(t!("hint-node"), on_point))])])
            .value("node", &names[node])
            .value("layers", trial.setup.depth)
            .value("reached", shares.iter().filter(|&&share| share > 0.0).count())
            .value("nodes", count)
    });
    let player = html! { <Player label={t!("layers")} dial={depth} is_ready={found.status == Status::Ready} milliseconds={900} /> };
    props.show(&params, found.status, html! { <>{ player }{ toy.editor.toolbar }</> }, shown)
}
