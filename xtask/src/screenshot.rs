//! `cargo xtask screenshot`: builds the site, and runs `tools/screenshot` to take the README's picture of it.

use std::path::Path;

use anyhow::Result;

use crate::mirror::HubOptions;
use crate::setup;
use crate::shell::{Run, command};

const IMAGE: &str = "docs/images/model.png";

pub fn screenshot(site: &Path, hub: HubOptions) -> Result<()> {
    setup::node_packages()?;
    let chromium = setup::chromium()?;

    // The script starts `xtask serve` itself, and these variables tell it what to serve.
    let mut node = command("node", "tools/screenshot/main.js");
    node.env("ATLAS_XTASK", std::env::current_exe()?);
    node.env("ATLAS_SITE", std::path::absolute(site)?);
    node.env("HF_ENDPOINT", &hub.hub);
    if let Some(cache) = hub.cache {
        node.env("ATLAS_MODEL_CACHE", cache);
    }
    if let Some(chromium) = chromium {
        node.env("CHROMIUM", chromium);
    }
    node.arg(IMAGE).run()
}
