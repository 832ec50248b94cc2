//! The files and folders that the reader has opened, kept where they outlast a change of language.
//!
//! Another language is another module, with a memory of its own. So they hang on the document, or on an element's
//! shadow root, which also keeps one figure's `attention.npy` apart from another's.

use js_sys::{Map, Reflect};
use wasm_bindgen::prelude::*;

const PROPERTY: &str = "attentionAtlasFiles";
/// Each is only a handle, but a pasted picture is held in memory.
const MOST_KEPT: u32 = 16;

#[derive(Clone, PartialEq)]
pub struct KeptFiles(Map);

impl KeptFiles {
    pub fn on(holder: &JsValue) -> Self {
        let known = Reflect::get(holder, &PROPERTY.into()).ok().and_then(|files| files.dyn_into().ok());
        let files: Map = known.unwrap_or_default();
        _ = Reflect::set(holder, &PROPERTY.into(), &files);
        Self(files)
    }

    /// Past `MOST_KEPT`, the oldest goes.
    pub fn keep(&self, name: &str, files: &JsValue) {
        self.0.delete(&name.into());
        self.0.set(&name.into(), files);
        if self.0.size() > MOST_KEPT
            && let Ok(oldest) = self.0.keys().next()
        {
            self.0.delete(&oldest.value());
        }
    }

    pub fn get(&self, name: &str) -> Option<JsValue> {
        Some(self.0.get(&name.into())).filter(|files| !files.is_undefined())
    }
}
