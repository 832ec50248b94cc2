//! Works out what a list's columns hold: from the names in its header, or else from the cells themselves.

use super::rows::Row;
use crate::formats::arrays::normalise;

/// Normalised names of the source and target columns. The first `ATTENTION_NAME_COUNT` pairs imply that each row is
/// a cell of an attention map.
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
const ATTENTION_NAME_COUNT: usize = 2;
/// Suffixes of a column that holds a token's position or a node's number, as in `query_pos`.
const NUMBER_SUFFIXES: [&str; 6] = ["nodeid", "position", "pos", "index", "idx", "id"];
/// Suffixes of a column that holds text, as in `query_token`.
const TEXT_SUFFIXES: [&str; 6] = ["token", "word", "name", "label", "text", "node"];
/// A fraction at least this large is taken for a node's name, such as `1706.03762`, and not for an attention score.
const MAX_SCORE: f32 = 100.0;
/// Where no header names them, the source and the target are among this many first columns.
pub const MAX_END_COLUMNS: usize = 6;
/// The header is looked for among this many first rows.
const MAX_HEADER_ROW: usize = 20;

/// The columns whose name is `base`, alone or with a suffix. Positions come first, since tokens may repeat.
fn columns_named(names: &[String], base: &str) -> Vec<usize> {
    let suffixes = NUMBER_SUFFIXES.into_iter().chain([""]).chain(TEXT_SUFFIXES);
    let column = |suffix: &str| names.iter().position(|name| name.strip_prefix(base) == Some(suffix));
    suffixes.filter_map(column).collect()
}

/// The columns to which a header gives a special role. A role is empty or `None` if no column has it.
#[derive(Default)]
pub struct ColumnRoles {
    /// The candidates for the source column and for the target column, each with the likeliest first.
    pub ends: [Vec<usize>; 2],
    /// Whether the source and the target are called query and key.
    pub says_attention: bool,
    pub layer: Option<usize>,
    pub head: Option<usize>,
    /// The column that names the item of a batch.
    pub item: Option<usize>,
    /// The column that says whether each edge is directed.
    pub direction: Option<usize>,
}

impl ColumnRoles {
    pub fn from_header<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let names: Vec<String> = names.map(normalise).collect();
        let candidates = END_NAMES.iter().map(|bases| bases.map(|base| columns_named(&names, base)));
        let found = candidates.enumerate().find(|(_, ends)| ends.iter().all(|columns| !columns.is_empty()));
        let says_attention = found.as_ref().is_some_and(|(rank, _)| *rank < ATTENTION_NAME_COUNT);
        let ends = found.map(|(_, ends)| ends).unwrap_or_default();
        // "head" may already be the source, as in `head, tail`.
        let other_column = |bases: &[&str]| {
            bases.iter().flat_map(|base| columns_named(&names, base)).find(|column| !ends.concat().contains(column))
        };
        Self {
            says_attention,
            layer: other_column(&["layer"]),
            head: other_column(&["head"]),
            item: other_column(&["batch", "item", "sample", "example", "sentence"]),
            direction: other_column(&["type", "direction"]),
            ends,
        }
    }

    pub fn source_and_target(&self) -> Option<[usize; 2]> {
        Some([*self.ends[0].first()?, *self.ends[1].first()?])
    }
}

/// Whether these column names include a source and a target.
pub fn has_source_and_target(names: &[String]) -> bool {
    ColumnRoles::from_header(names.iter().map(String::as_str)).source_and_target().is_some()
}

/// Whether a row is a list's header, which names the source and the target of the rows beneath it.
///
/// The names alone do not settle that: in a matrix's header, "from" and "to" may be tokens, and "u" and "v" nodes.
pub fn is_known_header(header: &Row, beneath: &[&Row]) -> bool {
    let Some(ends) = ColumnRoles::from_header(header.cells.iter()).source_and_target() else { return false };
    let is_weight =
        |row: &Row, end: usize| row.is_fraction(end) && row.number(end).is_some_and(|value| value.abs() < MAX_SCORE);
    let ends_hold_weights = beneath.iter().any(|row| ends.iter().any(|&end| is_weight(row, end)));
    let first_column = beneath.iter().map(|row| row.cell(0).trim());
    let repeats_labels = beneath.len() > 1 && header.cells.iter().map(str::trim).skip(1).eq(first_column);
    let is_adjacency_matrix = beneath.len() == header.filled_len()
        && beneath.len() > 3
        && beneath.iter().all(|row| (0..header.filled_len()).all(|column| row.number(column).is_some()))
        && beneath.iter().enumerate().all(|(index, row)| row.number(index) == Some(0.0));
    !ends_hold_weights && !repeats_labels && !is_adjacency_matrix
}

/// The index of the first row that `is_known_header`. The rows before it are titles.
pub fn find_known_header(rows: &[&Row]) -> Option<usize> {
    (0..rows.len().min(MAX_HEADER_ROW)).find(|&index| is_known_header(rows[index], &rows[index + 1..]))
}

/// Whether the two cells from column `start` look like a pair of column names, such as `gene1` and `gene2`, or
/// `Protein A` and `Protein B`. They do not if the rows beneath, or the next cell, are named in the same way.
pub fn are_paired_names(row: &Row, start: usize, beneath: &[&Row]) -> bool {
    let [first, second, third] = [0, 1, 2].map(|offset| normalise(row.cell(start + offset)));
    let shared_prefix =
        |[a, b]: [char; 2]| first.strip_suffix(a).filter(|&prefix| Some(prefix) == second.strip_suffix(b));
    let prefix = [['1', '2'], ['a', 'b'], ['0', '1'], ['2', '1'], ['b', 'a']].into_iter().find_map(shared_prefix);
    let is_used_again = |prefix: &str| {
        third.strip_prefix(prefix).is_some_and(|suffix| suffix.len() == 1)
            || beneath.iter().any(|row| normalise(row.cell(start)).starts_with(prefix))
    };
    prefix.is_some_and(|prefix| prefix.len() > 1 && !is_used_again(prefix))
}

/// The first of two adjacent columns that are mostly words, and come before any column of fractions.
pub fn find_name_columns(body: &[&Row]) -> Option<usize> {
    let word_count = |column: usize| body.iter().filter(|row| row.is_word(column) && column < row.width()).count();
    let is_words = |column: usize| 2 * word_count(column) > body.len();
    let has_no_fractions = |&column: &usize| is_words(column) || !body.iter().any(|row| row.is_fraction(column));
    (0..MAX_END_COLUMNS).take_while(has_no_fractions).find(|&column| is_words(column) && is_words(column + 1))
}
