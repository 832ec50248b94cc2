//! Checks and times this machine's GPU through wgpu, and prints a report in Markdown. `cargo xtask gpu-check` builds it
//! as one file, which needs no browser, no network and none of the project's other files.

mod kernels;
mod models;
mod timings;

use std::process::ExitCode;

use attention_atlas::base::error::Result;
use attention_atlas::ml::backend::Backend;
use attention_atlas::ml::backend::gpu::{Adapter, Gpu};

/// How far one kernel's or one model's numbers on the GPU are from the CPU's.
struct Comparison {
    name: String,
    difference: Result<f32>,
    tolerance: f32,
}

impl Comparison {
    fn passes(&self) -> bool {
        self.difference.as_ref().is_ok_and(|&difference| difference <= self.tolerance)
    }
}

/// Each check opens a device of its own, since one that has failed stays failed.
async fn open_gpu() -> Result<Gpu> {
    Gpu::new(Adapter::find().await?).await
}

/// Prints a table, and gives the number of failures.
fn print_comparisons(heading: &str, comparisons: &[Comparison]) -> usize {
    println!("\n| {heading} | Largest difference from the CPU | |\n|---|---|---|");
    for comparison in comparisons {
        let found = comparison.difference.as_ref().map_or_else(ToString::to_string, |number| format!("{number:.1e}"));
        println!("| {} | {found} | {} |", comparison.name, if comparison.passes() { "passed" } else { "**failed**" });
    }
    comparisons.iter().filter(|comparison| !comparison.passes()).count()
}

async fn report() -> Result<ExitCode> {
    let gpu = open_gpu().await?;
    let adapter = gpu.adapter().expect("a GPU has an adapter");
    let system = format!("{} on {}", std::env::consts::OS, std::env::consts::ARCH);
    println!("# Attention Atlas {}: GPU check\n\n{}; {system}.", env!("CARGO_PKG_VERSION"), adapter.name);
    if adapter.is_software {
        println!("This adapter is software, so its timings say nothing about a GPU.");
    }
    let mut failures = print_comparisons("Kernel", &kernels::compare_all().await);
    failures += print_comparisons("Tiny model", &models::compare_all().await);
    timings::print_all(&gpu).await?;
    println!("\nChecks that failed: {failures}.");
    Ok(if failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn main() -> ExitCode {
    futures::executor::block_on(report()).unwrap_or_else(|error| {
        println!("\n{error}");
        ExitCode::FAILURE
    })
}

#[cfg(test)]
mod tests {
    use futures::executor::block_on;

    use super::*;

    #[test]
    fn every_kernel_and_tiny_model_passes() {
        assert_eq!(print_comparisons("Kernel", &block_on(kernels::compare_all())), 0);
        let models = block_on(models::compare_all());
        assert_eq!(print_comparisons("Tiny model", &models), 0);
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/reference/tiny");
        assert_eq!(models.len(), std::fs::read_dir(folder).unwrap().count());
    }
}
