//! Reads a file through `www/js/files.js`, so that the small viewer need not know the worker's protocol.

use std::cell::OnceCell;

use js_sys::{Function, Promise, Reflect};
use wasm_bindgen::prelude::*;
use web_sys::Blob;

use super::FileContent;
use super::recording::read_recording;
use crate::base::cancellation::AbortOnDrop;
use crate::base::error::{Code, Error, Result};
use crate::data::reading::{AcceptedFiles, ReadOptions, Reading};
use crate::protocol::{describe, to_js};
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
