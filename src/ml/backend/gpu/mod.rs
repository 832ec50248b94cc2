//! The WebGPU backend: for each kernel in `shaders/`, its parameters and its grid.

mod buffers;
mod connection;
mod graph;
mod image;
pub mod kernels;
mod monitor;
mod products;
mod readback;
mod recorder;
mod rules;
mod samples;
mod sequence;

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::ops::Range;

use self::buffers::{BufferPool, PooledBuffer};
pub use self::connection::Adapter;
use self::connection::Connection;
use self::kernels::Kernel;
use self::monitor::{Failure, Monitor};
use self::recorder::{OPERATIONS_PER_NUMBER_MOVED, Recorder, operations};
use super::cpu::{Cpu, into_numbers};
use super::{
    Activation, Backend, Combine, HalfFormat, Heads, Mask, Matrix, Readback, Region, Weights, rows_to_reserve,
};
use crate::base::error::Result;
use crate::data::backend::{AdapterInfo, BackendKind, GpuTraffic};

/// As in `invocation_number` in `shaders/shared/common.wgsl`.
const INVOCATIONS_PER_WORKGROUP: usize = 64;

pub struct Gpu {
    monitor: Monitor,
    connection: Connection,
    pool: BufferPool,
    recorder: RefCell<Recorder>,
    /// The operations that `expect_work` has counted for the next dispatch.
    next_operations: Cell<u64>,
    /// The names of the kernels whose check has begun.
    checked_kernels: RefCell<HashSet<&'static str>>,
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
        Ok(Self {
            monitor: Monitor::new(connection.device.clone()),
            pool: BufferPool::new(connection.device.clone()),
            recorder: RefCell::new(recorder),
            next_operations: Cell::new(0),
            checked_kernels: RefCell::default(),
            connection,
        })
    }

    /// Whether all its work so far went well, including that of jobs which were cancelled before any readback.
    pub async fn is_sound(&self) -> bool {
        self.flush();
        self.monitor.check_submitted().await.is_ok()
    }

    /// Whether a kernel has been used, and so checked.
    pub fn has_checked(&self, kernel: Kernel) -> bool {
        self.checked_kernels.borrow().contains(kernel.name)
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
        let output = self.new_output(shape);
        let numbers_moved = inputs.iter().chain([&&output]).map(|matrix| matrix.rows * matrix.columns).sum();
        self.expect_work([OPERATIONS_PER_NUMBER_MOVED, numbers_moved]);
        self.dispatch(kernel, parameters, &output, inputs, workgroups);
        output
    }

    /// A matrix with stale contents, for commands to fill.
    fn new_output(&self, [rows, columns]: [usize; 2]) -> Matrix {
        Matrix::new(rows, columns, self.pool.for_output(rows * columns))
    }

    /// Counts the product of `factors` as the operations of the next dispatch. `run` counts the memory traffic, so only
    /// a kernel that does much more with each number calls this itself.
    fn expect_work<const N: usize>(&self, factors: [usize; N]) {
        self.next_operations.set(self.next_operations.get() + operations(factors));
    }

    fn dispatch(&self, kernel: Kernel, parameters: &[u32], output: &Matrix, inputs: &[&Matrix], workgroups: usize) {
        let operations = self.next_operations.take();
        let is_first_use = self.checked_kernels.borrow_mut().insert(kernel.name);
        if is_first_use {
            self.check(kernel);
        }
        let buffers: Vec<_> = [output].iter().chain(inputs).map(|&matrix| buffer(matrix)).collect();
        let mut recorder = self.recorder.borrow_mut();
        recorder.make_room_for(operations);
        recorder.dispatch(kernel, parameters, &buffers, workgroups);
    }

    /// Runs a kernel's sample ahead of its first real work. No later readback succeeds unless it agrees with the CPU's.
    fn check(&self, kernel: Kernel) {
        let found = self.start_reading(&kernel.sample_on(self));
        let expected = into_numbers(kernel.sample_on(&Cpu));
        self.monitor.require(async move {
            let error = match found.await {
                Ok(found) => kernels::sample_error(&found, &expected),
                Err(failure) => return Some(failure),
            };
            (error > kernels::SAMPLE_TOLERANCE).then_some(Failure::WrongKernel { name: kernel.name, error })
        });
    }

    /// Submits what is recorded, with a copy of the matrix for the host. The future gives its numbers, unchecked.
    fn start_reading(&self, matrix: &Matrix) -> impl Future<Output = Result<Vec<f32>, Failure>> + use<> {
        let count = matrix.rows * matrix.columns;
        let staging = self.pool.for_download(count);
        self.recorder.borrow_mut().copy((buffer(matrix), 0), (&staging.buffer, 0), count);
        self.recorder.borrow_mut().traffic.bytes_read += 4 * count as u64;
        self.flush();
        readback::read(&self.connection, staging)
    }

    /// Records a copy of all of `source` into `target`, from this row of it on.
    fn copy_rows(&self, source: &Matrix, target: &Matrix, first_row: usize) {
        let to = (buffer(target), first_row * target.columns);
        self.recorder.borrow_mut().copy((buffer(source), 0), to, source.rows * source.columns);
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
impl Backend for Gpu {
    fn kind(&self) -> BackendKind {
        BackendKind::WebGpu
    }

    fn has_failed(&self) -> bool {
        self.monitor.known_failure().is_err()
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

    fn to_cpu(&self, matrix: &Matrix) -> Readback<'_> {
        let Matrix { rows, columns, .. } = *matrix;
        if rows * columns == 0 {
            return Box::pin(
                async move { self.monitor.known_failure().map(|()| Cpu.upload(rows, columns, Vec::new())) },
            );
        }
        let numbers = self.start_reading(matrix);
        let checked = self.monitor.check_submitted();
        Box::pin(async move {
            let numbers = numbers.await;
            checked.await?;
            Ok(Cpu.upload(rows, columns, numbers.map_err(|failure| failure.to_error())?))
        })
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
        let output = self.new_output([rows.len(), x.columns]);
        let count = rows.len() * x.columns;
        self.recorder.borrow_mut().copy((buffer(x), rows.start * x.columns), (buffer(&output), 0), count);
        output
    }

    fn concat_rows(&self, parts: &[Matrix]) -> Matrix {
        let rows = parts.iter().map(|part| part.rows).sum();
        let output = self.new_output([rows, parts[0].columns]);
        let mut first_row = 0;
        for part in parts {
            self.copy_rows(part, &output, first_row);
            first_row += part.rows;
        }
        output
    }

    fn append_rows(&self, x: &Matrix, added: &Matrix) -> Matrix {
        let rows = x.rows + added.rows;
        // A buffer cannot be copied into itself.
        let has_room = !x.shares_storage_with(added)
            && x.storage::<PooledBuffer>().try_extend(x.rows * x.columns, rows * x.columns);
        let output = if has_room {
            Matrix { rows, ..x.clone() }
        } else {
            let storage = self.pool.for_growing_output(rows * x.columns, rows_to_reserve(rows) * x.columns);
            let moved = Matrix::new(rows, x.columns, storage);
            self.copy_rows(x, &moved, 0);
            moved
        };
        self.copy_rows(added, &output, x.rows);
        output
    }

    fn overwrite(&self, target: Matrix, region: Region, source: &Matrix) -> Matrix {
        let Region { heads, positions, width, target_start, target_strides, source_start, source_strides } = region;
        let in_target = [target_start, target_strides.head, target_strides.position];
        let in_source = [source_start, source_strides.head, source_strides.position];
        let sizes = [[heads, positions, width], in_target, in_source];
        let parameters: Vec<_> = sizes.as_flattened().iter().map(|&size| size as u32).collect();
        let workgroups = (heads * positions * width.div_ceil(4)).div_ceil(INVOCATIONS_PER_WORKGROUP);

        let copy = self.slice_rows(&target, 0..target.rows);
        self.dispatch(kernels::OVERWRITE, &parameters, &copy, &[source], workgroups);
        copy
    }

    fn activate(&self, x: &Matrix, activation: Activation) -> Matrix {
        let count = x.rows * x.columns;
        self.run_each(kernels::ACTIVATE, &[count, activation as usize], &[x], [x.rows, x.columns], count.div_ceil(4))
    }

    fn linear(&self, x: &Matrix, weights: &Weights, bias: Option<&Matrix>, activation: Activation) -> Matrix {
        self.run_linear(x, weights, bias, activation)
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
        self.run_scores(q, k, scale)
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
        self.run_weighted_sum(weights, queries, v)
    }
}
