//! The arrows into one node, and the nodes' self-loops.

use std::f32::consts::TAU;

use yew::prelude::*;

use super::geometry::{Rect, distance, lerp};
use super::marks;
use super::props::Props;
use super::scene::Scene;
use crate::data::graph::Point;

const MAX_ARROWS: usize = 60;
/// A weaker edge is drawn faintly, and without its weight.
const MIN_CLEAR_WEIGHT: f32 = 0.005;
/// How many directions are tried for a self-loop.
const LOOP_DIRECTIONS: u8 = 16;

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

/// The mean pixel of the nodes that send to `node`, which tells on which side its edges lie.
pub fn senders_centroid(scene: &Scene, node: usize) -> Point {
    let Props { edges, positions, .. } = &scene.graph;
    let mut centroid = positions[node];
    for (earlier, edge) in edges.incoming(node).take(MAX_ARROWS).enumerate() {
        centroid = lerp(centroid, positions[edges.source(edge)], 1.0 / (earlier + 1) as f32);
    }
    scene.transform.pixel(centroid)
}

/// The square around a node's self-loop. It lies in the widest gap between the arrows, or else on top.
pub fn self_loop(scene: &Scene, node: usize) -> Rect {
    let edges = &scene.graph.edges;
    let shape = scene.shape(node);
    let [x, y] = shape.centre;
    // Each point lies one pixel from the centre, so the distance between two grows with their angle.
    let mut arrows = Vec::new();
    for edge in edges.incoming(node).take(MAX_ARROWS).filter(|&edge| edges.source(edge) != node) {
        let sender = scene.transform.pixel(scene.graph.positions[edges.source(edge)]);
        arrows.push(lerp(shape.centre, sender, distance(shape.centre, sender).max(1.0).recip()));
    }
    let mut best = [x, y - 1.0];
    let mut best_clearance = 0.0;
    for step in 0..LOOP_DIRECTIONS {
        let (sin, cos) = (TAU * f32::from(step) / f32::from(LOOP_DIRECTIONS)).sin_cos();
        let direction = [x + sin, y - cos];
        let clearance = arrows.iter().map(|&arrow| distance(arrow, direction)).fold(f32::MAX, f32::min);
        if clearance > best_clearance {
            best = direction;
            best_clearance = clearance;
        }
    }
    Rect { centre: shape.rim_towards(best, 5.0), half_size: [0.25 * scene.radius + 4.0; 2] }
}

/// An edge's arrow, or its loop.
pub fn edge_mark(scene: &Scene, edge: usize, is_faint: bool) -> Html {
    let source = scene.graph.edges.source(edge);
    let target = scene.graph.edges.target(edge);
    let weight = scene.graph.drawn_weight(edge);
    let shapes = if source == target {
        marks::self_loop(self_loop(scene, target), weight)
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
