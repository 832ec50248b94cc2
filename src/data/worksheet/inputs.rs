//! The matrices as they were typed, and the checks that make a problem of them.

use super::cells::Quantity::{self, K, Q, V, Wk, Wo, Wq, Wv, X};
use super::grid::Grid;
use super::matrix::Matrix;
use super::numbers;
use super::problem::Problem;
use super::seeded::Grids;
use super::solution::Solution;
use crate::base::error::{Error, Result};
use crate::base::strings::excerpt;
use crate::{ensure, error};

/// The most tokens, and the most dimensions.
pub const MAX_SIZE: usize = 8;
/// With inputs up to this size, every result also fits in float32.
const MAX_MAGNITUDE: f64 = 1e6;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Inputs {
    /// Either Q, K and V, or X, W_Q, W_K and W_V. Two heads also need W_O.
    pub grids: Grids,
    /// The heads share out the columns of Q, K and V equally.
    pub heads: usize,
    pub is_causal: bool,
}

fn read_cell(quantity: Quantity, grid: &Grid, row: usize, column: usize) -> Result<f64> {
    let name = quantity.symbol();
    let Some(text) = grid.get(row, column) else {
        let length = grid.rows.get(row).map_or(0, Vec::len);
        let longest = grid.width();
        return Err(error!(
            Input,
            "error-worksheet-ragged",
            name = name,
            row = row,
            length = length,
            longest = longest
        ));
    };
    ensure!(!text.trim().is_empty(), Input, "error-worksheet-empty", name = name, row = row, column = column);
    match numbers::parse(text) {
        Some(value) if value.abs() <= MAX_MAGNITUDE => Ok(value),
        Some(_) => Err(error!(Limit, "error-worksheet-huge", name = name, row = row, column = column)),
        None => {
            Err(error!(Input, "error-worksheet-text", name = name, row = row, column = column, text = excerpt(text)))
        }
    }
}

/// What is wrong with one cell of an input, if anything is.
pub fn cell_error(quantity: Quantity, grid: &Grid, row: usize, column: usize) -> Option<Error> {
    read_cell(quantity, grid, row, column).err()
}

impl Inputs {
    /// The matrices that a problem needs.
    pub fn needed(is_from_x: bool, heads: usize) -> Vec<Quantity> {
        let mut needed = if is_from_x { vec![X, Wq, Wk, Wv] } else { vec![Q, K, V] };
        needed.extend((heads > 1).then_some(Wo));
        needed
    }

    /// Solves the problem, or names the first thing that is wrong with it.
    pub fn solve(&self) -> Result<Solution> {
        self.check_sizes()?;
        for (&quantity, grid) in &self.grids {
            for index in 0..grid.height() * grid.width() {
                read_cell(quantity, grid, index / grid.width(), index % grid.width())?;
            }
        }
        self.solve_around_bad_cells()
    }

    /// Solves what it can while a cell is being typed. Whatever depends on a bad cell is NaN.
    pub fn solve_around_bad_cells(&self) -> Result<Solution> {
        self.check_sizes()?;
        self.check_shapes()?;
        let matrix = |(&quantity, grid): (&Quantity, &Grid)| {
            let cell = |row, column| read_cell(quantity, grid, row, column).unwrap_or(f64::NAN);
            (quantity, Matrix::from_fn(grid.height(), grid.width(), cell))
        };
        Ok(Solution::of(Problem::new(self.grids.iter().map(matrix).collect(), self.heads, self.is_causal)))
    }

    fn check_sizes(&self) -> Result<()> {
        for quantity in Self::needed(self.grids.contains_key(&X), self.heads) {
            let name = quantity.symbol();
            let grid = self.grids.get(&quantity).filter(|grid| !grid.is_blank());
            let grid = grid.ok_or_else(|| error!(Input, "error-worksheet-missing", name = name))?;
            ensure!(
                grid.height().max(grid.width()) <= MAX_SIZE,
                Limit,
                "error-worksheet-size",
                name = name,
                rows = grid.height(),
                columns = grid.width(),
                limit = MAX_SIZE
            );
        }
        Ok(())
    }

    fn check_shapes(&self) -> Result<()> {
        let rows = |quantity| self.grids[&quantity].height();
        let columns = |quantity| self.grids[&quantity].width();
        let described =
            |quantity: Quantity| format!("{} ({} × {})", quantity.symbol(), rows(quantity), columns(quantity));
        let check_product = |left, right| {
            let fits = columns(left) == rows(right);
            ensure!(fits, Input, "error-worksheet-product", left = described(left), right = described(right));
            Ok(())
        };
        let is_from_x = self.grids.contains_key(&X);
        // These have the columns of Q, K and V.
        let [query, key, value] = if is_from_x { [Wq, Wk, Wv] } else { [Q, K, V] };
        if is_from_x {
            [Wq, Wk, Wv].into_iter().try_for_each(|weights| check_product(X, weights))?;
        } else {
            ensure!(rows(K) == rows(V), Input, "error-worksheet-rows", left = described(K), right = described(V));
            let has_keys = !self.is_causal || rows(Q) <= rows(K);
            ensure!(has_keys, Input, "error-worksheet-causal", queries = rows(Q), keys = rows(K));
        }
        let fits = columns(query) == columns(key);
        ensure!(fits, Input, "error-worksheet-columns", left = described(query), right = described(key));
        for quantity in [query, value] {
            let is_shared_equally = self.heads > 0 && columns(quantity) % self.heads == 0;
            ensure!(is_shared_equally, Input, "error-worksheet-heads", name = described(quantity));
        }
        if self.heads > 1 { check_product(value, Wo) } else { Ok(()) }
    }
}
