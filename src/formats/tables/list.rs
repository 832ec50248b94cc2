//! A table with a record on each row: finds its header, and chooses its source, target and weight.

use std::collections::HashSet;

use super::Table;
use super::columns::{Roles, is_known_header, known_header};
use super::layout::columns_of_names;
use super::rows::{Row, commonest, counts_up};
use crate::base::error::Result;
use crate::base::strings::excerpt;
use crate::data::reading::Switch;
use crate::formats::arrays::plain;
use crate::formats::choices::alternative;
use crate::formats::edge_records::{Field, WEIGHT_NAMES};
use crate::formats::{Content, Reader};
use crate::{ensure, t};

/// A list has few columns. This keeps a matrix that was asked for as one from taking long.
const MAX_COLUMNS: usize = 1_000;
/// And as many footnotes.
const MOST_TITLES: usize = 20;

pub struct List<'a> {
    pub table: &'a Table<'a>,
    /// Without titles and the header.
    pub rows: Vec<&'a Row>,
    pub columns: Vec<Field>,
    pub has_header: bool,
    pub roles: Roles,
    /// The columns of the source and of the target.
    pub ends: [usize; 2],
}

impl List<'_> {
    /// The columns that could be the weight. `taken` are those that have another use.
    pub fn other_columns(&self, taken: &[Option<usize>]) -> Vec<Field> {
        let is_free = |field: &&Field| !taken.contains(&field.column) && !self.ends.map(Some).contains(&field.column);
        self.columns.iter().filter(is_free).cloned().collect()
    }
}

fn ends_recur(row: &Row, others: &[&Row]) -> [bool; 2] {
    [0, 1]
        .map(|end| others.iter().any(|other| [0, 1].iter().any(|&own| other.cell(own).trim() == row.cell(end).trim())))
}

/// Such as `gene1` and `gene2`, or `Protein A` and `Protein B`, above rows that are named in another way.
pub fn are_paired_names(row: &Row, start: usize, rest: &[&Row]) -> bool {
    let [first, second, third] = [0, 1, 2].map(|offset| plain(row.cell(start + offset)));
    let shared_stem = |[a, b]: [char; 2]| first.strip_suffix(a).filter(|&stem| Some(stem) == second.strip_suffix(b));
    let stem = [['1', '2'], ['a', 'b'], ['0', '1'], ['2', '1'], ['b', 'a']].into_iter().find_map(shared_stem);
    let is_used_again = |stem: &str| {
        third.strip_prefix(stem).is_some_and(|rest| rest.len() == 1)
            || rest.iter().any(|row| plain(row.cell(start)).starts_with(stem))
    };
    stem.is_some_and(|stem| stem.len() > 1 && !is_used_again(stem))
}

/// Such as `34 78`: how many nodes and edges follow.
fn is_size_line(row: &Row, rest: &[&Row]) -> bool {
    let last = row.width().saturating_sub(1);
    let nodes: HashSet<&str> = rest.iter().flat_map(|row| [row.cell(0).trim(), row.cell(1).trim()]).collect();
    let highest = nodes.iter().filter_map(|node| node.parse::<usize>().ok()).max().unwrap_or(0);
    let says = |column: usize, count: usize| row.number(column) == Some(count as f32);
    rest.len() > 3 && says(last, rest.len()) && [nodes.len(), highest, highest + 1].iter().any(|&count| says(0, count))
}

/// What a first row looks like whose names are not known.
#[derive(PartialEq)]
enum FirstRow {
    Header,
    /// It is numbers, and yet no edge.
    LikelyHeader,
    /// Its nodes come nowhere else.
    LikelyEdge,
    Edge,
}

fn judge_first_row(first: &Row, rest: &[&Row]) -> FirstRow {
    let width = first.width();
    if rest.is_empty() {
        return FirstRow::Edge;
    }
    let is_numeric = |column: usize| rest.iter().all(|row| !row.is_word(column)) && rest[0].number(column).is_some();
    let is_all_words = (0..width).all(|column| first.number(column).is_none());
    let recur = ends_recur(first, rest);
    if first.is_blank(0) || (is_all_words && (0..width).any(is_numeric)) {
        return FirstRow::Header;
    }
    if recur == [false; 2] && are_paired_names(first, 0, rest) {
        return FirstRow::Header;
    }
    // pandas names the columns 0, 1 and 2, and writes every float with a decimal point.
    let counts = first.cell(0).trim() == "0" && counts_up((0..width).map(|column| first.number(column)));
    let has_named_nodes = rest.iter().all(|row| row.is_word(0) || row.is_word(1));
    let has_float_weights = width > 2 && rest.iter().all(|row| row.cell(2).contains(['.', ',', 'e']));
    let is_edge_again = rest.iter().any(|row| row.cell(0).trim() == "0" && row.cell(1).trim() == "1");
    let is_written_by_pandas = !first.is_spaced && (is_edge_again || recur == [false; 2] && rest.len() > 3);
    if (counts && (has_named_nodes || has_float_weights || is_written_by_pandas)) || is_size_line(first, rest) {
        return FirstRow::LikelyHeader;
    }
    let is_alone = recur == [false; 2] && is_all_words;
    if is_alone || (counts && !first.is_spaced) { FirstRow::LikelyEdge } else { FirstRow::Edge }
}

/// The columns of the source and the target, where no header names them.
fn likely_ends(rows: &[&Row], roles: &Roles, columns: &[Field]) -> [usize; 2] {
    if let Some(source) = columns_of_names(rows) {
        // In `subject, relation, object`, the column that shares its names with the first is the third.
        let sources: HashSet<&str> = rows.iter().map(|row| row.cell(source)).collect();
        let shares_names = |column: usize| rows.iter().any(|row| sources.contains(row.cell(column)));
        let skips_one = !shares_names(source + 1) && shares_names(source + 2) && rows[0].is_word(source + 2);
        return [source, source + 1 + usize::from(skips_one)];
    }
    let could_be_end = |column: &usize| {
        let Field { name, has_fractions, words, .. } = &columns[*column];
        (!has_fractions || *words > 0) && !WEIGHT_NAMES.contains(&&*plain(name))
    };
    // `id, friend, count` has no column to spare for the rows' numbers.
    let is_index = match &*plain(&columns[0].name) {
        "index" | "unnamed0" => true,
        "id" | "edgeid" => columns.len() > 3,
        _ => false,
    };
    let is_spare = |column: usize| (is_index && column == 0) || [roles.layer, roles.head].contains(&Some(column));
    let possible: Vec<usize> = (0..columns.len()).filter(could_be_end).collect();
    let likely: Vec<usize> = possible.iter().copied().filter(|&column| !is_spare(column)).collect();
    likely.first_chunk().or(possible.first_chunk()).copied().unwrap_or([0, 1])
}

/// Rows of a layer, perhaps a head, a query, a key and a weight, as `numpy.savetxt` writes them without names.
fn roles_without_header(rows: &[&Row], columns: &[Field]) -> Roles {
    let weight = columns.len().saturating_sub(1);
    let is_numbered = columns[..weight].iter().all(|column| column.words == 0 && !column.has_fractions);
    let starts_at_zero = (0..weight).all(|column| rows[0].number(column) == Some(0.0));
    let repeats_first_two =
        rows.get(1).is_some_and(|second| second.number(0) == Some(0.0) && second.number(1) == Some(0.0));
    if !((3..=4).contains(&weight) && is_numbered && starts_at_zero && repeats_first_two) {
        return Roles::default();
    }
    Roles {
        ends: [vec![weight - 2], vec![weight - 1]],
        says_attention: true,
        layer: weight.checked_sub(4),
        head: Some(weight - 3),
        ..Roles::default()
    }
}

/// A column is asked for by its name, if that is its own, and otherwise by its number.
fn fields(names: &[&str], rows: &[&Row]) -> Vec<Field> {
    let field = |(column, &name): (usize, &&str)| {
        let is_word = !name.is_empty() && name.parse::<f64>().is_err();
        let is_unique = name != "none" && names.iter().filter(|&&other| other == name).count() == 1;
        let numbered = || t!("column-numbered", column = column + 1);
        let option =
            if is_word && is_unique { alternative(name, excerpt(name)) } else { alternative(column, numbered()) };
        let mut field = Field { option, column: Some(column), ..Field::named(if is_word { name } else { "" }) };
        rows.iter().filter(|row| column < row.width()).for_each(|row| field.observe(row.cell(column)));
        field
    };
    names.iter().enumerate().map(field).collect()
}

/// A list's rows, parted into its header and its records.
struct Parts<'a> {
    header: Option<&'a Row>,
    records: Vec<&'a Row>,
}

impl Reader<'_> {
    fn parts<'a>(&mut self, table: &'a Table) -> Result<Parts<'a>> {
        let rows = &table.rows[..];
        let usual = commonest(rows.iter().map(|row| row.width()));
        let known = known_header(rows);
        let is_title = |place: &usize| {
            let row = rows[*place];
            let is_edge_wide = (2..=3).contains(&row.width()) && row.number(0).is_some();
            row.width() != usual
                && !is_edge_wide
                && (row.width() < 2 || ends_recur(row, &rows[place + 1..]) == [false; 2])
        };
        let start =
            known.unwrap_or_else(|| (0..rows.len().min(MOST_TITLES)).take_while(is_title).count().min(rows.len() - 1));
        let first = rows[start];
        let rest = &rows[start + 1..];
        let commented =
            table.comment_above.as_ref().filter(|comment| known.is_none() && is_known_header(comment, rows));
        let judged =
            if known.or(commented.map(|_| 0)).is_some() { FirstRow::Header } else { judge_first_row(first, rest) };

        let is_likely = matches!(judged, FirstRow::Header | FirstRow::LikelyHeader);
        let has_header = self.choose_flag(Switch::Header, [t!("choice-none"), t!("header-first-row")], is_likely)?;
        let text = excerpt(&first.text());
        match judged {
            _ if self.options.asked(Switch::Header).is_some() => {}
            FirstRow::LikelyHeader => self.note(t!("note-numbers-as-header", text = text)),
            FirstRow::LikelyEdge => self.note(t!("note-first-row-as-edge", text = text)),
            FirstRow::Header | FirstRow::Edge => {}
        }
        let header = has_header.then(|| commented.unwrap_or(first));
        let records = if has_header && commented.is_none() { rest } else { &rows[start..] };
        let is_footnote = |place: &usize| {
            let row = records[*place];
            let has_one_cell = row.filled() == 1 || (row.is_blank(1) && plain(row.cell(0)).contains("total"));
            has_one_cell && row.is_word(0) && !ends_recur(row, &records[..*place])[0]
        };
        let footnotes = (1..records.len()).rev().take(MOST_TITLES).take_while(is_footnote).count();
        let (records, footnotes) = records.split_at(records.len() - footnotes);
        // Files that were joined end to end repeat their header.
        let is_header_again = |row: &&Row| header.is_some_and(|header| header.is_word(1) && header.cells == row.cells);
        let (repeats, records): (Vec<&Row>, Vec<&Row>) = records.iter().copied().partition(is_header_again);
        self.note_rows_left_out(table, &[&rows[..start], &repeats, footnotes].concat(), header);
        ensure!(!records.is_empty(), Input, "error-no-rows", file = self.file);
        Ok(Parts { header, records })
    }

    fn list<'a>(&mut self, table: &'a Table) -> Result<List<'a>> {
        let Parts { header, records: rows } = self.parts(table)?;
        let usual = commonest(rows.iter().map(|row| row.width()));
        let mut names: Vec<&str> =
            header.into_iter().flat_map(|header| header.cells.iter().take(header.filled()).map(str::trim)).collect();
        // R leaves the column of row numbers without a name.
        if !names.is_empty()
            && names.len() + 1 == usual
            && counts_up(rows.iter().map(|row| row.number(0)))
            && rows.len() > 2
        {
            names.insert(0, "");
        }
        // Only some edges may have a weight.
        let widest = rows.iter().map(|row| row.width()).max().unwrap_or(0);
        let narrowest = rows.iter().map(|row| row.width()).min().unwrap_or(0);
        let width = if header.is_some() { names.len().max(narrowest).max(2) } else { usual.max(widest.clamp(2, 3)) };
        ensure!(width <= MAX_COLUMNS, Limit, "error-too-many-columns", file = self.file, most = MAX_COLUMNS);
        names.resize(width, "");
        let mut columns = fields(&names, &rows);
        // pandas writes a frame's row numbers first, under no name.
        let is_unnamed_index = match header {
            Some(_) => names[0].is_empty(),
            None => {
                let has_ends_after = columns_of_names(&rows) == Some(1)
                    || (width > 3 && !rows[0].is_spaced && !columns[1].has_fractions && !columns[2].has_fractions);
                has_ends_after && counts_up(rows.iter().map(|row| row.number(0)))
            }
        };
        if is_unnamed_index && width > 2 {
            "index".clone_into(&mut columns[0].name);
        }
        let roles = if header.is_some() { Roles::of(names.into_iter()) } else { roles_without_header(&rows, &columns) };

        let likely = roles.source_and_target().unwrap_or_else(|| likely_ends(&rows, &roles, &columns));
        let numbers: Vec<usize> = (0..width).collect();
        let options = || columns.iter().map(|column| column.option.clone()).collect();
        let source = self.choose_column(Switch::Source, options(), &numbers, likely[0].min(width - 1))?;
        // Whoever makes the target's column the source means to turn the edges round.
        let likely_target = if source == likely[1] { likely[0] } else { likely[1] };
        let target = self.choose_column(Switch::Target, options(), &numbers, likely_target.min(width - 1))?;
        ensure!(source != target, Input, "error-same-column");
        Ok(List { table, rows, columns, has_header: header.is_some(), roles, ends: [source, target] })
    }

    pub(super) fn list_content(&mut self, table: &Table) -> Result<Content> {
        let list = self.list(table)?;
        self.check_rows(&list)?;
        match self.long_form(&list)? {
            Some(maps) => Ok(Content::Maps(maps)),
            None => self.edge_list(&list).map(Content::Graph),
        }
    }
}
