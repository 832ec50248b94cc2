//! Makes a graph of a file's arrays: a list of edges or an adjacency matrix, with the features, labels and masks that
//! PyTorch Geometric keeps beside them.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::FileReader;
use super::arrays::{ArrayBundle, ArrayValues, NamedArray, are_indices};
use super::edge_arrays::EdgeArrays;
use super::graph_builder::GraphBuilder;
use super::tokens::{KEY_TOKENS, QUERY_TOKENS};
use crate::base::error::Result;
use crate::base::strings::excerpt;
use crate::data::analysis::anomalies::SUM_TOLERANCE;
use crate::data::graph::{GivenGraph, GivenSplit, GivenTensor, check_size};
use crate::data::reading::{DataKind, Switch};
use crate::{ensure, t};

const NODE_NAMES: [&str; 4] = ["nodes", "nodenames", "names", "tokens"];

/// The array of the nodes' labels. An array with a single label describes the whole graph, so it does not count.
fn node_labels<'a>(bundle: &'a ArrayBundle, names: &[&str]) -> Option<&'a NamedArray> {
    bundle.find(names).filter(|labels| labels.shape.first().is_some_and(|&count| count > 1))
}

/// Whether a square looks like an adjacency matrix, which holds counts, or weights with no self-loops. The rows of an
/// attention map sum to 1 instead, or to 0 where they are padding.
fn looks_like_adjacency(cells: &[f32], side: usize) -> bool {
    let sums = || cells.chunks_exact(side).map(|row| row.iter().sum::<f32>());
    let is_one = |sum: f32| (sum - 1.0).abs() < SUM_TOLERANCE;
    let is_symmetric = || (0..side * side).all(|index| cells[index] == cells[index % side * side + index / side]);
    let are_weights = || cells.iter().all(|&cell| cell >= 0.0) && !sums().all(|sum| is_one(sum) || sum == 0.0);
    let has_no_loops = cells.iter().step_by(side + 1).all(|&cell| cell == 0.0);
    !sums().all(is_one) && (are_indices(cells) || (has_no_loops && (is_symmetric() || are_weights())))
}

/// Whether the cells look like rows of a source, a target and a weight, as `numpy.column_stack` makes them.
fn looks_like_weighted_edges(cells: &[f32]) -> bool {
    let (rows, _) = cells.as_chunks::<3>();
    rows.iter().all(|row| are_indices(&row[..2])) && rows.iter().any(|row| row[0].max(row[1]) > 1.0)
}

/// The number of nodes according to the arrays other than the edges.
fn stated_node_count(bundle: &ArrayBundle) -> Option<usize> {
    let rows = |names: &[&str]| bundle.find(names).and_then(|array| array.shape.first().copied());
    let in_array =
        bundle.find_and_mark(&["numnodes"]).and_then(|array| array.numbers().first()).map(|&count| count as usize);
    let in_metadata = bundle.metadata.get("numnodes").and_then(|count| count.parse().ok());
    let labelled = node_labels(bundle, &["y"]).map(|labels| labels.shape[0]);
    in_array.or(in_metadata).or(rows(&["x", "features"])).or(labelled).or(rows(&NODE_NAMES))
}

impl FileReader<'_> {
    /// The graph that the arrays hold, or `None` if they are taken for attention maps.
    pub(super) fn read_graph(&mut self, bundle: &ArrayBundle) -> Result<Option<GivenGraph>> {
        if let Some(edges) = self.find_edge_arrays(bundle)? {
            return self.graph_of_arrays(&edges, bundle).map(Some);
        }
        let mut matrices = bundle.arrays.iter().filter(|array| array.shape.len() >= 2 && !array.numbers().is_empty());
        let named = bundle.find(&["adjacency", "adj", "adjacencymatrix"]).filter(|array| !array.numbers().is_empty());
        let first = matrices.next();
        let only = if matrices.next().is_none() { first } else { None };
        let Some(matrix) = named.or(only) else { return Ok(None) };
        let cells = matrix.numbers();
        let says_attention = matrix.name.to_lowercase().contains("att");
        // A table with tokens is a matrix, and so is any table that was asked for as one.
        let may_list_edges =
            self.reading.chosen(Switch::Labels) != Some("true") && self.options.requested(Switch::Layout).is_none();
        let is_graph = match matrix.shape[..] {
            [rows, columns] if rows == columns => named.is_some() || looks_like_adjacency(cells, rows),
            // Two rows or two columns of integers are an `edge_index`, unless they are one-hot attention.
            [2, columns] | [_, columns @ 2] if may_list_edges && are_indices(cells) => {
                !cells.chunks_exact(columns).all(|row| row.iter().sum::<f32>() == 1.0)
            }
            [_, 3] if may_list_edges && looks_like_weighted_edges(cells) => true,
            _ => return Ok(None),
        };
        if self.choose_form(if is_graph && !says_attention { DataKind::Graph } else { DataKind::Map }) == DataKind::Map
        {
            Ok(None)
        } else if matrix.shape[0] == matrix.shape[1] {
            self.graph_of_adjacency(matrix.mark_used(), bundle).map(Some)
        } else {
            self.graph_of_arrays(&EdgeArrays::from_index(matrix)?, bundle).map(Some)
        }
    }

    /// Begins a graph with `count` nodes, whose ids are their numbers.
    fn numbered_nodes(&self, count: usize, names: Option<Vec<String>>) -> Result<GraphBuilder> {
        check_size(count, 0)?;
        let mut builder = GraphBuilder::default();
        if let Some(names) = &names {
            ensure!(names.len() == count, Input, "error-name-count", names = names.len(), nodes = count);
        }
        for node in 0..count {
            builder.add_node(&node.to_string(), names.as_ref().map(|names| &*names[node]))?;
        }
        Ok(builder)
    }

    /// The graph of an adjacency matrix, whose edges run from row to column.
    fn graph_of_adjacency(&mut self, matrix: &NamedArray, bundle: &ArrayBundle) -> Result<GivenGraph> {
        let side = matrix.shape[0];
        let cells = matrix.numbers();
        let rows = bundle.find_and_mark(&QUERY_TOKENS).map(NamedArray::texts);
        let columns = bundle.find_and_mark(&KEY_TOKENS).map(NamedArray::texts);
        let column_nodes = self.column_nodes(rows.as_deref().zip(columns.as_deref()), side)?;
        let names = rows.or(columns).or_else(|| bundle.find_and_mark(&NODE_NAMES).map(NamedArray::texts));
        let mut builder = self.numbered_nodes(side, names)?;
        let is_weighted = cells.iter().any(|&cell| cell != 0.0 && cell != 1.0);
        for (index, cell) in cells.iter().enumerate().filter(|(_, cell)| **cell != 0.0) {
            let weights = if is_weighted { std::slice::from_ref(cell) } else { &[] };
            builder.add_edge(&(index / side).to_string(), &column_nodes[index % side].to_string(), weights)?;
        }
        builder.infer_direction();
        Ok(with_training_data(self.finish_graph(builder), bundle))
    }

    /// The node that each column of an adjacency matrix stands for, from the `names` of its rows and of its columns.
    /// A pivot table may list the columns in another order than the rows.
    fn column_nodes(&mut self, names: Option<(&[String], &[String])>, side: usize) -> Result<Vec<usize>> {
        let in_order = (0..side).collect();
        let Some((rows, columns)) = names.filter(|(rows, columns)| rows != columns) else { return Ok(in_order) };
        let row_indices: HashMap<&String, usize> = rows.iter().zip(0..side).collect();
        let matched: Vec<usize> = columns.iter().filter_map(|name| row_indices.get(name).copied()).collect();
        if columns.len() == side && matched.iter().collect::<HashSet<_>>().len() == side {
            return Ok(matched);
        }
        // A cross-tabulation of edges has a row for each source and a column for each target, which may differ.
        let stray = columns.iter().find(|name| !row_indices.contains_key(name));
        let stray = stray.map(|name| excerpt(name)).unwrap_or_default();
        let is_shifted =
            columns.iter().enumerate().any(|(column, name)| row_indices.get(name).is_some_and(|&row| row != column));
        ensure!(!is_shifted || stray.is_empty(), Input, "error-column-names", file = self.file, name = stray);
        self.note(t!("note-column-names"));
        Ok(in_order)
    }

    fn graph_of_arrays(&mut self, edges: &EdgeArrays, bundle: &ArrayBundle) -> Result<GivenGraph> {
        let mut builder = match edges.min_node_count {
            Some(needed) => {
                let nodes = stated_node_count(bundle).or(edges.stated_node_count).unwrap_or(needed);
                let last = needed.saturating_sub(1);
                ensure!(needed <= nodes, Input, "error-no-such-node", name = &edges.name, node = last, nodes = nodes);
                self.numbered_nodes(nodes, bundle.find_and_mark(&NODE_NAMES).map(NamedArray::texts))?
            }
            None => GraphBuilder::default(),
        };
        let in_array =
            bundle.find_and_mark(&["directed"]).and_then(|flag| flag.numbers().first()).map(|&flag| flag != 0.0);
        builder.directed = in_array.or(bundle.metadata.get("directed").and_then(|flag| flag.parse().ok()));
        self.add_edge_arrays(&mut builder, edges, bundle)?;
        if edges.lists_both_ways && builder.directed.is_none() {
            builder.infer_direction();
        }
        let graph = self.finish_graph(builder);
        // Features and labels are in the order of the nodes' numbers, which named nodes lack.
        Ok(if edges.min_node_count.is_some() { with_training_data(graph, bundle) } else { graph })
    }
}

/// Each node's class, or −1 if it has none. Labels may be names, one-hot rows or class numbers.
fn classes(labels: &NamedArray) -> Vec<i64> {
    match (&labels.values, &labels.shape[..]) {
        (ArrayValues::Texts(names), _) => {
            let classes: Vec<_> = names.iter().collect::<BTreeSet<_>>().into_iter().collect();
            names.iter().map(|name| classes.partition_point(|class| *class < name) as i64).collect()
        }
        (ArrayValues::Numbers(one_hot), &[_, class_count]) if class_count > 1 => {
            let class_of = |row: &[f32]| row.iter().position(|&cell| cell > 0.5).map_or(-1, |class| class as i64);
            one_hot.chunks_exact(class_count).map(class_of).collect()
        }
        (ArrayValues::Numbers(numbers), _) => {
            numbers.iter().map(|&class| if class.fract() == 0.0 { class as i64 } else { -1 }).collect()
        }
    }
}

/// Adds the node features, the labels and the split into training, validation and test nodes.
fn with_training_data(graph: GivenGraph, bundle: &ArrayBundle) -> GivenGraph {
    let nodes = graph.nodes.len();
    let features = bundle.find_and_mark(&["x", "features"]).map(|x| {
        let shape = if x.shape.len() == 1 { vec![x.shape[0], 1] } else { x.shape.clone() };
        GivenTensor { shape, data: x.numbers().to_vec() }
    });
    let labels = node_labels(bundle, &["y", "labels"]).map(NamedArray::mark_used).map(classes);
    // A split's nodes come from a mask, or from a list of indices.
    let members = |masks: &[&str], lists: &[&str]| {
        let masked = bundle.find_and_mark(masks).map(|mask| {
            // A mask may have a column for each of several splits. The first is taken.
            let column = mask.numbers().iter().step_by(mask.shape.get(1).map_or(1, |&splits| splits.max(1)));
            // One member too many is enough for a mask that is too long to be refused later.
            column.enumerate().filter(|(_, flag)| **flag != 0.0).map(|(node, _)| node).take(nodes + 1).collect()
        });
        masked.or_else(|| {
            bundle.find_and_mark(lists).map(|list| list.numbers().iter().map(|&node| node as usize).collect())
        })
    };
    let split = members(&["trainmask"], &["trainidx", "idxtrain", "train"]).map(|train| GivenSplit {
        train,
        validation: members(&["valmask", "validmask", "validationmask"], &["validx", "idxval", "validation"])
            .unwrap_or_default(),
        test: members(&["testmask"], &["testidx", "idxtest", "test"]).unwrap_or_default(),
    });
    GivenGraph { features, labels, split, ..graph }
}
