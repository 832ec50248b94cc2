//! Finds the rows of a table that make its matrix: the header and the numbers, without titles and footnotes.

use std::collections::HashSet;

use super::Table;
use super::rows::{Row, counts_up, have_fractions, most_common, sum_to_one};
use crate::base::error::Result;
use crate::base::strings::excerpt;
use crate::data::reading::Switch;
use crate::formats::FileReader;
use crate::formats::choices::join_names;
use crate::{error, t};

/// A header is looked for among this many rows, since a spreadsheet pads a title such as `Layer,3` like any row.
const MAX_TITLES: usize = 8;

pub struct MatrixRows<'a> {
    pub header: Option<&'a Row>,
    pub body: Vec<&'a Row>,
    /// How many empty columns are on the left.
    pub margin: usize,
    /// How many maps lie beneath one another in `body`.
    pub blocks: usize,
    /// Titles, footnotes and totals.
    pub left_out: Vec<&'a Row>,
}

/// How many of a row's cells are of each kind, not counting the first, which may be a label.
struct CellCounts {
    numbers: usize,
    fractions: usize,
    words: usize,
}

fn count_cells(row: &Row, margin: usize) -> CellCounts {
    let count =
        |holds: fn(&Row, usize) -> bool| (margin + 1..row.cells.len()).filter(|&column| holds(row, column)).count();
    let words = count(Row::is_word);
    let filled = count(|row, column| !row.is_blank(column));
    CellCounts { numbers: filled - words, fractions: count(Row::is_fraction), words }
}

/// Whether `line`, a row or a column of numbers, holds labels and not data. The data would then be `rest`, from column
/// `rest_from` on, and `leaves_square` says whether that is a square.
///
/// That the first row equals the first column proves nothing, since it is true of every symmetric matrix.
pub fn are_names(line: &[Option<f32>], rest: &[&Row], rest_from: usize, leaves_square: bool) -> bool {
    let are_integers = line.iter().all(|number| number.is_some_and(|number| number >= 0.0 && number.fract() == 0.0));
    let is_counting = counts_up(line.iter().copied());
    let has_fractions = have_fractions(rest, rest_from);
    let cannot_be_weights = is_counting || line.iter().any(|&number| number > Some(1.0));
    let leaves_attention = cannot_be_weights && has_fractions && sum_to_one(rest, rest_from);
    let numbers_the_rest = is_counting && (leaves_square || (line.len() > 2 && has_fractions));
    are_integers && !rest.is_empty() && (leaves_attention || numbers_the_rest)
}

/// Whether the first row and the first column hold the same numbers, from the corner on.
pub fn is_symmetric(rows: &[&Row], margin: usize) -> bool {
    let mirrors_top = |(index, row): (usize, &&Row)| {
        row.number(margin).is_some_and(|number| rows[0].number(margin + index) == Some(number))
    };
    rows[0].filled_len() == margin + rows.len() && rows.iter().enumerate().all(mirrors_top)
}

/// The search for a matrix's header, around its rows of numbers.
struct HeaderSearch<'a> {
    rows: &'a [&'a Row],
    margin: usize,
    /// The index of the first row that is mostly numbers, and one past the last.
    first: usize,
    end: usize,
    /// The width of the widest of those rows.
    width: usize,
}

impl<'a> HeaderSearch<'a> {
    fn numeric(&self) -> &'a [&'a Row] {
        &self.rows[self.first..self.end]
    }

    /// Whether a row of words is as wide as the numbers. R leaves out the corner, so its header is one cell short.
    fn fits(&self, row: &Row) -> bool {
        let first_column: Vec<_> = self.numeric().iter().map(|row| row.number(self.margin)).collect();
        let has_labels =
            || first_column.contains(&None) || are_names(&first_column, self.numeric(), self.margin + 1, true);
        let is_one_short = row.filled_len() + 1 == self.width && (row.cells.len() >= self.width || has_labels());
        let is_wider = row.filled_len() > self.width && row.is_blank(self.margin);
        row.filled_len() > self.margin + 1 && (row.filled_len() == self.width || is_one_short || is_wider)
    }

    /// The index of a header above the numbers. Rows with a label and nothing else may lie between.
    fn header_above(&self) -> Option<usize> {
        let index = self.rows[..self.first].iter().rposition(|row| row.filled_len() > self.margin + 1)?;
        self.fits(self.rows[index]).then_some(index)
    }

    /// The index of a header that is itself mostly numbers. `,12,7` is known by its empty corner, and `2,+,2` by its
    /// words.
    fn header_within(&self) -> Option<usize> {
        let names_columns = |index: usize| {
            let row = self.rows[index];
            let CellCounts { fractions, words, .. } = count_cells(row, self.margin);
            // An empty cell among fractions, or among zeros and ones, is a NaN and not a corner.
            let is_among_fractions =
                fractions > 0 && self.rows[index + 1..self.end].iter().all(|row| row.is_fraction(self.margin));
            let is_among_flags = row.filled_len() > self.margin + 3
                && (self.margin + 1..row.filled_len()).all(|column| matches!(row.number(column), Some(0.0 | 1.0)));
            let has_corner = row.is_blank(self.margin) && !is_among_fractions && !is_among_flags;
            has_corner || (words > 0 && words >= fractions)
        };
        let follows_titles = |index: usize| {
            let is_title = |row: &&Row| row.filled_len() < self.rows[index].filled_len() && row.is_word(self.margin);
            self.rows[self.first..index].iter().all(is_title)
        };
        let mut candidates = self.first..(self.first + MAX_TITLES).min(self.end - 1);
        candidates.find(|&index| names_columns(index) && follows_titles(index))
    }

    /// The index of a row that is clearly the header. Of two candidates, one with an empty corner wins.
    fn sure_header(&self) -> Option<usize> {
        let has_corner = |index: usize| self.rows[index].is_blank(self.margin);
        match (self.header_above(), self.header_within()) {
            (Some(above), Some(within)) if has_corner(within) && !has_corner(above) => Some(within),
            (above, within) => above.or(within),
        }
    }

    /// Whether the first row is a header although it is all numbers, as pandas' `0,1,2` is.
    fn has_numeric_header(&self) -> bool {
        let top = self.rows[self.first];
        let rest = &self.numeric()[1..];
        let is_short = top.filled_len() + 1 == self.width && rest.iter().all(|row| row.filled_len() == self.width);
        let has_word_corner = top.is_word(self.margin);
        let numbers = |from: usize| (from..top.filled_len()).map(|column| top.number(column)).collect::<Vec<_>>();
        let first_column = rest.iter().map(|row| row.cell(self.margin).trim());
        let repeats_labels = !rest.is_empty() && top.cells.iter().map(str::trim).skip(self.margin + 1).eq(first_column);
        let past_labels = self.margin + 1;
        if has_word_corner {
            // A symmetric matrix repeats its first column too, and its corner may be a typing error.
            let names: HashSet<&str> = rest.iter().map(|row| row.cell(self.margin)).collect();
            let are_distinct = names.len() == rest.len() && !have_fractions(&[top], past_labels);
            return (repeats_labels && are_distinct)
                || are_names(&numbers(past_labels), rest, past_labels, top.filled_len() == past_labels + rest.len());
        }
        if is_symmetric(self.numeric(), self.margin) {
            return sum_to_one(rest, past_labels) && are_names(&numbers(past_labels), rest, past_labels, false);
        }
        let line = numbers(self.margin);
        are_names(&line, rest, self.margin + usize::from(is_short), is_short || line.len() == rest.len())
    }
}

/// Splits the rows of numbers into blocks, wherever blank lines, comments, titles or a repeated header come between.
fn split_into_blocks<'a>(body: &[&'a Row], is_between: impl Fn(&Row) -> bool) -> Vec<Vec<&'a Row>> {
    let numeric: Vec<&Row> = body.iter().copied().filter(|row| !is_between(row)).collect();
    numeric.chunk_by(|a, b| a.line + 1 == b.line).map(<[_]>::to_vec).collect()
}

/// The header that a matrix was found to have.
#[derive(Default)]
struct MatrixHeader<'a> {
    row: Option<&'a Row>,
    /// Its index among the table's rows. A header that is a comment has none.
    index: Option<usize>,
}

impl FileReader<'_> {
    fn choose_matrix_header<'a>(&mut self, table: &'a Table, search: &HeaderSearch) -> Result<MatrixHeader<'a>> {
        let sure = search.sure_header();
        let commented = match sure {
            Some(_) => None,
            None => table.comment_above.as_ref().filter(|comment| comment.filled_len() == search.width),
        };
        let is_numeric_header = sure.is_none() && search.has_numeric_header();
        // Between spaces, any comment of the right length would pass for a header. Tokens have no spaces inside.
        let are_tokens =
            |comment: &Row| !comment.is_spaced && comment.cells.iter().all(|cell| !cell.trim().contains(' '));
        let is_likely = sure.is_some() || is_numeric_header || commented.is_some_and(are_tokens);
        let has_header = self.choose_flag(Switch::Header, [t!("choice-none"), t!("header-first-row")], is_likely)?;
        if is_numeric_header && self.options.requested(Switch::Header).is_none() {
            self.note(t!("note-numbers-as-header", text = excerpt(&table.rows[search.first].text())));
        }
        if !has_header {
            return Ok(MatrixHeader::default());
        }
        if commented.is_some() && !is_numeric_header {
            return Ok(MatrixHeader { row: commented, index: None });
        }
        let index = sure.unwrap_or(search.first);
        Ok(MatrixHeader { row: Some(table.rows[index]), index: Some(index) })
    }

    pub(super) fn find_matrix_rows<'a>(&mut self, table: &'a Table) -> Result<MatrixRows<'a>> {
        let rows = &table.rows[..];
        let indent = |row: &&Row| row.cells.iter().take_while(|cell| cell.is_empty()).count();
        let has_numbers = |row: &&&Row| (1..row.cells.len()).any(|column| row.number(column).is_some());
        let margin = rows.iter().filter(has_numbers).map(indent).min().unwrap_or(0);
        let usual_length = most_common(rows.iter().map(|row| row.cells.len()));
        let is_numeric = |row: &Row| {
            let CellCounts { numbers, words, .. } = count_cells(row, margin);
            numbers > 0 && numbers >= words && 2 * row.cells.len() > usual_length
        };
        let first = rows.iter().position(|row| is_numeric(row));
        let first = first.ok_or_else(|| error!(Unsupported, "error-unknown-format", file = self.file))?;
        let end = rows.iter().rposition(|row| is_numeric(row)).unwrap_or(first) + 1;
        let width = rows[first..end].iter().map(|row| row.filled_len()).max().unwrap_or(0);
        let search = HeaderSearch { rows, margin, first, end, width };
        let MatrixHeader { row: header, index: header_index } = self.choose_matrix_header(table, &search)?;

        // A row that has one of the header's tokens and no numbers is kept in the matrix, so that it is refused by
        // its line and not dropped as a title.
        let is_label_alone = |row: &Row| {
            let label = row.cell(margin).trim();
            row.filled_len() == margin + 1
                && header.is_some_and(|header| header.cells.iter().skip(margin + 1).any(|cell| cell.trim() == label))
        };
        let mut start = first;
        if let Some(header_index) = header_index {
            start = first.max(header_index + 1);
            start -= rows[header_index + 1..start].iter().rev().take_while(|row| is_label_alone(row)).count();
        }
        let end = end + rows[end..].iter().take_while(|row| is_label_alone(row)).count();
        let titles = rows[..start].iter().filter(|row| header.is_none_or(|header| header.line != row.line));
        let mut left_out: Vec<&Row> = titles.chain(&rows[end..]).copied().collect();
        let mut body = rows[start..end].to_vec();
        if body.is_empty() {
            return Err(error!(Input, "error-no-rows", file = self.file));
        }

        // Several maps may lie beneath one another, as blocks of equal height.
        let is_header_again = |row: &Row| header.is_some_and(|header| header.cells == row.cells);
        let is_between = |row: &Row| {
            is_header_again(row) || (!is_numeric(row) && row.filled_len() + 1 < width && !is_label_alone(row))
        };
        let blocks = split_into_blocks(&body, is_between);
        let height: usize = blocks.iter().map(Vec::len).sum();
        let is_square = [height, height + 1].contains(&(width - margin));
        let could_be_stacked =
            blocks.len() > 1 && blocks.iter().all(|block| block.len() == blocks[0].len() && block.len() > 1);
        let labels = [t!("blocks-one"), t!("blocks-several", count = blocks.len())];
        let is_stacked = could_be_stacked && self.choose_flag(Switch::Blocks, labels, !is_square)?;
        if is_stacked {
            left_out.extend(body.iter().filter(|row| is_between(row) && !is_header_again(row)));
            body = blocks.concat();
        } else if body.len() < width - margin && !table.empty_lines.is_empty() {
            // Without labels, a row of NaN is written as empty cells.
            self.note(t!("note-empty-lines", lines = join_names(table.empty_lines.iter().map(usize::to_string))));
        }
        Ok(MatrixRows { header, body, margin, blocks: if is_stacked { blocks.len() } else { 1 }, left_out })
    }
}
