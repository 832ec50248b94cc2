//! `cargo xtask record`: fetches the lessons' and the catalogue's models, and has `tools/record` record their outputs.

use std::fs;

use anyhow::{Context, Result};

use crate::mirror::Mirror;
use crate::shell::{Run, command, root};

const RECORDER: &str = "run --locked --example record";

pub fn record(mirror: &Mirror) -> Result<()> {
    // Without an argument, the recorder lists the models that it needs.
    let models =
        command("cargo", RECORDER).read().context("the recorder does not build; try `cargo check --examples`")?;
    let site = root().join("target/record-models");
    if site.exists() {
        fs::remove_dir_all(&site)?;
    }
    for model in models.lines() {
        mirror.pack(model, &site).with_context(|| format!("cannot fetch {model}"))?;
    }
    command("cargo", RECORDER).arg(&site).run()?;
    Ok(fs::remove_dir_all(site)?)
}
