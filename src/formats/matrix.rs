//! A table as one matrix, with or without tokens along its top and its side.

use super::Reader;
use super::arrays::{Array, Bundle, Values, plain};
use super::table::{Row, commonest, number};
use crate::analysis::given::MAX_NUMBERS;
use crate::error::Result;
use crate::strings::excerpt;
use crate::{ensure, error, t};

fn is_blank(cell: &str) -> bool {
    cell.trim().is_empty()
}

/// How many of the cells after the first are numbers, and how many are other text.
fn census(row: &Row, margin: usize) -> [usize; 2] {
    let filled = row.cells.iter().skip(margin + 1).filter(|cell| !is_blank(cell));
    filled.fold(
        [0; 2],
        |[numbers, words], cell| if number(cell).is_some() { [numbers + 1, words] } else { [numbers, words + 1] },
    )
}

/// Less the apostrophe that keeps a spreadsheet from reading it as a formula.
fn token(cell: &str, is_padded: bool) -> String {
    let cell = if is_padded && !is_blank(cell) { cell.trim() } else { cell };
    cell.strip_prefix('\'').filter(|rest| rest.starts_with(['=', '+', '-', '@'])).unwrap_or(cell).to_owned()
}

impl Reader<'_> {
    /// The rows of numbers, and the header if there is one. Titles and footnotes are noted and left out.
    fn block<'a>(&mut self, rows: &[&'a Row], margin: usize) -> Result<(Option<&'a Row>, Vec<&'a Row>)> {
        let usual = commonest(rows.iter().map(|row| row.cells.len()));
        let is_mostly_numbers = |row: &&Row| matches!(census(row, margin), [numbers, words] if numbers > 0 && numbers >= words && 2 * row.cells.len() > usual);
        let first = rows
            .iter()
            .position(is_mostly_numbers)
            .ok_or_else(|| error!(Unsupported, "error-unknown-format", file = self.file))?;
        let end = rows.iter().rposition(is_mostly_numbers).unwrap_or(first) + 1;
        let (above, body) = rows[..end].split_at(first);

        // A header of numeric tokens has an empty corner, repeats the first column, or counts from 0 as pandas does.
        let is_header = |row: &Row, below: &[&Row]| {
            let top = || row.cells.iter().take(row.filled()).skip(margin).map(str::trim);
            let counts = top().count() > 2 && top().enumerate().all(|(index, cell)| cell == index.to_string());
            is_blank(row.cell(margin)) || counts || top().skip(1).eq(below.iter().map(|row| row.cell(margin).trim()))
        };
        // A title that a spreadsheet has padded, such as "Layer, 3", comes before the header.
        let header = (0..body.len().min(8) - 1).find(|&place| {
            is_header(body[place], &body[place + 1..])
                && body[place + 1].filled() > 0
                && (place == 0 || body[..place].iter().all(|row| row.filled() < body[place].filled()))
        });
        let width = body.iter().map(|row| row.filled()).max().unwrap_or(0);
        let (titles, header, body) = match (header, above.split_last()) {
            (Some(place), _) => ([above, &body[..place]].concat(), Some(body[place]), &body[place + 1..]),
            (None, Some((last, titles)))
                if last.filled() + 1 >= width && last.filled() <= width && last.filled() > 1 =>
            {
                (titles.to_vec(), Some(*last), body)
            }
            _ => (above.to_vec(), None, body),
        };
        self.note_titles(&[&titles, &rows[end..]].concat());
        Ok((header, body.to_vec()))
    }

    /// Leaves out a spreadsheet's totals, and columns of remarks on the right. Gives where the columns then end.
    fn without_extras<'a>(
        &mut self,
        header: Option<&Row>,
        mut body: Vec<&'a Row>,
        margin: usize,
    ) -> (Vec<&'a Row>, usize) {
        let is_total = |cell: &str| ["total", "sum", "grandtotal"].contains(&&*plain(cell));
        let mut end = body.iter().copied().chain(header).map(Row::filled).max().unwrap_or(0);
        // As a token, "sum" has weights that sum to 1 like any other's.
        let mass = |cells: &mut dyn Iterator<Item = &str>| cells.filter_map(number).sum::<f32>();
        let is_remark = |column: usize| {
            let has_total = header.is_some_and(|header| is_total(header.cell(column)))
                && (mass(&mut body[0].cells.iter().take(column).skip(margin))
                    - mass(&mut [body[0].cell(column)].into_iter()))
                .abs()
                    < 0.01;
            // Text under an empty corner, beside a first column of numbers, is the tokens in the wrong place.
            let is_labels =
                header.is_some_and(|header| is_blank(header.cell(column))) && number(body[0].cell(margin)).is_some();
            has_total || (!is_labels && body.iter().all(|row| number(row.cell(column)).is_none()))
        };
        while end > margin + 2 && is_remark(end - 1) {
            self.note(t!("note-column-left-out", column = end));
            end -= 1;
        }
        let is_summary = |row: &mut &Row| is_total(row.cell(margin)) && mass(&mut row.cells.iter().take(end)) > 1.01;
        if let Some(total) = (body.len() > 1).then(|| body.pop_if(is_summary)).flatten() {
            self.note_titles(&[total]);
        }
        (body, end)
    }

    pub(super) fn matrix(&mut self, rows: &[&Row]) -> Result<Bundle> {
        // Empty columns on the left.
        let indent = |row: &&Row| row.cells.iter().take_while(|cell| cell.is_empty()).count();
        let margin = rows.iter().filter(|row| census(row, 0)[0] > 0).map(indent).min().unwrap_or(0);
        let (header, body) = self.block(rows, margin)?;
        let (body, end) = self.without_extras(header, body, margin);

        // R leaves out the corner, so its header is one cell short.
        let lacks_corner = header.is_some_and(|header| header.filled() + 1 == end && !is_blank(header.cell(margin)));
        let first_column = || body.iter().map(|row| row.cell(margin));
        let has_labels = lacks_corner
            || 2 * first_column().filter(|cell| number(cell).is_none()).count() > body.len()
            || header.is_some_and(|header| {
                is_blank(header.cell(margin))
                    || header.cells.iter().skip(margin + 1).take(body.len()).eq(first_column())
            });
        let columns = margin + usize::from(has_labels)..end;

        let is_triangle = body.len() == columns.len()
            && body.len() > 1
            && body.iter().zip(columns.clone()).all(|(row, last)| row.filled() == last + 1);
        let mut numbers = Vec::new();
        for row in &body {
            let (file, line) = (self.file, row.line);
            ensure!(
                is_triangle || row.cells.len() >= end,
                Input,
                "error-row-length",
                file = file,
                line = line,
                cells = row.cells.len(),
                expected = end
            );
            for column in columns.clone() {
                let cell = if is_triangle && column >= row.filled() { "0" } else { row.cell(column) };
                let value = number(cell).filter(|value| value.is_finite());
                numbers.push(value.ok_or_else(|| {
                    error!(Input, "error-cell", file = file, line = line, column = column + 1, cell = excerpt(cell))
                })?);
            }
            ensure!(numbers.len() <= MAX_NUMBERS, Limit, "error-header-claims", file = file, most = MAX_NUMBERS);
        }

        // Spaces around the numbers are only layout, and so are those around the tokens.
        let is_padded = body[0].cells.iter().skip(columns.start).any(|cell| cell.trim() != cell);
        let texts = |name: &str, texts: Vec<String>| Array {
            name: name.to_owned(),
            shape: vec![texts.len()],
            values: Values::Texts(texts),
        };
        let keys = header.map(|header| {
            columns.clone().map(|column| token(header.cell(column - usize::from(lacks_corner)), is_padded)).collect()
        });
        let queries = has_labels.then(|| first_column().map(|cell| token(cell, is_padded)).collect());
        let mut bundle = Bundle::of(Array {
            name: String::new(),
            shape: vec![body.len(), columns.len()],
            values: Values::Numbers(numbers),
        });
        let named = [("query_tokens", queries), ("key_tokens", keys)];
        let is_shared = body.len() == columns.len() && named.iter().any(|(_, tokens)| tokens.is_none());
        bundle.arrays.extend(
            named
                .into_iter()
                .filter_map(|(name, tokens)| Some(texts(if is_shared { "tokens" } else { name }, tokens?))),
        );
        bundle.metadata.insert("causal".into(), is_triangle.to_string());
        Ok(bundle)
    }
}
