//! The kernels that everything else is written in, and their two implementations.

pub mod cpu;
pub mod gpu;
pub mod graph;
pub mod image;
mod self_check;
pub mod sequence;

use std::any::Any;
use std::ops::Range;
use std::rc::Rc;

use async_trait::async_trait;
pub use simd::Activation;

use self::graph::GraphKernels;
use self::image::ImageKernels;
pub use self::self_check::self_check;
use self::sequence::SequenceKernels;
use crate::base::error::Result;
use crate::base::tensor::Tensor;
use crate::data::backend::{BackendKind, GpuTraffic};

/// The most numbers in one matrix: WebGPU's default limit on a binding, 128 MiB.
pub const MAX_MATRIX_NUMBERS: usize = 1 << 25;

/// Numbers kept by a backend, which alone can read them. Cloning shares them.
#[derive(Clone)]
pub struct Matrix {
    pub rows: usize,
    pub columns: usize,
    storage: Rc<dyn Any>,
}

impl Matrix {
    fn new(rows: usize, columns: usize, storage: impl Any) -> Self {
        Self { rows, columns, storage: Rc::new(storage) }
    }

    fn storage<T: Any>(&self) -> &T {
        self.storage.downcast_ref().expect("a matrix is used on the backend that made it")
    }

    /// The same numbers, in rows of another length.
    pub fn reshaped(self, rows: usize, columns: usize) -> Self {
        debug_assert_eq!(rows * columns, self.rows * self.columns);
        Self { rows, columns, ..self }
    }

    /// Reads the columns as `count` heads side by side.
    pub fn heads(self, count: usize) -> Heads {
        debug_assert_eq!(self.columns % count, 0);
        Heads { count, width: self.columns / count, matrix: self }
    }
}

/// An `[outputs, inputs]` matrix, laid out once in the way its backend multiplies fastest.
#[derive(Clone)]
pub struct Weights(Matrix);

impl Weights {
    pub fn outputs(&self) -> usize {
        self.0.rows
    }

    pub fn inputs(&self) -> usize {
        self.0.columns
    }
}

/// `[tokens, count * width]`: each token's vector for each head.
#[derive(Clone)]
pub struct Heads {
    pub matrix: Matrix,
    pub count: usize,
    pub width: usize,
}

impl Heads {
    pub fn tokens(&self) -> usize {
        self.matrix.rows
    }
}

/// Which keys each query may see.
#[derive(Clone)]
pub enum Mask {
    None,
    /// Query `i` sees keys up to `i + offset`.
    Causal {
        offset: i32,
    },
    /// `[queries, keys]`, non-zero where the query may attend.
    Table(Matrix),
}

/// Numbered as in `shaders/combine.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Combine {
    Add = 0,
    Multiply = 1,
}

/// Callers check shapes and sizes first. Kernels may run later, so their failures surface in `download`.
///
/// Letters: `n` queries, `m` keys, `h` query heads, `g` key-value heads (a divisor of `h`).
#[async_trait(?Send)]
pub trait Backend: ImageKernels + GraphKernels + SequenceKernels {
    fn kind(&self) -> BackendKind;

    /// A failed backend stays failed; open a new one.
    fn has_failed(&self) -> bool;

    /// A GPU's name, and whether it is software.
    fn adapter(&self) -> Option<(String, bool)> {
        None
    }

    /// All that a GPU has been asked for so far.
    fn traffic(&self) -> GpuTraffic {
        GpuTraffic::default()
    }

    fn upload(&self, rows: usize, columns: usize, values: Vec<f32>) -> Matrix;

    fn upload_weights(&self, outputs: usize, inputs: usize, values: &[f32]) -> Weights;

    async fn download(&self, matrix: &Matrix) -> Result<Vec<f32>>;

    /// Stacks the given row of each of these weights.
    fn gather(&self, rows: &[(Weights, usize)]) -> Matrix;

    fn rows(&self, x: &Matrix, rows: Range<usize>) -> Matrix;

    /// One below the other.
    fn stack(&self, parts: &[Matrix]) -> Matrix;

    fn activate(&self, x: &Matrix, activation: Activation) -> Matrix;

    /// `activation(x Wᵀ + bias)`: `[n, inputs]` to `[n, outputs]`.
    fn linear(&self, x: &Matrix, weights: &Weights, bias: Option<&Matrix>, activation: Activation) -> Matrix;

    /// Gives each row mean 0 and variance 1, then applies `gain` and `bias`.
    fn layer_norm(&self, x: &Matrix, gain: &Matrix, bias: &Matrix, epsilon: f32) -> Matrix;

    /// `layer_norm` of a sum, which a backend may do in one pass.
    fn layer_norm_of_sum(&self, [a, b]: [&Matrix; 2], gain: &Matrix, bias: &Matrix, epsilon: f32) -> Matrix {
        self.layer_norm(&self.add(a, b), gain, bias, epsilon)
    }

    /// Gives each row a mean square of 1, then applies `gain`.
    fn rms_norm(&self, x: &Matrix, gain: &Matrix, epsilon: f32) -> Matrix;

    /// Turns each head's pairs `(i, i + d/2)`. `turns` is `[n, d]`: the angles' cosines, and then their sines.
    fn rotate(&self, x: &Heads, turns: &Matrix) -> Heads;

    /// Element by element. `b` has `a`'s shape, or one row that serves for all.
    fn combine(&self, a: &Matrix, operation: Combine, b: &Matrix) -> Matrix;

    /// `scale · Q Kᵀ` for each head: `[n, h * d]` and `[m, g * d]` to `[h * n, m]`.
    fn scores(&self, q: &Heads, k: &Heads, scale: f32) -> Matrix;

    /// `scores`, in which those that a causal mask with this offset hides may be left out.
    fn causal_scores(&self, q: &Heads, k: &Heads, scale: f32, _offset: i32) -> Matrix {
        self.scores(q, k, scale)
    }

    /// Softmax of `scores + bias` along each row of `[h * n, m]`. A row with no visible key gives zeros.
    fn softmax(&self, scores: Matrix, queries: usize, mask: &Mask, bias: Option<&Matrix>) -> Matrix;

    /// `A V` for each head: `[h * n, m]` and `[m, g * dv]` to `[n, h * dv]`.
    fn weighted_sum(&self, weights: &Matrix, queries: usize, v: &Heads) -> Matrix;

    fn add(&self, a: &Matrix, b: &Matrix) -> Matrix {
        self.combine(a, Combine::Add, b)
    }

    /// A tensor's first axis gives the rows.
    fn upload_tensor(&self, tensor: &Tensor) -> Matrix {
        let rows = tensor.shape()[0];
        self.upload(rows, tensor.shape()[1..].iter().product(), tensor.data().to_vec())
    }

    async fn download_tensor(&self, matrix: &Matrix) -> Result<Tensor> {
        Ok(Tensor::new([matrix.rows, matrix.columns], self.download(matrix).await?))
    }
}

/// Long work awaits this between steps, so that other work gets a turn and cancelling is prompt.
#[async_trait(?Send)]
pub trait Pause {
    async fn pause(&self);
}

/// For a caller with nothing else to do.
pub struct NoPause;

#[async_trait(?Send)]
impl Pause for NoPause {
    async fn pause(&self) {}
}
