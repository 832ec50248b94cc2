//! From a graph's places to the pixels of its drawing.

use crate::data::graph::Point;
use crate::ui::hooks::Size;

/// A layout's distances mean little, so it may be stretched this much to fill its drawing.
const MOST_STRETCH: f32 = 1.7;

/// `pixel = offset + scale · place`
#[derive(Clone, Copy, PartialEq)]
pub struct Frame {
    pub offset: Point,
    pub scale: Point,
}

impl Frame {
    /// Places are pixels.
    pub const IDENTITY: Self = Self { offset: [0.0; 2], scale: [1.0; 2] };

    pub fn around(places: &[Point], size: Size, margin: f32) -> Self {
        let [low, high] = [f32::min, f32::max]
            .map(|pick| [0, 1].map(|axis| places.iter().map(|place| place[axis]).reduce(pick).unwrap_or(0.0)));
        let room = [size.width, size.height];
        let fits = |axis: usize| (room[axis] - 2.0 * margin).max(1.0) / (high[axis] - low[axis]).max(0.5);
        let scale = [0, 1].map(|axis| fits(axis).min(MOST_STRETCH * fits(1 - axis)));
        Self { offset: [0, 1].map(|axis| (room[axis] - scale[axis] * (low[axis] + high[axis])) / 2.0), scale }
    }

    pub fn pixel(self, place: Point) -> Point {
        [0, 1].map(|axis| self.offset[axis] + self.scale[axis] * place[axis])
    }

    pub fn place(self, pixel: Point) -> Point {
        [0, 1].map(|axis| (pixel[axis] - self.offset[axis]) / self.scale[axis])
    }

    /// This frame, as a camera shows it.
    pub fn through(self, camera: Self) -> Self {
        Self { offset: camera.pixel(self.offset), scale: [0, 1].map(|axis| self.scale[axis] * camera.scale[axis]) }
    }

    pub fn moved(self, by: Point, zoom: f32, pivot: Point) -> Self {
        let scale = self.scale.map(|scale| (scale * zoom).clamp(0.25, 64.0));
        let offset = [0, 1]
            .map(|axis| pivot[axis] + (self.offset[axis] + by[axis] - pivot[axis]) * scale[axis] / self.scale[axis]);
        Self { offset, scale }
    }
}

pub fn distance(a: Point, b: Point) -> f32 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

pub fn between(from: Point, to: Point, share: f32) -> Point {
    [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis]))
}

/// The nearest node that lies roughly this way.
pub fn next_towards(places: &[Point], from: usize, way: [isize; 2]) -> Option<usize> {
    let cost = |node: usize| {
        let [x, y] = [0, 1].map(|axis| places[node][axis] - places[from][axis]);
        let along = x * way[0] as f32 + y * way[1] as f32;
        let aside = x * way[1] as f32 + y * way[0] as f32;
        (along > 0.0).then(|| (node, along + 2.0 * aside.abs()))
    };
    (0..places.len()).filter_map(cost).min_by(|(_, a), (_, b)| a.total_cmp(b)).map(|(node, _)| node)
}
