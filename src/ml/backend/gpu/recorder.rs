//! Collects dispatches and copies, and submits them together, with all their parameters in one buffer.

use std::collections::HashMap;

use wgpu::BufferUsages;

use super::kernels::Kernel;
use crate::data::backend::GpuTraffic;

/// WebGPU's default alignment of a uniform binding.
const PARAMETER_BYTES: usize = 256;
const MAX_DISPATCHES: usize = 128;
const MAX_BIND_GROUPS: usize = 2_048;
const MAX_WORKGROUPS_PER_DIMENSION: u32 = 65_535;

struct Dispatch {
    pipeline: wgpu::ComputePipeline,
    bindings: wgpu::BindGroup,
    grid: [u32; 2],
}

pub struct Recorder {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipelines: HashMap<&'static str, (wgpu::ComputePipeline, wgpu::BindGroupLayout)>,
    parameter_buffer: wgpu::Buffer,
    parameters: Vec<u8>,
    encoder: Option<wgpu::CommandEncoder>,
    /// Those since the last copy. They become one compute pass.
    dispatches: Vec<Dispatch>,
    /// By kernel, place among the parameters, and buffers. One pass is much like the last, so most are found here.
    bind_groups: HashMap<(&'static str, usize, Vec<wgpu::Buffer>), wgpu::BindGroup>,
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
        let (pipelines, parameters, dispatches, bind_groups, traffic) = Default::default();
        Self { device, queue, pipelines, parameter_buffer, parameters, encoder: None, dispatches, bind_groups, traffic }
    }

    /// `buffers` are the output and then the inputs.
    pub fn dispatch(&mut self, kernel: Kernel, parameters: &[u32], buffers: &[&wgpu::Buffer], workgroups: usize) {
        if self.parameters.len() == MAX_DISPATCHES * PARAMETER_BYTES {
            self.submit();
        }
        let offset = self.parameters.len();
        self.parameters.extend_from_slice(bytemuck::cast_slice(parameters));
        self.parameters.resize(offset + PARAMETER_BYTES, 0);

        if self.bind_groups.len() == MAX_BIND_GROUPS {
            self.bind_groups.clear();
        }
        let (pipeline, layout) = self.pipelines.entry(kernel.name).or_insert_with(|| compile(&self.device, kernel));
        let key = (kernel.name, offset, buffers.iter().map(|&buffer| buffer.clone()).collect());
        let bindings = self.bind_groups.entry(key).or_insert_with(|| {
            let own_parameters = wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                buffer: &self.parameter_buffer,
                offset: offset as u64,
                size: wgpu::BufferSize::new(PARAMETER_BYTES as u64),
            });
            let resources = [own_parameters].into_iter().chain(buffers.iter().map(|buffer| buffer.as_entire_binding()));
            let entries: Vec<_> =
                (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
            self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
        });
        self.traffic.dispatches += 1;

        let down = (workgroups as u32).div_ceil(MAX_WORKGROUPS_PER_DIMENSION);
        let grid = [(workgroups as u32).div_ceil(down), down];
        self.dispatches.push(Dispatch { pipeline: pipeline.clone(), bindings: bindings.clone(), grid });
    }

    /// Offsets and count are in numbers, not bytes.
    pub fn copy(&mut self, from: (&wgpu::Buffer, usize), to: (&wgpu::Buffer, usize), count: usize) {
        let bytes = |numbers: usize| 4 * numbers as u64;
        self.close_pass().copy_buffer_to_buffer(from.0, bytes(from.1), to.0, bytes(to.1), bytes(count));
    }

    pub fn submit(&mut self) {
        if self.encoder.is_none() && self.dispatches.is_empty() {
            return;
        }
        self.traffic.submissions += 1;
        self.close_pass();
        self.queue.write_buffer(&self.parameter_buffer, 0, &self.parameters);
        self.parameters.clear();
        self.queue.submit(self.encoder.take().map(wgpu::CommandEncoder::finish));
    }

    fn close_pass(&mut self) -> &mut wgpu::CommandEncoder {
        let encoder = self.encoder.get_or_insert_with(|| self.device.create_command_encoder(&Default::default()));
        if !self.dispatches.is_empty() {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            for Dispatch { pipeline, bindings, grid } in self.dispatches.drain(..) {
                pass.set_pipeline(&pipeline);
                pass.set_bind_group(0, &bindings, &[]);
                pass.dispatch_workgroups(grid[0], grid[1], 1);
            }
        }
        encoder
    }
}

fn compile(device: &wgpu::Device, kernel: Kernel) -> (wgpu::ComputePipeline, wgpu::BindGroupLayout) {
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
    (pipeline, layout)
}
