//! Finding an adapter, and noticing when its device fails.

use std::sync::{Arc, OnceLock};

use crate::base::error::Result;
use crate::base::strings::excerpt;
use crate::error;

pub struct Adapter(wgpu::Adapter);

impl Adapter {
    pub async fn find() -> Result<Self> {
        let none = || error!(Backend, "error-no-adapter");
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        };
        instance.request_adapter(&options).await.map(Self).map_err(|_| none())
    }

    /// A software adapter is correct, but far slower than the SIMD path.
    pub fn is_software(&self) -> bool {
        self.0.get_info().device_type == wgpu::DeviceType::Cpu
    }

    /// Asks for WebGPU's default limits and no features, so what runs here runs on any adapter.
    pub(super) async fn connect(self) -> Result<Connection> {
        let adapter = (self.0.get_info().name, self.is_software());
        let (device, queue) = self
            .0
            .request_device(&wgpu::DeviceDescriptor::default())
            .await
            .map_err(|cause| failure(&cause.to_string()))?;
        let fault = Arc::new(OnceLock::new());
        let on_error = fault.clone();
        let on_loss = fault.clone();
        device.on_uncaptured_error(Arc::new(move |cause: wgpu::Error| {
            on_error.get_or_init(|| cause.to_string());
        }));
        device.set_device_lost_callback(move |reason, cause| {
            on_loss.get_or_init(|| format!("{reason:?}: {cause}"));
        });
        Ok(Connection { device, queue, adapter, fault })
    }
}

pub struct Connection {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// Its name, and whether it is software.
    pub adapter: (String, bool),
    /// The first thing that went wrong.
    fault: Arc<OnceLock<String>>,
}

/// A browser would otherwise keep the device's memory until it next collects garbage.
impl Drop for Connection {
    fn drop(&mut self) {
        if cfg!(target_arch = "wasm32") {
            self.device.destroy();
        }
    }
}

impl Connection {
    pub fn check(&self) -> Result<()> {
        self.fault.get().map_or(Ok(()), |cause| Err(failure(cause)))
    }

    /// Waits for submitted work, then reads a `MAP_READ` buffer.
    pub async fn read(&self, buffer: &wgpu::Buffer) -> Result<Vec<f32>> {
        let (sender, receiver) = futures::channel::oneshot::channel();
        buffer.map_async(wgpu::MapMode::Read, .., |result| drop(sender.send(result)));
        // A browser runs the callback by itself, and refuses to block.
        #[cfg(not(target_arch = "wasm32"))]
        self.device.poll(wgpu::PollType::wait_indefinitely()).map_err(|cause| failure(&cause.to_string()))?;
        let mapped = receiver.await;
        self.check()?;
        mapped.unwrap_or(Err(wgpu::BufferAsyncError)).map_err(|cause| failure(&cause.to_string()))?;
        let bytes = buffer.get_mapped_range(..).map_err(|cause| failure(&cause.to_string()))?;
        Ok(bytemuck::pod_collect_to_vec(&bytes[..]))
    }
}

fn failure(cause: &str) -> crate::base::error::Error {
    error!(Backend, "error-gpu-failed", cause = excerpt(cause.trim()))
}
