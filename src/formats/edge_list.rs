//! A table with an edge on each row: networkx's, SNAP's, Gephi's or a spreadsheet's.

use super::Reader;
use super::arrays::{plain, preferred};
use super::links::{Links, WEIGHT_NAMES};
use super::table::{Row, commonest, number};
use crate::error::Result;
use crate::graph::GivenGraph;
use crate::strings::excerpt;
use crate::{ensure, error, t};

const SOURCES: [&str; 9] = ["source", "from", "src", "node1", "fromnodeid", "sourceid", "sourcenode", "u", "query"];
const TARGETS: [&str; 9] = ["target", "to", "dst", "node2", "tonodeid", "targetid", "targetnode", "v", "key"];
/// A larger fraction beneath a header is the name of a node.
const LARGEST_SCORE: f32 = 100.0;

pub enum Likelihood {
    Certain,
    /// Its cells are numbers, so it could be a narrow matrix.
    Likely,
    /// It is a narrow matrix, unless its nodes have names such as `1706.03762`.
    Possible,
    Unlikely,
}

fn fraction(cell: &str) -> Option<f32> {
    number(cell).filter(|number| number.is_finite() && number.fract() != 0.0)
}

fn column(header: &Row, names: &[&str]) -> Option<usize> {
    preferred(names, header.cells.iter().zip(0..))
}

/// The row that names a source and a target column. A matrix's header starts with an empty corner instead.
fn header(rows: &[&Row]) -> Option<(usize, [usize; 2])> {
    rows.iter().take(20).enumerate().find_map(|(place, row)| {
        let pair = SOURCES
            .iter()
            .zip(TARGETS)
            .find_map(|(source, target)| Some([column(row, &[source])?, column(row, &[target])?]))?;
        // In a sentence, "from" and "to" are only words, and the cells beneath them are weights or scores.
        let is_weight = |cell: &str| fraction(cell).is_some_and(|number| number.abs() < LARGEST_SCORE);
        (!rows[place + 1..].iter().any(|row| pair.iter().any(|&end| is_weight(row.cell(end))))).then_some((place, pair))
    })
}

pub fn likelihood(rows: &[&Row]) -> Likelihood {
    let usual = commonest(rows.iter().map(|row| row.width()));
    let body = || rows.iter().filter(|row| row.width() == usual);
    let has_corner = body().next().is_some_and(|row| row.cell(0).trim().is_empty());
    let sums_to_one = |row: &&Row| row.cells.iter().filter_map(number).sum::<f32>() == 1.0;
    match usual {
        _ if header(rows).is_some()
            || rows.iter().any(|row| row.width() == 2 && row.cell(2).trim().starts_with('{')) =>
        {
            Likelihood::Certain
        }
        2 | 3 if has_corner || body().all(sums_to_one) => Likelihood::Unlikely,
        // A square one is read as a graph by its cells, and not by its rows.
        2 | 3 if body().any(|row| fraction(row.cell(1)).is_some()) => {
            if rows.len() > usual + 1 {
                Likelihood::Possible
            } else {
                Likelihood::Unlikely
            }
        }
        2 | 3 if body().skip(1).any(|row| number(row.cell(1)).is_none()) => Likelihood::Certain,
        2 | 3 => Likelihood::Likely,
        _ => Likelihood::Unlikely,
    }
}

/// A number that has passed through an array of floats is written `3.0` or `3e+00`.
fn node_id(cell: &str) -> String {
    let whole = cell.parse::<f64>().ok().filter(|number| number.fract() == 0.0 && cell.contains(['.', '+']));
    whole.map_or_else(|| cell.to_owned(), |number| number.to_string())
}

/// From `{'weight': 4}`.
fn weight_in_attributes(row: &Row) -> Option<f32> {
    let attributes = row.cells.iter().skip(row.width()).collect::<Vec<_>>().join(" ");
    let (_, after) = attributes.split_once("'weight':").or(attributes.split_once("\"weight\":"))?;
    number(after.split([',', '}']).next()?.split_whitespace().next()?)
}

impl Reader<'_> {
    pub(super) fn edge_list(&mut self, rows: &[&Row], comments: &[&Row]) -> Result<GivenGraph> {
        let (header, usual) = (header(rows), commonest(rows.iter().map(|row| row.width())));
        let titles = header.map_or_else(
            || rows.iter().take_while(|row| row.width() != usual && !(2..=3).contains(&row.width())).count(),
            |(place, _)| place,
        );
        self.note_titles(&rows[..titles]);
        let (ends, weight, kind) = match header {
            Some((place, ends)) => {
                (ends, column(rows[place], &WEIGHT_NAMES), column(rows[place], &["type", "direction"]))
            }
            None => ([0, 1], Some(2), None),
        };
        let mut rows = &rows[titles + usize::from(header.is_some())..];
        // Above numbered nodes, or above weights, a row of words is a header in names that are not known here.
        let is_numeric = |row: &Row, column: usize| number(row.cell(column)).is_some();
        if let [first, rest @ ..] = rows
            && header.is_none()
            && !rest.is_empty()
            && (0..first.width())
                .any(|column| !is_numeric(first, column) && rest.iter().all(|row| is_numeric(row, column)))
            && (0..first.width()).all(|column| !is_numeric(first, column))
        {
            self.note_titles(&[first]);
            rows = rest;
        }

        let says = |word: &str| match &*plain(word) {
            "directed" => Some(true),
            "undirected" => Some(false),
            _ => None,
        };
        let by_row = |row: &Row| says(row.cell(kind?));
        let (mut links, mut unweighted) = (Links::default(), 0_usize);
        let in_comments =
            comments.iter().flat_map(|row| row.cells.iter().flat_map(str::split_whitespace)).find_map(says);
        links.directed = rows.iter().map(|row| by_row(row)).max().flatten().or(in_comments);
        self.check_numbered(rows, ends)?;
        for row in rows {
            let ([source, target], line) = (ends.map(|end| row.cell(end).trim()), row.line);
            let fits = !source.is_empty() && !target.is_empty() && (header.is_some() || row.width() <= 3);
            ensure!(fits, Input, "error-edge-row", file = self.file, line = line);
            let weight = match weight
                .filter(|&column| column < row.width())
                .map(|column| row.cell(column).trim())
                .filter(|cell| !cell.is_empty())
            {
                Some(cell) => Some(number(cell).ok_or_else(|| {
                    error!(Input, "error-edge-weight", file = self.file, line = line, cell = excerpt(cell))
                })?),
                None => weight_in_attributes(row),
            };
            let add = if by_row(row) == Some(false) { Links::mutual_edge } else { Links::edge };
            add(&mut links, &node_id(source), &node_id(target), weight.into_iter().collect())?;
            unweighted += usize::from(weight.is_none());
        }
        if (1..rows.len()).contains(&unweighted) {
            self.note(t!("note-unweighted", count = unweighted));
        }
        Ok(links.finish())
    }

    /// Among numbered nodes, NaN is a missing one, and not a name.
    fn check_numbered(&self, rows: &[&Row], ends: [usize; 2]) -> Result<()> {
        let cells = || rows.iter().flat_map(|row| ends.map(|end| (row.line, end + 1, row.cell(end))));
        let is_numbered = cells().all(|(.., cell)| number(cell).is_some());
        let is_missing = |cell: &str| is_numbered && !cell.contains(|letter: char| letter.is_ascii_digit());
        cells().find(|(.., cell)| is_missing(cell)).map_or(Ok(()), |(line, column, cell)| {
            Err(error!(Input, "error-cell", file = self.file, line = line, column = column, cell = excerpt(cell)))
        })
    }

    pub(super) fn note_titles(&mut self, rows: &[&Row]) {
        if let Some(first) = rows.first() {
            let text = first.cells.iter().take(first.filled()).collect::<Vec<_>>().join(" ");
            self.note(t!("note-titles", count = rows.len(), text = excerpt(&text)));
        }
    }
}
