//! `cargo xtask bench`: builds the site, installs the peer, and runs `tools/bench`.

use std::path::PathBuf;

use anyhow::Result;

use crate::shell::{Run, command, root};
use crate::{Hub, setup, site};

pub fn bench(site: Option<PathBuf>, measures: &[String], hub: Hub) -> Result<()> {
    setup::node_packages()?;
    setup::bench_peer()?;
    let chromium = setup::chromium()?;
    let served = root().join("target/bench-site");
    let built = site.map_or_else(|| site::build("target/bench-site", false), |site| Ok(std::path::absolute(site)?))?;
    if built != served {
        site::copy(&built, &served)?;
    }
    site::copy(&root().join("tools/bench/node_modules/onnxruntime-web/dist"), &served.join("peer"))?;
    let mut node = command("node", "tools/bench/main.js");
    node.env("HF_ENDPOINT", &hub.hub).envs(hub.cache.iter().map(|cache| ("ATLAS_MODEL_CACHE", cache)));
    hub.mirror()?.save("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx", &served.join("peer/model.onnx"))?;
    node.env("ATLAS_XTASK", std::env::current_exe()?).env("ATLAS_SITE", served);
    node.envs(chromium.map(|path| ("CHROMIUM", path))).args(measures).run()
}
