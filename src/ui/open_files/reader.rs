//! Reads a file through `www/js/files.js`, so that the small viewer need not know the worker's protocol.

use std::cell::OnceCell;

use js_sys::{Function, Promise, Reflect};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use web_sys::Blob;

use super::recording::read_recording;
use crate::base::cancellation::AbortOnDrop;
use crate::base::error::{Code, Error, Result};
use crate::base::strings::excerpt;
use crate::data::reading::{AcceptedFiles, ReadOptions, Reading};
use crate::protocol::{WirePicture, describe, to_js};
use crate::{error, message};

thread_local! {
    static READER: OnceCell<Function> = const { OnceCell::new() };
}

/// Stores the JavaScript function that reads files. An exported page and a notebook never connect one.
#[wasm_bindgen(js_name = connectReader)]
pub fn connect_reader(read: Function) {
    READER.with(|cell| _ = cell.set(read));
}

/// Why a file was not read, and the guesses about its format that had been made by then.
#[derive(Clone, PartialEq)]
pub struct ReadFailure {
    pub error: Error,
    pub reading: Box<Reading>,
}

impl From<Error> for ReadFailure {
    fn from(error: Error) -> Self {
        Self { error, reading: Box::default() }
    }
}

impl From<ReadFailure> for Error {
    fn from(failure: ReadFailure) -> Self {
        failure.error
    }
}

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

/// Has the worker read a file, unless it is a recording. Dropping the future cancels that.
pub async fn read_file(file: &Blob, options: &ReadOptions, accepts: AcceptedFiles) -> Result<FileContent, ReadFailure> {
    if accepts != AcceptedFiles::Image
        && let Some(recording) = read_recording(file).await?
    {
        return Ok(recording);
    }
    let reader = READER.with(|cell| cell.get().cloned());
    let reader = reader.ok_or_else(|| error!(Unsupported, "error-no-reader"))?;
    let abort = AbortOnDrop::default();
    let options = to_js(options);
    let call = async {
        Reflect::set(&options, &"signal".into(), &abort.signal())?;
        reader.call3(&JsValue::NULL, file, &options, &to_js(&accepts))?.unchecked_into::<Promise>().await
    };
    call.await.map(FileContent).map_err(|failure| {
        let message = message!("error-verbatim", text = describe(&failure));
        let failure = FileContent(failure);
        let code = failure.field("code").deserialize("error-argument").unwrap_or(Code::Input);
        ReadFailure { error: Error { code, message }, reading: Box::new(failure.reading()) }
    })
}
