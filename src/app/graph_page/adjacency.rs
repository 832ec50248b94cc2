//! The attention weights as an adjacency matrix, with the nodes sorted by class.
//!
//! Its cost grows with the number of edges and of pixels, and not with the square of the number of nodes.

use yew::prelude::*;

use super::trained_graph::TrainedGraph;
use crate::base::sort::StableSort;
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::data::graph::Node;
use crate::t;
use crate::ui::views::cells::{Cells, PointedCell};

/// Assigns the nodes to the rows of a matrix, which are also its columns. Several nodes may share a row.
struct NodeRows {
    /// The nodes' indices, sorted by class. Those with no class come last.
    order: Vec<usize>,
    row_of_node: Vec<usize>,
    row_count: usize,
}

impl NodeRows {
    fn new(nodes: &[Node], max_rows: usize) -> Self {
        let row_count = nodes.len().min(max_rows).max(1);
        let mut order: Vec<usize> = (0..nodes.len()).collect();
        order.stable_sort_by_key(|&node| nodes[node].class.unwrap_or(usize::MAX));
        let mut row_of_node = vec![0; nodes.len()];
        for (rank, &node) in order.iter().enumerate() {
            row_of_node[node] = rank * row_count / nodes.len();
        }
        Self { order, row_of_node, row_count }
    }

    fn first_node_in(&self, row: usize) -> usize {
        self.order[(row * self.order.len()).div_ceil(self.row_count)]
    }
}

/// Draws an edge's target as its row and its source as its column. A cell is at least two pixels wide, and where
/// several edges fall in one, it shows their largest weight.
pub fn adjacency_matrix(trained: &TrainedGraph, selected: usize, width: f32, on_node: &Callback<usize>) -> Html {
    let rows = NodeRows::new(&trained.result.setup.graph.nodes, width as usize / 2);
    let side = rows.row_count;
    let mut cells = vec![None::<f32>; side * side];
    for (edge, &weight) in trained.result.weights.iter().enumerate() {
        let row = rows.row_of_node[trained.edges.target(edge)];
        let column = rows.row_of_node[trained.edges.source(edge)];
        let cell = &mut cells[row * side + column];
        *cell = Some(cell.map_or(weight, |largest| largest.max(weight)));
    }
    let map = MaskedMatrix::from_fn(side, side, |row, column| cells[row * side + column]);
    let selected_row = rows.row_of_node[selected];
    let on_point = on_node.reform(move |PointedCell { cell: [row, _], .. }| rows.first_node_in(row));
    Cells::weights(map, width / side as f32)
        .outline_row(selected_row)
        .with_legend()
        .on_point(t!("hint-node"), on_point)
        .into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn nodes() -> [Node; 5] {
        [Some(1), None, Some(0), Some(1), Some(0)].map(|class| Node { class, ..Node::default() })
    }

    #[test]
    fn nodes_are_sorted_by_class_with_the_unlabelled_last() {
        let rows = NodeRows::new(&nodes(), 100);
        assert_eq!(rows.row_count, 5);
        assert_eq!(rows.row_of_node, [2, 4, 0, 3, 1]);
    }

    #[test]
    fn a_shared_row_stands_for_its_first_node() {
        let rows = NodeRows::new(&nodes(), 2);
        assert_eq!(rows.row_of_node, [0, 1, 0, 1, 0]);
        assert_eq!(rows.first_node_in(0), 2);
        assert_eq!(rows.first_node_in(1), 3);
    }
}
