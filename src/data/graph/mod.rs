//! Graphs as data: their edges, the built-in ones, those that a page gives, and a reader's edits.

mod edges;
mod edit;
mod given;
pub mod samples;

use serde::{Deserialize, Serialize};

pub use self::edges::Edges;
pub use self::edit::{GraphEdit, GraphEdits};
pub use self::given::{GivenGraph, GivenSplit, GivenTensor, MAX_HEADS};
use crate::base::error::Result;
use crate::ensure;

pub const MAX_NODES: usize = 10_000;
pub const MAX_LINKS: usize = 50_000;

/// A node's place in a drawing. A fresh layout lies within 1 of the origin.
pub type Point = [f32; 2];

/// How a layer weighs an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mechanism {
    Gat,
    Gatv2,
    Dot,
    Gcn,
}

/// How a layer joins its heads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum HeadMerge {
    Concatenate,
    Average,
}

/// A two-layer network. The heads and their merging are the first layer's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NetworkDesign {
    pub mechanism: Mechanism,
    pub heads: usize,
    pub merge: HeadMerge,
}

impl NetworkDesign {
    /// Of each head in the first layer.
    pub const WIDTH: usize = 8;
}

/// What training may do with a node's label.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Split {
    Train,
    Validation,
    Test,
}

impl Split {
    /// Where none is given, every tenth node of a class trains.
    fn by_default(place_in_class: usize) -> Self {
        if place_in_class.is_multiple_of(10) { Self::Train } else { Self::Test }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Node {
    pub name: String,
    /// Those that are not zero, as index and value, in order.
    pub features: Vec<(u32, f32)>,
    pub class: Option<usize>,
    pub split: Option<Split>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Graph {
    pub nodes: Vec<Node>,
    /// Source and target. In an undirected graph a link stands once, and carries messages both ways.
    pub links: Vec<[u32; 2]>,
    pub directed: bool,
}

impl Graph {
    /// Every message of one layer: along the links, and from each node to itself.
    pub fn edges(&self) -> Edges {
        let back = self.links.iter().filter(|_| !self.directed).map(|&[source, target]| [target, source]);
        Edges::with_loops(self.nodes.len(), self.links.iter().copied().chain(back))
    }

    pub fn feature_count(&self) -> usize {
        let indices = self.nodes.iter().flat_map(|node| &node.features).map(|&(index, _)| index as usize);
        indices.max().map_or(1, |last| last + 1)
    }

    pub fn class_count(&self) -> usize {
        self.nodes.iter().filter_map(|node| node.class).max().map_or(0, |last| last + 1)
    }

    /// The nodes of one split, with their classes.
    pub fn labelled(&self, split: Split) -> Vec<(usize, usize)> {
        let nodes = self.nodes.iter().enumerate().filter(|(_, node)| node.split == Some(split));
        nodes.filter_map(|(index, node)| Some((index, node.class?))).collect()
    }
}

pub fn check_size(nodes: usize, links: usize) -> Result<()> {
    ensure!(nodes > 0, Input, "error-graph-empty");
    ensure!(
        nodes <= MAX_NODES && links <= MAX_LINKS,
        Limit,
        "error-graph-too-large",
        nodes = nodes,
        links = links,
        most_nodes = MAX_NODES,
        most_links = MAX_LINKS
    );
    Ok(())
}
