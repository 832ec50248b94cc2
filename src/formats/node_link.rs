//! Reads a graph in JSON: the nodes and links of networkx and D3, or the API's own `Graph`.

use std::collections::BTreeSet;

use serde_json::Value;

use super::FileReader;
use super::arrays::{find_preferred, normalise};
use super::edge_records::EdgeRecords;
use super::graph_builder::GraphBuilder;
use super::json::text_of;
use crate::base::decode::parse_json_text;
use crate::base::error::Result;
use crate::data::graph::GivenGraph;
use crate::{error, t};

const NODE_NAMES: [&str; 4] = ["id", "key", "name", "label"];
const END_NAMES: [&str; 4] = ["source", "target", "from", "to"];
/// What networkx writes beside the nodes and the links.
const GRAPH_FIELDS: [&str; 6] = ["nodes", "links", "edges", "directed", "multigraph", "graph"];

/// The field of an object whose normalised name comes earliest in `names`.
fn field<'a>(object: &'a Value, names: &[&str]) -> Option<&'a Value> {
    find_preferred(names, object.as_object()?.iter().map(|(name, value)| (&**name, value)))
}

/// The fields of an object whose normalised names are not in `names`.
fn other_fields<'a>(object: &'a Value, names: &'a [&str]) -> impl Iterator<Item = (&'a String, &'a Value)> {
    object.as_object().into_iter().flatten().filter(|(name, _)| !names.contains(&&*normalise(name)))
}

/// An edge's attributes. An edge is an object, or a list `[source, target, third]` whose third item is a weight or an
/// object of attributes.
fn edge_attributes(edge: &Value) -> Vec<(String, String)> {
    match edge.get(2) {
        Some(weight) if !weight.is_object() => vec![("weight".to_owned(), text_of(weight))],
        third => {
            let fields = other_fields(third.unwrap_or(edge), &END_NAMES);
            fields.map(|(name, value)| (name.clone(), text_of(value))).collect()
        }
    }
}

/// An edge's source if `end` is 0, and its target if `end` is 1.
fn edge_end(edge: &Value, end: usize) -> Option<&Value> {
    field(edge, &[END_NAMES[end], END_NAMES[end + 2]]).or(edge.get(end))
}

/// Whether edges refer to nodes by their index in the list, as D3's do, and not by their ids.
fn refers_by_index(nodes: &[Value], edges: &[Value]) -> bool {
    let ids: BTreeSet<String> = nodes.iter().filter_map(|node| field(node, &["id", "key"])).map(text_of).collect();
    let has_known_ids =
        |edge: &Value| (0..2).all(|end| edge_end(edge, end).is_some_and(|id| ids.contains(&text_of(id))));
    !edges.iter().all(has_known_ids)
        && edges.iter().all(|edge| edge_end(edge, 0).is_some_and(Value::is_number))
        && nodes.iter().all(|node| !field(node, &["id", "key"]).unwrap_or(node).is_number())
}

impl FileReader<'_> {
    /// `graph` is `text`, already parsed.
    pub(super) fn read_node_link(&mut self, graph: &Value, text: &str) -> Result<GivenGraph> {
        let list = |names: &[&str]| field(graph, names).and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
        let nodes = list(&["nodes"]);
        let edges = list(&["links", "edges"]);
        let is_pair = |edge: &Value| edge[0].is_number() && edge.get(2).is_none();
        let is_api_form =
            nodes.iter().all(Value::is_string) && edges.iter().all(is_pair) && graph.get("edges").is_some();
        if is_api_form {
            self.note_left_out(other_fields(graph, &GivenGraph::FIELDS).map(|(name, _)| name.clone()));
            return parse_json_text(self.file, text);
        }
        self.note_left_out(other_fields(graph, &GRAPH_FIELDS).map(|(name, _)| name.clone()));

        let is_by_index = refers_by_index(nodes, edges);
        let mut builder = GraphBuilder::default();
        builder.directed = field(graph, &["directed"]).and_then(Value::as_bool);
        let mut node_attributes = BTreeSet::new();
        for (index, node) in nodes.iter().enumerate() {
            let id = if node.is_object() { field(node, &["id", "key", "name"]) } else { Some(node) };
            let label = field(node, &["label", "name"]).or(id).map(text_of);
            let id = match id {
                Some(id) if !is_by_index => text_of(id),
                _ => index.to_string(),
            };
            builder.add_node(&id, label.as_deref())?;
            node_attributes.extend(other_fields(node, &NODE_NAMES).map(|(name, _)| name.clone()));
        }
        self.note_node_attributes(node_attributes);

        let mut records = EdgeRecords::default();
        for (index, edge) in edges.iter().enumerate() {
            let ends = edge_end(edge, 0).zip(edge_end(edge, 1));
            let (source, target) = ends.ok_or_else(|| self.damaged_error(t!("cause-edge-ends", edge = index)))?;
            let is_out_of_range = |end: &&Value| end.as_u64().is_some_and(|end| end >= nodes.len() as u64);
            if is_by_index
                && !nodes.is_empty()
                && let Some(node) = [source, target].into_iter().find(is_out_of_range)
            {
                let node = text_of(node);
                return Err(error!(Input, "error-no-such-node", name = "links", node = node, nodes = nodes.len()));
            }
            records.push([text_of(source), text_of(target)], None, edge_attributes(edge));
        }
        self.graph_of_attributes(builder, &records)
    }
}
