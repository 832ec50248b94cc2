//! What a figure asks the worker to compute, and what comes back. `lab` does the computing.

pub mod average;
pub mod bitmap;
pub mod cnn;
#[cfg(feature = "compute")]
pub mod context;
pub mod gat;
pub mod gnn;
pub mod graph_layout;
pub mod memory;
pub mod model_query;
pub mod non_local;
pub mod recorded;
pub mod rnn;
pub mod speed;
#[cfg(feature = "compute")]
pub mod state_cache;
pub mod transformer;
pub mod variants;
pub mod vision;
pub mod words;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// A set-up, whose finding depends on nothing else.
pub trait Experiment: Clone + PartialEq + Serialize + DeserializeOwned + 'static {
    const NAME: &'static str;
    type Output: Serialize + DeserializeOwned + 'static;

    /// Long work replies with what it has so far, and carries on when it is asked again.
    fn is_finished(&self, _finding: &Self::Output) -> bool {
        true
    }
}

macro_rules! experiment {
    ($setup:ident => $result:ty $(, $is_finished:expr)?) => {
        impl $crate::experiments::Experiment for $setup {
            const NAME: &'static str = stringify!($setup);
            type Output = $result;
            $(fn is_finished(&self, result: &$result) -> bool {
                let is_finished: fn(&Self, &$result) -> bool = $is_finished;
                is_finished(self, result)
            })?
        }
    };
}
use experiment;

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("set-ups and findings serialise")
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> T {
    postcard::from_bytes(bytes).expect("the page and the worker come from one build")
}

/// How far apart two computations of one output are.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Agreement {
    pub difference: f32,
    /// The largest magnitude in either.
    pub scale: f32,
}

impl Agreement {
    /// Of the scale. Rounding in float32 stays below it.
    pub const TOLERANCE: f32 = 1e-5;

    pub fn between(a: &[f32], b: &[f32]) -> Self {
        assert_eq!(a.len(), b.len());
        // Unlike `f32::max`, this lets no NaN pass for agreement.
        let largest = |largest: f32, value: f32| if value.is_nan() { f32::INFINITY } else { largest.max(value.abs()) };
        let difference = a.iter().zip(b).map(|(a, b)| a - b).fold(0.0, largest);
        Self { difference, scale: a.iter().chain(b).fold(0.0, |scale, value| scale.max(value.abs())) }
    }

    pub fn relative(self) -> f32 {
        self.difference / self.scale.max(f32::MIN_POSITIVE)
    }

    pub fn holds(self) -> bool {
        self.relative() <= Self::TOLERANCE
    }

    pub fn worse(self, other: Self) -> Self {
        if other.relative() > self.relative() { other } else { self }
    }
}
