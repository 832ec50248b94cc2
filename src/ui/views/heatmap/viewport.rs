//! Which part of a zoomed heatmap is in sight. Pairs are `[across, down]`, and `axis` indexes them.

use std::ops::Range;

use super::layout::CellCounts;

/// Zooming in stops at this many cells a side.
const MIN_SPAN: f32 = 8.0;

/// A window on the map. It moves in fractions of a cell, and is rounded to whole cells when it is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    /// The column and row of the top left cell.
    corner: [f32; 2],
    /// How many cells are shown along a side, at most. Infinity shows the whole map, whatever its size.
    span: f32,
}

fn longer_side(cells: CellCounts) -> f32 {
    cells[0].max(cells[1]) as f32
}

impl Viewport {
    pub const WHOLE: Self = Self { corner: [0.0; 2], span: f32::INFINITY };

    pub fn is_whole(self) -> bool {
        self.span.is_infinite()
    }

    fn span_along(self, cells: CellCounts, axis: usize) -> f32 {
        self.span.min(cells[axis] as f32)
    }

    /// Moves the corner to where `corner_along` says for each axis, as far as the map's edges allow.
    fn with_corner(self, cells: CellCounts, corner_along: impl Fn(usize) -> f32) -> Self {
        Self { corner: [0, 1].map(corner_along), ..self }.clamped(cells)
    }

    /// The nearest viewport that lies inside the map.
    pub fn clamped(self, cells: CellCounts) -> Self {
        let span = self.span.max(MIN_SPAN);
        if span >= longer_side(cells) {
            return Self::WHOLE;
        }
        Self { corner: [0, 1].map(|axis| self.corner[axis].min(cells[axis] as f32 - span).max(0.0)), span }
    }

    /// The columns and the rows that are in sight.
    pub fn ranges(self, cells: CellCounts) -> [Range<usize>; 2] {
        [0, 1].map(|axis| {
            let span = self.span_along(cells, axis).round() as usize;
            let first = (self.corner[axis].round() as usize).min(cells[axis] - span);
            first..first + span
        })
    }

    /// Zooms in by `factor`. The `pivot`, in fractions of the grid's sides, stays over the same cell.
    pub fn zoomed(self, cells: CellCounts, factor: f32, pivot: [f32; 2]) -> Self {
        let after = Self { span: (self.span.min(longer_side(cells)) / factor).max(MIN_SPAN), ..self };
        after.with_corner(cells, |axis| {
            self.corner[axis] + (self.span_along(cells, axis) - after.span_along(cells, axis)) * pivot[axis]
        })
    }

    /// Rounds the corner to where it is drawn, so that a drag of one cell then moves it by one cell.
    pub fn snapped(self) -> Self {
        Self { corner: self.corner.map(f32::round), ..self }
    }

    /// Drags the map `by` fractions of the grid's sides.
    pub fn panned(self, cells: CellCounts, by: [f32; 2]) -> Self {
        self.with_corner(cells, |axis| self.corner[axis] - by[axis] * self.span_along(cells, axis).round())
    }

    /// Moves no further than it takes to show the `wanted` column and row.
    pub fn showing(self, cells: CellCounts, wanted: [Option<usize>; 2]) -> Self {
        self.with_corner(cells, |axis| {
            let Some(index) = wanted[axis] else { return self.corner[axis] };
            let index = index as f32;
            self.corner[axis].clamp(index + 1.0 - self.span_along(cells, axis).round(), index)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CELLS: CellCounts = [100, 100];

    /// Shows cells 40 to 59 along each axis.
    fn middle() -> Viewport {
        Viewport::WHOLE.zoomed(CELLS, 5.0, [0.5; 2])
    }

    #[test]
    fn zooming_keeps_the_pivot_in_place() {
        assert_eq!(middle().ranges(CELLS), [40..60, 40..60]);
        assert_eq!(Viewport::WHOLE.zoomed(CELLS, 2.0, [0.0, 1.0]).ranges(CELLS), [0..50, 50..100]);
    }

    #[test]
    fn zooming_stops_at_eight_cells_and_at_the_whole_map() {
        assert_eq!(middle().zoomed(CELLS, 100.0, [0.0; 2]).ranges(CELLS), [40..48, 40..48]);
        assert!(middle().zoomed(CELLS, 0.1, [0.0; 2]).is_whole());
    }

    #[test]
    fn a_short_side_stays_whole() {
        assert_eq!(Viewport::WHOLE.zoomed([100, 3], 2.0, [0.5; 2]).ranges([100, 3]), [25..75, 0..3]);
    }

    #[test]
    fn panning_follows_the_pointer_as_far_as_the_edge() {
        assert_eq!(middle().panned(CELLS, [0.5, -9.0]).ranges(CELLS), [30..50, 80..100]);
    }

    #[test]
    fn showing_a_cell_moves_as_little_as_possible() {
        assert_eq!(middle().showing(CELLS, [Some(59), None]), middle());
        assert_eq!(middle().showing(CELLS, [Some(70), Some(5)]).ranges(CELLS), [51..71, 5..25]);
    }
}
