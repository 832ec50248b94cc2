//! A solution as a student sees it. The page, its copies and its tables all read their numbers through `shown`, which
//! is what keeps a hidden answer hidden.

use std::collections::{BTreeMap, BTreeSet};

use super::cells::{Cell, Quantity, Step};
use super::marking::{Answers, Mark, mark};
use super::numbers;
use super::problem::Problem;
use super::solution::Solution;

/// What the teacher sets.
#[derive(Clone, Debug, PartialEq)]
pub struct Exercise {
    pub solution: Solution,
    pub hidden: BTreeSet<Step>,
    /// How many decimals are shown and marked.
    pub digits: usize,
}

/// What a cell holds for the student.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shown {
    /// The true value.
    Value(f64),
    /// The student's own number.
    Answer {
        value: f64,
        is_right: bool,
    },
    Unknown,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sheet {
    pub exercise: Exercise,
    revealed: BTreeSet<Cell>,
    answers: Answers,
    marks: BTreeMap<Cell, Mark>,
}

impl Sheet {
    /// Marks the answers. Those that are blank, or whose cell is not asked for, are left out.
    pub fn new(exercise: Exercise, answers: &Answers, revealed: BTreeSet<Cell>) -> Self {
        let mut sheet = Self { exercise, revealed, answers: Answers::new(), marks: BTreeMap::new() };
        let counts = |(cell, text): &(&Cell, &String)| sheet.is_asked(**cell) && !text.trim().is_empty();
        let answers = answers.iter().filter(counts).map(|(&cell, text)| (cell, text.clone())).collect();
        let Exercise { solution, digits, .. } = &sheet.exercise;
        sheet.marks = mark(solution, *digits, &answers, &|cell| sheet.concealing_cell(cell).is_some());
        sheet.answers = answers;
        sheet
    }

    pub fn problem(&self) -> &Problem {
        &self.exercise.solution.problem
    }

    /// Whether the teacher has hidden the step that computes this matrix.
    pub fn is_hidden(&self, quantity: Quantity) -> bool {
        let is_in_hidden_step = self.exercise.hidden.iter().any(|step| step.quantities().contains(&quantity));
        is_in_hidden_step && !self.problem().is_given(quantity)
    }

    /// Whether the student is to fill this cell in.
    pub fn is_asked(&self, cell: Cell) -> bool {
        self.is_hidden(cell.block.quantity) && !self.revealed.contains(&cell)
    }

    /// The cell that is asked for and whose answer `cell` would give away: either itself, or one that it repeats.
    fn concealing_cell(&self, cell: Cell) -> Option<Cell> {
        if self.exercise.hidden.is_empty() {
            return None;
        }
        if self.is_hidden(cell.block.quantity) {
            return self.is_asked(cell).then_some(cell);
        }
        self.concealing_cell(self.problem().formula(cell).repeated_cell()?)
    }

    pub fn mark(&self, cell: Cell) -> Option<Mark> {
        self.marks.get(&cell).copied()
    }

    pub fn shown(&self, cell: Cell) -> Shown {
        let Some(asked) = self.concealing_cell(cell) else { return Shown::Value(self.exercise.solution.value(cell)) };
        match self.answers.get(&asked).and_then(|text| numbers::parse_answer(text)) {
            Some(value) => Shown::Answer { value, is_right: self.mark(asked) == Some(Mark::Right) },
            None => Shown::Unknown,
        }
    }

    /// The number in a cell, unless it is hidden and has no right answer yet.
    pub fn known(&self, cell: Cell) -> Option<f64> {
        match self.shown(cell) {
            Shown::Value(value) | Shown::Answer { value, is_right: true } => {
                Some(value).filter(|value| !value.is_nan())
            }
            _ => None,
        }
    }

    /// The number in a cell as it is printed. A matrix of whole numbers has no decimals.
    pub fn text(&self, cell: Cell) -> Option<String> {
        let is_whole =
            |value: &f64| value.is_infinite() || value.is_nan() || (value.fract() == 0.0 && value.abs() < 1e7);
        Some(match self.shown(cell) {
            Shown::Unknown => return None,
            Shown::Answer { value, .. } => numbers::format_typed(value),
            Shown::Value(value) if self.problem().is_given(cell.block.quantity) => numbers::format_typed(value),
            Shown::Value(value) => {
                let is_all_whole = self.exercise.solution.matrix(cell.block).data.iter().all(is_whole);
                numbers::format(value, if is_all_whole { 0 } else { self.exercise.digits })
            }
        })
    }
}
