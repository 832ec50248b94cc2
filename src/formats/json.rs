//! JSON: nested lists of weights with their tokens, a table as pandas writes it, or a graph.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::arrays::{Array, Bundle, MAX_ARRAYS, Values, plain};
use super::choices::listed;
use super::tables::names_ends;
use super::{Content, MAX_GRAPH_TEXT_BYTES, Reader};
use crate::base::decode::parse_json;
use crate::base::error::Result;
use crate::base::tensor::element_count;
use crate::data::analysis::nested::NestedArray;
use crate::{ensure, error};

/// Larger lists are taken to be numbers, and never held as a tree.
const MAX_TOKEN_LIST_BYTES: usize = 8_000_000;
const SAMPLED_RECORDS: usize = 100;

/// A string without its quotes, and anything else as it is written.
pub fn text_of(value: &Value) -> String {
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
    is_text.then(|| Array::new(name, shape, Values::Texts(items.into_iter().map(text_of).collect())))
}

/// Python writes a masked score as `-Infinity`, which JSON lacks. It becomes a number that is −∞ as a float32.
fn with_finite_masks(text: &str) -> Cow<'_, str> {
    const INFINITY: &str = "-Infinity";
    if !text.contains(INFINITY) {
        return Cow::Borrowed(text);
    }
    let mut mended = String::with_capacity(text.len());
    let mut is_in_string = false;
    for part in text.split_inclusive('"') {
        mended += &if is_in_string { Cow::Borrowed(part) } else { Cow::Owned(part.replace(INFINITY, "-1.00e300")) };
        let backslashes = part.bytes().rev().skip(1).take_while(|&byte| byte == b'\\').count();
        is_in_string ^= backslashes % 2 == 0;
    }
    Cow::Owned(mended)
}

fn cell_of(value: &Value) -> String {
    if value.is_null() { String::new() } else { text_of(value) }
}

fn cells_of(row: &Value) -> Vec<String> {
    row.as_array().into_iter().flatten().map(cell_of).collect()
}

impl Reader<'_> {
    fn numbers(&self, name: &str, list: &str) -> Result<Array> {
        let (shape, numbers) = parse_json::<NestedArray>(self.file, list.as_bytes())?.into_parts();
        Ok(Array::new(name, shape, Values::Numbers(numbers)))
    }

    fn tree<T: serde::de::DeserializeOwned>(&self, text: &str) -> Result<T> {
        self.limit(text.len(), MAX_GRAPH_TEXT_BYTES)?;
        parse_json(self.file, text.as_bytes())
    }

    pub(super) fn json(&mut self, text: &str) -> Result<Content> {
        let text = &*with_finite_masks(text);
        let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        let is_record = |line: &str| line.starts_with('{') && line.ends_with('}');
        if lines.clone().nth(1).is_some() && lines.all(is_record) {
            self.limit(text.len(), MAX_GRAPH_TEXT_BYTES)?;
            let records = serde_json::Deserializer::from_str(text).into_iter().collect::<Result<Vec<_>, _>>();
            return self.records(&records.map_err(|cause| self.damaged(cause))?);
        }
        match text.trim_start().strip_prefix('[').map(str::trim_start) {
            Some(items) if items.starts_with('{') => self.records(&self.tree::<Vec<_>>(text)?),
            Some(_) => match self.numbers("", text) {
                Ok(array) => self.bundle(Bundle::of(array)),
                Err(refusal) => {
                    let rows = self.tree::<Vec<Value>>(text).ok().filter(|_| text.contains('"'));
                    self.table_of_cells(1, rows.ok_or(refusal)?.iter().map(cells_of))
                }
            },
            None => self.object(text),
        }
    }

    /// A list of objects, or one on each line, with an edge or a cell of a map in each.
    fn records(&mut self, records: &[Map<String, Value>]) -> Result<Content> {
        let names: Vec<String> = records.iter().take(1).flat_map(Map::keys).cloned().collect();
        let is_flat = |record: &Map<String, Value>| record.values().all(|value| !value[0].is_array());
        let is_table = names_ends(&names) && records.iter().all(is_flat);
        ensure!(is_table, Unsupported, "error-json-records", file = self.file, names = listed(names));
        let others: std::collections::BTreeSet<_> =
            records.iter().flat_map(Map::keys).filter(|name| !records[0].contains_key(*name)).cloned().collect();
        let names = [names, others.into_iter().collect()].concat();
        let is_few = names.len() * records.len() <= MAX_GRAPH_TEXT_BYTES;
        ensure!(is_few, Limit, "error-header-claims", file = self.file, most = MAX_GRAPH_TEXT_BYTES);
        let cells = |record: &Map<String, Value>| {
            names.iter().map(|name| record.get(name).map(cell_of).unwrap_or_default()).collect()
        };
        let rows = || [names.clone()].into_iter().chain(records.iter().map(cells));
        // A matrix's records would lose the order of its columns.
        let is_list = Self::is_list_of_cells(rows().take(SAMPLED_RECORDS));
        ensure!(is_list, Unsupported, "error-json-records", file = self.file, names = listed(names.clone()));
        self.table_of_cells(0, rows())
    }

    fn object(&mut self, text: &str) -> Result<Content> {
        let fields: BTreeMap<String, Box<RawValue>> = parse_json(self.file, text.as_bytes())?;
        ensure!(fields.len() <= MAX_ARRAYS, Limit, "error-too-many-arrays", file = self.file, most = MAX_ARRAYS);
        let field = |name: &str| fields.iter().find(|(key, _)| plain(key) == name).map(|(_, value)| value.get());
        let lists_objects = |list: &str| list.contains('{');
        if field("links").is_some()
            || field("edges").is_some_and(|edges| field("nodes").is_some() || lists_objects(edges))
        {
            return self.node_link(&self.tree(text)?, text).map(Content::Graph);
        }
        // pandas' `orient="split"`, of a table with an edge or a cell on each row.
        let columns = field("columns").and_then(|names| serde_json::from_str::<Vec<String>>(names).ok());
        if let Some((columns, data)) = columns.filter(|names| names_ends(names)).zip(field("data"))
            && field("index").is_none_or(|index| !index.contains('"'))
        {
            let rows: Vec<Value> = self.tree(data)?;
            return self.table_of_cells(0, [columns].into_iter().chain(rows.iter().map(cells_of)));
        }

        let mut bundle = Bundle::default();
        let mut nested = Vec::new();
        let mut unread = Vec::new();
        for (name, value) in fields.iter().map(|(name, value)| (name, value.get())) {
            let is_small = value.len() <= MAX_TOKEN_LIST_BYTES
                && (!value.starts_with('[') || (value.contains('"') && !plain(name).starts_with("att")));
            let tree: Option<Value> = is_small.then(|| serde_json::from_str(value).ok()).flatten();
            let holds_objects = value.trim_start_matches(['[', ' ', '\t', '\r', '\n']).starts_with('{');
            match (tree.as_ref().and_then(|tree| texts(name, tree)), tree) {
                _ if holds_objects && plain(name) != "grid" => nested.push(name.clone()),
                (Some(array), _) => bundle.arrays.push(array),
                (_, Some(Value::Null)) => {}
                (_, Some(tree)) if !tree.is_array() => _ = bundle.metadata.insert(plain(name), text_of(&tree)),
                (_, Some(_)) => unread.push(name.clone()),
                _ if value.starts_with("[[")
                    || !value.contains(['"', 't', 'f', 'n'])
                    || plain(name).contains("att") =>
                {
                    bundle.arrays.push(self.numbers(name, value)?);
                }
                _ => unread.push(name.clone()),
            }
        }
        if !nested.is_empty() && !bundle.arrays.iter().any(Array::is_numeric) {
            return Err(error!(Unsupported, "error-json-nested", file = self.file, names = listed(nested)));
        }
        self.note_left_out([nested, unread].concat());
        give_flat_data_its_shape(&mut bundle);
        self.bundle(bundle)
    }
}

/// The API's own form: flat `data`, and a `shape`.
fn give_flat_data_its_shape(bundle: &mut Bundle) {
    let Some(shape) = bundle.take(&["shape"]) else { return };
    let shape: Vec<usize> = shape.numbers().iter().map(|&size| size as usize).collect();
    let fits = |array: &&mut Array| {
        array.name != "shape" && element_count(&shape) == Some(array.numbers().len()) && !array.numbers().is_empty()
    };
    bundle.arrays.iter_mut().filter(fits).for_each(|array| array.shape.clone_from(&shape));
}
