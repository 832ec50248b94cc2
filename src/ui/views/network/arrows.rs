//! The arrows into one node, and the nodes' self-loops.

use yew::prelude::*;

use super::marks;
use super::props::Props;
use super::scene::{MAX_ARROWS, Scene};

/// A weaker edge is drawn faintly, and without its weight.
const MIN_CLEAR_WEIGHT: f32 = 0.005;

/// The edges into `node` that get an arrow, strongest first.
pub fn arrow_edges(graph: &Props, node: usize) -> Vec<usize> {
    let mut edges = graph.incoming_edges(node);
    edges.truncate(MAX_ARROWS);
    edges
}

/// Whether an edge is very weak, or another sender is highlighted.
pub fn is_faint(graph: &Props, edge: usize) -> bool {
    let is_other_highlighted = graph.sender.is_some_and(|sender| sender.node != graph.edges.source(edge));
    is_other_highlighted || graph.drawn_weight(edge).abs() < MIN_CLEAR_WEIGHT
}

/// An edge's arrow, or its loop.
pub fn edge_mark(scene: &Scene, edge: usize, is_faint: bool) -> Html {
    let source = scene.graph.edges.source(edge);
    let target = scene.graph.edges.target(edge);
    let weight = scene.graph.drawn_weight(edge);
    let shapes = if source == target {
        marks::self_loop(scene.self_loop(target), weight)
    } else {
        marks::arrow(scene.shape(source), scene.shape(target), weight)
    };
    let class = classes!("arrow", (weight < 0.0).then_some("negative"), is_faint.then_some("faint"));
    html! { <g {class}>{ shapes }</g> }
}

/// The arrows into `node`. The strongest is drawn last, so that it lies on top.
pub fn incoming_arrows(scene: &Scene, node: usize) -> Html {
    let edges = arrow_edges(&scene.graph, node);
    edges.iter().rev().map(|&edge| edge_mark(scene, edge, is_faint(&scene.graph, edge))).collect()
}
