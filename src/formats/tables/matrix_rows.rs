//! Finds the rows of a table that make its matrix: the header and the numbers, without titles and footnotes.

use std::collections::HashSet;

use super::Table;
use super::rows::{Row, commonest, counts_up, have_fractions, sum_to_one};
use crate::base::error::Result;
use crate::base::strings::excerpt;
use crate::data::reading::Switch;
use crate::formats::Reader;
use crate::formats::choices::listed;
use crate::{error, t};

/// A header is looked for among this many rows, since a spreadsheet pads a title such as `Layer,3` like any row.
const MOST_TITLES: usize = 8;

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

/// What a row's cells are, past its first.
struct Census {
    numbers: usize,
    fractions: usize,
    words: usize,
}

fn census(row: &Row, margin: usize) -> Census {
    let count =
        |holds: fn(&Row, usize) -> bool| (margin + 1..row.cells.len()).filter(|&column| holds(row, column)).count();
    let words = count(Row::is_word);
    Census { numbers: count(|row, column| !row.is_blank(column)) - words, fractions: count(Row::is_fraction), words }
}

/// Whether a row or a column that is all numbers names the rest. Being like the first column, or like the first
/// row, says nothing, since that is true of every symmetric matrix.
pub fn are_names(line: &[Option<f32>], rest: &[&Row], rest_from: usize, leaves_square: bool) -> bool {
    let is_whole = line.iter().all(|number| number.is_some_and(|number| number >= 0.0 && number.fract() == 0.0));
    let counts = counts_up(line.iter().copied());
    let has_fractions = have_fractions(rest, rest_from);
    let is_no_weight = counts || line.iter().any(|&number| number > Some(1.0));
    let leaves_attention = is_no_weight && has_fractions && sum_to_one(rest, rest_from);
    is_whole
        && !rest.is_empty()
        && (leaves_attention || (counts && (leaves_square || (line.len() > 2 && has_fractions))))
}

/// Whether the first row and the first column hold the same numbers, from the corner on.
pub fn is_symmetric(rows: &[&Row], margin: usize) -> bool {
    rows[0].filled() == margin + rows.len()
        && rows
            .iter()
            .enumerate()
            .all(|(at, row)| row.number(margin).is_some_and(|n| rows[0].number(margin + at) == Some(n)))
}

/// The table, with the places of its first and last rows of numbers.
struct Search<'a> {
    rows: &'a [&'a Row],
    margin: usize,
    first: usize,
    end: usize,
    width: usize,
}

impl<'a> Search<'a> {
    fn numeric(&self) -> &'a [&'a Row] {
        &self.rows[self.first..self.end]
    }

    /// Whether a row of words is as wide as the numbers. R leaves out the corner, so its header is one cell short.
    fn fits(&self, row: &Row) -> bool {
        let first_column: Vec<_> = self.numeric().iter().map(|row| row.number(self.margin)).collect();
        let has_labels =
            || first_column.contains(&None) || are_names(&first_column, self.numeric(), self.margin + 1, true);
        let is_one_short = row.filled() + 1 == self.width && (row.cells.len() >= self.width || has_labels());
        let is_wider = row.filled() > self.width && row.is_blank(self.margin);
        row.filled() > self.margin + 1 && (row.filled() == self.width || is_one_short || is_wider)
    }

    /// Above the numbers. Rows with a label and nothing else may lie between.
    fn header_above(&self) -> Option<usize> {
        let place = self.rows[..self.first].iter().rposition(|row| row.filled() > self.margin + 1)?;
        self.fits(self.rows[place]).then_some(place)
    }

    /// Among the rows that are mostly numbers: `,12,7` by its empty corner, or `2,+,2` by its words.
    fn header_within(&self) -> Option<usize> {
        let names_columns = |place: usize| {
            let Census { fractions, words, .. } = census(self.rows[place], self.margin);
            // An empty cell among fractions, or among zeros and ones, is a NaN.
            let row = self.rows[place];
            let is_in_fractions =
                fractions > 0 && self.rows[place + 1..self.end].iter().all(|row| row.is_fraction(self.margin));
            let is_in_flags = row.filled() > self.margin + 3
                && (self.margin + 1..row.filled()).all(|column| matches!(row.number(column), Some(0.0 | 1.0)));
            let is_corner = row.is_blank(self.margin) && !is_in_fractions && !is_in_flags;
            is_corner || (words > 0 && words >= fractions)
        };
        let follows_titles = |place: usize| {
            let is_title = |row: &&Row| row.filled() < self.rows[place].filled() && row.is_word(self.margin);
            self.rows[self.first..place].iter().all(is_title)
        };
        (self.first..(self.first + MOST_TITLES).min(self.end - 1))
            .find(|&place| names_columns(place) && follows_titles(place))
    }

    fn sure_header(&self) -> Option<usize> {
        let has_corner = |place: usize| self.rows[place].is_blank(self.margin);
        match (self.header_above(), self.header_within()) {
            (Some(above), Some(within)) if has_corner(within) && !has_corner(above) => Some(within),
            (above, within) => above.or(within),
        }
    }

    /// Whether the first row is a header although it is all numbers, as pandas' `0,1,2` is.
    fn has_numeric_header(&self) -> bool {
        let top = self.rows[self.first];
        let rest = &self.numeric()[1..];
        let is_short = top.filled() + 1 == self.width && rest.iter().all(|row| row.filled() == self.width);
        let has_word_corner = top.is_word(self.margin);
        let numbers = |from: usize| (from..top.filled()).map(|column| top.number(column)).collect::<Vec<_>>();
        let first_column = rest.iter().map(|row| row.cell(self.margin).trim());
        let repeats_labels = !rest.is_empty() && top.cells.iter().map(str::trim).skip(self.margin + 1).eq(first_column);
        let past_labels = self.margin + 1;
        if has_word_corner {
            // A symmetric matrix repeats its first column too, and its corner may be a typing error.
            let names: HashSet<&str> = rest.iter().map(|row| row.cell(self.margin)).collect();
            let are_distinct = names.len() == rest.len() && !have_fractions(&[top], past_labels);
            return (repeats_labels && are_distinct)
                || are_names(&numbers(past_labels), rest, past_labels, top.filled() == past_labels + rest.len());
        }
        if is_symmetric(self.numeric(), self.margin) {
            return sum_to_one(rest, past_labels) && are_names(&numbers(past_labels), rest, past_labels, false);
        }
        let line = numbers(self.margin);
        are_names(&line, rest, self.margin + usize::from(is_short), is_short || line.len() == rest.len())
    }
}

/// Rows of numbers in runs that blank lines, comments, titles or the header again have parted.
fn blocks<'a>(body: &[&'a Row], is_between: impl Fn(&Row) -> bool) -> Vec<Vec<&'a Row>> {
    let numeric: Vec<&Row> = body.iter().copied().filter(|row| !is_between(row)).collect();
    numeric.chunk_by(|a, b| a.line + 1 == b.line).map(<[_]>::to_vec).collect()
}

impl Reader<'_> {
    pub(super) fn matrix_rows<'a>(&mut self, table: &'a Table) -> Result<MatrixRows<'a>> {
        let rows = &table.rows[..];
        let indent = |row: &&Row| row.cells.iter().take_while(|cell| cell.is_empty()).count();
        let has_numbers = |row: &&&Row| (1..row.cells.len()).any(|column| row.number(column).is_some());
        let margin = rows.iter().filter(has_numbers).map(indent).min().unwrap_or(0);
        let usual = commonest(rows.iter().map(|row| row.cells.len()));
        let is_numeric = |row: &Row| {
            let Census { numbers, words, .. } = census(row, margin);
            numbers > 0 && numbers >= words && 2 * row.cells.len() > usual
        };
        let first = rows.iter().position(|row| is_numeric(row));
        let first = first.ok_or_else(|| error!(Unsupported, "error-unknown-format", file = self.file))?;
        let end = rows.iter().rposition(|row| is_numeric(row)).unwrap_or(first) + 1;
        let width = rows[first..end].iter().map(|row| row.filled()).max().unwrap_or(0);
        let search = Search { rows, margin, first, end, width };

        let sure = search.sure_header();
        let commented = table.comment_above.as_ref().filter(|comment| sure.is_none() && comment.filled() == width);
        let is_numeric_header = sure.is_none() && search.has_numeric_header();
        // Between spaces, any comment of the right length would pass for a header. Tokens have no spaces inside.
        let are_tokens =
            |comment: &Row| !comment.is_spaced && comment.cells.iter().all(|cell| !cell.trim().contains(' '));
        let is_likely = sure.is_some() || is_numeric_header || commented.is_some_and(are_tokens);
        let has_header = self.choose_flag(Switch::Header, [t!("choice-none"), t!("header-first-row")], is_likely)?;
        if is_numeric_header && self.options.asked(Switch::Header).is_none() {
            self.note(t!("note-numbers-as-header", text = excerpt(&rows[first].text())));
        }
        let commented = commented.filter(|_| has_header && !is_numeric_header);
        let place = sure.or(commented.is_none().then_some(first)).filter(|_| has_header);
        let header = commented.or(place.map(|place| rows[place]));

        // A row that has its label and no numbers is part of the matrix, where it will be refused by its line.
        let start = place.map_or(first, |place| first.max(place + 1));
        let is_named_above = |row: &&&Row| {
            let label = row.cell(margin).trim();
            row.filled() == margin + 1
                && header.is_some_and(|header| header.cells.iter().skip(margin + 1).any(|cell| cell.trim() == label))
        };
        let start =
            start - rows[place.map_or(start, |place| place + 1)..start].iter().rev().take_while(is_named_above).count();
        let end = end + rows[end..].iter().take_while(is_named_above).count();
        let titles = rows[..start].iter().filter(|row| header.is_none_or(|header| header.line != row.line));
        let mut left_out: Vec<&Row> = titles.chain(&rows[end..]).copied().collect();
        let mut body = rows[start..end].to_vec();
        if body.is_empty() {
            return Err(error!(Input, "error-no-rows", file = self.file));
        }

        let is_header_again = |row: &Row| header.is_some_and(|header| header.cells == row.cells);
        let is_between = |row: &Row| {
            is_header_again(row) || (!is_numeric(row) && row.filled() + 1 < width && !is_named_above(&&row))
        };
        let runs = blocks(&body, is_between);
        let total: usize = runs.iter().map(Vec::len).sum();
        let is_square = [total, total + 1].contains(&(width - margin));
        let could_be_blocks = runs.len() > 1 && runs.iter().all(|run| run.len() == runs[0].len() && run.len() > 1);
        let labels = [t!("blocks-one"), t!("blocks-several", count = runs.len())];
        let is_stacked = could_be_blocks && self.choose_flag(Switch::Blocks, labels, !is_square)?;
        if is_stacked {
            left_out.extend(body.iter().filter(|row| is_between(row) && !is_header_again(row)));
            body = runs.concat();
        } else if body.len() < width - margin && !table.empty_lines.is_empty() {
            // Without labels, a row of NaN is written as empty cells.
            self.note(t!("note-empty-lines", lines = listed(table.empty_lines.iter().map(usize::to_string))));
        }
        Ok(MatrixRows { header, body, margin, blocks: if is_stacked { runs.len() } else { 1 }, left_out })
    }
}
