//! What the names in a list's header say of its columns.

use super::rows::Row;
use crate::formats::arrays::plain;

/// Plain names of a source's and a target's column. The first few say that the rows are cells of an attention map.
const END_NAMES: [[&str; 2]; 17] = [
    ["query", "key"],
    ["q", "k"],
    ["source", "target"],
    ["from", "to"],
    ["src", "dst"],
    ["src", "tgt"],
    ["src", "dest"],
    ["source", "destination"],
    ["origin", "destination"],
    ["sender", "receiver"],
    ["node1", "node2"],
    ["u", "v"],
    ["i", "j"],
    ["row", "col"],
    ["row", "column"],
    ["head", "tail"],
    ["parent", "child"],
];
const ATTENTION_NAMES: usize = 2;
/// After a name, these say that the column holds a token's position or a node's number.
const NUMBER_SUFFIXES: [&str; 6] = ["nodeid", "position", "pos", "index", "idx", "id"];
/// And these, that it holds text.
const TEXT_SUFFIXES: [&str; 6] = ["token", "word", "name", "label", "text", "node"];
/// A larger fraction beneath a header is the name of a node.
const LARGEST_SCORE: f32 = 100.0;

/// The columns whose name is `base`, alone or with a suffix. Positions come first, since tokens may repeat.
fn named(names: &[String], base: &str) -> Vec<usize> {
    let suffixes = NUMBER_SUFFIXES.into_iter().chain([""]).chain(TEXT_SUFFIXES);
    let column = |suffix: &str| names.iter().position(|name| name.strip_prefix(base) == Some(suffix));
    suffixes.filter_map(column).collect()
}

/// The columns that a header names. Each is empty, or `None`, if it has no such column.
#[derive(Default)]
pub struct Roles {
    /// Those of the source and those of the target, each with the likeliest first.
    pub ends: [Vec<usize>; 2],
    /// The ends are called query and key.
    pub says_attention: bool,
    pub layer: Option<usize>,
    pub head: Option<usize>,
    pub item: Option<usize>,
    pub direction: Option<usize>,
}

impl Roles {
    pub fn of<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let names: Vec<String> = names.map(plain).collect();
        let pairs = END_NAMES.iter().map(|bases| bases.map(|base| named(&names, base)));
        let found = pairs.enumerate().find(|(_, ends)| ends.iter().all(|columns| !columns.is_empty()));
        let says_attention = found.as_ref().is_some_and(|(place, _)| *place < ATTENTION_NAMES);
        let ends = found.map(|(_, ends)| ends).unwrap_or_default();
        let other = |bases: &[&str]| {
            bases.iter().flat_map(|base| named(&names, base)).find(|column| !ends.concat().contains(column))
        };
        Self {
            says_attention,
            layer: other(&["layer"]),
            head: other(&["head"]),
            item: other(&["batch", "item", "sample", "example", "sentence"]),
            direction: other(&["type", "direction"]),
            ends,
        }
    }

    pub fn source_and_target(&self) -> Option<[usize; 2]> {
        Some([*self.ends[0].first()?, *self.ends[1].first()?])
    }
}

/// Whether these names include a source's and a target's.
pub fn names_ends(names: &[String]) -> bool {
    Roles::of(names.iter().map(String::as_str)).source_and_target().is_some()
}

/// Whether a row names the source and the target of the rows beneath it. In a matrix's header, "from" and "to" are only
/// tokens, and "u" and "v" are nodes.
pub fn is_known_header(row: &Row, beneath: &[&Row]) -> bool {
    let Some(ends) = Roles::of(row.cells.iter()).source_and_target() else { return false };
    let is_weight =
        |row: &Row, end: usize| row.is_fraction(end) && row.number(end).is_some_and(|n| n.abs() < LARGEST_SCORE);
    let has_weights = beneath.iter().any(|row| ends.iter().any(|&end| is_weight(row, end)));
    let first_column = beneath.iter().map(|row| row.cell(0).trim());
    let repeats_labels = beneath.len() > 1 && row.cells.iter().map(str::trim).skip(1).eq(first_column);
    let is_square = beneath.len() == row.filled()
        && beneath.len() > 3
        && beneath.iter().all(|own| (0..row.filled()).all(|column| own.number(column).is_some()))
        && beneath.iter().enumerate().all(|(at, own)| own.number(at) == Some(0.0));
    !has_weights && !repeats_labels && !is_square
}

/// The place of such a row. Only titles come before it.
pub fn known_header(rows: &[&Row]) -> Option<usize> {
    (0..rows.len().min(20)).find(|&place| is_known_header(rows[place], &rows[place + 1..]))
}
