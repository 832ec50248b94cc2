//! Where the grid and its labels go, and which part of the map is in sight. Pairs are across, then down.

use std::ops::Range;

use crate::ui::hooks::Size;
use crate::ui::views::figure::FONT_SIZE;

/// Leaves room for the axes' titles in the corner.
const LEAST_LEFT: f32 = 88.0;
const LEAST_TOP: f32 = 40.0;
/// With the zoom buttons above the titles.
const LEAST_TOP_WITH_ZOOM: f32 = 84.0;
pub const LABEL_GAP: f32 = 6.0;
const LARGEST_CELL: f32 = 72.0;
/// Along a long map's shorter side, cells stretch to this so that their labels fit.
const ROOMY_CELL: f32 = 19.0;
const SMALLEST_FONT: f32 = 10.0;
const FEWEST_CELLS: f32 = 8.0;
const ALWAYS_ZOOMS_PAST: usize = 40;

/// Columns and rows.
pub type Counts = [usize; 2];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    pub left: f32,
    pub top: f32,
    pub sides: [f32; 2],
    /// Of the labels on top, in degrees.
    pub slant: f32,
    pub can_zoom: bool,
}

impl Layout {
    /// `widest` is of the keys' labels, then of the queries'.
    pub fn new(size: Size, cells: Counts, widest: [f32; 2]) -> Self {
        let plain = Self::fit(size, cells, widest, false);
        let is_dense =
            |axis: usize| cells[axis] > ALWAYS_ZOOMS_PAST || plain.sides[axis] / (cells[axis] as f32) < SMALLEST_FONT;
        if is_dense(0) || is_dense(1) { Self::fit(size, cells, widest, true) } else { plain }
    }

    fn fit(size: Size, cells: Counts, [widest_key, widest_query]: [f32; 2], can_zoom: bool) -> Self {
        let least_top = if can_zoom { LEAST_TOP_WITH_ZOOM } else { LEAST_TOP };
        let counts = cells.map(|count| count as f32);
        let with_slant = |slant: f32| {
            let (sin, cos) = slant.to_radians().sin_cos();
            let margin = (widest_query + 2.0 * LABEL_GAP).max(LEAST_LEFT);
            let top = (widest_key * sin + FONT_SIZE * cos + LABEL_GAP).max(least_top);
            let overhang = if slant == 0.0 { 2.0 } else { (widest_key * cos * 0.7).max(2.0) };
            let room = [size.width - margin - overhang, size.height - top - 2.0].map(|room| room.max(1.0));
            let cell = (room[0] / counts[0]).min(room[1] / counts[1]).min(LARGEST_CELL);
            // Whole pixels for each cell keep the edges crisp, where that wastes little.
            let square =
                counts.map(|count| if cell >= 12.0 { cell.floor() * count } else { (cell * count).round().max(1.0) });
            let sides = [0, 1].map(|axis| {
                square[axis].max((ROOMY_CELL * counts[axis]).min(room[axis]).min(square[1 - axis]).floor())
            });
            let left = (margin + (room[0] - sides[0]).max(0.0) / 2.0).round();
            Self { left, top: top.round(), sides, slant, can_zoom }
        };
        let candidates =
            [(0.0, widest_key + 4.0), (50.0, ROOMY_CELL)].map(|(slant, least_cell)| (with_slant(slant), least_cell));
        let fitting = candidates.into_iter().find(|(layout, least_cell)| layout.sides[0] / counts[0] >= *least_cell);
        fitting.map_or_else(|| with_slant(90.0), |(layout, _)| layout)
    }
}

/// A part of the map. It moves smoothly, and is drawn in whole cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    /// Column and row of the top left cell.
    corner: [f32; 2],
    /// The most cells a side. Infinite for the whole map, whatever its size.
    span: f32,
}

fn longer(cells: Counts) -> f32 {
    cells[0].max(cells[1]) as f32
}

impl Viewport {
    pub const WHOLE: Self = Self { corner: [0.0; 2], span: f32::INFINITY };

    pub fn is_whole(self) -> bool {
        self.span.is_infinite()
    }

    fn span_along(self, cells: Counts, axis: usize) -> f32 {
        self.span.min(cells[axis] as f32)
    }

    fn with_corner(self, cells: Counts, corner: impl Fn(usize) -> f32) -> Self {
        Self { corner: [0, 1].map(corner), ..self }.within(cells)
    }

    pub fn within(self, cells: Counts) -> Self {
        let span = self.span.max(FEWEST_CELLS);
        if span >= longer(cells) {
            return Self::WHOLE;
        }
        Self { corner: [0, 1].map(|axis| self.corner[axis].min(cells[axis] as f32 - span).max(0.0)), span }
    }

    pub fn ranges(self, cells: Counts) -> [Range<usize>; 2] {
        [0, 1].map(|axis| {
            let span = self.span_along(cells, axis).round() as usize;
            let first = (self.corner[axis].round() as usize).min(cells[axis] - span);
            first..first + span
        })
    }

    /// `pivot` is in fractions of the sides.
    pub fn zoomed(self, cells: Counts, factor: f32, pivot: [f32; 2]) -> Self {
        let after = Self { span: (self.span.min(longer(cells)) / factor).max(FEWEST_CELLS), ..self };
        after.with_corner(cells, |axis| {
            self.corner[axis] + (self.span_along(cells, axis) - after.span_along(cells, axis)) * pivot[axis]
        })
    }

    /// Where it is drawn, so that a drag of one cell moves it by one cell.
    pub fn snapped(self) -> Self {
        Self { corner: self.corner.map(f32::round), ..self }
    }

    /// `by` is in fractions of the sides.
    pub fn panned(self, cells: Counts, by: [f32; 2]) -> Self {
        self.with_corner(cells, |axis| self.corner[axis] - by[axis] * self.span_along(cells, axis).round())
    }

    /// Moved no further than it takes to show this column and row.
    pub fn showing(self, cells: Counts, wanted: [Option<usize>; 2]) -> Self {
        let nearest =
            |axis: usize, at: f32| self.corner[axis].clamp(at + 1.0 - self.span_along(cells, axis).round(), at);
        self.with_corner(cells, |axis| wanted[axis].map_or(self.corner[axis], |at| nearest(axis, at as f32)))
    }
}

/// The layout and the viewport together.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    pub layout: Layout,
    pub columns: Range<usize>,
    pub rows: Range<usize>,
}

impl Grid {
    pub fn cell(&self) -> [f32; 2] {
        [self.layout.sides[0] / self.columns.len() as f32, self.layout.sides[1] / self.rows.len() as f32]
    }

    pub fn x(&self, column: usize) -> f32 {
        self.layout.left + (column as f32 - self.columns.start as f32) * self.cell()[0]
    }

    pub fn y(&self, row: usize) -> f32 {
        self.layout.top + (row as f32 - self.rows.start as f32) * self.cell()[1]
    }

    pub fn middle(&self, row: usize, column: usize) -> [f32; 2] {
        [self.x(column) + self.cell()[0] / 2.0, self.y(row) + self.cell()[1] / 2.0]
    }

    /// A point as fractions of the sides, from the grid's top left.
    pub fn fractions(&self, [x, y]: [f32; 2]) -> [f32; 2] {
        [(x - self.layout.left) / self.layout.sides[0], (y - self.layout.top) / self.layout.sides[1]]
    }

    /// The column and row under a point. Over a label, the other one is `None`.
    pub fn hit(&self, point: [f32; 2]) -> Option<[Option<usize>; 2]> {
        let [across, down] = self.fractions(point);
        let index = |range: &Range<usize>, fraction: f32| {
            (fraction >= 0.0).then(|| range.start + (fraction * range.len() as f32) as usize)
        };
        (across < 1.0 && down < 1.0 && across.max(down) >= 0.0)
            .then(|| [index(&self.columns, across), index(&self.rows, down)])
    }

    pub fn font_size(&self, axis: usize) -> f32 {
        self.cell()[axis].clamp(SMALLEST_FONT, FONT_SIZE)
    }

    /// Only every this-many labels fit.
    pub fn label_step(&self, axis: usize) -> usize {
        let cell = self.cell()[axis];
        if cell >= SMALLEST_FONT { 1 } else { (FONT_SIZE / cell).ceil() as usize }
    }
}
