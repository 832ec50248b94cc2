//! Finds a WebGPU adapter, opens its device, and notices when the device fails.

use std::sync::{Arc, OnceLock};

use crate::base::error::{Error, Result};
use crate::base::strings::excerpt;
use crate::data::backend::AdapterInfo;
use crate::error;

/// A GPU that has been found but not yet opened.
pub struct Adapter(wgpu::Adapter);

impl Adapter {
    pub async fn find() -> Result<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        };
        instance.request_adapter(&options).await.map(Self).map_err(|_| error!(Backend, "error-no-adapter"))
    }

    /// Whether the adapter is emulated on the CPU. Such an adapter is correct, but far slower than the CPU backend.
    pub fn is_software(&self) -> bool {
        self.0.get_info().device_type == wgpu::DeviceType::Cpu
    }

    /// Opens the device with WebGPU's default limits and no features, so that what runs on it runs on any adapter.
    pub(super) async fn connect(self) -> Result<Connection> {
        let name = self.0.get_info().name;
        let is_software = self.is_software();
        let (device, queue) = self
            .0
            .request_device(&wgpu::DeviceDescriptor::default())
            .await
            .map_err(|cause| gpu_error(&cause.to_string()))?;
        let first_failure = Arc::new(OnceLock::new());
        let on_error = first_failure.clone();
        let on_loss = first_failure.clone();
        device.on_uncaptured_error(Arc::new(move |cause: wgpu::Error| {
            on_error.get_or_init(|| cause.to_string());
        }));
        device.set_device_lost_callback(move |reason, cause| {
            on_loss.get_or_init(|| format!("{reason:?}: {cause}"));
        });
        Ok(Connection { device, queue, adapter: AdapterInfo { name, is_software }, first_failure })
    }
}

/// An open device and its queue.
pub struct Connection {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The adapter's name, and whether it is software.
    pub adapter: AdapterInfo,
    /// The message of the first uncaptured error, or of the device's loss.
    first_failure: Arc<OnceLock<String>>,
}

/// Destroys the device, whose memory a browser would otherwise keep until it next collects garbage.
impl Drop for Connection {
    fn drop(&mut self) {
        if cfg!(target_arch = "wasm32") {
            self.device.destroy();
        }
    }
}

impl Connection {
    /// Returns an error if the device has ever failed.
    pub fn check(&self) -> Result<()> {
        match self.first_failure.get() {
            Some(cause) => Err(gpu_error(cause)),
            None => Ok(()),
        }
    }

    /// Waits for submitted work, then reads a `MAP_READ` buffer.
    pub async fn read(&self, buffer: &wgpu::Buffer) -> Result<Vec<f32>> {
        let (sender, receiver) = futures::channel::oneshot::channel();
        buffer.map_async(wgpu::MapMode::Read, .., |result| drop(sender.send(result)));
        // A browser runs the callback by itself, and refuses to block.
        #[cfg(not(target_arch = "wasm32"))]
        self.device.poll(wgpu::PollType::wait_indefinitely()).map_err(|cause| gpu_error(&cause.to_string()))?;
        let mapped = receiver.await;
        self.check()?;
        mapped.unwrap_or(Err(wgpu::BufferAsyncError)).map_err(|cause| gpu_error(&cause.to_string()))?;
        let bytes = buffer.get_mapped_range(..).map_err(|cause| gpu_error(&cause.to_string()))?;
        Ok(bytemuck::pod_collect_to_vec(&bytes[..]))
    }
}

fn gpu_error(cause: &str) -> Error {
    error!(Backend, "error-gpu-failed", cause = excerpt(cause.trim()))
}
