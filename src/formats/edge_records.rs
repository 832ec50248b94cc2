//! Edges with named fields, as tables, GraphML, GEXF, GML and JSON all have them. One field is chosen as the weight.

use std::collections::HashMap;

use super::Reader;
use super::arrays::{plain, preferred, stem};
use super::choices::alternative;
use super::links::Links;
use super::numbers::{Notation, number};
use crate::base::error::Result;
use crate::base::strings::excerpt;
use crate::data::graph::GivenGraph;
use crate::data::reading::{Alternative, Switch};
use crate::{error, t};

/// Plain names of an edge's weight. Where a file has several, the earliest counts, so attention comes first.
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
/// Those that mean nothing else, even beside a layer's parameters.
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
pub struct Field {
    /// Empty in a table without a header.
    pub name: String,
    pub option: Alternative,
    /// Its number, if it is a column.
    pub column: Option<usize>,
    /// How many of its values are numbers, and how many are other text.
    pub numbers: usize,
    pub words: usize,
    pub has_fractions: bool,
}

impl Field {
    pub fn named(name: &str) -> Self {
        let option = alternative(name, excerpt(name));
        Self { name: name.to_owned(), option, column: None, numbers: 0, words: 0, has_fractions: false }
    }

    pub fn observe(&mut self, value: &str) {
        match weights_in(value, Notation::default()) {
            Some(weights) => {
                self.numbers += usize::from(!weights.is_empty());
                self.has_fractions |= weights.iter().any(|weight| weight.fract() != 0.0);
            }
            None => self.words += 1,
        }
    }
}

/// One number, or a list with one for each head, as JSON or Python writes them: `0.5`, `[0.5, 0.2]`,
/// `np.float64(0.5)` or `tensor([0.5, 0.2])`. `None` if it is anything else.
pub fn weights_in(value: &str, notation: Notation) -> Option<Vec<f32>> {
    let value = value.trim();
    if value.is_empty() || ["null", "None"].contains(&value) {
        return Some(Vec::new());
    }
    if let Some(weight) = notation.parse(value) {
        return Some(vec![weight]);
    }
    let is_call = ["np.", "numpy.", "tensor(", "array("].iter().any(|start| value.starts_with(start));
    let inner = if is_call { value.split_once('(')?.1.strip_suffix(')')? } else { value };
    let list = match inner.strip_prefix('[') {
        Some(list) => list.rsplit_once(']')?.0,
        None => inner.split(',').next().filter(|_| is_call)?,
    };
    list.split([',', ' ', '[', ']']).filter(|item| !item.is_empty()).map(number).collect()
}

/// A known name, or else the first field of numbers, and one with fractions before one without.
fn likely_weight(fields: &[Field]) -> Option<usize> {
    let numeric = || fields.iter().enumerate().filter(|(_, field)| field.numbers > 0);
    let stems: Vec<_> = numeric().map(|(place, field)| (stem(&field.name), place)).collect();
    let known = preferred(&WEIGHT_NAMES, stems.iter().map(|(stem, place)| (&**stem, *place)));
    let unknown =
        numeric().filter(|(_, field)| field.numbers >= field.words && !NEVER_WEIGHTS.contains(&&*stem(&field.name)));
    // Without names, the weight is the column after the ends, whatever follows it.
    let first = unknown.min_by_key(|(_, field)| !field.has_fractions && !plain(&field.name).is_empty());
    known.or(first.map(|(place, _)| place))
}

/// Where an edge is in its file, for a message.
#[derive(Clone, Copy)]
pub enum Place {
    Line(usize),
    Edge(usize),
}

pub struct EdgeRecord {
    pub source: String,
    pub target: String,
    /// If the edge itself says.
    pub is_directed: Option<bool>,
    /// Which head its weight is for, counted over all layers, in a file with a row for each.
    pub head: Option<usize>,
    pub place: Place,
    /// Each with the place of its field.
    pub values: Vec<(usize, String)>,
}

fn value_among(values: &[(usize, String)], field: Option<usize>) -> Option<&str> {
    values.iter().find(|(own, _)| Some(*own) == field).map(|(_, value)| &**value)
}

#[derive(Default)]
pub struct EdgeRecords {
    pub fields: Vec<Field>,
    field_places: HashMap<String, usize>,
    pub edges: Vec<EdgeRecord>,
    /// For the edges that lack these values.
    pub defaults: Vec<(usize, String)>,
}

impl EdgeRecords {
    pub fn with_fields(fields: Vec<Field>) -> Self {
        Self { fields, ..Self::default() }
    }

    /// Gives each attribute the place of its field, which it adds if it is new.
    pub fn attributes(&mut self, attributes: impl IntoIterator<Item = (String, String)>) -> Vec<(usize, String)> {
        let placed = attributes.into_iter().map(|(name, value)| {
            let place = *self.field_places.entry(name.clone()).or_insert(self.fields.len());
            if place == self.fields.len() {
                self.fields.push(Field::named(&name));
            }
            self.fields[place].observe(&value);
            (place, value)
        });
        placed.collect()
    }

    /// Adds an edge of a format that names its fields.
    pub fn push(
        &mut self,
        [source, target]: [String; 2],
        is_directed: Option<bool>,
        attributes: Vec<(String, String)>,
    ) {
        let values = self.attributes(attributes);
        let place = Place::Edge(self.edges.len());
        self.edges.push(EdgeRecord { source, target, is_directed, head: None, place, values });
    }
}

impl Reader<'_> {
    /// The place among `fields` of the weight. `fallback` is the guess where none of them looks like one.
    pub(super) fn choose_weight_quietly(&mut self, fields: &[Field], fallback: Option<usize>) -> Result<Option<usize>> {
        if fields.is_empty() && self.options.asked(Switch::Weight).is_none() {
            return Ok(None);
        }
        let none = alternative(NO_WEIGHT, t!("choice-none"));
        let options = fields.iter().map(|field| field.option.clone()).chain([none]).collect();
        let columns: Vec<usize> = fields.iter().map_while(|field| field.column).collect();
        let guess = likely_weight(fields).or(fallback).unwrap_or(fields.len());
        let taken = self.choose_column(Switch::Weight, options, &columns, guess)?;
        Ok((taken < fields.len()).then_some(taken))
    }

    /// The same, and names the other fields as left out.
    pub(super) fn choose_weight(&mut self, fields: &[Field], fallback: Option<usize>) -> Result<Option<usize>> {
        let taken = self.choose_weight_quietly(fields, fallback)?;
        let is_left_out = |(place, field): &(usize, &Field)| Some(*place) != taken && field.numbers + field.words > 0;
        self.note_left_out(fields.iter().enumerate().filter(is_left_out).map(|(_, field)| match field.column {
            Some(_) if field.name != field.option.value => field.option.label.clone(),
            Some(_) => t!("column-named", name = &field.option.label),
            None => t!("edge-attribute", name = &field.option.label),
        }));
        Ok(taken)
    }

    /// Of a format whose numbers are not written by hand. `links` has the nodes and the graph's own direction.
    pub(super) fn graph_of_attributes(&mut self, links: Links, records: &EdgeRecords) -> Result<GivenGraph> {
        let weight = self.choose_weight(&records.fields, None)?;
        self.graph_of_records(links, records, weight, Notation::default())
    }

    pub(super) fn graph_of_records(
        &mut self,
        mut links: Links,
        records: &EdgeRecords,
        weight: Option<usize>,
        notation: Notation,
    ) -> Result<GivenGraph> {
        // An edge may overrule the graph's default. If any edge is directed, the others run both ways.
        let default = links.directed;
        links.directed = records.edges.iter().map(|edge| edge.is_directed.or(default)).max().unwrap_or(default);
        let default_weight = value_among(&records.defaults, weight).unwrap_or_default();
        for edge in &records.edges {
            let value = value_among(&edge.values, weight).unwrap_or(default_weight);
            let weights = weights_in(value, notation).filter(|weights| weights.iter().all(|weight| weight.is_finite()));
            let weights = weights.ok_or_else(|| {
                let cell = excerpt(value.trim());
                match edge.place {
                    Place::Line(line) => error!(Input, "error-edge-weight", file = self.file, line = line, cell = cell),
                    Place::Edge(edge) => error!(Input, "error-edge-value", file = self.file, edge = edge, cell = cell),
                }
            })?;
            let is_mutual = links.directed == Some(true) && edge.is_directed.or(default) == Some(false);
            let back = [&edge.target, &edge.source];
            let ways =
                [[&edge.source, &edge.target]].into_iter().chain((is_mutual && back[0] != back[1]).then_some(back));
            for [source, target] in ways {
                match edge.head {
                    Some(head) => links.edge_from_head(source, target, head, &weights)?,
                    None => links.edge(source, target, &weights)?,
                }
            }
        }
        Ok(self.finish_graph(links))
    }

    /// Of the nodes, only a name is drawn.
    pub(super) fn note_node_attributes(&mut self, names: impl IntoIterator<Item = String>) {
        self.note_left_out(names.into_iter().map(|name| t!("node-attribute", name = name)));
    }
}
