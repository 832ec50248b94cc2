//! Reads edges from arrays: PyTorch Geometric's `edge_index`, DGL's `src` and `dst`, or a SciPy sparse matrix.

use super::FileReader;
use super::arrays::{ArrayBundle, NamedArray, are_indices, normalise, stem};
use super::choices::alternative;
use crate::base::error::Result;
use crate::base::strings::excerpt;
use crate::data::graph::{MAX_LINKS, check_size};
use crate::data::reading::{DataKind, Switch};
use crate::{ensure, error};

/// Normalised names of the arrays of sources and of targets. The first `LIBRARY_NAME_COUNT` pairs are those of DGL,
/// Jraph and SciPy.
const END_NAMES: [[&str; 2]; 8] = [
    ["src", "dst"],
    ["senders", "receivers"],
    ["row", "col"],
    ["source", "target"],
    ["sources", "targets"],
    ["srcs", "dsts"],
    ["from", "to"],
    ["u", "v"],
];
const LIBRARY_NAME_COUNT: usize = 3;
/// Stems of arrays that describe the nodes, even where there happen to be as many nodes as edges.
pub const NODE_ARRAY_NAMES: [&str; 10] =
    ["x", "y", "features", "labels", "pos", "batch", "nodes", "names", "shape", "indptr"];
/// An array may repeat its edges, but one with many more than a graph may have is refused before they are read.
const MAX_LISTED_EDGES: usize = 10 * MAX_LINKS;
/// From this value on, float32 cannot tell every integer from the next.
const MIN_INEXACT_INTEGER: f32 = (1 << 24) as f32;

/// The edges that a file's arrays list.
pub struct EdgeArrays {
    /// The arrays' names, for a message.
    pub name: String,
    /// Each edge's source and target.
    pub ends: Vec<[String; 2]>,
    /// One more than the highest node's number, or `None` if the nodes have names.
    pub min_node_count: Option<usize>,
    /// The side of a sparse matrix.
    pub stated_node_count: Option<usize>,
    /// Whether an undirected edge would be listed both ways, as graph libraries do. A plain edge list need not.
    pub lists_both_ways: bool,
    /// The third column of an `[edges, 3]` array.
    pub inline_weights: Option<Vec<f32>>,
}

impl EdgeArrays {
    /// From the numbers of each edge's source and target.
    fn numbered(name: &str, ends: impl ExactSizeIterator<Item = [f32; 2]>) -> Result<Self> {
        if ends.len() > MAX_LISTED_EDGES {
            check_size(1, ends.len())?;
        }
        let ends: Vec<[usize; 2]> = ends.map(|ends| ends.map(|end| end as usize)).collect();
        let min_node_count = ends.as_flattened().iter().max().map_or(0, |last| last.saturating_add(1));
        let ends = ends.iter().map(|ends| ends.map(|end| end.to_string())).collect();
        Ok(Self {
            name: excerpt(name),
            ends,
            min_node_count: Some(min_node_count),
            stated_node_count: None,
            lists_both_ways: true,
            inline_weights: None,
        })
    }

    /// From an array of `[2, edges]`, `[edges, 2]`, or `[edges, 3]` with a weight.
    pub fn from_index(index: &NamedArray) -> Result<Self> {
        let name = if index.name.is_empty() { "edge_index" } else { &index.name };
        let cells = index.mark_used().numbers();
        let refusal = || error!(Input, "error-edge-index", shape = excerpt(&format!("{:?}", index.shape)));
        let is_row_per_edge = match index.shape[..] {
            _ if !index.is_numeric() => return Err(refusal()),
            // Two edges fill a square, and only the name tells which way they lie.
            [2, 2] => normalise(name) == "edges",
            [2, _] => false,
            [_, 2 | 3] => true,
            _ => return Err(refusal()),
        };
        let width = index.shape[1];
        let count = if is_row_per_edge { index.shape[0] } else { width };
        let ends = (0..count).map(|edge| {
            if is_row_per_edge {
                [cells[edge * width], cells[edge * width + 1]]
            } else {
                [cells[edge], cells[width + edge]]
            }
        });
        if !ends.clone().all(|ends| are_indices(&ends)) {
            return Err(refusal());
        }
        let has_weights = is_row_per_edge && width == 3;
        let inline_weights = has_weights.then(|| cells.iter().skip(2).step_by(3).copied().collect());
        Ok(Self { inline_weights, lists_both_ways: !has_weights, ..Self::numbered(name, ends)? })
    }

    /// From an array of sources and one of targets. Their numbers are node indices if the arrays have a graph
    /// library's names, or if other arrays describe the nodes. Otherwise a number such as 1001 is only a name.
    fn from_pair(sources: &NamedArray, targets: &NamedArray, bundle: &ArrayBundle) -> Result<Self> {
        let name = format!("{}, {}", sources.name, targets.name);
        if sources.shape[0] > MAX_LISTED_EDGES {
            check_size(1, sources.shape[0])?;
        }
        let lists_both_ways =
            END_NAMES[..LIBRARY_NAME_COUNT].iter().flatten().any(|&own| own == normalise(&sources.name));
        let describes_nodes =
            bundle.find(&NODE_ARRAY_NAMES).is_some() || bundle.find(&["numnodes", "nodenames"]).is_some();
        let is_inexact = sources.numbers().iter().chain(targets.numbers()).any(|&end| end >= MIN_INEXACT_INTEGER);
        let are_numbers =
            [sources, targets].iter().all(|ends| ends.mark_used().is_numeric() && are_indices(ends.numbers()));
        ensure!(!is_inexact, Limit, "error-large-ids", name = &name);
        if are_numbers && (lists_both_ways || describes_nodes) {
            let ends = sources.numbers().iter().zip(targets.numbers()).map(|(&source, &target)| [source, target]);
            return Ok(Self { lists_both_ways, ..Self::numbered(&name, ends)? });
        }
        let ends = sources.mark_used().texts().into_iter().zip(targets.mark_used().texts()).map(Into::into).collect();
        Ok(Self {
            name,
            ends,
            min_node_count: None,
            stated_node_count: None,
            lists_both_ways: false,
            inline_weights: None,
        })
    }

    /// From `scipy.sparse.save_npz` in CSR or CSC format. `indptr` says where each row's, or column's, `indices` begin.
    fn from_compressed(indptr: &NamedArray, indices: &NamedArray, is_by_column: bool) -> Result<Self> {
        let starts = indptr.mark_used().numbers();
        let is_valid = starts.is_sorted() && starts.first() == Some(&0.0) && are_indices(indices.mark_used().numbers());
        ensure!(is_valid, Input, "error-edge-index", shape = excerpt(&indices.name_and_shape()));
        let ends = indices.numbers().iter().enumerate().map(|(entry, &inner)| {
            let outer = (starts.partition_point(|&start| start <= entry as f32) - 1) as f32;
            if is_by_column { [inner, outer] } else { [outer, inner] }
        });
        Self::numbered(&indices.name, ends)
    }
}

impl FileReader<'_> {
    /// The file's edges, if the arrays' names say that it has some.
    pub(super) fn find_edge_arrays(&mut self, bundle: &ArrayBundle) -> Result<Option<EdgeArrays>> {
        let is_index = |array: &&NamedArray| stem(&array.name) == "edgeindex" || normalise(&array.name) == "edges";
        let indices: Vec<&NamedArray> = bundle.arrays.iter().filter(is_index).collect();
        if !indices.is_empty() {
            return self.choose_edge_index(&indices).map(Some);
        }
        let format = bundle.find(&["format"]).and_then(|format| format.texts().pop());
        if let Some(format @ ("bsr" | "dia")) = format.as_deref() {
            return Err(error!(Unsupported, "error-sparse-format", file = self.file, format = format.to_uppercase()));
        }
        let mut edges = match bundle.find(&["indptr"]).zip(bundle.find(&["indices"])) {
            Some((indptr, indices)) => EdgeArrays::from_compressed(indptr, indices, format.as_deref() == Some("csc"))?,
            None => match self.find_end_arrays(bundle)? {
                Some([sources, targets]) => EdgeArrays::from_pair(sources, targets, bundle)?,
                None => return Ok(None),
            },
        };
        // SciPy saves a sparse matrix's shape beside its format.
        if format.is_some()
            && let Some(&[rows, columns]) = bundle.find_and_mark(&["shape"]).map(NamedArray::numbers)
        {
            bundle.find_and_mark(&["format"]);
            bundle.find_and_mark(&["isarray"]);
            ensure!(rows == columns, Input, "error-sparse-shape", file = self.file);
            edges.stated_node_count = Some(rows as usize);
        }
        Ok(Some(edges))
    }

    /// Each GAT layer returns an `edge_index`. They are usually the same, and otherwise one is chosen.
    fn choose_edge_index(&mut self, indices: &[&NamedArray]) -> Result<EdgeArrays> {
        let is_alike = |a: &NamedArray, b: &NamedArray| a.shape == b.shape && a.numbers() == b.numbers();
        let mut taken = 0;
        if indices.iter().any(|index| !is_alike(index, indices[0])) {
            // GATConv adds self-loops, so its weights belong to the longest.
            let longest = (0..indices.len()).rev().max_by_key(|&place| indices[place].numbers().len());
            let options = indices.iter().map(|index| alternative(&index.name, excerpt(&index.name_and_shape())));
            taken = self.choose(Switch::Array, options.collect(), longest.unwrap_or(0))?;
        }
        for index in indices.iter().filter(|index| is_alike(index, indices[taken])) {
            index.mark_used();
        }
        EdgeArrays::from_index(indices[taken])
    }

    /// The arrays of sources and of targets: two lists of one length. Beside an attention map, lists with such names
    /// are the tokens of a translation, and not edges.
    fn find_end_arrays<'a>(&mut self, bundle: &'a ArrayBundle) -> Result<Option<[&'a NamedArray; 2]>> {
        let list = |name: &str| bundle.find(&[name]).filter(|array| array.shape.len() == 1);
        let mut pairs = END_NAMES.iter().filter_map(|&[source, target]| list(source).zip(list(target)));
        let Some((sources, targets)) = pairs.find(|(a, b)| a.shape == b.shape) else { return Ok(None) };
        let count = sources.shape[0];
        let says_tokens = !sources.is_numeric() || self.options.data_kind == Some(DataKind::Map);
        let is_map = |array: &NamedArray| {
            array.is_numeric()
                && array.shape.ends_with(&[count, count])
                && (says_tokens || stem(&array.name).contains("att"))
        };
        if bundle.arrays.iter().any(is_map) {
            return Ok(None);
        }
        let lists: Vec<&NamedArray> = bundle.arrays.iter().filter(|array| array.shape == sources.shape).collect();
        let mut choose = |switch: Switch, guess: &NamedArray| {
            let options = lists.iter().map(|list| alternative(&list.name, excerpt(&list.name))).collect();
            let guess = lists.iter().position(|&list| std::ptr::eq(list, guess)).unwrap_or(0);
            self.choose(switch, options, guess).map(|taken| lists[taken])
        };
        Ok(Some([choose(Switch::Source, sources)?, choose(Switch::Target, targets)?]))
    }
}
