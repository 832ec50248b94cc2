//! A figure's maps or graph: from an element's `data`, the setting `json` or `src`, or the reader's file.

use std::rc::Rc;

use js_sys::{Array, Float32Array, JSON, Object, Reflect};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::File;
use yew::prelude::*;

use super::{Held, Read, read, use_held};
use crate::analysis::given::{Filling, Maps};
use crate::browser::{Breath, Same, bytes_of, fetch_blob, use_loaded};
use crate::error::Result;
use crate::facts::Kind;
use crate::graph::{GivenGraph, GivenTensor};
use crate::reading::{Form, ReadOptions, Reading, Takes};
use crate::state::{FILE_PREFIX, Named, Settings, unreadable};
use crate::strings::{Message, excerpt};
use crate::{ensure, error};

/// JSON up to this size is tried on the page first, which then needs no worker.
const MOST_BYTES_ON_THE_PAGE: f64 = 5e6;

/// The data, or why it could not be read.
pub type Given<T> = Same<Result<Rc<T>>>;

pub enum Giving<T> {
    Nothing,
    Awaited,
    Read(Given<T>),
}

pub struct Supply<T> {
    pub giving: Giving<T>,
    /// The file's name and how it was read, if it came from one.
    pub file: Option<(String, Reading)>,
    pub problems: Vec<Message>,
}

pub trait Data: Sized + 'static {
    const FORM: Form;

    fn from_json(file: &str, bytes: &[u8]) -> Result<Self>;

    fn from_js(data: &Read) -> Result<Self>;

    /// The same, with pauses if it is large.
    fn gradually(data: &Read) -> impl Future<Output = Result<Self>> {
        async { Self::from_js(data) }
    }
}

/// With the numbers, which are still in JavaScript's memory.
fn filling(data: &Read) -> Option<Result<(Filling, Float32Array)>> {
    let numbers: Float32Array = data.field("data").0.dyn_into().ok()?;
    let begin = || {
        Filling::new(
            &data.field("shape").parsed::<Vec<usize>>("error-map-type")?,
            numbers.length() as usize,
            data.parsed("error-map-type")?,
        )
    };
    Some(begin().map(|filling| (filling, numbers)))
}

/// Whether there was a layer left to copy.
fn copy_layer(filling: &mut Filling, numbers: &Float32Array) -> Result<bool> {
    let Some(range) = filling.next_range() else { return Ok(false) };
    filling.push(numbers.subarray(range.start as u32, range.end as u32).to_vec()).map(|()| true)
}

impl Data for Maps {
    const FORM: Form = Form::Map;

    fn from_json(file: &str, bytes: &[u8]) -> Result<Self> {
        Self::from_json(file, bytes).map(Self::with_masks_marked)
    }

    fn from_js(data: &Read) -> Result<Self> {
        let Some((mut filling, numbers)) = filling(data).transpose()? else {
            let json = JSON::stringify(&data.0).ok().and_then(|json| json.as_string()).unwrap_or_default();
            ensure!(json.starts_with('{'), Input, "error-map-type", cause = excerpt(&json));
            return <Self as Data>::from_json("data", json.as_bytes());
        };
        while copy_layer(&mut filling, &numbers)? {}
        Ok(filling.finish().with_masks_marked())
    }

    async fn gradually(data: &Read) -> Result<Self> {
        let Some((mut filling, numbers)) = filling(data).transpose()? else { return Self::from_js(data) };
        let mut breath = Breath::default();
        while copy_layer(&mut filling, &numbers)? {
            breath.take().await;
        }
        Ok(filling.finish().with_masks_marked())
    }
}

impl Data for GivenGraph {
    const FORM: Form = Form::Graph;

    fn from_json(file: &str, bytes: &[u8]) -> Result<Self> {
        Self::from_json(file, bytes)
    }

    fn from_js(data: &Read) -> Result<Self> {
        // Features may be millions of numbers, which are copied in one go and not one by one.
        let features = data.field("features");
        let graph = match features.field("data").0.dyn_into::<Float32Array>() {
            Ok(numbers) => {
                let rest = Object::assign(&Object::new(), data.0.unchecked_ref());
                _ = Reflect::set(&rest, &"features".into(), &JsValue::UNDEFINED);
                let features = Some(GivenTensor {
                    shape: features.field("shape").parsed("error-graph-type")?,
                    data: numbers.to_vec(),
                });
                Self { features, ..Read(rest.into()).parsed("error-graph-type")? }
            }
            Err(_) => data.parsed("error-graph-type")?,
        };
        graph.check().map(|()| graph)
    }
}

async fn load<T: Data>(source: &str, held: Option<Held>, options: &ReadOptions) -> Result<(T, Reading)> {
    let is_plain = *options == ReadOptions { form: options.form, ..ReadOptions::default() };
    let found = match (source.strip_prefix(FILE_PREFIX), held) {
        (Some(name), None) => return Err(error!(Input, "error-file-forgotten", name = excerpt(name))),
        (_, Some(held)) if is_plain && held.read.field("type").parsed("error-argument").ok() == Some(T::FORM) => {
            held.read
        }
        (_, Some(held)) => read(&held.file, options, Takes::Data).await?,
        (None, None) => {
            let blob = fetch_blob(source).await?;
            if is_plain
                && blob.size() <= MOST_BYTES_ON_THE_PAGE
                && let Ok(data) = T::from_json(source, &bytes_of(&blob).await)
            {
                return Ok((data, Reading::default()));
            }
            let named = File::new_with_blob_sequence(&Array::of1(&blob), source);
            read(&named.map_or(blob, Into::into), options, Takes::Data).await?
        }
    };
    Ok((T::gradually(&found).await?, found.reading()))
}

#[hook]
pub fn use_given<T: Data>(data: Option<&Given<T>>, settings: &Settings, attempt: u32) -> Supply<T> {
    let setting = |name: &str| settings.get(name).map(str::trim).filter(|text| !text.is_empty());
    // The reader's own file comes before what the page gave.
    let is_picked = setting("src").is_some_and(|source| source.starts_with(FILE_PREFIX));
    let (data, json) = (data.filter(|_| !is_picked), setting("json").filter(|_| !is_picked && data.is_none()));
    let source = setting("src").filter(|_| data.is_none() && json.is_none());

    let item = setting("item").map(|item| item.parse().map_err(|_| unreadable("item", item))).transpose();
    let options = ReadOptions {
        form: Some(T::FORM),
        batch_item: item.clone().unwrap_or_default(),
        kind: setting("kind").and_then(Kind::named),
        axes: setting("axes").map(str::to_owned),
    };
    let given = |read: Result<T>| Same::new(read.map(Rc::new));
    let inline = use_memo(json.map(str::to_owned), |json| {
        json.as_ref().map(|json| given(T::from_json("json", json.as_bytes())))
    });
    let held = use_held(source);
    let fetched = use_loaded(
        source.map(|source| (source.to_owned(), held, options, attempt)),
        async move |(source, held, options, _): (String, _, _, u32)| {
            let found = load(&source, held, &options).await;
            let reading = found.as_ref().ok().map(|(_, reading): &(T, Reading)| reading.clone());
            (given(found.map(|(data, _)| data)), reading)
        },
    );
    let (fetched, reading) = fetched.unzip();
    let giving = match data.cloned().or((*inline).clone()).or(fetched) {
        Some(given) => Giving::Read(given),
        None if source.is_some() => Giving::Awaited,
        None => Giving::Nothing,
    };
    let name =
        source.map(|source| excerpt(source.strip_prefix(FILE_PREFIX).or(source.rsplit('/').next()).unwrap_or(source)));
    Supply { giving, file: name.zip(reading.flatten()), problems: item.err().into_iter().collect() }
}
