//! Opens trained models in the worker, and runs a step's queries on them.

use yew::prelude::*;

use super::model_result::{ModelResult, ModelResults};
use crate::base::error::Error;
use crate::data::backend::BackendKind;
use crate::data::storage::DownloadProgress;
use crate::experiments::model_query::{ModelOutputs, ModelQuery};
use crate::experiments::{decode, encode};
use crate::protocol::{Bytes, Job, JobId, ModelSource, RawJsValue, Reply};
use crate::ui::hooks::{PtrEq, WorkerContext, use_job};
use crate::ui::open_files::use_image;

/// A model that the worker is opening and downloading.
pub struct ModelDownload {
    /// The model's id in the worker, once all its weights have arrived.
    id: Option<JobId>,
    progress: DownloadProgress,
    error: Option<Error>,
}

/// What the replies to a `Job::Open` have said so far.
#[derive(Clone, Default)]
struct OpenReplies {
    is_open: bool,
    progress: DownloadProgress,
}

/// Opens the model called `name`, if there is one, and downloads all its weights.
#[hook]
pub fn use_model(worker: &WorkerContext, hub: Option<&str>, name: Option<&str>) -> ModelDownload {
    let open_job = name.map(|name| Job::Open {
        source: ModelSource::Named(name.to_owned()),
        hub: hub.map(str::to_owned),
        revision: None,
        backend: Some(worker.backend),
        read_rows: false,
    });
    let open = use_job(open_job, worker.attempt, |replies: &mut OpenReplies, reply| match reply {
        Reply::Progress(progress) => replies.progress = progress,
        _ => replies.is_open = true,
    });
    let model = if open.value.is_open { open.id } else { None };
    let download = use_job(model.map(|model| Job::Download { model }), 0, |is_done: &mut bool, _| *is_done = true);
    ModelDownload {
        id: if download.value { model } else { None },
        progress: open.value.progress,
        error: open.error.or(download.error),
    }
}

/// The state of queries that run on this device.
pub struct LiveQueries {
    /// A result for each query. Long work gives what it has so far.
    pub results: Option<ModelResults>,
    pub is_finished: bool,
    /// The models' combined progress, while they download.
    pub download: Option<DownloadProgress>,
    pub error: Option<Error>,
}

/// What the replies to a `Job::QueryModels` have said so far.
#[derive(Clone, Default)]
struct QueryReplies {
    backend: Option<BackendKind>,
    outputs: Option<PtrEq<Vec<ModelOutputs>>>,
    is_finished: bool,
}

/// Runs `queries` on `models`, of which there are at most two. While `models` is empty, nothing is fetched or run.
#[hook]
pub fn use_live_queries(
    worker: &WorkerContext,
    hub: Option<&str>,
    queries: &[ModelQuery],
    models: &[String],
) -> LiveQueries {
    // Hooks cannot be called in a loop, so there are always two of these.
    let first = use_model(worker, hub, models.first().map(String::as_str));
    let second = use_model(worker, hub, models.get(1).map(String::as_str));

    let image_names: Vec<&str> = if models.is_empty() { Vec::new() } else { queries[0].images().collect() };
    let first_image = use_image(image_names.first().copied(), worker.attempt);
    let second_image = use_image(image_names.get(1).copied(), worker.attempt);
    let loaded_images: Result<Vec<_>, _> = first_image.into_iter().chain(second_image).collect();
    let image_error = loaded_images.clone().err();
    let images = loaded_images.unwrap_or_default();

    // The job needs a model id for each query, so this is `None` until every model and image has arrived.
    let model_id = |query: &ModelQuery| [first.id, second.id][models.iter().position(|model| *model == query.model)?];
    let has_images = images.len() == image_names.len();
    let model_ids: Option<Vec<_>> = if has_images { queries.iter().map(model_id).collect() } else { None };
    let job = use_memo((model_ids.clone(), queries.to_vec(), images), |(model_ids, queries, images)| {
        Some(Job::QueryModels {
            models: model_ids.clone()?,
            queries: Bytes(encode(queries)[..].into()),
            images: images.iter().map(|image| RawJsValue(image.into())).collect(),
        })
    });
    let run = use_job((*job).clone(), 0, |replies: &mut QueryReplies, reply| match reply {
        Reply::Encoded { backend, result: Bytes(bytes) } => {
            replies.backend = Some(backend);
            replies.outputs = Some(PtrEq::new(decode(&bytes.to_vec())));
        }
        _ => replies.is_finished = true,
    });
    let QueryReplies { backend, outputs, is_finished } = run.value;
    use_effect_with((backend, worker.on_backend.clone()), |(backend, on_backend)| {
        if let Some(backend) = backend {
            on_backend.emit(*backend);
        }
    });
    let results = use_memo(outputs, |outputs| {
        Some(queries.iter().cloned().zip(outputs.as_ref()?.to_vec()).map(ModelResult::new).collect())
    });

    let progress = DownloadProgress {
        loaded: first.progress.loaded + second.progress.loaded,
        total: first.progress.total + second.progress.total,
    };
    let is_downloading = model_ids.is_none() && progress.total > 0;
    LiveQueries {
        results: (*results).clone(),
        is_finished,
        download: is_downloading.then_some(progress),
        error: first.error.or(second.error).or(image_error).or(run.error),
    }
}
