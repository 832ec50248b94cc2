//! Names a built site by its contents, and tells its service worker which files it has.

use std::fs;
use std::path::Path;

use anyhow::Result;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

const SERVICE_WORKER: &str = "service-worker.js";

/// A file's hash, in the form that `fetch` takes as `integrity`.
fn integrity(bytes: &[u8]) -> String {
    format!("sha256-{}", STANDARD.encode(Sha256::digest(bytes)))
}

/// Writes the release's name into the pages and the service worker, and the files' hashes into the service worker.
pub fn stamp(site: &Path) -> Result<()> {
    let mut files = Map::new();
    for entry in WalkDir::new(site).sort_by_file_name() {
        let file = entry?.into_path();
        let path = file.strip_prefix(site)?.to_string_lossy().replace('\\', "/");
        // A site's owner may edit site.json, and no page of the site reads the notices, the types or the examples.
        let is_read = !path.contains("LICENSE")
            && !path.ends_with(".d.ts")
            && !path.ends_with(".md")
            && !path.starts_with("examples/");
        if file.is_file() && is_read && path != "site.json" && path != SERVICE_WORKER {
            files.insert(path, integrity(&fs::read(file)?).into());
        }
    }
    let files = Value::from(files);
    let script = fs::read_to_string(site.join(SERVICE_WORKER))?;
    let release = format!("{:.16x}", Sha256::digest(format!("{files}{script}")));
    let script = script.replacen("RELEASE = \"\"", &format!("RELEASE = \"{release}\""), 1);
    fs::write(site.join(SERVICE_WORKER), script.replacen("FILES = {}", &format!("FILES = {files}"), 1))?;
    for page in ["index.html", "embed.html"].map(|name| site.join(name)) {
        let html = fs::read_to_string(&page)?;
        fs::write(&page, html.replacen("<body ", &format!("<body data-release=\"{release}\" "), 1))?;
    }
    Ok(())
}
