//! Puts a step's probes to the real models.

use yew::prelude::*;

use super::model_result::{ModelResult, ModelResults};
use super::step::StepProps;
use crate::base::error::Error;
use crate::data::storage::DownloadProgress;
use crate::experiments::model_query::{ModelOutputs, ModelQuery};
use crate::experiments::{decode, encode};
use crate::protocol::{Bytes, Job, JobId, ModelSource, RawJsValue, Reply};
use crate::ui::hooks::{JobState, PtrEq, WorkerContext, use_job};
use crate::ui::open_files::use_image;

/// Its id once all its weights are here, how far they have come, and any failure.
#[hook]
pub fn use_model(
    worker: &WorkerContext,
    hub: Option<&str>,
    name: Option<&str>,
) -> (Option<JobId>, DownloadProgress, Option<Error>) {
    let open = name.map(|name| Job::Open {
        source: ModelSource::Named(name.to_owned()),
        hub: hub.map(str::to_owned),
        revision: None,
        backend: Some(worker.backend),
        read_rows: false,
    });
    let opening =
        use_job(open, worker.attempt, |(is_open, progress): &mut (bool, DownloadProgress), reply| match reply {
            Reply::Progress(now) => *progress = now,
            _ => *is_open = true,
        });
    let model = opening.id.filter(|_| opening.value.0);
    let download = use_job(model.map(|model| Job::Download { model }), 0, |is_here: &mut bool, _| *is_here = true);
    (model.filter(|_| download.value), opening.value.1, opening.error.or(download.error))
}

/// `models` has at most two, and is empty until the reader agrees.
#[hook]
pub fn use_live(
    props: &StepProps,
    probes: &[ModelQuery],
    models: &[String],
) -> (JobState<Option<ModelResults>>, Option<DownloadProgress>) {
    let hub = props.settings.get("hub");
    let named = |index: usize| models.get(index).map(String::as_str);
    let opened = [use_model(&props.worker, hub, named(0)), use_model(&props.worker, hub, named(1))];
    let name = probes[0].image.as_deref().filter(|_| !models.is_empty());
    let (image, image_error) =
        use_image(name, props.worker.attempt).map_or((None, None), |image| (image.clone().ok(), image.err()));
    let ids = probes.iter().map(|probe| opened[models.iter().position(|model| *model == probe.model)?].0);
    let ids = ids.collect::<Option<Vec<_>>>().filter(|_| name.is_some() == image.is_some());
    let job = use_memo((ids.clone(), probes.to_vec(), image), |(ids, probes, image)| {
        let probes = Bytes(encode(probes)[..].into());
        let image = image.clone().map(|image| RawJsValue(image.into()));
        Some(Job::Probe { models: ids.clone()?, probes, image })
    });
    let found = use_job((*job).clone(), 0, |found: &mut Option<(_, PtrEq<Vec<ModelOutputs>>)>, reply| {
        if let Reply::Found { backend, result } = reply {
            *found = Some((backend, PtrEq::new(decode(&result.0.to_vec()))));
        }
    });
    let (backend, answers) = found.value.unzip();
    use_effect_with((backend, props.worker.on_backend.clone()), |(backend, on_backend)| {
        backend.iter().for_each(|&backend| on_backend.emit(backend));
    });
    let heard = use_memo(answers, |answers| {
        Some(probes.iter().cloned().zip(answers.as_ref()?.to_vec()).map(ModelResult::new).collect())
    });

    let [(_, first, first_error), (_, second, second_error)] = opened;
    let progress = DownloadProgress { loaded: first.loaded + second.loaded, total: first.total + second.total };
    let error = first_error.or(second_error).or(image_error).or(found.error);
    (
        JobState { id: found.id, value: (*heard).clone(), error },
        (ids.is_none() && progress.total > 0).then_some(progress),
    )
}
