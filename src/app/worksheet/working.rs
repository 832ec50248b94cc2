//! The arithmetic of a matrix's chosen cell, written out. It has numbers only as far as none of them is hidden.

use yew::prelude::*;

use super::bracketed::colour;
use super::notation::{cell_symbol, fraction, indexed, over, root, symbol, variable};
use super::view::SheetView;
use crate::data::worksheet::{Axis, Block, Cell, Formula, Quantity, Sheet, numbers};
use crate::ui::views::text::token;
use crate::{rich, t};

fn joined(terms: impl Iterator<Item = Html>, separator: &'static str) -> Html {
    terms.enumerate().map(|(index, term)| html! { <>if index > 0 { { separator } }{ term }</> }).collect()
}

/// The formula with each cell's number in its place.
fn in_numbers(sheet: &Sheet, formula: &Formula) -> Option<Html> {
    let text = |cell| sheet.text(cell).unwrap_or_default();
    let plain = |cell: Cell| html! { <span class={classes!(colour(cell.block.quantity))}>{ text(cell) }</span> };
    let factor = |cell| {
        if text(cell).starts_with('−') {
            html! { <>{ "(" }{ plain(cell) }{ ")" }</> }
        } else {
            plain(cell)
        }
    };
    let sum = |cells: &[Cell]| joined(cells.iter().map(|&cell| plain(cell)), " + ");
    Some(match formula {
        Formula::Constant(_) | Formula::Copy(_) => return None,
        Formula::Dot(pairs) => {
            let product =
                |&[left, right]: &[Cell; 2]| html! { <>{ factor(left) }{ "\u{a0}×\u{a0}" }{ factor(right) }</> };
            joined(pairs.iter().map(product), " + ")
        }
        Formula::Scale { score, .. } => fraction(plain(*score), root(sheet.problem().head_dimension().into())),
        Formula::Shift { score, row } => {
            html! { <>{ plain(*score) }{ " − max(" }{ joined(row.iter().map(|&cell| plain(cell)), ", ") }{ ")" }</> }
        }
        Formula::Exp(score) => html! { <>{ variable("e") }<sup>{ plain(*score) }</sup></> },
        Formula::Sum(cells) => sum(cells),
        Formula::Share { part, total } => fraction(plain(*part), sum(total)),
    })
}

/// The formula with each cell's name in its place.
fn in_symbols(sheet: &Sheet, cell: Cell, formula: &Formula) -> Html {
    let problem = sheet.problem();
    // A cell with the index that is summed over as a letter.
    let running = |Cell { block, row, column }: Cell, is_row_running: bool| {
        let indices =
            if is_row_running { ["k".to_owned(), column.to_string()] } else { [row.to_string(), "k".to_owned()] };
        indexed(block.quantity, &indices)
    };
    match formula {
        _ if cell.block.quantity == Quantity::Masked => {
            html! { <>{ "mask(" }{ cell_symbol(Cell { block: Quantity::Scaled.block(), ..cell }) }{ ")" }</> }
        }
        Formula::Constant(_) => Html::default(),
        Formula::Copy(source) => html! {
            <>{ symbol(problem, source.block) }<sub>{ format!("{},{}", source.row, source.column) }</sub></>
        },
        Formula::Dot(pairs) => {
            let [left, right] = pairs[0];
            // K is transposed, so its sum runs along a row too.
            let right = running(right, right.block.quantity != Quantity::K);
            over("∑", "k", html! { <>{ running(left, false) }{ "\u{a0}" }{ right }</> })
        }
        Formula::Scale { score, .. } => fraction(cell_symbol(*score), root(variable("d"))),
        Formula::Shift { score, .. } => {
            html! { <>{ cell_symbol(*score) }{ " − " }{ over("max", "k", running(*score, false)) }</> }
        }
        Formula::Exp(score) => html! { <>{ "exp(" }{ cell_symbol(*score) }{ ")" }</> },
        Formula::Sum(cells) => over("∑", "k", running(cells[0], false)),
        Formula::Share { part, total } => {
            fraction(cell_symbol(*part), joined(total.iter().map(|&cell| cell_symbol(cell)), " + "))
        }
    }
}

/// What the cell means, in a sentence about its tokens. A sum of exponentials needs none.
fn meaning(view: &SheetView, Cell { block, row, column }: Cell) -> Option<Html> {
    let name = |role, axis, index: usize| match view.setup.label(axis, index) {
        Some(label) => token(role, label),
        None => html! { <b class={role}>{ t!("worksheet-token", index = index) }</b> },
    };
    let query = || name("query", Axis::Query, row);
    let key = || name("key", Axis::Key, column);
    let dimension = column.to_string();
    Some(match block.quantity {
        Quantity::Q => rich!("worksheet-means-query", token = query(), dimension = dimension),
        Quantity::K => rich!("worksheet-means-key", token = name("key", Axis::Key, row), dimension = dimension),
        Quantity::V => rich!("worksheet-means-value", token = name("value", Axis::Key, row), dimension = dimension),
        Quantity::Scores => rich!("worksheet-means-score", query = query(), key = key()),
        Quantity::Masked if view.sheet.known(block.cell(row, column)) == Some(f64::NEG_INFINITY) => {
            rich!("worksheet-means-masked", query = query(), key = key())
        }
        Quantity::Weights => rich!("worksheet-means-weight", query = query(), key = key()),
        Quantity::Output => rich!("worksheet-means-output", query = query(), dimension = dimension),
        _ => return None,
    })
}

pub fn working(view: &SheetView, block: Block) -> Html {
    let sheet = &**view.sheet;
    let digits = sheet.exercise.digits;
    let cell = view.chosen(block);
    let formula = sheet.problem().formula(cell);
    let exact = sheet.known(cell).map(|_| sheet.exercise.solution.value(cell));
    let is_all_known = exact.is_some() && formula.operands().iter().all(|&operand| sheet.known(operand).is_some());
    let middle = is_all_known.then(|| in_numbers(sheet, &formula)).flatten();

    // What a reader gets who works from the numbers as they are printed.
    let printed = |cell| sheet.text(cell).and_then(|text| numbers::parse_answer(&text)).unwrap_or(f64::NAN);
    let by_hand = middle.as_ref().map(|_| formula.evaluate(printed));
    let result = sheet.text(cell).filter(|_| exact.is_some());
    let is_rounded = |value: f64| (value - printed(cell)).abs() > 1e-9 * value.abs();
    let equals = if result.is_some() && exact.into_iter().chain(by_hand).any(is_rounded) { "≈" } else { "=" };
    let differing = by_hand.filter(|&value| value.is_finite() && !numbers::agree(printed(cell), value, digits));
    html! {
        <div class="worksheet-working">
            if let Some(meaning) = meaning(view, cell) {
                <p class="note">{ meaning }</p>
            }
            <p class="worksheet-maths">
                { cell_symbol(cell) }{ " = " }
                { middle.unwrap_or_else(|| in_symbols(sheet, cell, &formula)) }
                { format!(" {equals}\u{a0}") }<b>{ result.unwrap_or_else(|| "?".to_owned()) }</b>
            </p>
            if let Some(value) = differing {
                <p class="note">{ t!("worksheet-rounded", value = numbers::format(value, digits)) }</p>
            }
        </div>
    }
}
