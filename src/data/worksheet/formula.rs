//! The arithmetic that makes one cell from earlier cells.

use super::cells::Cell;
use super::numbers;

#[derive(Clone, Debug, PartialEq)]
pub enum Formula {
    /// An input, or the −∞ of a masked score.
    Constant(f64),
    Copy(Cell),
    /// The sum of the products of these pairs.
    Dot(Vec<[Cell; 2]>),
    Scale {
        score: Cell,
        divisor: f64,
    },
    /// A score less the largest of its row.
    Shift {
        score: Cell,
        row: Vec<Cell>,
    },
    Exp(Cell),
    Sum(Vec<Cell>),
    /// A cell divided by the sum of others.
    Share {
        part: Cell,
        total: Vec<Cell>,
    },
}

/// The largest value, or NaN if any is.
pub fn largest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(f64::NEG_INFINITY, |best, value| if value > best || value.is_nan() { value } else { best })
}

impl Formula {
    pub fn evaluate(&self, value: impl Fn(Cell) -> f64) -> f64 {
        let sum = |cells: &[Cell]| cells.iter().map(|&cell| value(cell)).sum::<f64>();
        match self {
            Self::Constant(constant) => *constant,
            Self::Copy(cell) => value(*cell),
            Self::Dot(pairs) => pairs.iter().map(|&[left, right]| value(left) * value(right)).sum(),
            Self::Scale { score, divisor } => value(*score) / divisor,
            Self::Shift { score, row } => value(*score) - largest(row.iter().map(|&cell| value(cell))),
            Self::Exp(cell) => value(*cell).exp(),
            Self::Sum(cells) => sum(cells),
            Self::Share { part, total } => value(*part) / sum(total),
        }
    }

    /// The cells that it reads.
    pub fn operands(&self) -> Vec<Cell> {
        match self {
            Self::Constant(_) => Vec::new(),
            Self::Copy(cell) | Self::Exp(cell) | Self::Scale { score: cell, .. } => vec![*cell],
            Self::Dot(pairs) => pairs.concat(),
            Self::Shift { row: cells, .. } | Self::Sum(cells) => cells.clone(),
            Self::Share { part, total } => [&[*part], &total[..]].concat(),
        }
    }

    /// The cell whose number it only repeats.
    pub fn repeated_cell(&self) -> Option<Cell> {
        match *self {
            Self::Copy(cell) | Self::Scale { score: cell, divisor: 1.0 } => Some(cell),
            _ => None,
        }
    }

    /// The formula of a student who writes √2 as 1.41.
    pub fn with_rounded_divisor(self, digits: usize) -> Self {
        match self {
            Self::Scale { score, divisor } => Self::Scale { score, divisor: numbers::round(divisor, digits) },
            other => other,
        }
    }
}
