//! Reads a table as one matrix, with or without tokens along its top and its side.

use std::ops::Range;

use super::Table;
use super::matrix_rows::{MatrixRows, are_names, is_symmetric};
use super::rows::{Row, counts_up, sum_to_one};
use crate::base::error::Result;
use crate::base::strings::excerpt;
use crate::data::analysis::given::MAX_NUMBERS;
use crate::data::reading::Switch;
use crate::formats::FileReader;
use crate::formats::arrays::{ArrayBundle, ArrayValues, NamedArray, normalise};
use crate::{ensure, t};

/// A matrix's numbers, row by row.
struct MatrixValues {
    numbers: Vec<f32>,
    /// Whether the file has only the lower triangle. The cells above it are then zeros.
    is_triangle: bool,
}

/// The token in a cell, without the apostrophe that keeps a spreadsheet from reading it as a formula.
fn token(cell: &str, is_padded: bool) -> String {
    let cell = if is_padded && !cell.trim().is_empty() { cell.trim() } else { cell };
    cell.strip_prefix('\'').filter(|rest| rest.starts_with(['=', '+', '-', '@'])).unwrap_or(cell).to_owned()
}

/// Whether `value` is the total or the mean of `numbers`, as `label` says. "total" and "sum" can also be tokens, so
/// the label alone proves nothing.
fn is_summary(label: &str, value: Option<f32>, numbers: impl Iterator<Item = Option<f32>>) -> bool {
    let is_mean = match &*normalise(label) {
        "total" | "totals" | "sum" | "grandtotal" | "all" => false,
        "mean" | "average" => true,
        _ => return false,
    };
    let numbers: Vec<f32> = numbers.flatten().collect();
    let expected = numbers.iter().sum::<f32>() / if is_mean { numbers.len() as f32 } else { 1.0 };
    value.is_some_and(|value| (value - expected).abs() <= 0.011 * expected.abs().max(1.0))
}

impl MatrixRows<'_> {
    fn first_column(&self) -> impl Iterator<Item = &str> {
        self.body.iter().map(|row| row.cell(self.margin))
    }

    /// One past the last column that holds anything.
    fn end(&self) -> usize {
        self.body.iter().copied().chain(self.header).map(Row::filled_len).max().unwrap_or(0)
    }

    /// Guesses whether the first column names the rows.
    fn looks_labelled(&self) -> bool {
        let Self { header, body, margin, .. } = self;
        let margin = *margin;
        let rows = body.len() / self.blocks;
        let leaves_square = self.end() == margin + 1 + rows;
        let word_count = body.iter().filter(|row| row.number(margin).is_none()).count();
        if word_count > 0 {
            return 2 * word_count > body.len() || leaves_square || sum_to_one(body, margin + 1);
        }
        if let Some(header) = header {
            let repeats_labels =
                header.cells.iter().map(str::trim).skip(margin + 1).eq(self.first_column().map(str::trim));
            let lacks_corner = header.cells.len() + 1 == self.end() && header.line + 1 == body[0].line;
            if header.is_blank(margin) || repeats_labels || lacks_corner {
                return true;
            }
        }
        let numbers: Vec<_> = body[..rows].iter().map(|row| row.number(margin)).collect();
        let is_data = sum_to_one(body, margin) || is_symmetric(body, margin);
        !is_data && are_names(&numbers, body, margin + 1, leaves_square)
    }

    /// The column of the row labels. A data frame may have its row numbers before it.
    fn label_column(&self) -> usize {
        let is_numbered = counts_up(self.body.iter().map(|row| row.number(self.margin)));
        let words = self.body.iter().filter(|row| row.is_word(self.margin + 1)).count();
        let has_words_next = 2 * words > self.body.len() || (words > 0 && sum_to_one(&self.body, self.margin + 2));
        self.margin + usize::from(is_numbered && has_words_next)
    }

    /// Whether the header has this label above one of `columns`.
    fn is_key(&self, label: &str, columns: &Range<usize>) -> bool {
        self.header.is_some_and(|header| columns.clone().any(|column| header.cell(column).trim() == label.trim()))
    }

    /// Narrows `columns` to the numbers: without columns of remarks on either side, and without the rows' totals.
    fn value_columns(&self, mut columns: Range<usize>, has_labels: bool) -> Range<usize> {
        let is_text = |column: usize| self.body.iter().all(|row| row.number(column).is_none());
        let is_all_words = |column: usize| self.body.len() > 1 && self.body.iter().all(|row| row.is_word(column));
        while has_labels && columns.len() > 1 && is_all_words(columns.start) {
            columns.start += 1;
        }
        while columns.len() > 1 {
            let last = columns.end - 1;
            let name = self.header.map_or("", |header| header.cell(last));
            let holds_summary =
                |row: &&Row| is_summary(name, row.number(last), (columns.start..last).map(|column| row.number(column)));
            let is_token = self.first_column().take(self.body.len() - 1).any(|label| label.trim() == name.trim());
            let is_total = self.body.iter().all(holds_summary) && !is_token && !sum_to_one(&self.body, columns.start);
            // The next two kinds of column are kept, so that they are refused and not dropped unseen. One holds the
            // row labels, on the wrong side. The other is empty beneath a token, which is how NaN is written.
            let is_misplaced = !has_labels && self.header.is_some_and(|header| header.is_blank(last));
            let is_all_nan =
                self.body.iter().all(|row| row.is_blank(last)) && self.first_column().any(|label| label == name);
            let is_remarks = is_text(last) && !is_misplaced && !is_all_nan;
            if !is_total && !is_remarks {
                break;
            }
            columns.end = last;
        }
        columns
    }

    /// Moves any last rows of column totals or means to `left_out`.
    fn leave_out_totals(&mut self, label_column: usize, columns: &Range<usize>) {
        while let [above @ .., last] = &self.body[..] {
            let label = last.cell(label_column);
            let holds_summary =
                |column: usize| is_summary(label, last.number(column), above.iter().map(|row| row.number(column)));
            let is_token = self.is_key(label, columns) || (self.header.is_none() && self.body.len() == columns.len());
            if above.is_empty() || self.blocks > 1 || is_token || !columns.clone().all(holds_summary) {
                break;
            }
            self.left_out.extend(self.body.pop());
        }
    }

    /// The header with an empty cell put in front, if it lacks the corner above the row labels, as R's does.
    fn header_with_corner(&self, label_column: usize) -> Option<Row> {
        let header = self.header?;
        let end = self.end();
        let is_aligned = header.cell(self.margin + 1) == self.body[0].cell(label_column) && header.cells.len() == end;
        let lacks_corner = header.filled_len() + 1 == end && !header.is_blank(self.margin) && !is_aligned;
        lacks_corner.then(|| Row { cells: [""].into_iter().chain(&header.cells).collect(), ..*header })
    }

    /// The arrays of tokens: the keys from the header, and the queries from `label_column`.
    fn token_arrays(&self, label_column: Option<usize>, columns: &Range<usize>) -> Vec<NamedArray> {
        // If the numbers are padded with spaces, then the spaces around the tokens are only padding too.
        let is_padded = self.body[0].cells.iter().skip(columns.start).any(|cell| cell.trim() != cell);
        let side = self.body.len() / self.blocks;
        // A square with tokens on one side only uses them for both.
        let is_shared = side == columns.len() && (self.header.is_none() || label_column.is_none());
        let name = |own: &'static str| if is_shared { "tokens" } else { own };

        let mut arrays = Vec::new();
        if let Some(header) = self.header {
            let keys: Vec<String> = columns.clone().map(|column| token(header.cell(column), is_padded)).collect();
            arrays.push(NamedArray::new(name("key_tokens"), vec![keys.len()], ArrayValues::Texts(keys)));
        }
        if let Some(column) = label_column {
            let mut queries: Vec<String> = self.body.iter().map(|row| token(row.cell(column), is_padded)).collect();
            // Blocks whose labels differ are the items of a batch.
            let is_one_text = queries.chunks(side).all(|block| *block == queries[..side]);
            let shape = if is_one_text { vec![side] } else { vec![self.blocks, side] };
            queries.truncate(shape.iter().product());
            arrays.push(NamedArray::new(name("query_tokens"), shape, ArrayValues::Texts(queries)));
        }
        arrays
    }
}

impl FileReader<'_> {
    fn note_columns_left_out(&mut self, header: Option<&Row>, columns: impl Iterator<Item = usize>) {
        self.note_left_out(columns.map(|column| match header.filter(|header| header.is_word(column)) {
            Some(header) => t!("column-named", name = excerpt(header.cell(column).trim())),
            None => t!("column-numbered", column = column + 1),
        }));
    }

    fn parse_values(&mut self, table: &Table, rows: &MatrixRows, columns: &Range<usize>) -> Result<MatrixValues> {
        let body = &rows.body;
        let side = body.len() / rows.blocks;
        let is_triangle = side == columns.len()
            && side > 1
            && body.iter().enumerate().all(|(index, row)| row.filled_len() == columns.start + index % side + 1);
        let cells = body.iter().flat_map(|row| row.cells.iter().take(columns.end).skip(columns.start));
        let notation = self.choose_notation(cells, table.separator)?;
        let mut numbers = Vec::new();
        for row in body {
            let file = self.file;
            let line = row.line;
            let has_values = row.filled_len() > columns.start;
            ensure!(has_values, Input, "error-empty-row", file = file, line = line, label = excerpt(&row.text()));
            let cells = row.cells.len();
            let is_complete = is_triangle || cells >= columns.end;
            ensure!(
                is_complete,
                Input,
                "error-row-length",
                file = file,
                line = line,
                cells = cells,
                expected = columns.end
            );
            for column in columns.clone() {
                let is_masked = is_triangle && column >= row.filled_len();
                numbers.push(if is_masked { 0.0 } else { self.parse_cell(row, column, notation)? });
            }
            ensure!(numbers.len() <= MAX_NUMBERS, Limit, "error-header-claims", file = file, most = MAX_NUMBERS);
        }
        Ok(MatrixValues { numbers, is_triangle })
    }

    /// The table as an array of weights, with arrays of its tokens.
    pub(super) fn read_matrix(&mut self, table: &Table) -> Result<ArrayBundle> {
        let mut rows = self.find_matrix_rows(table)?;
        let options = [t!("choice-none"), t!("labels-first-column")];
        let has_labels = self.choose_flag(Switch::Labels, options, rows.looks_labelled())?;
        let label_column = if has_labels { rows.label_column() } else { rows.margin };
        let end = rows.end();
        let corrected_header = if has_labels { rows.header_with_corner(label_column) } else { None };
        rows.header = corrected_header.as_ref().or(rows.header);

        let columns = rows.value_columns(label_column + usize::from(has_labels)..end, has_labels);
        rows.leave_out_totals(label_column, &columns);
        let is_left_out = |column: &usize| !columns.contains(column) && *column != label_column;
        self.note_columns_left_out(rows.header, (rows.margin..end).filter(is_left_out));
        self.note_rows_left_out(table, &rows.left_out, rows.header);
        let MatrixValues { numbers, is_triangle } = self.parse_values(table, &rows, &columns)?;

        // Distances along a path have a first row and column that count up, just as numbered names would.
        let is_guessed = self.options.requested(Switch::Labels).or(self.options.requested(Switch::Header)).is_none();
        let could_be_names = counts_up(rows.body.iter().skip(1).map(|row| row.number(rows.margin)))
            && is_symmetric(&rows.body, rows.margin);
        if is_guessed && rows.header.is_none() && !has_labels && could_be_names && rows.body.len() > 3 {
            self.note(t!("note-numbers-as-data"));
        }

        let side = rows.body.len() / rows.blocks;
        let shape = if rows.blocks > 1 { vec![rows.blocks, side, columns.len()] } else { vec![side, columns.len()] };
        let mut bundle = ArrayBundle::from_array(NamedArray::new("", shape, ArrayValues::Numbers(numbers)));
        bundle.arrays.extend(rows.token_arrays(has_labels.then_some(label_column), &columns));
        bundle.metadata.insert("causal".into(), is_triangle.to_string());
        Ok(bundle)
    }
}
