//! What an experiment has to work with in the worker: a backend, a clock, and a cache for unfinished work.

pub use super::state_cache::StateCache;
use crate::ml::backend::{Backend, Pause};

/// Long work replies after about this long, so that its figure shows progress and other jobs can run.
const TIME_SLICE_MILLISECONDS: f64 = 100.0;

/// The worker's resources, lent to one experiment. Its `perform` method is generated in `registry.rs`.
pub struct ExperimentContext<'a> {
    pub backend: &'a dyn Backend,
    pub pause: &'a dyn Pause,
    /// Keeps long work's state from one request to the next.
    pub cache: &'a StateCache,
    /// Gives the time in milliseconds.
    pub clock: &'a dyn Fn() -> f64,
}

impl ExperimentContext<'_> {
    /// Calls `step` at least once, and then again for as long as it returns `true` and the time slice lasts.
    pub(super) fn run_time_slice(&self, mut step: impl FnMut() -> bool) {
        let start = (self.clock)();
        while step() && (self.clock)() - start < TIME_SLICE_MILLISECONDS {}
    }
}
