//! Reads tables: CSV, TSV and plain text. Each is a matrix, or a list with an edge or a map's cell on each row.
//!
//! `separator` and `rows` split the text into cells, `comments` sets comments aside, and `layout` guesses which of the
//! two the table is. A matrix then goes to `matrix`. A list goes to `list`, and on to `long_form` or `edge_list`.

mod columns;
mod comments;
mod edge_list;
mod heads;
mod layout;
mod list;
mod list_rows;
mod long_form;
mod matrix;
mod matrix_rows;
mod positions;
mod rows;
mod separator;

pub use self::columns::has_source_and_target;
use self::comments::{ClassifiedRows, is_rule, uncommented};
use self::layout::Layout;
use self::rows::{Row, split_rows};
use self::separator::{SEPARATORS, guess_separator};
use super::choices::{alternative, join_names};
use super::numbers::NumberNotation;
use super::{Content, FileReader};
use crate::base::error::{Code, Error, Result};
use crate::base::strings::excerpt;
use crate::data::reading::{DataKind, Switch};
use crate::{ensure, error, t};

const MAX_ROWS: usize = 500_000;

struct Table<'a> {
    /// The rows of data, without comments and empty rows.
    rows: Vec<&'a Row>,
    comments: Vec<&'a Row>,
    /// The comment just above the first row, without its mark. It may be a header.
    comment_above: Option<Row>,
    /// The lines that hold only empty cells.
    empty_lines: Vec<usize>,
    separator: u8,
}

impl FileReader<'_> {
    pub(super) fn read_table(&mut self, text: &str) -> Result<Content> {
        // Excel may name the separator on a line of its own.
        let declared = text.strip_prefix("sep=").and_then(|rest| rest.bytes().next()).filter(u8::is_ascii);
        let guess = guess_separator(text);
        let is_offered = guess.is_doubtful || self.options.requested(Switch::Separator).is_some();
        let separator = match declared {
            Some(declared) => declared,
            None if is_offered => self.choose_separator(guess.separator)?,
            None => guess.separator,
        };
        let rows = split_rows(text, separator).skip(usize::from(declared.is_some()));
        let content = self.read_rows(rows, separator);
        // A wrong separator may be what caused a refusal, so the others are offered.
        let is_refused = content.as_ref().is_err_and(|error| error.code == Code::Input);
        if is_refused && declared.is_none() {
            self.choose_separator(guess.separator)?;
        }
        content
    }

    /// Whether the first of these rows is the header of a list. In a matrix, "from" and "to" are only tokens.
    pub(super) fn is_list_of_cells(rows: impl Iterator<Item = Vec<String>>) -> bool {
        let rows: Vec<Row> = rows.map(|cells| Row { line: 0, cells: cells.into(), is_spaced: false }).collect();
        columns::find_known_header(&rows.iter().collect::<Vec<_>>()) == Some(0)
    }

    /// Reads a table that is already split into cells, such as one from JSON. Messages number its rows from
    /// `first_line`.
    pub(super) fn read_table_of_cells(
        &mut self,
        first_line: usize,
        rows: impl Iterator<Item = Vec<String>>,
    ) -> Result<Content> {
        let rows = (first_line..).zip(rows).map(|(line, cells)| Row { line, cells: cells.into(), is_spaced: false });
        let rows = self.collect_rows(rows)?;
        let rows = rows.iter().filter(|row| row.filled_len() > 0).collect();
        self.read_table_content(&Table {
            rows,
            comments: Vec::new(),
            comment_above: None,
            empty_lines: Vec::new(),
            separator: b',',
        })
    }

    fn choose_separator(&mut self, guess: u8) -> Result<u8> {
        let options = vec![
            alternative("space", t!("separator-space")),
            alternative("comma", t!("separator-comma")),
            alternative("bar", t!("separator-bar")),
            alternative("semicolon", t!("separator-semicolon")),
            alternative("tab", t!("separator-tab")),
        ];
        let guess = SEPARATORS.iter().position(|&separator| separator == guess).unwrap_or(0);
        Ok(SEPARATORS[self.choose(Switch::Separator, options, guess)?])
    }

    /// Chooses whether the table is a list, given the guess.
    pub(super) fn choose_layout(&mut self, is_list: bool) -> Result<bool> {
        let options = vec![alternative("matrix", t!("layout-matrix")), alternative("list", t!("layout-list"))];
        Ok(self.choose(Switch::Layout, options, usize::from(is_list))? == 1)
    }

    fn collect_rows(&self, rows: impl Iterator<Item = Row>) -> Result<Vec<Row>> {
        let rows: Vec<Row> = rows.take(MAX_ROWS + 1).collect();
        ensure!(rows.len() <= MAX_ROWS, Limit, "error-too-many-rows", file = self.file, most = MAX_ROWS);
        Ok(rows)
    }

    /// Sets comments and empty rows aside, and reads the rest.
    fn read_rows(&mut self, rows: impl Iterator<Item = Row>, separator: u8) -> Result<Content> {
        let mut rows = self.collect_rows(rows)?;
        let empty_lines = rows.iter().filter(|row| row.filled_len() == 0).map(|row| row.line).collect();
        rows.retain(|row| row.filled_len() > 0 && !is_rule(row));
        let ClassifiedRows { mut data, mut comments, doubtful } = comments::classify(&rows);
        let is_offered = !doubtful.is_empty() || self.options.requested(Switch::Comments).is_some();
        if is_offered && !self.choose_flag(Switch::Comments, [t!("comments-data"), t!("comments-left-out")], true)? {
            let is_data = |row: &&Row| doubtful.binary_search_by_key(&row.line, |row| row.line).is_ok();
            comments.retain(|row| !is_data(row));
            data.extend(&doubtful);
            data.sort_unstable_by_key(|row| row.line);
        }
        let first_line = data.first().map_or(0, |row| row.line);
        let comment_above =
            comments.iter().rfind(|comment| comment.line < first_line).map(|comment| uncommented(comment));
        self.read_table_content(&Table { rows: data, comments, comment_above, empty_lines, separator })
    }

    fn read_table_content(&mut self, table: &Table) -> Result<Content> {
        ensure!(!table.rows.is_empty(), Input, "error-no-rows", file = self.file);
        let layout = layout::guess(table);
        let is_list = match (layout, self.options.data_kind) {
            // Where maps are asked for, it is a list only if a trial finds maps in long form.
            (Layout::NumberedList, Some(DataKind::Map)) => {
                matches!(self.clone().read_list(table), Ok(Content::Maps(_)))
            }
            (Layout::NarrowMatrix, form) => form == Some(DataKind::Graph),
            _ => layout != Layout::Matrix,
        };
        let could_be_either = matches!(layout, Layout::NumberedList | Layout::NarrowMatrix);
        if self.choose_layout(is_list)? {
            self.reading.other = could_be_either.then_some(DataKind::Map);
            self.read_list(table)
        } else {
            self.reading.other = could_be_either.then_some(DataKind::Graph);
            let matrix = self.read_matrix(table)?;
            self.read_bundle(matrix)
        }
    }

    /// A cell's weight, or −∞ for a masked score.
    fn parse_cell(&self, row: &Row, column: usize, notation: NumberNotation) -> Result<f32> {
        let value = notation.parse(row.cell(column)).filter(|&value| value < f32::INFINITY);
        value.ok_or_else(|| self.bad_cell_error(row, column))
    }

    fn bad_cell_error(&self, row: &Row, column: usize) -> Error {
        let cell = excerpt(row.cell(column));
        error!(Input, "error-cell", file = self.file, line = row.line, column = column + 1, cell = cell)
    }

    /// Notes that these rows, such as titles, were left out, and so were the comments other than the `header`.
    fn note_rows_left_out(&mut self, table: &Table, rows: &[&Row], header: Option<&Row>) {
        let comments = table.comments.iter().filter(|comment| header.is_none_or(|header| header.line != comment.line));
        let mut rows: Vec<&Row> = rows.iter().chain(comments).copied().collect();
        rows.sort_unstable_by_key(|row| row.line);
        match rows[..] {
            [] => {}
            [first, ..] if rows.len() > 3 => {
                let lines = join_names(rows.iter().map(|row| row.line.to_string()));
                self.note(t!("note-lines-left-out", lines = lines, text = excerpt(&first.text())));
            }
            _ => self.note_left_out(rows.iter().map(|row| t!("line-quoted", line = row.line, text = row.text()))),
        }
    }
}
