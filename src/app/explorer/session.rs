//! The worker's side of an explorer: its model, the download, and the run of the current text.

use std::rc::Rc;

use yew::prelude::*;

use super::growth::{Growth, use_growth};
use super::run_view::{Beginning, RunView, object_queries};
use crate::base::error::{Error, Result};
use crate::base::tensor::Tensor;
use crate::data::model_info::{ModelInfo, Task};
use crate::data::prediction::Detection;
use crate::data::storage::{DownloadProgress, StorageFault};
use crate::error;
use crate::protocol::{
    FolderFile, GenerateOptions, Job, JobId, ModelSource, RawJsValue, Reply, RunInput, UNASKED_DOWNLOAD_BYTES,
    USUAL_TARGET_TOKENS,
};
use crate::state::{ExplorerState, FOLDER_PREFIX, Weighting};
use crate::ui::attention_panel::{AttentionMaps, AttentionPanel, ValueNorms};
use crate::ui::hooks::{PtrEq, Status, use_job, use_latest};
use crate::ui::open_files::use_image;

/// How far the run has come, while it is unfinished.
#[derive(Clone, PartialEq)]
pub struct Work {
    /// The steps that are done and all steps, while in a backbone.
    pub backbone: Option<[usize; 2]>,
    /// The same, of the attentions.
    pub layers: [usize; 2],
    pub is_stopped: bool,
    /// Stops it, or takes it up again.
    pub toggle: Callback<()>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Download {
    /// The model is opening, or its first map is on the way.
    Starting,
    /// This many bytes await the reader's agreement.
    Offered(u64),
    Running(DownloadProgress),
    Done,
}

#[derive(Clone)]
pub struct Session {
    pub info: Option<PtrEq<ModelInfo>>,
    /// The current run, or while that has nothing to show, the one before.
    pub shown: Option<RunView>,
    pub is_current: bool,
    pub download: Download,
    pub storage_fault: Option<StorageFault>,
    pub work: Option<Work>,
    pub growth: Growth,
    pub status: Status,
}

impl Session {
    /// The worker has the very run that is shown, and is not adding to it.
    pub fn is_settled(&self) -> bool {
        self.is_current && !self.growth.is_growing
    }

    /// Of the page's own work on a scene. Value norms that wait for the reader to agree to a download are not loading.
    pub fn drawing_status(&self, panel: Option<&AttentionPanel>) -> Status {
        let is_offered = matches!(self.download, Download::Offered(_));
        let awaits_reader = |panel: &&AttentionPanel| is_offered && panel.state.weights == Weighting::Norms;
        panel.filter(|panel| !awaits_reader(panel)).map_or(Status::Ready, AttentionPanel::status)
    }
}

#[derive(Clone, Default)]
struct Opening {
    opened: Option<(PtrEq<ModelInfo>, u64)>,
    progress: DownloadProgress,
    storage_fault: Option<StorageFault>,
}

#[derive(Clone, Default)]
struct Exploring {
    backbone: Option<[usize; 2]>,
    /// In the order of `ModelInfo::attentions`.
    layers: Vec<PtrEq<Tensor>>,
    awaited_bytes: Option<u64>,
}

fn source(model: &str, folder: Option<&[FolderFile]>) -> Result<ModelSource, Error> {
    match (model.strip_prefix(FOLDER_PREFIX), folder) {
        (None, _) => Ok(ModelSource::Named(model.to_owned())),
        (Some(_), Some(files)) => Ok(ModelSource::Folder(files.to_vec())),
        (Some(name), None) => Err(error!(Input, "error-folder-forgotten", name = name)),
    }
}

/// The parts of the state that this model reads. `None` while its image is on the way.
#[hook]
fn use_input(state: &ExplorerState, info: Option<&ModelInfo>, attempt: u32) -> Result<Option<RunInput>> {
    let image = use_image(info.filter(|info| info.reads_images).map(|_| state.image_or_sample()), attempt);
    let image = image.transpose()?;
    let ablate = Some(state.ablate.iter().map(|&head| head.into()).collect());
    Ok(info.and_then(|info| match info.reads_images {
        true => image.map(|image| RunInput {
            image: Some(RawJsValue(image.into())),
            image_size: Some(state.image_size),
            wants_previews: Some(true),
            ablate,
            ..RunInput::default()
        }),
        false => Some(RunInput {
            text: Some(state.text.clone()),
            text_pair: state.pair_for(info).map(str::to_owned),
            target: info.takes_target().then(|| state.target.clone()),
            ablate,
            // The page asks for each token itself.
            generate: Some(GenerateOptions::default()),
            ..RunInput::default()
        }),
    }))
}

/// A stopped run keeps the layers that it had. With them come the error, and the switch that stops it.
#[hook]
fn use_exploring(run: Option<JobId>, may_download: bool) -> (Exploring, Option<Error>, bool, Callback<()>) {
    let stopped = use_state(|| None);
    let kept = use_memo(run, |_| std::cell::RefCell::new(Vec::new()));
    let is_stopped = run.is_some() && *stopped == run;
    let job = run.filter(|_| !is_stopped).map(|run| Job::Explore { run, may_download });
    let mut exploring = use_job(job, 0, |run: &mut Exploring, reply| match reply {
        Reply::Working { done, total } => run.backbone = Some([done, total]),
        Reply::Layer(weights) => run.layers.push(PtrEq::new(weights.into())),
        Reply::NeedsDownload { bytes } => run.awaited_bytes = Some(bytes),
        _ => {}
    });
    let mut kept = kept.borrow_mut();
    let known = kept.len();
    kept.extend(exploring.value.layers.iter().skip(known).cloned());
    exploring.value.layers.clone_from(&kept);
    (exploring.value, exploring.error, is_stopped, Callback::from(move |()| stopped.set(run.filter(|_| !is_stopped))))
}

/// Names a detector's queries, and once they are known, their objects.
#[hook]
fn use_objects(run: Option<RunView>, is_downloaded: bool) -> (Option<RunView>, Option<Error>) {
    let asked = run.as_ref().filter(|run| is_downloaded && run.is_complete() && run.info.task == Some(Task::Objects));
    let found =
        use_job(asked.map(|run| Job::Detect { run: run.id }), 0, |found: &mut Option<PtrEq<Vec<Detection>>>, reply| {
            if let Reply::Detections(detections) = reply {
                *found = Some(PtrEq::new(detections));
            }
        });
    let count = run.as_ref().and_then(|run| run.info.decoder?.object_queries);
    let queries = use_memo((count, found.value.clone()), |(count, found)| {
        count.map(|count| PtrEq::new(object_queries(count, found.as_ref().map_or(&[], |found| found))))
    });
    let run = run.map(|mut run| {
        run.tokens[1] = (*queries).clone().unwrap_or(run.tokens[1].clone());
        RunView { detections: found.value, ..run }
    });
    (run, found.error)
}

#[hook]
pub fn use_session(state: &ExplorerState, folder: Option<&[FolderFile]>, attempt: u32) -> Session {
    let source = source(&state.model, folder);
    let open = source.clone().ok().map(|source| Job::Open {
        source,
        hub: state.hub.clone(),
        revision: state.revision.clone(),
        backend: Some(state.backend),
        read_rows: state.read_rows,
    });
    let opening = use_job(open, attempt, |opening: &mut Opening, reply| match reply {
        Reply::Opened { info, download_bytes } => opening.opened = Some((Rc::new(info).into(), download_bytes)),
        Reply::Progress(progress) => opening.progress = progress,
        Reply::NotKept(fault) => opening.storage_fault = Some(fault),
        _ => {}
    });
    let (info, download_bytes) = opening.value.opened.unzip();
    let model = opening.id.filter(|_| info.is_some());
    let may_download = state.autoload || download_bytes.is_some_and(|bytes| bytes <= UNASKED_DOWNLOAD_BYTES);

    // A job of its own, so that typing does not interrupt it.
    let download = model.filter(|_| may_download).map(|model| Job::Download { model });
    let downloading = use_job(download, 0, |finished: &mut bool, _| *finished = true);

    let input = use_input(state, info.as_deref(), attempt);
    let job = model.zip(input.clone().ok().flatten()).map(|(model, input)| Job::Run { model, input });
    let starting = use_job(job, 0, |beginning: &mut Option<Beginning>, reply| {
        if let Reply::Started { outline, previews, .. } = reply {
            *beginning = Some(Beginning::new(outline, previews));
        }
    });
    let run = starting.id.filter(|_| starting.value.is_some());
    let (Exploring { backbone, layers: arrived, awaited_bytes }, run_error, is_stopped, toggle) =
        use_exploring(run, may_download);
    let download = match awaited_bytes {
        _ if downloading.value || awaited_bytes == Some(0) => Download::Done,
        Some(bytes) => Download::Offered(bytes),
        None if downloading.id.is_some() => Download::Running(opening.value.progress),
        None => Download::Starting,
    };
    let current = (|| {
        let Beginning { tokens, backdrop } = starting.value?;
        let info = info.clone()?;
        let mut layers: [Vec<_>; 3] = Default::default();
        info.attentions().zip(arrived).for_each(|((kind, _), layer)| layers[kind as usize].push(layer));
        Some(RunView { id: run?, model: model?, info, tokens, backdrop, layers, detections: None, revision: 0 })
    })();
    let (current, detection_error) = use_objects(current, download == Download::Done);
    let needs_target = info.as_ref().is_some_and(|info| info.translates()) && state.target.trim().is_empty();
    let wanted = state.generate.unwrap_or(if needs_target { USUAL_TARGET_TOKENS } else { 0 });
    let (current, growth) = use_growth(current, wanted, state.sampling, download == Download::Done);

    let error =
        [source.err(), opening.error, input.err(), starting.error, run_error, downloading.error, detection_error];
    let error = error.into_iter().flatten().next().or(growth.error.clone());
    let work =
        current.as_ref().filter(|run| error.is_none() && !run.is_complete() && awaited_bytes.is_none()).map(|run| {
            Work {
                backbone: backbone.filter(|_| run.arrived() == 0),
                layers: [run.arrived(), run.info.attentions().count()],
                is_stopped,
                toggle,
            }
        });
    let is_drawn = current.as_ref().is_some_and(|run| run.has(state.kind, state.layer));
    let expects_more = current.as_ref().is_some_and(|run| {
        let expects_tokens = run.info.generates && growth.count < wanted && !growth.has_ended;
        expects_tokens || (run.info.task == Some(Task::Objects) && run.detections.is_none())
    });
    let awaits_reader = is_stopped || matches!(download, Download::Offered(_));
    let status = match error {
        Some(error) => Status::Failed(error),
        None if (is_drawn && !expects_more) || awaits_reader => Status::Ready,
        None => Status::Loading,
    };
    // While the reader types, the old figure stays until the new one is ready. A download or a photo may take too long for that.
    let is_slow = awaits_reader || matches!(download, Download::Running(_));
    let (shown, is_stale) = use_latest(current.filter(|run| is_drawn || is_slow || run.backdrop.is_some()));
    let storage_fault = opening.value.storage_fault;
    Session { info, shown, is_current: !is_stale, download, storage_fault, work, growth, status }
}

/// The maps to show, with their values' norms if the state asks for those.
#[hook]
pub fn use_attentions(state: &ExplorerState, session: &Session) -> (Option<AttentionMaps>, Status) {
    let maps = session.shown.as_ref().map(|run| run.attentions(state));
    let wanted = state.weights == Weighting::Norms && session.is_settled() && session.download == Download::Done;
    let run = session.shown.as_ref().zip(maps.as_ref()).filter(|(run, _)| wanted && run.has(state.kind, state.layer));
    let job =
        run.map(|(run, maps)| Job::Norms { run: run.id, kind: maps.kind, layer: state.layer.min(maps.counts[0] - 1) });
    let found = use_job(job, run.map_or(0, |(run, _)| run.revision), |norms: &mut Option<PtrEq<Tensor>>, reply| {
        if let Reply::Layer(found) = reply {
            *norms = Some(PtrEq::new(found.into()));
        }
    });
    let norms = found.value.map_or(ValueNorms::Awaited, ValueNorms::Known);
    (maps.map(|maps| AttentionMaps { norms, ..maps }), found.error.map_or(Status::Ready, Status::Failed))
}
