//! How the CPU backend stores a matrix.

use std::cell::{Ref, RefCell};
use std::ops::Deref;
use std::rc::Rc;

use simd::matmul::MatrixView;

use crate::ml::backend::{Heads, Matrix, rows_to_reserve};

/// A matrix's numbers are the start of its storage. `append_rows` may add more after them, for a longer matrix.
type Storage = RefCell<Vec<f32>>;

/// The numbers of a matrix on the CPU, row after row, borrowed for reading.
pub struct Numbers<'a> {
    values: Ref<'a, [f32]>,
    rows: usize,
    columns: usize,
}

impl Numbers<'_> {
    pub(super) fn row(&self, index: usize) -> &[f32] {
        self.view().row(index)
    }

    pub(super) fn view(&self) -> MatrixView<'_> {
        MatrixView::new(&self.values, self.rows, self.columns)
    }

    /// The columns of one of the `heads` whose numbers these are.
    pub(super) fn head(&self, heads: &Heads, head: usize) -> MatrixView<'_> {
        self.view().slice_columns(head * heads.d_head..(head + 1) * heads.d_head)
    }
}

impl Deref for Numbers<'_> {
    type Target = [f32];

    fn deref(&self) -> &[f32] {
        &self.values
    }
}

pub fn numbers(matrix: &Matrix) -> Numbers<'_> {
    let Matrix { rows, columns, .. } = *matrix;
    Numbers { values: Ref::map(matrix.storage::<Storage>().borrow(), |all| &all[..rows * columns]), rows, columns }
}

pub(super) fn matrix_of(rows: usize, columns: usize, values: Vec<f32>) -> Matrix {
    debug_assert_eq!(values.len(), rows * columns);
    Matrix::new(rows, columns, Storage::new(values))
}

/// The numbers of a matrix, to be changed in place. They are copied only if something else holds them too.
pub fn into_numbers(matrix: Matrix) -> Vec<f32> {
    let storage: Rc<Storage> = matrix.storage.downcast().expect("a matrix is used on the backend that made it");
    let mut values = Rc::unwrap_or_clone(storage).into_inner();
    values.truncate(matrix.rows * matrix.columns);
    values
}

/// Adds the rows to `x`'s own storage. Gives `None` if other rows have been added there already, or it is being read.
pub(super) fn append_in_place(x: &Matrix, added: &Matrix) -> Option<Matrix> {
    let added_values = numbers(added);
    let mut storage = x.storage::<Storage>().try_borrow_mut().ok().filter(|all| all.len() == x.rows * x.columns)?;
    let rows = x.rows + added.rows;
    if storage.capacity() < rows * x.columns {
        storage.reserve_exact((rows_to_reserve(rows) - x.rows) * x.columns);
    }
    storage.extend_from_slice(&added_values);
    Some(Matrix { rows, ..x.clone() })
}
