//! Guesses whether a table is a matrix or a list.

use super::Table;
use super::columns::{MAX_END_COLUMNS, are_paired_names, find_known_header, find_name_columns, is_known_header};
use super::rows::{Row, counts_up, most_common, sum_to_one};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// An edge or a map's cell on each row.
    List,
    /// Likely a list, but its cells are all numbers, so it could be a narrow matrix.
    NumberedList,
    /// Likely a matrix, but it could be a list whose nodes have names such as `1706.03762`.
    NarrowMatrix,
    Matrix,
}

/// Whether the rows make a square that is binary, has a zero diagonal, or is symmetric. That tells a small adjacency
/// matrix from an edge list with as many rows as columns.
fn is_adjacency(rows: &[&Row], width: usize) -> bool {
    let every_cell =
        |holds: &dyn Fn(usize, usize) -> bool| (0..width * width).all(|index| holds(index / width, index % width));
    let cell = |row: usize, column: usize| rows[row].number(column);
    if rows.len() != width || !every_cell(&|row, column| cell(row, column).is_some()) {
        return false;
    }
    let is_binary = every_cell(&|row, column| matches!(cell(row, column), Some(0.0 | 1.0)));
    let has_zero_diagonal = every_cell(&|row, column| row != column || cell(row, column) == Some(0.0));
    let is_symmetric = width > 2 && every_cell(&|row, column| cell(row, column) == cell(column, row));
    is_binary || has_zero_diagonal || is_symmetric
}

pub fn guess(table: &Table) -> Layout {
    let rows = &table.rows;
    let has_dictionaries = rows.iter().any(|row| row.width() == 2 && row.cell(2).trim().starts_with('{'));
    let has_commented_header = table.comment_above.as_ref().is_some_and(|comment| is_known_header(comment, rows));
    if has_dictionaries || has_commented_header || find_known_header(rows).is_some() {
        return Layout::List;
    }
    // Titles and footnotes differ in width from the rest, and play no part in the guess.
    let width = most_common(rows.iter().map(|row| row.width()));
    let rows: Vec<&Row> = rows.iter().copied().filter(|row| row.width() == width).collect();
    // The first row may be a header.
    let body = &rows[usize::from(rows.len() > 1)..];

    let Some(name_column) = find_name_columns(body) else { return guess_from_numbers(&rows, body, width) };
    // A matrix may have two columns of labels, such as a word and its tag.
    let value_count = width.saturating_sub(name_column + 2);
    let is_matrix =
        value_count > 2 && value_count >= body.len() && body.iter().all(|row| row.number(width - 1).is_some());
    // Prose has words up to the end of each line. It goes to the matrix reader, which refuses it.
    let is_prose =
        rows[0].is_spaced && width > 3 && body.iter().all(|row| row.is_word(width - 1) && row.is_word(width - 2));
    if is_matrix || is_prose { Layout::Matrix } else { Layout::List }
}

/// The guess for a table without two columns of names. `body` is `rows` without the one that may be a header.
fn guess_from_numbers(rows: &[&Row], body: &[&Row], width: usize) -> Layout {
    let top = rows[0];
    let has_blank_corner = top.is_blank(0);
    // The data starts after pandas' column of row numbers, if there is one.
    let start = usize::from(has_blank_corner && counts_up(body.iter().map(|row| row.number(0))));
    let data_width = width.saturating_sub(start);

    let has_integer_ends = body.iter().all(|row| row.is_index(start) && row.is_index(start + 1));
    if has_integer_ends && are_paired_names(top, start, body) {
        return Layout::NumberedList;
    }
    let repeats_labels = top.cells.iter().map(str::trim).skip(1).eq(body.iter().map(|row| row.cell(0).trim()));
    let is_labelled = (has_blank_corner && start == 0) || (repeats_labels && body.len() > 1 && top.is_word(1));
    let has_header = (start..width).any(|column| top.is_word(column)) || has_blank_corner;
    let data_rows = if has_header { body } else { rows };
    if data_width < 2 || is_labelled || sum_to_one(data_rows, start) {
        return Layout::Matrix;
    }

    if data_width > 3 {
        let holds_node_ids =
            |column: usize| body.iter().any(|row| row.is_index(column) && row.number(column) > Some(1.0));
        let ends_in_weight =
            body.iter().all(|row| row.is_index(width - 2)) && body.iter().any(|row| row.is_fraction(width - 1));
        let is_list = has_integer_ends
            && ((start + 1..width).any(holds_node_ids) || ends_in_weight)
            && data_width <= MAX_END_COLUMNS
            && data_rows.len() > data_width + 1;
        return if is_list { Layout::NumberedList } else { Layout::Matrix };
    }

    // From here on the data has two or three columns, as an edge list does.
    let is_tall = data_rows.len() > data_width && (start == 0 || data_rows.len() > data_width + 1);
    if data_rows.iter().any(|row| row.is_fraction(start) || row.is_fraction(start + 1)) {
        return if is_tall && !has_blank_corner { Layout::NarrowMatrix } else { Layout::Matrix };
    }
    if body.iter().any(|row| row.is_word(start + 1)) {
        return Layout::List;
    }
    // pandas numbers a matrix's columns, so a square may have a header of numbers above it.
    let has_counting_header = counts_up((0..width).map(|column| top.number(column)));
    let is_square = is_adjacency(data_rows, width) || (has_counting_header && width > 2 && is_adjacency(body, width));
    if is_square || (has_blank_corner && !is_tall) { Layout::Matrix } else { Layout::NumberedList }
}
