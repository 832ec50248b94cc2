//! Builds a graph from nodes and edges that a file refers to by their ids.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::FileReader;
use crate::base::error::Result;
use crate::base::strings::excerpt;
use crate::data::graph::{GivenGraph, GivenTensor, MAX_EDGE_HEADS, check_size};
use crate::{ensure, t};

#[derive(Default)]
pub struct GraphBuilder {
    /// The index in `nodes` of each id.
    node_indices: HashMap<String, u32>,
    /// Each node's label.
    nodes: Vec<String>,
    /// The index in `edges` of each source and target.
    edge_indices: HashMap<[u32; 2], usize>,
    edges: Vec<[u32; 2]>,
    /// `[edges][heads]`, with `None` where a head has given no weight.
    weights: Vec<Vec<Option<f32>>>,
    /// How many edges came again and were left out.
    repeats: usize,
    first_repeat: Option<[u32; 2]>,
    /// `None` if the file does not say.
    pub directed: Option<bool>,
    /// How many of the heads belong to each layer, if there are several.
    pub layer_heads: Option<Vec<usize>>,
}

impl GraphBuilder {
    /// Adds a node if its id is new, and returns its index. Without a label, a node is named by its id.
    pub fn add_node(&mut self, id: &str, label: Option<&str>) -> Result<u32> {
        let index = match self.node_indices.entry(id.to_owned()) {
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

    /// Adds an edge with a weight for each head, and its nodes if they are new.
    ///
    /// An edge that comes again is left out, and keeps its first weights. In an undirected graph so is an edge's
    /// reverse, unless that has different weights.
    pub fn add_edge(&mut self, source: &str, target: &str, weights: &[f32]) -> Result<()> {
        let source_index = self.add_node(source, None)?;
        let target_index = self.add_node(target, None)?;
        if self.directed == Some(false)
            && !self.edge_indices.contains_key(&[source_index, target_index])
            && let Some(&reverse) = self.edge_indices.get(&[target_index, source_index])
            && (weights.is_empty() || self.weights[reverse].iter().flatten().eq(weights))
        {
            return Ok(());
        }
        self.add_edge_from_head(source, target, 0, weights)
    }

    /// Adds an edge's weights for the heads from `first_head` on. Some files give each head a row of its own.
    pub fn add_edge_from_head(&mut self, source: &str, target: &str, first_head: usize, weights: &[f32]) -> Result<()> {
        let heads = first_head + weights.len();
        ensure!(heads <= MAX_EDGE_HEADS, Limit, "error-too-many-edge-heads", count = heads, most = MAX_EDGE_HEADS);
        let ends = [self.add_node(source, None)?, self.add_node(target, None)?];
        let is_new = !self.edge_indices.contains_key(&ends);
        let edge = *self.edge_indices.entry(ends).or_insert(self.edges.len());
        if is_new {
            self.edges.push(ends);
            self.weights.push(Vec::new());
        }
        let stored = &mut self.weights[edge];
        if !is_new && (weights.is_empty() || stored.get(first_head).is_some_and(Option::is_some)) {
            self.repeats += 1;
            self.first_repeat.get_or_insert(ends);
            return Ok(());
        }
        stored.resize(stored.len().max(heads), None);
        for (slot, &weight) in stored[first_head..].iter_mut().zip(weights) {
            *slot = Some(weight);
        }
        Ok(())
    }

    /// Marks the graph as directed if some edge lacks its reverse. A symmetric one could be either.
    pub fn infer_direction(&mut self) {
        let lacks_reverse = |&[source, target]: &[u32; 2]| !self.edge_indices.contains_key(&[target, source]);
        self.directed = self.edges.iter().any(lacks_reverse).then_some(true);
    }
}

impl FileReader<'_> {
    /// Finishes a graph, and fills in missing weights: with 1 if there is a single head, as graph formats have it, and
    /// with 0 if there are several.
    pub(super) fn finish_graph(&mut self, builder: GraphBuilder) -> GivenGraph {
        if let Some(ends) = builder.first_repeat {
            let [source, target] = ends.map(|end| excerpt(&builder.nodes[end as usize]));
            self.note(t!("note-repeated-edges", count = builder.repeats, source = source, target = target));
        }
        let heads = builder.weights.iter().map(Vec::len).max().unwrap_or(0);
        let default = usize::from(heads == 1);
        let lacking = builder.weights.iter().filter(|edge| edge.iter().flatten().count() < heads).count();
        if lacking > 0 {
            self.note(t!("note-unweighted", count = lacking, weight = default));
        }
        let weight = |edge: &[Option<f32>], head: usize| edge.get(head).copied().flatten().unwrap_or(default as f32);
        let filled = builder.weights.iter().flat_map(|edge| (0..heads).map(move |head| weight(edge, head)));
        let weights =
            (heads > 0).then(|| GivenTensor { shape: vec![builder.edges.len(), heads], data: filled.collect() });
        GivenGraph {
            layer_heads: builder.layer_heads.filter(|layers| layers.len() > 1 && layers.iter().sum::<usize>() == heads),
            nodes: builder.nodes,
            edges: builder.edges,
            directed: builder.directed,
            weights,
            ..GivenGraph::default()
        }
    }
}
