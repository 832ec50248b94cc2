//! Finds a model's files, and keeps one copy of each model for all who use it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::{Rc, Weak};

use futures::lock::Mutex;
use js_sys::{Function, Promise};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::Url;

use super::budget::MemoryBudget;
use super::cache::{Database, StorageWatch};
use super::fetch::{Request, fetch};
use super::folder::Folder;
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

/// No hub model means the built-in one.
type Key = (Option<HubModel>, BackendKind);

pub struct ModelLoader {
    /// From the path of one of the project's files to a promise of its URL.
    locate: Function,
    settings: Mutex<Option<SiteSettings>>,
    /// Locked while a model opens, so that a second caller waits for it.
    shared: RefCell<HashMap<Key, Rc<Mutex<Slot>>>>,
}

#[derive(Default)]
struct Slot {
    model: Weak<Model>,
    storage: Rc<StorageWatch>,
}

pub struct OpenedModel {
    pub model: Rc<Model>,
    /// It never reports on a model that is not from a hub.
    pub storage: Rc<StorageWatch>,
}

impl ModelLoader {
    pub fn new(locate: Function) -> Self {
        Self { locate, settings: Mutex::default(), shared: RefCell::default() }
    }

    pub async fn open(
        &self,
        source: ModelSource,
        hub: Option<String>,
        revision: Option<String>,
        backend: Rc<dyn Backend>,
        budget: &MemoryBudget,
    ) -> Result<OpenedModel> {
        let on_hub = match source {
            ModelSource::Folder(files) => {
                let reader = CheckpointReader::new(Box::new(Folder::new(files)?), None).await;
                let model = budget.admit_model(Model::open(reader, backend).await?)?;
                return Ok(OpenedModel { model, storage: Rc::default() });
            }
            ModelSource::Named(name) if name == BUILTIN => None,
            ModelSource::Named(id) => Some(self.find(&id, hub.as_deref(), revision.as_deref()).await?),
        };
        let slot = self.shared.borrow_mut().entry((on_hub.clone(), backend.kind())).or_default().clone();
        let mut slot = slot.lock().await;
        if let Some(model) = slot.model.upgrade().filter(|model| model.store().is_sound()) {
            return Ok(OpenedModel { model, storage: slot.storage.clone() });
        }
        let storage = Rc::<StorageWatch>::default();
        let reader = match on_hub {
            Some(on_hub) => {
                let database = Database::open().await;
                if database.is_none() {
                    storage.report(StorageFault::Denied);
                }
                on_hub.into_reader(database, storage.clone()).await?
            }
            None => CheckpointReader::new(Box::new(self.builtin_files().await?), None).await,
        };
        let model = budget.admit_model(Model::open(reader, backend).await?)?;
        *slot = Slot { model: Rc::downgrade(&model), storage: storage.clone() };
        Ok(OpenedModel { model, storage })
    }

    /// Where a model would be read from. It asks no hub.
    pub async fn find(&self, id: &str, hub: Option<&str>, revision: Option<&str>) -> Result<HubModel> {
        let revision = revision.unwrap_or("main");
        match hub {
            Some(hub) => HubModel::new(hub, id, revision),
            None => self.by_default(id, revision).await,
        }
    }

    /// Read whole, since not every static host serves ranges.
    async fn builtin_files(&self) -> Result<MemoryFiles> {
        let files = BUILTIN_FILES
            .map(async |name| Ok((name.to_owned(), self.site_file(&format!("models/builtin/{name}")).await?)));
        let files: Result<Vec<_>> = futures::future::try_join_all(files).await;
        Ok(MemoryFiles(files?.into_iter().collect()))
    }

    async fn site_file(&self, path: &str) -> Result<Vec<u8>> {
        let response = fetch(&self.url_of(path).await, Request::Whole).await?;
        if response.status() != 200 {
            return Err(response.refusal(path));
        }
        response.into_bytes(path).await
    }

    async fn url_of(&self, path: &str) -> String {
        let Ok(promise) = self.locate.call1(&JsValue::NULL, &path.into()) else { return String::new() };
        promise.unchecked_into::<Promise>().await.ok().and_then(|url| url.as_string()).unwrap_or_default()
    }

    /// In the site's own folder if it is there, else on the site's hub, else on the public one.
    async fn by_default(&self, id: &str, revision: &str) -> Result<HubModel> {
        let mut known = self.settings.lock().await;
        // If the site cannot be reached now, it is asked again next time.
        if known.is_none() {
            *known = self.site_file("site.json").await.and_then(|bytes| parse_json("site.json", &bytes)).ok();
        }
        let SiteSettings { hub, models } = known.clone().unwrap_or_default();
        let site = self.url_of("site.json").await;
        let address = |path: &str| Url::new_with_base(path, &site).map_or(PUBLIC_HUB.to_owned(), |url| url.href());
        match models.get(id.trim()).filter(|held| revision == "main" || revision == *held) {
            Some(held) => HubModel::new(&address("models"), id, held),
            None => HubModel::new(&address(hub.as_deref().unwrap_or(PUBLIC_HUB)), id, revision),
        }
    }
}
