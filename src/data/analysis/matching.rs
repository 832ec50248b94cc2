//! DETR's one-to-one matching of true boxes with its queries' boxes (Carion et al., 2020).

use pathfinding::kuhn_munkres::kuhn_munkres_min;
use pathfinding::matrix::Matrix;

use crate::base::tensor::Tensor;

/// Left, top, right and bottom, as shares of the image.
pub type BoxEdges = [f32; 4];

fn area([left, top, right, bottom]: BoxEdges) -> f32 {
    (right - left).max(0.0) * (bottom - top).max(0.0)
}

/// Intersection over union, less the share of the enclosing box that neither covers.
pub fn generalised_iou(a: BoxEdges, b: BoxEdges) -> f32 {
    let shared = area([a[0].max(b[0]), a[1].max(b[1]), a[2].min(b[2]), a[3].min(b[3])]);
    let enclosing = area([a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]).max(f32::MIN_POSITIVE);
    let union = (area(a) + area(b) - shared).max(f32::MIN_POSITIVE);
    shared / union - (enclosing - union) / enclosing
}

/// `probability` is what the query gives to the target's class.
pub fn cost(probability: f32, predicted: BoxEdges, target: BoxEdges) -> f32 {
    let centred =
        |[left, top, right, bottom]: BoxEdges| [(left + right) / 2.0, (top + bottom) / 2.0, right - left, bottom - top];
    let distance: f32 = centred(predicted).iter().zip(centred(target)).map(|(a, b)| (a - b).abs()).sum();
    -probability + 5.0 * distance - 2.0 * generalised_iou(predicted, target)
}

/// From `[targets, queries]` to a query for each target, no two the same, at the least total cost.
pub fn assign(costs: &Tensor) -> Vec<usize> {
    let whole = |(target, query): (usize, usize)| (f64::from(costs.slice(target)[query]) * 1e9) as i64;
    kuhn_munkres_min(&Matrix::from_fn(costs.rows(), costs.columns(), whole)).1
}
