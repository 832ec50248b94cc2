//! Downloads kept in IndexedDB, which pages on plain HTTP also have. Any failure here only costs a download.
//!
//! Readers' browsers hold what earlier releases stored, so the names, keys and layouts here must not change.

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
use crate::ml::checkpoint::{CheckpointCache, Span};

const DATABASE_NAME: &str = "attention-atlas";
/// The store of downloaded pieces. Each holds its bytes and then their checksum, under
/// "hub \n model \n version \n piece".
const PIECES: &str = "pieces";
/// The store of the version that each revision last named, under "hub \n model \n revision".
const VERSIONS: &str = "versions";
const CHECKSUM_BYTES: u32 = 8;

/// The IndexedDB database that holds all downloaded models.
#[derive(Clone)]
pub struct CacheDatabase(Rc<idb::Database>);

/// Matches every key that starts with `prefix`.
fn prefix_query(prefix: &str) -> Option<Query> {
    let last_key = format!("{prefix}\u{FFFF}");
    let range = KeyRange::bound(&prefix.into(), &last_key.into(), None, None).ok()?;
    Some(Query::KeyRange(range))
}

impl CacheDatabase {
    /// Opens the database, or gives `None` where storage is denied.
    pub async fn open() -> Option<Self> {
        let builder = DatabaseBuilder::new(DATABASE_NAME)
            .version(1)
            .add_object_store(ObjectStoreBuilder::new(PIECES))
            .add_object_store(ObjectStoreBuilder::new(VERSIONS));
        run_to_end(builder.build()).await?.ok().map(|database| Self(Rc::new(database)))
    }

    /// The part of the database that belongs to one version of one model.
    pub fn model_cache(self, hub: &str, id: &str, version: &str, monitor: Rc<StorageMonitor>) -> ModelCache {
        ModelCache { database: self, prefix: format!("{hub}\n{id}\n{version}\n"), monitor }
    }

    /// The version that each of a model's revisions last named.
    pub async fn versions(&self, StoredModel { hub, id, .. }: &StoredModel) -> Option<Vec<String>> {
        let (store, _) = self.begin_transaction(VERSIONS, TransactionMode::ReadOnly)?;
        let request = store.get_all(prefix_query(&format!("{hub}\n{id}\n")), None).ok()?;
        let versions = run_to_end(request.into_future()).await?.ok()?;
        Some(versions.iter().filter_map(JsValue::as_string).collect())
    }

    pub async fn last_version(&self, revision_key: &str) -> Option<String> {
        self.get(VERSIONS, revision_key).await?.as_string()
    }

    pub async fn remember_version(&self, revision_key: &str, version: &str) {
        self.put(VERSIONS, revision_key, &version.into()).await;
    }

    /// Every stored model, with the bytes of all its versions added together.
    pub async fn models(&self) -> Vec<StoredModel> {
        let mut models: Vec<StoredModel> = Vec::new();
        for key in self.piece_keys("").await.unwrap_or_default() {
            let [hub, id, _version, piece] = key.split('\n').collect::<Vec<_>>()[..] else { continue };
            // A span of weights has its size in its key, so it need not be read.
            let bytes = match Span::byte_count_of_cache_key(piece) {
                Some(bytes) => bytes,
                None => self.piece(&key).await.map_or(0, |bytes| bytes.length().into()),
            };
            // Keys come sorted, so one model's pieces are consecutive.
            match models.last_mut().filter(|last| last.hub == hub && last.id == id) {
                Some(last) => last.bytes += bytes,
                None => models.push(StoredModel {
                    hub: hub.to_owned(),
                    id: id.to_owned(),
                    bytes,
                    is_complete: None,
                    is_from_own_hub: false,
                }),
            }
        }
        models
    }

    pub async fn remove_model(&self, StoredModel { hub, id, .. }: &StoredModel) {
        for store in [PIECES, VERSIONS] {
            self.delete_prefixed(store, &format!("{hub}\n{id}\n")).await;
        }
    }

    fn begin_transaction(&self, store: &str, mode: TransactionMode) -> Option<(ObjectStore, Transaction)> {
        let transaction = self.0.transaction(&[store], mode).ok()?;
        Some((transaction.object_store(store).ok()?, transaction))
    }

    /// The keys of the pieces that start with `prefix`, with the prefix removed.
    async fn piece_keys(&self, prefix: &str) -> Option<Vec<String>> {
        let (store, _) = self.begin_transaction(PIECES, TransactionMode::ReadOnly)?;
        let request = store.get_all_keys(prefix_query(prefix), None).ok()?;
        let keys = run_to_end(request.into_future()).await?.ok()?;
        Some(keys.iter().filter_map(|key| Some(key.as_string()?.strip_prefix(prefix)?.to_owned())).collect())
    }

    async fn get(&self, store: &str, key: &str) -> Option<JsValue> {
        let (store, _) = self.begin_transaction(store, TransactionMode::ReadOnly)?;
        let request = store.get(JsValue::from(key)).ok()?;
        run_to_end(request.into_future()).await?.ok()?
    }

    async fn piece(&self, key: &str) -> Option<Uint8Array> {
        self.get(PIECES, key).await?.dyn_into().ok()
    }

    async fn put(&self, store: &str, key: &str, value: &JsValue) -> Option<()> {
        let (store, transaction) = self.begin_transaction(store, TransactionMode::ReadWrite)?;
        store.put(value, Some(&key.into())).ok()?;
        commit(transaction).await
    }

    async fn delete_prefixed(&self, store: &str, prefix: &str) -> Option<()> {
        let (store, transaction) = self.begin_transaction(store, TransactionMode::ReadWrite)?;
        store.delete(prefix_query(prefix)?).ok()?;
        commit(transaction).await
    }
}

async fn commit(transaction: Transaction) -> Option<()> {
    run_to_end(transaction.into_future()).await?.ok()?.is_committed().then_some(())
}

/// Runs a request to its end even if its job is cancelled: a dropped one would be called back after it is freed.
async fn run_to_end<T: 'static>(request: impl Future<Output = T> + 'static) -> Option<T> {
    let (sender, receiver) = futures::channel::oneshot::channel();
    wasm_bindgen_futures::spawn_local(async { drop(sender.send(request.await)) });
    receiver.await.ok()
}

/// A piece's checksum. It covers the key too, so that intact bytes under the wrong key are also rejected.
fn checksum(key: &str, bytes: &[u8]) -> [u8; CHECKSUM_BYTES as usize] {
    xxh64(bytes, xxh64(key.as_bytes(), 0)).to_le_bytes()
}

/// Tells every job that uses a model when the browser fails to store a piece of it.
#[derive(Default)]
pub struct StorageMonitor {
    fault: Cell<Option<StorageFault>>,
    changed: Event,
}

impl StorageMonitor {
    pub fn report(&self, fault: StorageFault) {
        self.fault.set(Some(fault));
        self.changed.notify(usize::MAX);
    }

    /// Waits for a fault to be reported. It never returns if all goes well.
    pub async fn wait_for_fault(&self) -> StorageFault {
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
    database: CacheDatabase,
    prefix: String,
    monitor: Rc<StorageMonitor>,
}

impl ModelCache {
    pub async fn clear(&self) {
        self.database.delete_prefixed(PIECES, &self.prefix).await;
    }
}

#[async_trait(?Send)]
impl CheckpointCache for ModelCache {
    async fn keys(&self) -> Vec<String> {
        self.database.piece_keys(&self.prefix).await.unwrap_or_default()
    }

    async fn get(&self, key: &str) -> Option<Vec<u8>> {
        let key = format!("{}{key}", self.prefix);
        let mut stored = take_bytes(&self.database.piece(&key).await?);
        let (bytes, _) = stored.split_last_chunk().filter(|(bytes, sum)| checksum(&key, bytes) == **sum)?;
        stored.truncate(bytes.len());
        Some(stored)
    }

    async fn put(&self, key: &str, bytes: &[u8]) -> bool {
        let key = format!("{}{key}", self.prefix);
        let length = bytes.len() as u32;
        let stored = Uint8Array::new_with_length(length + CHECKSUM_BYTES);
        stored.subarray(0, length).copy_from(bytes);
        stored.subarray(length, length + CHECKSUM_BYTES).copy_from(&checksum(&key, bytes));
        let is_stored = self.database.put(PIECES, &key, &stored).await.is_some();
        release(&stored);
        if !is_stored {
            self.monitor.report(StorageFault::Full);
        }
        is_stored
    }
}
