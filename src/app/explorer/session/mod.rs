//! An explorer's chain of jobs in the worker: open the model, download it, start a run, and receive its layers.

mod detections;
mod download;
pub mod input;
mod layers;
pub mod model;

use yew::prelude::*;

use self::detections::use_detections;
pub use self::download::DownloadState;
use self::input::use_run_input;
use self::layers::{LayerStream, use_layers};
use self::model::{ModelStatus, use_model_status};
use super::generation::{Generation, use_generation};
use super::run_view::{RunView, StartedRun};
use crate::data::model_info::{AttentionKind, ModelInfo, Task};
use crate::data::storage::StorageFault;
use crate::protocol::{DEFAULT_TARGET_TOKENS, FolderFile, Job, Reply};
use crate::state::{ExplorerState, Weighting};
use crate::ui::attention_panel::AttentionPanel;
use crate::ui::hooks::{PtrEq, Status, use_job, use_latest};

/// How many of some steps are done.
#[derive(Clone, Copy, PartialEq)]
pub struct StepCount {
    pub done: usize,
    pub total: usize,
}

/// How far an unfinished run has come.
#[derive(Clone, PartialEq)]
pub struct RunProgress {
    /// The steps of an image backbone or a vision encoder, for as long as the run is inside one.
    pub backbone: Option<StepCount>,
    /// The attention layers.
    pub layers: StepCount,
    pub is_stopped: bool,
    /// Stops the run, or resumes it.
    pub toggle: Callback<()>,
}

/// All that the page knows of one model and its run on the current input.
#[derive(Clone)]
pub struct Session {
    /// `None` until the model has opened.
    pub info: Option<PtrEq<ModelInfo>>,
    /// The current run, or while that has nothing to show, the one before.
    pub shown_run: Option<RunView>,
    /// The current run of a model that has no attention, and so no maps for `shown_run` to hold.
    pub run_without_attention: Option<RunView>,
    /// Whether `shown_run` is the run of the current input.
    pub is_current: bool,
    pub download: DownloadState,
    pub storage_fault: Option<StorageFault>,
    /// `None` once the run is complete, has failed, or waits for the reader to agree to a download.
    pub progress: Option<RunProgress>,
    pub generation: Generation,
    pub status: Status,
}

impl Session {
    /// Whether the model has opened, and has no attention layers.
    pub fn lacks_attention(&self) -> bool {
        self.info.as_ref().is_some_and(|info| !info.has_attention())
    }

    /// Whether the worker holds exactly the run that is shown, and is not generating more tokens for it.
    pub fn is_settled(&self) -> bool {
        self.is_current && !self.generation.is_running
    }

    pub fn is_downloaded(&self) -> bool {
        self.download == DownloadState::Done
    }

    /// Whether the reader has stopped the run before its last layer.
    pub fn is_stopped(&self) -> bool {
        self.progress.as_ref().is_some_and(|progress| progress.is_stopped)
    }

    /// The status of the page's own work on the panel's figure.
    pub fn drawing_status(&self, panel: Option<&AttentionPanel>) -> Status {
        let Some(panel) = panel else { return Status::Ready };
        // Value norms that wait for the reader to agree to a download are not loading.
        let awaits_reader =
            matches!(self.download, DownloadState::Offered(_)) && panel.state.weighting == Weighting::Norms;
        if awaits_reader { Status::Ready } else { panel.status() }
    }
}

/// Runs the state's model on the state's input. `folder` holds the files of a model from the reader's device, and a
/// new `attempt` tries again after a failure.
#[hook]
pub fn use_session(state: &ExplorerState, folder: Option<&[FolderFile]>, attempt: u32) -> Session {
    let model = use_model_status(Some(state), folder, attempt);
    let ModelStatus { id: model_id, info, may_download, storage_fault, open_error, download_error, .. } = model;

    // Start a run, which prepares the input. Its layers are asked for below.
    let input = use_run_input(state, info.as_deref(), attempt);
    let job = model_id.zip(input.clone().ok().flatten()).map(|(model, input)| Job::Run { model, input });
    // The page holds the maps of only one of a vision-language model's stacks, so the other needs a new run.
    let shows_vision = state.kind == AttentionKind::Vision && info.as_ref().is_some_and(|info| info.vision.is_some());
    let run_job = use_job(job, shows_vision.into(), |started_run: &mut Option<StartedRun>, reply| {
        if let Reply::Started { tokens, previews, .. } = reply {
            *started_run = Some(StartedRun::new(tokens, previews));
        }
    });
    let run_id = if run_job.value.is_some() { run_job.id } else { None };

    // Receive its layers, and then whatever needs the whole model.
    let held_kind = if shows_vision { AttentionKind::Vision } else { AttentionKind::SelfAttention };
    let LayerStream { replies, error: layers_error, is_stopped, toggle } = use_layers(run_id, held_kind, may_download);
    let download = match replies.missing_bytes {
        _ if model.is_downloaded => DownloadState::Done,
        Some(0) => DownloadState::Done,
        Some(bytes) => DownloadState::Offered(bytes),
        None if may_download && model_id.is_some() => DownloadState::Running(model.download_progress),
        None => DownloadState::Starting,
    };
    let is_downloaded = download == DownloadState::Done;
    let run = match (run_id, model_id, &info, run_job.value) {
        (Some(id), Some(model_id), Some(info), Some(started)) => {
            Some(RunView::new(id, model_id, info.clone(), started, held_kind, replies.layers))
        }
        _ => None,
    };
    let (run, detection_error) = use_detections(run, is_downloaded);
    let needs_target = info.as_ref().is_some_and(|info| info.translates()) && state.target.trim().is_empty();
    let wanted_tokens = state.max_new_tokens.unwrap_or(if needs_target { DEFAULT_TARGET_TOKENS } else { 0 });
    let (run, generation) = use_generation(run, wanted_tokens, state.sampling, is_downloaded);

    let errors = [open_error, input.err(), run_job.error, layers_error, download_error, detection_error];
    let error = errors.into_iter().flatten().next().or(generation.error.clone());
    let unfinished_run =
        run.as_ref().filter(|run| !run.is_complete() && error.is_none() && replies.missing_bytes.is_none());
    let progress = unfinished_run.map(|run| RunProgress {
        backbone: if run.arrived_layer_count() == 0 { replies.backbone } else { None },
        layers: StepCount { done: run.arrived_layer_count(), total: run.layer_count() },
        is_stopped,
        toggle,
    });

    let has_chosen_layer = run.as_ref().is_some_and(|run| run.has_layer(state.kind, state.layer));
    let expects_more = run.as_ref().is_some_and(|run| {
        let expects_tokens = run.info.generates && generation.token_count < wanted_tokens && !generation.has_ended;
        let expects_objects = run.info.task == Some(Task::ObjectDetection) && run.detections.is_none();
        expects_tokens || expects_objects
    });
    let awaits_reader = is_stopped || matches!(download, DownloadState::Offered(_));
    let lacks_attention = info.as_ref().is_some_and(|info| !info.has_attention());
    let status = match error {
        Some(error) => Status::Failed(error),
        None if lacks_attention && run.is_some() && is_downloaded => Status::Ready,
        None if (has_chosen_layer && !expects_more) || awaits_reader => Status::Ready,
        None => Status::Loading,
    };

    // While the reader types, the old figure stays until the new one is ready. A download or a photo may take too long
    // for that, so such a run is shown at once.
    let is_slow = awaits_reader || matches!(download, DownloadState::Running(_));
    let run_without_attention = run.clone().filter(|_| lacks_attention);
    let run = run.filter(|_| !lacks_attention);
    let (shown_run, is_stale) =
        use_latest(run.filter(|run| has_chosen_layer || is_slow || run.patched_photo.is_some()));
    let shown_run = shown_run.filter(|_| !lacks_attention);
    let is_current = !is_stale || run_without_attention.is_some();
    Session {
        info,
        shown_run,
        run_without_attention,
        is_current,
        download,
        storage_fault,
        progress,
        generation,
        status,
    }
}
