//! The whole conversation with the worker. `www/js/api.js` and `run.js` send some of these jobs too.
//!
//! A job has an id, and sends replies or one error until it is ended. The id of a job that opens a model or
//! starts a run also names that model or run, which lives until the job is ended.

use js_sys::{Float32Array, Uint8Array};
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::preserve;
use wasm_bindgen::{JsCast, JsValue};

use crate::base::error::Error;
use crate::base::tensor::Tensor;
use crate::data::analysis::given::MapsDescription;
use crate::data::backend::{BackendChoice, BackendKind};
use crate::data::chat::ChatMessage;
use crate::data::graph::GivenGraph;
use crate::data::loss::TokenLosses;
use crate::data::model_info::{AttentionKind, ModelInfo};
use crate::data::patch_grid::ImageSize;
use crate::data::prediction::{Detection, Prediction};
use crate::data::reading::{AcceptedFiles, ReadOptions, Reading};
use crate::data::run_tokens::RunTokens;
use crate::data::sampling::Sampling;
use crate::data::storage::{DownloadProgress, StorageFault, StoredModel};
use crate::data::swap::{Rule, Swap};
use crate::data::token::{Continuation, Token};

pub type JobId = u32;

/// Unless it is told a number, an encoder-decoder model generates until its text ends, or has this many tokens.
pub const DEFAULT_TARGET_TOKENS: usize = 128;

/// The explorer asks before it reads more than this from the network.
pub const MAX_UNASKED_DOWNLOAD_BYTES: u64 = 25_000_000;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Job {
    /// Runs one of the API's operators. Replies `Computed`.
    Operate { operator: Operator, backend: Option<BackendChoice> },
    /// Runs a lesson's experiment. Replies `Encoded`, with its output.
    Experiment { name: String, setup: Bytes, backend: BackendChoice },
    /// Runs each of a list of `ModelQuery`s on its model. Replies `Encoded`, with a `ModelOutputs` for each,
    /// whenever long work on the last has more to show and at the end, and then `Finished`.
    QueryModels { models: Vec<JobId>, queries: Bytes, images: Vec<RawJsValue> },
    /// Opens a model. Replies `Opened`, then `Progress` whenever weights arrive, and `StorageFailed` if the browser
    /// cannot store them.
    Open {
        source: ModelSource,
        hub: Option<String>,
        revision: Option<String>,
        backend: Option<BackendChoice>,
        read_rows: bool,
    },
    /// Reads a reader's file. Replies `Maps`, `Graph`, `Image` or `Unread`.
    Read { file: RawJsValue, options: ReadOptions, accepts: AcceptedFiles },
    /// Removes a model from the browser's storage, if one is given. Replies `Stored`, and with no model to remove,
    /// again once it has checked which are whole.
    Store {
        forget: Option<StoredModel>,
        /// As in `Open`.
        hub: Option<String>,
    },
    /// Reads all the weights. Replies `Finished`.
    Download { model: JobId },
    /// Starts a run. Replies each `Token` that it generates, and then `Started`.
    Run { model: JobId, input: RunInput },
    /// Computes every attention map that goes with those of this kind. Replies `BackboneProgress` while an image goes
    /// through a ResNet or a vision encoder, then each `Layer` in turn, and last `Finished` or `NeedsDownload`.
    EveryMap { run: JobId, kind: AttentionKind, may_download: bool },
    /// Generates a reply. Replies `Encoded`, with a `ChatUpdate`, at once and after each token, and last `Finished`.
    /// While an image goes through the vision encoder, it replies `BackboneProgress`.
    Chat { run: JobId, generate: GenerateOptions },
    /// Replies `Layer`, with each head's weights averaged over the queries from `start` up to `end`, as
    /// `[layers, heads, keys]`.
    QueryWeights { run: JobId, start: usize, end: usize },
    /// Generates token number `index`. Replies `TokenGenerated`, or `Finished` if the text has ended.
    GenerateToken { run: JobId, index: usize, sampling: Sampling },
    /// Replies `Layer`, with one layer's attention pattern.
    Layer { run: JobId, layer: usize, kind: Option<AttentionKind> },
    /// Replies `Activation`.
    Activation {
        run: JobId,
        /// As the caller gave it, so that the worker can list the right names.
        site: String,
        layer: usize,
        kind: Option<AttentionKind>,
    },
    /// Replies `Logits`.
    Logits { run: JobId, position: Option<usize> },
    /// Replies `Loss`.
    Loss {
        run: JobId,
        /// Also gives the losses with no ablation and no swap.
        compares: Option<bool>,
    },
    /// Replies `HeadVectors`, for the cell inspector.
    HeadVectors { run: JobId, kind: AttentionKind, layer: usize, head: usize },
    /// Replies `Detections`.
    Detect { run: JobId },
    /// Replies `Top`, with the likeliest predictions.
    Top {
        run: JobId,
        count: usize,
        position: Option<usize>,
        /// Also gives the probability that each would have with no ablation and no swap.
        compares: Option<bool>,
    },
    /// Replies `Layer`, with the norms of the values, `[heads, keys]`.
    ValueNorms { run: JobId, kind: AttentionKind, layer: usize },
    /// Ablates each head in turn, from number `first` on. Replies `Top` with the prediction of `id` as it is, and then
    /// again for each head.
    AblationSweep { run: JobId, id: usize, position: Option<usize>, first: usize },
    /// The likeliest predictions under the logit lens. Replies `Top`.
    Lens { run: JobId, layer: usize, position: Option<usize>, count: usize },
    /// Direct logit attribution. Replies `Attribution`.
    Attribution { run: JobId, token: usize, minus: Option<usize>, position: Option<usize> },
    /// Takes an `Analysis` on from the `AnalysisResult` in `resumed`. Replies `Encoded`, with the result so far, every
    /// little while and at the end.
    Analyse { model: JobId, analysis: Bytes, resumed: Bytes },
    /// Answers one of the model page's `TraceRequest`s. Replies `Encoded`, with a `Trace`.
    Trace { run: JobId, request: Bytes },
    /// Writes the run as a file. Replies `Saved`.
    Save { run: JobId, about: String, length: Option<usize> },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Reply {
    Computed {
        backend: BackendKind,
        output: WireTensor,
        #[serde(skip_serializing_if = "Option::is_none")]
        weights: Option<WireTensor>,
        #[serde(skip_serializing_if = "Option::is_none")]
        edges: Option<Vec<[u32; 2]>>,
    },
    Encoded {
        backend: BackendKind,
        result: Bytes,
    },
    Opened {
        info: ModelInfo,
        download_bytes: u64,
    },
    Progress(DownloadProgress),
    StorageFailed(StorageFault),
    Token(Token),
    Started {
        tokens: RunTokens,
        /// `None` from a model that does not generate.
        generated_text: Option<String>,
        /// The run's image at the size of a figure, and of a thumbnail.
        previews: Option<[WirePicture; 2]>,
    },
    BackboneProgress {
        done: usize,
        total: usize,
    },
    TokenGenerated {
        /// All that has been generated, since a new token can change the labels before it.
        continuation: Continuation,
        rows: Vec<(AttentionKind, WireTensor)>,
    },
    Detections(Vec<Detection>),
    Saved(Bytes),
    /// These three are read by `www/js/files.js`.
    #[serde(skip_deserializing)]
    Maps {
        maps: WireTensor,
        description: MapsDescription,
        reading: Reading,
    },
    #[serde(skip_deserializing)]
    Graph {
        graph: GivenGraph,
        weights: Option<WireTensor>,
        features: Option<WireTensor>,
        reading: Reading,
    },
    #[serde(skip_deserializing)]
    Image {
        size: [usize; 2],
        previews: [WirePicture; 2],
    },
    /// A file that was refused, with the guesses that led there, which the caller may overrule.
    #[serde(skip_deserializing)]
    Unread {
        code: crate::base::error::Code,
        text: String,
        reading: Reading,
    },
    Layer(WireTensor),
    Activation(WireTensor),
    Logits(WireTensor),
    Loss {
        mean: f32,
        tokens: TokenLosses,
        baseline: Option<TokenLosses>,
    },
    HeadVectors {
        q: WireTensor,
        k: WireTensor,
        v: WireTensor,
        bias: Option<WireTensor>,
        scale: f32,
    },
    Top(Vec<Prediction>),
    /// Read by `www/js/run.js`.
    #[serde(skip_deserializing)]
    Attribution {
        heads: WireTensor,
        mlps: WireTensor,
        rest: f32,
        total: f32,
    },
    NeedsDownload {
        bytes: u64,
    },
    Stored {
        /// `None` if the browser denies storage.
        models: Option<Vec<StoredModel>>,
        /// The browser has agreed not to remove them by itself.
        is_persistent: bool,
    },
    Finished {},
    /// From `www/js/client.js`: the worker or the GPU has gone, and the job with it.
    Lost {},
    /// `text` is the error in the job's language, for callers without the strings.
    Failed {
        error: Error,
        text: String,
    },
}

/// Tensors come as the caller gave them, so that the worker can say which one is wrong and how.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Operator {
    Attention {
        q: RawJsValue,
        k: RawJsValue,
        v: RawJsValue,
        mask: Option<RawJsValue>,
        bias: Option<RawJsValue>,
        scale: Option<f32>,
        weights: Option<bool>,
    },
    Convolve {
        image: RawJsValue,
        kernel: RawJsValue,
        bias: Option<RawJsValue>,
        alpha: Option<f64>,
        stride: Option<f64>,
        dilation: Option<f64>,
        padding: Option<f64>,
    },
    Graph {
        features: RawJsValue,
        edges: RawJsValue,
        weight: RawJsValue,
        att_source: RawJsValue,
        att_target: RawJsValue,
    },
    Linear {
        q: RawJsValue,
        k: RawJsValue,
        v: RawJsValue,
        form: Option<String>,
    },
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Bytes(#[serde(with = "preserve")] pub Uint8Array);

/// Two are equal only if they are the same array.
impl PartialEq for Bytes {
    fn eq(&self, other: &Self) -> bool {
        js_sys::Object::is(&self.0, &other.0)
    }
}

/// A value that crosses as JavaScript gave it, to be checked by whoever reads it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct RawJsValue(#[serde(with = "preserve")] pub JsValue);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum ModelSource {
    /// `builtin` or a hub id.
    Named(String),
    Folder(Vec<FolderFile>),
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct FolderFile {
    pub path: String,
    #[serde(with = "preserve")]
    pub file: web_sys::File,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RunInput {
    pub text: Option<String>,
    pub text_pair: Option<String>,
    pub messages: Option<Vec<ChatMessage>>,
    pub ablate: Option<Vec<[usize; 2]>>,
    pub edits: Option<Vec<WireEdit>>,
    pub swaps: Option<Vec<WireSwap>>,
    pub target: Option<String>,
    pub image: Option<RawJsValue>,
    pub image_size: Option<ImageSize>,
    pub alpha: Option<f64>,
    pub generate: Option<GenerateOptions>,
    pub wants_previews: Option<bool>,
}

/// The `Edit` of `attention-atlas.d.ts`.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct WireEdit {
    pub site: String,
    pub layer: usize,
    pub head: Option<usize>,
    pub position: Option<usize>,
    pub value: WireEditValue,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum WireEditValue {
    Zero,
    Mean,
    Run(JobId),
}

/// The `Swap` of `attention-atlas.d.ts`, with its rule's fields beside its own.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct WireSwap {
    pub layer: Option<usize>,
    pub head: Option<usize>,
    /// The rule's `type`, as the caller gave it, so that the worker can list the right names.
    pub rule: String,
    pub k: Option<usize>,
    pub size: Option<usize>,
    pub sinks: Option<usize>,
}

impl From<&Swap> for WireSwap {
    fn from(&Swap { layer, head, rule }: &Swap) -> Self {
        let named = |name: &str| Self { layer, head, rule: name.to_owned(), k: None, size: None, sinks: None };
        match rule {
            Rule::TopK { k } => Self { k: Some(k), ..named("top-k") },
            Rule::Window { size, sinks } => Self { size: Some(size), sinks: Some(sinks), ..named("window") },
            Rule::Uniform => named("uniform"),
            Rule::Linear => named("linear"),
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct GenerateOptions {
    /// The most tokens to generate.
    pub tokens: usize,
    pub sampling: Sampling,
}

#[derive(Serialize, Deserialize)]
pub struct WirePicture {
    pub width: usize,
    pub rgba: Bytes,
}

/// A tensor whose buffer is transferred between the threads, and not copied.
#[derive(Serialize, Deserialize)]
pub struct WireTensor {
    pub shape: Vec<usize>,
    #[serde(with = "preserve")]
    pub data: Float32Array,
}

impl From<Tensor> for WireTensor {
    fn from(tensor: Tensor) -> Self {
        Self { shape: tensor.shape().to_vec(), data: tensor.data().into() }
    }
}

impl From<WireTensor> for Tensor {
    fn from(wire: WireTensor) -> Self {
        Self::new(wire.shape, wire.data.to_vec())
    }
}

pub fn to_js(value: &impl Serialize) -> JsValue {
    serde_wasm_bindgen::to_value(value).expect("protocol types serialise")
}

/// What a JavaScript exception says.
pub fn describe(exception: &JsValue) -> String {
    match exception.dyn_ref::<js_sys::Error>() {
        Some(error) => error.message().into(),
        None => exception.as_string().unwrap_or_else(|| format!("{exception:?}")),
    }
}
