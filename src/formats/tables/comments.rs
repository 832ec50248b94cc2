//! Tells a table's comments from rows whose first token only looks like the start of one, such as `##ing` or `//`.

use std::collections::HashSet;

use super::rows::{Row, commonest};
use crate::formats::numbers::number;

fn is_marked(cell: &str) -> bool {
    ["#", "%", "//", "```"].iter().any(|mark| cell.trim_start().starts_with(mark))
}

/// Such as `#rust`.
fn is_marked_word(cell: &str) -> bool {
    is_marked(cell) && cell.contains(char::is_alphanumeric) && !cell.trim().contains(char::is_whitespace)
}

/// Markdown's line beneath a header, or the fence around its code.
pub fn is_rule(row: &Row) -> bool {
    row.cells.iter().all(|cell| cell.trim().chars().all(|letter| "-:".contains(letter)))
        || row.cells.as_slice() == "```"
}

fn holds_numbers(row: &Row) -> bool {
    row.filled() > 1 && row.cells.iter().skip(1).all(|cell| cell.trim().is_empty() || number(cell).is_some())
}

fn ends_in_number(row: &Row) -> bool {
    row.width() > 2 && row.number(row.width() - 1).is_some()
}

/// From the row alone.
pub fn looks_like_comment(row: &Row) -> bool {
    is_rule(row) || (is_marked(row.cell(0)) && !holds_numbers(row))
}

pub struct Sorted<'a> {
    pub data: Vec<&'a Row>,
    pub comments: Vec<&'a Row>,
    /// Those comments that could as well be data.
    pub doubtful: Vec<&'a Row>,
}

/// A comment's cells without its mark, as a header would have them. `numpy.savetxt` and SNAP write headers so.
pub fn uncommented(comment: &Row) -> Row {
    let cell = comment.cell(0).trim_start();
    let rest = cell.trim_start_matches(['#', '%', '/']);
    // With no space after it, the mark is part of a token, such as `##ing`.
    let first = if rest.starts_with(char::is_whitespace) { rest.trim_start() } else { cell };
    let is_mark_alone = rest.is_empty() && comment.is_spaced;
    let cells = [first].into_iter().filter(|_| !is_mark_alone).chain(comment.cells.iter().skip(1)).collect();
    Row { cells, ..*comment }
}

pub fn sort(rows: &[Row]) -> Sorted<'_> {
    let is_sure = |row: &Row| !is_marked(row.cell(0)) || (is_marked_word(row.cell(0)) && is_marked_word(row.cell(1)));
    let sure: Vec<_> = rows.iter().filter(|row| is_sure(row) && !is_rule(row)).collect();
    let usual = commonest(sure.iter().map(|row| row.width()));
    let named: HashSet<_> =
        sure.iter().flat_map(|row| row.cells.iter().skip(1)).filter(|cell| is_marked(cell)).map(str::trim).collect();
    // The first may be a header.
    let body = &sure[usize::from(sure.len() > 1)..];
    let is_labelled_numbers =
        body.is_empty() || body.iter().any(|row| number(row.cell(0)).is_none() && number(row.cell(1)).is_some());
    let is_data = |row: &&Row| {
        let is_named = row.width() == usual && named.contains(row.cell(0).trim());
        // A comment has a space after its mark, where the token `%` has a separator.
        let is_bare_mark =
            !row.is_spaced && row.cell(0).trim().len() == 1 && row.width() == usual && ends_in_number(row);
        !is_rule(row) && (is_sure(row) || is_bare_mark || is_named || (is_labelled_numbers && holds_numbers(row)))
    };
    let (data, comments): (_, Vec<_>) = rows.iter().partition(is_data);
    let doubtful = comments.iter().copied().filter(|row| row.width() == usual && is_marked_word(row.cell(0))).collect();
    Sorted { data, comments, doubtful }
}
