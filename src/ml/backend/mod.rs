//! The kernels that everything else is written in, and their two implementations.

pub mod choice;
pub mod cpu;
pub mod gpu;
pub mod graph;
pub mod image;
pub mod rules;
pub mod sequence;

use std::any::Any;
use std::ops::Range;
use std::rc::Rc;

use async_trait::async_trait;
use futures::future::LocalBoxFuture;
pub use simd::{Activation, HalfFormat};

use self::graph::GraphKernels;
use self::image::ImageKernels;
use self::rules::RuleKernels;
use self::sequence::LinearAttentionKernels;
use crate::base::error::Result;
use crate::base::tensor::Tensor;
use crate::data::attention_mask::AttentionMask;
use crate::data::backend::{AdapterInfo, BackendKind, GpuTraffic};

/// The most numbers in one matrix: WebGPU's default limit on a binding, 128 MiB.
pub const MAX_MATRIX_NUMBERS: usize = 1 << 25;

/// A float32 matrix on a backend, like a tensor on a device in PyTorch. Only that backend can read it. A clone shares
/// the numbers.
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

    pub fn shares_storage_with(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.storage, &other.storage)
    }

    /// The same numbers, in rows of another length.
    pub fn reshaped(self, rows: usize, columns: usize) -> Self {
        debug_assert_eq!(rows * columns, self.rows * self.columns);
        Self { rows, columns, ..self }
    }

    /// Reads the columns as `count` heads side by side.
    pub fn split_heads(self, count: usize) -> Heads {
        debug_assert_eq!(self.columns % count, 0);
        Heads { count, d_head: self.columns / count, matrix: self }
    }
}

/// A matrix on its way to the CPU backend.
pub type Readback<'a> = LocalBoxFuture<'a, Result<Matrix>>;

/// How many rows `append_rows` makes room for when it must move a matrix. Growing by a share of the length keeps the
/// cost of all the moves proportional to it.
fn rows_to_reserve(rows: usize) -> usize {
    rows + rows / 8 + 16
}

/// An `[outputs, inputs]` matrix, laid out once in the way its backend multiplies fastest.
#[derive(Clone)]
pub struct Weights {
    matrix: Matrix,
    /// `None` for float32. Numbers of 16 bits are widened inside the kernels that read them.
    half_format: Option<HalfFormat>,
}

impl Weights {
    pub fn outputs(&self) -> usize {
        self.matrix.rows
    }

    pub fn inputs(&self) -> usize {
        self.matrix.columns
    }
}

/// A matrix `[tokens, count * d_head]`, read as `count` heads side by side, each of dimension `d_head`.
#[derive(Clone)]
pub struct Heads {
    pub matrix: Matrix,
    pub count: usize,
    pub d_head: usize,
}

impl Heads {
    pub fn tokens(&self) -> usize {
        self.matrix.rows
    }
}

/// Which keys each query may attend to, in the form that the softmax kernel takes.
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

impl Mask {
    /// A layer's mask for `[queries, keys]` scores.
    pub fn of_layer(backend: &dyn Backend, mask: AttentionMask, queries: usize, keys: usize) -> Self {
        match mask {
            AttentionMask::Full => Self::None,
            AttentionMask::Causal => Self::Causal { offset: keys as i32 - queries as i32 },
            // A window that reaches across the whole text hides nothing more.
            AttentionMask::Window { size, causal } if size >= keys => {
                Self::of_layer(backend, AttentionMask::causal_if(causal), queries, keys)
            }
            AttentionMask::Window { .. } => {
                let is_visible = |query, key| f32::from(mask.visible_keys(query, queries, keys).contains(&key));
                Self::Table(backend.upload_tensor(&Tensor::from_fn(queries, keys, is_visible)))
            }
        }
    }
}

/// How many numbers apart two neighbouring heads, and two neighbouring positions, lie in a matrix.
#[derive(Clone, Copy)]
pub struct Strides {
    pub head: usize,
    pub position: usize,
}

impl Strides {
    pub fn offset(self, head: usize, position: usize) -> usize {
        head * self.head + position * self.position
    }
}

/// `[heads, positions, width]` numbers to copy from one matrix into another. Matches `shaders/overwrite.wgsl`.
#[derive(Clone, Copy)]
pub struct Region {
    pub heads: usize,
    pub positions: usize,
    pub width: usize,
    pub target_start: usize,
    pub target_strides: Strides,
    pub source_start: usize,
    pub source_strides: Strides,
}

/// An operation on two matrices, element by element. Numbered as in `shaders/combine.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Combine {
    Add = 0,
    Multiply = 1,
}

/// The kernels, which `cpu` and `gpu` each implement. Callers check shapes and sizes first. A GPU runs its kernels
/// later, so their failures surface in `to_cpu`.
///
/// In the shapes, `n` counts queries, `m` keys, `h` query heads and `g` KV heads, and `d` is a head's dimension.
#[async_trait(?Send)]
pub trait Backend: ImageKernels + GraphKernels + LinearAttentionKernels + RuleKernels {
    fn kind(&self) -> BackendKind;

    /// A failed backend stays failed; open a new one.
    fn has_failed(&self) -> bool;

    /// `None` for the CPU backend.
    fn adapter(&self) -> Option<AdapterInfo> {
        None
    }

    /// All that a GPU has been asked for so far.
    fn traffic(&self) -> GpuTraffic {
        GpuTraffic::default()
    }

    fn upload(&self, rows: usize, columns: usize, values: Vec<f32>) -> Matrix;

    fn upload_weights(&self, outputs: usize, inputs: usize, values: &[f32]) -> Weights;

    /// Finite 16-bit numbers, which stay 16-bit. Every kernel gives the same result as if they were float32.
    fn upload_half_weights(&self, outputs: usize, inputs: usize, format: HalfFormat, halves: &[u16]) -> Weights;

    /// PyTorch's `cpu()`, which copies nothing if the matrix is there already. A GPU starts the copy at once, so a
    /// caller that asks for several matrices before it awaits any waits only once.
    fn to_cpu(&self, matrix: &Matrix) -> Readback<'_>;

    /// An embedding lookup: each entry names a table and one of its rows, and the rows are stacked. The tables
    /// have the same dtype.
    fn gather(&self, rows: &[(Weights, usize)]) -> Matrix;

    fn slice_rows(&self, x: &Matrix, rows: Range<usize>) -> Matrix;

    /// Puts matrices one below the other, as `torch.cat` does.
    fn concat_rows(&self, parts: &[Matrix]) -> Matrix;

    /// `concat_rows` of two matrices, for one that keeps growing, as a KV cache does. The result shares `x`'s memory
    /// where it can, so that only the added rows are copied. Other holders of `x` see no change.
    fn append_rows(&self, x: &Matrix, added: &Matrix) -> Matrix;

    /// `target`, with a region of it replaced by numbers from `source`. Other holders of `target` see no change.
    fn overwrite(&self, target: Matrix, region: Region, source: &Matrix) -> Matrix;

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

    /// RoPE: of each head's first `r` dimensions, rotates the pairs `(i, i + r/2)`. `cos_sin` is `[n, r]`: the angles'
    /// cosines, and then their sines. In partial RoPE, `r` is less than `d`.
    fn apply_rope(&self, x: &Heads, cos_sin: &Matrix) -> Heads;

    /// Element by element. `b` has `a`'s shape, or one row that serves for all.
    fn combine(&self, a: &Matrix, operation: Combine, b: &Matrix) -> Matrix;

    /// `scale · Q Kᵀ` for each head: `[n, h * d]` and `[m, g * d]` to `[h * n, m]`.
    fn scores(&self, q: &Heads, k: &Heads, scale: f32) -> Matrix;

    /// Softmax of `scores + bias` along each row of `[h * n, m]`. A row with no visible key gives zeros.
    fn softmax(&self, scores: Matrix, queries: usize, mask: &Mask, bias: Option<&Matrix>) -> Matrix;

    /// `scores` and then `softmax`, which a backend may do in one pass, skipping the scores that the mask hides.
    fn pattern(&self, q: &Heads, k: &Heads, scale: f32, mask: &Mask, bias: Option<&Matrix>) -> Matrix {
        self.softmax(self.scores(q, k, scale), q.tokens(), mask, bias)
    }

    /// `A V` for each head: `[h * n, m]` and `[m, g * dv]` to `[n, h * dv]`.
    fn weighted_sum(&self, weights: &Matrix, queries: usize, v: &Heads) -> Matrix;

    fn add(&self, a: &Matrix, b: &Matrix) -> Matrix {
        self.combine(a, Combine::Add, b)
    }

    fn multiply(&self, a: &Matrix, b: &Matrix) -> Matrix {
        self.combine(a, Combine::Multiply, b)
    }

    /// `[1, columns]`. A mean is a weighted sum with equal weights, so it needs no kernel of its own.
    fn mean_of_rows(&self, x: &Matrix) -> Matrix {
        let equal_weights = self.upload(1, x.rows, vec![1.0 / x.rows as f32; x.rows]);
        self.weighted_sum(&equal_weights, 1, &x.clone().split_heads(1))
    }

    /// A tensor's first axis gives the rows.
    fn upload_tensor(&self, tensor: &Tensor) -> Matrix {
        let rows = tensor.shape()[0];
        self.upload(rows, tensor.shape()[1..].iter().product(), tensor.data().to_vec())
    }

    async fn download(&self, matrix: &Matrix) -> Result<Vec<f32>> {
        self.to_cpu(matrix).await.map(cpu::into_numbers)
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

/// A `Pause` that does not wait, for a caller with no other work.
pub struct NoPause;

#[async_trait(?Send)]
impl Pause for NoPause {
    async fn pause(&self) {}
}
