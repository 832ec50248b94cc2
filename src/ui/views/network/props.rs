//! What a drawing of a graph is given, and the gestures that it reports.

use std::rc::Rc;

use yew::prelude::*;

use super::geometry::{NodeShape, Transform};
use crate::base::sort::StableSort;
use crate::data::graph::{Edges, Point};
use crate::data::table::{ExportTable, TableCell};
use crate::t;
use crate::ui::hooks::Size;
use crate::ui::views::figure::text_width;

/// How many of a node's incoming weights are printed, or read out.
pub const MAX_WEIGHT_LABELS: usize = 6;

/// How a node is filled.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum NodeFill {
    #[default]
    Plain,
    /// Highlighted.
    Highlighted,
    /// Plain, and as wide as its label.
    Word,
    /// In the colour and the shape of this class.
    Class(usize),
    /// Red, green and blue, from 0 to 1.
    Colour([f32; 3]),
}

impl NodeFill {
    /// The number of classes that the stylesheet has colours for.
    pub const CLASSES: usize = 8;
}

/// How one node is drawn.
#[derive(Clone, Default, PartialEq)]
pub struct NodeStyle {
    pub label: AttrValue,
    pub fill: NodeFill,
    /// Whether the node has a heavy outline.
    pub is_outlined: bool,
    /// Whether the node has its class's colour only around its rim.
    pub is_hollow: bool,
}

/// What the reader did to the drawing. Points are in the graph's own coordinates, not in pixels.
#[derive(Clone, Copy)]
pub enum NetworkGesture {
    /// Clicked on a node.
    Node(usize),
    /// Clicked on empty space.
    Background(Point),
    Move(usize, Point),
    Remove(usize),
}

impl NetworkGesture {
    /// The node that was clicked on, if that is what happened.
    pub fn node(self) -> Option<usize> {
        if let Self::Node(node) = self { Some(node) } else { None }
    }
}

/// A neighbour of the selected node, to be highlighted.
#[derive(Clone, Copy, PartialEq)]
pub struct Sender {
    pub node: usize,
    /// With a colour, a message travels from it to the selected node.
    pub message_colour: Option<[f32; 3]>,
}

#[derive(Clone, PartialEq, Properties)]
pub struct Props {
    /// Each node's position, in the graph's own coordinates. `transform` converts them to pixels.
    pub positions: Rc<Vec<Point>>,
    /// Each node's style.
    pub styles: Rc<Vec<NodeStyle>>,
    pub edges: Rc<Edges>,
    /// Each edge's weight, from −1 to 1.
    #[prop_or_default]
    pub weights: Option<Rc<Vec<f32>>>,
    /// The values to print, if `weights` have been scaled for drawing.
    #[prop_or_default]
    pub printed_weights: Option<Rc<Vec<f32>>>,
    /// Whether every link shows its weights, and not only those of the selected node.
    #[prop_or_default]
    pub shows_all_weights: bool,
    pub transform: Transform,
    pub size: Size,
    pub selected: Option<usize>,
    #[prop_or_default]
    pub sender: Option<Sender>,
    #[prop_or(12.0)]
    pub max_radius: f32,
    /// Whether the drawing can be panned and zoomed, and its nodes dragged.
    #[prop_or_default]
    pub is_movable: bool,
    /// Whether the nodes stay in place, even in a movable drawing.
    #[prop_or_default]
    pub has_fixed_nodes: bool,
    pub on_gesture: Callback<NetworkGesture>,
}

impl Props {
    pub(super) fn node_shape(&self, node: usize, transform: Transform, radius: f32) -> NodeShape {
        let style = &self.styles[node];
        let half_word = if style.fill == NodeFill::Word { text_width(&style.label) / 2.0 + 6.0 } else { 0.0 };
        NodeShape { centre: transform.pixel(self.positions[node]), half_size: [radius.max(half_word), radius] }
    }

    /// Whether a pixel lies inside the drawing.
    pub(super) fn is_in_sight(&self, [x, y]: Point) -> bool {
        (0.0..self.size.width).contains(&x) && (0.0..self.size.height).contains(&y)
    }

    pub(super) fn can_move_nodes(&self) -> bool {
        self.is_movable && !self.has_fixed_nodes
    }

    /// The weight whose magnitude sets an edge's thickness, and whose sign sets its style.
    pub(super) fn drawn_weight(&self, edge: usize) -> f32 {
        self.weights.as_ref().map_or(0.1, |weights| weights[edge])
    }

    /// The number that is printed for an edge, if the graph has weights.
    pub(super) fn printed_weight(&self, edge: usize) -> Option<f32> {
        self.printed_weights.as_ref().or(self.weights.as_ref()).map(|values| values[edge])
    }

    /// The edges into a node, strongest first.
    pub(super) fn incoming_edges(&self, node: usize) -> Vec<usize> {
        let mut edges: Vec<usize> = self.edges.incoming(node).collect();
        edges.stable_sort_by(|&a, &b| self.drawn_weight(b).abs().total_cmp(&self.drawn_weight(a).abs()));
        edges
    }

    /// Describes a node and its strongest incoming edges, for a screen reader.
    pub(super) fn describe(&self, node: usize) -> String {
        let NodeStyle { label, fill, .. } = &self.styles[node];
        let name = match *fill {
            NodeFill::Class(class) => t!("node-of-class", name = label.as_str(), class = class),
            _ => t!("node-named", name = label.as_str()),
        };
        let mut sentences = vec![name];
        for edge in self.incoming_edges(node).into_iter().take(MAX_WEIGHT_LABELS) {
            let source = self.styles[self.edges.source(edge)].label.as_str();
            sentences.push(match self.printed_weight(edge) {
                Some(weight) => t!("node-weight-from", weight = format!("{weight:.2}"), name = source),
                None => t!("node-link-from", name = source),
            });
        }
        sentences.join(" ")
    }

    /// The edges and their weights, for export.
    pub(super) fn table(&self) -> ExportTable {
        let records = self.edges.ends().iter().enumerate().map(|(edge, ends)| {
            let weight = self.printed_weight(edge).map_or(TableCell::Blank, TableCell::Number);
            let [source, target] = ends.map(|end| TableCell::from(&*self.styles[end as usize].label));
            vec![source, target, weight]
        });
        let columns = vec![t!("column-edge-source"), t!("column-edge-target"), t!("column-edge-weight")];
        ExportTable::from_records(columns, records)
    }
}
