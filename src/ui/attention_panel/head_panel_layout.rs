//! Where the maps of a panel of heads go. Pairs are `[across, down]`.

pub const LABEL_GAP: f32 = 4.0;
/// The least distance from one label to the next. Few labels have both ascenders and descenders, so this is a little
/// less than their font size.
pub const LABEL_PITCH: f32 = 12.0;
const COLUMN_GAP: f32 = 8.0;
const TITLE_HEIGHT: f32 = 24.0;
/// A narrower map has no room for its title.
const MIN_MAP_WIDTH: f32 = 54.0;
const MAX_CELL: f32 = 56.0;
/// The most rows of maps for each column, so that the panel fits on a page.
const MAX_ROWS_PER_COLUMN: f32 = 1.5;

/// The rows and columns of maps, in pixels.
#[derive(Debug, PartialEq)]
pub struct HeadPanelLayout {
    pub columns: usize,
    left: f32,
    /// The width and height of each map.
    sides: [f32; 2],
    pub height: f32,
}

impl HeadPanelLayout {
    /// Takes as many columns as leave room for every token's label, or more if the panel would be too tall.
    ///
    /// `cells` counts the keys and the queries, and `label_widths` holds the width of the widest label of each.
    pub fn new(width: f32, heads: usize, cells: [usize; 2], label_widths: [f32; 2]) -> Self {
        let keys = cells[0] as f32;
        let queries = cells[1] as f32;
        let [key_width, query_width] = label_widths;
        let left_margin = query_width + LABEL_GAP;
        let room = width - left_margin + COLUMN_GAP;
        let columns_of = |map_width: f32| (room / (map_width + COLUMN_GAP)).floor();
        let fewest = (heads as f32 / MAX_ROWS_PER_COLUMN).sqrt().ceil();
        let columns = columns_of(keys * LABEL_PITCH).max(fewest).min(columns_of(MIN_MAP_WIDTH)).max(1.0) as usize;
        // Of the layouts with this many rows, the one with the fewest columns has the fullest last row.
        let rows = heads.div_ceil(columns);
        let columns = heads.div_ceil(rows);

        let map_width = (room / columns as f32 - COLUMN_GAP).min(keys * MAX_CELL).floor();
        // Cells are square, unless that would make a map very flat or very tall.
        let map_height = (map_width * queries / keys).max(map_width.min(queries * LABEL_PITCH)).min(2.0 * map_width);
        let left = left_margin + (room - (map_width + COLUMN_GAP) * columns as f32) / 2.0;
        let height = rows as f32 * (TITLE_HEIGHT + map_height.round()) + LABEL_GAP + key_width;
        Self { columns, left: left.floor(), sides: [map_width, map_height.round()], height }
    }

    /// The left, top, width and height of a map.
    pub fn frame(&self, index: usize) -> [f32; 4] {
        let [width, height] = self.sides;
        let left = self.left + (index % self.columns) as f32 * (width + COLUMN_GAP);
        let top = TITLE_HEIGHT + (index / self.columns) as f32 * (TITLE_HEIGHT + height);
        [left, top, width, height]
    }
}

#[cfg(test)]
mod tests {
    use super::HeadPanelLayout;

    /// The labels leave 400 pixels for the maps.
    fn layout(heads: usize, cells: [usize; 2]) -> HeadPanelLayout {
        HeadPanelLayout::new(444.0, heads, cells, [40.0; 2])
    }

    #[test]
    fn four_heads_make_a_square_where_three_would_fit_in_a_row() {
        assert_eq!(layout(3, [8, 8]).columns, 3);
        let square = layout(4, [8, 8]);
        assert_eq!(square, HeadPanelLayout { columns: 2, left: 44.0, sides: [196.0; 2], height: 484.0 });
        assert_eq!(square.frame(3), [248.0, 244.0, 196.0, 196.0]);
    }

    #[test]
    fn a_long_text_gives_up_labels_before_the_panel_grows_tall_and_titles_always_fit() {
        assert_eq!(layout(12, [100, 100]).columns, 3);
        assert_eq!(layout(144, [100, 100]).columns, 6);
    }

    #[test]
    fn a_map_of_two_texts_is_neither_very_flat_nor_very_tall() {
        assert_eq!(layout(1, [200, 2]).sides, [400.0, 24.0]);
        assert_eq!(layout(1, [2, 200]).sides, [112.0, 224.0]);
    }
}
