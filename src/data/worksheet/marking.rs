//! Marks a student's answers to the digits shown.
//!
//! An answer is right if it agrees with the exact value, or with what a careful student gets by carrying rounded
//! numbers forward. One that is worked correctly from an earlier wrong answer is marked as following from that.

use std::collections::{BTreeMap, BTreeSet};

use super::cells::{Block, Cell, Quantity};
use super::formula::{Formula, largest};
use super::numbers::{agree, is_exact, last_digit, parse_answer, round};
use super::problem::Values;
use super::slips::Slip;
use super::solution::Solution;

/// What a student has typed, by cell.
pub type Answers = BTreeMap<Cell, String>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Right,
    /// It is not right, but it follows from the student's own earlier answers.
    Follows,
    /// It is wrong, perhaps by a known slip.
    Wrong(Option<Slip>),
    NotANumber,
}

struct Marker<'a> {
    solution: &'a Solution,
    digits: usize,
    is_concealed: &'a dyn Fn(Cell) -> bool,
    /// The numbers that the student has in front of them: those shown, and their own.
    on_sheet: Values,
}

/// What one method, right or with a slip, gives for every cell.
struct Method {
    slip: Option<Slip>,
    /// One for each way of rounding on the way.
    routes: Vec<Values>,
}

impl Marker<'_> {
    fn formula(&self, slip: Option<Slip>, cell: Cell) -> Formula {
        let problem = &self.solution.problem;
        slip.and_then(|slip| slip.formula(problem, cell)).unwrap_or_else(|| problem.formula(cell))
    }

    fn method(&self, slip: Option<Slip>) -> Method {
        let &Self { solution, digits, is_concealed, .. } = self;
        let problem = &solution.problem;
        let formula = |cell| self.formula(slip, cell);
        let rounded = |_, value| round(value, digits);
        let routes =
            vec![
                problem.work_through(formula, |_, value| value),
                problem.work_through(formula, rounded),
                problem.work_through(|cell| formula(cell).with_rounded_divisor(digits), rounded),
                // From the numbers shown, with every digit kept in a calculator after that.
                problem.work_through(formula, |cell, value| {
                    if is_concealed(cell) { value } else { round(solution.value(cell), digits) }
                }),
            ];
        Method { slip, routes }
    }

    /// Whether the method gives `typed` when it starts from the inputs.
    fn follows_from_inputs(&self, method: &Method, cell: Cell, typed: f64) -> bool {
        method.routes.iter().any(|route| agree(typed, route.get(cell), self.digits))
    }

    /// Whether the method gives `typed` when it starts from the numbers on the sheet.
    fn follows_from_sheet(&self, method: &Method, cell: Cell, typed: f64) -> bool {
        let formula = self.formula(method.slip, cell);
        let gives = |formula: &Formula| agree(typed, formula.evaluate(|cell| self.on_sheet.get(cell)), self.digits);
        gives(&formula) || gives(&formula.with_rounded_divisor(self.digits))
    }

    /// Whether `typed` is an exponential of the numerically stable softmax.
    fn is_shifted_exponential(&self, cell: Cell, typed: f64) -> bool {
        if cell.block.quantity != Quantity::Exponentials {
            return false;
        }
        let row = self.solution.matrix(cell.block).row(cell.row);
        agree(typed, row[cell.column] / largest(row.iter().copied()), self.digits)
    }

    /// Every slip that would give this wrong answer, the likeliest first.
    fn explanations(&self, methods: &[Method], cell: Cell, typed: f64) -> Vec<Slip> {
        let exact = self.solution.value(cell);
        let is_near = exact.is_finite() && (typed - exact).abs() < 1.5 * last_digit(exact, self.digits);
        let is_short = (1..self.digits).any(|digits| is_exact(typed, digits) && agree(typed, exact, digits));
        let gives_it = |method: &&Method| {
            self.follows_from_inputs(method, cell, typed) || self.follows_from_sheet(method, cell, typed)
        };
        let mut slips = Vec::from_iter(is_near.then_some(Slip::Rounding));
        slips.extend(methods.iter().filter(gives_it).filter_map(|method| method.slip));
        slips.extend(self.is_shifted_exponential(cell, typed).then_some(Slip::Shifted));
        slips.extend((is_short && !is_near).then_some(Slip::Rounding));
        slips.extend(agree(-typed, exact, self.digits).then_some(Slip::Sign));
        slips
    }

    /// Names a slip for each wrong answer: the one that explains the most wrong answers in the same matrix.
    fn diagnose(&self, wrong: &BTreeMap<Cell, f64>) -> BTreeMap<Cell, Mark> {
        if wrong.is_empty() {
            return BTreeMap::new();
        }
        let methods = Slip::OF_METHOD.map(|slip| self.method(Some(slip)));
        let explained: Vec<_> =
            wrong.iter().map(|(&cell, &typed)| (cell, self.explanations(&methods, cell, typed))).collect();
        let count = |block: Block, slip: Slip| {
            explained.iter().filter(|(cell, slips)| cell.block == block && slips.contains(&slip)).count()
        };
        // Of equals, `max_by_key` takes the last.
        let likeliest = |block, slips: &[Slip]| slips.iter().rev().copied().max_by_key(|&slip| count(block, slip));
        explained.iter().map(|(cell, slips)| (*cell, Mark::Wrong(likeliest(cell.block, slips)))).collect()
    }
}

/// Marks each answer. `is_concealed` says whether the student is kept from seeing a cell's true value.
pub fn mark(
    solution: &Solution,
    digits: usize,
    answers: &Answers,
    is_concealed: &dyn Fn(Cell) -> bool,
) -> BTreeMap<Cell, Mark> {
    let mut marks = BTreeMap::new();
    if answers.is_empty() {
        return marks;
    }
    let problem = &solution.problem;
    let typed_in = |cell| parse_answer(answers.get(&cell)?);
    let written = |cell, value| {
        typed_in(cell).unwrap_or_else(|| round(if is_concealed(cell) { value } else { solution.value(cell) }, digits))
    };
    let on_sheet = problem.work_through(|cell| problem.formula(cell), written);
    let marker = Marker { solution, digits, is_concealed, on_sheet };
    let right_method = marker.method(None);

    let mut wrong = BTreeMap::new();
    // The cells whose number on the sheet is wrong, or comes from one that is.
    let mut spoilt = BTreeSet::new();
    for cell in problem.blocks().into_iter().flat_map(|block| problem.cells(block)).filter(|&cell| is_concealed(cell)) {
        let has_spoilt_operand = problem.formula(cell).operands().iter().any(|operand| spoilt.contains(operand));
        let mark = match typed_in(cell) {
            None => answers.contains_key(&cell).then_some(Mark::NotANumber),
            Some(typed) if marker.follows_from_inputs(&right_method, cell, typed) => Some(Mark::Right),
            Some(typed) if marker.follows_from_sheet(&right_method, cell, typed) => {
                Some(if has_spoilt_operand { Mark::Follows } else { Mark::Right })
            }
            Some(typed) => {
                wrong.insert(cell, typed);
                Some(Mark::Wrong(None))
            }
        };
        let is_spoilt = match mark {
            None | Some(Mark::NotANumber) => has_spoilt_operand,
            Some(mark) => mark != Mark::Right,
        };
        spoilt.extend(is_spoilt.then_some(cell));
        marks.extend(mark.map(|mark| (cell, mark)));
    }
    marks.extend(marker.diagnose(&wrong));
    marks
}
