//! Guesses whether a table is a matrix or a list.

use super::Table;
use super::columns::{is_known_header, known_header};
use super::list::are_paired_names;
use super::rows::{Row, commonest, counts_up, sum_to_one};

/// A list's source and target are among this many columns, where no header names them.
const FARTHEST_END: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    List,
    /// Its cells are all numbers, so it could be a narrow matrix.
    NumberedList,
    /// It is a matrix, unless its nodes have names such as `1706.03762`.
    NarrowMatrix,
    Matrix,
}

/// The first of two columns side by side that are mostly words, and come before any fractions.
pub fn columns_of_names(body: &[&Row]) -> Option<usize> {
    let words = |column: usize| body.iter().filter(|row| row.is_word(column) && column < row.width()).count();
    let is_words = |column: usize| 2 * words(column) > body.len();
    let has_no_fractions = |&column: &usize| is_words(column) || !body.iter().any(|row| row.is_fraction(column));
    (0..FARTHEST_END).take_while(has_no_fractions).find(|&column| is_words(column) && is_words(column + 1))
}

/// A small adjacency matrix has as many rows as an edge list has columns.
fn is_adjacency(rows: &[&Row], width: usize) -> bool {
    let all = |holds: &dyn Fn(usize, usize) -> bool| (0..width * width).all(|at| holds(at / width, at % width));
    let cell = |row: usize, column: usize| rows[row].number(column);
    rows.len() == width
        && all(&|row, column| cell(row, column).is_some())
        && (all(&|row, column| matches!(cell(row, column), Some(0.0 | 1.0)))
            || all(&|row, column| row != column || cell(row, column) == Some(0.0))
            || (width > 2 && all(&|row, column| cell(row, column) == cell(column, row))))
}

pub fn guess(table: &Table) -> Layout {
    let rows = &table.rows;
    let has_attributes = rows.iter().any(|row| row.width() == 2 && row.cell(2).trim().starts_with('{'));
    let has_commented_header = table.comment_above.as_ref().is_some_and(|comment| is_known_header(comment, rows));
    if has_attributes || has_commented_header || known_header(rows).is_some() {
        return Layout::List;
    }
    let usual = commonest(rows.iter().map(|row| row.width()));
    let all: Vec<&Row> = rows.iter().copied().filter(|row| row.width() == usual).collect();
    // The first row may be a header.
    let body = &all[usize::from(all.len() > 1)..];
    let has_corner = all[0].is_blank(0);
    let start = usize::from(has_corner && counts_up(body.iter().map(|row| row.number(0))));
    let width = usual.saturating_sub(start);

    if let Some(first) = columns_of_names(body) {
        // A matrix may have two columns of labels, such as a word and its tag.
        let values = usual.saturating_sub(first + 2);
        let is_matrix = values > 2 && values >= body.len() && body.iter().all(|row| row.number(usual - 1).is_some());
        // In prose, the words of a line go on and on.
        let is_prose =
            all[0].is_spaced && usual > 3 && body.iter().all(|row| row.is_word(usual - 1) && row.is_word(usual - 2));
        return if is_matrix || is_prose { Layout::Matrix } else { Layout::List };
    }
    let has_whole_ends = body.iter().all(|row| row.is_whole(start) && row.is_whole(start + 1));
    if has_whole_ends && are_paired_names(all[0], start, body) {
        return Layout::NumberedList;
    }
    let repeats_labels = all[0].cells.iter().map(str::trim).skip(1).eq(body.iter().map(|row| row.cell(0).trim()));
    let is_labelled = (has_corner && start == 0) || (repeats_labels && body.len() > 1 && all[0].is_word(1));
    let numeric_rows = if (start..usual).any(|column| all[0].is_word(column)) || has_corner { body } else { &all };
    if width < 2 || is_labelled || sum_to_one(numeric_rows, start) {
        return Layout::Matrix;
    }
    let is_long = numeric_rows.len() > width && (start == 0 || numeric_rows.len() > width + 1);
    if width > 3 {
        let is_varied = |column: usize| body.iter().any(|row| row.is_whole(column) && row.number(column) > Some(1.0));
        let has_many_nodes = (start + 1..usual).any(is_varied)
            || (body.iter().all(|row| row.is_whole(usual - 2)) && body.iter().any(|row| row.is_fraction(usual - 1)));
        let is_list = has_whole_ends && has_many_nodes && width <= FARTHEST_END && numeric_rows.len() > width + 1;
        return if is_list { Layout::NumberedList } else { Layout::Matrix };
    }
    if numeric_rows.iter().any(|row| row.is_fraction(start) || row.is_fraction(start + 1)) {
        return if is_long && !has_corner { Layout::NarrowMatrix } else { Layout::Matrix };
    }
    if body.iter().any(|row| row.is_word(start + 1)) {
        return Layout::List;
    }
    // pandas numbers a matrix's rows and columns, and so a square's header is one row more.
    let has_counting_header = counts_up((0..usual).map(|column| all[0].number(column)));
    let is_square =
        is_adjacency(numeric_rows, usual) || (has_counting_header && usual > 2 && is_adjacency(body, usual));
    if is_square || (has_corner && !is_long) { Layout::Matrix } else { Layout::NumberedList }
}
