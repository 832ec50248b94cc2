//! Chooses which names and weights are printed beside the nodes and arrows, and where.

use yew::prelude::*;

use super::arrows::{arrow_edges, is_faint};
use super::geometry::{Rect, lerp};
use super::marks::{self, inner_font_size};
use super::placement::{Occupancy, places_around};
use super::props::MAX_WEIGHT_LABELS;
use super::scene::Scene;
use crate::data::graph::Point;
use crate::ui::views::figure::{FONT_SIZE, shortened, text_width};
use crate::ui::views::text;

/// The size of the labels' monospace font, as the stylesheet sets it.
const LABEL_FONT_SIZE: f32 = 11.0;
const LABEL_HEIGHT: f32 = 15.0;
const MAX_NAME_LETTERS: usize = 24;
/// The gaps that are tried between a node and its name. Beyond the first, a leader line joins the two.
const NAME_GAPS: [f32; 7] = [0.5, 7.0, 13.0, 20.0, 28.0, 38.0, 50.0];
/// How many of the most important nodes may have a leader line. More of them would look like edges.
const MAX_LEADER_LINES: usize = 8;
/// Where a weight is tried along its arrow, as shares of the way from the sender.
const WEIGHT_PLACES: [f32; 7] = [0.4, 0.5, 0.3, 0.6, 0.2, 0.7, 0.12];

#[derive(Clone)]
struct Name {
    node: usize,
    text: AttrValue,
    rect: Rect,
    has_leader_line: bool,
}

struct Weight {
    value: f32,
    rect: Rect,
}

/// The labels of a drawing. They keep clear of each other, the nodes, the zoom buttons and the drawing's edge.
pub struct Labels {
    names: Vec<Name>,
    weights: Vec<Weight>,
    occupancy: Occupancy,
}

fn half_size(text: &str) -> Point {
    [text_width(text) * LABEL_FONT_SIZE / FONT_SIZE / 2.0 + 2.0, LABEL_HEIGHT / 2.0]
}

/// A negative weight gets as many digits as a positive one of its size, so that its label is as short.
fn weight_text(value: f32) -> String {
    if value <= -0.0001 { format!("−{}", text::weight(-value)) } else { text::weight(value) }
}

/// Takes room for a node's name at the first of `gaps` that has any. A label that fits inside its node needs none.
fn place_name(scene: &Scene, node: usize, gaps: &[f32], occupancy: &mut Occupancy) -> Option<Name> {
    let style = &scene.graph.styles[node];
    if inner_font_size(style, scene.radius).is_some() || style.label.is_empty() {
        return None;
    }
    let text = shortened(&style.label, MAX_NAME_LETTERS);
    let bounds = scene.node_bounds(node, Some(node) == scene.graph.selected);
    // A loop that is not drawn now will be when the reader points at its node.
    let own_loop = scene.graph.edges.find(node, node).map(|_| scene.self_loop(node));
    for &gap in gaps {
        let mut places = places_around(bounds, half_size(&text), gap, scene.senders_centroid(node));
        places.retain(|place| own_loop.is_none_or(|own_loop| !own_loop.overlaps(place)));
        if let Some(rect) = occupancy.take_first_free(&places) {
            return Some(Name { node, text: text.into(), rect, has_leader_line: gap > NAME_GAPS[0] });
        }
    }
    None
}

impl Labels {
    /// The selected node's name and weights, and then as many other names as fit, most important first.
    pub fn at_rest(scene: &Scene) -> Self {
        let mut labels = Self::empty(scene);
        if let Some(selected) = scene.graph.selected {
            labels.add_subject(scene, selected);
            labels.add_weights(scene, selected);
        }
        for (rank, &node) in scene.full_nodes.iter().enumerate() {
            let gaps = if rank < MAX_LEADER_LINES && !scene.is_crowded { &NAME_GAPS[..] } else { &NAME_GAPS[..1] };
            labels.add_name(scene, node, gaps);
        }
        labels
    }

    /// The labels while the reader points at `subject`. No name moves, but one is hidden if a new label needs its room.
    pub fn pointing_at(&self, scene: &Scene, subject: usize) -> Self {
        let is_sender = |node: usize| scene.graph.edges.find(node, subject).is_some();
        let mut labels = Self::empty(scene);
        for name in self.names.iter().filter(|name| name.node == subject || Some(name.node) == scene.graph.selected) {
            labels.keep(name);
        }
        labels.add_subject(scene, subject);
        for name in self.names.iter().filter(|name| is_sender(name.node)) {
            labels.keep(name);
        }
        labels.add_weights(scene, subject);
        for name in &self.names {
            labels.keep(name);
        }
        for &node in &scene.full_nodes {
            if is_sender(node) && !self.has_name(node) {
                labels.add_name(scene, node, &NAME_GAPS[..1]);
            }
        }
        labels
    }

    fn empty(scene: &Scene) -> Self {
        Self { names: Vec::new(), weights: Vec::new(), occupancy: scene.occupancy.clone() }
    }

    fn has_name(&self, node: usize) -> bool {
        self.names.iter().any(|name| name.node == node)
    }

    /// Adds a name where it already stands, if that place is free.
    fn keep(&mut self, name: &Name) {
        if self.occupancy.take_first_free(&[name.rect]).is_some() {
            self.names.push(name.clone());
        }
    }

    /// Makes room for the ring and the loop of the node that the arrows lead to, and names it.
    fn add_subject(&mut self, scene: &Scene, node: usize) {
        self.occupancy.occupy(scene.node_bounds(node, true));
        if scene.graph.edges.find(node, node).is_some() {
            self.occupancy.occupy(scene.self_loop(node));
        }
        if !scene.graph.is_in_sight(scene.shape(node).centre) {
            return;
        }
        self.add_name(scene, node, &NAME_GAPS);
        // Where no place is free, this one name may cover other nodes.
        if !self.has_name(node)
            && let Some(name) = place_name(scene, node, &NAME_GAPS, &mut Occupancy::new(scene.graph.size))
        {
            self.occupancy.occupy(name.rect);
            self.names.push(name);
        }
    }

    fn add_name(&mut self, scene: &Scene, node: usize, gaps: &[f32]) {
        if !self.has_name(node)
            && let Some(name) = place_name(scene, node, gaps, &mut self.occupancy)
        {
            self.names.push(name);
        }
    }

    /// Prints the weights of the strongest edges into `node` that have room.
    fn add_weights(&mut self, scene: &Scene, node: usize) {
        let graph = &scene.graph;
        let receiver = scene.shape(node);
        for edge in arrow_edges(graph, node) {
            let Some(value) = graph.printed_weight(edge) else { return };
            if self.weights.len() == MAX_WEIGHT_LABELS || is_faint(graph, edge) {
                continue;
            }
            let half_size = half_size(&weight_text(value));
            let places = if graph.edges.source(edge) == node {
                let square = scene.self_loop(node);
                let mut places = places_around(square, half_size, 1.0, receiver.centre);
                places.extend(places_around(square, half_size, 11.0, receiver.centre));
                places
            } else {
                let sender = scene.shape(graph.edges.source(edge));
                let start = sender.rim_towards(receiver.centre, 0.0);
                let end = receiver.rim_towards(sender.centre, 0.0);
                WEIGHT_PLACES.map(|share| Rect { centre: lerp(start, end, share), half_size }).to_vec()
            };
            if let Some(rect) = self.occupancy.take_first_free(&places) {
                self.weights.push(Weight { value, rect });
            }
        }
    }

    /// The lines from nodes to names that stand away from them. They are drawn beneath the nodes.
    pub fn leader_lines(&self, scene: &Scene) -> Html {
        let line = |name: &Name| marks::leader_line(scene.shape(name.node).centre, name.rect);
        self.names.iter().filter(|name| name.has_leader_line).map(line).collect()
    }

    pub fn texts(&self, selected: Option<usize>, pointed: Option<usize>) -> Html {
        let mut texts = Vec::new();
        for Name { node, text, rect, .. } in &self.names {
            let class = match Some(*node) {
                node if node == selected => "node-name query",
                node if node == pointed => "node-name pointed",
                _ => "node-name",
            };
            texts.push(marks::label(class, rect.centre, text.clone()));
        }
        for &Weight { value, rect } in &self.weights {
            let class = if value < 0.0 { "edge-weight negative" } else { "edge-weight" };
            texts.push(marks::backing(rect));
            texts.push(marks::label(class, rect.centre, weight_text(value).into()));
        }
        texts.into_iter().collect()
    }
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use super::super::geometry::Transform;
    use super::super::props::{NodeStyle, Props};
    use super::super::scene::nodes_by_degree;
    use super::*;
    use crate::data::graph::Edges;
    use crate::ui::hooks::Size;

    /// Nodes in rows of ten, 40 pixels apart. The last one sends to all the others.
    fn grid(count: usize, selected: Option<usize>) -> Scene {
        let position = |node: usize| [node % 10, node / 10].map(|step| 30.0 + 40.0 * step as f32);
        let style = |node: usize| NodeStyle { label: format!("character {node}").into(), ..NodeStyle::default() };
        let edges = Edges::new(count, (1..count as u32).map(|node| [count as u32 - 1, node - 1]));
        let by_degree = nodes_by_degree(&edges);
        let graph = yew::props!(Props {
            positions: Rc::new((0..count).map(position).collect::<Vec<_>>()),
            styles: Rc::new((0..count).map(style).collect::<Vec<_>>()),
            weights: Some(Rc::new(vec![0.5; edges.len()])),
            edges: Rc::new(edges),
            transform: Transform::IDENTITY,
            size: Size { width: 420.0, height: 220.0 },
            selected,
            on_gesture: Callback::noop(),
        });
        Scene::new(graph, Transform::IDENTITY, &by_degree)
    }

    #[test]
    fn the_selected_node_is_named_first_and_then_its_neighbour() {
        let labels = Labels::at_rest(&grid(50, Some(23)));
        assert_eq!([labels.names[0].node, labels.names[1].node], [23, 49]);
        assert_eq!(labels.weights.len(), 1);
        assert!((10..50).contains(&labels.names.len()));
    }

    #[test]
    fn pointing_at_a_node_names_it_and_moves_no_other_name() {
        let scene = grid(50, None);
        let at_rest = Labels::at_rest(&scene);
        for subject in 0..50 {
            let pointing = at_rest.pointing_at(&scene, subject);
            assert!(pointing.has_name(subject));
            for name in &pointing.names {
                let before = at_rest.names.iter().find(|before| before.node == name.node);
                assert!(before.is_none_or(|before| before.rect.centre == name.rect.centre));
            }
        }
    }

    #[test]
    fn an_empty_graph_has_no_labels() {
        assert!(Labels::at_rest(&grid(0, None)).names.is_empty());
    }

    #[test]
    fn a_negative_weight_has_a_minus_sign() {
        assert_eq!([-1.46, 1.46, -0.00002].map(weight_text), ["−1.46", "1.46", "−2.0e−5"]);
    }
}
