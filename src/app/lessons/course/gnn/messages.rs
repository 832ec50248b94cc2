//! The `messages` and `weights` steps: one layer at one node, a message at a time.

use std::rc::Rc;

use yew::prelude::*;

use super::aggregation::aggregation_buttons;
use super::toy_graph::{
    ToyGraph, ToyResult, colour, drawing_size, features, neighbour_edges, node_styles, swatch, use_toy_graph,
};
use crate::app::lessons::framework::{StepFigure, StepProps};
use crate::data::graph::Graph;
use crate::experiments::gnn::{Aggregation, MessagePassing};
use crate::t;
use crate::ui::hooks::{ExperimentResult, use_experiment_with_note, use_latest};
use crate::ui::views::network::{Network, NodeFill, Sender};
use crate::ui::views::params::Params;
use crate::ui::views::player::Player;
use crate::ui::views::text::weight;
use crate::ui::views::tiles::{controls, row, tile, verdict};

type LayerResult = ExperimentResult<MessagePassing, Rc<Graph>>;

/// The part of message passing that a step is about.
#[derive(Clone, Copy, PartialEq)]
pub enum MessagesTopic {
    /// A plain sum, which starts before any message has arrived.
    Sum,
    /// A choice of aggregations, which starts with every message added.
    Weights,
}

/// One term of the sum that gives a node's output.
struct Term {
    source: usize,
    weight: f32,
    message: [f32; 3],
    /// The sum of this term and all before it.
    total: [f32; 3],
}

/// The node's own term, and then each neighbour's.
fn terms(result: &LayerResult, node: usize) -> Vec<Term> {
    let edges = &result.setup.edges;
    let neighbours = edges.incoming(node).map(|edge| (edges.source(edge), result.weights[edge]));
    let mut terms = Vec::new();
    let mut total = [0.0_f32; 3];
    for (source, weight) in std::iter::once((node, 1.0_f32)).chain(neighbours) {
        let message = colour(&result.projected, source).map(|level| weight * level);
        total = [0, 1, 2].map(|channel| total[channel] + message[channel]);
        terms.push(Term { source, weight, message, total });
    }
    terms
}

/// A table of the terms, of which the node's own and the first `arrived` messages have been added up.
fn term_table(result: &LayerResult, terms: &[Term], arrived: usize, is_narrow: bool) -> Html {
    let rows = terms.iter().enumerate().map(|(index, term)| {
        let name = &result.note.nodes[term.source].name;
        let part = if index == 0 { "own" } else { "messages" };
        html! {
            <tr class={classes!((index > arrived).then_some("awaited"))} data-part={part}>
                <th scope="row">{ if index == 0 { t!("ledger-own", name = name) } else { name.clone() } }</th>
                <td>{ (index > 0).then(|| weight(term.weight)) }</td>
                <td>{ swatch(term.message) }</td>
                if !is_narrow {
                    <td>{ (index <= arrived).then(|| swatch(term.total)) }</td>
                }
            </tr>
        }
    });
    let is_done = arrived + 1 == terms.len();
    html! {
        <table class="ledger">
            <thead>
                <tr>
                    <th>{ t!("ledger-from") }</th>
                    <th>{ t!("ledger-weight") }</th>
                    <th>{ t!("ledger-message") }</th>
                    if !is_narrow {
                        <th>{ t!("ledger-total") }</th>
                    }
                </tr>
            </thead>
            <tbody>{ for rows }</tbody>
            <tfoot>
                <tr class={classes!((!is_done).then_some("awaited"))} data-part="result">
                    <th scope="row" colspan={if is_narrow { "2" } else { "3" }}>{ t!("ledger-result") }</th>
                    <td>{ is_done.then(|| swatch(colour(&result.output, terms[0].source))) }</td>
                </tr>
            </tfoot>
        </table>
    }
}

fn draw(
    props: &StepProps,
    params: &Params,
    topic: MessagesTopic,
    toy: &ToyGraph,
    latest: ToyResult<MessagePassing>,
) -> StepFigure {
    let ToyResult { result, positions, selected } = latest;
    let is_sum = topic == MessagesTopic::Sum;
    let terms = terms(&result, selected);
    let progress = params.index("arrived", terms.len(), if is_sum { 0 } else { terms.len() });
    let arrived = progress.value;
    let last_term = &terms[arrived];

    let input_colour = |node: usize| colour(&result.setup.features, node);
    let styles = node_styles(&result.note, |node| {
        NodeFill::Colour(if node == selected && arrived > 0 { last_term.total } else { input_colour(node) })
    });
    let shows_sender = arrived > 0 && (is_sum || arrived + 1 < terms.len());
    let sender =
        shows_sender.then(|| Sender { node: last_term.source, message_colour: Some(input_colour(last_term.source)) });
    let size = drawing_size(props);
    let network = html! {
        <Network {positions} {styles} edges={Rc::new(result.setup.edges.clone())}
            weights={Rc::new(result.weights.clone())} transform={toy.transform(size)} {size} {selected} {sender}
            max_radius={16.0} is_movable=true on_gesture={&toy.editor.on_gesture} />
    };
    StepFigure::new([
        row([tile("graph query", t!("tile-toy"), network)]),
        html! { <Player label={t!("messages-arrived")} position={progress} is_ready=true frame_milliseconds={900} /> },
        row([tile("ledger", Html::default(), term_table(&result, &terms, arrived, props.is_narrow()))]),
        verdict(t!("sides-edges"), result.agreement),
    ])
    .value("node", &result.note.nodes[selected].name)
    .value("neighbours", terms.len() - 1)
    .value("total", weight(terms[1..].iter().map(|term| term.weight).sum()))
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub props: StepProps,
    pub topic: MessagesTopic,
}

#[component]
pub fn Messages(&Props { ref props, topic }: &Props) -> Html {
    let params = props.params();
    let toy = use_toy_graph(&params);
    let sharpness = params.number("sharpness", 0.0..=20.0, 6.0);
    let default_aggregation = match topic {
        MessagesTopic::Sum => Aggregation::Sum,
        MessagesTopic::Weights => Aggregation::Mean,
    };
    let aggregation = params.choice("aggregation", default_aggregation);
    let request = toy.graph.clone().map(|graph| {
        let setup = MessagePassing {
            edges: neighbour_edges(&graph),
            features: features(&graph),
            aggregation: aggregation.value,
            sharpness: sharpness.value,
        };
        Some((setup, graph))
    });
    let experiment = use_experiment_with_note(&props.worker, request);
    let (latest, _) = use_latest(toy.with_result(experiment.latest));
    let figure = latest.map(|latest| draw(props, &params, topic, &toy, latest));

    let mut inputs = Vec::new();
    if topic == MessagesTopic::Weights {
        inputs.push(aggregation_buttons(&aggregation));
        if aggregation.value == Aggregation::Attention {
            inputs.push(sharpness.slider(t!("sharpness"), 0.5));
        }
    }
    props.render(&params, experiment.status, html! { <>{ controls(inputs) }{ toy.editor.toolbar }</> }, figure)
}
