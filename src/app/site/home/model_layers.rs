//! Gets a model's first attention layers on a text, without ever starting a large download.

use yew::prelude::*;

use super::word_head::WordHead;
use crate::base::error::Error;
use crate::base::tensor::Tensor;
use crate::data::head_id::HeadId;
use crate::data::model_info::{AttentionKind, ModelInfo};
use crate::data::token::Token;
use crate::protocol::{Job, ModelSource, Reply, RunInput};
use crate::state::BUILTIN;
use crate::ui::hooks::{PtrEq, use_job};

/// A model's first layers on one text.
#[derive(Clone, PartialEq)]
pub struct ModelLayers {
    pub model: &'static str,
    pub info: PtrEq<ModelInfo>,
    tokens: PtrEq<Vec<Token>>,
    /// Each is `[heads, tokens, tokens]`.
    layers: Vec<PtrEq<Tensor>>,
}

impl ModelLayers {
    pub fn head(&self, id: HeadId) -> WordHead {
        let mask = self.info.layer(AttentionKind::SelfAttention, id.layer).mask;
        WordHead::new(self.model, id, &self.tokens, &self.layers[id.layer], mask)
    }
}

#[derive(Clone)]
pub enum LayersState {
    Waiting,
    Ready(ModelLayers),
    /// The layers would take more than may be downloaded without asking.
    NeedsDownload,
    Failed(Error),
}

/// What one of the three jobs has replied so far.
#[derive(Clone, Default)]
struct Replies {
    info: Option<PtrEq<ModelInfo>>,
    tokens: Option<PtrEq<Vec<Token>>>,
    layers: Vec<PtrEq<Tensor>>,
    needs_download: bool,
}

impl Replies {
    fn apply(&mut self, reply: Reply) {
        match reply {
            Reply::Opened { info, .. } => self.info = Some(PtrEq::new(info)),
            Reply::Started { tokens, .. } => self.tokens = Some(PtrEq::new(tokens.tokens)),
            Reply::Layer(weights) => self.layers.push(PtrEq::new(weights.into())),
            Reply::NeedsDownload { .. } => self.needs_download = true,
            _ => {}
        }
    }
}

/// Runs `model` on `text` as far as `count` layers. Without a model, nothing is started, and not even the worker.
#[hook]
pub fn use_model_layers(model: Option<&'static str>, text: &str, count: usize, attempt: u32) -> LayersState {
    let job = model.map(|model| Job::Open {
        source: ModelSource::Named(model.to_owned()),
        hub: None,
        revision: None,
        backend: None,
        read_rows: true,
    });
    let open = use_job(job, attempt, Replies::apply);
    let input = RunInput { text: Some(text.to_owned()), ..RunInput::default() };
    let job = open.id.filter(|_| open.value.info.is_some()).map(|model| Job::Run { model, input });
    let run = use_job(job, 0, Replies::apply);
    let may_download = model == Some(BUILTIN);
    let job = run.id.filter(|_| run.value.tokens.is_some()).map(|run| Job::EveryMap {
        run,
        kind: AttentionKind::SelfAttention,
        may_download,
    });
    let maps = use_job(job, 0, Replies::apply);

    match (model, open.value.info, run.value.tokens, maps.value.layers.get(..count)) {
        (Some(model), Some(info), Some(tokens), Some(layers)) => {
            LayersState::Ready(ModelLayers { model, info, tokens, layers: layers.to_vec() })
        }
        _ if maps.value.needs_download => LayersState::NeedsDownload,
        _ => open.error.or(run.error).or(maps.error).map_or(LayersState::Waiting, LayersState::Failed),
    }
}
