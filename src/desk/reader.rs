//! Reads a file through `www/js/files.js`, so that the small viewer need not know the worker's protocol.

use std::cell::OnceCell;

use js_sys::{Function, Map, Promise, Reflect};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use web_sys::Blob;

use crate::cancellation::AbortOnDrop;
use crate::error::{Code, Error, Result};
use crate::protocol::{WirePicture, describe, to_js};
use crate::reading::{ReadOptions, Reading, Takes};
use crate::strings::excerpt;
use crate::{error, message};

/// Each is only a handle, but a pasted picture is held in memory.
const MOST_KEPT: u32 = 16;

struct Connection {
    read: Function,
    /// What the reader has opened, by name. Modules in other languages share it.
    opened: Map,
}

thread_local! {
    static CONNECTION: OnceCell<Connection> = const { OnceCell::new() };
}

/// An exported page and a notebook have none.
#[wasm_bindgen(js_name = connectReader)]
pub fn connect_reader(reader: JsValue) {
    let part = |name: &str| Reflect::get(&reader, &name.into()).unwrap_or_default();
    let connection = Connection { read: part("read").unchecked_into(), opened: part("opened").unchecked_into() };
    CONNECTION.with(|cell| _ = cell.set(connection));
}

fn opened() -> Option<Map> {
    CONNECTION.with(|cell| Some(cell.get()?.opened.clone()))
}

/// Keeps a file, or a folder's files, for as long as the page is open and it is among the latest.
pub fn keep(name: &str, files: &JsValue) {
    let Some(opened) = opened() else { return };
    opened.delete(&name.into());
    opened.set(&name.into(), files);
    if opened.size() > MOST_KEPT
        && let Ok(oldest) = opened.keys().next()
    {
        opened.delete(&oldest.value());
    }
}

pub fn kept(name: &str) -> Option<JsValue> {
    Some(opened()?.get(&name.into())).filter(|files| !files.is_undefined())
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
pub enum Opened {
    Maps,
    Graph,
    Image,
}

/// What `readFile` gives, or an element's `data`.
#[derive(Clone, PartialEq)]
pub struct Read(pub JsValue);

impl Read {
    pub fn field(&self, name: &str) -> Self {
        Self(Reflect::get(&self.0, &name.into()).unwrap_or_default())
    }

    /// `key` is the error's.
    pub fn parsed<T: DeserializeOwned>(&self, key: &'static str) -> Result<T> {
        serde_wasm_bindgen::from_value(self.0.clone())
            .map_err(|cause| error!(Input, key, cause = excerpt(&describe(&cause.into()))))
    }

    pub fn opened(&self) -> Opened {
        match self.field("type").0.as_string().as_deref() {
            Some("image") => Opened::Image,
            Some("graph") => Opened::Graph,
            _ => Opened::Maps,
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

pub async fn read(file: &Blob, options: &ReadOptions, takes: Takes) -> Result<Read, Refusal> {
    let reader = CONNECTION.with(|cell| Some(cell.get()?.read.clone()));
    let reader = reader.ok_or_else(|| error!(Unsupported, "error-no-reader"))?;
    let (job, options) = (AbortOnDrop::default(), to_js(options));
    let reading = async {
        Reflect::set(&options, &"signal".into(), &job.signal())?;
        reader.call3(&JsValue::NULL, file, &options, &to_js(&takes))?.unchecked_into::<Promise>().await
    };
    reading.await.map(Read).map_err(|failure| {
        let message = message!("error-verbatim", text = describe(&failure));
        let failure = Read(failure);
        let code = failure.field("code").parsed("error-argument").unwrap_or(Code::Input);
        Refusal { error: Error { code, message }, reading: Box::new(failure.reading()) }
    })
}
