//! A matrix as it was typed, and the text that holds it in a link or an attribute, such as `1 0; 0 1`.
//!
//! The text keeps whatever a cell holds: an empty cell is `_`, and a cell with a separator in it is in double quotes.

use std::fmt;

use super::matrix::Matrix;

const EMPTY_CELL: &str = "_";

/// Rows of texts. The rows may differ in length, and the texts need not be numbers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Grid {
    pub rows: Vec<Vec<String>>,
}

fn is_separator(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, ',' | ';' | '，' | '；')
}

/// Rewrites what NumPy, PyTorch, Python or MATLAB prints, such as `array([[1, 2], [3, 4]])`, as plain rows.
fn without_brackets(text: &str) -> Option<String> {
    let inside = text.get(text.find('[')? + 1..text.rfind(']')?).filter(|_| !text.contains('"'))?;
    if !inside.contains('[') {
        return Some(inside.to_owned());
    }
    // NumPy wraps a long row, so only a bracket ends one.
    let row = |row: &str| row.trim_start_matches(is_separator).replace(['[', '\n', '\r'], " ");
    Some(inside.split(']').map(row).collect::<Vec<_>>().join(";"))
}

/// The rows of a spreadsheet's selection, whose cells may be empty or have a decimal comma.
fn spreadsheet_rows(text: &str) -> Option<Vec<Vec<String>>> {
    let is_spreadsheet = text.lines().any(|line| line.trim().contains('\t')) && !text.contains([';', '"']);
    let row = |line: &str| line.split('\t').map(|cell| cell.trim().to_owned()).collect();
    is_spreadsheet.then(|| text.lines().filter(|line| !line.trim().is_empty()).map(row).collect())
}

fn plain_rows(text: &str) -> Vec<Vec<String>> {
    let mut rows = Vec::new();
    let mut row = Vec::new();
    let mut letters = text.chars().chain([';']).peekable();
    // A comma with no cell before it stands after an empty one.
    let mut follows_cell = false;
    while let Some(letter) = letters.next() {
        match letter {
            ';' | '；' | '\n' => {
                rows.push(std::mem::take(&mut row));
                follows_cell = false;
            }
            ',' | '，' => {
                if !std::mem::take(&mut follows_cell) {
                    row.push(String::new());
                }
            }
            _ if letter.is_whitespace() => {}
            '"' if letters.clone().any(|later| later == '"') => {
                let mut cell = String::new();
                while let Some(inner) =
                    letters.next().filter(|&inner| inner != '"' || letters.next_if_eq(&'"').is_some())
                {
                    cell.push(inner);
                }
                row.push(cell);
                follows_cell = true;
            }
            _ => {
                let rest = std::iter::from_fn(|| letters.next_if(|&next| !is_separator(next)));
                let cell: String = std::iter::once(letter).chain(rest).collect();
                row.push(if cell == EMPTY_CELL { String::new() } else { cell });
                follows_cell = true;
            }
        }
    }
    rows.push(row);
    rows.retain(|row| !row.is_empty());
    rows
}

impl Grid {
    /// Reads a setting, or what was pasted from a spreadsheet or from Python. Any text gives a grid.
    pub fn parse(text: &str) -> Self {
        let rows = match without_brackets(text) {
            Some(plain) => plain_rows(&plain),
            None => spreadsheet_rows(text).unwrap_or_else(|| plain_rows(text)),
        };
        Self { rows }
    }

    pub fn from_fn(rows: usize, columns: usize, cell: impl Fn(usize, usize) -> String) -> Self {
        Self { rows: (0..rows).map(|row| (0..columns).map(|column| cell(row, column)).collect()).collect() }
    }

    pub fn height(&self) -> usize {
        self.rows.len()
    }

    /// The length of the longest row.
    pub fn width(&self) -> usize {
        self.rows.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// A cell's text, or `None` past the end of its row.
    pub fn get(&self, row: usize, column: usize) -> Option<&str> {
        Some(self.rows.get(row)?.get(column)?)
    }

    pub fn is_blank(&self) -> bool {
        self.rows.iter().flatten().all(|cell| cell.trim().is_empty())
    }

    /// Sets a cell. The grid grows with empty cells as far as it must.
    pub fn set(&mut self, row: usize, column: usize, text: &str) {
        self.rows.resize(self.height().max(row + 1), vec![String::new()]);
        let cells = &mut self.rows[row];
        cells.resize(cells.len().max(column + 1), String::new());
        text.clone_into(&mut cells[column]);
    }

    /// Writes `other` over this grid, with its first cell at this row and column.
    pub fn overlay(&mut self, other: &Self, top: usize, left: usize) {
        for (row, cells) in other.rows.iter().enumerate() {
            for (column, text) in cells.iter().enumerate() {
                self.set(top + row, left + column, text);
            }
        }
    }

    /// The grid cut to this size, or filled up to it with zeros.
    pub fn resized(&self, rows: usize, columns: usize) -> Self {
        Self::from_fn(rows, columns, |row, column| self.get(row, column).unwrap_or("0").to_owned())
    }
}

impl From<&Matrix> for Grid {
    fn from(matrix: &Matrix) -> Self {
        Self::from_fn(matrix.rows, matrix.columns, |row, column| (matrix.get(row, column) + 0.0).to_string())
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let needs_quotes = |letter: char| is_separator(letter) || matches!(letter, '"' | '[' | ']');
        let cell = |text: &String| match text.as_str() {
            "" => EMPTY_CELL.to_owned(),
            _ if text == EMPTY_CELL || text.contains(needs_quotes) => format!("\"{}\"", text.replace('"', "\"\"")),
            _ => text.clone(),
        };
        let rows: Vec<_> = self.rows.iter().map(|row| row.iter().map(cell).collect::<Vec<_>>().join(" ")).collect();
        formatter.write_str(&rows.join("; "))
    }
}
