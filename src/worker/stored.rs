//! Lists the stored models, and finds out which of them are whole.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use async_trait::async_trait;
use js_sys::{Function, Promise, Reflect};
use wasm_bindgen::JsCast;

use super::cache::Database;
use super::{Engine, Outbox, navigator};
use crate::base::error::Result;
use crate::data::storage::StoredModel;
use crate::error;
use crate::ml::backend::cpu::Cpu;
use crate::ml::checkpoint::{Body, Cache, CheckpointReader, Files, RevisionStatus, Span};
use crate::ml::inference::Model;
use crate::protocol::Reply;

/// A hub that is out of reach, so that a model is read from the cache alone.
struct NoHub;

#[async_trait(?Send)]
impl Files for NoHub {
    async fn open(&self, name: &str, _range: Option<Range<u64>>) -> Result<Option<Body>> {
        Err(error!(Network, "error-transfer-cut", file = name))
    }

    fn is_remote(&self) -> bool {
        true
    }

    fn standing(&self) -> RevisionStatus {
        RevisionStatus::Offline
    }
}

/// Remembers what was found, by hub, id and stored bytes, since a check parses the model's tokenizer.
#[derive(Default)]
pub struct Inventory(RefCell<HashMap<(String, String, u64), bool>>);

impl Inventory {
    async fn is_whole(&self, database: &Database, model: &StoredModel) -> bool {
        let key = (model.hub.clone(), model.id.clone(), model.bytes);
        if let Some(&is_whole) = self.0.borrow().get(&key) {
            return is_whole;
        }
        let is_whole = opens_offline(database, model).await;
        self.0.borrow_mut().insert(key, is_whole);
        is_whole
    }
}

/// A file holds tensors that its model never reads, so only opening the model tells whether all that it needs is here.
async fn opens_offline(database: &Database, model: &StoredModel) -> bool {
    for version in database.versions(model).await.unwrap_or_default() {
        let shelf = database.clone().shelf(&model.hub, &model.id, &version, Rc::default());
        let has_weights = shelf.keys().await.iter().any(|key| Span::bytes_under(key).is_some());
        if !has_weights {
            continue;
        }
        let reader = CheckpointReader::new(Box::new(NoHub), Some(Box::new(shelf))).await;
        if Model::open(reader, Rc::new(Cpu)).await.is_ok_and(|model| model.download_bytes() == 0) {
            return true;
        }
    }
    false
}

/// `None` where the browser cannot say, as on plain HTTP.
async fn is_persistent() -> Option<bool> {
    let storage = navigator("storage");
    let persisted: Function = Reflect::get(&storage, &"persisted".into()).ok()?.dyn_into().ok()?;
    persisted.call0(&storage).ok()?.unchecked_into::<Promise>().await.ok()?.as_bool()
}

impl Engine {
    /// Does `Job::Store`, and gives its last reply.
    pub(super) async fn list_stored(&self, forget: Option<StoredModel>, hub: Option<String>, outbox: &Outbox) -> Reply {
        let is_persistent = is_persistent().await == Some(true);
        let Some(database) = Database::open().await else { return Reply::Stored { models: None, is_persistent } };
        if let Some(model) = &forget {
            database.forget(model).await;
        }
        let mut models = database.models().await;
        if forget.is_none() {
            for model in &mut models {
                let found = self.library.find(&model.id, hub.as_deref(), None).await;
                model.is_from_own_hub = found.is_ok_and(|found| found.hub() == model.hub);
            }
            outbox.send(Reply::Stored { models: Some(models.clone()), is_persistent });
            for model in &mut models {
                model.is_whole = Some(self.inventory.is_whole(&database, model).await);
            }
        }
        Reply::Stored { models: Some(models), is_persistent }
    }
}
