//! Edges and their weights as arrays: PyTorch Geometric's `edge_index`, DGL's `src` and `dst`, or a sparse matrix.

use std::collections::BTreeMap;

use super::Reader;
use super::arrays::{Array, Bundle, are_whole, numbers_in, plain, preferred, stem};
use super::choices::alternative;
use super::edge_records::{Field, SURE_WEIGHT_NAMES};
use super::links::Links;
use crate::base::error::Result;
use crate::base::strings::excerpt;
use crate::data::graph::{MAX_HEADS, MAX_LINKS, check_size};
use crate::data::reading::{DataKind, Switch};
use crate::{ensure, error, t};

/// Plain names of the arrays of sources and of targets. The first few are DGL's, Jraph's and SciPy's.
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
const LIBRARIES_NAMES: usize = 3;
/// Stems of arrays that describe the nodes, even where there happen to be as many of those as edges.
const OF_NODES: [&str; 10] = ["x", "y", "features", "labels", "pos", "batch", "nodes", "names", "shape", "indptr"];
/// An array may repeat its edges, but one with many more than a graph may have is refused before they are read.
const MAX_LISTED_EDGES: usize = 10 * MAX_LINKS;

/// From here on, float32 cannot tell every whole number from the next.
const LEAST_INEXACT: f32 = (1 << 24) as f32;

pub struct EdgeArrays {
    /// For a message.
    pub name: String,
    /// Each edge's source and target.
    ends: Vec<[String; 2]>,
    /// One more than the highest node's number, or `None` if the nodes have names.
    pub nodes_reached: Option<usize>,
    /// A sparse matrix's side.
    pub stated_nodes: Option<usize>,
    /// An undirected edge would be listed both ways, as graph libraries do. A plain edge list does not say.
    pub lists_both_ways: bool,
    /// The third column of `[edges, 3]`.
    own_weights: Option<Vec<f32>>,
}

/// One layer's weights: `[edges, heads]`, or its transpose.
struct LayerWeights<'a> {
    numbers: &'a [f32],
    heads: usize,
    edge_step: usize,
    head_step: usize,
}

/// The layers that an array holds for this many edges. Its shape is `[edges]`, `[edges, heads]`, DGL's
/// `[edges, heads, 1]`, `[heads, edges]` or `[layers, edges, heads]`.
fn layers_in(array: &Array, edges: usize) -> Option<Vec<LayerWeights<'_>>> {
    let numbers = Some(array.numbers()).filter(|numbers| !numbers.is_empty())?;
    let by_edge = |numbers, heads| LayerWeights { numbers, heads, edge_step: heads, head_step: 1 };
    match array.shape[..] {
        [count] if count == edges => Some(vec![by_edge(numbers, 1)]),
        [count, heads] | [count, heads, 1] if count == edges => Some(vec![by_edge(numbers, heads)]),
        [heads, count] if count == edges => Some(vec![LayerWeights { numbers, heads, edge_step: 1, head_step: edges }]),
        [_, count, heads] if count == edges => {
            Some(numbers.chunks_exact(edges * heads).map(|layer| by_edge(layer, heads)).collect())
        }
        _ => None,
    }
}

impl EdgeArrays {
    fn numbered(name: &str, ends: impl ExactSizeIterator<Item = [f32; 2]>) -> Result<Self> {
        if ends.len() > MAX_LISTED_EDGES {
            check_size(1, ends.len())?;
        }
        let ends: Vec<[usize; 2]> = ends.map(|ends| ends.map(|end| end as usize)).collect();
        let reached = ends.as_flattened().iter().max().map_or(0, |last| last.saturating_add(1));
        let ends = ends.iter().map(|ends| ends.map(|end| end.to_string())).collect();
        Ok(Self {
            name: excerpt(name),
            ends,
            nodes_reached: Some(reached),
            stated_nodes: None,
            lists_both_ways: true,
            own_weights: None,
        })
    }

    /// `[2, edges]`, `[edges, 2]`, or `[edges, 3]` with a weight.
    pub fn of_index(index: &Array) -> Result<Self> {
        let name = if index.name.is_empty() { "edge_index" } else { &index.name };
        let cells = index.used().numbers();
        let refusal = || error!(Input, "error-edge-index", shape = excerpt(&format!("{:?}", index.shape)));
        let (count, edge_step, end_step) = match index.shape[..] {
            _ if !index.is_numeric() => return Err(refusal()),
            // Two edges fill a square, and only the name tells which way.
            [2, 2] if plain(name) == "edges" => (2, 2, 1),
            [2, count] => (count, 1, count),
            [count, width @ (2 | 3)] => (count, width, 1),
            _ => return Err(refusal()),
        };
        let ends = (0..count).map(|edge| [cells[edge * edge_step], cells[edge * edge_step + end_step]]);
        if !ends.clone().all(|ends| are_whole(&ends)) {
            return Err(refusal());
        }
        let own_weights = (edge_step == 3).then(|| cells.iter().skip(2).step_by(3).copied().collect());
        Ok(Self { own_weights, lists_both_ways: edge_step != 3, ..Self::numbered(name, ends)? })
    }

    /// A graph library's nodes are numbered from 0, as are those that other arrays describe. Elsewhere 1001 is a name.
    fn of_pair(sources: &Array, targets: &Array, bundle: &Bundle) -> Result<Self> {
        let name = format!("{}, {}", sources.name, targets.name);
        if sources.shape[0] > MAX_LISTED_EDGES {
            check_size(1, sources.shape[0])?;
        }
        let lists_both_ways = END_NAMES[..LIBRARIES_NAMES].iter().flatten().any(|&own| own == plain(&sources.name));
        let describes_nodes = bundle.find(&OF_NODES).is_some() || bundle.find(&["numnodes", "nodenames"]).is_some();
        let is_inexact = [sources, targets].iter().any(|ends| ends.numbers().iter().any(|&end| end >= LEAST_INEXACT));
        let are_numbers = [sources, targets].iter().all(|ends| ends.used().is_numeric() && are_whole(ends.numbers()));
        ensure!(!is_inexact, Limit, "error-large-ids", name = &name);
        if are_numbers && (lists_both_ways || describes_nodes) {
            let ends = sources.numbers().iter().zip(targets.numbers()).map(|(&source, &target)| [source, target]);
            return Ok(Self { lists_both_ways, ..Self::numbered(&name, ends)? });
        }
        let ends = sources.used().texts().into_iter().zip(targets.used().texts()).map(Into::into).collect();
        Ok(Self { name, ends, nodes_reached: None, stated_nodes: None, lists_both_ways: false, own_weights: None })
    }

    /// `scipy.sparse.save_npz` in CSR or CSC format: `indptr` says where each row's, or column's, `indices` begin.
    fn of_compressed(indptr: &Array, indices: &Array, is_by_column: bool) -> Result<Self> {
        let starts = indptr.used().numbers();
        let is_valid = starts.is_sorted() && starts.first() == Some(&0.0) && are_whole(indices.used().numbers());
        ensure!(is_valid, Input, "error-edge-index", shape = excerpt(&indices.described()));
        let ends = indices.numbers().iter().enumerate().map(|(entry, &inner)| {
            let outer = (starts.partition_point(|&start| start <= entry as f32) - 1) as f32;
            if is_by_column { [inner, outer] } else { [outer, inner] }
        });
        Self::numbered(&indices.name, ends)
    }
}

impl Reader<'_> {
    /// The edges, if the arrays' names say that there are some.
    pub(super) fn named_edge_arrays(&mut self, bundle: &Bundle) -> Result<Option<EdgeArrays>> {
        let is_index = |array: &&Array| stem(&array.name) == "edgeindex" || plain(&array.name) == "edges";
        let indices: Vec<&Array> = bundle.arrays.iter().filter(is_index).collect();
        if !indices.is_empty() {
            return self.edges_of_indices(&indices).map(Some);
        }
        let format = bundle.find(&["format"]).and_then(|format| format.texts().pop());
        if let Some(format @ ("bsr" | "dia")) = format.as_deref() {
            return Err(error!(Unsupported, "error-sparse-format", file = self.file, format = format.to_uppercase()));
        }
        let mut edges = match bundle.find(&["indptr"]).zip(bundle.find(&["indices"])) {
            Some((indptr, indices)) => EdgeArrays::of_compressed(indptr, indices, format.as_deref() == Some("csc"))?,
            None => match self.end_arrays(bundle)? {
                Some([sources, targets]) => EdgeArrays::of_pair(sources, targets, bundle)?,
                None => return Ok(None),
            },
        };
        if let Some(&[rows, columns]) = format.and_then(|_| bundle.take(&["shape"])).map(Array::numbers) {
            bundle.take(&["format"]);
            bundle.take(&["isarray"]);
            ensure!(rows == columns, Input, "error-sparse-shape", file = self.file);
            edges.stated_nodes = Some(rows as usize);
        }
        Ok(Some(edges))
    }

    /// Each GAT layer returns an `edge_index`. They are usually the same, and otherwise one is chosen.
    fn edges_of_indices(&mut self, indices: &[&Array]) -> Result<EdgeArrays> {
        let is_alike = |a: &Array, b: &Array| a.shape == b.shape && a.numbers() == b.numbers();
        let mut taken = 0;
        if indices.iter().any(|index| !is_alike(index, indices[0])) {
            // GATConv adds self-loops, so its weights belong to the longest.
            let longest = (0..indices.len()).rev().max_by_key(|&place| indices[place].numbers().len());
            let options = indices.iter().map(|index| alternative(&index.name, excerpt(&index.described())));
            taken = self.choose(Switch::Array, options.collect(), longest.unwrap_or(0))?;
        }
        indices.iter().filter(|index| is_alike(index, indices[taken])).for_each(|index| index.is_used.set(true));
        EdgeArrays::of_index(indices[taken])
    }

    /// Two lists of one length. Beside a map, lists with such names are a translation's tokens, and no edges.
    fn end_arrays<'a>(&mut self, bundle: &'a Bundle) -> Result<Option<[&'a Array; 2]>> {
        let list = |name: &str| bundle.find(&[name]).filter(|array| array.shape.len() == 1);
        let pairs = END_NAMES.iter().filter_map(|&[source, target]| list(source).zip(list(target)));
        let Some((sources, targets)) = pairs.into_iter().find(|(a, b)| a.shape == b.shape) else { return Ok(None) };
        let count = sources.shape[0];
        let says_tokens = !sources.is_numeric() || self.options.form == Some(DataKind::Map);
        let is_map = |array: &Array| {
            array.is_numeric()
                && array.shape.ends_with(&[count, count])
                && (says_tokens || stem(&array.name).contains("att"))
        };
        if bundle.arrays.iter().any(is_map) {
            return Ok(None);
        }
        let lists: Vec<&Array> = bundle.arrays.iter().filter(|array| array.shape == sources.shape).collect();
        let mut choose = |switch: Switch, guess: &Array| {
            let options = lists.iter().map(|list| alternative(&list.name, excerpt(&list.name))).collect();
            let guess = lists.iter().position(|&list| std::ptr::eq(list, guess)).unwrap_or(0);
            self.choose(switch, options, guess).map(|taken| lists[taken])
        };
        Ok(Some([choose(Switch::Source, sources)?, choose(Switch::Target, targets)?]))
    }

    /// The arrays of the chosen weights. Those whose names differ only in their numbers are its layers.
    fn weight_arrays<'a>(&mut self, bundle: &'a Bundle, edges: usize) -> Result<Vec<&'a Array>> {
        let mut groups: BTreeMap<String, Vec<&Array>> = BTreeMap::new();
        let mut misfits = Vec::new();
        let unused = || bundle.arrays.iter().filter(|array| !array.is_used.get());
        // `alpha_1` belongs to `edge_index_1`, so it is left out with that.
        let other_indices = unused().filter(|array| stem(&array.name) == "edgeindex");
        let other_layers: Vec<_> =
            other_indices.map(|index| numbers_in(&index.name)).filter(|own| !own.is_empty()).collect();
        for array in unused().filter(|array| !other_layers.contains(&numbers_in(&array.name))) {
            let stem = stem(&array.name);
            let is_of_nodes = OF_NODES.contains(&&*stem) || stem.ends_with("mask") || stem == "edgeindex";
            match layers_in(array, edges) {
                Some(_) if !is_of_nodes => groups.entry(stem).or_default().push(array),
                _ => misfits.push((stem, array)),
            }
        }
        let mut groups: Vec<Vec<&Array>> = groups.into_values().collect();
        groups.iter_mut().for_each(|group| group.sort_by_cached_key(|array| numbers_in(&array.name)));
        let fields: Vec<Field> = groups.iter().map(|group| field_of(group)).collect();
        let taken = self.choose_weight_quietly(&fields, None)?;

        // Weights that were saved with the wrong edges must not pass for a graph without any.
        let misfit = preferred(SURE_WEIGHT_NAMES, misfits.iter().map(|(stem, array)| (&**stem, *array)));
        let is_sure = |taken: usize| SURE_WEIGHT_NAMES.contains(&&*stem(&fields[taken].name));
        let is_settled = self.options.asked(Switch::Weight).is_some() || taken.is_some_and(is_sure);
        if let Some(array) = misfit.filter(|array| !is_settled && !array.numbers().is_empty()) {
            let shape = excerpt(&format!("{:?}", array.shape));
            self.reading.choices.iter_mut().filter(|choice| choice.name == Switch::Weight).for_each(|choice| {
                choice.value.clone_from(&array.name);
                choice.options.insert(0, alternative(&array.name, excerpt(&array.described())));
            });
            return Err(error!(Input, "error-edge-weights", shape = shape, edges = edges, most = MAX_HEADS));
        }
        Ok(taken.map(|taken| groups.swap_remove(taken)).unwrap_or_default())
    }

    pub(super) fn add_edge_arrays(&mut self, links: &mut Links, edges: &EdgeArrays, bundle: &Bundle) -> Result<()> {
        let count = edges.ends.len();
        let layers: Vec<LayerWeights> = match &edges.own_weights {
            Some(numbers) => vec![LayerWeights { numbers, heads: 1, edge_step: 1, head_step: 1 }],
            None => {
                let arrays = self.weight_arrays(bundle, count)?;
                if arrays.len() > 1 && numbers_in(&arrays[0].name) != [0] {
                    let last = excerpt(&arrays[arrays.len() - 1].name);
                    self.note(t!("note-renumbered", first = excerpt(&arrays[0].name), last = last));
                }
                arrays.into_iter().flat_map(|array| layers_in(array.used(), count)).flatten().collect()
            }
        };
        let heads: usize = layers.iter().map(|layer| layer.heads).sum();
        ensure!(heads <= MAX_HEADS, Limit, "error-too-many-edge-heads", count = heads, most = MAX_HEADS);
        links.layer_heads = Some(layers.iter().map(|layer| layer.heads).collect());
        for (edge, [source, target]) in edges.ends.iter().enumerate() {
            let weights = layers.iter().flat_map(|layer| {
                (0..layer.heads).map(move |head| layer.numbers[edge * layer.edge_step + head * layer.head_step])
            });
            links.edge(source, target, &weights.collect::<Vec<_>>())?;
        }
        Ok(())
    }
}

/// A group of arrays as a field that could be the weight. One with several numbers an edge may as well be features
/// or a layer's parameters, so it is the guess only if its name says attention.
fn field_of(group: &[&Array]) -> Field {
    let first = group[0];
    let stem = stem(&first.name);
    let says_attention = stem != "edgeattr" && ["alpha", "attn", "attention"].iter().any(|word| stem.contains(word));
    let label = match group {
        [first, .., last] => format!("{} … {}", first.name, last.name),
        _ => first.name.clone(),
    };
    let is_likely = first.shape.len() == 1 || says_attention || SURE_WEIGHT_NAMES.contains(&&*stem);
    Field {
        option: alternative(&first.name, excerpt(&label)),
        numbers: usize::from(is_likely),
        has_fractions: !are_whole(first.numbers()),
        ..Field::named(&first.name)
    }
}
