//! What is drawn over and around a heatmap's cells.

use std::ops::Range;

use yew::prelude::*;

use super::layout::{Grid, LABEL_GAP, Layout};
use crate::data::analysis::focus::{Direction, Focus};
use crate::t;
use crate::ui::hooks::PtrEq;
use crate::ui::views::figure::{FONT_SIZE, LETTER_WIDTH, Label, MapFigure, px, roles};
use crate::ui::views::text::in_cell;
use crate::ui::views::theme::{Ramp, use_palette};

const LEAST_CELL_FOR_VALUES: f32 = 24.0;
const LEAST_FONT_FOR_VALUES: f32 = 8.0;
const LEAST_CELL_FOR_LINES: f32 = 9.0;

/// The labels that fit, and always the chosen one.
fn labelled(range: &Range<usize>, step: usize, chosen: usize) -> impl Iterator<Item = usize> {
    let in_sight = range.contains(&chosen);
    range
        .clone()
        .filter(move |&index| index == chosen || (index % step == 0 && (!in_sight || index.abs_diff(chosen) >= step)))
}

pub fn axes(figure: &MapFigure, grid: &Grid, focus: &Focus) -> Html {
    let layout = grid.layout;
    let (query, key) = focus.cell();
    let label = |label: &Label, size: f32, role: Option<&'static str>, anchor: &'static str, place: String| {
        let class = classes!("label", role, label.is_marker.then_some("marker"));
        let size = if role.is_some() { FONT_SIZE.min(size + 2.0) } else { size };
        html! { <text {class} text-anchor={anchor} font-size={px(size)} transform={place}>{ &label.short }</text> }
    };
    let left = labelled(&grid.rows, grid.label_step(1), query).map(|row| {
        let place = format!("translate({} {})", layout.left - LABEL_GAP, grid.middle(row, 0)[1]);
        label(&figure.queries[row], grid.font_size(1), (row == query).then_some("query"), "end", place)
    });
    let top = labelled(&grid.columns, grid.label_step(0), key).map(|column| {
        let (anchor, lift) = if layout.slant == 0.0 { ("middle", 2.0 * LABEL_GAP) } else { ("start", LABEL_GAP) };
        let place = format!("translate({} {}) rotate({})", grid.middle(0, column)[0], layout.top - lift, -layout.slant);
        label(&figure.keys[column], grid.font_size(0), (column == key).then_some("key"), anchor, place)
    });
    let corner = px(layout.left - LABEL_GAP);
    html! {
        <>
            <text class="axis-title key" x={corner.clone()} y={px(layout.top - 30.0)}>{ t!("axis-keys") }</text>
            <text class="axis-title query" x={corner} y={px(layout.top - 13.0)}>{ t!("axis-queries") }</text>
            <g class="query-labels">{ for left }</g>
            <g class="key-labels">{ for top }</g>
        </>
    }
}

/// The subject's row or column, and the chosen cell.
pub fn outlines(grid: &Grid, focus: &Focus) -> Html {
    let layout = grid.layout;
    let (query, key) = focus.cell();
    // Cells smaller than the line would be hidden by it.
    let [width, height] = grid.cell().map(|side| side.max(5.0));
    let [x, y] = grid.middle(query, key);
    let x = x - width / 2.0;
    let y = y - height / 2.0;
    let frame = |class: Classes, [x, y, width, height]: [f32; 4]| html! { <rect {class} x={px(x)} y={px(y)} width={px(width)} height={px(height)} /> };
    let row_in_sight = grid.rows.contains(&query);
    let column_in_sight = grid.columns.contains(&key);
    let band = match focus.direction {
        Direction::LooksAt => row_in_sight.then_some([layout.left, y, layout.sides[0], height]),
        Direction::LookedAtBy => column_in_sight.then_some([x, layout.top, width, layout.sides[1]]),
    };
    html! {
        <>
            { band.map(|band| frame(classes!("band", roles(focus.direction).0), band)).unwrap_or_default() }
            if row_in_sight && column_in_sight {
                { frame(classes!("cursor"), [x - 1.0, y - 1.0, width + 2.0, height + 2.0]) }
            }
        </>
    }
}

#[derive(PartialEq, Properties)]
pub struct DetailProps {
    pub figure: PtrEq<MapFigure>,
    pub grid: Grid,
}

/// A cell's number.
struct Printed {
    weight: f32,
    text: String,
    middle: [f32; 2],
}

/// Lines between large cells, and their values. Its own component, so that hovering does not redraw it.
#[component]
pub fn CellDetail(DetailProps { figure, grid }: &DetailProps) -> Html {
    let (Some(palette), Layout { left, top, sides, .. }) = (use_palette(), grid.layout) else { return Html::default() };
    let cell = grid.cell()[0].min(grid.cell()[1]);
    let offsets = |axis: usize, count: usize| {
        (1..count)
            .filter(move |_| cell >= LEAST_CELL_FOR_LINES)
            .map(move |index| (index as f32 * grid.cell()[axis]).round() + 0.5)
    };
    let upright = offsets(0, grid.columns.len()).map(|offset| format!("M{} {top}v{}", left + offset, sides[1]));
    let lines =
        upright.chain(offsets(1, grid.rows.len()).map(|offset| format!("M{left} {}h{}", top + offset, sides[0])));
    let rows = grid.rows.clone().filter(|_| cell >= LEAST_CELL_FOR_VALUES);
    let printed: Vec<_> = rows
        .flat_map(|row| grid.columns.clone().map(move |column| (row, column)))
        .filter_map(|(row, column)| {
            let weight = figure.map.get(row, column).filter(|weight| weight.abs() >= 0.005)?;
            let text = if cell >= 44.0 { format!("{weight:.2}").replace('-', "−") } else { in_cell(weight) };
            Some(Printed { weight, text, middle: grid.middle(row, column) })
        })
        .collect();
    // A blank cell reads as zero, so the longest number sets the size, and either all are printed or none.
    let letters = printed.iter().map(|printed| printed.text.chars().count()).max().unwrap_or(1);
    let fitting_size = (grid.cell()[0] - 2.0) / (letters as f32 * LETTER_WIDTH / FONT_SIZE);
    let font_size = (cell * 0.42).min(FONT_SIZE).min(fitting_size);
    let values = printed.into_iter().filter(|_| font_size >= LEAST_FONT_FOR_VALUES).map(|printed| {
        let class = match figure.scale.position(printed.weight) {
            ..0.06 if !figure.scale.is_signed() => "faint",
            position if palette.is_dark_at(Ramp::of(figure.scale), position) => "on-dark",
            _ => "on-light",
        };
        html! { <text {class} x={px(printed.middle[0])} y={px(printed.middle[1])}>{ printed.text }</text> }
    });
    html! {
        <>
            <path class="cell-lines" d={lines.collect::<String>()} />
            <g class="cell-values" font-size={px(font_size.max(LEAST_FONT_FOR_VALUES))}>{ for values }</g>
        </>
    }
}
