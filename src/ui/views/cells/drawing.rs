//! Where the cells go, their colours, and the words around them.

use yew::prelude::*;

use super::builder::{CellContent, Cells, LABEL_GAP, MAX_LABEL_LETTERS};
use crate::ui::views::figure::{FONT_SIZE, LETTER_WIDTH, px, shortened, text_width};
use crate::ui::views::text::{in_cell, number, weight};
use crate::ui::views::theme::{Palette, Ramp};

const MIN_CELL_FOR_VALUES: f32 = 27.0;
/// The width of a letter of a value that is printed in its cell.
const VALUE_LETTER_WIDTH: f32 = 6.5;

/// A value's position along a ramp that ends at `high`, from 0 to 1.
fn ramp_position(ramp: Ramp, value: f32, high: f32) -> f32 {
    let share = value / high.max(f32::MIN_POSITIVE);
    if ramp == Ramp::Signed { 0.5 + 0.5 * share } else { share }
}

/// The label of a row or column that is `thickness` pixels thick.
fn label(text: &str, role: Option<&'static str>, anchor: &'static str, thickness: f32, transform: String) -> Html {
    let font_size = (thickness + 0.5).min(FONT_SIZE);
    html! {
        <text class={classes!("label", role)} text-anchor={anchor} font-size={px(font_size)} {transform}>
            { shortened(text, MAX_LABEL_LETTERS) }
        </text>
    }
}

impl Cells {
    /// Whether the column labels are too wide to lie level. One character always fits, since its font shrinks
    /// with its cell.
    fn has_upright_labels(&self) -> bool {
        self.column_labels.iter().any(|label| label.chars().count() > 1 && text_width(label) + 4.0 > self.cell_size[0])
    }

    /// The left, top, width and height of the cells, without their labels.
    pub fn frame(&self) -> [f32; 4] {
        let has_level_labels = !self.column_labels.is_empty() && !self.has_upright_labels();
        let top = if has_level_labels { FONT_SIZE + LABEL_GAP } else { Self::label_width(&self.column_labels) };
        let [rows, columns] = self.shape().map(|count| count as f32);
        let [cell_width, cell_height] = self.cell_size;
        let title_room = if self.axis_titles.is_some() { Self::AXIS_TITLE_ROOM } else { 0.0 };
        [title_room + Self::label_width(&self.row_labels), title_room + top, columns * cell_width, rows * cell_height]
    }

    fn titles(&self) -> Html {
        let Some([rows, columns]) = &self.axis_titles else { return Html::default() };
        let [left, top, _, height] = self.frame();
        let inset = FONT_SIZE / 2.0;
        html! {
            <g class="axis-titles" text-anchor="middle" font-size={px(FONT_SIZE)}>
                <text transform={format!("translate({inset} {}) rotate(-90)", top + height / 2.0)}>{ rows }</text>
                // Centred, it would read as the last word of the tile's own title.
                <text text-anchor="start" x={px(left)} y={px(inset)}>{ columns }{ " →" }</text>
            </g>
        }
    }

    pub(super) fn labels(&self, marks_chosen: bool) -> Html {
        let [left, top, ..] = self.frame();
        let [cell_width, cell_height] = self.cell_size;
        let [chosen_row, chosen_column] = if marks_chosen { self.chosen } else { [None; 2] };
        let rows = self.row_labels.iter().enumerate().map(|(row, text)| {
            let transform = format!("translate({} {})", left - LABEL_GAP, top + (row as f32 + 0.5) * cell_height);
            label(text, (chosen_row == Some(row)).then_some("query"), "end", cell_height, transform)
        });

        let is_upright = self.has_upright_labels();
        let anchor = if is_upright { "start" } else { "middle" };
        let y = top - if is_upright { LABEL_GAP } else { 2.0 * LABEL_GAP };
        let degrees = if is_upright { -90 } else { 0 };
        let columns = self.column_labels.iter().enumerate().map(|(column, text)| {
            let x = left + (column as f32 + 0.5) * cell_width;
            let transform = format!("translate({x} {y}) rotate({degrees})");
            label(text, (chosen_column == Some(column)).then_some("key"), anchor, cell_width, transform)
        });
        html! {
            <g>
                { for rows }
                { for columns }
                { self.titles() }
            </g>
        }
    }

    /// Each value in its cell, if there is room, and a tooltip with the value of the `pointed` cell.
    pub(super) fn values(&self, palette: &Palette, pointed: Option<[usize; 2]>) -> Html {
        let CellContent::Values { ref map, ramp, high } = *self.content else { return Html::default() };
        let [left, top, width, _] = self.frame();
        let [cell_width, cell_height] = self.cell_size;
        let centre_of = |row: usize, column: usize| {
            [left + (column as f32 + 0.5) * cell_width, top + (row as f32 + 0.5) * cell_height]
        };

        let mut printed = Vec::new();
        let max_letters = (cell_width / VALUE_LETTER_WIDTH) as usize;
        if !self.words.is_empty() || (self.prints_values && cell_width.min(cell_height) >= MIN_CELL_FOR_VALUES) {
            for (index, value) in map.cells().enumerate() {
                let Some(value) = value else { continue };
                let text = self.words.get(index).map_or_else(|| in_cell(value), |word| shortened(word, max_letters));
                if self.words.is_empty() && (value.abs() < 0.005 || text.chars().count() > max_letters) {
                    continue;
                }
                let [x, y] = centre_of(index / map.columns, index % map.columns);
                let is_dark = palette.is_dark_at(ramp, ramp_position(ramp, value, high));
                let class = if is_dark { "on-dark" } else { "on-light" };
                printed.push(html! { <text {class} x={px(x)} y={px(y)}>{ text }</text> });
            }
        }

        let tooltip = pointed.and_then(|[row, column]| {
            let value = map.get(row, column)?;
            let text = if ramp == Ramp::Weight { weight(value) } else { number(value.into()) };
            let [x, y] = centre_of(row, column);
            Some(tooltip(text, [x, y - cell_height / 2.0], left + width))
        });
        html! {
            <g class="cell-values">
                <g font-size="11">{ for printed }</g>
                { tooltip }
            </g>
        }
    }

    pub(super) fn legend(&self) -> Option<Html> {
        let CellContent::Values { ref map, ramp, high } = *self.content else { return None };
        if !self.has_legend {
            return None;
        }
        let is_signed = ramp == Ramp::Signed;
        let low = if is_signed { format!("−{}", weight(high)) } else { "0".to_owned() };
        // A value may pass the end of the scale by rounding alone.
        let is_clipped = !is_signed && map.largest_magnitude() > 1.01 * high.max(f32::MIN_POSITIVE);
        let high = format!("{}{}", if is_clipped { "≥" } else { "" }, weight(high));
        Some(html! {
            <div class="colour-bar scale">
                <span>{ low }</span>
                <i class={classes!("ramp", is_signed.then_some("signed"))} />
                <span>{ high }</span>
            </div>
        })
    }
}

/// A box of text just above a point, moved sideways if need be to stay between 0 and `right`.
fn tooltip(text: String, [x, y]: [f32; 2], right: f32) -> Html {
    let half_width = LETTER_WIDTH * text.chars().count() as f32 / 2.0 + 4.0;
    let transform = format!("translate({} {})", x.min(right - half_width).max(half_width), y - 13.0);
    html! {
        <g class="reading" {transform}>
            <rect x={px(-half_width)} y="-10" width={px(2.0 * half_width)} height="20" rx="5" />
            <text>{ text }</text>
        </g>
    }
}

impl CellContent {
    /// The RGBA of each cell, row by row. A masked cell is transparent.
    pub(super) fn pixels(&self, palette: &Palette) -> Vec<[u8; 4]> {
        match self {
            Self::Values { map, ramp, high } => {
                let colour = |value| palette.colour(*ramp, ramp_position(*ramp, value, *high));
                map.cells().map(|cell| cell.map_or([0; 4], colour)).collect()
            }
            Self::Colours(colours) => {
                let level = |channel: usize, pixel: usize| (255.0 * colours.slice(channel)[pixel]).round() as u8;
                let rgba = |pixel: usize| [level(0, pixel), level(1, pixel), level(2, pixel), 255];
                (0..colours.slice(0).len()).map(rgba).collect()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::analysis::masked_matrix::MaskedMatrix;

    #[test]
    fn zero_is_in_the_middle_of_a_signed_ramp() {
        assert_eq!([-4.0, 0.0, 2.0].map(|value| ramp_position(Ramp::Signed, value, 4.0)), [0.0, 0.5, 0.75]);
        assert_eq!(ramp_position(Ramp::Weight, 1.0, 4.0), 0.25);
        assert_eq!(ramp_position(Ramp::Weight, 0.0, 0.0), 0.0);
    }

    #[test]
    fn the_frame_leaves_room_for_level_or_upright_labels() {
        let cells = || Cells::weights(MaskedMatrix::from_fn(2, 3, |_, _| Some(1.0)), 20.0);
        assert_eq!(cells().frame(), [0.0, 0.0, 60.0, 40.0]);
        assert_eq!(cells().column_labels(&["a".into()]).frame(), [0.0, 18.0, 60.0, 40.0]);
        // Four letters are 31.2 pixels wide, and the gap adds 5.
        assert_eq!(cells().column_labels(&["word".into()]).row_labels(&["a".into()]).frame(), [13.0, 37.0, 60.0, 40.0]);
    }
}
