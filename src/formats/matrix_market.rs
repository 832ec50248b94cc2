//! Matrix Market, as SciPy's `mmwrite` and the SuiteSparse collection have it. Rows and columns count from 1.

use super::arrays::{Array, Bundle, Values};
use super::links::Links;
use super::{Content, MAX_GRAPH_TEXT_BYTES, Reader};
use crate::base::error::Result;
use crate::base::strings::excerpt;
use crate::data::analysis::given::MAX_NUMBERS;
use crate::data::graph::{GivenGraph, check_size};
use crate::data::reading::DataKind;
use crate::{ensure, error};

/// A matrix of more cells than this is read as a map only if a fair share of them is listed.
const MOST_CELLS_UNLISTED: usize = 1 << 24;

struct Entry {
    row: usize,
    column: usize,
    /// `None` in a `pattern` file.
    value: Option<f32>,
}

struct Sparse {
    rows: usize,
    columns: usize,
    entries: Vec<Entry>,
    /// If only the lower triangle is listed, what its mirror image is multiplied by.
    mirror: Option<f32>,
}

pub fn has_banner(text: &str) -> bool {
    let name = text.strip_prefix('%').map(|rest| rest.trim_start_matches('%').trim_start());
    name.and_then(|name| name.get(..12)).is_some_and(|name| name.eq_ignore_ascii_case("matrixmarket"))
}

impl Sparse {
    /// With the mirror image.
    fn cells(&self) -> impl Iterator<Item = Entry> {
        self.entries.iter().flat_map(|&Entry { row, column, value }| {
            let mirrored = self.mirror.filter(|_| row != column).map(|sign| Entry {
                row: column,
                column: row,
                value: value.map(|value| sign * value),
            });
            [Entry { row, column, value }].into_iter().chain(mirrored)
        })
    }

    fn rows_sum_to_one(&self) -> bool {
        if self.rows > 2 * self.entries.len() {
            return false;
        }
        let mut sums = vec![0.0; self.rows];
        self.cells().for_each(|entry| sums[entry.row] += entry.value.unwrap_or(0.0));
        sums.iter().all(|sum: &f32| (sum - 1.0).abs() < 0.01)
    }
}

impl Reader<'_> {
    fn sparse(&self, text: &str) -> Result<Sparse> {
        let lines = (1..).zip(text.lines().flat_map(|line| line.split('\r')).map(str::trim));
        let mut lines = lines.filter(|(_, line): &(usize, &str)| !line.is_empty());
        let banner = lines.next().map(|(_, banner)| banner.to_lowercase()).unwrap_or_default();
        let says = |word: &str| banner.split_whitespace().any(|own| own == word);
        ensure!(!says("complex"), Unsupported, "error-array-type", file = self.file, format = "complex");
        let mirror = if says("skew-symmetric") { Some(-1.0) } else { says("symmetric").then_some(1.0) };
        let is_dense = says("array");

        let mut lines = lines.filter(|(_, line)| !line.starts_with('%'));
        let bad_line = |line: usize, text: &str| {
            error!(Input, "error-matrix-market-line", file = self.file, line = line, text = excerpt(text))
        };
        let (line, size) = lines.next().ok_or_else(|| error!(Input, "error-cut-off", file = self.file))?;
        let sizes: Option<Vec<u32>> = size.split_whitespace().map(|size| size.parse().ok()).collect();
        let (rows, columns, listed) = match sizes.as_deref() {
            Some(&[rows @ 1..=u32::MAX, columns @ 1..=u32::MAX]) if is_dense => (rows as usize, columns as usize, 0),
            Some(&[rows, columns, listed]) if !is_dense => (rows as usize, columns as usize, listed as usize),
            _ => return Err(bad_line(line, size)),
        };
        if mirror.is_some() && rows != columns {
            return Err(bad_line(line, size));
        }
        // A dense file lists its values column by column. A skew-symmetric one leaves out the diagonal.
        let first_row = |column: usize| mirror.map_or(0, |sign| column + usize::from(sign < 0.0));
        let mut places = (0..columns).flat_map(|column| (first_row(column)..rows).map(move |row| [row, column]));
        let mut entries = Vec::new();
        for (line, text) in lines {
            let mut words = text.split_whitespace();
            let mut index = |size: usize| words.next()?.parse::<usize>().ok()?.checked_sub(1).filter(|&at| at < size);
            let place = if is_dense { places.next() } else { index(rows).zip(index(columns)).map(Into::into) };
            let value = words.next().map(str::parse::<f32>).transpose();
            match (place, value) {
                (Some([row, column]), Ok(value)) if is_dense || entries.len() < listed => {
                    entries.push(Entry { row, column, value });
                }
                _ => return Err(bad_line(line, text)),
            }
        }
        let is_whole = if is_dense { places.next().is_none() } else { entries.len() == listed };
        ensure!(is_whole, Input, "error-cut-off", file = self.file);
        entries.retain(|entry| !is_dense || entry.value != Some(0.0));
        Ok(Sparse { rows, columns, entries, mirror })
    }

    pub(super) fn matrix_market(&mut self, text: &str) -> Result<Content> {
        self.limit(text.len(), MAX_GRAPH_TEXT_BYTES)?;
        let sparse = self.sparse(text)?;
        let likelier = if sparse.rows_sum_to_one() { DataKind::Map } else { DataKind::Graph };
        if sparse.rows == sparse.columns && self.settle(likelier) == DataKind::Graph {
            return self.sparse_graph(&sparse).map(Content::Graph);
        }
        let most = MAX_NUMBERS.min(MOST_CELLS_UNLISTED.max(100 * sparse.entries.len()));
        let cells = sparse.rows.checked_mul(sparse.columns).filter(|&cells| cells <= most);
        let cells = cells.ok_or_else(|| error!(Limit, "error-header-claims", file = self.file, most = most))?;
        let mut numbers = vec![0.0; cells];
        // The format adds up entries that repeat.
        sparse
            .cells()
            .for_each(|entry| numbers[entry.row * sparse.columns + entry.column] += entry.value.unwrap_or(1.0));
        let matrix = Array::new("", vec![sparse.rows, sparse.columns], Values::Numbers(numbers));
        self.maps_in(&Bundle::of(matrix)).map(Content::Maps)
    }

    /// Edges run from row to column.
    fn sparse_graph(&mut self, sparse: &Sparse) -> Result<GivenGraph> {
        check_size(sparse.rows, 0)?;
        let name = |index: usize| (index + 1).to_string();
        let is_symmetric = sparse.mirror == Some(1.0);
        let mut links = Links::default();
        links.directed = is_symmetric.then_some(false);
        for node in 0..sparse.rows {
            links.node(&name(node), None)?;
        }
        let mut add = |entry: &Entry| links.edge(&name(entry.row), &name(entry.column), entry.value.as_slice());
        if is_symmetric {
            sparse.entries.iter().try_for_each(add)?;
        } else {
            sparse.cells().try_for_each(|entry| add(&entry))?;
            links.infer_direction();
        }
        Ok(self.finish_graph(links))
    }
}
