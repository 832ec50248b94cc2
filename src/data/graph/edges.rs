//! Directed edges, grouped by the node they arrive at.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// A graph's edges in compressed sparse form. They are distinct, and sorted by target and then by source.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edges {
    starts: Vec<u32>,
    ends: Vec<[u32; 2]>,
}

impl Edges {
    /// Builds the edges from `[source, target]` pairs, whose targets are below `nodes`.
    pub fn new(nodes: usize, pairs: impl IntoIterator<Item = [u32; 2]>) -> Self {
        let mut ends: Vec<[u32; 2]> = pairs.into_iter().collect();
        ends.sort_unstable_by_key(|&[source, target]| (target, source));
        ends.dedup();
        let starts = (0..=nodes as u32).map(|node| ends.partition_point(|&[_, target]| target < node) as u32).collect();
        Self { starts, ends }
    }

    /// Like `new`, but adds a self-loop to each node.
    pub fn with_self_loops(nodes: usize, pairs: impl IntoIterator<Item = [u32; 2]>) -> Self {
        Self::new(nodes, pairs.into_iter().chain((0..nodes as u32).map(|node| [node, node])))
    }

    pub fn nodes(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The index at which each node's incoming edges begin, followed by the number of edges.
    pub fn starts(&self) -> &[u32] {
        &self.starts
    }

    /// Each edge's source and target.
    pub fn ends(&self) -> &[[u32; 2]] {
        &self.ends
    }

    /// The indices of a node's incoming edges.
    pub fn incoming(&self, node: usize) -> Range<usize> {
        self.starts[node] as usize..self.starts[node + 1] as usize
    }

    pub fn source(&self, edge: usize) -> usize {
        self.ends[edge][0] as usize
    }

    pub fn target(&self, edge: usize) -> usize {
        self.ends[edge][1] as usize
    }

    /// GCN's fixed weight for an edge: `1 / sqrt(degree(source) * degree(target))`.
    pub fn gcn_weight(&self, edge: usize) -> f64 {
        self.ends[edge].iter().map(|&end| self.incoming(end as usize).len() as f64).product::<f64>().sqrt().recip()
    }

    /// The index of the edge from `source` to `target`, if there is one.
    pub fn find(&self, source: usize, target: usize) -> Option<usize> {
        let arriving = self.incoming(target);
        let place = self.ends[arriving.clone()].binary_search_by_key(&(source as u32), |&[source, _]| source).ok()?;
        Some(arriving.start + place)
    }
}
