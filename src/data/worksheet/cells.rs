//! The names of a worksheet's steps, matrices and cells.

use serde::{Deserialize, Serialize};

/// A kind of matrix, in the order of the computation. Stored answers hold these names, so they never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Quantity {
    X,
    Wq,
    Wk,
    Wv,
    Wo,
    Q,
    K,
    V,
    Scores,
    Scaled,
    Masked,
    /// The scores less the largest of their row.
    Shifted,
    Exponentials,
    /// The sum of each row of exponentials, as one column.
    Sums,
    Weights,
    /// One head's weighted sum of values.
    Output,
    Concat,
    /// The concatenated heads times W_O.
    Projected,
}

/// What a matrix's rows or columns stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    Query,
    Key,
    Dimension,
    /// The one column of the rows' sums.
    Total,
}

impl Quantity {
    /// Those that can be typed in.
    pub const INPUTS: [Self; 8] = [Self::X, Self::Wq, Self::Wk, Self::Wv, Self::Wo, Self::Q, Self::K, Self::V];

    /// The matrix's name in plain text. What follows an underscore is a subscript.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::X => "X",
            Self::Wq => "W_Q",
            Self::Wk => "W_K",
            Self::Wv => "W_V",
            Self::Wo => "W_O",
            Self::Q => "Q",
            Self::K => "K",
            Self::V => "V",
            Self::Scores => "S",
            Self::Scaled => "L",
            Self::Masked => "M",
            Self::Shifted => "D",
            Self::Exponentials => "E",
            Self::Sums => "Z",
            Self::Weights => "A",
            Self::Output => "O",
            Self::Concat => "C",
            Self::Projected => "Y",
        }
    }

    /// The setting that holds an input. Links and elements call V's `v`, which elsewhere is a link's version.
    pub fn setting(self) -> &'static str {
        match self {
            Self::X => "x",
            Self::Wq => "wq",
            Self::Wk => "wk",
            Self::Wv => "wv",
            Self::Wo => "wo",
            Self::Q => "q",
            Self::K => "k",
            Self::V => "values",
            _ => "",
        }
    }

    /// The axes of its rows and of its columns.
    pub fn axes(self) -> [Axis; 2] {
        match self {
            Self::Wq | Self::Wk | Self::Wv | Self::Wo => [Axis::Dimension, Axis::Dimension],
            Self::X | Self::Q | Self::Output | Self::Concat | Self::Projected => [Axis::Query, Axis::Dimension],
            Self::K | Self::V => [Axis::Key, Axis::Dimension],
            Self::Sums => [Axis::Query, Axis::Total],
            _ => [Axis::Query, Axis::Key],
        }
    }

    /// Whether each head has one of its own.
    pub fn is_per_head(self) -> bool {
        (Self::Scores..=Self::Output).contains(&self)
    }

    /// The matrix of this kind that `head` uses.
    pub fn of_head(self, head: usize) -> Block {
        Block { quantity: self, head: if self.is_per_head() { head } else { 0 } }
    }

    /// The only matrix of this kind, or else the first head's.
    pub fn block(self) -> Block {
        self.of_head(0)
    }
}

/// One matrix on the sheet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Block {
    pub quantity: Quantity,
    /// It is 0 for a matrix that the heads share.
    pub head: usize,
}

impl Block {
    pub fn cell(self, row: usize, column: usize) -> Cell {
        Cell { block: self, row, column }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Cell {
    pub block: Block,
    pub row: usize,
    pub column: usize,
}

/// A part of the computation that a teacher can hide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    Qkv,
    Scores,
    Scaled,
    Masked,
    Shifted,
    Exponentials,
    Weights,
    Output,
    Concat,
    Projected,
}

impl Step {
    pub const ALL: [Self; 10] = [
        Self::Qkv,
        Self::Scores,
        Self::Scaled,
        Self::Masked,
        Self::Shifted,
        Self::Exponentials,
        Self::Weights,
        Self::Output,
        Self::Concat,
        Self::Projected,
    ];

    /// The step's word in the setting `hide`. Links hold these, so they never change.
    pub fn name(self) -> &'static str {
        match self {
            Self::Qkv => "qkv",
            Self::Scores => "scores",
            Self::Scaled => "scaled",
            Self::Masked => "masked",
            Self::Shifted => "shifted",
            Self::Exponentials => "exponentials",
            Self::Weights => "weights",
            Self::Output => "output",
            Self::Concat => "concat",
            Self::Projected => "projected",
        }
    }

    /// What the step computes.
    pub fn quantities(self) -> &'static [Quantity] {
        match self {
            Self::Qkv => &[Quantity::Q, Quantity::K, Quantity::V],
            Self::Scores => &[Quantity::Scores],
            Self::Scaled => &[Quantity::Scaled],
            Self::Masked => &[Quantity::Masked],
            Self::Shifted => &[Quantity::Shifted],
            Self::Exponentials => &[Quantity::Exponentials, Quantity::Sums],
            Self::Weights => &[Quantity::Weights],
            Self::Output => &[Quantity::Output],
            Self::Concat => &[Quantity::Concat],
            Self::Projected => &[Quantity::Projected],
        }
    }
}
