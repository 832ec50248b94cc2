//! The geometry of a graph's drawing. A position is in the graph's own coordinates, and a pixel is on the screen.

use crate::data::graph::Point;
use crate::ui::hooks::Size;

/// A layout's distances mean little, so one axis may be stretched this much more than the other to fill the drawing.
const MAX_STRETCH: f32 = 1.7;
const MIN_ZOOM: f32 = 0.25;
const MAX_ZOOM: f32 = 64.0;
/// The room that the two zoom buttons take in a drawing's bottom right corner, as the stylesheet sets it.
pub const ZOOM_BUTTONS: Size = Size { width: 66.0, height: 32.0 };

/// The transform `pixel = offset + scale · position`. The camera that pans and zooms a drawing is one too.
#[derive(Clone, Copy, PartialEq)]
pub struct Transform {
    pub offset: Point,
    pub scale: Point,
}

impl Transform {
    /// The transform under which positions are already pixels.
    pub const IDENTITY: Self = Self { offset: [0.0; 2], scale: [1.0; 2] };

    /// The transform that centres these positions in a drawing, and fills it up to a margin.
    pub fn fitting(positions: &[Point], size: Size, margin: f32) -> Self {
        let along = |axis: usize| positions.iter().map(move |position| position[axis]);
        let low = [0, 1].map(|axis| along(axis).reduce(f32::min).unwrap_or(0.0));
        let high = [0, 1].map(|axis| along(axis).reduce(f32::max).unwrap_or(0.0));
        let room = [size.width, size.height];
        let filling_scale = |axis: usize| (room[axis] - 2.0 * margin).max(1.0) / (high[axis] - low[axis]).max(0.5);
        let scale = [0, 1].map(|axis| filling_scale(axis).min(MAX_STRETCH * filling_scale(1 - axis)));
        let offset = [0, 1].map(|axis| (room[axis] - scale[axis] * (low[axis] + high[axis])) / 2.0);
        Self { offset, scale }
    }

    /// Like `fitting`, but the positions also keep that margin from the zoom buttons. It gives up only as much of the
    /// drawing's height as that takes.
    pub fn fitting_beside_zoom_buttons(positions: &[Point], size: Size, margin: f32) -> Self {
        const STEPS: u8 = 4;
        let half_size = [ZOOM_BUTTONS.width, ZOOM_BUTTONS.height];
        let buttons = Rect { centre: [size.width, size.height], half_size };
        let mut transform = Self::IDENTITY;
        for step in 0..=STEPS {
            let height = size.height - ZOOM_BUTTONS.height * f32::from(step) / f32::from(STEPS);
            transform = Self::fitting(positions, Size { height, ..size }, margin);
            let surroundings = |position: Point| Rect { centre: transform.pixel(position), half_size: [margin; 2] };
            if !positions.iter().any(|&position| buttons.overlaps(&surroundings(position))) {
                break;
            }
        }
        transform
    }

    pub fn pixel(self, position: Point) -> Point {
        [0, 1].map(|axis| self.offset[axis] + self.scale[axis] * position[axis])
    }

    pub fn position(self, pixel: Point) -> Point {
        [0, 1].map(|axis| (pixel[axis] - self.offset[axis]) / self.scale[axis])
    }

    /// This transform followed by the camera's.
    pub fn through(self, camera: Self) -> Self {
        Self { offset: camera.pixel(self.offset), scale: [0, 1].map(|axis| self.scale[axis] * camera.scale[axis]) }
    }

    /// Pans a camera `by` some pixels, and then zooms it around the pixel `pivot`.
    pub fn moved(self, by: Point, zoom: f32, pivot: Point) -> Self {
        let scale = self.scale.map(|scale| (scale * zoom).clamp(MIN_ZOOM, MAX_ZOOM));
        let offset = [0, 1].map(|axis| {
            let from_pivot = self.offset[axis] + by[axis] - pivot[axis];
            pivot[axis] + from_pivot * scale[axis] / self.scale[axis]
        });
        Self { offset, scale }
    }
}

/// An upright rectangle, in pixels.
#[derive(Clone, Copy)]
pub struct Rect {
    pub centre: Point,
    /// Half its width and half its height.
    pub half_size: Point,
}

impl Rect {
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.centre[0] - other.centre[0]).abs() < self.half_size[0] + other.half_size[0]
            && (self.centre[1] - other.centre[1]).abs() < self.half_size[1] + other.half_size[1]
    }

    /// Whether all of it lies in a drawing of this size.
    pub fn is_inside(&self, size: Size) -> bool {
        let [x, y] = self.centre;
        let [half_width, half_height] = self.half_size;
        x >= half_width && y >= half_height && x + half_width <= size.width && y + half_height <= size.height
    }
}

/// The outline of a node, in pixels: a circle, or a pill if it is wider than it is high.
#[derive(Clone, Copy)]
pub struct NodeShape {
    pub centre: Point,
    /// Half its width and half its height.
    pub half_size: Point,
}

impl NodeShape {
    /// The point `gap` pixels beyond where a line from the centre to `other` leaves the node, roughly for a pill.
    pub fn rim_towards(self, other: Point, gap: f32) -> Point {
        let [half_width, radius] = self.half_size;
        let length = distance(self.centre, other).max(0.01);
        let [cos, sin] = [0, 1].map(|axis| (other[axis] - self.centre[axis]).abs() / length);
        let inside = (radius + (half_width - radius) * cos).min(radius / sin);
        lerp(self.centre, other, (inside + gap) / length)
    }

    /// How far a point lies outside the node. It is negative inside.
    pub fn gap_to(self, [x, y]: Point) -> f32 {
        let [half_width, radius] = self.half_size;
        let past_straight_part = ((x - self.centre[0]).abs() - (half_width - radius)).max(0.0);
        past_straight_part.hypot(y - self.centre[1]) - radius
    }
}

pub fn distance(a: Point, b: Point) -> f32 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

/// The point that lies this `share` of the way from one point to another.
pub fn lerp(from: Point, to: Point, share: f32) -> Point {
    [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis]))
}

/// The node that an arrow key reaches: the nearest in its direction, where distance to the side counts double.
pub fn next_towards(positions: &[Point], from: usize, direction: [isize; 2]) -> Option<usize> {
    let with_cost = |node: usize| {
        let [x, y] = [0, 1].map(|axis| positions[node][axis] - positions[from][axis]);
        let ahead = x * direction[0] as f32 + y * direction[1] as f32;
        let aside = x * direction[1] as f32 + y * direction[0] as f32;
        (ahead > 0.0).then(|| (node, ahead + 2.0 * aside.abs()))
    };
    (0..positions.len()).filter_map(with_cost).min_by(|(_, a), (_, b)| a.total_cmp(b)).map(|(node, _)| node)
}

#[cfg(test)]
mod tests {
    use super::*;

    const CORNERS: [Point; 2] = [[-1.0, 0.0], [1.0, 2.0]];

    #[test]
    fn a_graph_fills_its_drawing_up_to_the_margin() {
        let transform = Transform::fitting(&CORNERS, Size { width: 170.0, height: 120.0 }, 10.0);
        assert_eq!(CORNERS.map(|corner| transform.pixel(corner)), [[10.0, 10.0], [160.0, 110.0]]);
        assert_eq!(transform.position([85.0, 60.0]), [0.0, 1.0]);
    }

    #[test]
    fn a_graph_is_not_stretched_to_fill_a_very_wide_drawing() {
        let transform = Transform::fitting(&CORNERS, Size { width: 1000.0, height: 120.0 }, 10.0);
        assert!(distance(transform.scale, [85.0, 50.0]) < 1e-3);
        assert_eq!(transform.pixel([0.0, 1.0]), [500.0, 60.0]);
    }

    #[test]
    fn a_graph_gives_way_to_the_zoom_buttons_only_if_a_node_is_near_them() {
        let size = Size { width: 220.0, height: 172.0 };
        let lowest =
            |positions: [Point; 2]| Transform::fitting_beside_zoom_buttons(&positions, size, 10.0).pixel(positions[1]);
        assert!(distance(lowest(CORNERS), [210.0, 130.0]) < 1e-3);
        assert!(distance(lowest([[1.0, 0.0], [-1.0, 2.0]]), [10.0, 162.0]) < 1e-3);
    }

    #[test]
    fn zooming_keeps_the_pivot_in_place_even_at_the_limit() {
        for (zoom, scale) in [(2.0, 2.0), (1000.0, 64.0), (0.001, 0.25)] {
            let camera = Transform::IDENTITY.moved([0.0; 2], zoom, [30.0, 40.0]);
            assert_eq!(camera.scale, [scale; 2]);
            assert_eq!(camera.pixel([30.0, 40.0]), [30.0, 40.0]);
        }
    }

    #[test]
    fn the_camera_applies_after_the_frame() {
        let transform = Transform { offset: [1.0, 2.0], scale: [10.0; 2] };
        let camera = Transform { offset: [100.0, 0.0], scale: [2.0; 2] };
        assert_eq!(transform.through(camera).pixel([1.0, 1.0]), [122.0, 24.0]);
    }

    #[test]
    fn a_pill_reaches_further_sideways_than_up() {
        let pill = NodeShape { centre: [0.0; 2], half_size: [30.0, 10.0] };
        assert_eq!([[40.0, 0.0], [15.0, 14.0], [0.0, 0.0]].map(|point| pill.gap_to(point)), [10.0, 4.0, -10.0]);
        assert_eq!(pill.rim_towards([64.0, 0.0], 2.0), [32.0, 0.0]);
        assert_eq!(pill.rim_towards([0.0, -64.0], 2.0), [0.0, -12.0]);
    }

    #[test]
    fn an_arrow_key_prefers_a_node_straight_ahead_to_a_nearer_one_aside() {
        let positions = [[0.0, 0.0], [1.0, 2.0], [4.0, 0.0]];
        assert_eq!(next_towards(&positions, 0, [1, 0]), Some(2));
        assert_eq!(next_towards(&positions, 0, [0, 1]), Some(1));
        assert_eq!(next_towards(&positions, 0, [-1, 0]), None);
    }
}
