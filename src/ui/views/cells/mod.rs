//! A small matrix or picture at a given size, with labels, marks and the value of the cell under the pointer.
//!
//! `Cells` describes such a figure with a builder's methods, and converts into `Html`.

mod builder;
mod drawing;
mod view;

pub use self::builder::{CellEvent, Cells, PointedCell};
