//! The `update` step: one node's new vector, worked out line by line and checked against the kernels.

use std::rc::Rc;

use yew::prelude::*;

use crate::app::lessons::step::{Shown, StepProps};
use crate::base::tensor::Tensor;
use crate::data::graph::{Edges, Point};
use crate::experiments::Agreement;
use crate::experiments::gat::GatUpdate;
use crate::state::change;
use crate::t;
use crate::ui::hooks::{EmitSome, Size, use_experiment};
use crate::ui::views::network::{Frame, Network, NetworkGesture, NodeStyle};
use crate::ui::views::number_box::NumberBox;
use crate::ui::views::params::{field, join, numbers};
use crate::ui::views::text::{token, weight};
use crate::ui::views::tiles::{controls, row, tile, verdict};

const NAMES: [&str; 5] = ["A", "B", "C", "D", "E"];
const FEATURES: [[f32; 2]; 5] = [[1.0, 0.0], [2.0, 1.0], [0.0, -2.0], [-1.0, 1.0], [1.0, 2.0]];
const PLACES: [Point; 5] = [[-0.2, 0.0], [-1.0, -0.5], [-0.9, 0.6], [0.5, 0.1], [1.1, -0.5]];
const LINKS: [[u32; 2]; 5] = [[0, 1], [0, 2], [0, 3], [1, 2], [3, 4]];
const LARGEST: f32 = 9.0;

fn plain(value: f64) -> String {
    format!("{value:.2}").replace("-0.00", "0.00").replace('-', "−")
}

fn vector(values: &[f64]) -> String {
    format!("({}, {})", plain(values[0]), plain(values[1]))
}

/// For each edge into a node: its sum, its score and its weight. Then the node's new vector.
fn by_hand(GatUpdate { edges, features, attention }: &GatUpdate, node: usize) -> (Vec<[f64; 3]>, [f64; 2]) {
    let dot = |a: &[f32], node: usize| a.iter().zip(features.slice(node)).map(|(a, z)| f64::from(a * z)).sum::<f64>();
    let sums: Vec<f64> =
        edges.arriving(node).map(|edge| dot(&attention[0], node) + dot(&attention[1], edges.source(edge))).collect();
    let leaky = |sum: f64| sum.max(0.2 * sum);
    let total: f64 = sums.iter().map(|&sum| leaky(sum).exp()).sum();
    let lines: Vec<_> = sums.into_iter().map(|sum| [sum, leaky(sum), leaky(sum).exp() / total]).collect();
    let mean = |axis: usize| {
        edges
            .arriving(node)
            .zip(&lines)
            .map(|(edge, line)| line[2] * f64::from(features.slice(edges.source(edge))[axis]))
            .sum::<f64>()
    };
    let output = [0, 1].map(mean).map(|x| if x > 0.0 { x } else { x.exp_m1() });
    (lines, output)
}

#[component]
pub fn Update(props: &StepProps) -> Html {
    let params = props.params();
    let read = |text: &str| {
        <[f32; 4]>::try_from(numbers(text)?).ok().filter(|all| all.iter().all(|entry| entry.abs() <= LARGEST))
    };
    let a = params.optional("vector", read).unwrap_or([0.5, 0.0, 0.0, 1.0]);
    let node = params.index("node", NAMES.len(), 0);
    let edges = Edges::with_loops(NAMES.len(), LINKS.into_iter().flat_map(|[a, b]| [[a, b], [b, a]]));
    let found = use_experiment(
        &props.worker,
        GatUpdate {
            edges,
            features: Tensor::new([5, 2], FEATURES.as_flattened().to_vec()),
            attention: [a[..2].into(), a[2..].into()],
        },
    );
    let shown = found.latest.map(|trial| {
        let edges = &trial.setup.edges;
        let worked = (0..NAMES.len()).map(|node| by_hand(&trial.setup, node)).collect::<Vec<_>>();
        let (lines, output) = &worked[node.value];
        let weights: Vec<f32> = worked.iter().flat_map(|(lines, _)| lines).map(|line| line[2] as f32).collect();
        let size = Size { width: props.width.min(420.0), height: 190.0 };
        let looks = NAMES.map(|name| NodeStyle { label: name.into(), ..NodeStyle::default() });
        let on_gesture = node.set.emit_some(NetworkGesture::node);
        let graph = html! {
            <Network places={Rc::new(PLACES.to_vec())} looks={Rc::new(looks.to_vec())} edges={Rc::new(edges.clone())} weights={Rc::new(weights)}
                frame={Frame::around(&PLACES, size, 34.0)} {size} selected={node.value} largest_radius={16.0} {on_gesture} />
        };
        let rows = edges.arriving(node.value).zip(lines).map(|(edge, &[sum, score, share])| html! {
            <tr>
                <th scope="row">{ token("key", NAMES[edges.source(edge)]) }</th><td class="value">{ format!("{:?}", FEATURES[edges.source(edge)].map(|z| z as i8)).replace('-', "−") }</td>
                <td>{ plain(sum) }</td><td>{ plain(score) }</td><td><b>{ weight(share as f32) }</b></td>
            </tr>
        });
        let table = html! {
            <table class="ledger">
                <thead><tr><th>{ t!("ledger-from") }</th><th>{ "z" }</th><th>{ t!("ledger-sum") }</th><th>{ "LeakyReLU" }</th><th>{ t!("ledger-weight") }</th></tr></thead>
                <tbody>{ for rows }</tbody>
                <tfoot><tr><th colspan="3">{ t!("gat-result") }</th><td colspan="2"><b>{ vector(output) }</b></td></tr></tfoot>
            </table>
        };
        let all: Vec<f32> = worked.iter().flat_map(|(_, output)| output.map(|x| x as f32)).collect();
        Shown::new([row([tile("graph query", t!("gat-graph"), graph)]), row([tile("table", "", table)]), verdict(t!("sides-by-hand"), Agreement::between(&all, trial.data()))])
            .value("node", token("query", NAMES[node.value]))
            .value("sources", lines.len())
            .value("output", vector(output))
    });
    let entry = |index: usize| {
        let on_number = params.on_patch.reform(move |number: f64| {
            let mut changed = a;
            changed[index] = (number as f32).clamp(-LARGEST, LARGEST);
            vec![change("vector", join(&changed))]
        });
        html! { <NumberBox label={t!("gat-entry", vector = index / 2 + 1, entry = index % 2 + 1)} value={f64::from(a[index])} {on_number} while_typing=true /> }
    };
    let boxes = [("a₁", 0), ("a₂", 2)]
        .map(|(name, first)| field(name.to_owned(), html! { <>{ entry(first) }{ entry(first + 1) }</> }));
    props.show(&params, found.status, html! { <div data-part="vector">{ controls(boxes) }</div> }, shown)
}
