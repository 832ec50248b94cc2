//! A model on a hub, and which revision of it is there.

mod backoff;
mod revision;

use std::collections::HashMap;
use std::rc::Rc;

use futures::future::OptionFuture;
use js_sys::encode_uri_component;

use self::backoff::{Backoff, USUAL_RETRIES};
use self::revision::{Marks, Revision, marks_of};
use super::cache::{Database, StorageWatch};
use super::fetch::{Request, Response, fetch};
use crate::base::error::{Error, Result};
use crate::base::strings::excerpt;
use crate::ml::checkpoint::{CheckpointReader, RevisionStatus};
use crate::{ensure, error};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct HubModel {
    hub: String,
    id: String,
    revision: String,
}

struct Version {
    name: String,
    /// The host names no commits, as a hub would.
    is_from_file_server: bool,
}

fn is_commit(revision: &str) -> bool {
    revision.len() == 40 && revision.bytes().all(|byte| byte.is_ascii_hexdigit())
}

impl HubModel {
    /// `id` may also be the address of the model's page on huggingface.co.
    pub fn new(hub: &str, id: &str, revision: &str) -> Result<Self> {
        let address = web_sys::Url::new(hub).ok().filter(|url| matches!(url.protocol().as_str(), "http:" | "https:"));
        let address = address.ok_or_else(|| error!(Input, "error-hub-address", hub = excerpt(hub)))?;
        let hub = format!("{}{}", address.origin(), address.pathname().trim_end_matches('/'));

        let id = id.trim().trim_start_matches("https://").trim_start_matches("huggingface.co/").trim_end_matches('/');
        let is_name = |part: &str| {
            !part.trim_matches('.').is_empty()
                && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
        };
        ensure!(
            id.len() <= 200 && id.split('/').count() <= 2 && id.split('/').all(is_name),
            Input,
            "error-model-id",
            id = excerpt(id)
        );
        ensure!(!revision.trim_matches('.').is_empty(), Input, "error-revision", revision = revision);
        Ok(Self { hub, id: id.to_owned(), revision: revision.to_owned() })
    }

    /// The hub's address, as stored models name it.
    pub fn hub(&self) -> &str {
        &self.hub
    }

    /// Fixes the revision to a commit, so that files of two revisions are never mixed.
    pub async fn into_reader(
        mut self,
        database: Option<Database>,
        watch: Rc<StorageWatch>,
    ) -> Result<CheckpointReader> {
        let name = format!("{}\n{}\n{}", self.hub, self.id, self.revision);
        let last = OptionFuture::from(database.as_ref().map(|database| database.last_version(&name))).await.flatten();
        let mut marks = HashMap::new();
        let mut backoff = Backoff::new(if last.is_some() { 0 } else { USUAL_RETRIES });
        let found = self.version(&mut backoff, &mut marks).await;
        let is_file_server = found.as_ref().is_ok_and(|version| version.is_from_file_server);
        let (version, standing) = match (found, last) {
            (Ok(version), _) => (version.name, RevisionStatus::Current),
            // The version last seen may be in the cache.
            (Err(error), Some(last)) if error.code == crate::base::error::Code::Network => {
                (last, RevisionStatus::Offline)
            }
            (Err(error), _) => return Err(error),
        };
        OptionFuture::from(database.as_ref().map(|database| database.remember_version(&name, &version))).await;
        let shelf = database.map(|database| database.shelf(&self.hub, &self.id, &version, watch));
        if is_commit(&version) {
            self.revision = version;
        }
        let revision = Revision {
            model: self,
            shelf: shelf.clone(),
            marks: marks.into(),
            standing: standing.into(),
            is_file_server,
        };
        Ok(CheckpointReader::new(Box::new(Rc::new(revision)), shelf.map(|shelf| Box::new(shelf) as _)).await)
    }

    /// The commit, or from a plain file server, whatever tells one upload from the next.
    async fn version(&self, backoff: &mut Backoff, marks: &mut HashMap<String, Marks>) -> Result<Version> {
        const FILES: [&str; 2] = ["config.json", "model.safetensors"];
        let config = backoff.fetch(&self.url(FILES[0]), Request::Head, FILES[0]).await?;
        match config.status() {
            200..300 | 405 | 501 => {}
            404 => return Err(self.absence().await),
            _ => return Err(self.refusal(&config, FILES[0])),
        }
        let is_from_file_server = config.header("x-repo-commit").is_none();
        if let Some(commit) =
            config.header("x-repo-commit").into_iter().chain([self.revision.clone()]).find(|name| is_commit(name))
        {
            return Ok(Version { name: commit, is_from_file_server });
        }
        let weights = backoff.fetch(&self.url(FILES[1]), Request::Head, FILES[1]).await?;
        let mut version = self.revision.clone();
        for (file, response) in FILES.into_iter().zip([config, weights]).filter(|(_, response)| response.status() < 300)
        {
            let own = marks_of(&response, None);
            version = format!("{version} {}{}", own.join(" "), response.header("content-length").unwrap_or_default());
            marks.insert(file.to_owned(), own);
        }
        Ok(Version { name: version, is_from_file_server })
    }

    /// Why there is no `config.json`.
    async fn absence(&self) -> Error {
        match fetch(&self.url("adapter_config.json"), Request::Head).await {
            Ok(adapter) if adapter.status() == 200 && !adapter.is_web_page() => error!(Unsupported, "error-adapter"),
            _ => error!(Input, "error-model-unknown", id = &self.id, revision = excerpt(&self.revision)),
        }
    }

    fn url(&self, file: &str) -> String {
        let file: Vec<String> = file.split('/').map(|part| encode_uri_component(part).into()).collect();
        format!("{}/{}/resolve/{}/{}", self.hub, self.id, encode_uri_component(&self.revision), file.join("/"))
    }

    fn refusal(&self, response: &Response, file: &str) -> Error {
        match response.status() {
            status @ (401 | 403) => error!(Input, "error-model-closed", id = &self.id, status = status.to_string()),
            _ => response.refusal(file),
        }
    }
}
