//! `cargo xtask gpu-check`: builds `tools/gpu_check` as one program that can be handed to anyone with a GPU.

use std::env::consts::EXE_SUFFIX;
use std::fs;

use anyhow::Result;

use crate::shell::{Run, command, root};

pub fn build() -> Result<()> {
    let target = root().join("target");
    command("cargo", "build --locked --release --example gpu_check --target-dir").arg(&target).run()?;
    let program = target.join(format!("attention-atlas-gpu-check{EXE_SUFFIX}"));
    fs::copy(target.join(format!("release/examples/gpu_check{EXE_SUFFIX}")), &program)?;
    println!("Run {} on a machine with a GPU. It needs no other file, and prints its report.", program.display());
    Ok(())
}
