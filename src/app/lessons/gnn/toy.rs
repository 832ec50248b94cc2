//! The small graph that the reader edits. A node's three features are hand-set, and drawn as its colour.

use std::rc::Rc;

use yew::prelude::*;

use crate::base::error::Result;
use crate::base::tensor::Tensor;
use crate::data::graph::{Edges, Graph, GraphEdits, Node, Point};
use crate::ensure;
use crate::ui::hooks::Size;
use crate::ui::views::network::editor::{Editor, use_editor};
use crate::ui::views::network::{Frame, NodeFill, NodeStyle};
use crate::ui::views::params::Params;

const MAX_NODES: usize = 40;
const PLACES: [Point; 9] = [
    [-0.45, 0.0],
    [-0.95, -0.3],
    [-0.9, 0.34],
    [-0.3, -0.42],
    [-0.1, 0.4],
    [0.25, -0.1],
    [0.62, 0.36],
    [0.72, -0.38],
    [1.05, 0.02],
];
const LINKS: [[u32; 2]; 11] = [[0, 1], [0, 2], [0, 3], [0, 4], [1, 2], [3, 5], [4, 5], [5, 6], [5, 7], [6, 8], [7, 8]];
pub const COLOURS: [[f32; 3]; 9] = [
    [0.9, 0.3, 0.2],
    [0.9, 0.4, 0.1],
    [0.1, 0.4, 0.9],
    [0.2, 0.7, 0.4],
    [0.2, 0.3, 0.8],
    [0.9, 0.8, 0.2],
    [0.6, 0.2, 0.8],
    [0.1, 0.7, 0.7],
    [0.9, 0.4, 0.6],
];

fn node(index: usize) -> Node {
    let name = format!(
        "{}{}",
        char::from(b'A' + (index % 26) as u8),
        if index < 26 { String::new() } else { (index / 26).to_string() }
    );
    Node { name, features: (0..).zip(COLOURS[index % COLOURS.len()]).collect(), ..Node::default() }
}

pub struct Toy {
    pub graph: Result<Rc<Graph>>,
    pub places: Rc<Vec<Point>>,
    pub selected: usize,
    pub editor: Editor,
    unmoved: Vec<Point>,
}

impl Toy {
    pub fn frame(&self, size: Size) -> Frame {
        Frame::around(&self.unmoved, size, 30.0)
    }
}

#[hook]
pub fn use_toy(params: &Params) -> Toy {
    let edits = params.parsed("edits", GraphEdits::default).value;
    let graph = use_memo(edits.without_moves(), |edits| {
        let graph = edits.applied(
            &Graph { nodes: (0..PLACES.len()).map(node).collect(), links: LINKS.to_vec(), directed: false },
            node,
        )?;
        ensure!(graph.nodes.len() <= MAX_NODES, Limit, "error-toy-too-large", most = MAX_NODES);
        Ok(Rc::new(graph))
    });
    let places = edits.moved(&PLACES);
    let selected = params.index("node", places.len(), 0).value;
    let editor = use_editor(params, &edits, &places, selected);
    Toy {
        graph: (*graph).clone(),
        places: places.into(),
        selected,
        editor,
        unmoved: edits.without_moves().moved(&PLACES),
    }
}

/// `[nodes, 3]`
pub fn features(graph: &Graph) -> Tensor {
    Tensor::from_fn(graph.nodes.len(), 3, |node, at| graph.nodes[node].features[at].1)
}

/// The plain layer treats a node's own features apart, so these have no self-loops.
pub fn neighbours(graph: &Graph) -> Edges {
    Edges::new(graph.nodes.len(), graph.edges().ends().iter().copied().filter(|[source, target]| source != target))
}

pub fn colour(features: &Tensor, node: usize) -> [f32; 3] {
    [0, 1, 2].map(|at| features.slice(node)[at])
}

pub fn looks(graph: &Graph, tone: impl Fn(usize) -> NodeFill) -> Rc<Vec<NodeStyle>> {
    let look = |(index, node): (usize, &Node)| NodeStyle {
        label: node.name.clone().into(),
        tone: tone(index),
        ..NodeStyle::default()
    };
    Rc::new(graph.nodes.iter().enumerate().map(look).collect())
}
