//! What a file holds once it has been read, as a JavaScript object.

use js_sys::Reflect;
use serde::de::DeserializeOwned;
use wasm_bindgen::JsValue;

use crate::base::error::Result;
use crate::base::strings::excerpt;
use crate::data::reading::Reading;
use crate::error;
use crate::protocol::{WirePicture, describe};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileContentKind {
    Maps,
    Graph,
    Image,
}

/// A JavaScript object that holds maps, a graph or an image: the result of `readFile`, or an element's `data`.
#[derive(Clone, PartialEq)]
pub struct FileContent(pub JsValue);

impl FileContent {
    /// One property of the object, which is `undefined` if it is missing.
    pub fn field(&self, name: &str) -> Self {
        Self(Reflect::get(&self.0, &name.into()).unwrap_or_default())
    }

    /// Converts the value to a Rust type. A failure is reported with the Fluent message `error_key`.
    pub fn deserialize<T: DeserializeOwned>(&self, error_key: &'static str) -> Result<T> {
        serde_wasm_bindgen::from_value(self.0.clone())
            .map_err(|cause| error!(Input, error_key, cause = excerpt(&describe(&cause.into()))))
    }

    pub fn kind(&self) -> FileContentKind {
        match self.field("type").0.as_string().as_deref() {
            Some("image") => FileContentKind::Image,
            Some("graph") => FileContentKind::Graph,
            _ => FileContentKind::Maps,
        }
    }

    /// The guesses that were made about the format of the file.
    pub fn reading(&self) -> Reading {
        self.field("reading").deserialize("error-argument").unwrap_or_default()
    }

    /// An image's width and height, and its previews for a figure and for a thumbnail.
    pub fn image(&self) -> Result<([usize; 2], [WirePicture; 2])> {
        Ok((self.field("size").deserialize("error-argument")?, self.field("previews").deserialize("error-argument")?))
    }
}
