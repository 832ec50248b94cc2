use std::path::{Path, PathBuf};
use std::rc::Rc;

use attention_atlas::base::decode::parse_json_text;
use attention_atlas::base::error::{Code, Result};
use attention_atlas::base::strings::Language;
use attention_atlas::base::tensor::Tensor;
use attention_atlas::data::analysis::given::GivenMaps;
use attention_atlas::data::model_info::AttentionKind;
use attention_atlas::ml::backend::cpu::Cpu;
use attention_atlas::ml::backend::gpu::{Adapter, Gpu};
use attention_atlas::ml::backend::{Backend, NoPause};
use attention_atlas::ml::checkpoint::{CheckpointFiles, CheckpointReader, MemoryFiles};
use attention_atlas::ml::inference::{Input, Model, Run};
use attention_atlas::ml::preprocess::chat::LinkedJinja;
use attention_atlas::ml::preprocess::image::Pixels;
use fastrand::Rng;
pub use futures::executor::block_on;
use safetensors::{Dtype, SafeTensors};
use serde_json::Value;

pub const JINJA: LinkedJinja = LinkedJinja { now: "2025-03-14T09:26:53" };

/// A tiny checkpoint of each family, whose hook points `tools/reference/make_hooks.py` recorded.
pub const FAMILIES: [&str; 16] = [
    "bert",
    "roberta",
    "distilbert",
    "modernbert",
    "gpt2",
    "gpt-neox",
    "llama",
    "mistral",
    "qwen2",
    "qwen3",
    "gemma3",
    "t5-gated",
    "vit",
    "dinov2-registers",
    "detr",
    "idefics3",
];

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// With the strings that the page fetches or adds.
pub fn set_language(language: Language) {
    let folder = project("www/locales").join(language.tag());
    let entries = [folder.join("labels"), folder].into_iter().flat_map(|folder| std::fs::read_dir(folder).unwrap());
    for file in entries.map(|entry| entry.unwrap().path()) {
        if file.extension().is_some_and(|extension| extension == "ftl") {
            language.add_messages(std::fs::read_to_string(file).unwrap());
        }
    }
    language.make_current();
}

/// Fails, and does not skip, where there is no adapter.
pub fn backends() -> [Rc<dyn Backend>; 2] {
    let gpu = block_on(async { Gpu::new(Adapter::find().await?).await });
    [Rc::new(Cpu), Rc::new(gpu.expect("a GPU or software adapter, such as Mesa's lavapipe"))]
}

pub fn random_values(rng: &mut Rng, count: usize, spread: f32) -> Vec<f32> {
    (0..count).map(|_| (2.0 * rng.f32() - 1.0) * spread).collect()
}

pub fn random_tensor(rng: &mut Rng, shape: &[usize], spread: f32) -> Tensor {
    Tensor::new(shape, random_values(rng, shape.iter().product(), spread))
}

#[track_caller]
pub fn assert_close<T: Copy + Into<f64>>(found: &[f32], expected: &[T], tolerance: f64, what: &str) {
    assert_eq!(found.len(), expected.len(), "{what}: lengths");
    for (index, (&found, &expected)) in found.iter().zip(expected).enumerate() {
        let expected: f64 = expected.into();
        assert!((f64::from(found) - expected).abs() <= tolerance, "{what}: {found} for {expected} at {index}");
    }
}

/// Within 1e-5 of the expected output's scale.
#[track_caller]
pub fn assert_near<T: Copy + Into<f64>>(found: &[f32], expected: &[T], what: &str) {
    let scale = expected.iter().fold(0.0, |scale: f64, &value| scale.max(value.into().abs()));
    assert_close(found, expected, 1e-5 * scale.max(1e-6), what);
}

#[track_caller]
pub fn assert_refused<T>(result: Result<T>, code: Code, words: &[&str]) {
    let Err(error) = result else { panic!("expected an error that says {words:?}") };
    let text = error.to_string();
    assert_eq!(error.code, code, "{text}");
    assert!(words.iter().all(|word| text.contains(word)) && !text.contains("{$"), "{text:?} should say {words:?}");
}

/// The tensors of a reference file, as floats, with its metadata.
pub struct Reference(Vec<u8>);

impl Reference {
    pub fn read(path: &str) -> Self {
        Self(std::fs::read(project("tests/reference").join(path)).expect(path))
    }

    pub fn get(&self, name: &str) -> Option<Tensor> {
        let file = SafeTensors::deserialize(&self.0).unwrap();
        let view = file.tensor(name).ok()?;
        let values = match view.dtype() {
            Dtype::BOOL | Dtype::U8 => view.data().iter().map(|&flag| f32::from(flag)).collect(),
            Dtype::I64 => view.data().as_chunks().0.iter().map(|&bytes| i64::from_le_bytes(bytes) as f32).collect(),
            _ => bytemuck::pod_collect_to_vec(view.data()),
        };
        Some(Tensor::new(view.shape(), values))
    }

    pub fn settings(&self) -> serde_json::Value {
        let (_, header) = SafeTensors::read_metadata(&self.0).unwrap();
        serde_json::from_str::<serde_json::Value>(&header.metadata().as_ref().unwrap()["case"]).unwrap()["settings"]
            .take()
    }
}

pub fn read_photo(path: &str) -> Pixels {
    let image = image::open(project(path)).expect(path).into_rgb8();
    Pixels { width: image.width() as usize, pixels: image.pixels().map(|pixel| pixel.0).collect() }
}

pub fn folder(path: &str) -> MemoryFiles {
    let entries = std::fs::read_dir(project(path)).expect(path).map(Result::unwrap);
    MemoryFiles(
        entries.map(|entry| (entry.file_name().into_string().unwrap(), std::fs::read(entry.path()).unwrap())).collect(),
    )
}

pub fn tiny(name: &str) -> MemoryFiles {
    folder(&format!("tests/reference/tiny/{name}"))
}

/// Folders under `tests/reference`, in which a later one's files replace an earlier one's.
pub fn laid_over(folders: &[impl AsRef<str>]) -> MemoryFiles {
    MemoryFiles(folders.iter().flat_map(|name| folder(&format!("tests/reference/{}", name.as_ref())).0).collect())
}

/// Applies a JSON merge patch (RFC 7396) to one file, which is made if it is missing.
pub fn edited(mut files: MemoryFiles, file: &str, patch: &Value) -> MemoryFiles {
    fn merge(value: &mut Value, patch: &Value) {
        let Value::Object(changes) = patch else { return *value = patch.clone() };
        let mut fields = value.as_object().cloned().unwrap_or_default();
        for (name, change) in changes {
            match change {
                Value::Null => drop(fields.remove(name)),
                _ => merge(fields.entry(name).or_insert(Value::Null), change),
            }
        }
        *value = fields.into();
    }
    let mut value = files.0.get(file).map_or(Value::Null, |bytes| serde_json::from_slice(bytes).unwrap());
    merge(&mut value, patch);
    files.0.insert(file.to_owned(), value.to_string().into_bytes());
    files
}

pub fn open_on(files: impl CheckpointFiles + 'static, backend: Rc<dyn Backend>) -> Result<Rc<Model>> {
    block_on(async { Model::open(CheckpointReader::new(Box::new(files), None).await, backend).await.map(Rc::new) })
}

pub fn open(files: impl CheckpointFiles + 'static) -> Result<Rc<Model>> {
    open_on(files, Rc::new(Cpu))
}

pub fn start(model: &Rc<Model>, input: Input) -> Result<Run> {
    Run::new(model.clone(), input, Rc::new(NoPause))
}

pub fn run(model: &Rc<Model>, text: &str) -> Run {
    start(model, Input::text(text)).unwrap()
}

/// Every attention of a model, by kind and layer, with any vision encoder's first.
pub fn all_attentions(model: &Model) -> Vec<(AttentionKind, usize)> {
    model.info().attentions_with(AttentionKind::Vision).into_iter().chain(model.info().attentions()).collect()
}

/// A run of a reference file's input, which may have a `text`, a `target` and an `image`.
pub fn reference_run(model: &Rc<Model>, given: &Value) -> Run {
    let photo = given["image"].as_str().map(|path| read_photo(&format!("tests/reference/{path}")));
    let input = Input {
        target: given["target"].as_str().map(str::to_owned),
        image: photo.map(|photo| block_on(model.preprocess_image(&photo, false, &NoPause)).unwrap()),
        ..Input::text(given["text"].as_str().unwrap_or_default())
    };
    start(model, input).unwrap()
}

/// Reads maps from JSON as the page does, with `serde_json` in place of the browser's parser.
pub fn maps_from_json(json: &str) -> Result<GivenMaps> {
    let json: Value = parse_json_text("maps.json", json)?;
    let field = |name: &str| json[name].to_string();
    let lists = parse_json_text("maps.json", &field(if json["data"].is_null() { "attention" } else { "data" }))?;
    let description = parse_json_text("maps.json", &json.to_string())?;
    GivenMaps::from_lists(lists, parse_json_text("maps.json", &field("shape"))?, description)
}

pub fn maps_to_json(maps: &GivenMaps) -> String {
    maps.to_json(&serde_json::to_string(&maps.description).unwrap())
}
