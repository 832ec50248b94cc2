//! The geometry of the two boxes that the reader drags. A box's edges are fractions of the image's width and height.

use crate::data::analysis::matching::BoxEdges;
use crate::data::graph::Point;
use crate::ui::views::params::parse_numbers;

const MIN_SIDE: f32 = 0.05;
/// A default box's edges lie on a grid with this many cells to a side.
const GRID_CELLS: f32 = 20.0;

/// The part of a box that is dragged.
#[derive(Clone, Copy)]
pub enum BoxGrip {
    /// Dragging the centre moves the box.
    Centre,
    /// Dragging the lower right corner resizes it.
    Corner,
}

fn is_valid(&[left, top, right, bottom]: &BoxEdges) -> bool {
    0.0 <= left && left < right && right <= 1.0 && 0.0 <= top && top < bottom && bottom <= 1.0
}

/// Parses the setting `boxes`, which lists the edges of two boxes.
pub fn parse_boxes(text: &str) -> Option<[BoxEdges; 2]> {
    let edges = parse_numbers::<f32>(text)?;
    let (boxes, _) = edges.as_chunks();
    <[BoxEdges; 2]>::try_from(boxes).ok().filter(|boxes| boxes.iter().all(is_valid))
}

/// Shifts a box and widens it to the grid, within the image. It is then a little off the model's, as a person's box
/// would be.
pub fn roughened(edges: BoxEdges, shift: f32) -> BoxEdges {
    let [left, top, right, bottom] = edges.map(|edge| (edge + shift) * GRID_CELLS);
    let left = (left.floor() / GRID_CELLS).clamp(0.0, 1.0 - MIN_SIDE);
    let top = (top.floor() / GRID_CELLS).clamp(0.0, 1.0 - MIN_SIDE);
    let right = (right.ceil() / GRID_CELLS).clamp(left + MIN_SIDE, 1.0);
    let bottom = (bottom.ceil() / GRID_CELLS).clamp(top + MIN_SIDE, 1.0);
    [left, top, right, bottom]
}

/// The box after one of its grips is dragged to a point. It stays within the image.
pub fn dragged(mut edges: BoxEdges, grip: BoxGrip, to: Point) -> BoxEdges {
    for axis in 0..2 {
        let far_edge = match grip {
            BoxGrip::Centre => {
                let length = edges[axis + 2] - edges[axis];
                edges[axis] = (to[axis] - length / 2.0).min(1.0 - length).max(0.0);
                edges[axis] + length
            }
            BoxGrip::Corner => to[axis].max(edges[axis] + MIN_SIDE),
        };
        edges[axis + 2] = far_edge.min(1.0);
    }
    edges.map(|edge| (edge * 1000.0).round() / 1000.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    const BOX: BoxEdges = [0.25, 0.25, 0.75, 0.5];

    #[test]
    fn a_moved_box_keeps_its_size_and_stays_in_the_image() {
        assert_eq!(dragged(BOX, BoxGrip::Centre, [1.0, 0.0]), [0.5, 0.0, 1.0, 0.25]);
    }

    #[test]
    fn a_resized_box_keeps_its_first_corner_and_some_size() {
        assert_eq!(dragged(BOX, BoxGrip::Corner, [2.0, 0.0]), [0.25, 0.25, 1.0, 0.3]);
    }

    #[test]
    fn a_rough_box_grows_to_the_grid() {
        assert_eq!(roughened([0.27, -0.1, 0.46, 1.2], 0.0), [0.25, 0.0, 0.5, 1.0]);
    }

    #[test]
    fn the_setting_needs_two_boxes_that_are_not_inside_out() {
        assert_eq!(parse_boxes("0_0_1_1_0.25_0.25_0.75_0.5"), Some([[0.0, 0.0, 1.0, 1.0], BOX]));
        assert_eq!(parse_boxes("0_0_1_1"), None);
        assert_eq!(parse_boxes("0_0_1_1_1_0_0_1"), None);
    }
}
