//! The quick timing by which "auto" chooses a backend.
//!
//! Having a GPU is not enough. A browser may take 100 ms to read anything back from it, and a weak GPU may be slower
//! than the CPU. So both backends do the same work, and hand over the result, as they would for a reader.

use super::cpu::Cpu;
use super::{Activation, Backend, Matrix, Weights};
use crate::base::error::Result;

/// The work is that of a sentence in one layer of BERT base, whose weights are as large as twelve square matrices.
const TOKENS: usize = 32;
const D_MODEL: usize = 768;
const PRODUCTS: usize = 12;
/// Only the best trial counts, since the first also compiles the kernels.
const TRIALS: usize = 3;

struct Trial<'a> {
    backend: &'a dyn Backend,
    input: Matrix,
    weights: Weights,
}

impl<'a> Trial<'a> {
    fn on(backend: &'a dyn Backend) -> Self {
        // Each output is the mean of its inputs, so the numbers neither overflow nor become subnormal, and slow.
        let weights = backend.upload_weights(D_MODEL, D_MODEL, &vec![1.0 / D_MODEL as f32; D_MODEL * D_MODEL]);
        Self { backend, input: backend.upload(TOKENS, D_MODEL, vec![1.0; TOKENS * D_MODEL]), weights }
    }

    async fn time(&self, clock: &dyn Fn() -> f64) -> Result<f64> {
        let start = clock();
        let mut x = self.input.clone();
        for _ in 0..PRODUCTS {
            x = self.backend.linear(&x, &self.weights, None, Activation::Identity);
        }
        self.backend.to_cpu(&x).await?;
        Ok(clock() - start)
    }
}

/// Whether the GPU is at least as fast as the CPU.
pub async fn is_gpu_faster(gpu: &dyn Backend, clock: &dyn Fn() -> f64) -> Result<bool> {
    let on_cpu = Trial::on(&Cpu);
    let mut cpu_time = f64::INFINITY;
    for _ in 0..TRIALS {
        cpu_time = cpu_time.min(on_cpu.time(clock).await?);
    }
    let on_gpu = Trial::on(gpu);
    for _ in 0..TRIALS {
        if on_gpu.time(clock).await? <= cpu_time {
            return Ok(true);
        }
    }
    Ok(false)
}
