//! Tables: CSV, TSV and plain text. Each is a matrix, or a list with an edge or a map's cell on each row.

mod columns;
mod comments;
mod edge_list;
mod heads;
mod layout;
mod list;
mod long_form;
mod matrix;
mod matrix_rows;
mod positions;
mod rows;

pub use self::columns::names_ends;
use self::comments::{Sorted, is_rule, uncommented};
use self::layout::Layout;
use self::rows::{Row, SEPARATORS, guess_separator, rows};
use super::choices::{alternative, listed};
use super::{Content, Reader};
use crate::base::error::{Code, Result};
use crate::base::strings::excerpt;
use crate::data::reading::{DataKind, Switch};
use crate::{ensure, t};

const MAX_ROWS: usize = 500_000;

struct Table<'a> {
    /// Without comments and empty rows.
    rows: Vec<&'a Row>,
    comments: Vec<&'a Row>,
    /// The comment just above the first row, less its mark. It may be a header.
    comment_above: Option<Row>,
    /// The lines that hold only empty cells.
    empty_lines: Vec<usize>,
    separator: u8,
}

impl Reader<'_> {
    pub(super) fn table(&mut self, text: &str) -> Result<Content> {
        // Excel may name the separator on a line of its own.
        let named = text.strip_prefix("sep=").and_then(|rest| rest.bytes().next()).filter(u8::is_ascii);
        let guess = guess_separator(text);
        let is_offered = guess.is_doubtful || self.options.asked(Switch::Separator).is_some();
        let separator = match named {
            Some(named) => named,
            None if is_offered => self.choose_separator(guess.separator)?,
            None => guess.separator,
        };
        let content = self.parted_table(rows(text, separator).skip(usize::from(named.is_some())), separator);
        let is_misparted = content.as_ref().is_err_and(|error| error.code == Code::Input);
        if is_misparted && named.is_none() {
            self.choose_separator(guess.separator)?;
        }
        content
    }

    /// Whether the first of these rows is the header of a list. In a matrix, "from" and "to" are only tokens.
    pub(super) fn is_list_of_cells(rows: impl Iterator<Item = Vec<String>>) -> bool {
        let rows: Vec<Row> = rows.map(|cells| Row { line: 0, cells: cells.into(), is_spaced: false }).collect();
        columns::known_header(&rows.iter().collect::<Vec<_>>()) == Some(0)
    }

    /// A table that JSON holds. Its first row counts as this line.
    pub(super) fn table_of_cells(
        &mut self,
        first_line: usize,
        rows: impl Iterator<Item = Vec<String>>,
    ) -> Result<Content> {
        let rows = (first_line..).zip(rows).map(|(line, cells)| Row { line, cells: cells.into(), is_spaced: false });
        let rows = self.collected(rows)?;
        let rows = rows.iter().filter(|row| row.filled() > 0).collect();
        self.content_of(&Table {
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

    /// Whether the table is a list.
    pub(super) fn choose_layout(&mut self, is_list: bool) -> Result<bool> {
        let options = vec![alternative("matrix", t!("layout-matrix")), alternative("list", t!("layout-list"))];
        Ok(self.choose(Switch::Layout, options, usize::from(is_list))? == 1)
    }

    fn collected(&self, rows: impl Iterator<Item = Row>) -> Result<Vec<Row>> {
        let rows: Vec<Row> = rows.take(MAX_ROWS + 1).collect();
        ensure!(rows.len() <= MAX_ROWS, Limit, "error-too-many-rows", file = self.file, most = MAX_ROWS);
        Ok(rows)
    }

    fn parted_table(&mut self, rows: impl Iterator<Item = Row>, separator: u8) -> Result<Content> {
        let mut rows = self.collected(rows)?;
        let empty_lines = rows.iter().filter(|row| row.filled() == 0).map(|row| row.line).collect();
        rows.retain(|row| row.filled() > 0 && !is_rule(row));
        let Sorted { mut data, mut comments, doubtful } = comments::sort(&rows);
        let is_offered = !doubtful.is_empty() || self.options.asked(Switch::Comments).is_some();
        if is_offered && !self.choose_flag(Switch::Comments, [t!("comments-data"), t!("comments-left-out")], true)? {
            let is_data = |row: &&Row| doubtful.binary_search_by_key(&row.line, |row| row.line).is_ok();
            comments.retain(|row| !is_data(row));
            data.extend(&doubtful);
            data.sort_unstable_by_key(|row| row.line);
        }
        let first_line = data.first().map_or(0, |row| row.line);
        let comment_above =
            comments.iter().rfind(|comment| comment.line < first_line).map(|comment| uncommented(comment));
        self.content_of(&Table { rows: data, comments, comment_above, empty_lines, separator })
    }

    fn content_of(&mut self, table: &Table) -> Result<Content> {
        ensure!(!table.rows.is_empty(), Input, "error-no-rows", file = self.file);
        let layout = layout::guess(table);
        let is_list = match (layout, self.options.form) {
            (Layout::NumberedList, Some(DataKind::Map)) => {
                matches!(self.clone().list_content(table), Ok(Content::Maps(_)))
            }
            (Layout::NarrowMatrix, form) => form == Some(DataKind::Graph),
            _ => layout != Layout::Matrix,
        };
        let could_be_either = matches!(layout, Layout::NumberedList | Layout::NarrowMatrix);
        if self.choose_layout(is_list)? {
            self.reading.other = could_be_either.then_some(DataKind::Map);
            self.list_content(table)
        } else {
            self.reading.other = could_be_either.then_some(DataKind::Graph);
            let matrix = self.matrix(table)?;
            self.bundle(matrix)
        }
    }

    /// Names these rows, such as titles, and all the table's comments but one that was taken as the `header`.
    fn note_rows_left_out(&mut self, table: &Table, rows: &[&Row], header: Option<&Row>) {
        let comments = table.comments.iter().filter(|comment| header.is_none_or(|header| header.line != comment.line));
        let mut rows: Vec<&Row> = rows.iter().chain(comments).copied().collect();
        rows.sort_unstable_by_key(|row| row.line);
        match rows[..] {
            [] => {}
            [first, ..] if rows.len() > 3 => {
                let lines = listed(rows.iter().map(|row| row.line.to_string()));
                self.note(t!("note-lines-left-out", lines = lines, text = excerpt(&first.text())));
            }
            _ => self.note_left_out(rows.iter().map(|row| t!("line-quoted", line = row.line, text = row.text()))),
        }
    }
}
