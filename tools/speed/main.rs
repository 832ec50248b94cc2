//! Times the shaders on this machine's GPU through wgpu, with no browser: `cargo run --release --example speed`.
//!
//! It does the work of the site's `#/bench` page, and prints a Markdown table.

use std::error::Error;
use std::time::Instant;

use attention_atlas::experiments::Experiment;
use attention_atlas::experiments::context::{ExperimentContext, StateCache};
use attention_atlas::experiments::speed::{DeviceBenchmark, DeviceBenchmarkResult, Workload};
use attention_atlas::ml::backend::NoPause;
use attention_atlas::ml::backend::gpu::{Adapter, Gpu};

async fn measure() -> Result<(), Box<dyn Error>> {
    let gpu = Gpu::new(Adapter::find().await?).await?;
    let start = Instant::now();
    let clock = || start.elapsed().as_secs_f64() * 1e3;
    let context = ExperimentContext { backend: &gpu, pause: &NoPause, cache: &StateCache::default(), clock: &clock };
    let setup = DeviceBenchmark { attempt: 0 };
    // Each request measures one more workload.
    let DeviceBenchmarkResult { adapter, measurements } = loop {
        let result = setup.compute(&context).await?;
        if setup.is_finished(&result) {
            break result;
        }
    };

    println!("{}\n", adapter.map(|adapter| adapter.name).unwrap_or_default());
    println!("| Work | Tokens | Time | GFLOP/s | Read back | Difference from the CPU |\n|---|---|---|---|---|---|");
    for (workload, measured) in Workload::ALL.into_iter().zip(measurements) {
        let (name, tokens) = match workload {
            Workload::Mlp(tokens) => ("Feed-forward network", tokens),
            Workload::Attention(tokens) => ("Twelve heads", tokens),
        };
        let milliseconds = measured.milliseconds;
        let gflops = workload.operations() / milliseconds / 1e6;
        let kilobytes = measured.traffic.bytes_read / 1000;
        let difference = measured.agreement.relative();
        println!("| {name} | {tokens} | {milliseconds:.2} ms | {gflops:.0} | {kilobytes} KB | {difference:.1e} |");
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    futures::executor::block_on(measure())
}
