//! Fetches the project's own files, which `www/js/assets.js` finds on a site or inside a bundle.

use std::cell::OnceCell;

use js_sys::Promise;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use web_sys::Blob;

use super::blobs::{blob_bytes, fetch_blob};
use crate::base::error::Result;
use crate::error;
use crate::protocol::describe;

#[wasm_bindgen]
extern "C" {
    /// The object that `www/js/assets.js` makes to locate files.
    pub type Assets;

    #[wasm_bindgen(method)]
    fn locate(this: &Assets, path: &str) -> Promise;

    #[wasm_bindgen(method, getter)]
    fn site(this: &Assets) -> Option<String>;
}

thread_local! {
    static ASSETS: OnceCell<Assets> = const { OnceCell::new() };
    /// The `Blob` of each asset that has been fetched, by its path.
    static FETCHED: js_sys::Map = js_sys::Map::new();
}

/// JavaScript calls this once, before anything mounts.
#[wasm_bindgen(js_name = connectAssets)]
pub fn connect_assets(assets: Assets) {
    ASSETS.with(|cell| _ = cell.set(assets));
}

fn with_assets<T>(action: impl FnOnce(&Assets) -> T) -> T {
    ASSETS.with(|cell| action(cell.get().expect("the assets are connected before anything mounts")))
}

/// The URL of the folder that holds `attention-atlas.js`. A bundle has none unless it is told one.
pub fn site_url() -> Option<String> {
    with_assets(Assets::site)
}

/// The bytes of the asset at `path`.
pub async fn read_asset(path: &str) -> Result<Vec<u8>> {
    Ok(blob_bytes(&fetch_asset(path).await?).await)
}

/// Reads one of the project's postcard files. A damaged one is fetched again on the next call.
pub async fn read_recording<T: DeserializeOwned>(path: &str) -> Result<T> {
    postcard::from_bytes(&read_asset(path).await?)
        .map_err(|cause| error!(Network, "error-fetch", file = path, cause = cause.to_string()))
        .inspect_err(|_| evict_asset(path))
}

/// Fetches an asset once and caches it, so that a figure can ask ahead for what it will need offline.
pub async fn fetch_asset(path: &str) -> Result<Blob> {
    if let Ok(file) = FETCHED.with(|fetched| fetched.get(&path.into())).dyn_into() {
        return Ok(file);
    }
    let url = with_assets(|assets| assets.locate(path)).await;
    let url = url.map_err(|cause| error!(Network, "error-fetch", file = path, cause = describe(&cause)))?;
    let file = fetch_blob(&url.as_string().unwrap_or_default()).await?;
    FETCHED.with(|fetched| fetched.set(&path.into(), &file));
    Ok(file)
}

/// Drops an asset from the cache, so that a retry fetches a damaged file again.
pub fn evict_asset(path: &str) {
    FETCHED.with(|fetched| fetched.delete(&path.into()));
}
