//! Collects a graph's nodes and edges as a file names them.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::Reader;
use crate::base::error::Result;
use crate::base::strings::excerpt;
use crate::data::graph::{GivenGraph, GivenTensor, MAX_HEADS, check_size};
use crate::{ensure, t};

#[derive(Default)]
pub struct Links {
    indices: HashMap<String, u32>,
    nodes: Vec<String>,
    /// Where each edge is in `edges`.
    places: HashMap<[u32; 2], usize>,
    edges: Vec<[u32; 2]>,
    /// For each edge and head.
    weights: Vec<Vec<Option<f32>>>,
    /// How many edges came again and were left out.
    repeats: usize,
    first_repeat: Option<[u32; 2]>,
    pub directed: Option<bool>,
    /// How many of the heads belong to each layer, if there are several.
    pub layer_heads: Option<Vec<usize>>,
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

    /// An edge that comes again is left out, and keeps its first weights. In an undirected graph so is its reverse,
    /// unless that has weights of its own.
    pub fn edge(&mut self, source: &str, target: &str, weights: &[f32]) -> Result<()> {
        let ends = [self.node(source, None)?, self.node(target, None)?];
        let reverse = self.places.get(&[ends[1], ends[0]]).filter(|_| self.directed == Some(false));
        let is_mirror = !self.places.contains_key(&ends)
            && reverse.is_some_and(|&place| weights.is_empty() || self.weights[place].iter().flatten().eq(weights));
        if is_mirror { Ok(()) } else { self.edge_from_head(source, target, 0, weights) }
    }

    /// The same, for a file that gives each head's weight on a row of its own.
    pub fn edge_from_head(&mut self, source: &str, target: &str, first_head: usize, weights: &[f32]) -> Result<()> {
        let heads = first_head + weights.len();
        ensure!(heads <= MAX_HEADS, Limit, "error-too-many-edge-heads", count = heads, most = MAX_HEADS);
        let ends = [self.node(source, None)?, self.node(target, None)?];
        let is_new = !self.places.contains_key(&ends);
        let place = *self.places.entry(ends).or_insert(self.edges.len());
        if is_new {
            self.edges.push(ends);
            self.weights.push(Vec::new());
        }
        let own = &mut self.weights[place];
        if !is_new && (weights.is_empty() || own.get(first_head).is_some_and(Option::is_some)) {
            self.repeats += 1;
            self.first_repeat.get_or_insert(ends);
            return Ok(());
        }
        own.resize(own.len().max(heads), None);
        own[first_head..].iter_mut().zip(weights).for_each(|(own, &weight)| *own = Some(weight));
        Ok(())
    }

    /// A matrix or an `edge_index` is directed if it is not symmetric, and otherwise does not say.
    pub fn infer_direction(&mut self) {
        self.directed =
            self.edges.iter().any(|&[source, target]| !self.places.contains_key(&[target, source])).then_some(true);
    }
}

impl Reader<'_> {
    /// Where only some edges have a weight, the others' is 1, as graph formats have it. A head that lacks an edge
    /// gives it 0.
    pub(super) fn finish_graph(&mut self, links: Links) -> GivenGraph {
        if let Some(ends) = links.first_repeat {
            let [source, target] = ends.map(|end| excerpt(&links.nodes[end as usize]));
            self.note(t!("note-repeated-edges", count = links.repeats, source = source, target = target));
        }
        let heads = links.weights.iter().map(Vec::len).max().unwrap_or(0);
        let default = usize::from(heads == 1);
        let lacking = links.weights.iter().filter(|own| own.iter().flatten().count() < heads).count();
        if lacking > 0 {
            self.note(t!("note-unweighted", count = lacking, weight = default));
        }
        let filled = links
            .weights
            .iter()
            .flat_map(|own| (0..heads).map(move |head| own.get(head).copied().flatten().unwrap_or(default as f32)));
        let weights =
            (heads > 0).then(|| GivenTensor { shape: vec![links.edges.len(), heads], data: filled.collect() });
        GivenGraph {
            layer_heads: links.layer_heads.filter(|layers| layers.len() > 1 && layers.iter().sum::<usize>() == heads),
            nodes: links.nodes,
            edges: links.edges,
            directed: links.directed,
            weights,
            ..GivenGraph::default()
        }
    }
}
