//! What the steps are drawn from, and the matrices that they are made of.

use std::collections::BTreeSet;

use yew::prelude::*;

use super::answers::{AnswerAction, StudentWork};
use super::bracketed::{Bracketed, axis_label, cell_name, colour, place, position_of, table_labels};
use super::entry::Entry;
use super::notation::{matrix_name, operand_symbol, symbol};
use super::setup::Setup;
use crate::data::worksheet::{Axis, Block, Cell, Mark, Quantity, Sheet, Shown};
use crate::state::{SettingsPatch, change};
use crate::t;
use crate::ui::hooks::{EmitSome, PtrEq};
use crate::ui::views::params::Params;

/// One class for each depth of the shading behind a weight.
const TINTS: [&str; 5] = ["tint-0", "tint-1", "tint-2", "tint-3", "tint-4"];

/// The query, the key and the dimension whose arithmetic every step writes out.
#[derive(Clone, Copy)]
pub struct Selection {
    query: usize,
    key: usize,
    column: usize,
}

impl Selection {
    /// An index past the end of a matrix stands for its last row or column.
    pub fn read(params: &Params) -> Self {
        let index = |name, default| params.index(name, usize::MAX, default).value;
        Self { query: index("query", 2), key: index("key", 1), column: index("column", 1) }
    }

    fn along(self, axis: Axis) -> usize {
        match axis {
            Axis::Query => self.query,
            Axis::Key => self.key,
            Axis::Dimension => self.column,
            Axis::Total => 0,
        }
    }

    /// The patch that chooses this cell.
    fn choosing(self, Cell { block, row, column }: Cell) -> SettingsPatch {
        let mut patch = vec![change("query", self.query), change("key", self.key)];
        for (axis, index) in block.quantity.axes().into_iter().zip([row, column]) {
            match axis {
                Axis::Query => patch.push(change("query", index)),
                Axis::Key => patch.push(change("key", index)),
                Axis::Dimension => patch.push(change("column", index)),
                Axis::Total => {}
            }
        }
        patch
    }
}

pub struct SheetView<'a> {
    pub sheet: &'a PtrEq<Sheet>,
    pub setup: &'a Setup,
    pub selection: Selection,
    pub work: &'a StudentWork,
    /// The record that an export carries.
    pub about: &'a str,
    pub on_patch: &'a Callback<SettingsPatch>,
}

/// How an answer's mark is shown.
struct MarkLook {
    class: &'static str,
    /// An SVG path on a 10 × 10 grid, so that the mark is not told by its colour alone.
    icon: &'static str,
    remark: String,
}

fn look(mark: Mark) -> MarkLook {
    const CROSS: &str = "M2 2l6 6M8 2l-6 6";
    match mark {
        Mark::Right => MarkLook { class: "right", icon: "M1.5 5.5l2.5 2.5 4.5-6", remark: t!("worksheet-mark-right") },
        Mark::Follows => {
            MarkLook { class: "follows", icon: "M1 5h7M5 2l3 3-3 3", remark: t!("worksheet-mark-follows") }
        }
        Mark::Wrong(_) => MarkLook { class: "wrong", icon: CROSS, remark: t!("worksheet-mark-wrong") },
        Mark::NotANumber => MarkLook { class: "wrong", icon: CROSS, remark: t!("worksheet-mark-text") },
    }
}

impl SheetView<'_> {
    /// The chosen cell of a matrix.
    pub fn chosen(&self, block: Block) -> Cell {
        let [rows, columns] = self.sheet.problem().shape(block.quantity);
        let [row, column] = block.quantity.axes().map(|axis| self.selection.along(axis));
        block.cell(row.min(rows - 1), column.min(columns - 1))
    }

    /// A cell's mark, once the student has finished typing it or has it right.
    pub fn mark(&self, cell: Cell) -> Option<Mark> {
        self.sheet.mark(cell).filter(|&mark| mark == Mark::Right || self.work.typing != Some(cell))
    }

    /// The names of a matrix's rows and of its columns, for its table.
    pub fn table_labels(&self, Block { quantity, .. }: Block) -> [Vec<String>; 2] {
        table_labels(self.setup, quantity, self.sheet.problem().shape(quantity))
    }

    fn number(&self, cell: Cell) -> String {
        self.sheet.text(cell).unwrap_or_else(|| "?".to_owned())
    }

    fn shading(&self, cell: Cell) -> Option<&'static str> {
        let Cell { block, row, column } = cell;
        match self.sheet.shown(cell) {
            Shown::Unknown => Some("unknown"),
            Shown::Answer { .. } => Some("own"),
            Shown::Value(_) if block.quantity.axes()[1] != Axis::Key || block.quantity < Quantity::Masked => None,
            Shown::Value(_) if self.sheet.problem().is_masked(row, column) => Some("masked"),
            Shown::Value(weight) if block.quantity == Quantity::Weights => {
                TINTS.get((weight * 4.0).round() as usize).copied()
            }
            Shown::Value(_) => None,
        }
    }

    fn answer_box(&self, cell: Cell, label: String) -> Html {
        let mark = self.mark(cell);
        let look = mark.map(look);
        let on_event = self.work.apply.reform(move |event| AnswerAction::Entry(cell, event));
        let icon = look.as_ref().map(|look| html! { <svg aria-hidden="true"><path d={look.icon} /></svg> });
        let content = html! {
            <>
                <Entry text={self.work.answers.get(&cell).cloned().unwrap_or_default()} {label} {on_event}
                    remark={look.as_ref().map(|look| look.remark.clone())}
                    min_characters={self.sheet.exercise.digits + 3}
                    is_invalid={matches!(mark, Some(Mark::Wrong(_) | Mark::NotANumber))} />
                { icon.unwrap_or_default() }
            </>
        };
        place(cell, classes!("asked", look.map(|look| look.class)), content)
    }

    /// The matrix that a step computes. Its cells can be chosen, and if the step is hidden, typed in.
    pub fn result(&self, block: Block) -> Html {
        let problem = self.sheet.problem();
        let [rows, columns] = problem.shape(block.quantity);
        let [row_axis, column_axis] = block.quantity.axes();
        let chosen = self.chosen(block);
        let name = matrix_name(problem, block);
        let draw_cell = |cell: Cell| {
            let label = cell_name(self.setup, &name, cell);
            if self.sheet.is_asked(cell) {
                return self.answer_box(cell, label);
            }
            let number = self.number(cell);
            let button = html! {
                <button aria-label={format!("{label}: {number}")} aria-pressed={(cell == chosen).to_string()}
                    tabindex={if cell == chosen { "0" } else { "-1" }}>{ number }</button>
            };
            place(cell, classes!(self.shading(cell)), button)
        };
        let matrix = Bracketed {
            name: symbol(problem, block),
            shape: [rows, columns],
            class: classes!(colour(block.quantity)),
            row_labels: (0..rows).map(|row| axis_label(self.setup, row_axis, row, row == chosen.row)).collect(),
            column_labels: (0..columns)
                .map(|index| axis_label(self.setup, column_axis, index, index == chosen.column))
                .collect(),
            rows: (0..rows)
                .map(|row| (0..columns).map(|column| draw_cell(block.cell(row, column))).collect())
                .collect(),
        };
        let selection = self.selection;
        let choose = self.on_patch.emit_some(move |event: Event| {
            let [row, column] = position_of(&event)?;
            Some(selection.choosing(block.cell(row, column))).filter(|_| block.cell(row, column) != chosen)
        });
        // Safari gives a button no focus when it is clicked.
        html! {
            <div role="group" aria-label={name} onfocusin={choose.reform(|event: FocusEvent| event.into())}
                onclick={choose.reform(|event: MouseEvent| event.into())}>
                { matrix.draw() }
            </div>
        }
    }

    /// An earlier matrix, written out again beside `result`, with the cells that its chosen cell reads picked out.
    pub fn operand(&self, quantity: Quantity, result: Block) -> Html {
        self.operand_of_head(quantity, result.head, result)
    }

    pub fn operand_of_head(&self, quantity: Quantity, head: usize, result: Block) -> Html {
        let problem = self.sheet.problem();
        let block = quantity.of_head(head);
        let used: BTreeSet<_> = problem.formula(self.chosen(result)).operands().into_iter().collect();
        let [rows, columns] = problem.shape(quantity);
        let is_split = matches!(quantity, Quantity::Q | Quantity::K | Quantity::V);
        let columns = if is_split { problem.head_columns(quantity, head) } else { 0..columns };
        // K is an operand only of Q Kᵀ.
        let is_transposed = quantity == Quantity::K;
        let [row_axis, column_axis] = quantity.axes();
        let mut sides = [(row_axis, 0..rows), (column_axis, columns)];
        if is_transposed {
            sides.reverse();
        }
        let [(down_axis, down), (across_axis, across)] = sides;
        let cell_at = |down, across| if is_transposed { block.cell(across, down) } else { block.cell(down, across) };
        let draw_cell = |cell: Cell| {
            let shading = self.shading(cell).filter(|class| !TINTS.contains(class));
            let number = html! { <span>{ self.number(cell) }</span> };
            place(cell, classes!(shading, used.contains(&cell).then_some("used")), number)
        };
        // Dimensions are numbered only across the top.
        let row_label = |index| match down_axis {
            Axis::Dimension => Html::default(),
            axis => axis_label(self.setup, axis, index, false),
        };
        let matrix = Bracketed {
            name: operand_symbol(problem, quantity, head),
            shape: [down.len(), across.len()],
            class: classes!(colour(quantity)),
            row_labels: down.clone().map(row_label).collect(),
            column_labels: across.clone().map(|index| axis_label(self.setup, across_axis, index, false)).collect(),
            rows: down.map(|down| across.clone().map(|across| draw_cell(cell_at(down, across))).collect()).collect(),
        };
        matrix.draw()
    }
}
