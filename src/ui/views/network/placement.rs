//! Finds room for labels in a drawing, one after another. All coordinates are in pixels.

use super::geometry::{Rect, distance};
use crate::base::sort::StableSort;
use crate::data::graph::Point;
use crate::ui::hooks::Size;

/// The parts of a drawing that are taken.
#[derive(Clone)]
pub struct Occupancy {
    size: Size,
    taken: Vec<Rect>,
}

impl Occupancy {
    pub fn new(size: Size) -> Self {
        Self { size, taken: Vec::new() }
    }

    /// Marks a rectangle as taken, whether or not it was free.
    pub fn occupy(&mut self, rect: Rect) {
        self.taken.push(rect);
    }

    /// Takes the first of `candidates` that lies inside the drawing and overlaps nothing.
    pub fn take_first_free(&mut self, candidates: &[Rect]) -> Option<Rect> {
        let is_free = |rect: &&Rect| rect.is_inside(self.size) && !self.taken.iter().any(|taken| taken.overlaps(rect));
        let rect = *candidates.iter().find(is_free)?;
        self.occupy(rect);
        Some(rect)
    }
}

/// Twelve places for a label that lie `gap` away from `anchor`. Those on the side away from `avoid` come first.
pub fn places_around(anchor: Rect, half_size: Point, gap: f32, avoid: Point) -> Vec<Rect> {
    let [x, y] = anchor.centre;
    let [across, down] = [0, 1].map(|axis| anchor.half_size[axis] + gap + half_size[axis]);
    let mut places = Vec::new();
    for slide in [0.0, -0.8, 0.8] {
        for side in [-1.0, 1.0] {
            places.push(Rect { centre: [x + slide * (half_size[0] + gap), y + side * down], half_size });
            places.push(Rect { centre: [x - side * across, y + slide * (half_size[1] + gap)], half_size });
        }
    }
    // The cosine between a place's direction and that of `avoid`. A place that has slid to one side counts as worse.
    let cost = |place: &Rect| {
        let right = place.centre[0] - x;
        let below = place.centre[1] - y;
        let lengths = right.hypot(below) * distance(avoid, anchor.centre).max(1.0);
        let cosine = (right * (avoid[0] - x) + below * (avoid[1] - y)) / lengths;
        if right == 0.0 || below == 0.0 { cosine } else { cosine + 0.5 }
    };
    places.stable_sort_by(|a, b| cost(a).total_cmp(&cost(b)));
    places
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIZE: Size = Size { width: 200.0, height: 100.0 };
    const NODE: Rect = Rect { centre: [100.0, 50.0], half_size: [5.0; 2] };
    const LABEL: Point = [20.0, 7.0];

    #[test]
    fn the_first_place_is_opposite_what_is_avoided_or_else_above() {
        let first = |avoid: Point| places_around(NODE, LABEL, 1.0, avoid)[0].centre;
        assert_eq!(first([0.0, 50.0]), [126.0, 50.0]);
        assert_eq!(first([100.0, 0.0]), [100.0, 63.0]);
        assert_eq!(first(NODE.centre), [100.0, 37.0]);
    }

    #[test]
    fn no_place_overlaps_its_anchor() {
        let places = places_around(NODE, LABEL, 1.0, [0.0; 2]);
        assert_eq!(places.len(), 12);
        assert!(places.iter().all(|place| !place.overlaps(&NODE)));
    }

    #[test]
    fn a_label_moves_aside_for_an_obstacle_and_for_the_edge() {
        let node = Rect { centre: [100.0, 10.0], ..NODE };
        let mut occupancy = Occupancy::new(SIZE);
        occupancy.occupy(Rect { centre: [130.0, 10.0], ..NODE });
        let taken = occupancy.take_first_free(&places_around(node, LABEL, 1.0, node.centre));
        assert_eq!(taken.map(|rect| rect.centre), Some([100.0, 23.0]));
    }

    #[test]
    fn labels_of_one_node_fill_its_four_sides_and_then_find_no_room() {
        let mut occupancy = Occupancy::new(SIZE);
        let places = places_around(NODE, [7.0, 4.0], 4.0, NODE.centre);
        let taken: Vec<Rect> = (0..12).filter_map(|_| occupancy.take_first_free(&places)).collect();
        let centres: Vec<Point> = taken.iter().map(|rect| rect.centre).collect();
        assert_eq!(centres, [[100.0, 37.0], [116.0, 50.0], [100.0, 63.0], [84.0, 50.0]]);
    }
}
