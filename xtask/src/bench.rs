//! `cargo xtask bench`: builds the site, installs onnxruntime-web to compare it with, and runs `tools/bench`.

use std::path::PathBuf;

use anyhow::Result;

use crate::mirror::{HubOptions, Mirror};
use crate::shell::{Run, command, root};
use crate::{setup, site};

const SITE_FOLDER: &str = "target/bench-site";

pub fn bench(given_site: Option<PathBuf>, measures: &[String], hub: HubOptions) -> Result<()> {
    setup::node_packages()?;
    setup::onnxruntime_web()?;
    let chromium = setup::chromium()?;

    // The benchmarks serve a copy of the site, with onnxruntime-web and its model added under `peer/`.
    let served = root().join(SITE_FOLDER);
    let built = match given_site {
        Some(site) => std::path::absolute(site)?,
        None => site::build(SITE_FOLDER, false)?,
    };
    if built != served {
        site::copy(&built, &served)?;
    }
    site::copy(&root().join("tools/bench/node_modules/onnxruntime-web/dist"), &served.join("peer"))?;
    Mirror::new(&hub)?.save("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx", &served.join("peer/model.onnx"))?;

    let mut node = command("node", "tools/bench/main.js");
    node.env("HF_ENDPOINT", &hub.hub).env("ATLAS_XTASK", std::env::current_exe()?).env("ATLAS_SITE", served);
    if let Some(cache) = hub.cache {
        node.env("ATLAS_MODEL_CACHE", cache);
    }
    if let Some(chromium) = chromium {
        node.env("CHROMIUM", chromium);
    }
    node.args(measures).run()
}
