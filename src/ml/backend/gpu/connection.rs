//! Finds a WebGPU adapter, and opens its device.

use super::monitor::Failure;
use crate::base::error::Result;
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
        let opened = self.0.request_device(&wgpu::DeviceDescriptor::default()).await;
        let (device, queue) = opened.map_err(|cause| Failure::reported(cause).to_error())?;
        let name_parts = self.name_parts(&device).into_iter().filter(|part| !part.is_empty());
        let adapter = AdapterInfo { name: name_parts.collect::<Vec<_>>().join(", "), is_software: self.is_software() };
        Ok(Connection { device, queue, adapter })
    }

    #[cfg(not(target_arch = "wasm32"))]
    fn name_parts(&self, _: &wgpu::Device) -> Vec<String> {
        let info = self.0.get_info();
        vec![info.name, format!("{:?}", info.backend), info.driver, info.driver_info]
    }

    /// Chromium leaves the description empty, and wgpu passes on nothing else, so this asks the browser's own device.
    #[cfg(target_arch = "wasm32")]
    fn name_parts(&self, device: &wgpu::Device) -> Vec<String> {
        // Older browsers have no `adapterInfo`.
        match device.as_webgpu().map(|device| device.adapter_info()).filter(|info| !info.is_undefined()) {
            Some(info) => vec![info.vendor(), info.architecture(), info.description()],
            None => vec![self.0.get_info().name],
        }
    }
}

/// An open device and its queue.
pub struct Connection {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The adapter's name, and whether it is software.
    pub adapter: AdapterInfo,
}

/// Destroys the device, whose memory a browser would otherwise keep until it next collects garbage.
impl Drop for Connection {
    fn drop(&mut self) {
        if cfg!(target_arch = "wasm32") {
            self.device.destroy();
        }
    }
}
