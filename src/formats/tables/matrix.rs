//! A table as one matrix, with or without tokens along its top and its side.

use std::ops::Range;

use super::Table;
use super::matrix_rows::{MatrixRows, are_names, is_symmetric};
use super::rows::{Row, counts_up, sum_to_one};
use crate::base::error::Result;
use crate::base::strings::excerpt;
use crate::data::analysis::given::MAX_NUMBERS;
use crate::data::reading::Switch;
use crate::formats::Reader;
use crate::formats::arrays::{Array, Bundle, Values, plain};
use crate::{ensure, t};

/// Less the apostrophe that keeps a spreadsheet from reading it as a formula.
fn token(cell: &str, is_padded: bool) -> String {
    let cell = if is_padded && !cell.trim().is_empty() { cell.trim() } else { cell };
    cell.strip_prefix('\'').filter(|rest| rest.starts_with(['=', '+', '-', '@'])).unwrap_or(cell).to_owned()
}

/// Whether `value` is what a spreadsheet would put under this label, for these numbers. "total" and "sum" are also
/// tokens, so the label alone says nothing.
fn is_summary(label: &str, value: Option<f32>, numbers: impl Iterator<Item = Option<f32>>) -> bool {
    let is_mean = match &*plain(label) {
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
        self.body.iter().copied().chain(self.header).map(Row::filled).max().unwrap_or(0)
    }

    /// Whether the first column names the rows.
    fn looks_labelled(&self) -> bool {
        let Self { header, body, margin, .. } = self;
        let margin = *margin;
        let rows = body.len() / self.blocks;
        let leaves_square = self.end() == margin + 1 + rows;
        let words = body.iter().filter(|row| row.number(margin).is_none()).count();
        if words > 0 {
            return 2 * words > body.len() || leaves_square || sum_to_one(body, margin + 1);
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

    /// The labels' column. A data frame may have its row numbers before them.
    fn label_column(&self) -> usize {
        let is_numbered = counts_up(self.body.iter().map(|row| row.number(self.margin)));
        let words = self.body.iter().filter(|row| row.is_word(self.margin + 1)).count();
        let has_words_next = 2 * words > self.body.len() || (words > 0 && sum_to_one(&self.body, self.margin + 2));
        self.margin + usize::from(is_numbered && has_words_next)
    }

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
            let sums = |row: &&Row| is_summary(name, row.number(last), (columns.start..last).map(|at| row.number(at)));
            let is_token = self.first_column().take(self.body.len() - 1).any(|label| label.trim() == name.trim());
            let is_total = self.body.iter().all(sums) && !is_token && !sum_to_one(&self.body, columns.start);
            // Text under an empty corner, beside a first column of numbers, is the tokens in the wrong place.
            let is_misplaced = !has_labels && self.header.is_some_and(|header| header.is_blank(last));
            // So is an empty column under a token a column of NaN.
            let is_empty =
                self.body.iter().all(|row| row.is_blank(last)) && self.first_column().any(|label| label == name);
            if !is_total && (!is_text(last) || is_misplaced || is_empty) {
                break;
            }
            columns.end = last;
        }
        columns
    }

    /// Moves a last row of the columns' totals to `left_out`.
    fn leave_out_totals(&mut self, label_column: usize, columns: &Range<usize>) {
        while let [above @ .., last] = &self.body[..] {
            let label = last.cell(label_column);
            let sums =
                |column: usize| is_summary(label, last.number(column), above.iter().map(|row| row.number(column)));
            let is_token = self.is_key(label, columns) || (self.header.is_none() && self.body.len() == columns.len());
            if above.is_empty() || self.blocks > 1 || is_token || !columns.clone().all(sums) {
                break;
            }
            self.left_out.extend(self.body.pop());
        }
    }
}

impl Reader<'_> {
    fn note_columns_left_out(&mut self, header: Option<&Row>, columns: impl Iterator<Item = usize>) {
        self.note_left_out(columns.map(|column| match header.filter(|header| header.is_word(column)) {
            Some(header) => t!("column-named", name = excerpt(header.cell(column).trim())),
            None => t!("column-numbered", column = column + 1),
        }));
    }

    /// Row by row. A lower triangle is filled with zeros.
    fn values(&mut self, table: &Table, rows: &MatrixRows, columns: &Range<usize>) -> Result<(Vec<f32>, bool)> {
        let body = &rows.body;
        let side = body.len() / rows.blocks;
        let is_triangle = side == columns.len()
            && side > 1
            && body.iter().enumerate().all(|(at, row)| row.filled() == columns.start + at % side + 1);
        let cells = body.iter().flat_map(|row| row.cells.iter().take(columns.end).skip(columns.start));
        let notation = self.notation(cells, table.separator)?;
        let mut numbers = Vec::new();
        for row in body {
            let file = self.file;
            let line = row.line;
            ensure!(
                row.filled() > columns.start,
                Input,
                "error-empty-row",
                file = file,
                line = line,
                label = excerpt(&row.text())
            );
            let cells = row.cells.len();
            let is_whole = is_triangle || cells >= columns.end;
            ensure!(
                is_whole,
                Input,
                "error-row-length",
                file = file,
                line = line,
                cells = cells,
                expected = columns.end
            );
            for column in columns.clone() {
                let is_masked = is_triangle && column >= row.filled();
                numbers.push(if is_masked { 0.0 } else { self.value(row, column, notation)? });
            }
            ensure!(numbers.len() <= MAX_NUMBERS, Limit, "error-header-claims", file = file, most = MAX_NUMBERS);
        }
        Ok((numbers, is_triangle))
    }

    pub(super) fn matrix(&mut self, table: &Table) -> Result<Bundle> {
        let mut rows = self.matrix_rows(table)?;
        let options = [t!("choice-none"), t!("labels-first-column")];
        let has_labels = self.choose_flag(Switch::Labels, options, rows.looks_labelled())?;
        let label_column = if has_labels { rows.label_column() } else { rows.margin };
        let end = rows.end();
        // R leaves out the corner, so its header is one cell short.
        let shifted = rows.header.filter(|header| {
            let repeats_labels =
                header.cell(rows.margin + 1) == rows.body[0].cell(label_column) && header.cells.len() == end;
            has_labels && header.filled() + 1 == end && !header.is_blank(rows.margin) && !repeats_labels
        });
        let shifted = shifted.map(|header| Row { cells: [""].into_iter().chain(&header.cells).collect(), ..*header });
        rows.header = shifted.as_ref().or(rows.header);

        let columns = rows.value_columns(label_column + usize::from(has_labels)..end, has_labels);
        rows.leave_out_totals(label_column, &columns);
        let is_left_out = |column: &usize| !columns.contains(column) && *column != label_column;
        self.note_columns_left_out(rows.header, (rows.margin..end).filter(is_left_out));
        self.note_rows_left_out(table, &rows.left_out, rows.header);
        let (numbers, is_triangle) = self.values(table, &rows, &columns)?;
        let MatrixRows { header, body, margin, blocks, .. } = rows;
        let is_guessed = self.options.asked(Switch::Labels).or(self.options.asked(Switch::Header)).is_none();
        let could_be_names =
            counts_up(body.iter().skip(1).map(|row| row.number(margin))) && is_symmetric(&body, margin);
        if is_guessed && header.is_none() && !has_labels && could_be_names && body.len() > 3 {
            self.note(t!("note-numbers-as-data"));
        }

        // Spaces around the numbers are only layout, and so are those around the tokens.
        let is_padded = body[0].cells.iter().skip(columns.start).any(|cell| cell.trim() != cell);
        let keys: Option<Vec<String>> =
            header.map(|header| columns.clone().map(|column| token(header.cell(column), is_padded)).collect());
        let queries: Option<Vec<String>> =
            has_labels.then(|| body.iter().map(|row| token(row.cell(label_column), is_padded)).collect());
        let side = body.len() / blocks;
        let is_shared = side == columns.len() && (keys.is_none() || queries.is_none());
        let name = |own: &'static str| if is_shared { "tokens" } else { own };
        let shape = if blocks > 1 { vec![blocks, side, columns.len()] } else { vec![side, columns.len()] };
        let mut bundle = Bundle::of(Array::new("", shape, Values::Numbers(numbers)));
        bundle.arrays.extend(keys.map(|keys| Array::new(name("key_tokens"), vec![keys.len()], Values::Texts(keys))));
        bundle.arrays.extend(queries.map(|mut queries| {
            // Blocks with labels of their own are the items of a batch.
            let is_one_text = queries.chunks(side).all(|own| *own == queries[..side]);
            let shape = if is_one_text { vec![side] } else { vec![blocks, side] };
            queries.truncate(shape.iter().product());
            Array::new(name("query_tokens"), shape, Values::Texts(queries))
        }));
        bundle.metadata.insert("causal".into(), is_triangle.to_string());
        Ok(bundle)
    }
}
