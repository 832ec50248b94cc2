//! Storage buffers. Making one is slow, so kernels' outputs are reused.

use std::cell::RefCell;
use std::rc::Rc;

use wgpu::BufferUsages;

/// The most that idle buffers may hold after a submission.
const MAX_IDLE_BYTES: u64 = 96 << 20;
const STORAGE: BufferUsages = BufferUsages::STORAGE.union(BufferUsages::COPY_SRC).union(BufferUsages::COPY_DST);

#[derive(Default)]
struct Released {
    /// Oldest first. Recorded commands run in order, so a later one may overwrite these at once.
    idle: Vec<wgpu::Buffer>,
    /// Recorded commands may still read these, so they are destroyed only after the next submission.
    spent: Vec<wgpu::Buffer>,
}

pub struct Pool {
    device: wgpu::Device,
    released: Rc<RefCell<Released>>,
}

/// Goes back to its pool when dropped.
pub struct Storage {
    pub buffer: wgpu::Buffer,
    reusable: bool,
    released: Rc<RefCell<Released>>,
}

impl Drop for Storage {
    fn drop(&mut self) {
        let mut released = self.released.borrow_mut();
        let list = if self.reusable { &mut released.idle } else { &mut released.spent };
        list.push(self.buffer.clone());
    }
}

/// Kernels read whole `vec4f`s.
fn padded_bytes(numbers: usize) -> u64 {
    4 * numbers.max(1).next_multiple_of(4) as u64
}

impl Pool {
    pub fn new(device: wgpu::Device) -> Self {
        Self { device, released: Rc::default() }
    }

    /// A new buffer, since a write from the host overtakes commands that are recorded but not yet submitted.
    pub fn for_upload(&self, numbers: usize) -> Storage {
        self.lend(self.create(padded_bytes(numbers), STORAGE), false)
    }

    /// A buffer that the host can read once.
    pub fn for_download(&self, numbers: usize) -> Storage {
        self.lend(self.create(4 * numbers as u64, BufferUsages::MAP_READ | BufferUsages::COPY_DST), false)
    }

    /// A buffer with stale contents, for a command to fill.
    pub fn for_output(&self, numbers: usize) -> Storage {
        // Sizes come in four steps to each doubling, so that a slightly longer text reuses the same buffers.
        let bytes = padded_bytes(numbers);
        let bytes = bytes.next_multiple_of((bytes.next_power_of_two() / 8).max(16));
        let idle = &mut self.released.borrow_mut().idle;
        // Always the same one first, so that one pass uses the buffers, and so the bind groups, of the last.
        let fitting = idle.iter().enumerate().filter(|(_, buffer)| buffer.size() == bytes);
        let buffer = match fitting.min_by_key(|&(_, buffer)| buffer).map(|(index, _)| index) {
            Some(index) => idle.remove(index),
            None => self.create(bytes, STORAGE),
        };
        self.lend(buffer, true)
    }

    /// Call only when no command is waiting to be submitted.
    pub fn trim(&self) {
        let released = &mut *self.released.borrow_mut();
        let mut idle_bytes: u64 = released.idle.iter().map(wgpu::Buffer::size).sum();
        while idle_bytes > MAX_IDLE_BYTES {
            let oldest = released.idle.remove(0);
            idle_bytes -= oldest.size();
            oldest.destroy();
        }
        released.spent.drain(..).for_each(|buffer| buffer.destroy());
    }

    fn lend(&self, buffer: wgpu::Buffer, reusable: bool) -> Storage {
        Storage { buffer, reusable, released: self.released.clone() }
    }

    fn create(&self, size: u64, usage: BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
    }
}
