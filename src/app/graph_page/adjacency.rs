//! The weights as a matrix, with the nodes in order of class. Its cost follows the edges and the pixels.

use yew::prelude::*;

use super::trainer::Scene;
use crate::base::sort::StableSort;
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::t;
use crate::ui::views::cells::{Cells, PointedCell};

/// Where nodes outnumber pixels, a cell keeps the largest weight that falls in it.
pub fn matrix(panel: &Scene, node: usize, width: f32, on_node: &Callback<usize>) -> Html {
    let nodes = &panel.trial.setup.graph.nodes;
    let edges = &panel.edges;
    let mut order = (0..nodes.len()).collect::<Vec<_>>();
    let side = nodes.len().min(width as usize / 2).max(1);
    order.stable_sort_by_key(|&node| nodes[node].class.unwrap_or(usize::MAX));
    let mut lines = vec![0; order.len()];
    order.iter().enumerate().for_each(|(rank, &node)| lines[node] = rank * side / order.len());

    let mut cells = vec![None::<f32>; side * side];
    for (edge, &weight) in panel.trial.weights.iter().enumerate() {
        let cell = &mut cells[lines[edges.target(edge)] * side + lines[edges.source(edge)]];
        *cell = Some(cell.map_or(weight, |other| other.max(weight)));
    }
    let on_point = on_node.reform(move |PointedCell { cell: [row, _], .. }| order[(row * order.len()).div_ceil(side)]);
    let map = MaskedMatrix::from_fn(side, side, |row, column| cells[row * side + column]);
    Cells::weights(map, width / side as f32).row(lines[node]).with_legend().on_point(t!("hint-node"), on_point).into()
}
