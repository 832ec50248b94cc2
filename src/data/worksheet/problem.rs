//! Attention, written as a formula for each cell. The numbers, their arithmetic and the marking all come from these.

use std::collections::BTreeMap;
use std::ops::Range;

use super::cells::{Axis, Block, Cell, Quantity, Step};
use super::formula::Formula;
use super::matrix::Matrix;

/// Inputs whose shapes fit together.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    given: BTreeMap<Quantity, Matrix>,
    pub heads: usize,
    pub is_causal: bool,
    /// Whether each row's largest score is subtracted before the exponentials.
    pub is_shifted: bool,
}

/// A number for every cell of a problem.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Values(BTreeMap<Block, Matrix>);

impl Values {
    pub fn matrix(&self, block: Block) -> &Matrix {
        &self.0[&block]
    }

    pub fn get(&self, cell: Cell) -> f64 {
        self.matrix(cell.block).get(cell.row, cell.column)
    }
}

impl Problem {
    pub(super) fn new(given: BTreeMap<Quantity, Matrix>, heads: usize, is_causal: bool) -> Self {
        Self { given, heads, is_causal, is_shifted: false }
    }

    /// The inputs, in the order in which they are written.
    pub fn given(&self) -> impl Iterator<Item = (Quantity, &Matrix)> {
        let mut given: Vec<_> = self.given.iter().map(|(&quantity, matrix)| (quantity, matrix)).collect();
        given.sort_by_key(|&(quantity, _)| quantity == Quantity::Wo);
        given.into_iter()
    }

    pub fn is_given(&self, quantity: Quantity) -> bool {
        self.given.contains_key(&quantity)
    }

    /// The steps that this problem has, in order.
    pub fn steps(&self) -> impl Iterator<Item = Step> {
        Step::ALL.into_iter().filter(|step| match step {
            Step::Qkv => self.is_given(Quantity::X),
            Step::Masked => self.is_causal,
            Step::Shifted => self.is_shifted,
            Step::Concat | Step::Projected => self.heads > 1,
            _ => true,
        })
    }

    /// The matrices that a step computes, head by head.
    pub fn blocks_of(&self, step: Step) -> Vec<Block> {
        let quantities = step.quantities();
        let heads = if quantities[0].is_per_head() { self.heads } else { 1 };
        (0..heads).flat_map(|head| quantities.iter().map(move |quantity| quantity.of_head(head))).collect()
    }

    /// Every matrix, each after those that it is made from.
    pub fn blocks(&self) -> Vec<Block> {
        let given = self.given().map(|(quantity, _)| quantity.block());
        given.chain(self.steps().flat_map(|step| self.blocks_of(step))).collect()
    }

    /// The rows and the columns of a matrix.
    pub fn shape(&self, quantity: Quantity) -> [usize; 2] {
        if let Some(matrix) = self.given.get(&quantity) {
            return [matrix.rows, matrix.columns];
        }
        let rows = |quantity| self.shape(quantity)[0];
        let columns = |quantity| self.shape(quantity)[1];
        match quantity {
            Quantity::Q => [rows(Quantity::X), columns(Quantity::Wq)],
            Quantity::K => [rows(Quantity::X), columns(Quantity::Wk)],
            Quantity::V => [rows(Quantity::X), columns(Quantity::Wv)],
            Quantity::Sums => [rows(Quantity::Q), 1],
            Quantity::Output => [rows(Quantity::Q), columns(Quantity::V) / self.heads],
            Quantity::Concat => [rows(Quantity::Q), columns(Quantity::V)],
            Quantity::Projected => [rows(Quantity::Q), columns(Quantity::Wo)],
            _ if quantity.axes()[1] == Axis::Key => [rows(Quantity::Q), rows(Quantity::K)],
            _ => [0, 0],
        }
    }

    /// A matrix's cells, row by row.
    pub fn cells(&self, block: Block) -> impl Iterator<Item = Cell> + use<> {
        let [rows, columns] = self.shape(block.quantity);
        (0..rows * columns).map(move |index| block.cell(index / columns, index % columns))
    }

    /// The columns of Q, K or V that belong to a head.
    pub fn head_columns(&self, quantity: Quantity, head: usize) -> Range<usize> {
        let width = self.shape(quantity)[1] / self.heads;
        head * width..(head + 1) * width
    }

    /// The dimension of one head's queries and keys.
    pub fn head_dimension(&self) -> usize {
        self.head_columns(Quantity::Q, 0).len()
    }

    /// Whether the mask hides a key from a query. Fewer queries than keys are the last tokens, as with a KV cache.
    pub fn is_masked(&self, query: usize, key: usize) -> bool {
        let [queries, keys] = self.shape(Quantity::Scores);
        self.is_causal && key + queries > query + keys
    }

    /// The latest form of the scores before `quantity`, which depends on whether they are masked and shifted.
    pub fn scores_before(&self, quantity: Quantity) -> Quantity {
        match quantity {
            Quantity::Exponentials if self.is_shifted => Quantity::Shifted,
            Quantity::Exponentials | Quantity::Shifted if self.is_causal => Quantity::Masked,
            _ => Quantity::Scaled,
        }
    }

    /// The matrix that holds the final result.
    pub fn final_block(&self) -> Block {
        if self.heads > 1 { Quantity::Projected.block() } else { Quantity::Output.block() }
    }

    pub fn formula(&self, Cell { block: Block { quantity, head }, row, column }: Cell) -> Formula {
        if let Some(matrix) = self.given.get(&quantity) {
            return Formula::Constant(matrix.get(row, column));
        }
        let at = |quantity: Quantity, row, column| quantity.of_head(head).cell(row, column);
        let same_cell = |quantity| at(quantity, row, column);
        let same_row = |quantity| (0..self.shape(quantity)[1]).map(|column| at(quantity, row, column)).collect();
        let product = |left, right, column| {
            let inner = 0..self.shape(left)[1];
            Formula::Dot(inner.map(|inner| [at(left, row, inner), at(right, inner, column)]).collect())
        };
        let scores = self.scores_before(quantity);
        match quantity {
            Quantity::Q => product(Quantity::X, Quantity::Wq, column),
            Quantity::K => product(Quantity::X, Quantity::Wk, column),
            Quantity::V => product(Quantity::X, Quantity::Wv, column),
            Quantity::Scores => {
                let pair = |dimension| [at(Quantity::Q, row, dimension), at(Quantity::K, column, dimension)];
                Formula::Dot(self.head_columns(Quantity::Q, head).map(pair).collect())
            }
            Quantity::Scaled => {
                Formula::Scale { score: same_cell(Quantity::Scores), divisor: (self.head_dimension() as f64).sqrt() }
            }
            Quantity::Masked if self.is_masked(row, column) => Formula::Constant(f64::NEG_INFINITY),
            Quantity::Masked => Formula::Copy(same_cell(scores)),
            Quantity::Shifted => Formula::Shift { score: same_cell(scores), row: same_row(scores) },
            Quantity::Exponentials => Formula::Exp(same_cell(scores)),
            Quantity::Sums => Formula::Sum(same_row(Quantity::Exponentials)),
            Quantity::Weights => {
                Formula::Share { part: same_cell(Quantity::Exponentials), total: vec![at(Quantity::Sums, row, 0)] }
            }
            Quantity::Output => {
                product(Quantity::Weights, Quantity::V, self.head_columns(Quantity::V, head).start + column)
            }
            Quantity::Concat => {
                let [_, width] = self.shape(Quantity::Output);
                Formula::Copy(Quantity::Output.of_head(column / width).cell(row, column % width))
            }
            Quantity::Projected => product(Quantity::Concat, Quantity::Wo, column),
            Quantity::X | Quantity::Wq | Quantity::Wk | Quantity::Wv | Quantity::Wo => Formula::Constant(f64::NAN),
        }
    }

    /// Works through every step with these formulas. `written` takes a cell and what its formula gave, and returns the
    /// number that is written down and carried forward.
    pub fn work_through(&self, formula: impl Fn(Cell) -> Formula, written: impl Fn(Cell, f64) -> f64) -> Values {
        let mut values = Values(self.given().map(|(quantity, matrix)| (quantity.block(), matrix.clone())).collect());
        for block in self.steps().flat_map(|step| self.blocks_of(step)) {
            let [rows, columns] = self.shape(block.quantity);
            let matrix = Matrix::from_fn(rows, columns, |row, column| {
                let cell = block.cell(row, column);
                written(cell, formula(cell).evaluate(|operand| values.get(operand)))
            });
            values.0.insert(block, matrix);
        }
        values
    }
}
