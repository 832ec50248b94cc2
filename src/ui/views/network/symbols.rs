//! The shape of each class's nodes, so that a class does not rest on colour alone.

use super::props::NodeFill;
use crate::data::graph::Point;
use crate::ui::views::figure::px;

/// The corners on the right of each class's symbol, from the top, in hundredths of the node's radius. The left mirrors
/// them. The symbols have about the same area, and class 0 is a circle.
const CORNERS: [&[[i16; 2]]; NodeFill::CLASSES] = [
    &[],
    // A square and a diamond.
    &[[92, -92], [92, 92]],
    &[[0, -128], [128, 0], [0, 128]],
    // Two triangles, which are blunt so that a label fits.
    &[[18, -130], [128, 55], [110, 85]],
    &[[110, -85], [128, -55], [18, 130]],
    // A cross, a wide hexagon and an hourglass.
    &[[50, -112], [50, -50], [112, -50], [112, 50], [50, 50], [50, 112]],
    &[[70, -78], [130, 0], [70, 78]],
    &[[108, -98], [70, 0], [108, 98]],
];

fn corners(fill: NodeFill) -> &'static [[i16; 2]] {
    if let NodeFill::Class(class) = fill { CORNERS[class % NodeFill::CLASSES] } else { &[] }
}

/// The `points` of the polygon for a node with this fill, or `None` if the node is round.
pub fn polygon_points(fill: NodeFill, radius: f32) -> Option<String> {
    let right = corners(fill);
    let scaled = |hundredths: i16| px(f32::from(hundredths) * radius / 100.0);
    let mut points = String::new();
    for &[x, y] in right {
        points = format!("{},{y} {points} {},{y}", scaled(-x), scaled(x), y = scaled(y));
    }
    (!right.is_empty()).then_some(points)
}

/// How far a node with this fill reaches from its centre along each axis, in radii.
pub fn reach(fill: NodeFill) -> Point {
    [0, 1].map(|axis| f32::from(corners(fill).iter().map(|corner| corner[axis].abs()).max().unwrap_or(100)) / 100.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_class_has_a_shape_of_its_own() {
        let shapes = (0..NodeFill::CLASSES).map(|class| polygon_points(NodeFill::Class(class), 10.0));
        assert_eq!(shapes.collect::<std::collections::HashSet<_>>().len(), NodeFill::CLASSES);
    }

    #[test]
    fn a_symbol_goes_up_its_left_side_and_down_its_right() {
        let points = polygon_points(NodeFill::Class(1), 10.0).unwrap();
        assert_eq!(points.split_whitespace().collect::<Vec<_>>(), ["-9.2,9.2", "-9.2,-9.2", "9.2,-9.2", "9.2,9.2"]);
        assert_eq!(reach(NodeFill::Class(2)), [1.28; 2]);
        assert_eq!(reach(NodeFill::Plain), [1.0; 2]);
    }
}
