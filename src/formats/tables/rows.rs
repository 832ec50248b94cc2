//! Splits a table into rows and cells, and answers simple questions about them.

use csv::StringRecord;

use crate::base::sort::StableSort;
use crate::formats::lines::lines;
use crate::formats::numbers::number;

/// Guesses are made from this many rows.
pub const SAMPLED_ROWS: usize = 40;

#[derive(Clone)]
pub struct Row {
    /// Its line in the file, counted from 1.
    pub line: usize,
    pub cells: StringRecord,
    /// Whether white space separates its cells.
    pub is_spaced: bool,
}

impl Row {
    /// The number of cells, not counting blank ones at the end.
    pub fn filled_len(&self) -> usize {
        self.cells.len() - self.cells.iter().rev().take_while(|cell| cell.trim().is_empty()).count()
    }

    /// The number of filled cells before networkx's dictionary of attributes, if it has one.
    pub fn width(&self) -> usize {
        self.cells.iter().take(self.filled_len()).take_while(|cell| !cell.trim().starts_with('{')).count()
    }

    /// A cell's text, which is empty past the row's end.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or_default()
    }

    pub fn is_blank(&self, column: usize) -> bool {
        self.cell(column).trim().is_empty()
    }

    pub fn number(&self, column: usize) -> Option<f32> {
        number(self.cell(column))
    }

    /// Whether a cell holds text that is not a number.
    pub fn is_word(&self, column: usize) -> bool {
        !self.is_blank(column) && self.number(column).is_none()
    }

    /// Whether a cell holds an integer from 0 up.
    pub fn is_index(&self, column: usize) -> bool {
        self.number(column).is_some_and(|number| number >= 0.0 && number.fract() == 0.0)
    }

    pub fn is_fraction(&self, column: usize) -> bool {
        self.number(column).is_some_and(|number| number.is_finite() && number.fract() != 0.0)
    }

    /// The row's first cells as one text, for quoting in a note.
    pub fn text(&self) -> String {
        self.cells.iter().map(str::trim).filter(|cell| !cell.is_empty()).take(40).collect::<Vec<_>>().join(" ")
    }
}

/// Whether these cells count up from 0 or 1, as the names that pandas and R give to rows and columns do.
pub fn counts_up(mut numbers: impl Iterator<Item = Option<f32>>) -> bool {
    let Some(first) = numbers.next().flatten().filter(|&first| first == 0.0 || first == 1.0) else { return false };
    let mut rest = (1..).zip(numbers).peekable();
    rest.peek().is_some() && rest.all(|(step, number)| number == Some(first + step as f32))
}

/// Whether every row's numbers sum to 1 from this column on, as attention's do.
pub fn sum_to_one(rows: &[&Row], from: usize) -> bool {
    let sum = |row: &Row| row.cells.iter().skip(from).filter_map(number).sum::<f32>();
    rows.iter().take(SAMPLED_ROWS).all(|row| (sum(row) - 1.0).abs() < 0.02)
}

/// Whether any of the first rows holds a fraction from this column on.
pub fn have_fractions(rows: &[&Row], from: usize) -> bool {
    rows.iter().take(SAMPLED_ROWS).any(|row| (from..row.cells.len()).any(|column| row.is_fraction(column)))
}

/// The most common of some counts. A tie goes to the largest.
pub fn most_common(counts: impl Iterator<Item = usize>) -> usize {
    let mut counts: Vec<usize> = counts.collect();
    counts.stable_sort_by(Ord::cmp);
    counts.chunk_by(|a, b| a == b).max_by_key(|alike| alike.len()).map_or(0, |alike| alike[0])
}

/// Splits a line at white space. R and networkx put a name with spaces in double quotes, but a quotation mark by
/// itself is a token.
fn spaced_cells(line: &str) -> StringRecord {
    let mut cells = StringRecord::new();
    let mut rest = line.trim_start();
    while !rest.is_empty() {
        let quoted = rest.strip_prefix('"').filter(|inside| !inside.starts_with(char::is_whitespace));
        let quoted = quoted.and_then(|inside| inside.split_once('"'));
        let is_closed = |(_, after): &(&str, &str)| after.is_empty() || after.starts_with(char::is_whitespace);
        let (cell, after) = quoted.filter(is_closed).or(rest.split_once(char::is_whitespace)).unwrap_or((rest, ""));
        cells.push_field(cell);
        rest = after.trim_start();
    }
    cells
}

/// Whether `"` is a token, in a table whose cells were joined with no quoting. Then every line has the same number of
/// separators, and some cell is a quotation mark alone.
fn has_bare_quotes(text: &str, separator: u8) -> bool {
    let separator = char::from(separator);
    let table_lines = || lines(text).filter(|line| line.contains(separator));
    let mut widths = table_lines().map(|line| line.matches(separator).count());
    let first = widths.next();
    let is_quoted_separator = |line: &str| line.contains(&format!("\"{separator}\""));
    text.contains('"')
        && widths.all(|width| Some(width) == first)
        && table_lines().any(|line| line.split(separator).any(|cell| cell == "\"") && !is_quoted_separator(line))
}

/// A text's rows. A space as the separator stands for any run of white space. Blank lines are skipped, but rows of
/// empty cells are not.
pub fn split_rows(text: &str, separator: u8) -> Box<dyn Iterator<Item = Row> + '_> {
    let all: Box<dyn Iterator<Item = Row>> = if separator == b' ' {
        let row = |(line, words): (usize, &str)| Row { line, cells: spaced_cells(words), is_spaced: true };
        Box::new((1..).zip(lines(text)).map(row))
    } else {
        let reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(separator)
            .quoting(!has_bare_quotes(text, separator))
            .from_reader(text.as_bytes());
        // A record's position lies before any blank lines that the reader skipped, so lines are counted here.
        let mut line = 1;
        let mut counted = 0;
        Box::new(reader.into_records().map_while(std::result::Result::ok).map(move |cells| {
            let start = cells.position().map_or(counted, |position| position.byte() as usize);
            let start = text.len() - text[start..].trim_start_matches(['\r', '\n']).len();
            line += lines(&text[counted..start]).count();
            counted = start;
            Row { line, cells, is_spaced: false }
        }))
    };
    Box::new(all.filter(|row| row.filled_len() > 0 || row.cells.len() > 1))
}
