//! Copies whole models into a site, through the mirror's cache, so that the site needs no hub.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use axum::http::StatusCode;
use serde_json::Value;

use super::Mirror;
use super::names::{FileName, is_commit};
use super::upstream::RemoteFile;

const CONFIG_FILES: [&str; 4] =
    ["config.json", "generation_config.json", "preprocessor_config.json", "processor_config.json"];
const TOKENIZER_FILES: [&str; 9] = [
    "tokenizer.json",
    "tokenizer_config.json",
    "added_tokens.json",
    "special_tokens_map.json",
    "vocab.txt",
    "vocab.json",
    "merges.txt",
    "chat_template.jinja",
    "chat_template.json",
];
const SHARD_INDEX: &str = "model.safetensors.index.json";

impl Mirror {
    fn write(&self, remote: &RemoteFile, path: &Path) -> Result<()> {
        let FileName { model, file, .. } = &remote.name;
        eprintln!("{model}: {file} ({:.1} MB)", remote.size as f64 / 1e6);
        fs::create_dir_all(path.with_file_name(""))?;
        let mut target = File::create(path)?;
        for chunk in self.blocks.read(&self.upstream, remote, 0..remote.size) {
            target.write_all(&chunk.map_err(|failure| anyhow!("{file}: {}", failure.reason))?)?;
        }
        Ok(())
    }

    /// Copies one file of a model's main branch to `path`, even a file of a kind that the mirror does not serve.
    pub fn save(&self, model: &str, file: &str, path: &Path) -> Result<()> {
        let name = FileName { model: model.into(), revision: "main".into(), file: file.into() };
        let remote = self.versions.resolve(&self.upstream, name);
        self.write(&remote.map_err(|failure| anyhow!("{file}: {}", failure.reason))?, path)
    }

    /// Writes `models/<id>/resolve/<revision>/`, and returns that revision: the commit, if the hub names one.
    pub fn pack(&self, model: &str, site: &Path) -> Result<String> {
        let (id, requested_revision) = model.split_once('@').unwrap_or((model, "main"));
        let find = |revision: &str, file: &str| {
            let name = FileName::parse(&format!("{id}/resolve/{}/{file}", revision.replace('/', "%2F")));
            let name = name.context("write it as owner/name, or owner/name@revision")?;
            match self.versions.resolve(&self.upstream, name) {
                Err(failure) if failure.status == StatusCode::NOT_FOUND => Ok(None),
                found => found.map(Some).map_err(|failure| anyhow!("{file}: {}", failure.reason)),
            }
        };
        let version =
            find(requested_revision, "config.json")?.context("the hub has no such model; check the spelling")?.version;
        // Asking for the commit keeps all the files to one version, even if the branch moves meanwhile.
        let revision = if is_commit(&version) { &version } else { requested_revision };
        let site_revision = if is_commit(&version) { &version } else { "main" };
        let folder = site.join(format!("models/{id}/resolve/{site_revision}"));
        // This returns whether the hub has the file.
        let copy = |file: &str| -> Result<bool> {
            let Some(remote) = find(revision, file)? else { return Ok(false) };
            self.write(&remote, &folder.join(file)).map(|()| true)
        };

        for file in CONFIG_FILES.into_iter().chain(TOKENIZER_FILES) {
            copy(file)?;
        }
        if !copy("model.safetensors")? {
            ensure!(copy(SHARD_INDEX)?, "it has no safetensors weights; save it again with transformers");
            let list: Value = serde_json::from_slice(&fs::read(folder.join(SHARD_INDEX))?).context(SHARD_INDEX)?;
            let shards = list["weight_map"].as_object().context("its list of shards is damaged")?.values();
            for shard in shards.filter_map(Value::as_str).collect::<BTreeSet<_>>() {
                ensure!(copy(shard)?, "the hub lacks its shard {shard}");
            }
        }
        Ok(site_revision.to_owned())
    }
}
