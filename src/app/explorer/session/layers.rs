//! Receives a run's attention layers from the worker, one after another.

use std::cell::RefCell;

use yew::prelude::*;

use super::StepCount;
use crate::base::error::Error;
use crate::base::tensor::Tensor;
use crate::data::model_info::AttentionKind;
use crate::protocol::{Job, JobId, Reply};
use crate::ui::hooks::{JobState, PtrEq, use_job};

/// What `Job::EveryMap` has replied so far.
#[derive(Clone, Default)]
pub struct LayerReplies {
    pub backbone: Option<StepCount>,
    /// Each is `[heads, queries, keys]`, in the order of `ModelInfo::attentions_with`.
    pub layers: Vec<PtrEq<Tensor>>,
    /// How many bytes the whole model still needs, if the job went as far as it could without downloading them.
    pub missing_bytes: Option<u64>,
}

impl LayerReplies {
    fn apply(&mut self, reply: Reply) {
        match reply {
            Reply::BackboneProgress { done, total } => self.backbone = Some(StepCount { done, total }),
            Reply::Layer(weights) => self.layers.push(PtrEq::new(weights.into())),
            Reply::NeedsDownload { bytes } => self.missing_bytes = Some(bytes),
            _ => {}
        }
    }
}

/// The layers of a run as far as they have arrived, with a switch to stop them.
pub struct LayerStream {
    pub replies: LayerReplies,
    pub error: Option<Error>,
    pub is_stopped: bool,
    /// Stops the run, or resumes it.
    pub toggle: Callback<()>,
}

/// Receives the layers that go with those of this kind.
#[hook]
pub fn use_layers(run: Option<JobId>, kind: AttentionKind, may_download: bool) -> LayerStream {
    let stopped_run = use_state(|| None);
    // A job's replies go when it is stopped or restarted, so the layers are also kept here for as long as the run.
    let kept_layers = use_memo((run, kind), |_| RefCell::new(Vec::new()));
    let is_stopped = run.is_some() && *stopped_run == run;
    let active_run = if is_stopped { None } else { run };
    let job = active_run.map(|run| Job::EveryMap { run, kind, may_download });
    let JobState { value: mut replies, error, .. } = use_job(job, 0, LayerReplies::apply);

    let mut kept_layers = kept_layers.borrow_mut();
    let kept_count = kept_layers.len();
    kept_layers.extend(replies.layers.iter().skip(kept_count).cloned());
    replies.layers.clone_from(&kept_layers);

    // Where the run is already stopped, `active_run` is `None`, and setting that resumes it.
    let toggle = Callback::from(move |()| stopped_run.set(active_run));
    LayerStream { replies, error, is_stopped, toggle }
}
