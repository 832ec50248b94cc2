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

const TOKENIZER_FILES: [&str; 7] = [
    "tokenizer.json",
    "tokenizer_config.json",
    "added_tokens.json",
    "special_tokens_map.json",
    "vocab.txt",
    "vocab.json",
    "merges.txt",
];
const SHARD_LIST: &str = "model.safetensors.index.json";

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

    /// One file, even of a kind that the mirror does not serve.
    pub fn save(&self, model: &str, file: &str, path: &Path) -> Result<()> {
        let name = FileName { model: model.into(), revision: "main".into(), file: file.into() };
        self.write(
            &self.versions.resolve(&self.upstream, name).map_err(|failure| anyhow!("{file}: {}", failure.reason))?,
            path,
        )
    }

    /// Writes `models/<id>/resolve/<revision>/`, and returns that revision: the commit, if the hub names one.
    pub fn pack(&self, model: &str, site: &Path) -> Result<String> {
        let (id, asked) = model.split_once('@').unwrap_or((model, "main"));
        let find = |revision: &str, file: &str| {
            let name = FileName::parse(&format!("{id}/resolve/{}/{file}", revision.replace('/', "%2F")));
            match self.versions.resolve(&self.upstream, name.context("write it as owner/name, or owner/name@revision")?)
            {
                Err(failure) if failure.status == StatusCode::NOT_FOUND => Ok(None),
                found => found.map(Some).map_err(|failure| anyhow!("{file}: {}", failure.reason)),
            }
        };
        let version = find(asked, "config.json")?.context("the hub has no such model; check the spelling")?.version;
        let (revision, stored) = if is_commit(&version) { (&*version, &*version) } else { (asked, "main") };
        let folder = site.join(format!("models/{id}/resolve/{stored}"));
        let copy = |file: &str| -> Result<bool> {
            let Some(remote) = find(revision, file)? else { return Ok(false) };
            self.write(&remote, &folder.join(file)).map(|()| true)
        };

        ["config.json", "generation_config.json", "preprocessor_config.json"]
            .into_iter()
            .chain(TOKENIZER_FILES)
            .try_for_each(|file| copy(file).map(drop))?;
        if !copy("model.safetensors")? {
            ensure!(copy(SHARD_LIST)?, "it has no safetensors weights; save it again with transformers");
            let list: Value = serde_json::from_slice(&fs::read(folder.join(SHARD_LIST))?).context(SHARD_LIST)?;
            let shards = list["weight_map"].as_object().context("its list of shards is damaged")?.values();
            for shard in shards.filter_map(Value::as_str).collect::<BTreeSet<_>>() {
                ensure!(copy(shard)?, "the hub lacks its shard {shard}");
            }
        }
        Ok(stored.to_owned())
    }
}
