//! A matrix between square brackets, with its rows and columns labelled, and its name and shape beneath.

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, HtmlInputElement};
use yew::prelude::*;

use super::setup::Setup;
use crate::data::worksheet::{Axis, Cell, Quantity};
use crate::t;
use crate::ui::views::controls::arrow_step;
use crate::ui::views::figure::shortened;

const MAX_LABEL_LETTERS: usize = 8;

pub struct Bracketed {
    pub name: Html,
    /// What is written after the name, such as `3 × 4`.
    pub shape: [usize; 2],
    pub class: Classes,
    pub row_labels: Vec<Html>,
    pub column_labels: Vec<Html>,
    /// Each row's `<td>`s, from `place`.
    pub rows: Vec<Vec<Html>>,
}

/// The class that gives queries, keys and values, and the weights that make them, their colours.
pub fn colour(quantity: Quantity) -> Option<&'static str> {
    match quantity {
        Quantity::Q | Quantity::Wq => Some("query"),
        Quantity::K | Quantity::Wk => Some("key"),
        Quantity::V | Quantity::Wv => Some("value"),
        _ => None,
    }
}

/// A row's or a column's token, or else its number.
pub fn axis_name(setup: &Setup, axis: Axis, index: usize) -> String {
    setup.label(axis, index).map_or_else(|| index.to_string(), |label| shortened(label, MAX_LABEL_LETTERS))
}

pub fn axis_label(setup: &Setup, axis: Axis, index: usize, is_chosen: bool) -> Html {
    let role = match axis {
        Axis::Query if is_chosen => Some("query"),
        Axis::Key if is_chosen => Some("key"),
        _ => None,
    };
    let name = if axis == Axis::Total { t!("worksheet-sum") } else { axis_name(setup, axis, index) };
    html! { <bdi class={classes!(role, is_chosen.then_some("chosen"))}>{ name }</bdi> }
}

/// The names of the rows and of the columns of a matrix of this shape, for its table.
pub fn table_labels(setup: &Setup, quantity: Quantity, shape: [usize; 2]) -> [Vec<String>; 2] {
    let name = |axis, index: usize| setup.label(axis, index).map_or_else(|| index.to_string(), str::to_owned);
    [0, 1].map(|side| (0..shape[side]).map(|index| name(quantity.axes()[side], index)).collect())
}

/// How a screen reader names a cell. `matrix` is its matrix's name.
pub fn cell_name(setup: &Setup, matrix: &str, Cell { block, row, column }: Cell) -> String {
    let [rows, columns] = block.quantity.axes();
    t!("worksheet-cell", name = matrix, row = axis_name(setup, rows, row), column = axis_name(setup, columns, column))
}

/// The `<td>` of a cell.
pub fn place(cell: Cell, class: Classes, content: Html) -> Html {
    html! { <td {class} data-row={cell.row.to_string()} data-column={cell.column.to_string()}>{ content }</td> }
}

/// The row and the column of the cell in which an event happened.
pub fn position_of(event: &Event) -> Option<[usize; 2]> {
    let place = event.target_dyn_into::<Element>()?.closest("[data-row]").ok()??;
    let index = |name| place.get_attribute(name)?.parse().ok();
    Some([index("data-row")?, index("data-column")?])
}

/// Whether a left or right arrow would move the caret in this box, and so should not leave it.
fn moves_caret(input: &HtmlInputElement, across: isize) -> Option<bool> {
    let end = if across < 0 { 0 } else { input.value().encode_utf16().count() as u32 };
    Some(input.selection_start().ok()?? != end || input.selection_end().ok()?? != end)
}

/// Moves the focus with the arrow keys, and in reading order with Enter.
fn move_between_cells(event: &KeyboardEvent, columns: usize) -> Option<()> {
    let [row, column] = position_of(event).filter(|_| !event.is_composing() && !event.shift_key())?;
    let target: Element = event.target_dyn_into()?;
    let input = target.dyn_ref::<HtmlInputElement>();
    let [row, column] = if event.key() == "Enter" && input.is_some() {
        if column + 1 < columns { [row, column + 1] } else { [row + 1, 0] }
    } else {
        let [across, down] = arrow_step(event)?;
        if across != 0 && input.and_then(|input| moves_caret(input, across)) == Some(true) {
            return None;
        }
        event.prevent_default();
        [row.checked_add_signed(down)?, column.checked_add_signed(across)?]
    };
    let selector = format!("[data-row='{row}'][data-column='{column}'] > :is(input, button)");
    let next = target.closest("table").ok()??.query_selector(&selector).ok()??;
    next.unchecked_ref::<HtmlElement>().focus().ok()?;
    next.dyn_ref::<HtmlInputElement>().map(HtmlInputElement::select)
}

/// A bracket is SVG, and not a border, so that an export copies it. `stem` is the x of its upright.
fn bracket(rows: usize, stem: &'static str) -> Html {
    html! {
        <td class="fence" rowspan={rows.to_string()}>
            <svg aria-hidden="true">
                <rect x={stem} width="1.3" height="100%" />
                <rect width="6" height="1.1" />
                <rect y="100%" width="6" height="1.1" transform="translate(0 -1.1)" />
            </svg>
        </td>
    }
}

impl Bracketed {
    /// The table has no role of its own, since each cell that can be reached names its row and its column.
    pub fn draw(self) -> Html {
        let Self { name, shape, class, row_labels, column_labels, rows } = self;
        let height = rows.len();
        let width = column_labels.len();
        let row = |(index, (label, cells)): (usize, (Html, Vec<Html>))| {
            html! {
                <tr>
                    <td class="axis">{ label }</td>
                    if index == 0 { { bracket(height, "0") } }
                    <>{ for cells }</>
                    if index == 0 { { bracket(height, "4.7") } }
                </tr>
            }
        };
        let onkeydown = move |event| _ = move_between_cells(&event, width);
        html! {
            <table class={classes!("worksheet-matrix", class)} role="presentation" {onkeydown}>
                <thead aria-hidden="true">
                    <tr>
                        <td colspan="2" />
                        { for column_labels.into_iter().map(|label| html! { <td class="axis">{ label }</td> }) }
                    </tr>
                </thead>
                <tbody>{ for row_labels.into_iter().zip(rows).enumerate().map(row) }</tbody>
                <tfoot>
                    <tr>
                        <td />
                        <td colspan={(width + 2).to_string()}>
                            { name }{ " " }<small>{ format!("{} × {}", shape[0], shape[1]) }</small>
                        </td>
                    </tr>
                </tfoot>
            </table>
        }
    }
}
