//! Reads Matrix Market, as SciPy's `mmwrite` and the SuiteSparse collection write it. Its indices count from 1.

use super::arrays::{ArrayBundle, ArrayValues, NamedArray, max_dense_cells};
use super::graph_builder::GraphBuilder;
use super::lines::lines;
use super::{Content, FileReader, MAX_GRAPH_TEXT_BYTES};
use crate::base::error::Result;
use crate::base::strings::excerpt;
use crate::data::analysis::anomalies::SUM_TOLERANCE;
use crate::data::analysis::given::MAX_NUMBERS;
use crate::data::graph::{GivenGraph, check_size};
use crate::data::reading::DataKind;
use crate::{ensure, error};

struct SparseEntry {
    row: usize,
    column: usize,
    /// A `pattern` file has no values.
    value: Option<f32>,
}

struct SparseMatrix {
    rows: usize,
    columns: usize,
    entries: Vec<SparseEntry>,
    /// If only the lower triangle is listed, the sign that its entries get in the upper one.
    mirror: Option<f32>,
}

/// Whether a text begins with `%%MatrixMarket`.
pub fn has_banner(text: &str) -> bool {
    let name = text.strip_prefix('%').map(|rest| rest.trim_start_matches('%').trim_start());
    name.and_then(|name| name.get(..12)).is_some_and(|name| name.eq_ignore_ascii_case("matrixmarket"))
}

impl SparseMatrix {
    /// All entries, including those that a symmetric matrix leaves unlisted.
    fn cells(&self) -> impl Iterator<Item = SparseEntry> {
        self.entries.iter().flat_map(|&SparseEntry { row, column, value }| {
            let mirrored = match self.mirror {
                Some(sign) if row != column => {
                    Some(SparseEntry { row: column, column: row, value: value.map(|value| sign * value) })
                }
                _ => None,
            };
            [SparseEntry { row, column, value }].into_iter().chain(mirrored)
        })
    }

    fn rows_sum_to_one(&self) -> bool {
        // Some row must then be empty. Checking first keeps a false size from filling the memory.
        if self.rows > 2 * self.entries.len() {
            return false;
        }
        let mut sums = vec![0.0; self.rows];
        for entry in self.cells() {
            sums[entry.row] += entry.value.unwrap_or(0.0);
        }
        sums.iter().all(|sum: &f32| (sum - 1.0).abs() < SUM_TOLERANCE)
    }
}

impl FileReader<'_> {
    fn parse_sparse(&self, text: &str) -> Result<SparseMatrix> {
        let lines = (1..).zip(lines(text).map(str::trim));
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
        // The size line has the rows and the columns, and in a sparse file the number of entries.
        let sizes = match sizes.as_deref() {
            Some(&[rows @ 1..=u32::MAX, columns @ 1..=u32::MAX]) if is_dense => [rows, columns, 0],
            Some(&[rows, columns, entry_count]) if !is_dense => [rows, columns, entry_count],
            _ => return Err(bad_line(line, size)),
        };
        let [rows, columns, entry_count] = sizes.map(|size| size as usize);
        if mirror.is_some() && rows != columns {
            return Err(bad_line(line, size));
        }
        // A dense file lists its values column by column. A skew-symmetric one leaves out the diagonal.
        let first_row = |column: usize| mirror.map_or(0, |sign| column + usize::from(sign < 0.0));
        let mut dense_cells = (0..columns).flat_map(|column| (first_row(column)..rows).map(move |row| [row, column]));
        let mut entries = Vec::new();
        for (line, text) in lines {
            let mut words = text.split_whitespace();
            let mut index = |size: usize| words.next()?.parse::<usize>().ok()?.checked_sub(1).filter(|&at| at < size);
            let cell = if is_dense { dense_cells.next() } else { index(rows).zip(index(columns)).map(Into::into) };
            let value = words.next().map(str::parse::<f32>).transpose();
            match (cell, value) {
                (Some([row, column]), Ok(value)) if is_dense || entries.len() < entry_count => {
                    entries.push(SparseEntry { row, column, value });
                }
                _ => return Err(bad_line(line, text)),
            }
        }
        let is_complete = if is_dense { dense_cells.next().is_none() } else { entries.len() == entry_count };
        ensure!(is_complete, Input, "error-cut-off", file = self.file);
        entries.retain(|entry| !is_dense || entry.value != Some(0.0));
        Ok(SparseMatrix { rows, columns, entries, mirror })
    }

    pub(super) fn read_matrix_market(&mut self, text: &str) -> Result<Content> {
        self.check_limit(text.len(), MAX_GRAPH_TEXT_BYTES)?;
        let sparse = self.parse_sparse(text)?;
        let likelier = if sparse.rows_sum_to_one() { DataKind::Map } else { DataKind::Graph };
        if sparse.rows == sparse.columns && self.choose_form(likelier) == DataKind::Graph {
            return self.sparse_graph(&sparse).map(Content::Graph);
        }
        let max_cells = MAX_NUMBERS.min(max_dense_cells(sparse.entries.len()));
        let cells = sparse.rows.checked_mul(sparse.columns).filter(|&cells| cells <= max_cells);
        let cells = cells.ok_or_else(|| error!(Limit, "error-header-claims", file = self.file, most = max_cells))?;
        let mut numbers = vec![0.0; cells];
        // The format adds up entries that repeat.
        for entry in sparse.cells() {
            numbers[entry.row * sparse.columns + entry.column] += entry.value.unwrap_or(1.0);
        }
        let matrix = NamedArray::new("", vec![sparse.rows, sparse.columns], ArrayValues::Numbers(numbers));
        self.read_maps(&ArrayBundle::from_array(matrix)).map(Content::Maps)
    }

    /// The graph of a square matrix, whose edges run from row to column.
    fn sparse_graph(&mut self, sparse: &SparseMatrix) -> Result<GivenGraph> {
        check_size(sparse.rows, 0)?;
        let name = |index: usize| (index + 1).to_string();
        let is_symmetric = sparse.mirror == Some(1.0);
        let mut builder = GraphBuilder::default();
        builder.directed = is_symmetric.then_some(false);
        for node in 0..sparse.rows {
            builder.add_node(&name(node), None)?;
        }
        let mut add =
            |entry: &SparseEntry| builder.add_edge(&name(entry.row), &name(entry.column), entry.value.as_slice());
        if is_symmetric {
            sparse.entries.iter().try_for_each(add)?;
        } else {
            sparse.cells().try_for_each(|entry| add(&entry))?;
            builder.infer_direction();
        }
        Ok(self.finish_graph(builder))
    }
}
