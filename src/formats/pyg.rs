//! Graphs as arrays: PyTorch Geometric's `edge_index` with its companions, or an adjacency matrix.

use super::Reader;
use super::arrays::{Array, Bundle, Values, are_whole};
use super::links::{Links, SURE_WEIGHT_NAMES, WEIGHT_NAMES};
use crate::error::Result;
use crate::graph::{GivenGraph, GivenSplit, GivenTensor, MAX_HEADS, check_size};
use crate::reading::Form;
use crate::strings::excerpt;
use crate::{ensure, error};

/// A single one labels the whole graph.
fn node_labels<'a>(bundle: &'a Bundle, names: &[&str]) -> Option<&'a Array> {
    bundle.find(names).filter(|labels| labels.shape.first().is_some_and(|&count| count > 1))
}

/// Attention's rows sum to 1. An adjacency matrix holds counts, or weights that are symmetric, with no self-loops.
fn looks_adjacent(cells: &[f32], side: usize) -> bool {
    let sums_to_one = cells.chunks_exact(side).all(|row| (row.iter().sum::<f32>() - 1.0).abs() < 0.01);
    let is_mirrored = || {
        (0..side * side)
            .all(|at| cells[at] == cells[at % side * side + at / side] && (at % (side + 1) > 0 || cells[at] == 0.0))
    };
    !sums_to_one && (are_whole(cells) || is_mirrored())
}

impl Reader<'_> {
    pub(super) fn graph_in(&mut self, bundle: &Bundle) -> Result<Option<GivenGraph>> {
        if let Some(edge_index) = bundle.find(&["edgeindex", "edges"]) {
            return self.indexed(edge_index, bundle).map(Some);
        }
        let mut matrices = bundle.arrays.iter().filter(|array| array.shape.len() >= 2 && !array.numbers().is_empty());
        let named = bundle.find(&["adjacency", "adj", "adjacencymatrix"]).filter(|array| !array.numbers().is_empty());
        let Some(matrix) = named.or(matrices.next().filter(|_| matrices.next().is_none())) else { return Ok(None) };
        let (cells, says_attention) = (matrix.numbers(), matrix.name.to_lowercase().contains("att"));
        let likelier = |is_graph: bool| if is_graph && !says_attention { Form::Graph } else { Form::Map };
        match matrix.shape[..] {
            [rows, columns] if rows == columns => {
                let form = self.settle(likelier(named.is_some() || looks_adjacent(cells, rows)));
                (form == Form::Graph).then(|| self.adjacency(cells, rows, bundle)).transpose()
            }
            [2, _] | [_, 2] if are_whole(cells) => {
                let is_one_hot = cells.chunks_exact(matrix.shape[1]).all(|row| row.iter().sum::<f32>() == 1.0);
                (self.settle(likelier(!is_one_hot)) == Form::Graph).then(|| self.indexed(matrix, bundle)).transpose()
            }
            _ => Ok(None),
        }
    }

    fn with_nodes(&self, count: usize, bundle: &Bundle) -> Result<Links> {
        check_size(count, 0)?;
        let names =
            bundle.find(&["nodes", "nodenames", "names", "querytokens", "keytokens", "tokens"]).map(Array::texts);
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
    fn adjacency(&self, cells: &[f32], side: usize, bundle: &Bundle) -> Result<GivenGraph> {
        let (mut links, is_weighted) =
            (self.with_nodes(side, bundle)?, cells.iter().any(|&cell| cell != 0.0 && cell != 1.0));
        for (at, &cell) in cells.iter().enumerate().filter(|(_, cell)| **cell != 0.0) {
            links.edge(&(at / side).to_string(), &(at % side).to_string(), vec![cell; usize::from(is_weighted)])?;
        }
        links.infer_direction();
        Ok(with_training_data(links.finish(), bundle))
    }

    fn indexed(&self, edge_index: &Array, bundle: &Bundle) -> Result<GivenGraph> {
        let (ends, shape) = (edge_index.numbers(), excerpt(&format!("{:?}", edge_index.shape)));
        let (count, edge_step, end_step) = match edge_index.shape[..] {
            [2, count] if ends.len() == 2 * count && are_whole(ends) => (count, 1, count),
            [count, 2] if ends.len() == 2 * count && are_whole(ends) => (count, 2, 1),
            _ => return Err(error!(Input, "error-edge-index", shape = shape)),
        };
        let rows = |names: &[&str]| bundle.find(names).and_then(|array| array.shape.first().copied());
        let said = bundle.find(&["numnodes"]).and_then(|array| array.numbers().first()).map(|&count| count as usize);
        let reached = ends.iter().fold(0, |reached: usize, &end| reached.max((end as usize).saturating_add(1)));
        let labelled = node_labels(bundle, &["y"]).map(|labels| labels.shape[0]);
        let nodes = said
            .or(rows(&["x", "features"]))
            .or(labelled)
            .or(rows(&["nodes", "nodenames", "names"]))
            .unwrap_or(reached);
        ensure!(reached <= nodes, Input, "error-no-such-node", name = "edge_index", node = reached - 1, nodes = nodes);

        let fitting =
            || bundle.find(&WEIGHT_NAMES).filter(|array| array.shape == [count] && !array.numbers().is_empty());
        let weights = bundle
            .find(SURE_WEIGHT_NAMES)
            .or_else(fitting)
            .map(|array| (array, array.numbers().len().checked_div(count).unwrap_or(0)));
        if let Some((array, heads)) = weights {
            let shape = excerpt(&format!("{:?}", array.shape));
            let fits = array.shape.first() == Some(&count) && heads <= MAX_HEADS;
            ensure!(fits, Input, "error-edge-weights", shape = shape, edges = count, most = MAX_HEADS);
        }
        let mut links = self.with_nodes(nodes, bundle)?;
        for edge in 0..count {
            let [source, target] = [0, end_step].map(|offset| (ends[edge * edge_step + offset] as usize).to_string());
            links.edge(
                &source,
                &target,
                weights.map_or(Vec::new(), |(array, heads)| array.numbers()[edge * heads..][..heads].to_vec()),
            )?;
        }
        links.infer_direction();
        Ok(with_training_data(links.finish(), bundle))
    }
}

fn with_training_data(graph: GivenGraph, bundle: &Bundle) -> GivenGraph {
    let nodes = graph.nodes.len();
    let features = bundle.find(&["x", "features"]).map(|x| {
        let shape = if x.shape.len() == 1 { vec![x.shape[0], 1] } else { x.shape.clone() };
        GivenTensor { shape, data: x.numbers().to_vec() }
    });
    let labels = node_labels(bundle, &["y", "labels"]).map(|y| match (&y.values, &y.shape[..]) {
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
        let masked = bundle.find(masks).map(|mask| {
            let column = mask.numbers().iter().step_by(mask.shape.get(1).map_or(1, |&splits| splits.max(1)));
            column.enumerate().filter(|(_, flag)| **flag != 0.0).map(|(node, _)| node).take(nodes + 1).collect()
        });
        masked.or(bundle.find(lists).map(|list| list.numbers().iter().map(|&node| node as usize).collect()))
    };
    let split = members(&["trainmask"], &["trainidx", "idxtrain", "train"]).map(|train| GivenSplit {
        train,
        validation: members(&["valmask", "validmask", "validationmask"], &["validx", "idxval", "validation"])
            .unwrap_or_default(),
        test: members(&["testmask"], &["testidx", "idxtest", "test"]).unwrap_or_default(),
    });
    GivenGraph { features, labels, split, ..graph }
}
