//! The files and folders that the reader has opened, kept where they outlast a change of language.
//!
//! Each language runs in its own WebAssembly instance, with its own memory. So the files are stored in JavaScript, on
//! the document or on an element's shadow root, which also keeps one figure's `attention.npy` apart from another's.

use js_sys::{Map, Reflect};
use wasm_bindgen::prelude::*;

const PROPERTY: &str = "attentionAtlasFiles";
/// A file on disk costs only a handle, but a pasted picture stays in memory, so their number is limited.
const MAX_KEPT_FILES: u32 = 16;

/// A JavaScript `Map` from the name that the state uses to a file or a folder, with the oldest first.
#[derive(Clone, PartialEq)]
pub struct FileStore(Map);

impl FileStore {
    /// The files that are stored on `owner`. The first call attaches an empty map to it.
    pub fn on(owner: &JsValue) -> Self {
        let existing = Reflect::get(owner, &PROPERTY.into()).ok().and_then(|files| files.dyn_into().ok());
        let files: Map = existing.unwrap_or_default();
        _ = Reflect::set(owner, &PROPERTY.into(), &files);
        Self(files)
    }

    /// Stores `files` as the newest entry, and drops the oldest if there are then too many.
    pub fn insert(&self, name: &str, files: &JsValue) {
        self.0.delete(&name.into());
        self.0.set(&name.into(), files);
        if self.0.size() > MAX_KEPT_FILES
            && let Ok(oldest) = self.0.keys().next()
        {
            self.0.delete(&oldest.value());
        }
    }

    pub fn get(&self, name: &str) -> Option<JsValue> {
        Some(self.0.get(&name.into())).filter(|files| !files.is_undefined())
    }
}
