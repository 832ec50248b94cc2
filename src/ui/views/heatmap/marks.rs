//! What is drawn over and around a heatmap's cells.

use std::ops::Range;

use yew::prelude::*;

use super::grid::HeatmapGrid;
use super::layout::{HeatmapLayout, LABEL_GAP};
use crate::data::analysis::focus::{Direction, Focus};
use crate::t;
use crate::ui::hooks::PtrEq;
use crate::ui::views::figure::{FONT_SIZE, LETTER_WIDTH, Label, MapFigure, px, role_classes};
use crate::ui::views::text::in_cell;
use crate::ui::views::theme::{Ramp, use_palette};

const MIN_CELL_FOR_VALUES: f32 = 24.0;
/// In smaller cells, values drop their leading zero.
const MIN_CELL_FOR_FULL_VALUES: f32 = 44.0;
const MIN_FONT_FOR_VALUES: f32 = 8.0;
const MIN_FONT_FOR_VALUES_ON_PAPER: f32 = 11.0;
const MIN_CELL_FOR_LINES: f32 = 9.0;

/// The rows or columns that get a label: the chosen one, and every `step`th that does not collide with it.
fn labelled_indices(range: &Range<usize>, step: usize, chosen: usize) -> impl Iterator<Item = usize> {
    let is_chosen_in_sight = range.contains(&chosen);
    range.clone().filter(move |&index| {
        let collides = is_chosen_in_sight && index.abs_diff(chosen) < step;
        index == chosen || (index % step == 0 && !collides)
    })
}

pub fn axis_label(
    label: &Label,
    size: f32,
    role: Option<&'static str>,
    anchor: &'static str,
    transform: String,
) -> Html {
    let size = if role.is_some() { FONT_SIZE.min(size + 2.0) } else { size };
    html! {
        <text class={label.classes(role)} text-anchor={anchor} font-size={px(size)} {transform}>{ &label.short }</text>
    }
}

/// The axes' titles, the queries' labels on the left, and the keys' labels on top. Those of `focus` stand out.
pub fn axes(figure: &MapFigure, grid: &HeatmapGrid, focus: Option<&Focus>) -> Html {
    let HeatmapLayout { left, top, slant, .. } = grid.layout;
    // With no focus, the chosen cell is one that is never in sight.
    let (query, key) = focus.map_or((usize::MAX, usize::MAX), Focus::cell);
    let query_labels = labelled_indices(&grid.rows, grid.label_step(1), query).map(|row| {
        let [_, y] = grid.cell_centre(row, 0);
        let transform = format!("translate({} {y})", left - LABEL_GAP);
        axis_label(&figure.queries[row], grid.font_size(1), (row == query).then_some("query"), "end", transform)
    });
    let key_anchor = if slant == 0.0 { "middle" } else { "start" };
    let key_y = top - if slant == 0.0 { 2.0 * LABEL_GAP } else { LABEL_GAP };
    let key_labels = labelled_indices(&grid.columns, grid.label_step(0), key).map(|column| {
        let [x, _] = grid.cell_centre(0, column);
        let transform = format!("translate({x} {key_y}) rotate({})", -slant);
        axis_label(&figure.keys[column], grid.font_size(0), (column == key).then_some("key"), key_anchor, transform)
    });
    let title_x = px(left - LABEL_GAP);
    html! {
        <>
            <text class="axis-title key" x={title_x.clone()} y={px(top - 30.0)}>{ t!("axis-keys") }</text>
            <text class="axis-title query" x={title_x} y={px(top - 13.0)}>{ t!("axis-queries") }</text>
            <g class="query-labels">{ for query_labels }</g>
            <g class="key-labels">{ for key_labels }</g>
        </>
    }
}

fn outline(class: Classes, [x, y, width, height]: [f32; 4]) -> Html {
    html! { <rect {class} x={px(x)} y={px(y)} width={px(width)} height={px(height)} /> }
}

/// The outlines of the subject's row or column, and of the focused cell.
pub fn outlines(grid: &HeatmapGrid, focus: &Focus) -> Html {
    let HeatmapLayout { left, top, sides, .. } = grid.layout;
    let (query, key) = focus.cell();
    // An outline that fitted a tiny cell would hide it.
    let [width, height] = grid.cell_size().map(|side| side.max(5.0));
    let [centre_x, centre_y] = grid.cell_centre(query, key);
    let x = centre_x - width / 2.0;
    let y = centre_y - height / 2.0;
    let is_row_in_sight = grid.rows.contains(&query);
    let is_column_in_sight = grid.columns.contains(&key);
    let band = match focus.direction {
        Direction::LooksAt => is_row_in_sight.then_some([left, y, sides[0], height]),
        Direction::LookedAtBy => is_column_in_sight.then_some([x, top, width, sides[1]]),
    };
    let (subject_role, _) = role_classes(focus.direction);
    html! {
        <>
            { band.map(|band| outline(classes!("band", subject_role), band)).unwrap_or_default() }
            if is_row_in_sight && is_column_in_sight {
                { outline(classes!("cursor"), [x - 1.0, y - 1.0, width + 2.0, height + 2.0]) }
            }
        </>
    }
}

/// The SVG path of the lines between cells. Each lies on the middle of a pixel, to be crisp.
fn cell_lines(grid: &HeatmapGrid) -> String {
    let HeatmapLayout { left, top, sides: [width, height], .. } = grid.layout;
    let offset = |axis: usize, index: usize| (index as f32 * grid.cell_size()[axis]).round() + 0.5;
    let vertical = (1..grid.columns.len()).map(|column| format!("M{} {top}v{height}", left + offset(0, column)));
    let horizontal = (1..grid.rows.len()).map(|row| format!("M{left} {}h{width}", top + offset(1, row)));
    vertical.chain(horizontal).collect()
}

/// The number that is printed in a cell.
struct CellValue {
    weight: f32,
    text: String,
    centre: [f32; 2],
}

/// The numbers of the visible cells, except for those that are masked or that round to zero.
fn cell_values(figure: &MapFigure, grid: &HeatmapGrid, cell_side: f32) -> Vec<CellValue> {
    let mut values = Vec::new();
    for row in grid.rows.clone() {
        for column in grid.columns.clone() {
            let Some(weight) = figure.map.get(row, column).filter(|weight| weight.abs() >= 0.005) else { continue };
            let has_room = cell_side >= MIN_CELL_FOR_FULL_VALUES;
            let text = if has_room { format!("{weight:.2}").replace('-', "−") } else { in_cell(weight) };
            values.push(CellValue { weight, text, centre: grid.cell_centre(row, column) });
        }
    }
    values
}

#[derive(PartialEq, Properties)]
pub struct CellDetailProps {
    pub figure: PtrEq<MapFigure>,
    pub grid: HeatmapGrid,
}

/// The lines between large cells, and their values. It is a component so that hovering does not redraw it.
#[component]
pub fn CellDetail(CellDetailProps { figure, grid }: &CellDetailProps) -> Html {
    let palette = use_palette();
    let Some(palette) = palette else { return Html::default() };
    let [cell_width, cell_height] = grid.cell_size();
    let cell_side = cell_width.min(cell_height);
    let lines = if cell_side >= MIN_CELL_FOR_LINES { cell_lines(grid) } else { String::new() };
    let mut values = if cell_side >= MIN_CELL_FOR_VALUES { cell_values(figure, grid, cell_side) } else { Vec::new() };

    // A blank cell reads as zero, so the longest number sets the size, and either all are printed or none.
    let max_letters = values.iter().map(|value| value.text.chars().count()).max().unwrap_or(1);
    let fitting_size = (cell_width - 2.0) / (max_letters as f32 * LETTER_WIDTH / FONT_SIZE);
    let font_size = (cell_side * 0.42).min(FONT_SIZE).min(fitting_size);
    let min_font_size = if grid.layout.is_on_paper { MIN_FONT_FOR_VALUES_ON_PAPER } else { MIN_FONT_FOR_VALUES };
    if font_size < min_font_size {
        values.clear();
    }

    let texts = values.into_iter().map(|CellValue { weight, text, centre: [x, y] }| {
        let class = match figure.scale.position(weight) {
            ..0.06 if !figure.scale.is_signed() => "faint",
            position if palette.is_dark_at(Ramp::of(figure.scale), position) => "on-dark",
            _ => "on-light",
        };
        html! { <text {class} x={px(x)} y={px(y)}>{ text }</text> }
    });
    html! {
        <>
            <path class="cell-lines" d={lines} />
            <g class="cell-values" font-size={px(font_size.max(MIN_FONT_FOR_VALUES))}>{ for texts }</g>
        </>
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_chosen_label_displaces_its_neighbours_only_while_it_is_in_sight() {
        assert_eq!(labelled_indices(&(0..14), 4, 6).collect::<Vec<_>>(), [0, 6, 12]);
        assert_eq!(labelled_indices(&(0..14), 4, 14).collect::<Vec<_>>(), [0, 4, 8, 12]);
    }

    #[test]
    fn lines_run_between_cells_and_not_around_them() {
        let layout = HeatmapLayout {
            left: 100.0,
            top: 50.0,
            sides: [60.0, 40.0],
            slant: 0.0,
            can_zoom: false,
            is_on_paper: false,
        };
        let grid = HeatmapGrid { layout, columns: 0..3, rows: 0..2 };
        assert_eq!(cell_lines(&grid), "M120.5 50v40M140.5 50v40M100 70.5h60");
    }
}
