//! Graphs as arrays: a list of edges with PyTorch Geometric's companions, or an adjacency matrix.

use std::collections::{HashMap, HashSet};

use super::Reader;
use super::arrays::{Array, Bundle, Values, are_whole};
use super::edge_arrays::EdgeArrays;
use super::links::Links;
use super::tokens::{KEY_TOKENS, QUERY_TOKENS};
use crate::base::error::Result;
use crate::base::strings::excerpt;
use crate::data::graph::{GivenGraph, GivenSplit, GivenTensor, check_size};
use crate::data::reading::{DataKind, Switch};
use crate::{ensure, t};

const NODE_NAMES: [&str; 4] = ["nodes", "nodenames", "names", "tokens"];

/// A single one labels the whole graph.
fn node_labels<'a>(bundle: &'a Bundle, names: &[&str]) -> Option<&'a Array> {
    bundle.find(names).filter(|labels| labels.shape.first().is_some_and(|&count| count > 1))
}

/// Attention's rows sum to 1, or to 0 where they are padding. An adjacency matrix holds counts, or weights with no
/// self-loops.
fn looks_adjacent(cells: &[f32], side: usize) -> bool {
    let sums = || cells.chunks_exact(side).map(|row| row.iter().sum::<f32>());
    let is_one = |sum: f32| (sum - 1.0).abs() < 0.01;
    let is_symmetric = || (0..side * side).all(|at| cells[at] == cells[at % side * side + at / side]);
    let are_weights = || cells.iter().all(|&cell| cell >= 0.0) && !sums().all(|sum| is_one(sum) || sum == 0.0);
    let has_no_loops = cells.iter().step_by(side + 1).all(|&cell| cell == 0.0);
    !sums().all(is_one) && (are_whole(cells) || (has_no_loops && (is_symmetric() || are_weights())))
}

/// Rows of a source, a target and a weight, as `numpy.column_stack` makes them.
fn looks_like_weighted_edges(cells: &[f32]) -> bool {
    let rows = cells.as_chunks::<3>().0;
    rows.iter().all(|row| are_whole(&row[..2])) && rows.iter().any(|row| row[0].max(row[1]) > 1.0)
}

/// How many nodes the arrays beside the edges speak of.
fn stated_node_count(bundle: &Bundle) -> Option<usize> {
    let rows = |names: &[&str]| bundle.find(names).and_then(|array| array.shape.first().copied());
    let in_array = bundle.take(&["numnodes"]).and_then(|array| array.numbers().first()).map(|&count| count as usize);
    let in_metadata = bundle.metadata.get("numnodes").and_then(|count| count.parse().ok());
    let labelled = node_labels(bundle, &["y"]).map(|labels| labels.shape[0]);
    in_array.or(in_metadata).or(rows(&["x", "features"])).or(labelled).or(rows(&NODE_NAMES))
}

impl Reader<'_> {
    pub(super) fn graph_in(&mut self, bundle: &Bundle) -> Result<Option<GivenGraph>> {
        if let Some(edges) = self.named_edge_arrays(bundle)? {
            return self.graph_of_arrays(&edges, bundle).map(Some);
        }
        let mut matrices = bundle.arrays.iter().filter(|array| array.shape.len() >= 2 && !array.numbers().is_empty());
        let named = bundle.find(&["adjacency", "adj", "adjacencymatrix"]).filter(|array| !array.numbers().is_empty());
        let Some(matrix) = named.or(matrices.next().filter(|_| matrices.next().is_none())) else { return Ok(None) };
        let cells = matrix.numbers();
        let says_attention = matrix.name.to_lowercase().contains("att");
        // A table with tokens is a matrix, and so is any table that was asked for as one.
        let may_list_edges =
            self.reading.taken(Switch::Labels) != Some("true") && self.options.asked(Switch::Layout).is_none();
        let is_graph = match matrix.shape[..] {
            [rows, columns] if rows == columns => named.is_some() || looks_adjacent(cells, rows),
            [2, columns] | [_, columns @ 2] if may_list_edges && are_whole(cells) => {
                !cells.chunks_exact(columns).all(|row| row.iter().sum::<f32>() == 1.0)
            }
            [_, 3] if may_list_edges && looks_like_weighted_edges(cells) => true,
            _ => return Ok(None),
        };
        if self.settle(if is_graph && !says_attention { DataKind::Graph } else { DataKind::Map }) == DataKind::Map {
            Ok(None)
        } else if matrix.shape[0] == matrix.shape[1] {
            self.adjacency(matrix.used(), bundle).map(Some)
        } else {
            self.graph_of_arrays(&EdgeArrays::of_index(matrix)?, bundle).map(Some)
        }
    }

    fn with_nodes(&self, count: usize, names: Option<Vec<String>>) -> Result<Links> {
        check_size(count, 0)?;
        let mut links = Links::default();
        if let Some(names) = &names {
            ensure!(names.len() == count, Input, "error-name-count", names = names.len(), nodes = count);
        }
        for node in 0..count {
            links.node(&node.to_string(), names.as_ref().map(|names| &*names[node]))?;
        }
        Ok(links)
    }

    /// Edges run from row to column.
    fn adjacency(&mut self, matrix: &Array, bundle: &Bundle) -> Result<GivenGraph> {
        let side = matrix.shape[0];
        let cells = matrix.numbers();
        let rows = bundle.take(&QUERY_TOKENS).map(Array::texts);
        let columns = bundle.take(&KEY_TOKENS).map(Array::texts);
        let column_nodes = self.column_nodes(rows.as_deref().zip(columns.as_deref()), side)?;
        let names = rows.or(columns).or_else(|| bundle.take(&NODE_NAMES).map(Array::texts));
        let mut links = self.with_nodes(side, names)?;
        let is_weighted = cells.iter().any(|&cell| cell != 0.0 && cell != 1.0);
        for (at, cell) in cells.iter().enumerate().filter(|(_, cell)| **cell != 0.0) {
            let weights = if is_weighted { std::slice::from_ref(cell) } else { &[] };
            links.edge(&(at / side).to_string(), &column_nodes[at % side].to_string(), weights)?;
        }
        links.infer_direction();
        Ok(with_training_data(self.finish_graph(links), bundle))
    }

    /// The row that each column of an adjacency matrix stands for. A pivot table may list them in another order.
    fn column_nodes(&mut self, names: Option<(&[String], &[String])>, side: usize) -> Result<Vec<usize>> {
        let in_order = (0..side).collect();
        let Some((rows, columns)) = names.filter(|(rows, columns)| rows != columns) else { return Ok(in_order) };
        let places: HashMap<&String, usize> = rows.iter().zip(0..side).collect();
        let matched: Vec<usize> = columns.iter().filter_map(|name| places.get(name).copied()).collect();
        if columns.len() == side && matched.iter().collect::<HashSet<_>>().len() == side {
            return Ok(matched);
        }
        // A cross-tabulation of edges has a row for each source and a column for each target, which may differ.
        let stray =
            columns.iter().find(|name| !places.contains_key(name)).map(|name| excerpt(name)).unwrap_or_default();
        let is_shifted = columns.iter().enumerate().any(|(at, name)| places.get(name).is_some_and(|&row| row != at));
        ensure!(!is_shifted || stray.is_empty(), Input, "error-column-names", file = self.file, name = stray);
        self.note(t!("note-column-names"));
        Ok(in_order)
    }

    fn graph_of_arrays(&mut self, edges: &EdgeArrays, bundle: &Bundle) -> Result<GivenGraph> {
        let mut links = match edges.nodes_reached {
            Some(reached) => {
                let nodes = stated_node_count(bundle).or(edges.stated_nodes).unwrap_or(reached);
                let last = reached.saturating_sub(1);
                ensure!(reached <= nodes, Input, "error-no-such-node", name = &edges.name, node = last, nodes = nodes);
                self.with_nodes(nodes, bundle.take(&NODE_NAMES).map(Array::texts))?
            }
            None => Links::default(),
        };
        let in_array = bundle.take(&["directed"]).and_then(|flag| flag.numbers().first()).map(|&flag| flag != 0.0);
        links.directed = in_array.or(bundle.metadata.get("directed").and_then(|flag| flag.parse().ok()));
        self.add_edge_arrays(&mut links, edges, bundle)?;
        if edges.lists_both_ways && links.directed.is_none() {
            links.infer_direction();
        }
        let graph = self.finish_graph(links);
        // Features and labels are in the order of the nodes' numbers, which named nodes lack.
        Ok(if edges.nodes_reached.is_some() { with_training_data(graph, bundle) } else { graph })
    }
}

fn with_training_data(graph: GivenGraph, bundle: &Bundle) -> GivenGraph {
    let nodes = graph.nodes.len();
    let features = bundle.take(&["x", "features"]).map(|x| {
        let shape = if x.shape.len() == 1 { vec![x.shape[0], 1] } else { x.shape.clone() };
        GivenTensor { shape, data: x.numbers().to_vec() }
    });
    let labels = node_labels(bundle, &["y", "labels"]).map(Array::used).map(|y| match (&y.values, &y.shape[..]) {
        (Values::Texts(names), _) => {
            let classes: Vec<_> = names.iter().collect::<std::collections::BTreeSet<_>>().into_iter().collect();
            names.iter().map(|name| classes.partition_point(|class| *class < name) as i64).collect()
        }
        // One-hot.
        (Values::Numbers(y), &[_, classes]) if classes > 1 => y
            .chunks_exact(classes)
            .map(|row| row.iter().position(|&cell| cell > 0.5).map_or(-1, |class| class as i64))
            .collect(),
        (Values::Numbers(y), _) => {
            y.iter().map(|&class| if class.fract() == 0.0 { class as i64 } else { -1 }).collect()
        }
    });
    // A mask may have a column for each of several splits. The first is taken.
    let members = |masks: &[&str], lists: &[&str]| {
        let masked = bundle.take(masks).map(|mask| {
            let column = mask.numbers().iter().step_by(mask.shape.get(1).map_or(1, |&splits| splits.max(1)));
            column.enumerate().filter(|(_, flag)| **flag != 0.0).map(|(node, _)| node).take(nodes + 1).collect()
        });
        masked.or_else(|| bundle.take(lists).map(|list| list.numbers().iter().map(|&node| node as usize).collect()))
    };
    let split = members(&["trainmask"], &["trainidx", "idxtrain", "train"]).map(|train| GivenSplit {
        train,
        validation: members(&["valmask", "validmask", "validationmask"], &["validx", "idxval", "validation"])
            .unwrap_or_default(),
        test: members(&["testmask"], &["testidx", "idxtest", "test"]).unwrap_or_default(),
    });
    GivenGraph { features, labels, split, ..graph }
}
