//! Graphs as data: their edges, the built-in ones, those that a page gives, and a reader's edits.

mod edges;
mod edit;
mod given;
pub mod samples;

use serde::{Deserialize, Serialize};

pub use self::edges::Edges;
pub use self::edit::{GraphEdit, GraphEdits};
pub use self::given::{GivenGraph, GivenSplit, GivenTensor, MAX_EDGE_HEADS};
use crate::base::error::Result;
use crate::ensure;

pub const MAX_NODES: usize = 10_000;
pub const MAX_LINKS: usize = 50_000;

/// A node's position in a drawing. A fresh layout lies within 1 of the origin.
pub type Point = [f32; 2];

/// How a graph layer computes an edge's weight.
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

/// The design of a two-layer graph network. The heads and their merging are the first layer's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NetworkDesign {
    pub mechanism: Mechanism,
    pub heads: usize,
    pub merge: HeadMerge,
}

impl NetworkDesign {
    /// The dimension of each head in the first layer.
    pub const D_HEAD: usize = 8;
}

/// What training may do with a node's label.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Split {
    Train,
    Validation,
    Test,
}

impl Split {
    /// The split of a node that is given none: every tenth node of a class is for training.
    fn by_default(index_in_class: usize) -> Self {
        if index_in_class.is_multiple_of(10) { Self::Train } else { Self::Test }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Node {
    pub name: String,
    /// The features that are not zero, each as its index and value, in order.
    pub features: Vec<(u32, f32)>,
    pub class: Option<usize>,
    pub split: Option<Split>,
}

/// A graph that a network can be trained on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Graph {
    pub nodes: Vec<Node>,
    /// Each link's source and target. An undirected link is listed once, and carries messages both ways.
    pub links: Vec<[u32; 2]>,
    pub directed: bool,
}

/// The `[source, target]` pairs of some links, followed by their reverses if the links are undirected.
fn directed_pairs(links: &[[u32; 2]], is_directed: bool) -> impl Iterator<Item = [u32; 2]> {
    let two_way_links = if is_directed { &[] } else { links };
    links.iter().copied().chain(two_way_links.iter().map(|&[source, target]| [target, source]))
}

impl Graph {
    /// The edges along which one layer passes messages: the links, and a self-loop on each node.
    pub fn edges(&self) -> Edges {
        Edges::with_self_loops(self.nodes.len(), directed_pairs(&self.links, self.directed))
    }

    pub fn feature_count(&self) -> usize {
        let indices = self.nodes.iter().flat_map(|node| &node.features).map(|&(index, _)| index as usize);
        indices.max().map_or(1, |last| last + 1)
    }

    pub fn class_count(&self) -> usize {
        self.nodes.iter().filter_map(|node| node.class).max().map_or(0, |last| last + 1)
    }

    /// The index and class of each labelled node in one split.
    pub fn labelled(&self, split: Split) -> Vec<(usize, usize)> {
        let nodes = self.nodes.iter().enumerate().filter(|(_, node)| node.split == Some(split));
        nodes.filter_map(|(index, node)| Some((index, node.class?))).collect()
    }
}

/// Refuses a graph that is empty or too large.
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
