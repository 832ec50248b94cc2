//! Dispatches the matrix products: linear layers, scores and weighted sums.

use super::kernels::{self, Kernel};
use super::recorder::{MAX_OPERATIONS_PER_SUBMISSION, operations};
use super::{Gpu, row_stride};
use crate::ml::backend::{Activation, HalfFormat, Heads, Matrix, Weights};

/// As in `shaders/shared/tile.wgsl`.
const TILE: usize = 32;
/// A workgroup of `shaders/linear_few_rows.wgsl` makes this many rows of this many outputs.
const FEW_ROWS: usize = 4;
const FEW_ROWS_OUTPUTS: usize = 16;
/// Up to this many rows, a tile would be nearly empty, so that kernel is always used.
const MAX_ROWS_WITHOUT_TILES: usize = 8;
/// A short text may have so few tiles that most of a GPU would be idle. It then takes that kernel too, which has 16
/// times as many workgroups, unless the depth is too small to be split among their invocations.
const MIN_TILES: usize = 64;
const MIN_DEPTH_TO_SPLIT: usize = 128;

/// Where one head's matrix lies in its buffer. Matches `Operand` in `shaders/shared/product.wgsl`.
#[derive(Clone, Copy)]
struct Operand {
    rows: usize,
    columns: usize,
    row_stride: usize,
    head_stride: usize,
}

impl Operand {
    /// For heads that lie one below the other.
    fn stacked(rows: usize, columns: usize) -> Self {
        Self { rows, columns, row_stride: columns, head_stride: rows * columns }
    }

    fn side_by_side(rows: usize, heads: usize, width: usize) -> Self {
        Self { rows, columns: width, row_stride: heads * width, head_stride: width }
    }

    fn of(heads: &Heads) -> Self {
        Self::side_by_side(heads.tokens(), heads.count, heads.d_head)
    }
}

/// Matches `Product` in `shaders/shared/product.wgsl`.
struct Product {
    operands: [Operand; 3],
    heads: usize,
    kv_heads: usize,
    scale: f32,
    activation: Activation,
    has_bias: bool,
    /// Of the right operand, in the kernels for 16-bit weights.
    half_format: Option<HalfFormat>,
}

impl Product {
    fn new(left: Operand, right: Operand, output: Operand, heads: usize, kv_heads: usize) -> Self {
        let operands = [left, right, output];
        Self {
            operands,
            heads,
            kv_heads,
            scale: 1.0,
            activation: Activation::Identity,
            has_bias: false,
            half_format: None,
        }
    }

    /// The shader's uniform, as 32-bit words.
    fn words(&self, first_tile: usize) -> Vec<u32> {
        let sizes = self.operands.iter().flat_map(|at| [at.rows, at.columns, at.row_stride, at.head_stride]);
        let sizes = sizes.chain([self.heads, self.heads / self.kv_heads]).map(|size| size as u32);
        let half_format = self.half_format.map_or(0, |format| format as u32);
        let settings = [self.scale.to_bits(), self.activation as u32, self.has_bias.into(), half_format];
        sizes.chain(settings).chain([first_tile as u32]).collect()
    }

    fn tiles(&self) -> usize {
        let [.., output] = self.operands;
        self.heads * output.rows.div_ceil(TILE) * output.columns.div_ceil(TILE)
    }
}

impl Gpu {
    pub(super) fn run_linear(
        &self,
        x: &Matrix,
        weights: &Weights,
        bias: Option<&Matrix>,
        activation: Activation,
    ) -> Matrix {
        let n = x.rows;
        let inputs = x.columns;
        let outputs = weights.outputs();
        let left = Operand::stacked(n, inputs);
        let right = Operand { row_stride: row_stride(weights), ..Operand::stacked(outputs, inputs) };
        let plain = Product::new(left, right, Operand::stacked(n, outputs), 1, 1);
        let product = Product { activation, has_bias: bias.is_some(), half_format: weights.half_format, ..plain };
        let operands = [x, &weights.matrix, bias.unwrap_or(x)];
        let [few_rows, tiled] = match weights.half_format {
            None => [kernels::LINEAR_FEW_ROWS, kernels::LINEAR],
            Some(_) => [kernels::HALF_LINEAR_FEW_ROWS, kernels::HALF_LINEAR],
        };
        // A software adapter has few cores to keep busy, and would only pay for reading the weights more often.
        let leaves_gpu_idle = n <= TILE && product.tiles() < MIN_TILES && !self.connection.adapter.is_software;
        if n <= MAX_ROWS_WITHOUT_TILES || (leaves_gpu_idle && inputs >= MIN_DEPTH_TO_SPLIT) {
            let workgroups = n.div_ceil(FEW_ROWS) * outputs.div_ceil(FEW_ROWS_OUTPUTS);
            self.expect_work([2, n, inputs, outputs]);
            self.run(few_rows, &product.words(0), &operands, [n, outputs], workgroups)
        } else {
            self.run_tiles(tiled, &product, &operands, [n, outputs])
        }
    }

    pub(super) fn run_scores(&self, q: &Heads, k: &Heads, scale: f32) -> Matrix {
        let n = q.tokens();
        let m = k.tokens();
        let unscaled = Product::new(Operand::of(q), Operand::of(k), Operand::stacked(n, m), q.count, k.count);
        self.run_tiles(kernels::SCORES, &Product { scale, ..unscaled }, &[&q.matrix, &k.matrix], [q.count * n, m])
    }

    pub(super) fn run_weighted_sum(&self, weights: &Matrix, queries: usize, v: &Heads) -> Matrix {
        let heads = weights.rows / queries;
        let output = Operand::side_by_side(queries, heads, v.d_head);
        let product = Product::new(Operand::stacked(queries, v.tokens()), Operand::of(v), output, heads, v.count);
        self.run_tiles(kernels::WEIGHTED_SUM, &product, &[weights, &v.matrix], [queries, heads * v.d_head])
    }

    /// Like `run`. A product that is too large for one submission is dispatched in several runs of tiles.
    fn run_tiles(&self, kernel: Kernel, product: &Product, inputs: &[&Matrix], shape: [usize; 2]) -> Matrix {
        let [left, ..] = product.operands;
        let depth = left.columns.next_multiple_of(TILE);
        let tiles_per_dispatch = (MAX_OPERATIONS_PER_SUBMISSION / operations([2, TILE, TILE, depth])).max(1) as usize;
        let output = self.new_output(shape);
        for first_tile in (0..product.tiles()).step_by(tiles_per_dispatch) {
            let tiles = tiles_per_dispatch.min(product.tiles() - first_tile);
            self.expect_work([2, TILE, TILE, depth, tiles]);
            self.dispatch(kernel, &product.words(first_tile), &output, inputs, tiles);
        }
        output
    }
}
