//! Runs each kernel's sample on the GPU and on the CPU.

use attention_atlas::base::error::Result;
use attention_atlas::ml::backend::Backend;
use attention_atlas::ml::backend::cpu::Cpu;
use attention_atlas::ml::backend::gpu::kernels::{self, Kernel, SAMPLE_TOLERANCE, sample_error};

use crate::{Comparison, open_gpu};

async fn difference(kernel: Kernel) -> Result<f32> {
    let gpu = open_gpu().await?;
    let found = gpu.download(&kernel.sample_on(&gpu)).await?;
    Ok(sample_error(&found, &Cpu.download(&kernel.sample_on(&Cpu)).await?))
}

pub async fn compare_all() -> Vec<Comparison> {
    let mut comparisons = Vec::new();
    for kernel in kernels::ALL {
        let difference = difference(kernel).await;
        comparisons.push(Comparison { name: kernel.name.to_owned(), difference, tolerance: SAMPLE_TOLERANCE });
    }
    comparisons
}
