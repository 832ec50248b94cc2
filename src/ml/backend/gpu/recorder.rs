//! Collects dispatches and copies, and submits them together, with all their parameters in one buffer.

use std::collections::HashMap;

use wgpu::BufferUsages;

use super::kernels::Kernel;
use crate::data::backend::GpuTraffic;

/// The size of one dispatch's slot in the parameter buffer. It is WebGPU's default alignment for a uniform binding.
const PARAMETER_BYTES: usize = 256;
/// The number of slots in the parameter buffer. When they are full, what is recorded is submitted.
const MAX_DISPATCHES: usize = 128;
/// When the cache of bind groups reaches this size, it is emptied.
const MAX_BIND_GROUPS: usize = 2_048;
const MAX_WORKGROUPS_PER_DIMENSION: u32 = 65_535;
/// A phone's driver resets the GPU if one submission runs for about 2 s. At the 20 GFLOP/s of a slow one, this many
/// operations take a tenth of that.
pub const MAX_OPERATIONS_PER_SUBMISSION: u64 = 4_000_000_000;
/// Such a GPU reads or writes a number in about the time of this many operations.
pub const OPERATIONS_PER_NUMBER_MOVED: usize = 16;

/// A count of operations from its factors. It may be too large for WebAssembly's `usize`.
pub fn operations<const N: usize>(factors: [usize; N]) -> u64 {
    factors.iter().map(|&factor| factor as u64).product()
}

struct CompiledKernel {
    pipeline: wgpu::ComputePipeline,
    layout: wgpu::BindGroupLayout,
}

/// Everything that a bind group depends on.
#[derive(PartialEq, Eq, Hash)]
struct BindGroupKey {
    kernel: &'static str,
    parameter_offset: usize,
    buffers: Vec<wgpu::Buffer>,
}

/// One run of a kernel, recorded but not yet encoded.
struct Dispatch {
    pipeline: wgpu::ComputePipeline,
    bind_group: wgpu::BindGroup,
    /// The number of workgroups in x and in y.
    grid: [u32; 2],
}

/// The commands that are waiting to be submitted, and the caches that make recording them cheap.
pub struct Recorder {
    device: wgpu::Device,
    queue: wgpu::Queue,
    /// Each kernel is compiled when it is first used, and kept here under its name.
    compiled_kernels: HashMap<&'static str, CompiledKernel>,
    parameter_buffer: wgpu::Buffer,
    /// What will be written to `parameter_buffer` at the next submission.
    parameters: Vec<u8>,
    encoder: Option<wgpu::CommandEncoder>,
    /// The dispatches since the last copy, which will become one compute pass.
    dispatches: Vec<Dispatch>,
    /// One forward pass is much like the last, so most of its bind groups are found here.
    bind_groups: HashMap<BindGroupKey, wgpu::BindGroup>,
    /// The work that has been recorded since the last submission.
    operations: u64,
    pub traffic: GpuTraffic,
}

impl Recorder {
    pub fn new(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let parameter_buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("parameters"),
            size: (MAX_DISPATCHES * PARAMETER_BYTES) as u64,
            usage: BufferUsages::UNIFORM | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        Self {
            device,
            queue,
            compiled_kernels: HashMap::new(),
            parameter_buffer,
            parameters: Vec::new(),
            encoder: None,
            dispatches: Vec::new(),
            bind_groups: HashMap::new(),
            operations: 0,
            traffic: GpuTraffic::default(),
        }
    }

    /// Counts the work of what is about to be recorded. If the submission has no room for it, that is ended first.
    pub fn make_room_for(&mut self, operations: u64) {
        if self.operations + operations > MAX_OPERATIONS_PER_SUBMISSION {
            self.submit();
        }
        self.operations += operations;
    }

    /// Records one run of `kernel`. Its `parameters` take binding 0, and `buffers` are the output and then the inputs.
    pub fn dispatch(&mut self, kernel: Kernel, parameters: &[u32], buffers: &[&wgpu::Buffer], workgroups: usize) {
        if self.parameters.len() == MAX_DISPATCHES * PARAMETER_BYTES {
            self.submit();
        }
        let parameter_offset = self.parameters.len();
        self.parameters.extend_from_slice(bytemuck::cast_slice(parameters));
        self.parameters.resize(parameter_offset + PARAMETER_BYTES, 0);

        if self.bind_groups.len() == MAX_BIND_GROUPS {
            self.bind_groups.clear();
        }
        let CompiledKernel { pipeline, layout } =
            self.compiled_kernels.entry(kernel.name).or_insert_with(|| compile(&self.device, kernel));
        let key = BindGroupKey {
            kernel: kernel.name,
            parameter_offset,
            buffers: buffers.iter().map(|&buffer| buffer.clone()).collect(),
        };
        let bind_group = self.bind_groups.entry(key).or_insert_with(|| {
            let parameter_slot = wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                buffer: &self.parameter_buffer,
                offset: parameter_offset as u64,
                size: wgpu::BufferSize::new(PARAMETER_BYTES as u64),
            });
            let mut entries = vec![wgpu::BindGroupEntry { binding: 0, resource: parameter_slot }];
            for (binding, buffer) in (1..).zip(buffers) {
                entries.push(wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() });
            }
            self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
        });
        self.traffic.dispatches += 1;

        // Workgroups that do not fit along x are folded into y. `workgroup_number` in the shaders unfolds them.
        let grid_height = (workgroups as u32).div_ceil(MAX_WORKGROUPS_PER_DIMENSION);
        let grid = [(workgroups as u32).div_ceil(grid_height), grid_height];
        self.dispatches.push(Dispatch { pipeline: pipeline.clone(), bind_group: bind_group.clone(), grid });
    }

    /// Records a copy between two buffers, each given with an offset. Offsets and `count` are in floats, not bytes.
    pub fn copy(&mut self, from: (&wgpu::Buffer, usize), to: (&wgpu::Buffer, usize), count: usize) {
        let (source, source_offset) = from;
        let (target, target_offset) = to;
        let bytes = |floats: usize| 4 * floats as u64;
        let encoder = self.encode_dispatches();
        encoder.copy_buffer_to_buffer(source, bytes(source_offset), target, bytes(target_offset), bytes(count));
    }

    /// Sends everything that is recorded to the GPU.
    pub fn submit(&mut self) {
        if self.encoder.is_none() && self.dispatches.is_empty() {
            return;
        }
        self.traffic.submissions += 1;
        self.operations = 0;
        self.encode_dispatches();
        self.queue.write_buffer(&self.parameter_buffer, 0, &self.parameters);
        self.parameters.clear();
        self.queue.submit(self.encoder.take().map(wgpu::CommandEncoder::finish));
    }

    /// Encodes the waiting dispatches as one compute pass, and returns the encoder for whatever comes after them.
    fn encode_dispatches(&mut self) -> &mut wgpu::CommandEncoder {
        let encoder = self.encoder.get_or_insert_with(|| self.device.create_command_encoder(&Default::default()));
        if !self.dispatches.is_empty() {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            for Dispatch { pipeline, bind_group, grid: [x, y] } in self.dispatches.drain(..) {
                pass.set_pipeline(&pipeline);
                pass.set_bind_group(0, &bind_group, &[]);
                pass.dispatch_workgroups(x, y, 1);
            }
        }
        encoder
    }
}

fn compile(device: &wgpu::Device, kernel: Kernel) -> CompiledKernel {
    let label = Some(kernel.name);
    let source = wgpu::ShaderSource::Wgsl(kernel.source().into());
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label,
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source }),
        entry_point: Some("main"),
        compilation_options: Default::default(),
        cache: None,
    });
    let layout = pipeline.get_bind_group_layout(0);
    CompiledKernel { pipeline, layout }
}
