//! Finds a model's files, and keeps one copy of each model for all who use it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::{Rc, Weak};

use futures::lock::Mutex;
use js_sys::{Function, Promise};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::Url;

use super::budget::MemoryBudget;
use super::cache::{CacheDatabase, StorageMonitor};
use super::fetch::{Request, fetch};
use super::folder::CheckpointFolder;
use super::hub::HubModel;
use crate::base::decode::parse_json;
use crate::base::error::Result;
use crate::data::backend::BackendKind;
use crate::data::storage::{SiteSettings, StorageFault};
use crate::ml::backend::Backend;
use crate::ml::checkpoint::{CheckpointReader, MemoryFiles};
use crate::ml::inference::Model;
use crate::protocol::ModelSource;
use crate::state::BUILTIN;

const PUBLIC_HUB: &str = "https://huggingface.co";
const BUILTIN_FILES: [&str; 3] = ["config.json", "tokenizer.json", "model.safetensors"];

/// All who open a model with the same key share one copy of it.
#[derive(PartialEq, Eq, Hash)]
struct ModelKey {
    /// `None` stands for the built-in model.
    hub_model: Option<HubModel>,
    backend: BackendKind,
}

/// Opens models from the site, from a hub or from a reader's folder.
pub struct ModelLoader {
    /// Takes the path of one of the site's files, and gives a promise of its URL.
    locate: Function,
    /// The contents of `site.json`, once they have been read.
    site_settings: Mutex<Option<SiteSettings>>,
    /// An entry is locked while its model opens, so that a second caller waits for that copy.
    shared_models: RefCell<HashMap<ModelKey, Rc<Mutex<SharedModel>>>>,
}

/// A model that stays open for as long as any job holds it.
#[derive(Default)]
struct SharedModel {
    model: Weak<Model>,
    storage_monitor: Rc<StorageMonitor>,
}

pub struct OpenedModel {
    pub model: Rc<Model>,
    /// Reports a failure to cache the model's files. Only a model from a hub is cached.
    pub storage_monitor: Rc<StorageMonitor>,
}

impl ModelLoader {
    pub fn new(locate: Function) -> Self {
        Self { locate, site_settings: Mutex::default(), shared_models: RefCell::default() }
    }

    /// Opens a model, or gives the copy that is already open. A model from a folder is never shared.
    pub async fn open(
        &self,
        source: ModelSource,
        hub: Option<String>,
        revision: Option<String>,
        backend: Rc<dyn Backend>,
        budget: &MemoryBudget,
    ) -> Result<OpenedModel> {
        let hub_model = match source {
            ModelSource::Folder(files) => {
                let reader = CheckpointReader::new(Box::new(CheckpointFolder::new(files)?), None).await;
                let model = budget.admit_model(Model::open(reader, backend).await?)?;
                return Ok(OpenedModel { model, storage_monitor: Rc::default() });
            }
            ModelSource::Named(name) if name == BUILTIN => None,
            ModelSource::Named(id) => Some(self.resolve(&id, hub.as_deref(), revision.as_deref()).await?),
        };
        let key = ModelKey { hub_model: hub_model.clone(), backend: backend.kind() };
        let shared = self.shared_models.borrow_mut().entry(key).or_default().clone();
        let mut shared = shared.lock().await;
        if let Some(model) = shared.model.upgrade().filter(|model| model.store().is_sound()) {
            return Ok(OpenedModel { model, storage_monitor: shared.storage_monitor.clone() });
        }
        let storage_monitor = Rc::<StorageMonitor>::default();
        let reader = match hub_model {
            Some(hub_model) => {
                let database = CacheDatabase::open().await;
                if database.is_none() {
                    storage_monitor.report(StorageFault::Denied);
                }
                hub_model.into_reader(database, storage_monitor.clone()).await?
            }
            None => CheckpointReader::new(Box::new(self.builtin_files().await?), None).await,
        };
        let model = budget.admit_model(Model::open(reader, backend).await?)?;
        *shared = SharedModel { model: Rc::downgrade(&model), storage_monitor: storage_monitor.clone() };
        Ok(OpenedModel { model, storage_monitor })
    }

    /// Works out where a model would be read from, without contacting any hub.
    pub async fn resolve(&self, id: &str, hub: Option<&str>, revision: Option<&str>) -> Result<HubModel> {
        let revision = revision.unwrap_or("main");
        match hub {
            Some(hub) => HubModel::new(hub, id, revision),
            None => self.resolve_without_hub(id, revision).await,
        }
    }

    /// Fetches the built-in model's files whole, since not every static host serves ranges.
    async fn builtin_files(&self) -> Result<MemoryFiles> {
        let files = BUILTIN_FILES.map(async |name| {
            let bytes = self.site_file(&format!("models/builtin/{name}")).await?;
            Ok((name.to_owned(), bytes))
        });
        let files: Result<Vec<_>> = futures::future::try_join_all(files).await;
        Ok(MemoryFiles(files?.into_iter().collect()))
    }

    pub async fn site_file(&self, path: &str) -> Result<Vec<u8>> {
        let response = fetch(&self.url_of(path).await, Request::Whole).await?;
        if response.status() != 200 {
            return Err(response.status_error(path));
        }
        response.into_bytes(path).await
    }

    async fn url_of(&self, path: &str) -> String {
        let Ok(promise) = self.locate.call1(&JsValue::NULL, &path.into()) else { return String::new() };
        promise.unchecked_into::<Promise>().await.ok().and_then(|url| url.as_string()).unwrap_or_default()
    }

    /// Where the caller names no hub, a model comes from the site's own `models` folder if it is there. Otherwise it
    /// comes from the hub that `site.json` names, or else from the public one.
    async fn resolve_without_hub(&self, id: &str, revision: &str) -> Result<HubModel> {
        let mut known = self.site_settings.lock().await;
        // If the site cannot be reached now, it is asked again next time.
        if known.is_none() {
            *known = self.site_file("site.json").await.and_then(|bytes| parse_json("site.json", &bytes)).ok();
        }
        let SiteSettings { hub, models } = known.clone().unwrap_or_default();
        let site_url = self.url_of("site.json").await;
        let absolute_url =
            |path: &str| Url::new_with_base(path, &site_url).map_or(PUBLIC_HUB.to_owned(), |url| url.href());
        let hosted_revision = models.get(id.trim()).filter(|hosted| revision == "main" || revision == *hosted);
        match hosted_revision {
            Some(hosted_revision) => HubModel::new(&absolute_url("models"), id, hosted_revision),
            None => HubModel::new(&absolute_url(hub.as_deref().unwrap_or(PUBLIC_HUB)), id, revision),
        }
    }
}
