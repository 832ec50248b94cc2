//! Where a heatmap's grid of cells goes, given the room that its labels need. Pairs are `[across, down]`.

use crate::ui::hooks::Size;
use crate::ui::views::figure::FONT_SIZE;
use crate::ui::views::maths::sin_cos;

/// The smallest margins, which leave room for the axes' titles in the corner.
const MIN_LEFT: f32 = 88.0;
const MIN_TOP: f32 = 40.0;
/// The smallest top margin when the zoom buttons stand above the titles.
const MIN_TOP_WITH_ZOOM: f32 = 84.0;
pub const LABEL_GAP: f32 = 6.0;
const MAX_CELL: f32 = 72.0;
/// A cell of this size has room for a label. Cells stretch to it along the shorter side of a long map.
const ROOMY_CELL: f32 = 19.0;
const MIN_FONT_SIZE: f32 = 10.0;
/// A map with more cells than this on a side can always be zoomed.
const MAX_CELLS_WITHOUT_ZOOM: usize = 40;

/// The numbers of columns and rows in a map.
pub type CellCounts = [usize; 2];

/// The position and size of the grid, in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HeatmapLayout {
    pub left: f32,
    pub top: f32,
    /// The grid's width and height.
    pub sides: [f32; 2],
    /// The angle of the keys' labels, in degrees from the horizontal.
    pub slant: f32,
    pub can_zoom: bool,
    /// On paper there are no zoom buttons, and labels are thinned out where on screen they would shrink.
    pub is_on_paper: bool,
}

impl HeatmapLayout {
    /// `label_widths` holds the widths of the widest key label and of the widest query label.
    pub fn new(size: Size, cells: CellCounts, label_widths: [f32; 2]) -> Self {
        let plain = Self::fit(size, cells, label_widths, false);
        let is_dense = |axis: usize| {
            cells[axis] > MAX_CELLS_WITHOUT_ZOOM || plain.sides[axis] / (cells[axis] as f32) < MIN_FONT_SIZE
        };
        if is_dense(0) || is_dense(1) { Self::fit(size, cells, label_widths, true) } else { plain }
    }

    /// The layout for an export. `can_zoom` is that of the layout on screen, so that the same cells are in sight.
    pub fn on_paper(size: Size, cells: CellCounts, label_widths: [f32; 2], can_zoom: bool) -> Self {
        Self { can_zoom, is_on_paper: true, ..Self::fit(size, cells, label_widths, false) }
    }

    pub fn min_font_size(&self) -> f32 {
        if self.is_on_paper { FONT_SIZE } else { MIN_FONT_SIZE }
    }

    /// Takes the least slant at which the keys' labels do not collide: level, slanted or upright.
    fn fit(size: Size, cells: CellCounts, label_widths: [f32; 2], can_zoom: bool) -> Self {
        let [key_width, _] = label_widths;
        let cell_width = |layout: &Self| layout.sides[0] / cells[0] as f32;
        let level = Self::with_slant(size, cells, label_widths, can_zoom, 0.0);
        if cell_width(&level) >= key_width + 4.0 {
            return level;
        }
        let slanted = Self::with_slant(size, cells, label_widths, can_zoom, 50.0);
        if cell_width(&slanted) >= ROOMY_CELL {
            return slanted;
        }
        Self::with_slant(size, cells, label_widths, can_zoom, 90.0)
    }

    fn with_slant(size: Size, cells: CellCounts, label_widths: [f32; 2], can_zoom: bool, slant: f32) -> Self {
        let [key_width, query_width] = label_widths;
        let (sin, cos) = sin_cos(slant.to_radians());
        let min_top = if can_zoom { MIN_TOP_WITH_ZOOM } else { MIN_TOP };
        let left_margin = (query_width + 2.0 * LABEL_GAP).max(MIN_LEFT);
        let top = (key_width * sin + FONT_SIZE * cos + LABEL_GAP).max(min_top);
        // The last slanted label overhangs the grid on the right.
        let right_margin = if slant == 0.0 { 2.0 } else { (key_width * cos * 0.7).max(2.0) };
        let room = [size.width - left_margin - right_margin, size.height - top - 2.0].map(|room| room.max(1.0));

        let counts = cells.map(|count| count as f32);
        let cell = (room[0] / counts[0]).min(room[1] / counts[1]).min(MAX_CELL);
        // Whole pixels for each cell keep the edges crisp, where that wastes little.
        let side_of = |count: f32| if cell >= 12.0 { cell.floor() * count } else { (cell * count).round().max(1.0) };
        let square_sides = counts.map(side_of);
        let sides = [0, 1].map(|axis| {
            let stretched = (ROOMY_CELL * counts[axis]).min(room[axis]).min(square_sides[1 - axis]);
            square_sides[axis].max(stretched.floor())
        });
        let left = (left_margin + (room[0] - sides[0]).max(0.0) / 2.0).round();
        Self { left, top: top.round(), sides, slant, can_zoom, is_on_paper: false }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn layout(cells: CellCounts) -> HeatmapLayout {
        HeatmapLayout::new(Size { width: 590.0, height: 442.0 }, cells, [30.0, 30.0])
    }

    #[test]
    fn a_small_map_has_level_labels_and_is_centred() {
        // The margins leave 500 by 400 pixels, of which four of the largest cells take 288.
        let expected = HeatmapLayout {
            left: 194.0,
            top: 40.0,
            sides: [288.0; 2],
            slant: 0.0,
            can_zoom: false,
            is_on_paper: false,
        };
        assert_eq!(layout([4, 4]), expected);
    }

    #[test]
    fn labels_slant_further_as_cells_shrink() {
        assert_eq!([10, 16, 30].map(|count| layout([count; 2]).slant), [0.0, 50.0, 90.0]);
    }

    #[test]
    fn only_a_dense_map_zooms_and_it_leaves_room_for_the_buttons() {
        assert!(!layout([30, 30]).can_zoom);
        assert!(layout([41, 2]).can_zoom);
        assert_eq!(layout([41, 41]).top, 84.0);
    }

    #[test]
    fn the_rows_of_a_long_flat_map_stretch_to_fit_their_labels() {
        assert_eq!(layout([250, 3]).sides, [500.0, 57.0]);
    }
}
