//! The WebGPU backend: for each kernel in `shaders/`, its parameters and its grid.

mod buffers;
mod connection;
mod graph;
mod image;
mod kernels;
mod recorder;
mod rules;
mod sequence;

use std::borrow::Cow;
use std::cell::RefCell;
use std::ops::Range;

use async_trait::async_trait;

use self::buffers::{BufferPool, PooledBuffer};
pub use self::connection::Adapter;
use self::connection::Connection;
use self::kernels::Kernel;
use self::recorder::Recorder;
use super::{Activation, Backend, Combine, HalfFormat, Heads, Mask, Matrix, Region, Weights};
use crate::base::error::Result;
use crate::data::backend::{AdapterInfo, BackendKind, GpuTraffic};

/// As in `shaders/shared/tile.wgsl`.
const TILE: usize = 32;
/// As in `shaders/linear_few_rows.wgsl`.
const FEW_ROWS_OUTPUTS_PER_WORKGROUP: usize = 16;
/// Up to this many rows, as in generation, a linear layer takes the kernel that needs no tiles.
const FEW_ROWS: usize = 4;
/// As in `invocation_number` in `shaders/shared/common.wgsl`.
const INVOCATIONS_PER_WORKGROUP: usize = 64;

pub struct Gpu {
    connection: Connection,
    pool: BufferPool,
    recorder: RefCell<Recorder>,
}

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
    fn words(&self) -> Vec<u32> {
        let sizes = self.operands.iter().flat_map(|at| [at.rows, at.columns, at.row_stride, at.head_stride]);
        let sizes = sizes.chain([self.heads, self.heads / self.kv_heads]).map(|size| size as u32);
        let half_format = self.half_format.map_or(0, |format| format as u32);
        sizes.chain([self.scale.to_bits(), self.activation as u32, self.has_bias.into(), half_format]).collect()
    }

    fn tiles(&self) -> usize {
        let [.., output] = self.operands;
        self.heads * output.rows.div_ceil(TILE) * output.columns.div_ceil(TILE)
    }
}

fn buffer(matrix: &Matrix) -> &wgpu::Buffer {
    &matrix.storage::<PooledBuffer>().buffer
}

/// How many numbers apart the rows of some weights lie. Rows of 16-bit numbers are padded, so that the shaders can
/// read any four with one load.
fn row_stride(weights: &Weights) -> usize {
    if weights.half_format.is_some() { weights.inputs().next_multiple_of(4) } else { weights.inputs() }
}

impl Gpu {
    pub async fn new(adapter: Adapter) -> Result<Self> {
        let connection = adapter.connect().await?;
        let recorder = Recorder::new(connection.device.clone(), connection.queue.clone());
        Ok(Self { pool: BufferPool::new(connection.device.clone()), recorder: RefCell::new(recorder), connection })
    }

    /// Submits what is recorded, and frees the buffers of dropped matrices.
    pub fn flush(&self) {
        self.recorder.borrow_mut().submit();
        self.pool.trim();
    }

    /// Records a dispatch, and gives the matrix of this `shape` that it will write.
    fn run(
        &self,
        kernel: Kernel,
        parameters: &[u32],
        inputs: &[&Matrix],
        shape: [usize; 2],
        workgroups: usize,
    ) -> Matrix {
        let output = self.pool.for_output(shape[0] * shape[1]);
        let buffers: Vec<_> = [&output.buffer].into_iter().chain(inputs.iter().map(|input| buffer(input))).collect();
        self.recorder.borrow_mut().dispatch(kernel, parameters, &buffers, workgroups);
        Matrix::new(shape[0], shape[1], output)
    }

    /// Like `run`, for a kernel whose invocations each work alone, and whose `main` takes an `Invocation`.
    fn run_each(
        &self,
        kernel: Kernel,
        sizes: &[usize],
        inputs: &[&Matrix],
        shape: [usize; 2],
        invocations: usize,
    ) -> Matrix {
        let parameters: Vec<_> = sizes.iter().map(|&size| size as u32).collect();
        self.run(kernel, &parameters, inputs, shape, invocations.div_ceil(INVOCATIONS_PER_WORKGROUP).max(1))
    }

    fn norm(&self, x: &Matrix, added: Option<&Matrix>, gain: &Matrix, bias: Option<&Matrix>, epsilon: f32) -> Matrix {
        let parameters =
            [x.rows as u32, x.columns as u32, epsilon.to_bits(), bias.is_some().into(), added.is_some().into()];
        self.run(
            kernels::LAYER_NORM,
            &parameters,
            &[x, gain, bias.unwrap_or(gain), added.unwrap_or(x)],
            [x.rows, x.columns],
            x.rows,
        )
    }

    fn write(&self, rows: usize, columns: usize, bytes: &[u8]) -> Matrix {
        let storage = self.pool.for_upload(bytes.len() / 4);
        self.connection.queue.write_buffer(&storage.buffer, 0, bytes);
        Matrix::new(rows, columns, storage)
    }
}

// An optional input that is absent is bound to another input, and its flag keeps the shader from reading it.
#[async_trait(?Send)]
impl Backend for Gpu {
    fn kind(&self) -> BackendKind {
        BackendKind::WebGpu
    }

    fn has_failed(&self) -> bool {
        self.connection.check().is_err()
    }

    fn adapter(&self) -> Option<AdapterInfo> {
        Some(self.connection.adapter.clone())
    }

    fn traffic(&self) -> GpuTraffic {
        self.recorder.borrow().traffic
    }

    fn upload(&self, rows: usize, columns: usize, values: Vec<f32>) -> Matrix {
        self.write(rows, columns, bytemuck::cast_slice(&values))
    }

    fn upload_weights(&self, outputs: usize, inputs: usize, values: &[f32]) -> Weights {
        Weights { matrix: self.write(outputs, inputs, bytemuck::cast_slice(values)), half_format: None }
    }

    fn upload_half_weights(&self, outputs: usize, inputs: usize, format: HalfFormat, halves: &[u16]) -> Weights {
        let padding = &[0; 3][..inputs.next_multiple_of(4) - inputs];
        let padded: Cow<[u16]> = if padding.is_empty() {
            halves.into()
        } else {
            halves.chunks_exact(inputs).flat_map(|row| [row, padding]).collect::<Vec<_>>().concat().into()
        };
        Weights { matrix: self.write(outputs, inputs, bytemuck::cast_slice(&padded)), half_format: Some(format) }
    }

    async fn download(&self, matrix: &Matrix) -> Result<Vec<f32>> {
        self.connection.check()?;
        let count = matrix.rows * matrix.columns;
        if count == 0 {
            return Ok(Vec::new());
        }
        let staging = self.pool.for_download(count);
        self.recorder.borrow_mut().copy((buffer(matrix), 0), (&staging.buffer, 0), count);
        self.recorder.borrow_mut().traffic.bytes_read += 4 * count as u64;
        self.flush();
        self.connection.read(&staging.buffer).await
    }

    fn gather(&self, rows: &[(Weights, usize)]) -> Matrix {
        let (first, _) = &rows[0];
        let columns = first.inputs();
        // Buffers are copied in words of 32 bits, whatever those hold.
        let words = if first.half_format.is_some() { row_stride(first) / 2 } else { columns };
        let output = self.pool.for_output(rows.len() * words);
        for (index, (source, row)) in rows.iter().enumerate() {
            let from = (buffer(&source.matrix), row * words);
            self.recorder.borrow_mut().copy(from, (&output.buffer, index * words), words);
        }
        let gathered = Matrix::new(rows.len(), columns, output);
        let Some(format) = first.half_format else { return gathered };
        let sizes = [rows.len(), columns, format as usize];
        self.run_each(kernels::WIDEN, &sizes, &[&gathered], [rows.len(), columns], rows.len() * columns.div_ceil(4))
    }

    fn slice_rows(&self, x: &Matrix, rows: Range<usize>) -> Matrix {
        let count = rows.len() * x.columns;
        let output = self.pool.for_output(count);
        self.recorder.borrow_mut().copy((buffer(x), rows.start * x.columns), (&output.buffer, 0), count);
        Matrix::new(rows.len(), x.columns, output)
    }

    fn concat_rows(&self, parts: &[Matrix]) -> Matrix {
        let rows = parts.iter().map(|part| part.rows).sum();
        let columns = parts[0].columns;
        let output = self.pool.for_output(rows * columns);
        let mut filled = 0;
        for part in parts {
            self.recorder.borrow_mut().copy((buffer(part), 0), (&output.buffer, filled), part.rows * columns);
            filled += part.rows * columns;
        }
        Matrix::new(rows, columns, output)
    }

    fn overwrite(&self, target: Matrix, region: Region, source: &Matrix) -> Matrix {
        let Region { heads, positions, width, target_start, target_strides, source_start, source_strides } = region;
        let in_target = [target_start, target_strides.head, target_strides.position];
        let in_source = [source_start, source_strides.head, source_strides.position];
        let sizes = [[heads, positions, width], in_target, in_source];
        let parameters: Vec<_> = sizes.as_flattened().iter().map(|&size| size as u32).collect();
        let workgroups = (heads * positions * width.div_ceil(4)).div_ceil(INVOCATIONS_PER_WORKGROUP);

        let copy = self.slice_rows(&target, 0..target.rows);
        let buffers = [buffer(&copy), buffer(source)];
        self.recorder.borrow_mut().dispatch(kernels::OVERWRITE, &parameters, &buffers, workgroups);
        copy
    }

    fn activate(&self, x: &Matrix, activation: Activation) -> Matrix {
        let count = x.rows * x.columns;
        self.run_each(kernels::ACTIVATE, &[count, activation as usize], &[x], [x.rows, x.columns], count.div_ceil(4))
    }

    fn linear(&self, x: &Matrix, weights: &Weights, bias: Option<&Matrix>, activation: Activation) -> Matrix {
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
        if n <= FEW_ROWS {
            let workgroups = n * outputs.div_ceil(FEW_ROWS_OUTPUTS_PER_WORKGROUP);
            self.run(few_rows, &product.words(), &operands, [n, outputs], workgroups)
        } else {
            self.run(tiled, &product.words(), &operands, [n, outputs], product.tiles())
        }
    }

    fn layer_norm(&self, x: &Matrix, gain: &Matrix, bias: &Matrix, epsilon: f32) -> Matrix {
        self.norm(x, None, gain, Some(bias), epsilon)
    }

    fn layer_norm_of_sum(&self, [a, b]: [&Matrix; 2], gain: &Matrix, bias: &Matrix, epsilon: f32) -> Matrix {
        self.norm(a, Some(b), gain, Some(bias), epsilon)
    }

    fn rms_norm(&self, x: &Matrix, gain: &Matrix, epsilon: f32) -> Matrix {
        self.norm(x, None, gain, None, epsilon)
    }

    fn apply_rope(&self, x: &Heads, cos_sin: &Matrix) -> Heads {
        let pairs = cos_sin.columns / 2;
        let sizes = [x.tokens(), x.count, x.d_head, pairs];
        let shape = [x.tokens(), x.matrix.columns];
        let invocations = x.tokens() * x.count * (pairs.div_ceil(4) + (x.d_head - 2 * pairs).div_ceil(4));
        self.run_each(kernels::ROPE, &sizes, &[&x.matrix, cos_sin], shape, invocations).split_heads(x.count)
    }

    fn combine(&self, a: &Matrix, operation: Combine, b: &Matrix) -> Matrix {
        let b_row_stride = if b.rows == 1 { 0 } else { b.columns };
        let parameters = [a.rows, a.columns, b_row_stride, operation as usize];
        self.run_each(kernels::COMBINE, &parameters, &[a, b], [a.rows, a.columns], a.rows * a.columns.div_ceil(4))
    }

    fn scores(&self, q: &Heads, k: &Heads, scale: f32) -> Matrix {
        let n = q.tokens();
        let m = k.tokens();
        let unscaled = Product::new(Operand::of(q), Operand::of(k), Operand::stacked(n, m), q.count, k.count);
        let product = Product { scale, ..unscaled };
        self.run(kernels::SCORES, &product.words(), &[&q.matrix, &k.matrix], [q.count * n, m], product.tiles())
    }

    fn softmax(&self, scores: Matrix, queries: usize, mask: &Mask, bias: Option<&Matrix>) -> Matrix {
        let rows = scores.rows;
        let keys = scores.columns;
        let table = if let Mask::Table(table) = mask { Some(table) } else { None };
        let causal_offset = if let Mask::Causal { offset } = *mask { offset } else { keys as i32 };
        let has_bias = bias.is_some().into();
        let has_table = table.is_some().into();
        let parameters = [rows as u32, queries as u32, keys as u32, has_bias, has_table, causal_offset as u32];
        let inputs = [&scores, bias.unwrap_or(&scores), table.unwrap_or(&scores)];
        self.run(kernels::SOFTMAX, &parameters, &inputs, [rows, keys], rows)
    }

    fn weighted_sum(&self, weights: &Matrix, queries: usize, v: &Heads) -> Matrix {
        let heads = weights.rows / queries;
        let output = Operand::side_by_side(queries, heads, v.d_head);
        let product = Product::new(Operand::stacked(queries, v.tokens()), Operand::of(v), output, heads, v.count);
        let shape = [queries, heads * v.d_head];
        self.run(kernels::WEIGHTED_SUM, &product.words(), &[weights, &v.matrix], shape, product.tiles())
    }
}
