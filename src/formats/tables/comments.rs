//! Tells a table's comments from rows whose first token only looks like the start of one, such as `##ing` or `//`.

use std::collections::HashSet;

use super::rows::{Row, most_common};
use crate::formats::numbers::number;

/// Whether a cell begins with a comment mark.
fn is_marked(cell: &str) -> bool {
    ["#", "%", "//", "```"].iter().any(|mark| cell.trim_start().starts_with(mark))
}

/// Whether a cell is a single word with a comment mark, such as `#rust`.
fn is_marked_word(cell: &str) -> bool {
    is_marked(cell) && cell.contains(char::is_alphanumeric) && !cell.trim().contains(char::is_whitespace)
}

/// Whether a row is Markdown's line beneath a table's header, or the fence around a code block.
pub fn is_rule(row: &Row) -> bool {
    row.cells.iter().all(|cell| cell.trim().chars().all(|letter| "-:".contains(letter)))
        || row.cells.as_slice() == "```"
}

/// Whether every cell past the first is a number or blank.
fn holds_numbers(row: &Row) -> bool {
    row.filled_len() > 1 && row.cells.iter().skip(1).all(|cell| cell.trim().is_empty() || number(cell).is_some())
}

fn ends_in_number(row: &Row) -> bool {
    row.width() > 2 && row.number(row.width() - 1).is_some()
}

/// Whether a row seems to be a comment, judged without the rest of its table.
pub fn looks_like_comment(row: &Row) -> bool {
    is_rule(row) || (is_marked(row.cell(0)) && !holds_numbers(row))
}

/// A table's rows, split into data and comments.
pub struct ClassifiedRows<'a> {
    pub data: Vec<&'a Row>,
    pub comments: Vec<&'a Row>,
    /// Those comments that could as well be data.
    pub doubtful: Vec<&'a Row>,
}

/// A comment's cells without its mark, so that it can serve as a header. `numpy.savetxt` and SNAP write their headers
/// as comments.
pub fn uncommented(comment: &Row) -> Row {
    let cell = comment.cell(0).trim_start();
    let rest = cell.trim_start_matches(['#', '%', '/']);
    // With no space after it, the mark is part of a token, such as `##ing`.
    let first = if rest.starts_with(char::is_whitespace) { rest.trim_start() } else { cell };
    let is_mark_alone = rest.is_empty() && comment.is_spaced;
    let others = comment.cells.iter().skip(1);
    let cells = if is_mark_alone { others.collect() } else { [first].into_iter().chain(others).collect() };
    Row { cells, ..*comment }
}

/// Splits rows into data and comments. A row with a comment mark is still data if it is like the unmarked rows.
pub fn classify(rows: &[Row]) -> ClassifiedRows<'_> {
    let is_surely_data =
        |row: &Row| !is_marked(row.cell(0)) || (is_marked_word(row.cell(0)) && is_marked_word(row.cell(1)));
    let sure_rows: Vec<_> = rows.iter().filter(|row| is_surely_data(row) && !is_rule(row)).collect();
    let usual_width = most_common(sure_rows.iter().map(|row| row.width()));
    // A marked cell that also stands in a later column is a token or a node.
    let later_cells = sure_rows.iter().flat_map(|row| row.cells.iter().skip(1));
    let marked_names: HashSet<_> = later_cells.filter(|cell| is_marked(cell)).map(str::trim).collect();
    // The first row may be a header.
    let body = &sure_rows[usize::from(sure_rows.len() > 1)..];
    let has_row_labels =
        body.is_empty() || body.iter().any(|row| number(row.cell(0)).is_none() && number(row.cell(1)).is_some());
    let is_data = |row: &&Row| {
        let begins_with_name = row.width() == usual_width && marked_names.contains(row.cell(0).trim());
        // A comment has a space after its mark, whereas the token `%` has a separator.
        let is_bare_mark =
            !row.is_spaced && row.cell(0).trim().len() == 1 && row.width() == usual_width && ends_in_number(row);
        let is_labelled_numbers = has_row_labels && holds_numbers(row);
        !is_rule(row) && (is_surely_data(row) || is_bare_mark || begins_with_name || is_labelled_numbers)
    };
    let (data, comments): (_, Vec<_>) = rows.iter().partition(is_data);
    let is_doubtful = |row: &&Row| row.width() == usual_width && is_marked_word(row.cell(0));
    let doubtful = comments.iter().copied().filter(is_doubtful).collect();
    ClassifiedRows { data, comments, doubtful }
}
