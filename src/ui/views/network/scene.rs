//! Decides which nodes and loops a drawing shows, and how large. Hovering changes none of this.

use std::f32::consts::TAU;

use super::geometry::{NodeShape, Rect, Transform, ZOOM_BUTTONS, distance, lerp};
use super::marks::{RING_REACH, radius_to_hold};
use super::placement::Occupancy;
use super::props::{NodeFill, Props};
use super::symbols;
use crate::base::sort::StableSort;
use crate::data::graph::{Edges, Point};

/// With more nodes in sight, they are drawn as dots in the background.
const MAX_FULL_NODES: usize = 250;
/// How many of the most important nodes are still drawn in full among dots.
const FULL_NODES_AMONG_DOTS: usize = 20;
/// In a larger graph whose nodes all have a self-loop, only the subject's is drawn. The others tell nothing apart.
const MAX_NODES_FOR_EVERY_LOOP: usize = 16;
/// How many of the edges into one node get an arrow.
pub const MAX_ARROWS: usize = 60;
/// How many directions are tried for a self-loop.
const LOOP_DIRECTIONS: u8 = 16;
/// How much wider the zoom buttons are with "Show all" beside them, in pixels.
const SHOW_ALL_WIDTH: f32 = 90.0;
const MIN_RADIUS: f32 = 3.5;
/// Nodes that cannot hold their labels stay this small, which leaves room for the labels beside them.
const MAX_RADIUS_WITHOUT_LABEL: f32 = 7.0;

/// A graph as the camera sees it.
pub struct Scene {
    pub graph: Props,
    pub transform: Transform,
    pub radius: f32,
    /// Whether most nodes are drawn as dots.
    pub is_crowded: bool,
    /// The nodes that are drawn in full, most important first.
    pub full_nodes: Vec<usize>,
    /// The nodes whose self-loops are drawn even when they are not the subject.
    pub looped_nodes: Vec<usize>,
    /// The room that the nodes, their loops and the zoom buttons take.
    pub occupancy: Occupancy,
}

/// The nodes, from the one with the most edges to the one with the fewest.
pub fn nodes_by_degree(edges: &Edges) -> Vec<usize> {
    let mut degrees = vec![0_u32; edges.nodes()];
    for &end in edges.ends().as_flattened() {
        degrees[end as usize] += 1;
    }
    let mut nodes: Vec<usize> = (0..edges.nodes()).collect();
    nodes.stable_sort_by(|&a, &b| degrees[b].cmp(&degrees[a]));
    nodes
}

/// The selected node, then those that send to it from the strongest down, and then those that it sends to.
fn neighbourhood(graph: &Props) -> Vec<usize> {
    let Some(selected) = graph.selected else { return Vec::new() };
    let mut nodes = vec![selected];
    for edge in graph.incoming_edges(selected) {
        nodes.push(graph.edges.source(edge));
    }
    for &[source, target] in graph.edges.ends() {
        if source as usize == selected {
            nodes.push(target as usize);
        }
    }
    nodes
}

/// The nodes' radius. It grows with the `spacing` between them, and a little further if they then hold their labels.
fn node_radius(spacing: f32, radius_for_labels: f32, max_radius: f32) -> f32 {
    if radius_for_labels <= max_radius.min(0.18 * spacing) {
        (0.135 * spacing).max(radius_for_labels).min(max_radius)
    } else {
        (2.5 + 0.045 * spacing).clamp(MIN_RADIUS, MAX_RADIUS_WITHOUT_LABEL)
    }
}

impl Scene {
    /// `by_degree` is the result of `nodes_by_degree` for the graph's edges.
    pub fn new(graph: Props, camera: Transform, by_degree: &[usize]) -> Self {
        let transform = graph.transform.through(camera);
        let count = graph.positions.len();
        let mut is_listed = vec![false; count];
        let mut full_nodes = Vec::new();
        for &node in neighbourhood(&graph).iter().chain(by_degree) {
            if node < count && !is_listed[node] && graph.is_in_sight(transform.pixel(graph.positions[node])) {
                is_listed[node] = true;
                full_nodes.push(node);
            }
        }
        let is_crowded = full_nodes.len() > MAX_FULL_NODES;
        if is_crowded {
            full_nodes.truncate(FULL_NODES_AMONG_DOTS);
        }

        let has_words = graph.styles.first().is_some_and(|style| style.fill == NodeFill::Word);
        let spacing = camera.scale[0] * (graph.size.width * graph.size.height / count.max(1) as f32).sqrt();
        let radius_for_labels = graph.styles.iter().map(|style| radius_to_hold(&style.label)).fold(0.0, f32::max);
        let radius =
            if has_words { graph.max_radius } else { node_radius(spacing, radius_for_labels, graph.max_radius) };

        let has_loop = |node: usize| graph.edges.find(node, node).is_some();
        let hides_loops = is_crowded || (!has_words && count > MAX_NODES_FOR_EVERY_LOOP && (0..count).all(has_loop));
        let looped_nodes = full_nodes.iter().copied().filter(|&node| !hides_loops && has_loop(node)).collect();

        let occupancy = Occupancy::new(graph.size);
        let mut scene = Self { graph, transform, radius, is_crowded, full_nodes, looped_nodes, occupancy };
        scene.occupancy = scene.measure(camera != Transform::IDENTITY);
        scene
    }

    fn measure(&self, has_show_all_button: bool) -> Occupancy {
        let size = self.graph.size;
        let mut occupancy = Occupancy::new(size);
        if self.graph.is_movable {
            let width = ZOOM_BUTTONS.width + if has_show_all_button { SHOW_ALL_WIDTH } else { 0.0 };
            occupancy.occupy(Rect { centre: [size.width, size.height], half_size: [width, ZOOM_BUTTONS.height] });
        }
        for &node in &self.full_nodes {
            occupancy.occupy(self.node_bounds(node, Some(node) == self.graph.selected));
        }
        for &node in &self.looped_nodes {
            occupancy.occupy(self.self_loop(node));
        }
        occupancy
    }

    pub fn shape(&self, node: usize) -> NodeShape {
        self.graph.node_shape(node, self.transform, self.radius)
    }

    /// The rectangle around a node's symbol, and around its ring if it has one.
    pub fn node_bounds(&self, node: usize, has_ring: bool) -> Rect {
        let NodeShape { centre, half_size } = self.shape(node);
        let reach = symbols::reach(self.graph.styles[node].fill);
        let padding = if has_ring { RING_REACH } else { 0.0 };
        Rect { centre, half_size: [0, 1].map(|axis| (half_size[axis] + padding) * reach[axis]) }
    }

    /// The mean pixel of the nodes that send to `node`, which tells on which side its edges lie.
    pub fn senders_centroid(&self, node: usize) -> Point {
        let Props { edges, positions, .. } = &self.graph;
        let mut centroid = positions[node];
        for (earlier, edge) in edges.incoming(node).take(MAX_ARROWS).enumerate() {
            centroid = lerp(centroid, positions[edges.source(edge)], 1.0 / (earlier + 1) as f32);
        }
        self.transform.pixel(centroid)
    }

    /// The square around a node's self-loop. It lies in the widest gap between the arrows, or else on top.
    pub fn self_loop(&self, node: usize) -> Rect {
        let edges = &self.graph.edges;
        let shape = self.shape(node);
        let [x, y] = shape.centre;
        // Each point lies one pixel from the centre, so the distance between two grows with their angle.
        let mut arrows = Vec::new();
        for edge in edges.incoming(node).take(MAX_ARROWS).filter(|&edge| edges.source(edge) != node) {
            let sender = self.transform.pixel(self.graph.positions[edges.source(edge)]);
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
        Rect { centre: shape.rim_towards(best, 5.0), half_size: [0.25 * self.radius + 4.0; 2] }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_degree_counts_edges_in_both_directions_and_ties_keep_their_order() {
        assert_eq!(nodes_by_degree(&Edges::new(5, [[3, 1], [3, 2], [3, 4], [4, 2]])), [3, 2, 4, 1, 0]);
        assert!(nodes_by_degree(&Edges::new(0, [])).is_empty());
    }

    #[test]
    fn nodes_grow_to_hold_short_labels_and_shrink_beside_long_ones() {
        assert_eq!(node_radius(55.0, 8.5, 12.0), 8.5);
        assert_eq!(node_radius(200.0, 8.5, 12.0), 12.0);
        assert_eq!(node_radius(200.0, 30.0, 12.0), MAX_RADIUS_WITHOUT_LABEL);
        assert_eq!(node_radius(10.0, 8.5, 12.0), MIN_RADIUS);
    }
}
