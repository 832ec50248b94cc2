//! A pool of GPU buffers. Creating a buffer is slow, so those that held kernels' outputs are reused.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use wgpu::BufferUsages;

use crate::ml::backend::MAX_MATRIX_NUMBERS;

/// The most that idle buffers may hold after a submission.
const MAX_IDLE_BYTES: u64 = 96 << 20;
const STORAGE: BufferUsages = BufferUsages::STORAGE.union(BufferUsages::COPY_SRC).union(BufferUsages::COPY_DST);

/// The buffers of dropped matrices.
#[derive(Default)]
struct ReleasedBuffers {
    /// Those that can be reused, oldest first. Commands run in the order in which they were recorded, so a new
    /// command may overwrite one of these without waiting for the commands that read it.
    idle: Vec<wgpu::Buffer>,
    /// Recorded commands may still read these, so they are destroyed only after the next submission.
    to_destroy: Vec<wgpu::Buffer>,
}

/// Creates buffers, and takes them back when they are dropped.
pub struct BufferPool {
    device: wgpu::Device,
    released: Rc<RefCell<ReleasedBuffers>>,
}

/// A buffer on loan from the `BufferPool`, to which it returns when it is dropped.
pub struct PooledBuffer {
    pub buffer: wgpu::Buffer,
    is_reusable: bool,
    /// For a buffer that may grow, how many of its numbers are in use.
    length: Cell<Option<usize>>,
    released: Rc<RefCell<ReleasedBuffers>>,
}

impl PooledBuffer {
    /// Claims the room after the first `length` numbers, up to `new_length`, if there is enough and nobody else has.
    pub fn try_extend(&self, length: usize, new_length: usize) -> bool {
        let can_extend = self.length.get() == Some(length) && padded_bytes(new_length) <= self.buffer.size();
        if can_extend {
            self.length.set(Some(new_length));
        }
        can_extend
    }
}

impl Drop for PooledBuffer {
    fn drop(&mut self) {
        let mut released = self.released.borrow_mut();
        let list = if self.is_reusable { &mut released.idle } else { &mut released.to_destroy };
        list.push(self.buffer.clone());
    }
}

/// The size of a buffer for this many floats. It is rounded up, because kernels read whole `vec4f`s.
fn padded_bytes(numbers: usize) -> u64 {
    4 * numbers.max(1).next_multiple_of(4) as u64
}

impl BufferPool {
    pub fn new(device: wgpu::Device) -> Self {
        Self { device, released: Rc::default() }
    }

    /// A buffer for the host to write. It is always new: a write from the host overtakes commands that are recorded
    /// but not yet submitted, and those may still read a reused buffer.
    pub fn for_upload(&self, numbers: usize) -> PooledBuffer {
        self.lend(self.create(padded_bytes(numbers), STORAGE), false)
    }

    /// A buffer that the host can read once.
    pub fn for_download(&self, numbers: usize) -> PooledBuffer {
        self.lend(self.create(4 * numbers as u64, BufferUsages::MAP_READ | BufferUsages::COPY_DST), false)
    }

    /// A buffer with stale contents, for a command to fill.
    pub fn for_output(&self, numbers: usize) -> PooledBuffer {
        // There are four sizes between one power of two and the next, so a slightly longer text reuses buffers.
        let needed_bytes = padded_bytes(numbers);
        let size_step = (needed_bytes.next_power_of_two() / 8).max(16);
        let bytes = needed_bytes.next_multiple_of(size_step);
        let idle = &mut self.released.borrow_mut().idle;
        // Buffers of one size are always chosen in the same order. Each forward pass then uses the same buffers as the
        // one before it, and finds its bind groups in the recorder's cache.
        let fitting = idle.iter().enumerate().filter(|(_, buffer)| buffer.size() == bytes);
        let buffer = match fitting.min_by_key(|&(_, buffer)| buffer).map(|(index, _)| index) {
            Some(index) => idle.remove(index),
            None => self.create(bytes, STORAGE),
        };
        self.lend(buffer, true)
    }

    /// `for_output`, with room for `try_extend` to reach `capacity` numbers, as far as a binding's limit allows.
    pub fn for_growing_output(&self, numbers: usize, capacity: usize) -> PooledBuffer {
        let output = self.for_output(capacity.min(MAX_MATRIX_NUMBERS).max(numbers));
        output.length.set(Some(numbers));
        output
    }

    /// Destroys the buffers that cannot be reused, and the oldest idle ones past the limit. Call this only when no
    /// command is waiting to be submitted.
    pub fn trim(&self) {
        let released = &mut *self.released.borrow_mut();
        let mut idle_bytes: u64 = released.idle.iter().map(wgpu::Buffer::size).sum();
        while idle_bytes > MAX_IDLE_BYTES {
            let oldest = released.idle.remove(0);
            idle_bytes -= oldest.size();
            oldest.destroy();
        }
        for buffer in released.to_destroy.drain(..) {
            buffer.destroy();
        }
    }

    fn lend(&self, buffer: wgpu::Buffer, is_reusable: bool) -> PooledBuffer {
        PooledBuffer { buffer, is_reusable, length: Cell::new(None), released: self.released.clone() }
    }

    fn create(&self, size: u64, usage: BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
    }
}
