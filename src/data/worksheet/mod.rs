//! Attention by hand, in f64, as plain data that any figure can draw or set as an exercise.
//!
//! `Inputs` holds the matrices as they were typed, and solving them gives a `Solution`. A `Sheet` is that solution with
//! some steps hidden, a student's answers, and their marks.

mod cells;
mod formula;
mod grid;
mod inputs;
mod latex;
mod marking;
mod matrix;
pub mod numbers;
mod problem;
mod pytorch;
mod seeded;
mod sheet;
mod slips;
mod solution;

pub use self::cells::{Axis, Block, Cell, Quantity, Step};
pub use self::formula::Formula;
pub use self::grid::Grid;
pub use self::inputs::{Inputs, MAX_SIZE, cell_error};
pub use self::latex::latex;
pub use self::marking::{Answers, Mark};
pub use self::matrix::Matrix;
pub use self::problem::Problem;
pub use self::pytorch::pytorch;
pub use self::seeded::{Grids, ProblemSize, example, seeded};
pub use self::sheet::{Exercise, Sheet, Shown};
pub use self::slips::Slip;
pub use self::solution::Solution;
