//! Which backend does the work, and how much a GPU has been asked to do.

use serde::{Deserialize, Serialize};

/// The backend on which work really ran.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum BackendKind {
    WebGpu,
    Cpu,
}

/// The GPU that a backend runs on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AdapterInfo {
    pub name: String,
    /// Whether the CPU is emulating it, as SwiftShader and lavapipe do.
    pub is_software: bool,
}

/// Running totals of the work that a GPU has been given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct GpuTraffic {
    pub dispatches: u64,
    pub submissions: u64,
    pub bytes_read: u64,
}

impl GpuTraffic {
    pub fn since(self, before: Self) -> Self {
        Self {
            dispatches: self.dispatches - before.dispatches,
            submissions: self.submissions - before.submissions,
            bytes_read: self.bytes_read - before.bytes_read,
        }
    }
}

/// The backend on which the user asks work to run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum BackendChoice {
    /// WebGPU if a quick timing finds it faster than the CPU.
    #[default]
    Auto,
    WebGpu,
    Cpu,
}
