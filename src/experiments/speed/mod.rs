//! The kernels' speed on the reader's device.

#[cfg(feature = "compute")]
mod compute;

use serde::{Deserialize, Serialize};

use super::{Agreement, experiment};
use crate::data::backend::GpuTraffic;

/// At BERT base's sizes, on random numbers.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Workload {
    /// A feed-forward network with its residual and its norm, on this many tokens.
    FeedForward(usize),
    /// Twelve heads on this many tokens, whose weights are read back too.
    Attention(usize),
}

impl Workload {
    pub const ALL: [Self; 5] = [
        Self::FeedForward(1),
        Self::FeedForward(16),
        Self::FeedForward(128),
        Self::Attention(128),
        Self::Attention(512),
    ];
    pub const WIDTH: usize = 768;
    pub const HEADS: usize = 12;

    /// Multiplications and additions in its matrix products.
    pub fn operations(self) -> f64 {
        match self {
            Self::FeedForward(tokens) => (16 * Self::WIDTH * Self::WIDTH) as f64 * tokens as f64,
            Self::Attention(tokens) => (4 * Self::WIDTH * tokens) as f64 * tokens as f64,
        }
    }
}

/// Each of `Workload::ALL` in turn.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct DeviceBenchmark {
    /// Tells one measurement from the next.
    pub attempt: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Measurement {
    pub milliseconds: f64,
    /// Of one pass.
    pub traffic: GpuTraffic,
    /// With the CPU's output.
    pub agreement: Agreement,
}

// With the adapter's name, and whether it is software.
experiment!(DeviceBenchmark => (Option<(String, bool)>, Vec<Measurement>), |_, (_, found)| found.len() == Workload::ALL.len());
