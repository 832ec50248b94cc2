//! The `messages` and `weights` steps: one layer at one node, a message at a time.

use std::rc::Rc;

use yew::prelude::*;

use super::toy::{colour, features, looks, neighbours, use_toy};
use crate::app::lessons::step::{Shown, StepProps};
use crate::data::graph::Graph;
use crate::experiments::gnn::{Aggregation, MessagePassing};
use crate::state::Named;
use crate::t;
use crate::ui::hooks::{ExperimentResult, Size, use_latest, use_noted_experiment};
use crate::ui::views::network::{Network, NodeFill, css_colour};
use crate::ui::views::player::Player;
use crate::ui::views::text::weight;
use crate::ui::views::tiles::{controls, row, tile, verdict};

impl Named for Aggregation {
    const NAMES: &'static [(Self, &'static str)] =
        &[(Self::Sum, "sum"), (Self::Mean, "mean"), (Self::Attention, "attention")];
}

pub fn aggregation_names() -> Vec<(Aggregation, String)> {
    vec![
        (Aggregation::Sum, t!("aggregation-sum")),
        (Aggregation::Mean, t!("aggregation-mean")),
        (Aggregation::Attention, t!("aggregation-attention")),
    ]
}

pub fn swatch(colour: [f32; 3]) -> Html {
    let numbers = colour.map(|level| format!("{level:.2}")).join("  ");
    html! { <span class="swatch"><svg width="14" height="14" aria-hidden="true"><rect width="14" height="14" rx="4" fill={css_colour(colour)} /></svg>{ numbers }</span> }
}

/// What arrives at a node: its own term, and then each neighbour's.
struct Term {
    source: usize,
    weight: f32,
    message: [f32; 3],
    total: [f32; 3],
}

fn terms(trial: &ExperimentResult<MessagePassing, Rc<Graph>>, node: usize) -> Vec<Term> {
    let edges = &trial.setup.edges;
    let mut total = [0.0; 3];
    let sources =
        std::iter::once((node, 1.0)).chain(edges.arriving(node).map(|edge| (edges.source(edge), trial.weights[edge])));
    let term = |(source, weight): (usize, f32)| {
        let message = colour(&trial.projected, source).map(|level| weight * level);
        total = [0, 1, 2].map(|at| total[at] + message[at]);
        Term { source, weight, message, total }
    };
    sources.map(term).collect()
}

fn ledger(
    trial: &ExperimentResult<MessagePassing, Rc<Graph>>,
    terms: &[Term],
    arrived: usize,
    is_narrow: bool,
) -> Html {
    let rows = terms.iter().enumerate().map(|(index, term)| {
        let name = &trial.note.nodes[term.source].name;
        html! {
            <tr class={classes!((index > arrived).then_some("awaited"))} data-part={if index == 0 { "own" } else { "messages" }}>
                <th scope="row">{ if index == 0 { t!("ledger-own", name = name) } else { name.clone() } }</th>
                <td>{ (index > 0).then(|| weight(term.weight)) }</td>
                <td>{ swatch(term.message) }</td>
                if !is_narrow { <td>{ (index <= arrived).then(|| swatch(term.total)) }</td> }
            </tr>
        }
    });
    let is_done = arrived + 1 == terms.len();
    html! {
        <table class="ledger">
            <thead><tr>
                <th>{ t!("ledger-from") }</th><th>{ t!("ledger-weight") }</th><th>{ t!("ledger-message") }</th>
                if !is_narrow { <th>{ t!("ledger-total") }</th> }
            </tr></thead>
            <tbody>{ for rows }</tbody>
            <tfoot><tr class={classes!((!is_done).then_some("awaited"))} data-part="result">
                <th scope="row" colspan={if is_narrow { "2" } else { "3" }}>{ t!("ledger-result") }</th>
                <td>{ is_done.then(|| swatch(colour(&trial.output, terms[0].source))) }</td>
            </tr></tfoot>
        </table>
    }
}

#[component]
pub fn Messages(props: &StepProps) -> Html {
    let params = props.params();
    let is_plain = props.id() == "messages";
    let toy = use_toy(&params);
    let sharpness = params.number("sharpness", 0.0..=20.0, 6.0);
    let aggregation = params.choice("aggregation", if is_plain { Aggregation::Sum } else { Aggregation::Mean });
    let wanted = toy.graph.clone().map(|graph| {
        let setup = MessagePassing {
            edges: neighbours(&graph),
            features: features(&graph),
            aggregation: aggregation.value,
            sharpness: sharpness.value,
        };
        Some((setup, graph))
    });
    let found = use_noted_experiment(&props.worker, wanted);
    let current = found.latest.filter(|trial| toy.graph.as_ref() == Ok(&trial.note));
    let (drawn, _) = use_latest(current.map(|trial| (trial, toy.places.clone(), toy.selected)));

    let shown = drawn.map(|(trial, places, node)| {
        let terms = terms(&trial, node);
        let size = Size { width: props.width, height: if props.is_narrow() { 200.0 } else { 250.0 } };
        let arrived = params.index("arrived", terms.len(), if is_plain { 0 } else { terms.len() });
        let count = arrived.value;
        let latest = &terms[arrived.value];
        let tone = |other: usize| NodeFill::Colour(if other == node && count > 0 { latest.total } else { colour(&trial.setup.features, other) });
        let sender = (count > 0 && (is_plain || count + 1 < terms.len())).then(|| (latest.source, Some(colour(&trial.setup.features, latest.source))));
        let network = html! {
            <Network {places} looks={looks(&trial.note, tone)} edges={Rc::new(trial.setup.edges.clone())} weights={Rc::new(trial.weights.clone())}
                frame={toy.frame(size)} {size} selected={node} {sender} largest_radius={16.0} is_movable=true on_gesture={&toy.editor.on_gesture} />
        };
        Shown::new([
            row([tile("graph query", t!("tile-toy"), network)]),
            html! { <Player label={t!("messages-arrived")} dial={arrived} is_ready=true milliseconds={900} /> },
            row([tile("ledger", Html::default(), ledger(&trial, &terms, count, props.is_narrow()))]),
            verdict(t!("sides-edges"), trial.agreement),
        ])
        .value("node", &trial.note.nodes[node].name)
        .value("neighbours", terms.len() - 1)
        .value("total", weight(terms[1..].iter().map(|term| term.weight).sum()))
    });
    let mut dials = vec![aggregation.buttons(t!("aggregation"), aggregation_names())];
    dials.extend((aggregation.value == Aggregation::Attention).then(|| sharpness.slider(t!("sharpness"), 0.5)));
    props.show(
        &params,
        found.status,
        html! { <>{ controls(dials.into_iter().filter(|_| !is_plain)) }{ toy.editor.toolbar }</> },
        shown,
    )
}
