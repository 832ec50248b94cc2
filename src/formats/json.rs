//! Reads JSON: nested lists of weights with their tokens, a table as pandas writes it, or a graph.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::arrays::{ArrayBundle, ArrayValues, MAX_ARRAYS, NamedArray, normalise};
use super::choices::join_names;
use super::tables::has_source_and_target;
use super::{Content, FileReader, MAX_GRAPH_TEXT_BYTES};
use crate::base::decode::parse_json_text;
use crate::base::error::Result;
use crate::base::tensor::element_count;
use crate::data::analysis::nested::NestedArray;
use crate::{ensure, error};

/// A larger list is taken to hold numbers, and is never parsed into a `Value`, which would take too much memory.
const MAX_TOKEN_LIST_BYTES: usize = 8_000_000;
const SAMPLED_RECORDS: usize = 100;

/// An object's fields, each still as JSON text.
type RawFields = BTreeMap<String, Box<RawValue>>;

/// A string without its quotes, or any other value as it is written.
pub fn text_of(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// The array of texts in a list that has at least one string, or in a list of such lists of one length.
pub fn text_array(name: &str, list: &Value) -> Option<NamedArray> {
    let items = list.as_array()?;
    let rows: Option<Vec<&Vec<Value>>> = items.iter().map(Value::as_array).collect();
    let shape = match rows.as_deref() {
        Some([first, ..]) => vec![items.len(), first.len()],
        _ => vec![items.len()],
    };
    let items: Vec<&Value> = match rows {
        Some(rows) => rows.into_iter().flatten().collect(),
        None => items.iter().collect(),
    };
    let is_text = items.iter().any(|item| item.is_string()) && element_count(&shape) == Some(items.len());
    is_text.then(|| NamedArray::new(name, shape, ArrayValues::Texts(items.into_iter().map(text_of).collect())))
}

/// Python writes a masked score as `-Infinity`, which JSON lacks. Outside strings, this replaces it with a number
/// that becomes −∞ as a float32.
fn with_finite_masks(text: &str) -> Cow<'_, str> {
    const INFINITY: &str = "-Infinity";
    if !text.contains(INFINITY) {
        return Cow::Borrowed(text);
    }
    let mut mended = String::with_capacity(text.len());
    let mut is_in_string = false;
    for part in text.split_inclusive('"') {
        if is_in_string {
            mended += part;
        } else {
            mended += &part.replace(INFINITY, "-1.00e300");
        }
        // The quote that ends this part is escaped if an odd number of backslashes come before it.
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

impl FileReader<'_> {
    fn number_array(&self, name: &str, list: &str) -> Result<NamedArray> {
        let (shape, numbers) = parse_json_text::<NestedArray>(self.file, list)?.into_parts();
        Ok(NamedArray::new(name, shape, ArrayValues::Numbers(numbers)))
    }

    /// Parses JSON into a tree. That takes many times the text's size in memory, so it has the lower limit.
    fn parse_tree<T: serde::de::DeserializeOwned>(&self, text: &str) -> Result<T> {
        self.check_limit(text.len(), MAX_GRAPH_TEXT_BYTES)?;
        parse_json_text(self.file, text)
    }

    pub(super) fn read_json(&mut self, text: &str) -> Result<Content> {
        let text = &*with_finite_masks(text);
        let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        let is_record = |line: &str| line.starts_with('{') && line.ends_with('}');
        let is_json_lines = lines.clone().nth(1).is_some() && lines.all(is_record);
        if is_json_lines {
            self.check_limit(text.len(), MAX_GRAPH_TEXT_BYTES)?;
            let records = serde_json::Deserializer::from_str(text).into_iter().collect::<Result<Vec<_>, _>>();
            return self.read_records(&records.map_err(|cause| self.damaged_error(cause))?);
        }
        match text.trim_start().strip_prefix('[').map(str::trim_start) {
            Some(items) if items.starts_with('{') => self.read_records(&self.parse_tree::<Vec<_>>(text)?),
            Some(_) => self.read_nested_list(text),
            None => self.read_object(text),
        }
    }

    /// Reads an array of numbers, or failing that, the rows of a table that has text in it.
    fn read_nested_list(&mut self, text: &str) -> Result<Content> {
        let refusal = match self.number_array("", text) {
            Ok(array) => return self.read_bundle(ArrayBundle::from_array(array)),
            Err(refusal) => refusal,
        };
        match self.parse_tree::<Vec<Value>>(text) {
            Ok(rows) if text.contains('"') => self.read_table_of_cells(1, rows.iter().map(cells_of)),
            _ => Err(refusal),
        }
    }

    /// Reads objects that each hold an edge or a cell of a map, as a table with a column for each field.
    fn read_records(&mut self, records: &[Map<String, Value>]) -> Result<Content> {
        let names: Vec<String> = records.iter().take(1).flat_map(Map::keys).cloned().collect();
        let is_flat = |record: &Map<String, Value>| record.values().all(|value| !value[0].is_array());
        let is_table = has_source_and_target(&names) && records.iter().all(is_flat);
        ensure!(is_table, Unsupported, "error-json-records", file = self.file, names = join_names(names));
        let later_names: BTreeSet<_> =
            records.iter().flat_map(Map::keys).filter(|name| !records[0].contains_key(*name)).cloned().collect();
        let names = [names, later_names.into_iter().collect()].concat();
        let fits = names.len() * records.len() <= MAX_GRAPH_TEXT_BYTES;
        ensure!(fits, Limit, "error-header-claims", file = self.file, most = MAX_GRAPH_TEXT_BYTES);
        let cells = |record: &Map<String, Value>| {
            names.iter().map(|name| record.get(name).map(cell_of).unwrap_or_default()).collect()
        };
        let rows = || [names.clone()].into_iter().chain(records.iter().map(cells));
        // A matrix cannot be read from records, since their fields have lost the order of its columns.
        let is_list = Self::is_list_of_cells(rows().take(SAMPLED_RECORDS));
        ensure!(is_list, Unsupported, "error-json-records", file = self.file, names = join_names(names.clone()));
        self.read_table_of_cells(0, rows())
    }

    fn read_object(&mut self, text: &str) -> Result<Content> {
        let fields: RawFields = parse_json_text(self.file, text)?;
        ensure!(fields.len() <= MAX_ARRAYS, Limit, "error-too-many-arrays", file = self.file, most = MAX_ARRAYS);
        let field = |name: &str| fields.iter().find(|(key, _)| normalise(key) == name).map(|(_, value)| value.get());
        let has_edges = field("edges").is_some_and(|edges| field("nodes").is_some() || edges.contains('{'));
        if has_edges || field("links").is_some() {
            return self.read_node_link(&self.parse_tree(text)?, text).map(Content::Graph);
        }
        // This is pandas' `orient="split"`, of a table with an edge or a cell on each row.
        let columns = field("columns").and_then(|names| serde_json::from_str::<Vec<String>>(names).ok());
        if let Some((columns, data)) = columns.filter(|names| has_source_and_target(names)).zip(field("data"))
            && field("index").is_none_or(|index| !index.contains('"'))
        {
            let rows: Vec<Value> = self.parse_tree(data)?;
            return self.read_table_of_cells(0, [columns].into_iter().chain(rows.iter().map(cells_of)));
        }
        let bundle = self.arrays_in_fields(&fields)?;
        self.read_bundle(bundle)
    }

    /// Sorts an object's fields into arrays and metadata, and notes those that are neither.
    fn arrays_in_fields(&mut self, fields: &RawFields) -> Result<ArrayBundle> {
        let mut bundle = ArrayBundle::default();
        let mut nested = Vec::new();
        let mut unread = Vec::new();
        for (name, value) in fields {
            let value = value.get();
            let normalised_name = normalise(name);
            let holds_objects = value.trim_start_matches(['[', ' ', '\t', '\r', '\n']).starts_with('{');
            if holds_objects && normalised_name != "grid" {
                nested.push(name.clone());
                continue;
            }
            let may_be_text = !value.starts_with('[') || (value.contains('"') && !normalised_name.starts_with("att"));
            let is_tree = may_be_text && value.len() <= MAX_TOKEN_LIST_BYTES;
            let tree: Option<Value> = if is_tree { serde_json::from_str(value).ok() } else { None };
            // The letters are the first of `true`, `false` and `null`.
            let may_be_numbers =
                || value.starts_with("[[") || !value.contains(['"', 't', 'f', 'n']) || normalised_name.contains("att");
            match tree {
                Some(Value::Null) => {}
                Some(list @ Value::Array(_)) => match text_array(name, &list) {
                    Some(array) => bundle.arrays.push(array),
                    None => unread.push(name.clone()),
                },
                Some(other) => _ = bundle.metadata.insert(normalised_name, text_of(&other)),
                None if may_be_numbers() => bundle.arrays.push(self.number_array(name, value)?),
                None => unread.push(name.clone()),
            }
        }
        if !nested.is_empty() && !bundle.arrays.iter().any(NamedArray::is_numeric) {
            return Err(error!(Unsupported, "error-json-nested", file = self.file, names = join_names(nested)));
        }
        self.note_left_out([nested, unread].concat());
        give_flat_data_its_shape(&mut bundle);
        Ok(bundle)
    }
}

/// Applies a `shape` field to the flat arrays that fit it, which is how the API's own maps are written.
fn give_flat_data_its_shape(bundle: &mut ArrayBundle) {
    let Some(shape) = bundle.find_and_mark(&["shape"]) else { return };
    let shape: Vec<usize> = shape.numbers().iter().map(|&size| size as usize).collect();
    let fits = |array: &&mut NamedArray| {
        array.name != "shape" && element_count(&shape) == Some(array.numbers().len()) && !array.numbers().is_empty()
    };
    for array in bundle.arrays.iter_mut().filter(fits) {
        array.shape.clone_from(&shape);
    }
}
