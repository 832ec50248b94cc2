//! Lists the models in the cache, and finds out which of them are stored whole.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use async_trait::async_trait;
use js_sys::{Function, Promise, Reflect};
use wasm_bindgen::JsCast;

use super::cache::CacheDatabase;
use super::{Engine, Outbox, navigator};
use crate::base::error::Result;
use crate::data::storage::StoredModel;
use crate::error;
use crate::ml::backend::cpu::Cpu;
use crate::ml::checkpoint::{CheckpointCache, CheckpointFiles, CheckpointReader, FileStream, RevisionStatus, Span};
use crate::ml::inference::Model;
use crate::protocol::Reply;

/// A hub that is out of reach, so that a model is read from the cache alone.
struct OfflineHub;

#[async_trait(?Send)]
impl CheckpointFiles for OfflineHub {
    async fn open(&self, name: &str, _range: Option<Range<u64>>) -> Result<Option<FileStream>> {
        Err(error!(Network, "error-transfer-cut", file = name))
    }

    fn is_remote(&self) -> bool {
        true
    }

    fn revision_status(&self) -> RevisionStatus {
        RevisionStatus::Offline
    }
}

/// Names a stored model. Its size is part of the key, so that it is checked again once more of it is stored.
#[derive(PartialEq, Eq, Hash)]
struct InventoryKey {
    hub: String,
    id: String,
    bytes: u64,
}

/// Remembers whether each stored model is whole, since finding that out parses the model's tokenizer.
#[derive(Default)]
pub struct Inventory(RefCell<HashMap<InventoryKey, bool>>);

impl Inventory {
    async fn is_complete(&self, database: &CacheDatabase, model: &StoredModel) -> bool {
        let key = InventoryKey { hub: model.hub.clone(), id: model.id.clone(), bytes: model.bytes };
        if let Some(&is_complete) = self.0.borrow().get(&key) {
            return is_complete;
        }
        let is_complete = opens_offline(database, model).await;
        self.0.borrow_mut().insert(key, is_complete);
        is_complete
    }
}

/// Whether some version of the model needs no download. A file may hold tensors that its model never reads, so only
/// opening the model can tell.
async fn opens_offline(database: &CacheDatabase, model: &StoredModel) -> bool {
    for version in database.versions(model).await.unwrap_or_default() {
        let cache = database.clone().model_cache(&model.hub, &model.id, &version, Rc::default());
        let has_weights = cache.keys().await.iter().any(|key| Span::byte_count_of_cache_key(key).is_some());
        if !has_weights {
            continue;
        }
        let reader = CheckpointReader::new(Box::new(OfflineHub), Some(Box::new(cache))).await;
        if Model::open(reader, Rc::new(Cpu)).await.is_ok_and(|model| model.download_bytes() == 0) {
            return true;
        }
    }
    false
}

/// Whether the browser has agreed not to evict the cache. `None` where it cannot say, as on plain HTTP.
async fn is_persistent() -> Option<bool> {
    let storage = navigator("storage");
    let persisted: Function = Reflect::get(&storage, &"persisted".into()).ok()?.dyn_into().ok()?;
    persisted.call0(&storage).ok()?.unchecked_into::<Promise>().await.ok()?.as_bool()
}

impl Engine {
    /// Does `Job::Store`, and gives its last reply.
    pub(super) async fn list_stored(&self, forget: Option<StoredModel>, hub: Option<String>, outbox: &Outbox) -> Reply {
        let is_persistent = is_persistent().await == Some(true);
        let Some(database) = CacheDatabase::open().await else { return Reply::Stored { models: None, is_persistent } };
        if let Some(model) = &forget {
            database.remove_model(model).await;
        }
        let mut models = database.models().await;
        if forget.is_none() {
            for model in &mut models {
                let resolved = self.model_loader.resolve(&model.id, hub.as_deref(), None).await;
                model.is_from_own_hub = resolved.is_ok_and(|resolved| resolved.hub() == model.hub);
            }
            // The check below is slow, so the list is sent once before it.
            outbox.send(Reply::Stored { models: Some(models.clone()), is_persistent });
            for model in &mut models {
                model.is_complete = Some(self.inventory.is_complete(&database, model).await);
            }
        }
        Reply::Stored { models: Some(models), is_persistent }
    }
}
