//! Converts between a heatmap's visible cells and pixels. Pairs are `[across, down]`, and `axis` indexes them.

use std::ops::Range;

use super::layout::HeatmapLayout;
use crate::ui::views::figure::FONT_SIZE;

/// The cells that are in sight, and where they are drawn.
#[derive(Clone, Debug, PartialEq)]
pub struct HeatmapGrid {
    pub layout: HeatmapLayout,
    pub columns: Range<usize>,
    pub rows: Range<usize>,
}

impl HeatmapGrid {
    pub fn cell_size(&self) -> [f32; 2] {
        [self.layout.sides[0] / self.columns.len() as f32, self.layout.sides[1] / self.rows.len() as f32]
    }

    pub fn cell_centre(&self, row: usize, column: usize) -> [f32; 2] {
        let [width, height] = self.cell_size();
        let left = self.layout.left + (column as f32 - self.columns.start as f32) * width;
        let top = self.layout.top + (row as f32 - self.rows.start as f32) * height;
        [left + width / 2.0, top + height / 2.0]
    }

    /// Converts a point in pixels to fractions of the grid's sides, from its top left.
    pub fn fractions(&self, [x, y]: [f32; 2]) -> [f32; 2] {
        [(x - self.layout.left) / self.layout.sides[0], (y - self.layout.top) / self.layout.sides[1]]
    }

    /// The column and row under a point. Over a column's label there is no row, and over a row's label no column.
    pub fn cell_at(&self, point: [f32; 2]) -> Option<[Option<usize>; 2]> {
        let [across, down] = self.fractions(point);
        let index = |range: &Range<usize>, fraction: f32| {
            (fraction >= 0.0).then(|| range.start + (fraction * range.len() as f32) as usize)
        };
        let is_on_cell_or_label = across < 1.0 && down < 1.0 && across.max(down) >= 0.0;
        is_on_cell_or_label.then(|| [index(&self.columns, across), index(&self.rows, down)])
    }

    /// The font size of the labels along an axis.
    pub fn font_size(&self, axis: usize) -> f32 {
        self.cell_size()[axis].clamp(self.layout.min_font_size(), FONT_SIZE)
    }

    /// The number of cells from one label to the next along an axis, which is 1 if every label fits.
    pub fn label_step(&self, axis: usize) -> usize {
        let cell = self.cell_size()[axis];
        if cell >= self.layout.min_font_size() { 1 } else { (FONT_SIZE / cell).ceil() as usize }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Has cells that are 20 pixels wide and 4 high.
    fn grid() -> HeatmapGrid {
        let layout = HeatmapLayout {
            left: 100.0,
            top: 50.0,
            sides: [200.0, 80.0],
            slant: 0.0,
            can_zoom: true,
            is_on_paper: false,
        };
        HeatmapGrid { layout, columns: 10..20, rows: 30..50 }
    }

    #[test]
    fn a_cell_and_its_centre_lead_to_each_other() {
        assert_eq!(grid().cell_centre(32, 11), [130.0, 60.0]);
        assert_eq!(grid().cell_at([130.0, 60.0]), Some([Some(11), Some(32)]));
    }

    #[test]
    fn a_label_stands_for_a_whole_row_or_column() {
        assert_eq!(grid().cell_at([90.0, 60.0]), Some([None, Some(32)]));
        assert_eq!(grid().cell_at([130.0, 40.0]), Some([Some(11), None]));
    }

    #[test]
    fn the_corner_and_the_far_edges_hold_nothing() {
        for point in [[90.0, 40.0], [300.0, 60.0], [130.0, 130.0]] {
            assert_eq!(grid().cell_at(point), None, "{point:?}");
        }
    }

    #[test]
    fn small_cells_get_fewer_and_smaller_labels() {
        assert_eq!([0, 1].map(|axis| grid().label_step(axis)), [1, 4]);
        assert_eq!([0, 1].map(|axis| grid().font_size(axis)), [13.0, 10.0]);
    }

    #[test]
    fn on_paper_labels_are_thinned_out_and_never_shrink() {
        let on_screen = HeatmapGrid { rows: 0..7, ..grid() };
        let on_paper =
            HeatmapGrid { layout: HeatmapLayout { is_on_paper: true, ..grid().layout }, ..on_screen.clone() };
        assert_eq!([on_screen.label_step(1), on_paper.label_step(1)], [1, 2]);
        assert_eq!(on_paper.font_size(1), 13.0);
    }
}
