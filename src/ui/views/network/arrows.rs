//! The arrows into one node, and the choice of which get their weight printed.

use yew::prelude::*;

use super::geometry::{NodeShape, distance};
use super::marks::{self, EdgeMark};
use super::props::{MAX_WEIGHT_LABELS, Props};
use crate::data::graph::Point;

const MAX_ARROWS: usize = 60;
const LABEL_HALF_WIDTH: f32 = 16.0;
/// A weaker edge is drawn faintly, and without its weight.
const MIN_CLEAR_WEIGHT: f32 = 0.005;

/// The two layers that show a node's incoming edges. The nodes are drawn between them.
#[derive(Default)]
pub struct IncomingArrows {
    pub arrows: Html,
    pub weight_labels: Html,
}

struct WeightLabel {
    position: Point,
    weight: f32,
}

/// An edge's arrow. A self-loop is put on the side of its node that faces away from the neighbours.
pub fn edge_mark(graph: &Props, edge: usize, shape_of: impl Fn(usize) -> NodeShape) -> EdgeMark {
    let source = graph.edges.source(edge);
    let target = graph.edges.target(edge);
    if source != target {
        return marks::arrow(shape_of(source), shape_of(target), graph.drawn_weight(edge));
    }
    let senders = graph.edges.incoming(target).take(MAX_ARROWS).map(|edge| shape_of(graph.edges.source(edge)).centre);
    let centroid = [0, 1].map(|axis| senders.clone().map(|centre| centre[axis]).sum::<f32>() / senders.len() as f32);
    marks::self_loop(shape_of(target), centroid, graph.drawn_weight(edge))
}

/// The arrows into `node`, with the weights of the strongest that have room for a label.
pub fn incoming_arrows(graph: &Props, node: usize, shape_of: impl Fn(usize) -> NodeShape + Copy) -> IncomingArrows {
    let has_room = |position @ [x, y]: Point, labels: &[WeightLabel]| {
        let mut senders = graph.edges.incoming(node).take(MAX_ARROWS).map(|edge| shape_of(graph.edges.source(edge)));
        graph.is_in_sight([x - LABEL_HALF_WIDTH, y])
            && graph.is_in_sight([x + LABEL_HALF_WIDTH, y])
            && senders.all(|sender| sender.gap_to(position) > 9.0)
            && labels.iter().all(|other| distance(other.position, position) > 2.0 * LABEL_HALF_WIDTH)
    };
    let mut arrows = Vec::new();
    let mut labels = Vec::new();
    for edge in graph.incoming_edges(node).into_iter().take(MAX_ARROWS) {
        let EdgeMark { shapes, label_position } = edge_mark(graph, edge, shape_of);
        let is_other_highlighted = graph.sender.is_some_and(|sender| sender.node != graph.edges.source(edge));
        let is_faint = is_other_highlighted || graph.drawn_weight(edge) < MIN_CLEAR_WEIGHT;
        if !is_faint
            && labels.len() < MAX_WEIGHT_LABELS
            && has_room(label_position, &labels)
            && let Some(weight) = graph.printed_weight(edge)
        {
            labels.push(WeightLabel { position: label_position, weight });
        }
        arrows.push(html! { <g class={classes!("arrow", is_faint.then_some("faint"))}>{ shapes }</g> });
    }
    IncomingArrows {
        // The strongest is drawn last, so that it lies on top.
        arrows: arrows.into_iter().rev().collect(),
        weight_labels: labels.into_iter().map(|label| marks::weight_label(label.position, label.weight)).collect(),
    }
}
