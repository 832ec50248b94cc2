//! JSON: nested lists of weights with their tokens, a node-link graph, or the API's own `Graph`.

use std::collections::BTreeMap;

use serde_json::Value;
use serde_json::value::RawValue;

use super::arrays::{Array, Bundle, MAX_ARRAYS, Values, plain, preferred};
use super::links::{Links, WEIGHT_NAMES};
use super::{Content, MAX_GRAPH_TEXT_BYTES, Reader};
use crate::analysis::nested::Nested;
use crate::decode::parse_json;
use crate::error::Result;
use crate::graph::{GivenGraph, MAX_HEADS};
use crate::strings::excerpt;
use crate::tensor::element_count;
use crate::{ensure, t};

/// Larger lists are taken to be numbers, and never held as a tree.
const MAX_TOKEN_LIST_BYTES: usize = 8_000_000;

fn name_of(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// A list with some text in it, or a list of such lists.
pub fn texts(name: &str, list: &Value) -> Option<Array> {
    let items = list.as_array()?;
    let rows: Option<Vec<&Vec<Value>>> = items.iter().map(Value::as_array).collect();
    let (shape, items): (_, Vec<&Value>) = match rows.filter(|rows| !rows.is_empty()) {
        Some(rows) => (vec![rows.len(), rows[0].len()], rows.into_iter().flatten().collect()),
        None => (vec![items.len()], items.iter().collect()),
    };
    let is_text = items.iter().any(|item| item.is_string()) && element_count(&shape) == Some(items.len());
    is_text.then(|| Array {
        name: name.to_owned(),
        shape,
        values: Values::Texts(items.into_iter().map(name_of).collect()),
    })
}

/// By any of these plain names.
fn field<'a>(object: &'a Value, names: &[&str]) -> Option<&'a Value> {
    preferred(names, object.as_object()?.iter().map(|(name, value)| (&**name, value)))
}

impl Reader<'_> {
    fn numbers(&self, name: &str, list: &str) -> Result<Array> {
        let (shape, numbers) = parse_json::<Nested>(self.file, list.as_bytes())?.into_parts();
        Ok(Array { name: name.to_owned(), shape, values: Values::Numbers(numbers) })
    }

    pub(super) fn json(&mut self, text: &str) -> Result<Content> {
        if text.trim_start().starts_with('[') {
            return self.bundle(Bundle::of(self.numbers("", text)?));
        }
        let fields: BTreeMap<String, Box<RawValue>> = parse_json(self.file, text.as_bytes())?;
        ensure!(fields.len() <= MAX_ARRAYS, Limit, "error-too-many-arrays", file = self.file, most = MAX_ARRAYS);
        let has = |name: &str| fields.keys().any(|key| plain(key) == name);
        if has("links") || (has("edges") && has("nodes")) {
            self.limit(text.len(), MAX_GRAPH_TEXT_BYTES)?;
            return self.node_link(&parse_json(self.file, text.as_bytes())?, text).map(Content::Graph);
        }

        let mut bundle = Bundle::default();
        for (name, value) in fields.iter().map(|(name, value)| (name, value.get())) {
            let is_small = value.len() <= MAX_TOKEN_LIST_BYTES
                && (!value.starts_with('[') || (value.contains('"') && !plain(name).starts_with("att")));
            let tree: Option<Value> = is_small.then(|| serde_json::from_str(value).ok()).flatten();
            match (tree.as_ref().and_then(|tree| texts(name, tree)), tree) {
                (Some(array), _) => bundle.arrays.push(array),
                (_, Some(Value::Null)) => {}
                (_, Some(tree)) if !tree.is_array() => _ = bundle.metadata.insert(plain(name), name_of(&tree)),
                _ if value.starts_with("[[")
                    || !value.contains(['"', 't', 'f', 'n'])
                    || plain(name).contains("att") =>
                {
                    bundle.arrays.push(self.numbers(name, value)?);
                }
                _ => self.note(t!("note-arrays-left-out", arrays = excerpt(name))),
            }
        }
        // The API's own form: flat `data`, and a `shape`.
        if let Some(shape) =
            bundle.find(&["shape"]).map(|shape| shape.numbers().iter().map(|&size| size as usize).collect::<Vec<_>>())
        {
            let fits = |array: &&mut Array| {
                array.name != "shape"
                    && element_count(&shape) == Some(array.numbers().len())
                    && !array.numbers().is_empty()
            };
            bundle.arrays.iter_mut().filter(fits).for_each(|array| array.shape.clone_from(&shape));
        }
        self.bundle(bundle)
    }

    /// networkx's and D3's. Where nodes have no id, an edge's end is a node's place in the list.
    fn node_link(&self, graph: &Value, text: &str) -> Result<GivenGraph> {
        let list = |names: &[&str]| field(graph, names).and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
        let (nodes, edges) = (list(&["nodes"]), list(&["links", "edges"]));
        if nodes.iter().all(Value::is_string)
            && edges.iter().all(|edge| edge[0].is_number())
            && graph.get("edges").is_some()
        {
            return parse_json(self.file, text.as_bytes());
        }
        let mut links = Links::default();
        links.directed = field(graph, &["directed"]).and_then(Value::as_bool);
        let by_place = edges.iter().all(|edge| field(edge, &["source"]).is_some_and(Value::is_number))
            && nodes.iter().all(|node| !field(node, &["id", "key"]).unwrap_or(node).is_number());
        for (place, node) in nodes.iter().enumerate() {
            let id = if node.is_object() { field(node, &["id", "key", "name"]) } else { Some(node) };
            let label = field(node, &["label", "name"]).or(id).map(name_of);
            links.node(&id.filter(|_| !by_place).map_or(place.to_string(), name_of), label.as_deref())?;
        }
        for (place, edge) in edges.iter().enumerate() {
            let ends =
                field(edge, &["source", "from"]).or(edge.get(0)).zip(field(edge, &["target", "to"]).or(edge.get(1)));
            let (source, target) = ends.ok_or_else(|| self.damaged(t!("cause-edge-ends", edge = place)))?;
            let weights = field(edge, &WEIGHT_NAMES).or(edge.get(2));
            let weights = weights
                .map_or(&[][..], |weights| weights.as_array().map_or(std::slice::from_ref(weights), Vec::as_slice));
            let weights = weights.iter().filter_map(Value::as_f64).map(|weight| weight as f32).take(MAX_HEADS + 1);
            links.edge(&name_of(source), &name_of(target), weights.collect())?;
        }
        Ok(links.finish())
    }
}
