//! One node's attention as a table: the score of each incoming edge, their softmax, and the weighted sum of values.

use yew::prelude::*;

use super::network_design::explanation;
use super::trained_graph::TrainedGraph;
use crate::base::sort::StableSort;
use crate::base::tensor::Tensor;
use crate::data::graph::Split;
use crate::t;
use crate::ui::views::cells::Cells;
use crate::ui::views::text::{number, weight};

/// How many of the strongest edges get a row of their own, where the others share one.
const LISTED_EDGES: usize = 6;
/// The size of the strip of colours that shows a vector, in CSS pixels.
const STRIP_WIDTH: f32 = 88.0;
const STRIP_HEIGHT: f32 = 14.0;

/// Says what the node's class is, whether the network was trained on it, and what the network predicts.
fn describe_prediction(trained: &TrainedGraph, node: usize) -> String {
    let predicted = trained.result.predicted_classes[node];
    let node = &trained.result.setup.graph.nodes[node];
    match (node.class, node.split) {
        (Some(class), Some(Split::Train)) => t!("standing-taught", class = class, predicted = predicted),
        (Some(class), _) => t!("standing-held-out", class = class, predicted = predicted),
        (None, _) => t!("standing-unknown"),
    }
}

/// How many edges get a row of their own. A row for the rest is only worth having if it holds at least two.
fn listed_count(edge_count: usize) -> usize {
    if edge_count > LISTED_EDGES + 1 { LISTED_EDGES } else { edge_count }
}

/// What these edges send to their target: the sum of each one's weight times its source's value. It is `[1, d_head]`.
fn message(trained: &TrainedGraph, edges: &[usize]) -> Tensor {
    let result = &trained.result;
    Tensor::from_fn(1, result.values.columns(), |_, dimension| {
        let value = |edge: usize| result.values.slice(trained.edges.source(edge))[dimension];
        edges.iter().map(|&edge| result.weights[edge] * value(edge)).sum()
    })
}

/// A row for one edge or for the total of several. `max_magnitude` is the end of the colour scale that all rows share.
fn table_row(trained: &TrainedGraph, heading: Html, edges: &[usize], vector: &Tensor, max_magnitude: f32) -> Html {
    // GCN has no scores. The scores of several edges have no meaningful sum, but their exponentials do.
    let scores = trained.result.scores.as_deref();
    let score_cell = scores.map(|scores| {
        let score: Html = if let [edge] = edges { number(scores[*edge].into()).into() } else { Html::default() };
        html! { <td>{ score }</td> }
    });
    let exponential_cell = scores.map(|scores| {
        let exponential = edges.iter().map(|&edge| f64::from(scores[edge]).exp()).sum();
        html! { <td>{ number(exponential) }</td> }
    });
    let total_weight: f32 = edges.iter().map(|&edge| trained.result.weights[edge]).sum();
    let strip = Cells::signed(vector, max_magnitude, STRIP_HEIGHT).cell_width(STRIP_WIDTH / vector.columns() as f32);
    html! {
        <tr>
            <th scope="row">{ heading }</th>
            { score_cell }
            { exponential_cell }
            <td><b>{ weight(total_weight) }</b></td>
            <td>{ Html::from(strip) }</td>
        </tr>
    }
}

fn neighbour_button(neighbour: usize, name: &str, on_node: &Callback<usize>) -> Html {
    html! {
        <button class="token key" onclick={on_node.reform(move |_| neighbour)}>
            <bdi>{ name }</bdi>
        </button>
    }
}

/// The table of a node's incoming edges, strongest first. `on_node` is told when the reader picks a neighbour.
pub fn node_table(trained: &TrainedGraph, node: usize, on_node: &Callback<usize>) -> Html {
    let result = &trained.result;
    let nodes = &result.setup.graph.nodes;
    let mut incoming: Vec<usize> = trained.edges.incoming(node).collect();
    incoming.stable_sort_by(|&a, &b| result.weights[b].total_cmp(&result.weights[a]));
    let (listed, rest) = incoming.split_at(listed_count(incoming.len()));

    let sum = Tensor::new([1, result.values.columns()], result.sums.slice(node).to_vec());
    let magnitudes = listed.iter().map(|&edge| message(trained, &[edge]).largest_magnitude());
    let max_magnitude = magnitudes.fold(sum.largest_magnitude(), f32::max);
    let row =
        |heading: Html, edges: &[usize], vector: &Tensor| table_row(trained, heading, edges, vector, max_magnitude);
    let listed_rows = listed.iter().map(|&edge| {
        let source = trained.edges.source(edge);
        let heading =
            if source == node { t!("itself").into() } else { neighbour_button(source, &nodes[source].name, on_node) };
        row(heading, &[edge], &message(trained, &[edge]))
    });
    html! {
        <>
            <p class="standing">
                <strong>
                    { t!("node") }
                    { " " }
                    <bdi class="token query">{ &nodes[node].name }</bdi>
                </strong>
                { " " }
                { describe_prediction(trained, node) }
            </p>
            <table class="ledger">
                <thead>
                    <tr>
                        <th>{ t!("ledger-from") }</th>
                        if result.scores.is_some() {
                            <th>{ t!("ledger-score") }</th>
                            <th>{ t!("ledger-exponential") }</th>
                        }
                        <th>{ t!("ledger-weight") }</th>
                        <th>{ t!("ledger-weighted") }</th>
                    </tr>
                </thead>
                <tbody>
                    { for listed_rows }
                    if !rest.is_empty() {
                        { row(t!("ledger-more", count = rest.len()).into(), rest, &message(trained, rest)) }
                    }
                </tbody>
                <tfoot>{ row(t!("ledger-sum").into(), &incoming, &sum) }</tfoot>
            </table>
            <p class="note">{ explanation(result.setup.design.mechanism) }</p>
        </>
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_row_for_the_rest_never_holds_just_one_edge() {
        assert_eq!([0, 6, 7, 8, 50].map(listed_count), [0, 6, 7, 6, 6]);
    }
}
