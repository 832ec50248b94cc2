//! A list as a graph, with an edge on each row: networkx's, SNAP's, Gephi's or a spreadsheet's.

use super::list::List;
use super::rows::Row;
use crate::base::error::Result;
use crate::base::strings::excerpt;
use crate::data::graph::GivenGraph;
use crate::formats::Reader;
use crate::formats::arrays::plain;
use crate::formats::edge_records::{EdgeRecord, EdgeRecords, Place};
use crate::formats::links::Links;
use crate::formats::numbers::number;
use crate::{ensure, error};

/// A number that has passed through an array of floats is written `3.0` or `3e+00`.
pub fn node_id(cell: &str) -> String {
    let whole = cell.parse::<f64>().ok().filter(|number| number.fract() == 0.0 && cell.contains(['.', '+']));
    whole.map_or_else(|| cell.to_owned(), |number| number.to_string())
}

/// The parts of a text between those of its commas that are outside all brackets and quotes.
fn top_level_parts(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    let mut quote = None;
    text.split(move |letter: char| {
        match (quote, letter) {
            (Some(open), _) if open == letter => quote = None,
            (None, '\'' | '"') => quote = Some(letter),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth = depth.saturating_sub(1),
            _ => {}
        }
        letter == ',' && depth == 0 && quote.is_none()
    })
}

/// From networkx's `{'weight': 4, 'color': 'red'}`, which the separator has cut into cells.
fn attributes(row: &Row, separator: u8) -> Vec<(String, String)> {
    let cells: Vec<&str> = row.cells.iter().take(row.filled()).skip(row.width()).collect();
    let dictionary = cells.join(&char::from(separator).to_string());
    let unquoted = |text: &str| text.trim().trim_matches(['\'', '"']).to_owned();
    let entries = dictionary.trim().trim_start_matches('{').strip_suffix('}').unwrap_or_default();
    let pairs = top_level_parts(entries).filter_map(|entry| entry.split_once(':'));
    pairs.map(|(name, value)| (unquoted(name), unquoted(value))).collect()
}

fn says_directed(word: &str) -> Option<bool> {
    match &*plain(word) {
        "directed" => Some(true),
        "undirected" => Some(false),
        _ => None,
    }
}

impl Reader<'_> {
    /// A row with a cell too many usually holds a name with the separator in it.
    pub(super) fn check_rows(&self, list: &List) -> Result<()> {
        for row in &list.rows {
            let has_ends = list.ends.iter().all(|&end| !row.cell(end).is_empty());
            let fits = has_ends && row.width() <= list.columns.len();
            ensure!(fits, Input, "error-edge-row", file = self.file, line = row.line);
        }
        Ok(())
    }

    /// Among numbered nodes, NaN is a missing one, and not a name.
    fn check_ends(&self, list: &List) -> Result<()> {
        let cells = || list.rows.iter().flat_map(|row| list.ends.map(|end| (row.line, end + 1, row.cell(end))));
        let is_numbered = cells().all(|(.., cell)| number(cell).is_some());
        let is_missing = |cell: &str| {
            cell.trim().is_empty() || (is_numbered && !cell.contains(|letter: char| letter.is_ascii_digit()))
        };
        cells().find(|(.., cell)| is_missing(cell)).map_or(Ok(()), |(line, column, cell)| {
            Err(error!(Input, "error-cell", file = self.file, line = line, column = column, cell = excerpt(cell)))
        })
    }

    pub(super) fn edge_list(&mut self, list: &List) -> Result<GivenGraph> {
        self.check_ends(list)?;
        let separator = list.table.separator;
        let says_direction = |&column: &usize| list.rows.iter().any(|row| says_directed(row.cell(column)).is_some());
        let direction = list.roles.direction.filter(says_direction);
        let heads = self.heads(list, &list.rows);
        let mut records =
            EdgeRecords::with_fields(list.other_columns(&[direction, heads.layer_column, heads.head_column]));
        let columns: Vec<usize> = records.fields.iter().filter_map(|field| field.column).collect();
        let attributes: Vec<_> = list.rows.iter().map(|row| records.attributes(attributes(row, separator))).collect();
        // Between spaces, a third word is more likely part of a name than a remark, so it must not pass unseen.
        let is_third_needed = !list.has_header && !columns.is_empty() && columns[0] > list.ends[1] && {
            let third = &records.fields[0];
            separator == b' ' || third.numbers > 0
        };
        let weight = self.choose_weight(&records.fields, is_third_needed.then_some(0))?;

        let weight_column = weight.and_then(|weight| columns.get(weight).copied());
        for (row, mut values) in list.rows.iter().zip(attributes) {
            let [source, target] = list.ends.map(|end| node_id(row.cell(end).trim()));
            let cell = weight_column.filter(|&column| column < row.width()).map(|column| row.cell(column).to_owned());
            values.extend(weight.zip(cell));
            records.edges.push(EdgeRecord {
                source,
                target,
                is_directed: direction.and_then(|column| says_directed(row.cell(column))),
                head: Some(heads.place(row)).filter(|_| heads.count() > 1),
                place: Place::Line(row.line),
                values,
            });
        }
        let cells = list.rows.iter().filter_map(|row| Some(row.cell(weight_column?)));
        let notation = self.notation(cells, separator)?;

        let mut comment_words =
            list.table.comments.iter().flat_map(|row| row.cells.iter().flat_map(str::split_whitespace));
        let mut links = Links::default();
        links.directed = comment_words.find_map(says_directed);
        links.layer_heads = Some(heads.in_each_layer());
        self.graph_of_records(links, &records, weight, notation)
    }
}
