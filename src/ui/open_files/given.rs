//! A figure's maps or graph: from an element's `data`, the setting `json` or `src`, or the reader's file.

use std::rc::Rc;

use js_sys::{Array, Float32Array, JSON, Object, Reflect};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::File;
use yew::prelude::*;

use super::reader::Refusal;
use super::switches::read_options;
use super::{FileContent, LoadedFile, read, use_held};
use crate::base::decode::parse_text;
use crate::base::error::Result;
use crate::base::strings::{Message, excerpt};
use crate::data::analysis::given::{GivenMaps, GivenMapsBuilder};
use crate::data::graph::{GivenGraph, GivenTensor};
use crate::data::reading::{AcceptedFiles, DataKind, ReadOptions, Reading, Switch};
use crate::state::{FILE_PREFIX, Settings, unreadable};
use crate::ui::hooks::{PtrEq, YieldTimer, bytes_of, fetch_blob, use_loaded};
use crate::{ensure, error, t};

/// JSON up to this size is tried on the page first, which then needs no worker.
const MOST_BYTES_ON_THE_PAGE: f64 = 5e6;

/// The data, or why it could not be read.
pub type DataResult<T> = PtrEq<Result<Rc<T>>>;

pub enum DataState<T> {
    Nothing,
    Awaited,
    Read(DataResult<T>),
}

pub struct DataSupply<T> {
    pub giving: DataState<T>,
    /// The data is a file's, whether or not that has been read yet.
    pub is_file: bool,
    /// Once it has been read or refused.
    pub file: Option<SourceFile>,
    pub problems: Vec<Message>,
}

#[derive(Clone, PartialEq)]
pub struct SourceFile {
    pub name: String,
    pub reading: Reading,
}

impl SourceFile {
    /// What an export records: `source`, and which part of the file this is.
    pub fn about(&self, source: String, settings: &Settings) -> String {
        let Reading { axes, batch, choices, .. } = &self.reading;
        let item = settings.get("item").map_or("0", str::trim);
        let is_recorded = |name: Switch| name == Switch::Array || settings.get(name.name()).is_some();
        let switches = choices.iter().filter(|choice| is_recorded(choice.name));
        let parts = [
            Some(source),
            (*batch > 1).then(|| t!("about-item", item = item)),
            axes.first().filter(|_| settings.get("axes").is_some()).map(|axes| format!("axes={axes}")),
        ];
        let switches = switches.map(|choice| format!("{}={}", choice.name.name(), excerpt(&choice.value)));
        parts.into_iter().flatten().chain(switches).collect::<Vec<_>>().join(", ")
    }
}

pub trait FigureData: Sized + 'static {
    const FORM: DataKind;
    /// Those that `from_json` reads, in lower case.
    const JSON_FIELDS: &[&str];

    fn from_json(file: &str, bytes: &[u8]) -> Result<Self>;

    fn from_js(data: &FileContent) -> Result<Self>;

    /// The same, with pauses if it is large.
    fn gradually(data: &FileContent) -> impl Future<Output = Result<Self>> {
        async { Self::from_js(data) }
    }
}

/// With the numbers, which are still in JavaScript's memory.
fn filling(data: &FileContent) -> Option<Result<(GivenMapsBuilder, Float32Array)>> {
    let numbers: Float32Array = data.field("data").0.dyn_into().ok()?;
    let begin = || {
        GivenMapsBuilder::new(
            &data.field("shape").parsed::<Vec<usize>>("error-map-type")?,
            numbers.length() as usize,
            data.parsed("error-map-type")?,
        )
    };
    Some(begin().map(|filling| (filling, numbers)))
}

/// Whether there was a layer left to copy.
fn copy_layer(filling: &mut GivenMapsBuilder, numbers: &Float32Array) -> Result<bool> {
    let Some(range) = filling.next_range() else { return Ok(false) };
    filling.push(numbers.subarray(range.start as u32, range.end as u32).to_vec()).map(|()| true)
}

impl FigureData for GivenMaps {
    const FORM: DataKind = DataKind::Map;
    const JSON_FIELDS: &[&str] = &Self::FIELDS;

    fn from_json(file: &str, bytes: &[u8]) -> Result<Self> {
        Self::from_json(file, bytes).map(Self::with_masks_marked)
    }

    fn from_js(data: &FileContent) -> Result<Self> {
        let Some((mut filling, numbers)) = filling(data).transpose()? else {
            let json = JSON::stringify(&data.0).ok().and_then(|json| json.as_string()).unwrap_or_default();
            ensure!(json.starts_with('{'), Input, "error-map-type", cause = excerpt(&json));
            return <Self as FigureData>::from_json("data", json.as_bytes());
        };
        while copy_layer(&mut filling, &numbers)? {}
        Ok(filling.finish().with_masks_marked())
    }

    async fn gradually(data: &FileContent) -> Result<Self> {
        let Some((mut filling, numbers)) = filling(data).transpose()? else { return Self::from_js(data) };
        let mut yield_timer = YieldTimer::default();
        while copy_layer(&mut filling, &numbers)? {
            yield_timer.take().await;
        }
        Ok(filling.finish().with_masks_marked())
    }
}

impl FigureData for GivenGraph {
    const FORM: DataKind = DataKind::Graph;
    const JSON_FIELDS: &[&str] = &Self::FIELDS;

    fn from_json(file: &str, bytes: &[u8]) -> Result<Self> {
        Self::from_json(file, bytes)
    }

    fn from_js(data: &FileContent) -> Result<Self> {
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
                Self { features, ..FileContent(rest.into()).parsed("error-graph-type")? }
            }
            Err(_) => data.parsed("error-graph-type")?,
        };
        let is_from_file = graph.is_from_file || data.field("reading").0.is_object();
        graph.check().map(|()| Self { is_from_file, ..graph })
    }
}

/// JSON with any other field, such as an `attention_mask`, needs the worker's reader.
fn from_own_json<T: FigureData>(file: &str, bytes: &[u8]) -> Option<T> {
    let fields = Object::keys(JSON::parse(&parse_text(file, bytes).ok()?).ok()?.dyn_ref::<Object>()?);
    let is_known = |name: String| T::JSON_FIELDS.iter().any(|known| known.eq_ignore_ascii_case(&name));
    let is_own = fields.iter().all(|name| name.as_string().is_some_and(is_known));
    is_own.then(|| T::from_json(file, bytes).ok())?
}

async fn load<T: FigureData>(
    source: &str,
    held: Option<LoadedFile>,
    options: &ReadOptions,
) -> Result<(T, Reading), Refusal> {
    let formless = |options: &ReadOptions| ReadOptions { form: None, ..options.clone() };
    let is_reusable = |(earlier, found): &(ReadOptions, FileContent)| {
        formless(earlier) == formless(options) && found.field("type").parsed("error-argument").ok() == Some(T::FORM)
    };
    let found = match (source.strip_prefix(FILE_PREFIX), held) {
        (Some(name), None) => return Err(error!(Input, "error-file-forgotten", name = excerpt(name)).into()),
        (_, Some(held)) => match held.read.filter(is_reusable) {
            Some((_, found)) => found,
            None => read(&held.file, options, AcceptedFiles::Data).await?,
        },
        (None, None) => {
            let blob = fetch_blob(source).await?;
            if formless(options) == ReadOptions::default()
                && blob.size() <= MOST_BYTES_ON_THE_PAGE
                && let Some(data) = from_own_json(source, &bytes_of(&blob).await)
            {
                return Ok((data, Reading::default()));
            }
            let named = File::new_with_blob_sequence(&Array::of1(&blob), source);
            read(&named.map_or(blob, Into::into), options, AcceptedFiles::Data).await?
        }
    };
    Ok((T::gradually(&found).await?, found.reading()))
}

#[hook]
pub fn use_given<T: FigureData>(data: Option<&DataResult<T>>, settings: &Settings, attempt: u32) -> DataSupply<T> {
    let setting = |name: &str| settings.get(name).map(str::trim).filter(|text| !text.is_empty());
    // The reader's own file comes before what the page gave.
    let is_picked = setting("src").is_some_and(|source| source.starts_with(FILE_PREFIX));
    let (data, json) = (data.filter(|_| !is_picked), setting("json").filter(|_| !is_picked && data.is_none()));
    let source = setting("src").filter(|_| data.is_none() && json.is_none());

    let options = read_options(settings, Some(T::FORM));
    let problem = setting("item").filter(|_| options.batch_item.is_none()).map(|item| unreadable("item", item));
    let given = |read: Result<T>| PtrEq::new(read.map(Rc::new));
    let inline = use_memo(json.map(str::to_owned), |json| {
        json.as_ref().map(|json| given(T::from_json("json", json.as_bytes())))
    });
    let held = use_held(source);
    let fetched = use_loaded(
        source.map(|source| (source.to_owned(), held, options, attempt)),
        async move |(source, held, options, _): (String, _, _, u32)| {
            match load(&source, held, &options).await {
                Ok((data, reading)) => (given(Ok(data)), reading),
                // What would have been left out is beside the point once the whole file is refused.
                Err(Refusal { error, reading }) => (given(Err(error)), Reading { notes: Vec::new(), ..*reading }),
            }
        },
    );
    let (fetched, reading) = fetched.unzip();
    let giving = match data.cloned().or((*inline).clone()).or(fetched) {
        Some(given) => DataState::Read(given),
        None if source.is_some() => DataState::Awaited,
        None => DataState::Nothing,
    };
    let name =
        source.map(|source| excerpt(source.strip_prefix(FILE_PREFIX).or(source.rsplit('/').next()).unwrap_or(source)));
    let file = name.zip(reading).map(|(name, reading)| SourceFile { name, reading });
    DataSupply { giving, is_file: source.is_some(), file, problems: problem.into_iter().collect() }
}
