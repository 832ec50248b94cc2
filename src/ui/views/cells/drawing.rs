//! Where the cells go, their colours, and the words around them.

use yew::prelude::*;

use super::{Cells, LABEL_GAP, MOST_LETTERS, Paint};
use crate::ui::views::figure::{FONT_SIZE, LETTER_WIDTH, px, shortened, width_of};
use crate::ui::views::text::{in_cell, number, weight};
use crate::ui::views::theme::{Palette, Ramp};

const LEAST_CELL_FOR_VALUES: f32 = 27.0;

/// Along the ramp, from 0 to 1.
fn position(ramp: Ramp, value: f32, high: f32) -> f32 {
    let share = value / high.max(f32::MIN_POSITIVE);
    if ramp == Ramp::Signed { 0.5 + 0.5 * share } else { share }
}

impl Cells {
    /// Whether column labels stand upright.
    fn turns_labels(&self) -> bool {
        self.column_labels.iter().any(|label| width_of(label) + 4.0 > self.cell[0])
    }

    /// Left, top, width and height of the cells.
    pub(super) fn frame(&self) -> [f32; 4] {
        let top = match self.column_labels.is_empty() || self.turns_labels() {
            true => Self::label_room(&self.column_labels),
            false => FONT_SIZE + LABEL_GAP,
        };
        let [rows, columns] = self.size().map(|count| count as f32);
        [Self::label_room(&self.row_labels), top, columns * self.cell[0], rows * self.cell[1]]
    }

    pub(super) fn labels(&self) -> Html {
        let [left, top, ..] = self.frame();
        let [across, down] = self.cell;
        let turned = self.turns_labels();
        let label = |text: &str, role: Option<&'static str>, anchor: &'static str, room: f32, transform: String| {
            html! { <text class={classes!("label", role)} text-anchor={anchor} font-size={px((room + 0.5).min(FONT_SIZE))} {transform}>{ shortened(text, MOST_LETTERS) }</text> }
        };
        let rows = self.row_labels.iter().enumerate().map(|(row, text)| {
            let place = format!("translate({} {})", left - LABEL_GAP, top + (row as f32 + 0.5) * down);
            label(text, (self.chosen[0] == Some(row)).then_some("query"), "end", down, place)
        });
        let columns = self.column_labels.iter().enumerate().map(|(column, text)| {
            let (anchor, lift, turn) = if turned { ("start", LABEL_GAP, -90) } else { ("middle", 2.0 * LABEL_GAP, 0) };
            let place = format!("translate({} {}) rotate({turn})", left + (column as f32 + 0.5) * across, top - lift);
            label(text, (self.chosen[1] == Some(column)).then_some("key"), anchor, across, place)
        });
        html! { <g>{ for rows }{ for columns }</g> }
    }

    /// Every weight if there is room, and the reading of the cell under the pointer.
    pub(super) fn values(&self, palette: &Palette, pointed: Option<[usize; 2]>) -> Html {
        let (Paint::Values(map, ramp, high), [left, top, width, _]) = (&*self.paint, self.frame()) else {
            return Html::default();
        };
        let middle = |[row, column]: [usize; 2]| {
            [left + (column as f32 + 0.5) * self.cell[0], top + (row as f32 + 0.5) * self.cell[1]]
        };
        let has_room = self.prints_values && self.cell[0].min(self.cell[1]) >= LEAST_CELL_FOR_VALUES;
        let printed = map.cells().enumerate().filter(|_| has_room).filter_map(|(index, value)| {
            let value = value.filter(|value| value.abs() >= 0.005)?;
            let [x, y] = middle([index / map.columns, index % map.columns]);
            let class = if palette.is_dark_at(*ramp, position(*ramp, value, *high)) { "on-dark" } else { "on-light" };
            let text = Some(in_cell(value)).filter(|text| 6.5 * text.chars().count() as f32 <= self.cell[0])?;
            Some(html! { <text {class} x={px(x)} y={px(y)}>{ text }</text> })
        });
        let reading = pointed.and_then(|cell| {
            let value = map.get(cell[0], cell[1])?;
            let [x, y] = middle(cell);
            let text = if *ramp == Ramp::Weight { weight(value) } else { number(value.into()) };
            let half = LETTER_WIDTH * text.chars().count() as f32 / 2.0 + 4.0;
            let transform = format!("translate({} {})", x.min(left + width - half).max(half), y - self.cell[1] / 2.0 - 13.0);
            Some(html! { <g class="reading" {transform}><rect x={px(-half)} y="-10" width={px(2.0 * half)} height="20" rx="5" /><text>{ text }</text></g> })
        });
        html! { <g class="cell-values"><g font-size="11">{ for printed }</g>{ reading }</g> }
    }

    pub(super) fn legend(&self) -> Option<Html> {
        let Paint::Values(_, ramp, high) = &*self.paint else { return None };
        let class = classes!("ramp", (*ramp == Ramp::Signed).then_some("signed"));
        let high = weight(*high);
        let low = if *ramp == Ramp::Signed { format!("−{high}") } else { "0".to_owned() };
        self.has_legend.then(
            || html! { <div class="colour-bar scale"><span>{ low }</span><i {class} /><span>{ high }</span></div> },
        )
    }
}

impl Paint {
    pub(super) fn pixels(&self, palette: &Palette) -> Vec<[u8; 4]> {
        match self {
            Self::Values(map, ramp, high) => {
                let colour = |value| palette.colour(*ramp, position(*ramp, value, *high));
                map.cells().map(|cell| cell.map_or([0; 4], colour)).collect()
            }
            Self::Colours(colours) => {
                let level = |channel: usize, pixel: usize| {
                    if channel < 3 { (255.0 * colours.slice(channel)[pixel]).round() as u8 } else { 255 }
                };
                (0..colours.slice(0).len()).map(|pixel| [0, 1, 2, 3].map(|channel| level(channel, pixel))).collect()
            }
        }
    }
}
