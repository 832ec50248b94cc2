//! A graph as JSON: networkx's and D3's nodes and links, or the API's own `Graph`.

use std::collections::BTreeSet;

use serde_json::Value;

use super::Reader;
use super::arrays::{plain, preferred};
use super::edge_records::EdgeRecords;
use super::json::text_of;
use super::links::Links;
use crate::base::decode::parse_json;
use crate::base::error::Result;
use crate::data::graph::GivenGraph;
use crate::{error, t};

const NODE_NAMES: [&str; 4] = ["id", "key", "name", "label"];
const END_NAMES: [&str; 4] = ["source", "target", "from", "to"];
/// What networkx writes beside the nodes and the links.
const GRAPH_FIELDS: [&str; 6] = ["nodes", "links", "edges", "directed", "multigraph", "graph"];

/// By any of these plain names.
fn field<'a>(object: &'a Value, names: &[&str]) -> Option<&'a Value> {
    preferred(names, object.as_object()?.iter().map(|(name, value)| (&**name, value)))
}

/// An object's fields, but for these plain names.
fn other_fields<'a>(object: &'a Value, names: &'a [&str]) -> impl Iterator<Item = (&'a String, &'a Value)> {
    object.as_object().into_iter().flatten().filter(|(name, _)| !names.contains(&&*plain(name)))
}

/// An edge may be a list, `[source, target, weight]`, whose third item may also be an object of attributes.
fn attributes(edge: &Value) -> Vec<(String, String)> {
    let holder = edge.get(2).unwrap_or(edge);
    match holder {
        Value::Object(_) => {
            other_fields(holder, &END_NAMES).map(|(name, value)| (name.clone(), text_of(value))).collect()
        }
        _ => edge.get(2).map(|weight| ("weight".to_owned(), text_of(weight))).into_iter().collect(),
    }
}

impl Reader<'_> {
    /// Where nodes have no id, an edge's end is a node's place in the list.
    pub(super) fn node_link(&mut self, graph: &Value, text: &str) -> Result<GivenGraph> {
        let list = |names: &[&str]| field(graph, names).and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
        let nodes = list(&["nodes"]);
        let edges = list(&["links", "edges"]);
        let is_pair = |edge: &Value| edge[0].is_number() && edge.get(2).is_none();
        if nodes.iter().all(Value::is_string) && edges.iter().all(is_pair) && graph.get("edges").is_some() {
            self.note_left_out(other_fields(graph, &GivenGraph::FIELDS).map(|(name, _)| name.clone()));
            return parse_json(self.file, text.as_bytes());
        }
        self.note_left_out(other_fields(graph, &GRAPH_FIELDS).map(|(name, _)| name.clone()));

        let end = |edge: &'_ Value, place: usize| {
            field(edge, &[END_NAMES[place], END_NAMES[place + 2]]).or(edge.get(place)).cloned()
        };
        let ids: BTreeSet<String> = nodes.iter().filter_map(|node| field(node, &["id", "key"])).map(text_of).collect();
        let names_ids =
            |edge: &Value| [0, 1].iter().all(|&place| end(edge, place).is_some_and(|end| ids.contains(&text_of(&end))));
        let by_place = !edges.iter().all(names_ids)
            && edges.iter().all(|edge| end(edge, 0).is_some_and(|source| source.is_number()))
            && nodes.iter().all(|node| !field(node, &["id", "key"]).unwrap_or(node).is_number());
        let mut links = Links::default();
        links.directed = field(graph, &["directed"]).and_then(Value::as_bool);
        let mut node_attributes = BTreeSet::new();
        for (place, node) in nodes.iter().enumerate() {
            let id = if node.is_object() { field(node, &["id", "key", "name"]) } else { Some(node) };
            let label = field(node, &["label", "name"]).or(id).map(text_of);
            links.node(&id.filter(|_| !by_place).map_or(place.to_string(), text_of), label.as_deref())?;
            node_attributes.extend(other_fields(node, &NODE_NAMES).map(|(name, _)| name.clone()));
        }
        self.note_node_attributes(node_attributes);

        let mut records = EdgeRecords::default();
        for (place, edge) in edges.iter().enumerate() {
            let ends = end(edge, 0).zip(end(edge, 1));
            let (source, target) = ends.ok_or_else(|| self.damaged(t!("cause-edge-ends", edge = place)))?;
            let is_past = |end: &&Value| end.as_u64().is_some_and(|end| end >= nodes.len() as u64);
            if let Some(node) = [&source, &target].into_iter().find(is_past).filter(|_| by_place && !nodes.is_empty()) {
                return Err(error!(
                    Input,
                    "error-no-such-node",
                    name = "links",
                    node = text_of(node),
                    nodes = nodes.len()
                ));
            }
            records.push([text_of(&source), text_of(&target)], None, attributes(edge));
        }
        self.graph_of_attributes(links, &records)
    }
}
