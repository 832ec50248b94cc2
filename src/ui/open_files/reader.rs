//! Reads a file through `www/js/files.js`, so that the small viewer need not know the worker's protocol.

use std::cell::OnceCell;

use js_sys::{Function, Promise, Reflect};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use web_sys::Blob;

use crate::base::cancellation::AbortOnDrop;
use crate::base::error::{Code, Error, Result};
use crate::base::strings::excerpt;
use crate::data::reading::{AcceptedFiles, ReadOptions, Reading};
use crate::protocol::{WirePicture, describe, to_js};
use crate::{error, message};

thread_local! {
    static READER: OnceCell<Function> = const { OnceCell::new() };
}

/// An exported page and a notebook have none.
#[wasm_bindgen(js_name = connectReader)]
pub fn connect_reader(read: Function) {
    READER.with(|cell| _ = cell.set(read));
}

/// Why a file was not read, and the guesses that had been made by then.
#[derive(Clone, PartialEq)]
pub struct Refusal {
    pub error: Error,
    pub reading: Box<Reading>,
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self { error, reading: Box::default() }
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        refusal.error
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileContentKind {
    Maps,
    Graph,
    Image,
}

/// What `readFile` gives, or an element's `data`.
#[derive(Clone, PartialEq)]
pub struct FileContent(pub JsValue);

impl FileContent {
    pub fn field(&self, name: &str) -> Self {
        Self(Reflect::get(&self.0, &name.into()).unwrap_or_default())
    }

    /// `key` is the error's.
    pub fn parsed<T: DeserializeOwned>(&self, key: &'static str) -> Result<T> {
        serde_wasm_bindgen::from_value(self.0.clone())
            .map_err(|cause| error!(Input, key, cause = excerpt(&describe(&cause.into()))))
    }

    pub fn opened(&self) -> FileContentKind {
        match self.field("type").0.as_string().as_deref() {
            Some("image") => FileContentKind::Image,
            Some("graph") => FileContentKind::Graph,
            _ => FileContentKind::Maps,
        }
    }

    pub fn reading(&self) -> Reading {
        self.field("reading").parsed("error-argument").unwrap_or_default()
    }

    /// An image's width and height, and its previews.
    pub fn image(&self) -> Result<([usize; 2], [WirePicture; 2])> {
        Ok((self.field("size").parsed("error-argument")?, self.field("previews").parsed("error-argument")?))
    }
}

pub async fn read(file: &Blob, options: &ReadOptions, takes: AcceptedFiles) -> Result<FileContent, Refusal> {
    let reader = READER.with(|cell| cell.get().cloned());
    let reader = reader.ok_or_else(|| error!(Unsupported, "error-no-reader"))?;
    let job = AbortOnDrop::default();
    let options = to_js(options);
    let reading = async {
        Reflect::set(&options, &"signal".into(), &job.signal())?;
        reader.call3(&JsValue::NULL, file, &options, &to_js(&takes))?.unchecked_into::<Promise>().await
    };
    reading.await.map(FileContent).map_err(|failure| {
        let message = message!("error-verbatim", text = describe(&failure));
        let failure = FileContent(failure);
        let code = failure.field("code").parsed("error-argument").unwrap_or(Code::Input);
        Refusal { error: Error { code, message }, reading: Box::new(failure.reading()) }
    })
}
