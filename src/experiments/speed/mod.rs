//! The benchmark that measures the kernels' speed on the reader's device.

#[cfg(feature = "compute")]
mod compute;

use serde::{Deserialize, Serialize};

use super::Agreement;
use crate::data::backend::{AdapterInfo, GpuTraffic};

/// One part of a transformer block, at BERT base's sizes and on random numbers.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Workload {
    /// An MLP with its residual connection and its layer norm, on this many tokens.
    Mlp(usize),
    /// Twelve heads on this many tokens. Their attention weights are downloaded too.
    Attention(usize),
}

impl Workload {
    pub const ALL: [Self; 5] =
        [Self::Mlp(1), Self::Mlp(16), Self::Mlp(128), Self::Attention(128), Self::Attention(512)];
    /// The dimension of the residual stream, `d_model`.
    pub const D_MODEL: usize = 768;
    pub const HEADS: usize = 12;

    /// The floating-point operations in the workload's matrix products, counting both multiplications and additions.
    pub fn operations(self) -> f64 {
        match self {
            Self::Mlp(tokens) => (16 * Self::D_MODEL * Self::D_MODEL) as f64 * tokens as f64,
            Self::Attention(tokens) => (4 * Self::D_MODEL * tokens) as f64 * tokens as f64,
        }
    }
}

/// Measures each of `Workload::ALL` in turn.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct DeviceBenchmark {
    /// A new number asks for a new measurement.
    pub attempt: u64,
}

/// What the benchmark measures for one workload.
#[derive(Clone, Serialize, Deserialize)]
pub struct Measurement {
    /// The median time of one pass, with its downloads.
    pub milliseconds: f64,
    /// What one pass asks of the GPU.
    pub traffic: GpuTraffic,
    /// Compares the output with the CPU backend's.
    pub agreement: Agreement,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct DeviceBenchmarkResult {
    /// `None` if no GPU was used.
    pub adapter: Option<AdapterInfo>,
    /// Those that have been taken so far.
    pub measurements: Vec<Measurement>,
}
