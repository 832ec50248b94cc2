//! Reads a list as a graph, with an edge on each row, as networkx, SNAP, Gephi and spreadsheets write them.

use super::list::ListTable;
use super::rows::Row;
use crate::base::error::Result;
use crate::data::graph::GivenGraph;
use crate::ensure;
use crate::formats::FileReader;
use crate::formats::arrays::normalise;
use crate::formats::edge_records::{EdgeLocation, EdgeRecord, EdgeRecords, FieldValue};
use crate::formats::graph_builder::GraphBuilder;

/// A node's id, without the `.0` or `e+00` that an integer gains by passing through an array of floats.
pub fn node_id(cell: &str) -> String {
    let integer = cell.parse::<f64>().ok().filter(|number| number.fract() == 0.0 && cell.contains(['.', '+']));
    integer.map_or_else(|| cell.to_owned(), |number| number.to_string())
}

/// Splits a text at the commas that are outside all brackets and quotes.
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

/// The names and values in networkx's `{'weight': 4, 'color': 'red'}`, which the separator has cut into cells.
fn dictionary_attributes(row: &Row, separator: u8) -> Vec<(String, String)> {
    let cells: Vec<&str> = row.cells.iter().take(row.filled_len()).skip(row.width()).collect();
    let dictionary = cells.join(&char::from(separator).to_string());
    let unquoted = |text: &str| text.trim().trim_matches(['\'', '"']).to_owned();
    let entries = dictionary.trim().trim_start_matches('{').strip_suffix('}').unwrap_or_default();
    let pairs = top_level_parts(entries).filter_map(|entry| entry.split_once(':'));
    pairs.map(|(name, value)| (unquoted(name), unquoted(value))).collect()
}

/// Whether a word says "directed" or "undirected". `None` if it is any other word.
fn says_directed(word: &str) -> Option<bool> {
    match &*normalise(word) {
        "directed" => Some(true),
        "undirected" => Some(false),
        _ => None,
    }
}

impl FileReader<'_> {
    /// Refuses a row that lacks an end or has a cell too many, which usually means a name with the separator in it.
    pub(super) fn check_rows(&self, list: &ListTable) -> Result<()> {
        for row in &list.rows {
            let has_ends = list.ends.iter().all(|&end| !row.cell(end).is_empty());
            let fits = has_ends && row.width() <= list.columns.len();
            ensure!(fits, Input, "error-edge-row", file = self.file, line = row.line);
        }
        Ok(())
    }

    /// Refuses a source or target that is missing. Among numbered nodes, NaN is a missing one, and not a name.
    fn check_ends(&self, list: &ListTable) -> Result<()> {
        let is_numbered = list.rows.iter().all(|row| list.ends.iter().all(|&end| row.number(end).is_some()));
        for row in &list.rows {
            for end in list.ends {
                let cell = row.cell(end);
                let has_digits = cell.contains(|letter: char| letter.is_ascii_digit());
                if cell.trim().is_empty() || (is_numbered && !has_digits) {
                    return Err(self.bad_cell_error(row, end));
                }
            }
        }
        Ok(())
    }

    pub(super) fn read_edge_list(&mut self, list: &ListTable) -> Result<GivenGraph> {
        self.check_ends(list)?;
        let separator = list.table.separator;
        let says_direction = |&column: &usize| list.rows.iter().any(|row| says_directed(row.cell(column)).is_some());
        let direction_column = list.roles.direction.filter(says_direction);
        let heads = self.index_heads(list, &list.rows);

        // The candidates for the weight are the spare columns, followed by the keys of networkx's dictionaries.
        let spare_columns = list.other_columns(&[direction_column, heads.layer_column, heads.head_column]);
        let mut records = EdgeRecords::with_fields(spare_columns);
        let columns: Vec<usize> = records.fields.iter().filter_map(|field| field.column).collect();
        let row_attributes: Vec<_> =
            list.rows.iter().map(|row| records.register_attributes(dictionary_attributes(row, separator))).collect();
        // Between spaces, a third word is more likely part of a name than a remark. Taking it for the weight makes
        // sure that it is reported.
        let has_unnamed_third = !list.has_header && !columns.is_empty() && columns[0] > list.ends[1];
        let is_third_needed = has_unnamed_third && (separator == b' ' || records.fields[0].number_count > 0);
        let weight = self.choose_weight(&records.fields, is_third_needed.then_some(0))?;

        let weight_column = weight.and_then(|weight| columns.get(weight).copied());
        for (row, mut values) in list.rows.iter().zip(row_attributes) {
            let [source, target] = list.ends.map(|end| node_id(row.cell(end).trim()));
            if let Some(field) = weight
                && let Some(column) = weight_column
                && column < row.width()
            {
                values.push(FieldValue { field, text: row.cell(column).to_owned() });
            }
            records.edges.push(EdgeRecord {
                source,
                target,
                is_directed: direction_column.and_then(|column| says_directed(row.cell(column))),
                head: (heads.count() > 1).then(|| heads.index_of(row)),
                location: EdgeLocation::Line(row.line),
                values,
            });
        }
        let cells = list.rows.iter().filter_map(|row| Some(row.cell(weight_column?)));
        let notation = self.choose_notation(cells, separator)?;

        // SNAP's files say in a comment whether they are directed.
        let mut comment_words =
            list.table.comments.iter().flat_map(|row| row.cells.iter().flat_map(str::split_whitespace));
        let mut builder = GraphBuilder::default();
        builder.directed = comment_words.find_map(says_directed);
        builder.layer_heads = Some(heads.counts_by_layer());
        self.graph_of_records(builder, &records, weight, notation)
    }
}
