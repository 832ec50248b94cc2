//! Downloads kept in IndexedDB, which pages on plain HTTP also have. Any failure here only costs a download.

use std::cell::Cell;
use std::rc::Rc;

use async_trait::async_trait;
use event_listener::Event;
use idb::builder::{DatabaseBuilder, ObjectStoreBuilder};
use idb::{KeyRange, ObjectStore, Query, Transaction, TransactionMode};
use js_sys::Uint8Array;
use wasm_bindgen::{JsCast, JsValue};
use xxhash_rust::xxh64::xxh64;

use super::buffers::{release, take_bytes};
use crate::data::storage::{StorageFault, StoredModel};
use crate::ml::checkpoint::{Cache, Span};

const NAME: &str = "attention-atlas";
/// Bytes and then their checksum, under "hub \n model \n version \n piece".
const PIECES: &str = "pieces";
/// The version last seen, under "hub \n model \n revision".
const VERSIONS: &str = "versions";

#[derive(Clone)]
pub struct Database(Rc<idb::Database>);

fn starting_with(prefix: &str) -> Option<Query> {
    Some(Query::KeyRange(KeyRange::bound(&prefix.into(), &format!("{prefix}\u{FFFF}").into(), None, None).ok()?))
}

impl Database {
    pub async fn open() -> Option<Self> {
        let builder = DatabaseBuilder::new(NAME).version(1);
        let builder = builder
            .add_object_store(ObjectStoreBuilder::new(PIECES))
            .add_object_store(ObjectStoreBuilder::new(VERSIONS));
        finish(builder.build()).await?.ok().map(|database| Self(Rc::new(database)))
    }

    pub fn shelf(self, hub: &str, id: &str, version: &str, watch: Rc<StorageWatch>) -> ModelCache {
        ModelCache { database: self, prefix: format!("{hub}\n{id}\n{version}\n"), watch }
    }

    /// The version that each of a model's revisions last named.
    pub async fn versions(&self, StoredModel { hub, id, .. }: &StoredModel) -> Option<Vec<String>> {
        let (store, _) = self.begin(VERSIONS, TransactionMode::ReadOnly)?;
        let request = store.get_all(starting_with(&format!("{hub}\n{id}\n")), None).ok()?;
        Some(finish(request.into_future()).await?.ok()?.iter().filter_map(JsValue::as_string).collect())
    }

    pub async fn last_version(&self, name: &str) -> Option<String> {
        self.get(VERSIONS, name).await?.as_string()
    }

    pub async fn remember_version(&self, name: &str, version: &str) {
        self.put(VERSIONS, name, &version.into()).await;
    }

    /// Each with all its versions together.
    pub async fn models(&self) -> Vec<StoredModel> {
        let mut models: Vec<StoredModel> = Vec::new();
        for key in self.keys("").await.unwrap_or_default() {
            let [hub, id, _, piece] = key.split('\n').collect::<Vec<_>>()[..] else { continue };
            let bytes = match Span::bytes_under(piece) {
                Some(bytes) => bytes,
                None => self.bytes(&key).await.map_or(0, |bytes| bytes.length().into()),
            };
            match models.last_mut().filter(|last| last.hub == hub && last.id == id) {
                Some(last) => last.bytes += bytes,
                None => models.push(StoredModel {
                    hub: hub.to_owned(),
                    id: id.to_owned(),
                    bytes,
                    is_whole: None,
                    is_from_own_hub: false,
                }),
            }
        }
        models
    }

    pub async fn forget(&self, StoredModel { hub, id, .. }: &StoredModel) {
        for store in [PIECES, VERSIONS] {
            self.delete(store, &format!("{hub}\n{id}\n")).await;
        }
    }

    fn begin(&self, store: &str, mode: TransactionMode) -> Option<(ObjectStore, Transaction)> {
        let transaction = self.0.transaction(&[store], mode).ok()?;
        Some((transaction.object_store(store).ok()?, transaction))
    }

    /// Of the pieces, without the prefix.
    async fn keys(&self, prefix: &str) -> Option<Vec<String>> {
        let (store, _) = self.begin(PIECES, TransactionMode::ReadOnly)?;
        let keys = finish(store.get_all_keys(starting_with(prefix), None).ok()?.into_future()).await?.ok()?;
        Some(keys.iter().filter_map(|key| Some(key.as_string()?.strip_prefix(prefix)?.to_owned())).collect())
    }

    async fn get(&self, store: &str, key: &str) -> Option<JsValue> {
        let (store, _) = self.begin(store, TransactionMode::ReadOnly)?;
        finish(store.get(JsValue::from(key)).ok()?.into_future()).await?.ok()?
    }

    async fn bytes(&self, key: &str) -> Option<Uint8Array> {
        self.get(PIECES, key).await?.dyn_into().ok()
    }

    async fn put(&self, store: &str, key: &str, value: &JsValue) -> Option<()> {
        let (store, transaction) = self.begin(store, TransactionMode::ReadWrite)?;
        store.put(value, Some(&key.into())).ok()?;
        commit(transaction).await
    }

    async fn delete(&self, store: &str, prefix: &str) -> Option<()> {
        let (store, transaction) = self.begin(store, TransactionMode::ReadWrite)?;
        store.delete(starting_with(prefix)?).ok()?;
        commit(transaction).await
    }
}

async fn commit(transaction: Transaction) -> Option<()> {
    finish(transaction.into_future()).await?.ok()?.is_committed().then_some(())
}

/// Runs a request to its end even if its job is cancelled: a dropped one would be called back after it is freed.
async fn finish<T: 'static>(request: impl Future<Output = T> + 'static) -> Option<T> {
    let (sender, receiver) = futures::channel::oneshot::channel();
    wasm_bindgen_futures::spawn_local(async { drop(sender.send(request.await)) });
    receiver.await.ok()
}

/// It covers the key too, so that sound bytes in the wrong place are also found out.
fn checksum(key: &str, bytes: &[u8]) -> [u8; 8] {
    xxh64(bytes, xxh64(key.as_bytes(), 0)).to_le_bytes()
}

/// Tells all who use a model if the browser fails to keep any of it.
#[derive(Default)]
pub struct StorageWatch {
    fault: Cell<Option<StorageFault>>,
    changed: Event,
}

impl StorageWatch {
    pub fn report(&self, fault: StorageFault) {
        self.fault.set(Some(fault));
        self.changed.notify(usize::MAX);
    }

    /// Waits for as long as all goes well.
    pub async fn fault(&self) -> StorageFault {
        loop {
            match self.fault.get() {
                Some(fault) => return fault,
                None => self.changed.listen().await,
            }
        }
    }
}

/// The pieces of one version of one model.
#[derive(Clone)]
pub struct ModelCache {
    database: Database,
    prefix: String,
    watch: Rc<StorageWatch>,
}

impl ModelCache {
    pub async fn clear(&self) {
        self.database.delete(PIECES, &self.prefix).await;
    }
}

#[async_trait(?Send)]
impl Cache for ModelCache {
    async fn keys(&self) -> Vec<String> {
        self.database.keys(&self.prefix).await.unwrap_or_default()
    }

    async fn get(&self, key: &str) -> Option<Vec<u8>> {
        let key = format!("{}{key}", self.prefix);
        let mut stored = take_bytes(&self.database.bytes(&key).await?);
        let (bytes, _) = stored.split_last_chunk().filter(|(bytes, sum)| checksum(&key, bytes) == **sum)?;
        stored.truncate(bytes.len());
        Some(stored)
    }

    async fn put(&self, key: &str, bytes: &[u8]) -> bool {
        let key = format!("{}{key}", self.prefix);
        let length = bytes.len() as u32;
        let stored = Uint8Array::new_with_length(length + 8);
        stored.subarray(0, length).copy_from(bytes);
        stored.subarray(length, length + 8).copy_from(&checksum(&key, bytes));
        let outcome = self.database.put(PIECES, &key, &stored).await;
        release(&stored);
        if outcome.is_none() {
            self.watch.report(StorageFault::Full);
        }
        outcome.is_some()
    }
}
