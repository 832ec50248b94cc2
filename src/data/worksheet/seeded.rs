//! The opening example, and problems with friendly numbers that are made from a seed.
//!
//! A link holds only a seed and a size, or for the example nothing at all, so these numbers must never change.

use std::collections::BTreeMap;
use std::ops::Range;

use super::cells::Quantity::{self, K, Q, V, Wk, Wo, Wq, Wv, X};
use super::grid::Grid;
use super::matrix::Matrix;
use crate::base::random::Random;

/// How many problems are drawn in search of one without a flaw.
const MAX_DRAWS: usize = 200;
/// A friendly scaled score is no further from 0 than this.
const MAX_SCALED_SCORE: f64 = 3.0;

/// A problem's inputs, by name.
pub type Grids = BTreeMap<Quantity, Grid>;
type Matrices = BTreeMap<Quantity, Matrix>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProblemSize {
    pub tokens: usize,
    /// The columns of X.
    pub x_dimensions: usize,
    /// The columns of Q and of K, over all the heads.
    pub qk_dimensions: usize,
    /// The columns of V, over all the heads.
    pub v_dimensions: usize,
}

impl ProblemSize {
    /// The size of the opening example, and of a seed's problem unless another is asked for.
    pub const DEFAULT: Self = Self { tokens: 3, x_dimensions: 4, qk_dimensions: 4, v_dimensions: 2 };

    /// The rows and the columns of an input.
    pub fn shape(self, quantity: Quantity) -> [usize; 2] {
        match quantity {
            X => [self.tokens, self.x_dimensions],
            Wq | Wk => [self.x_dimensions, self.qk_dimensions],
            Wv => [self.x_dimensions, self.v_dimensions],
            Wo => [self.v_dimensions, self.v_dimensions],
            V => [self.tokens, self.v_dimensions],
            _ => [self.tokens, self.qk_dimensions],
        }
    }
}

fn add_projections(matrices: &mut Matrices) {
    for (projection, weights) in [(Q, Wq), (K, Wk), (V, Wv)] {
        matrices.insert(projection, matrices[&X].times(&matrices[&weights]));
    }
}

fn grids(matrices: &Matrices) -> Grids {
    matrices.iter().map(|(&quantity, matrix)| (quantity, matrix.into())).collect()
}

/// Hand-set numbers for "the cat sat", in which "the" and "sat" attend most to "cat". Its Q, K and V are those that its
/// X and its weights give.
pub fn example() -> Grids {
    let matrix = |quantity, numbers: &[i8]| {
        let [rows, columns] = ProblemSize::DEFAULT.shape(quantity);
        (quantity, Matrix::from_fn(rows, columns, |row, column| numbers[row * columns + column].into()))
    };
    let mut matrices = Matrices::from([
        matrix(X, &[[1, 0, 0, 1], [0, 1, 0, 1], [0, 1, 1, 0]].concat()),
        matrix(Wq, &[[1, 2, -1, -1], [0, 0, 1, 0], [-1, 2, 0, 1], [0, 0, 0, 1]].concat()),
        matrix(Wk, &[[1, -1, 0, 1], [0, 1, 1, 0], [1, -1, 1, 1], [0, 1, 0, 0]].concat()),
        matrix(Wv, &[[0, -1], [2, 0], [-2, 2], [1, 1]].concat()),
        matrix(Wo, &[[1, 2], [1, -1]].concat()),
    ]);
    add_projections(&mut matrices);
    grids(&matrices)
}

/// The numbers that a cell is drawn from. The longer a dot product is, the more of them are zeros.
fn choices(quantity: Quantity, size: ProblemSize) -> &'static [i8] {
    match quantity {
        V => &[-1, 0, 1, 1, 2, 3],
        Q | K if size.qk_dimensions <= 4 => &[-1, 0, 0, 1, 1, 2],
        X if size.x_dimensions <= 2 => &[-1, 0, 1, 1, 2],
        X if size.x_dimensions <= 4 => &[0, 1],
        X => &[0, 0, 1],
        Wq | Wk if size.x_dimensions > 4 || size.tokens > 4 => &[-1, 0, 0, 0, 1],
        _ => &[-1, 0, 0, 1, 1],
    }
}

fn draw(random: &mut Random, size: ProblemSize, is_from_x: bool) -> Matrices {
    let quantities: &[Quantity] = if is_from_x { &[X, Wq, Wk, Wv, Wo] } else { &[Q, K, V, Wo] };
    let mut matrices = Matrices::new();
    for &quantity in quantities {
        let [rows, columns] = size.shape(quantity);
        let choices = choices(quantity, size);
        let matrix = Matrix::from_fn(rows, columns, |_, _| choices[random.index_below(choices.len())].into());
        matrices.insert(quantity, matrix);
    }
    if is_from_x {
        add_projections(&mut matrices);
    }
    matrices
}

/// What makes a problem a poor exercise, with the worst kind first. All are counted in whole numbers, so every platform
/// picks the same problem.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Flaws {
    /// Scores whose exponentials are awkward, with one head or with two.
    large_scores: usize,
    /// Zero or repeated rows, zero columns, rows of equal scores, and symmetric scores. A slip can hide behind these.
    dull_parts: usize,
}

fn flaws(matrices: &Matrices) -> Flaws {
    let [queries, keys] = [Q, K].map(|quantity| &matrices[&quantity]);
    let scores = |dimensions: Range<usize>| {
        let dot = |query, key| dimensions.clone().map(|index| queries.get(query, index) * keys.get(key, index)).sum();
        Matrix::from_fn(queries.rows, keys.rows, dot)
    };
    let count_large = |dimensions: Range<usize>| {
        let limit = MAX_SCALED_SCORE * MAX_SCALED_SCORE * dimensions.len() as f64;
        scores(dimensions).data.iter().filter(|&score| score * score > limit).count()
    };
    let count_dull_lines = |quantity: Quantity| {
        let matrix = &matrices[&quantity];
        let is_zero = |row| matrix.row(row).iter().all(|&value| value == 0.0);
        let is_repeated = |row| (0..row).any(|earlier| matrix.row(earlier) == matrix.row(row));
        let zero_columns =
            (0..matrix.columns).filter(|&column| (0..matrix.rows).all(|row| matrix.get(row, column) == 0.0));
        (0..matrix.rows).filter(|&row| is_zero(row) || is_repeated(row)).count() + zero_columns.count()
    };
    let width = queries.columns;
    let whole = scores(0..width);
    let flat_rows = (0..whole.rows).filter(|&row| whole.row(row).iter().all(|&score| score == whole.get(row, 0)));
    let is_symmetric = whole == Matrix::from_fn(whole.rows, whole.rows, |row, column| whole.get(column, row));
    Flaws {
        large_scores: [0..width, 0..width / 2, width / 2..width].map(count_large).iter().sum(),
        dull_parts: [Q, K, V, Wo].map(count_dull_lines).iter().sum::<usize>()
            + flat_rows.count()
            + usize::from(is_symmetric),
    }
}

/// A problem in small whole numbers. It has Q, K, V and W_O, and if it `is_from_x`, also what those come from.
pub fn seeded(seed: u64, size: ProblemSize, is_from_x: bool) -> Grids {
    let mut random = Random::seeded(seed);
    let mut best = draw(&mut random, size, is_from_x);
    let mut best_flaws = flaws(&best);
    for _ in 1..MAX_DRAWS {
        if best_flaws == Flaws::default() {
            break;
        }
        let drawn = draw(&mut random, size, is_from_x);
        let drawn_flaws = flaws(&drawn);
        if drawn_flaws < best_flaws {
            best = drawn;
            best_flaws = drawn_flaws;
        }
    }
    grids(&best)
}
