//! Nodes and edges with attributes: the common form into which GraphML, GEXF and GML are read.

use std::collections::{BTreeMap, BTreeSet};

use super::FileReader;
use super::edge_records::EdgeRecords;
use super::graph_builder::GraphBuilder;
use crate::base::error::Result;
use crate::data::graph::GivenGraph;
use crate::t;

/// A node's or an edge's attributes, by their names in lower case.
pub type Attributes = BTreeMap<String, String>;

/// Replaces entities such as `&amp;`, which GML uses too. A text with an unknown entity is kept as it is.
pub fn unescaped(text: &str) -> String {
    quick_xml::escape::unescape(text).map_or_else(|_| text.to_owned(), Into::into)
}

/// Removes and returns an edge's own direction, which overrules the graph's.
fn take_direction(edge: &mut Attributes) -> Option<bool> {
    ["directed", "type"].into_iter().find_map(|name| {
        let is_directed = match &*edge.get(name)?.to_lowercase() {
            "true" | "directed" => true,
            "false" | "undirected" | "mutual" => false,
            _ => return None,
        };
        edge.remove(name);
        Some(is_directed)
    })
}

/// The nodes and edges that have been read so far.
#[derive(Default)]
pub struct GraphElements {
    pub builder: GraphBuilder,
    pub records: EdgeRecords,
    /// The names of the nodes' other attributes, which are left out.
    node_attributes: BTreeSet<String>,
}

impl FileReader<'_> {
    pub(super) fn add_node(&self, elements: &mut GraphElements, mut node: Attributes) -> Result<()> {
        let id = node.remove("id").ok_or_else(|| self.damaged_error(t!("cause-node-id")))?;
        let label = node.remove("label").or_else(|| node.remove("name"));
        elements.node_attributes.extend(node.into_keys());
        elements.builder.add_node(&id, label.as_deref()).map(drop)
    }

    pub(super) fn add_edge(&self, elements: &mut GraphElements, mut edge: Attributes) -> Result<()> {
        let ends = edge.remove("source").zip(edge.remove("target"));
        let ends =
            ends.ok_or_else(|| self.damaged_error(t!("cause-edge-ends", edge = elements.records.edges.len())))?;
        let is_directed = take_direction(&mut edge);
        edge.remove("id");
        elements.records.push(ends.into(), is_directed, edge.into_iter().collect());
        Ok(())
    }

    pub(super) fn graph_of_elements(&mut self, elements: GraphElements) -> Result<GivenGraph> {
        self.note_node_attributes(elements.node_attributes);
        self.graph_of_attributes(elements.builder, &elements.records)
    }
}
