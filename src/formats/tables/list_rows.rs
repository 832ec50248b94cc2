//! Finds the rows of a table that make its list: the header and the records, without titles and footnotes.

use std::collections::HashSet;

use super::Table;
use super::columns::{are_paired_names, find_known_header, is_known_header};
use super::rows::{Row, counts_up, most_common};
use crate::base::error::Result;
use crate::base::strings::excerpt;
use crate::data::reading::Switch;
use crate::formats::FileReader;
use crate::formats::arrays::normalise;
use crate::{ensure, t};

/// At most this many rows are taken for titles, and as many for footnotes.
const MAX_TITLES: usize = 20;

pub struct ListRows<'a> {
    pub header: Option<&'a Row>,
    pub records: Vec<&'a Row>,
}

/// For each of a row's first two cells, whether it is also in the first two columns of another row.
fn ends_recur(row: &Row, others: &[&Row]) -> [bool; 2] {
    let is_an_end = |name: &str| others.iter().any(|other| (0..2).any(|end| other.cell(end).trim() == name));
    [0, 1].map(|end| is_an_end(row.cell(end).trim()))
}

/// Whether a row such as `34 78` states how many nodes and edges follow.
fn is_size_line(row: &Row, rest: &[&Row]) -> bool {
    let last = row.width().saturating_sub(1);
    let nodes: HashSet<&str> = rest.iter().flat_map(|row| [row.cell(0).trim(), row.cell(1).trim()]).collect();
    let highest = nodes.iter().filter_map(|node| node.parse::<usize>().ok()).max().unwrap_or(0);
    let states = |column: usize, count: usize| row.number(column) == Some(count as f32);
    let states_nodes = || [nodes.len(), highest, highest + 1].iter().any(|&count| states(0, count));
    rest.len() > 3 && states(last, rest.len()) && states_nodes()
}

/// What a list's first row seems to be. The reader is told of the two uncertain guesses.
#[derive(PartialEq)]
enum FirstRow {
    Header,
    /// It holds numbers, but they do not look like an edge.
    LikelyHeader,
    /// It is taken for an edge, but could be a header, since its nodes occur nowhere else or it counts from 0.
    LikelyEdge,
    Edge,
}

/// Judges a first row that has no known column names.
fn judge_first_row(first: &Row, rest: &[&Row]) -> FirstRow {
    let width = first.width();
    if rest.is_empty() {
        return FirstRow::Edge;
    }
    let is_numeric = |column: usize| rest.iter().all(|row| !row.is_word(column)) && rest[0].number(column).is_some();
    let is_all_words = (0..width).all(|column| first.number(column).is_none());
    let has_unique_ends = ends_recur(first, rest) == [false; 2];
    if first.is_blank(0) || (is_all_words && (0..width).any(is_numeric)) {
        return FirstRow::Header;
    }
    if has_unique_ends && are_paired_names(first, 0, rest) {
        return FirstRow::Header;
    }
    // pandas names the columns 0, 1 and 2, and writes every float with a decimal point.
    let counts_from_zero = first.cell(0).trim() == "0" && counts_up((0..width).map(|column| first.number(column)));
    let has_named_nodes = rest.iter().all(|row| row.is_word(0) || row.is_word(1));
    let has_float_weights = width > 2 && rest.iter().all(|row| row.cell(2).contains(['.', ',', 'e']));
    let is_edge_again = rest.iter().any(|row| row.cell(0).trim() == "0" && row.cell(1).trim() == "1");
    let is_written_by_pandas = !first.is_spaced && (is_edge_again || (has_unique_ends && rest.len() > 3));
    let is_pandas_header = counts_from_zero && (has_named_nodes || has_float_weights || is_written_by_pandas);
    if is_pandas_header || is_size_line(first, rest) {
        FirstRow::LikelyHeader
    } else if (has_unique_ends && is_all_words) || (counts_from_zero && !first.is_spaced) {
        FirstRow::LikelyEdge
    } else {
        FirstRow::Edge
    }
}

/// How many first rows are titles: they have an unusual width, and do not look like edges. One row is always left.
fn count_titles(rows: &[&Row]) -> usize {
    let usual_width = most_common(rows.iter().map(|row| row.width()));
    let is_title = |&index: &usize| {
        let row = rows[index];
        let is_numbered_edge = (2..=3).contains(&row.width()) && row.number(0).is_some();
        row.width() != usual_width
            && !is_numbered_edge
            && (row.width() < 2 || ends_recur(row, &rows[index + 1..]) == [false; 2])
    };
    (0..rows.len().min(MAX_TITLES)).take_while(is_title).count().min(rows.len() - 1)
}

/// How many last rows are footnotes or totals, whose first cell is a word that names no node.
fn count_footnotes(records: &[&Row]) -> usize {
    let is_footnote = |&index: &usize| {
        let row = records[index];
        let is_total = row.is_blank(1) && normalise(row.cell(0)).contains("total");
        (row.filled_len() == 1 || is_total) && row.is_word(0) && !ends_recur(row, &records[..index])[0]
    };
    (1..records.len()).rev().take(MAX_TITLES).take_while(is_footnote).count()
}

impl FileReader<'_> {
    pub(super) fn find_list_rows<'a>(&mut self, table: &'a Table) -> Result<ListRows<'a>> {
        let rows = &table.rows[..];
        let known_header = find_known_header(rows);
        let start = known_header.unwrap_or_else(|| count_titles(rows));
        let first = rows[start];
        let rest = &rows[start + 1..];
        let commented_header = match known_header {
            Some(_) => None,
            None => table.comment_above.as_ref().filter(|comment| is_known_header(comment, rows)),
        };
        let has_known_names = known_header.is_some() || commented_header.is_some();
        let judged = if has_known_names { FirstRow::Header } else { judge_first_row(first, rest) };

        let is_likely = matches!(judged, FirstRow::Header | FirstRow::LikelyHeader);
        let has_header = self.choose_flag(Switch::Header, [t!("choice-none"), t!("header-first-row")], is_likely)?;
        let text = excerpt(&first.text());
        match judged {
            _ if self.options.requested(Switch::Header).is_some() => {}
            FirstRow::LikelyHeader => self.note(t!("note-numbers-as-header", text = text)),
            FirstRow::LikelyEdge => self.note(t!("note-first-row-as-edge", text = text)),
            FirstRow::Header | FirstRow::Edge => {}
        }

        let header = has_header.then(|| commented_header.unwrap_or(first));
        let records = if has_header && commented_header.is_none() { rest } else { &rows[start..] };
        let (records, footnotes) = records.split_at(records.len() - count_footnotes(records));
        // Files that were joined end to end repeat their header.
        let is_header_again = |row: &&Row| header.is_some_and(|header| header.is_word(1) && header.cells == row.cells);
        let (repeats, records): (Vec<&Row>, Vec<&Row>) = records.iter().copied().partition(is_header_again);
        self.note_rows_left_out(table, &[&rows[..start], &repeats, footnotes].concat(), header);
        ensure!(!records.is_empty(), Input, "error-no-rows", file = self.file);
        Ok(ListRows { header, records })
    }
}
