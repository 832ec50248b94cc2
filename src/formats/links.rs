//! Collects a graph's nodes and edges as a file names them.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::Reader;
use super::arrays::preferred;
use super::table::number;
use crate::error::Result;
use crate::graph::{GivenGraph, GivenTensor, check_size};
use crate::t;

/// Plain names of an edge's weight. Where a file has several, the earliest counts, so attention comes first.
pub const WEIGHT_NAMES: [&str; 11] = [
    "alpha",
    "attention",
    "attentionweights",
    "attn",
    "att",
    "edgeweight",
    "edgeweights",
    "weights",
    "weight",
    "value",
    "w",
];
/// Those that mean nothing else, even beside a layer's parameters.
pub const SURE_WEIGHT_NAMES: &[&str] = WEIGHT_NAMES.split_at(8).0;

pub fn weight_among(attributes: &HashMap<String, String>) -> Option<f32> {
    preferred(&WEIGHT_NAMES, attributes.iter().filter_map(|(name, value)| Some((&**name, number(value)?))))
}

#[derive(Default)]
pub struct Links {
    indices: HashMap<String, u32>,
    nodes: Vec<String>,
    /// Where each edge is in `edges`.
    places: HashMap<[u32; 2], usize>,
    edges: Vec<[u32; 2]>,
    /// For each edge, if it has any.
    weights: Vec<Vec<f32>>,
    pub directed: Option<bool>,
}

impl Links {
    /// Without a label, it is named by its id.
    pub fn node(&mut self, id: &str, label: Option<&str>) -> Result<u32> {
        let index = match self.indices.entry(id.to_owned()) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                self.nodes.push(id.to_owned());
                *new.insert(self.nodes.len() as u32 - 1)
            }
        };
        if let Some(label) = label.filter(|label| !label.is_empty()) {
            label.clone_into(&mut self.nodes[index as usize]);
        }
        check_size(self.nodes.len(), self.edges.len()).map(|()| index)
    }

    /// An edge that comes again is dropped, and keeps its first weights. In an undirected graph so is its reverse,
    /// unless that has weights of its own.
    pub fn edge(&mut self, source: &str, target: &str, weights: Vec<f32>) -> Result<()> {
        let ends @ [source, target] = [self.node(source, None)?, self.node(target, None)?];
        let reverse = self.places.get(&[target, source]).filter(|_| self.directed == Some(false));
        let is_mirror = reverse.is_some_and(|&place| weights.is_empty() || weights == self.weights[place]);
        if !is_mirror && !self.places.contains_key(&ends) {
            self.places.insert(ends, self.edges.len());
            self.edges.push(ends);
            self.weights.push(weights);
        }
        Ok(())
    }

    /// For an edge that runs both ways in a graph that may be directed.
    pub fn mutual_edge(&mut self, source: &str, target: &str, weights: Vec<f32>) -> Result<()> {
        self.edge(source, target, weights.clone())?;
        self.edge(target, source, weights)
    }

    /// A matrix or an `edge_index` is directed if it is not symmetric, and otherwise does not say.
    pub fn infer_direction(&mut self) {
        self.directed =
            self.edges.iter().any(|&[source, target]| !self.places.contains_key(&[target, source])).then_some(true);
    }

    /// Where only some edges have a weight, the others' is 1, as graph formats have it.
    pub fn finish(self) -> GivenGraph {
        let heads = self.weights.iter().map(Vec::len).max().unwrap_or(0);
        let padded = self.weights.iter().flat_map(|own| own.iter().copied().chain(std::iter::repeat(1.0)).take(heads));
        let weights = (heads > 0).then(|| GivenTensor { shape: vec![self.edges.len(), heads], data: padded.collect() });
        GivenGraph { nodes: self.nodes, edges: self.edges, directed: self.directed, weights, ..GivenGraph::default() }
    }
}

impl Reader<'_> {
    /// The source and the target, from the attributes of the edge at this place in the file.
    pub(super) fn ends_of<'a>(
        &self,
        edge: &'a HashMap<String, String>,
        place: usize,
    ) -> Result<(&'a String, &'a String)> {
        edge.get("source").zip(edge.get("target")).ok_or_else(|| self.damaged(t!("cause-edge-ends", edge = place)))
    }
}
