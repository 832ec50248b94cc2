//! One node, opened into its scores, their softmax and the weighted sum.

use yew::prelude::*;

use super::design::explanation;
use super::trainer::Scene;
use crate::base::sort::StableSort;
use crate::base::tensor::Tensor;
use crate::data::graph::Split;
use crate::t;
use crate::ui::views::cells::Cells;
use crate::ui::views::text::{number, weight};

const LISTED: usize = 6;
const STRIP_WIDTH: f32 = 88.0;

fn standing(panel: &Scene, node: usize) -> String {
    let known = &panel.trial.setup.graph.nodes[node];
    let predicted = panel.trial.predicted[node];
    match (known.class, known.split) {
        (Some(class), Some(Split::Train)) => t!("standing-taught", class = class, predicted = predicted),
        (Some(class), _) => t!("standing-held-out", class = class, predicted = predicted),
        (None, _) => t!("standing-unknown"),
    }
}

pub fn opened(panel: &Scene, node: usize, on_node: &Callback<usize>) -> Html {
    let trial = &panel.trial;
    let edges = &panel.edges;
    let names = &panel.trial.setup.graph.nodes;
    let mut arriving: Vec<usize> = edges.arriving(node).collect();
    arriving.stable_sort_by(|&a, &b| trial.weights[b].total_cmp(&trial.weights[a]));
    let (listed, rest) = arriving.split_at(if arriving.len() > LISTED + 1 { LISTED } else { arriving.len() });

    let width = trial.values.columns();
    let total = |group: &[usize]| group.iter().map(|&edge| trial.weights[edge]).sum::<f32>();
    let message = |group: &[usize]| {
        Tensor::from_fn(1, width, |_, at| {
            group.iter().map(|&edge| trial.weights[edge] * trial.values.slice(edges.source(edge))[at]).sum()
        })
    };
    let sum = Tensor::new([1, width], trial.sums.slice(node).to_vec());
    let high = listed.chunks(1).map(|edge| message(edge).largest_magnitude()).fold(sum.largest_magnitude(), f32::max);
    let strip = |vector: &Tensor| Html::from(Cells::signed(vector, high, 14.0).cell_width(STRIP_WIDTH / width as f32));
    let line = |name: Html, group: &[usize], vector: &Tensor| {
        let of_scores =
            |show: &dyn Fn(&[f32]) -> Html| trial.scores.as_deref().map(|scores| html! { <td>{ show(scores) }</td> });
        html! {
            <tr>
                <th scope="row">{ name }</th>
                { of_scores(&|scores| if let [edge] = group { number(scores[*edge].into()).into() } else { Html::default() }) }
                { of_scores(&|scores| number(group.iter().map(|&edge| f64::from(scores[edge]).exp()).sum()).into()) }
                <td><b>{ weight(total(group)) }</b></td>
                <td>{ strip(vector) }</td>
            </tr>
        }
    };
    let rows = listed.chunks(1).map(|edge| {
        let source = edges.source(edge[0]);
        let name = html! { <button class="token key" onclick={on_node.reform(move |_| source)}><bdi>{ &names[source].name }</bdi></button> };
        line(if source == node { t!("itself").into() } else { name }, edge, &message(edge))
    });
    html! {
        <>
            <p class="standing"><strong>{ t!("node") }{ " " }<bdi class="token query">{ &names[node].name }</bdi></strong>{ " " }{ standing(panel, node) }</p>
            <table class="ledger">
                <thead><tr>
                    <th>{ t!("ledger-from") }</th>
                    if trial.scores.is_some() { <th>{ t!("ledger-score") }</th><th>{ t!("ledger-exponential") }</th> }
                    <th>{ t!("ledger-weight") }</th><th>{ t!("ledger-weighted") }</th>
                </tr></thead>
                <tbody>{ for rows }if !rest.is_empty() { { line(t!("ledger-more", count = rest.len()).into(), rest, &message(rest)) } }</tbody>
                <tfoot>{ line(t!("ledger-sum").into(), &arriving, &sum) }</tfoot>
            </table>
            <p class="note">{ explanation(trial.setup.design.mechanism) }</p>
        </>
    }
}
