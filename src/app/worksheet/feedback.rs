//! What a student is told about a hidden step: the score so far, hints for slips, and buttons that reveal answers.

use web_sys::Element;
use yew::prelude::*;

use super::answers::AnswerAction;
use super::bracketed::axis_label;
use super::notation::letter;
use super::view::SheetView;
use crate::base::sort::StableSort;
use crate::data::worksheet::{Block, Cell, Mark, Quantity, Slip};
use crate::ui::hooks::focus_without_scrolling;
use crate::{rich, t};

/// More hints than this at once would not be read.
const MAX_HINTS: usize = 3;

fn hint(view: &SheetView, mark: Mark) -> Option<String> {
    let dimension = view.sheet.problem().head_dimension();
    let slip = match mark {
        Mark::Right => return None,
        Mark::Follows => return Some(t!("worksheet-hint-follows")),
        Mark::NotANumber => return Some(t!("worksheet-hint-text")),
        Mark::Wrong(None) => return Some(t!("worksheet-hint-wrong")),
        Mark::Wrong(Some(slip)) => slip,
    };
    Some(match slip {
        Slip::Rounding => t!("worksheet-hint-rounding", digits = view.sheet.exercise.digits),
        Slip::Sign => t!("worksheet-hint-sign"),
        Slip::NoScale => t!("worksheet-hint-no-scale", dimension = dimension),
        Slip::NoRoot => t!("worksheet-hint-no-root", dimension = dimension),
        Slip::WholeWidth => t!("worksheet-hint-whole-width", dimension = dimension),
        Slip::SwappedQueryAndKey => t!("worksheet-hint-swapped"),
        Slip::NoTranspose => t!("worksheet-hint-no-transpose"),
        Slip::Elementwise => t!("worksheet-hint-elementwise"),
        Slip::NoMask => t!("worksheet-hint-no-mask"),
        Slip::MaskedWithZero => t!("worksheet-hint-mask-zero"),
        Slip::MaskedThePast => t!("worksheet-hint-mask-past"),
        Slip::ColumnSoftmax => t!("worksheet-hint-columns"),
        Slip::NoExponential => t!("worksheet-hint-no-exponential"),
        Slip::Shifted => t!("worksheet-hint-shifted"),
        Slip::NotNormalised => t!("worksheet-hint-not-normalised"),
        Slip::TransposedWeights => t!("worksheet-hint-transposed-weights"),
        Slip::KeysForValues => t!("worksheet-hint-keys"),
    })
}

/// One hint for each kind of mark, with the first cell that has it. Enter moves on, so that need not be the chosen one.
fn hints(view: &SheetView, cells: &[Cell]) -> Html {
    let mut firsts: Vec<(Cell, Mark)> = Vec::new();
    for (cell, mark) in cells.iter().filter_map(|&cell| Some((cell, view.mark(cell)?))) {
        if firsts.iter().all(|&(_, known)| known != mark) {
            firsts.push((cell, mark));
        }
    }
    // A hint that names no slip says the least.
    firsts.stable_sort_by_key(|&(_, mark)| mark == Mark::Wrong(None));
    let paragraph = |(cell, mark): (Cell, Mark)| {
        let [rows, columns] = cell.block.quantity.axes();
        let [row, column] =
            [(rows, cell.row), (columns, cell.column)].map(|(axis, index)| axis_label(view.setup, axis, index, true));
        let place = rich!("worksheet-cell", name = letter(cell.block.quantity), row = row, column = column);
        let class = classes!("worksheet-hint", (mark == Mark::Follows).then_some("follows"));
        Some(html! { <p {class}><span>{ place }</span>{ " " }{ hint(view, mark)? }</p> })
    };
    firsts.into_iter().filter_map(paragraph).take(MAX_HINTS).collect()
}

/// It is there whatever `controls` says, since the answers may be a rehearsal's or another student's.
fn clear_button(view: &SheetView, cells: Vec<Cell>) -> Html {
    let onclick = view.work.apply.reform(move |event: MouseEvent| {
        // The button is about to go, so the focus returns to the first cell.
        let part = event.target_unchecked_into::<Element>().closest(".worksheet-part").ok().flatten();
        if let Some(first) = part.and_then(|part| part.query_selector(".results :is(input, button)").ok()?) {
            focus_without_scrolling(&first);
        }
        AnswerAction::Clear(cells.clone())
    });
    html! { <button {onclick}>{ t!("worksheet-clear") }</button> }
}

/// The feedback on `blocks`, which are one equation's results.
pub fn feedback(view: &SheetView, blocks: &[Block]) -> Html {
    let sheet = view.sheet;
    let cells: Vec<_> = blocks.iter().flat_map(|&block| sheet.problem().cells(block)).collect();
    let asked = cells.iter().filter(|&&cell| sheet.is_asked(cell)).count();
    let right = cells.iter().filter(|&&cell| view.mark(cell) == Some(Mark::Right)).count();
    let has_marks = cells.iter().any(|&cell| sheet.mark(cell).is_some());
    let score = match asked {
        0 => t!("worksheet-revealed"),
        _ if right == asked => t!("worksheet-all-right", count = asked),
        _ if has_marks => t!("worksheet-score", right = right, count = asked),
        _ if blocks[0].quantity == Quantity::Masked => t!("worksheet-fill-in-mask", digits = sheet.exercise.digits),
        _ => t!("worksheet-fill-in", digits = sheet.exercise.digits),
    };
    // A button that has nothing to do stays in place, and so keeps the focus.
    let button = |label: String, action: fn(Vec<Cell>) -> AnswerAction, cells: Vec<Cell>| {
        let is_idle = cells.is_empty();
        let onclick = view.work.apply.reform(move |_| action(cells.clone()));
        html! { <button aria-disabled={is_idle.to_string()} {onclick}>{ label }</button> }
    };
    let next_chosen = blocks.iter().map(|&block| view.chosen(block)).find(|&cell| sheet.is_asked(cell));
    let toggle = if asked > 0 {
        button(t!("worksheet-reveal-all"), AnswerAction::Reveal, cells.clone())
    } else {
        button(t!("worksheet-conceal"), AnswerAction::Conceal, cells.clone())
    };
    let is_answered = cells.iter().any(|cell| view.work.answers.contains_key(cell));
    let clear = is_answered.then(|| clear_button(view, cells.clone()));
    html! {
        <div class="worksheet-feedback advice">
            <div role="status">
                <p class={classes!("worksheet-score", (asked > 0 && right == asked).then_some("value"))}>{ score }</p>
                { hints(view, &cells) }
            </div>
            <div class="worksheet-buttons">
                <div class="worksheet-buttons" part="control reveal" role="group" aria-label={t!("worksheet-reveal")}>
                    { button(t!("worksheet-reveal-cell"), AnswerAction::Reveal, Vec::from_iter(next_chosen)) }
                    { toggle }
                </div>
                { clear.unwrap_or_default() }
            </div>
        </div>
    }
}
