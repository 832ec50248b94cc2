//! DETR's one-to-one matching of true boxes with its queries' boxes (Carion et al., 2020).

use pathfinding::kuhn_munkres::kuhn_munkres_min;
use pathfinding::matrix::Matrix;

use crate::base::tensor::Tensor;

/// A box's left, top, right and bottom, as shares of the image.
pub type BoxEdges = [f32; 4];

fn area([left, top, right, bottom]: BoxEdges) -> f32 {
    (right - left).max(0.0) * (bottom - top).max(0.0)
}

/// Generalised IoU: intersection over union, minus the share of the enclosing box that neither box covers.
pub fn generalised_iou(a: BoxEdges, b: BoxEdges) -> f32 {
    let shared = area([a[0].max(b[0]), a[1].max(b[1]), a[2].min(b[2]), a[3].min(b[3])]);
    let enclosing = area([a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]).max(f32::MIN_POSITIVE);
    let union = (area(a) + area(b) - shared).max(f32::MIN_POSITIVE);
    shared / union - (enclosing - union) / enclosing
}

/// DETR's cost of matching a query with a target. `probability` is what the query gives to the target's class.
pub fn cost(probability: f32, predicted: BoxEdges, target: BoxEdges) -> f32 {
    let centred =
        |[left, top, right, bottom]: BoxEdges| [(left + right) / 2.0, (top + bottom) / 2.0, right - left, bottom - top];
    let distance: f32 = centred(predicted).iter().zip(centred(target)).map(|(a, b)| (a - b).abs()).sum();
    -probability + 5.0 * distance - 2.0 * generalised_iou(predicted, target)
}

/// The Hungarian matching for costs of `[targets, queries]`: a different query for each target, at the least cost.
pub fn hungarian_match(costs: &Tensor) -> Vec<usize> {
    // The library needs costs that are totally ordered, so they are scaled to integers.
    let integer_cost = |(target, query): (usize, usize)| (f64::from(costs.slice(target)[query]) * 1e9) as i64;
    let (_, queries) = kuhn_munkres_min(&Matrix::from_fn(costs.rows(), costs.columns(), integer_cost));
    queries
}
