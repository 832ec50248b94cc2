//! Fetches a URL as a `Blob`, and reads a `Blob` as bytes.

use wasm_bindgen::prelude::*;
use web_sys::{Blob, RequestInit, Response};

use super::window;
use crate::base::cancellation::AbortOnDrop;
use crate::base::error::Result;
use crate::base::strings::{excerpt, megabytes};
use crate::data::reading::MAX_FILE_BYTES;
use crate::error;
use crate::protocol::describe;

/// Downloads a file. If the server says that it is too large, it is refused before its body is read.
pub async fn fetch_blob(url: &str) -> Result<Blob> {
    let file = excerpt(url);
    let failed = |cause: JsValue| error!(Network, "error-fetch", file = &file, cause = excerpt(&describe(&cause)));
    let transfer = AbortOnDrop::default();
    let options = RequestInit::new();
    options.set_signal(Some(&transfer.signal()));
    let response: Response = window().fetch_with_str_and_init(url, &options).await.map_err(failed)?.unchecked_into();
    if !response.ok() {
        return Err(failed(format!("HTTP {}", response.status()).into()));
    }
    let size = response.headers().get("content-length").ok().flatten().and_then(|size| size.parse().ok());
    if size.is_some_and(|size: u64| size > MAX_FILE_BYTES) {
        return Err(error!(Limit, "error-file-too-large", file = &file, most = megabytes(MAX_FILE_BYTES)));
    }
    Ok(response.blob().map_err(failed)?.await.map_err(failed)?.unchecked_into())
}

/// The contents of a blob, or no bytes if it cannot be read.
pub async fn blob_bytes(blob: &Blob) -> Vec<u8> {
    blob.array_buffer().await.map(|buffer| js_sys::Uint8Array::new(&buffer).to_vec()).unwrap_or_default()
}
