//! Puts a step's probes to the real models.

use yew::prelude::*;

use super::heard::{AllHeard, Heard};
use super::step::StepProps;
use crate::browser::{Bench, Outcome, Same, use_job};
use crate::desk::use_image;
use crate::error::Error;
use crate::experiments::probes::{Answer, Probe};
use crate::experiments::{decode, encode};
use crate::facts::Progress;
use crate::protocol::{Bytes, Job, JobId, Reply, Source, Unchecked};

/// Its id once all its weights are here, how far they have come, and any failure.
#[hook]
pub fn use_model(bench: &Bench, hub: Option<&str>, name: Option<&str>) -> (Option<JobId>, Progress, Option<Error>) {
    let open = name.map(|name| Job::Open {
        source: Source::Named(name.to_owned()),
        hub: hub.map(str::to_owned),
        revision: None,
        backend: Some(bench.backend),
        read_rows: false,
    });
    let opening = use_job(open, bench.attempt, |(is_open, progress): &mut (bool, Progress), reply| match reply {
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
    probes: &[Probe],
    models: &[String],
) -> (Outcome<Option<AllHeard>>, Option<Progress>) {
    let (hub, named) = (props.settings.get("hub"), |index: usize| models.get(index).map(String::as_str));
    let opened = [use_model(&props.bench, hub, named(0)), use_model(&props.bench, hub, named(1))];
    let name = probes[0].image.as_deref().filter(|_| !models.is_empty());
    let (image, image_error) =
        use_image(name, props.bench.attempt).map_or((None, None), |image| (image.clone().ok(), image.err()));
    let ids = probes.iter().map(|probe| opened[models.iter().position(|model| *model == probe.model)?].0);
    let ids = ids.collect::<Option<Vec<_>>>().filter(|_| name.is_some() == image.is_some());
    let job = use_memo((ids.clone(), probes.to_vec(), image), |(ids, probes, image)| {
        let (probes, image) = (Bytes(encode(probes)[..].into()), image.clone().map(|image| Unchecked(image.into())));
        Some(Job::Probe { models: ids.clone()?, probes, image })
    });
    let found = use_job((*job).clone(), 0, |found: &mut Option<(_, Same<Vec<Answer>>)>, reply| {
        if let Reply::Found { backend, finding } = reply {
            *found = Some((backend, Same::new(decode(&finding.0.to_vec()))));
        }
    });
    let (backend, answers) = found.value.unzip();
    use_effect_with((backend, props.bench.on_backend.clone()), |(backend, on_backend)| {
        backend.iter().for_each(|&backend| on_backend.emit(backend));
    });
    let heard = use_memo(answers, |answers| {
        Some(probes.iter().cloned().zip(answers.as_ref()?.to_vec()).map(Heard::new).collect())
    });

    let [(_, first, first_error), (_, second, second_error)] = opened;
    let progress = Progress { loaded: first.loaded + second.loaded, total: first.total + second.total };
    let error = first_error.or(second_error).or(image_error).or(found.error);
    (
        Outcome { id: found.id, value: (*heard).clone(), error },
        (ids.is_none() && progress.total > 0).then_some(progress),
    )
}
