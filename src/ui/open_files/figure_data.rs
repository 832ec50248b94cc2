//! Converts JSON, or an object from JavaScript, into the maps or the graph that a figure draws.

use js_sys::{Float32Array, JSON, Object, Reflect};
use wasm_bindgen::{JsCast, JsValue};

use super::FileContent;
use super::recording::recorded_maps;
use crate::base::decode::parse_text;
use crate::base::error::Result;
use crate::base::strings::excerpt;
use crate::data::analysis::given::{GivenMaps, GivenMapsBuilder};
use crate::data::graph::{GivenGraph, GivenTensor};
use crate::data::reading::DataKind;
use crate::protocol::describe;
use crate::ui::hooks::{YieldTimer, to_json_text};
use crate::{ensure, error};

/// Data that was computed elsewhere and is given to a figure: attention maps, or a graph.
pub trait FigureData: Sized + 'static {
    const KIND: DataKind;
    /// The top-level fields that `from_json` reads, in lower case.
    const JSON_FIELDS: &[&str];

    /// Parses JSON. `file` names its source in errors.
    fn from_json(file: &str, bytes: &[u8]) -> Result<Self>;

    fn from_js(data: &FileContent) -> Result<Self>;

    /// Like `from_js`, but it may yield to the page while it copies large data.
    fn from_js_yielding(data: &FileContent) -> impl Future<Output = Result<Self>> {
        async { Self::from_js(data) }
    }
}

/// Copies attention maps out of JavaScript's memory, a layer at a time.
struct LayerCopier {
    builder: GivenMapsBuilder,
    weights: Float32Array,
}

impl LayerCopier {
    /// A copier for `data`, or `None` if its weights are not in a `Float32Array`.
    fn new(data: &FileContent) -> Result<Option<Self>> {
        let Ok(weights) = data.field("data").0.dyn_into::<Float32Array>() else { return Ok(None) };
        let shape: Vec<usize> = data.field("shape").deserialize("error-map-type")?;
        let description = data.deserialize("error-map-type")?;
        let builder = GivenMapsBuilder::new(&shape, weights.length() as usize, description)?;
        Ok(Some(Self { builder, weights }))
    }

    /// Copies the next layer, or returns `false` if none is left.
    fn copy_layer(&mut self) -> Result<bool> {
        let Some(range) = self.builder.next_range() else { return Ok(false) };
        self.builder.push(self.weights.subarray(range.start as u32, range.end as u32).to_vec())?;
        Ok(true)
    }

    fn finish(self) -> GivenMaps {
        self.builder.finish().with_masks_marked()
    }
}

impl FigureData for GivenMaps {
    const KIND: DataKind = DataKind::Map;
    const JSON_FIELDS: &[&str] = &Self::FIELDS;

    fn from_json(file: &str, bytes: &[u8]) -> Result<Self> {
        let bad_file = |cause: String| error!(Input, "error-bad-file", file = file, cause = excerpt(&cause));
        let json = JSON::parse(&parse_text(file, bytes)?).map_err(|cause| bad_file(describe(&cause)))?;
        let json = FileContent(json);
        let fields = ["attention", "attentions", "data"].map(|name| json.field(name));
        let mut given = fields.iter().filter(|field| !field.0.is_undefined());
        let (Some(numbers), None) = (given.next(), given.next()) else {
            return Err(error!(Input, "error-map-numbers"));
        };
        let shape = json.field("shape").deserialize("error-map-type")?;
        let maps = Self::from_lists(numbers.deserialize("error-map-type")?, shape, json.deserialize("error-map-type")?);
        maps.map(Self::with_masks_marked)
    }

    fn from_js(data: &FileContent) -> Result<Self> {
        if let Some(maps) = recorded_maps(data)? {
            return Ok(maps.with_masks_marked());
        }
        let Some(mut copier) = LayerCopier::new(data)? else {
            // Weights in plain arrays are read as JSON.
            let json = to_json_text(&data.0);
            ensure!(json.starts_with('{'), Input, "error-map-type", cause = excerpt(&json));
            return <Self as FigureData>::from_json("data", json.as_bytes());
        };
        while copier.copy_layer()? {}
        Ok(copier.finish())
    }

    async fn from_js_yielding(data: &FileContent) -> Result<Self> {
        let Some(mut copier) = LayerCopier::new(data)? else { return Self::from_js(data) };
        let mut yield_timer = YieldTimer::default();
        while copier.copy_layer()? {
            yield_timer.yield_if_due().await;
        }
        Ok(copier.finish())
    }
}

impl FigureData for GivenGraph {
    const KIND: DataKind = DataKind::Graph;
    const JSON_FIELDS: &[&str] = &Self::FIELDS;

    fn from_json(file: &str, bytes: &[u8]) -> Result<Self> {
        Self::from_json(file, bytes)
    }

    fn from_js(data: &FileContent) -> Result<Self> {
        // The features may be millions of numbers. They are copied in one go, since serde would take them one by one.
        let features = data.field("features");
        let graph = match features.field("data").0.dyn_into::<Float32Array>() {
            Ok(numbers) => {
                let other_fields = Object::assign(&Object::new(), data.0.unchecked_ref());
                _ = Reflect::set(&other_fields, &"features".into(), &JsValue::UNDEFINED);
                let shape = features.field("shape").deserialize("error-graph-type")?;
                let features = Some(GivenTensor { shape, data: numbers.to_vec() });
                Self { features, ..FileContent(other_fields.into()).deserialize("error-graph-type")? }
            }
            Err(_) => data.deserialize("error-graph-type")?,
        };
        let is_from_file = graph.is_from_file || data.field("reading").0.is_object();
        graph.check()?;
        Ok(Self { is_from_file, ..graph })
    }
}
