//! Edges with named fields, as tables, GraphML, GEXF, GML and JSON all have them, and the choice of one field as the
//! weight.

use std::collections::HashMap;

use super::FileReader;
use super::arrays::{find_preferred, normalise, stem};
use super::choices::alternative;
use super::graph_builder::GraphBuilder;
use super::numbers::{NumberNotation, number};
use crate::base::error::Result;
use crate::base::strings::excerpt;
use crate::data::graph::GivenGraph;
use crate::data::reading::{Switch, SwitchOption};
use crate::{error, t};

/// Normalised names of an edge's weight. Where a file has several, the earliest wins, so attention comes first.
pub const WEIGHT_NAMES: [&str; 12] = [
    "alpha",
    "attention",
    "attentionweights",
    "attentionweight",
    "attn",
    "att",
    "edgeweight",
    "edgeweights",
    "weights",
    "weight",
    "value",
    "w",
];
/// The names that can only mean an edge's weight, even in a file that also holds a layer's parameters.
pub const SURE_WEIGHT_NAMES: &[&str] = WEIGHT_NAMES.split_at(9).0;
/// Stems of numeric fields that are taken for the weight only if they are asked for.
const NEVER_WEIGHTS: [&str; 17] = [
    "id",
    "edgeid",
    "edgetype",
    "key",
    "networkxkey",
    "index",
    "unnamed",
    "label",
    "type",
    "class",
    "color",
    "time",
    "timestamp",
    "date",
    "year",
    "start",
    "end",
];
/// The value of the `weight` switch for a graph without weights.
const NO_WEIGHT: &str = "none";

/// A column of a table, or an attribute of the edges.
#[derive(Clone)]
pub struct EdgeField {
    /// It is empty for a column without a header.
    pub name: String,
    /// How the `weight`, `source` and `target` switches offer this field.
    pub option: SwitchOption,
    /// Its column, if it is in a table.
    pub column: Option<usize>,
    /// How many of its values are numbers.
    pub number_count: usize,
    /// How many of its values are other text.
    pub word_count: usize,
    pub has_fractions: bool,
}

impl EdgeField {
    pub fn named(name: &str) -> Self {
        let option = alternative(name, excerpt(name));
        Self { name: name.to_owned(), option, column: None, number_count: 0, word_count: 0, has_fractions: false }
    }

    /// Counts one more of the field's values.
    pub fn observe(&mut self, value: &str) {
        match parse_weights(value, NumberNotation::default()) {
            Some(weights) => {
                self.number_count += usize::from(!weights.is_empty());
                self.has_fractions |= weights.iter().any(|weight| weight.fract() != 0.0);
            }
            None => self.word_count += 1,
        }
    }
}

/// Parses one weight, or a list with one for each head, as JSON or Python writes them: `0.5`, `[0.5, 0.2]`,
/// `np.float64(0.5)` or `tensor([0.5, 0.2])`. A missing value gives no weights, and any other text gives `None`.
pub fn parse_weights(value: &str, notation: NumberNotation) -> Option<Vec<f32>> {
    let value = value.trim();
    if value.is_empty() || ["null", "None"].contains(&value) {
        return Some(Vec::new());
    }
    if let Some(weight) = notation.parse(value) {
        return Some(vec![weight]);
    }
    let is_call = ["np.", "numpy.", "tensor(", "array("].iter().any(|start| value.starts_with(start));
    let inner = if is_call {
        let (_, arguments) = value.split_once('(')?;
        arguments.strip_suffix(')')?
    } else {
        value
    };
    let list = match inner.strip_prefix('[') {
        Some(rest) => rest.rsplit_once(']').map(|(list, _)| list)?,
        // Any later arguments are such as `dtype=float32`.
        None if is_call => inner.split(',').next()?,
        None => return None,
    };
    list.split([',', ' ', '[', ']']).filter(|item| !item.is_empty()).map(number).collect()
}

/// Guesses the weight: a field with a known name, or else the first numeric one, preferring one with fractions.
fn likely_weight(fields: &[EdgeField]) -> Option<usize> {
    let numeric = || fields.iter().enumerate().filter(|(_, field)| field.number_count > 0);
    let stems: Vec<_> = numeric().map(|(index, field)| (stem(&field.name), index)).collect();
    let known = find_preferred(&WEIGHT_NAMES, stems.iter().map(|(stem, index)| (&**stem, *index)));
    let could_be_weight =
        |field: &EdgeField| field.number_count >= field.word_count && !NEVER_WEIGHTS.contains(&&*stem(&field.name));
    let unknown = numeric().filter(|(_, field)| could_be_weight(field));
    // Without names, the weight is the column after the ends, whatever follows it.
    let first = unknown.min_by_key(|(_, field)| !field.has_fractions && !normalise(&field.name).is_empty());
    known.or(first.map(|(index, _)| index))
}

/// Where an edge is in its file, for a message.
#[derive(Clone, Copy)]
pub enum EdgeLocation {
    Line(usize),
    Edge(usize),
}

/// One value of an edge, as the file writes it.
pub struct FieldValue {
    /// An index into `EdgeRecords::fields`.
    pub field: usize,
    pub text: String,
}

pub struct EdgeRecord {
    pub source: String,
    pub target: String,
    /// The edge's own direction, if it overrules the graph's.
    pub is_directed: Option<bool>,
    /// The head that its weight is for, counted over all layers, in a file that has a row for each head.
    pub head: Option<usize>,
    pub location: EdgeLocation,
    pub values: Vec<FieldValue>,
}

fn value_of(values: &[FieldValue], field: Option<usize>) -> Option<&str> {
    values.iter().find(|value| Some(value.field) == field).map(|value| &*value.text)
}

/// A file's edges, before one of their fields is chosen as the weight.
#[derive(Default)]
pub struct EdgeRecords {
    pub fields: Vec<EdgeField>,
    /// The index in `fields` of each named attribute.
    field_indices: HashMap<String, usize>,
    pub edges: Vec<EdgeRecord>,
    /// The values of the edges that have none of their own.
    pub defaults: Vec<FieldValue>,
}

impl EdgeRecords {
    pub fn with_fields(fields: Vec<EdgeField>) -> Self {
        Self { fields, ..Self::default() }
    }

    /// Matches pairs of a name and a text to their fields, and adds a field for each new name.
    pub fn register_attributes(&mut self, attributes: impl IntoIterator<Item = (String, String)>) -> Vec<FieldValue> {
        let values = attributes.into_iter().map(|(name, text)| {
            let field = *self.field_indices.entry(name.clone()).or_insert(self.fields.len());
            if field == self.fields.len() {
                self.fields.push(EdgeField::named(&name));
            }
            self.fields[field].observe(&text);
            FieldValue { field, text }
        });
        values.collect()
    }

    /// Adds an edge of a format that names its fields.
    pub fn push(
        &mut self,
        [source, target]: [String; 2],
        is_directed: Option<bool>,
        attributes: Vec<(String, String)>,
    ) {
        let values = self.register_attributes(attributes);
        let location = EdgeLocation::Edge(self.edges.len());
        self.edges.push(EdgeRecord { source, target, is_directed, head: None, location, values });
    }
}

impl FileReader<'_> {
    /// Chooses the index in `fields` of the weight, if any. `fallback` is the guess where no field looks like one.
    pub(super) fn choose_weight_quietly(
        &mut self,
        fields: &[EdgeField],
        fallback: Option<usize>,
    ) -> Result<Option<usize>> {
        if fields.is_empty() && self.options.requested(Switch::Weight).is_none() {
            return Ok(None);
        }
        let none = alternative(NO_WEIGHT, t!("choice-none"));
        let options = fields.iter().map(|field| field.option.clone()).chain([none]).collect();
        let columns: Vec<usize> = fields.iter().map_while(|field| field.column).collect();
        let guess = likely_weight(fields).or(fallback).unwrap_or(fields.len());
        let taken = self.choose_column(Switch::Weight, options, &columns, guess)?;
        Ok((taken < fields.len()).then_some(taken))
    }

    /// Like `choose_weight_quietly`, but also notes the other fields as left out.
    pub(super) fn choose_weight(&mut self, fields: &[EdgeField], fallback: Option<usize>) -> Result<Option<usize>> {
        let taken = self.choose_weight_quietly(fields, fallback)?;
        let is_left_out =
            |(index, field): &(usize, &EdgeField)| Some(*index) != taken && field.number_count + field.word_count > 0;
        self.note_left_out(fields.iter().enumerate().filter(is_left_out).map(|(_, field)| match field.column {
            Some(_) if field.name != field.option.value => field.option.label.clone(),
            Some(_) => t!("column-named", name = &field.option.label),
            None => t!("edge-attribute", name = &field.option.label),
        }));
        Ok(taken)
    }

    /// Builds the graph of a format whose numbers always have a decimal point. `builder` already has the nodes and the
    /// graph's own direction.
    pub(super) fn graph_of_attributes(&mut self, builder: GraphBuilder, records: &EdgeRecords) -> Result<GivenGraph> {
        let weight = self.choose_weight(&records.fields, None)?;
        self.graph_of_records(builder, records, weight, NumberNotation::default())
    }

    /// Builds the graph, with the field at index `weight` as its weights.
    pub(super) fn graph_of_records(
        &mut self,
        mut builder: GraphBuilder,
        records: &EdgeRecords,
        weight: Option<usize>,
        notation: NumberNotation,
    ) -> Result<GivenGraph> {
        // An edge may overrule the graph's default. If any edge is directed, so is the graph, and its undirected
        // edges then run both ways.
        let default = builder.directed;
        builder.directed = records.edges.iter().map(|edge| edge.is_directed.or(default)).max().unwrap_or(default);
        let default_weight = value_of(&records.defaults, weight).unwrap_or_default();
        for edge in &records.edges {
            let value = value_of(&edge.values, weight).unwrap_or(default_weight);
            let weights =
                parse_weights(value, notation).filter(|weights| weights.iter().all(|weight| weight.is_finite()));
            let weights = weights.ok_or_else(|| {
                let cell = excerpt(value.trim());
                match edge.location {
                    EdgeLocation::Line(line) => {
                        error!(Input, "error-edge-weight", file = self.file, line = line, cell = cell)
                    }
                    EdgeLocation::Edge(edge) => {
                        error!(Input, "error-edge-value", file = self.file, edge = edge, cell = cell)
                    }
                }
            })?;
            let is_mutual = builder.directed == Some(true) && edge.is_directed.or(default) == Some(false);
            let mut add = |source: &str, target: &str| match edge.head {
                Some(head) => builder.add_edge_from_head(source, target, head, &weights),
                None => builder.add_edge(source, target, &weights),
            };
            add(&edge.source, &edge.target)?;
            if is_mutual && edge.source != edge.target {
                add(&edge.target, &edge.source)?;
            }
        }
        Ok(self.finish_graph(builder))
    }

    /// Notes the nodes' attributes as left out, since only a node's name is drawn.
    pub(super) fn note_node_attributes(&mut self, names: impl IntoIterator<Item = String>) {
        self.note_left_out(names.into_iter().map(|name| t!("node-attribute", name = name)));
    }
}
