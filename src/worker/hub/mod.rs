//! Locates a model on a hub, and pins its revision to one version of the files.

mod backoff;
mod fingerprint;
mod revision;

use std::collections::HashMap;
use std::rc::Rc;

use js_sys::encode_uri_component;

use self::backoff::{Backoff, DEFAULT_RETRIES};
use self::fingerprint::Fingerprint;
use self::revision::RevisionFiles;
use super::cache::{CacheDatabase, StorageMonitor};
use super::fetch::{Request, Response, fetch};
use crate::base::error::{Code, Error, Result};
use crate::base::strings::excerpt;
use crate::ml::checkpoint::{CheckpointReader, RevisionStatus};
use crate::{ensure, error};

const CONFIG_FILE: &str = "config.json";
const WEIGHTS_FILE: &str = "model.safetensors";
const MAX_ID_LENGTH: usize = 200;

/// The address of a model on a hub, or on a file server that is laid out like one.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct HubModel {
    hub: String,
    id: String,
    revision: String,
}

/// One upload of a model. A revision such as `main` names different versions over time.
struct Version {
    /// A commit hash, or else a string that is made from the files' headers. It is part of every cache key.
    name: String,
    /// Whether the host is a plain file server, which does not report commits as a hub does.
    is_from_file_server: bool,
}

/// Whether this can be the owner or the name in a model's id.
fn is_id_part(part: &str) -> bool {
    let is_only_dots = part.trim_matches('.').is_empty();
    !is_only_dots && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
}

fn is_commit(revision: &str) -> bool {
    revision.len() == 40 && revision.bytes().all(|byte| byte.is_ascii_hexdigit())
}

impl HubModel {
    /// Checks and normalises the three parts. `id` may also be the address of the model's page on huggingface.co.
    pub fn new(hub: &str, id: &str, revision: &str) -> Result<Self> {
        let address = web_sys::Url::new(hub).ok().filter(|url| matches!(url.protocol().as_str(), "http:" | "https:"));
        let address = address.ok_or_else(|| error!(Input, "error-hub-address", hub = excerpt(hub)))?;
        let hub = format!("{}{}", address.origin(), address.pathname().trim_end_matches('/'));

        let id = id.trim().trim_start_matches("https://").trim_start_matches("huggingface.co/").trim_end_matches('/');
        let is_valid_id = id.len() <= MAX_ID_LENGTH && id.split('/').count() <= 2 && id.split('/').all(is_id_part);
        ensure!(is_valid_id, Input, "error-model-id", id = excerpt(id));
        ensure!(!revision.trim_matches('.').is_empty(), Input, "error-revision", revision = revision);
        Ok(Self { hub, id: id.to_owned(), revision: revision.to_owned() })
    }

    /// The hub's address, as stored models name it.
    pub fn hub(&self) -> &str {
        &self.hub
    }

    /// Makes a reader of the model's files. The revision is pinned to its current version, so that files of two
    /// versions are never mixed.
    pub async fn into_reader(
        mut self,
        database: Option<CacheDatabase>,
        monitor: Rc<StorageMonitor>,
    ) -> Result<CheckpointReader> {
        let revision_key = format!("{}\n{}\n{}", self.hub, self.id, self.revision);
        let last_version = match &database {
            Some(database) => database.last_version(&revision_key).await,
            None => None,
        };
        // With an earlier version to fall back on, there is no need to wait for a hub that does not answer.
        let mut backoff = Backoff::new(if last_version.is_some() { 0 } else { DEFAULT_RETRIES });
        let mut fingerprints = HashMap::new();
        let current_version = self.current_version(&mut backoff, &mut fingerprints).await;
        let is_file_server = current_version.as_ref().is_ok_and(|version| version.is_from_file_server);
        let (version, status) = match (current_version, last_version) {
            (Ok(version), _) => (version.name, RevisionStatus::Current),
            // The version last seen may be in the cache.
            (Err(error), Some(last_version)) if error.code == Code::Network => (last_version, RevisionStatus::Offline),
            (Err(error), _) => return Err(error),
        };
        if let Some(database) = &database {
            database.remember_version(&revision_key, &version).await;
        }

        let cache = database.map(|database| database.model_cache(&self.hub, &self.id, &version, monitor));
        if is_commit(&version) {
            self.revision = version;
        }
        let files = RevisionFiles {
            model: self,
            cache: cache.clone(),
            fingerprints: fingerprints.into(),
            status: status.into(),
            is_file_server,
        };
        Ok(CheckpointReader::new(Box::new(Rc::new(files)), cache.map(|cache| Box::new(cache) as _)).await)
    }

    /// Asks the host which version the revision names now. Where that is not a commit, the fingerprints of the files
    /// that identify it are added to `fingerprints`.
    async fn current_version(
        &self,
        backoff: &mut Backoff,
        fingerprints: &mut HashMap<String, Fingerprint>,
    ) -> Result<Version> {
        let config = backoff.fetch(&self.url(CONFIG_FILE), Request::Head, CONFIG_FILE).await?;
        match config.status() {
            // 405 and 501 come from a server that does not support HEAD.
            200..300 | 405 | 501 => {}
            404 => return Err(self.missing_config_error().await),
            _ => return Err(self.status_error(&config, CONFIG_FILE)),
        }
        let reported_commit = config.header("x-repo-commit");
        let is_from_file_server = reported_commit.is_none();
        if let Some(commit) = reported_commit.filter(|commit| is_commit(commit)) {
            return Ok(Version { name: commit, is_from_file_server });
        }
        if is_commit(&self.revision) {
            return Ok(Version { name: self.revision.clone(), is_from_file_server });
        }

        let weights = backoff.fetch(&self.url(WEIGHTS_FILE), Request::Head, WEIGHTS_FILE).await?;
        let mut name = self.revision.clone();
        for (file, response) in [(CONFIG_FILE, config), (WEIGHTS_FILE, weights)] {
            if response.status() < 300 {
                let fingerprint = Fingerprint::of_response(&response, None);
                let length = response.header("content-length").unwrap_or_default();
                // Readers' caches are keyed by this name, so its form must not change.
                name = format!("{name} {} {} {length}", fingerprint.etag, fingerprint.last_modified);
                fingerprints.insert(file.to_owned(), fingerprint);
            }
        }
        Ok(Version { name, is_from_file_server })
    }

    /// Says why there is no `config.json`: the repository holds only an adapter, or there is no such model.
    async fn missing_config_error(&self) -> Error {
        match fetch(&self.url("adapter_config.json"), Request::Head).await {
            Ok(adapter) if adapter.status() == 200 && !adapter.is_web_page() => error!(Unsupported, "error-adapter"),
            _ => error!(Input, "error-model-unknown", id = &self.id, revision = excerpt(&self.revision)),
        }
    }

    fn url(&self, file: &str) -> String {
        let path: Vec<String> = file.split('/').map(|part| encode_uri_component(part).into()).collect();
        format!("{}/{}/resolve/{}/{}", self.hub, self.id, encode_uri_component(&self.revision), path.join("/"))
    }

    fn status_error(&self, response: &Response, file: &str) -> Error {
        match response.status() {
            401 | 403 if response.header("x-error-code").as_deref() == Some("GatedRepo") => {
                error!(Input, "error-model-gated", id = &self.id)
            }
            status @ (401 | 403) => error!(Input, "error-model-closed", id = &self.id, status = status.to_string()),
            _ => response.status_error(file),
        }
    }
}
