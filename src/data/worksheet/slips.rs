//! The usual mistakes. Each is a wrong formula, so that an answer can be compared with what the mistake would give.

use super::cells::{Block, Cell, Quantity};
use super::formula::Formula;
use super::problem::Problem;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slip {
    /// The last digit is off, or there are too few digits.
    Rounding,
    Sign,
    /// The scores were not divided by √d.
    NoScale,
    /// The scores were divided by d.
    NoRoot,
    /// The scores were divided by the root of all the heads' dimensions together.
    WholeWidth,
    /// K Qᵀ was taken for Q Kᵀ.
    SwappedQueryAndKey,
    /// Q K was taken for Q Kᵀ.
    NoTranspose,
    /// Two matrices were multiplied cell by cell.
    Elementwise,
    NoMask,
    /// A masked score was set to 0, and not to −∞.
    MaskedWithZero,
    /// The earlier keys were masked, and not the later.
    MaskedThePast,
    /// The softmax was taken down the columns.
    ColumnSoftmax,
    /// The scores themselves were divided by their sum.
    NoExponential,
    /// The row's largest score was subtracted, although the sheet has no such step.
    Shifted,
    /// The exponentials were not divided by their sum.
    NotNormalised,
    /// The values were weighted by a column of the weights.
    TransposedWeights,
    /// The weights were multiplied by K, and not by V.
    KeysForValues,
}

impl Slip {
    /// Those that change a formula. Where several explain an answer equally well, the first is named.
    pub const OF_METHOD: [Self; 14] = [
        Self::NoScale,
        Self::NoRoot,
        Self::WholeWidth,
        Self::ColumnSoftmax,
        Self::NoMask,
        Self::MaskedWithZero,
        Self::MaskedThePast,
        Self::SwappedQueryAndKey,
        Self::NoTranspose,
        Self::Elementwise,
        Self::NotNormalised,
        Self::NoExponential,
        Self::TransposedWeights,
        Self::KeysForValues,
    ];

    /// The formula that a student with this slip uses for `cell`, or `None` where that is the right one.
    pub fn formula(self, problem: &Problem, cell: Cell) -> Option<Formula> {
        let Cell { block: Block { quantity, head }, row, column } = cell;
        let at = |quantity: Quantity, row, column| quantity.of_head(head).cell(row, column);
        let [queries, keys] = problem.shape(Quantity::Scores);
        let dimensions = problem.head_columns(Quantity::Q, head);
        let scale = |divisor| Formula::Scale { score: at(Quantity::Scores, row, column), divisor };
        let exponentials = |key| (0..queries).map(|query| at(Quantity::Exponentials, query, key)).collect();
        // The right product, with other pairs. Each is made from its index and the right pair.
        let product = |pair: &dyn Fn(usize, [Cell; 2]) -> [Cell; 2]| match problem.formula(cell) {
            Formula::Dot(pairs) => {
                Formula::Dot(pairs.into_iter().enumerate().map(|(i, right)| pair(i, right)).collect())
            }
            other => other,
        };
        Some(match (self, quantity) {
            (Self::NoScale, Quantity::Scaled) => scale(1.0),
            (Self::NoRoot, Quantity::Scaled) => scale(dimensions.len() as f64),
            (Self::WholeWidth, Quantity::Scaled) => scale(((dimensions.len() * problem.heads) as f64).sqrt()),
            (Self::SwappedQueryAndKey, Quantity::Scores) if queries == keys => {
                problem.formula(at(Quantity::Scores, column, row))
            }
            (Self::NoTranspose, Quantity::Scores) if keys == dimensions.len() => {
                product(&|index, [query, _]| [query, at(Quantity::K, index, dimensions.start + column)])
            }
            (Self::Elementwise, Quantity::Scores) if row < keys && column < dimensions.len() => {
                Formula::Dot(vec![[Quantity::Q, Quantity::K].map(|factor| at(factor, row, dimensions.start + column))])
            }
            (Self::NoMask, Quantity::Masked) => Formula::Copy(at(Quantity::Scaled, row, column)),
            (Self::MaskedWithZero, Quantity::Masked) if problem.is_masked(row, column) => Formula::Constant(0.0),
            (Self::MaskedThePast, Quantity::Masked) if column < row => Formula::Constant(f64::NEG_INFINITY),
            (Self::MaskedThePast, Quantity::Masked) => Formula::Copy(at(Quantity::Scaled, row, column)),
            (Self::ColumnSoftmax, Quantity::Sums) if row < keys => Formula::Sum(exponentials(row)),
            (Self::ColumnSoftmax, Quantity::Weights) => {
                Formula::Share { part: at(Quantity::Exponentials, row, column), total: exponentials(column) }
            }
            (Self::NoExponential, Quantity::Exponentials) if !problem.is_masked(row, column) => {
                Formula::Copy(at(problem.scores_before(quantity), row, column))
            }
            (Self::NotNormalised, Quantity::Weights) => Formula::Copy(at(Quantity::Exponentials, row, column)),
            (Self::TransposedWeights, Quantity::Output) if queries == keys => {
                product(&|key, [_, value]| [at(Quantity::Weights, key, row), value])
            }
            (Self::KeysForValues, Quantity::Output) if column < dimensions.len() => {
                product(&|key, [weight, _]| [weight, at(Quantity::K, key, dimensions.start + column)])
            }
            _ => return None,
        })
    }
}
