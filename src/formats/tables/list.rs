//! Reads a table with a record on each row: describes its columns, and chooses the source and the target.

use std::collections::HashSet;

use super::Table;
use super::columns::{ColumnRoles, find_name_columns};
use super::list_rows::ListRows;
use super::rows::{Row, counts_up, most_common};
use crate::base::error::Result;
use crate::base::strings::excerpt;
use crate::data::reading::Switch;
use crate::formats::arrays::normalise;
use crate::formats::choices::alternative;
use crate::formats::edge_records::{EdgeField, WEIGHT_NAMES};
use crate::formats::{Content, FileReader};
use crate::{ensure, t};

/// A list has few columns. The limit keeps a wide matrix from taking long when it is asked for as a list.
const MAX_COLUMNS: usize = 1_000;

/// A table with an edge, or a cell of an attention map, on each row.
pub struct ListTable<'a> {
    pub table: &'a Table<'a>,
    /// The records, without titles, footnotes and the header.
    pub rows: Vec<&'a Row>,
    pub columns: Vec<EdgeField>,
    pub has_header: bool,
    pub roles: ColumnRoles,
    /// The columns of the source and of the target.
    pub ends: [usize; 2],
}

impl ListTable<'_> {
    /// The columns that could be the weight: all but the source, the target and the `taken` ones.
    pub fn other_columns(&self, taken: &[Option<usize>]) -> Vec<EdgeField> {
        let is_free =
            |field: &&EdgeField| !taken.contains(&field.column) && !self.ends.map(Some).contains(&field.column);
        self.columns.iter().filter(is_free).cloned().collect()
    }
}

/// Guesses the columns of the source and the target, where no header names them.
fn likely_ends(rows: &[&Row], roles: &ColumnRoles, columns: &[EdgeField]) -> [usize; 2] {
    if let Some(source) = find_name_columns(rows) {
        // In `subject, relation, object`, the column that shares its names with the first is the third.
        let sources: HashSet<&str> = rows.iter().map(|row| row.cell(source)).collect();
        let shares_names = |column: usize| rows.iter().any(|row| sources.contains(row.cell(column)));
        let skips_one = !shares_names(source + 1) && shares_names(source + 2) && rows[0].is_word(source + 2);
        return [source, source + 1 + usize::from(skips_one)];
    }
    let could_be_end = |&column: &usize| {
        let field = &columns[column];
        (!field.has_fractions || field.word_count > 0) && !WEIGHT_NAMES.contains(&&*normalise(&field.name))
    };
    let has_index_column = match &*normalise(&columns[0].name) {
        "index" | "unnamed0" => true,
        // With only three columns, as in `id, friend, count`, the id is the source.
        "id" | "edgeid" => columns.len() > 3,
        _ => false,
    };
    let has_other_role =
        |column: usize| (has_index_column && column == 0) || [roles.layer, roles.head].contains(&Some(column));
    let possible: Vec<usize> = (0..columns.len()).filter(could_be_end).collect();
    let likely: Vec<usize> = possible.iter().copied().filter(|&column| !has_other_role(column)).collect();
    likely.first_chunk().or(possible.first_chunk()).copied().unwrap_or([0, 1])
}

/// Recognises the columns `[layer,] head, query, key, weight`, which `numpy.savetxt` writes without names.
fn roles_without_header(rows: &[&Row], columns: &[EdgeField]) -> ColumnRoles {
    let weight = columns.len().saturating_sub(1);
    let is_numbered = columns[..weight].iter().all(|column| column.word_count == 0 && !column.has_fractions);
    let starts_at_zero = (0..weight).all(|column| rows[0].number(column) == Some(0.0));
    let repeats_first_two =
        rows.get(1).is_some_and(|second| second.number(0) == Some(0.0) && second.number(1) == Some(0.0));
    if !((3..=4).contains(&weight) && is_numbered && starts_at_zero && repeats_first_two) {
        return ColumnRoles::default();
    }
    ColumnRoles {
        ends: [vec![weight - 2], vec![weight - 1]],
        says_attention: true,
        layer: weight.checked_sub(4),
        head: Some(weight - 3),
        ..ColumnRoles::default()
    }
}

/// Describes each column. An option refers to a column by its name if that is unique, and otherwise by its number.
fn describe_columns(names: &[&str], rows: &[&Row]) -> Vec<EdgeField> {
    let describe = |(column, &name): (usize, &&str)| {
        let is_word = !name.is_empty() && name.parse::<f64>().is_err();
        let is_unique = name != "none" && names.iter().filter(|&&other| other == name).count() == 1;
        let option = if is_word && is_unique {
            alternative(name, excerpt(name))
        } else {
            alternative(column, t!("column-numbered", column = column + 1))
        };
        let mut field = EdgeField { option, column: Some(column), ..EdgeField::named(if is_word { name } else { "" }) };
        for row in rows.iter().filter(|row| column < row.width()) {
            field.observe(row.cell(column));
        }
        field
    };
    names.iter().enumerate().map(describe).collect()
}

/// A name for each column of the list. It is empty where the header gives none.
fn column_names<'a>(header: Option<&'a Row>, rows: &[&Row]) -> Vec<&'a str> {
    let usual_width = most_common(rows.iter().map(|row| row.width()));
    let Some(header) = header else {
        // There may be a third column although only some edges have a weight.
        let widest = rows.iter().map(|row| row.width()).max().unwrap_or(0);
        return vec![""; usual_width.max(widest.clamp(2, 3))];
    };
    let mut names: Vec<&str> = header.cells.iter().take(header.filled_len()).map(str::trim).collect();
    // R writes no cell at all above its column of row numbers.
    let is_one_short = !names.is_empty() && names.len() + 1 == usual_width;
    if is_one_short && counts_up(rows.iter().map(|row| row.number(0))) && rows.len() > 2 {
        names.insert(0, "");
    }
    let narrowest = rows.iter().map(|row| row.width()).min().unwrap_or(0);
    names.resize(names.len().max(narrowest).max(2), "");
    names
}

/// Whether a list without a header begins with row numbers, as pandas writes them.
fn begins_with_row_numbers(rows: &[&Row], columns: &[EdgeField]) -> bool {
    let has_ends_after = find_name_columns(rows) == Some(1)
        || (columns.len() > 3 && !rows[0].is_spaced && !columns[1].has_fractions && !columns[2].has_fractions);
    has_ends_after && counts_up(rows.iter().map(|row| row.number(0)))
}

impl FileReader<'_> {
    fn parse_list<'a>(&mut self, table: &'a Table) -> Result<ListTable<'a>> {
        let ListRows { header, records: rows } = self.find_list_rows(table)?;
        let names = column_names(header, &rows);
        let width = names.len();
        ensure!(width <= MAX_COLUMNS, Limit, "error-too-many-columns", file = self.file, most = MAX_COLUMNS);
        let mut columns = describe_columns(&names, &rows);
        let has_unnamed_index =
            if header.is_some() { names[0].is_empty() } else { begins_with_row_numbers(&rows, &columns) };
        if has_unnamed_index && width > 2 {
            "index".clone_into(&mut columns[0].name);
        }
        let roles = match header {
            Some(_) => ColumnRoles::from_header(names.into_iter()),
            None => roles_without_header(&rows, &columns),
        };

        let [likely_source, likely_target] =
            roles.source_and_target().unwrap_or_else(|| likely_ends(&rows, &roles, &columns));
        let numbers: Vec<usize> = (0..width).collect();
        let options = || columns.iter().map(|column| column.option.clone()).collect();
        let source = self.choose_column(Switch::Source, options(), &numbers, likely_source.min(width - 1))?;
        // Whoever makes the target's column the source means to reverse the edges.
        let likely_target = if source == likely_target { likely_source } else { likely_target };
        let target = self.choose_column(Switch::Target, options(), &numbers, likely_target.min(width - 1))?;
        ensure!(source != target, Input, "error-same-column");
        Ok(ListTable { table, rows, columns, has_header: header.is_some(), roles, ends: [source, target] })
    }

    pub(super) fn read_list(&mut self, table: &Table) -> Result<Content> {
        let list = self.parse_list(table)?;
        self.check_rows(&list)?;
        match self.read_long_form(&list)? {
            Some(maps) => Ok(Content::Maps(maps)),
            None => self.read_edge_list(&list).map(Content::Graph),
        }
    }
}
