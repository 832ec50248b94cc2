//! Runs an experiment in the worker, and exposes its result as a value that a component renders from.

use std::cell::RefCell;
use std::ops::Deref;
use std::rc::Rc;

use yew::prelude::*;

use super::Status;
use super::jobs::RunningJob;
use crate::base::error::{Error, Result};
use crate::data::backend::{BackendChoice, BackendKind};
use crate::experiments::{Experiment, decode, encode};
use crate::protocol::{Bytes, Job, Reply};

/// How a figure wants the worker to run its experiments.
#[derive(Clone, PartialEq)]
pub struct WorkerContext {
    pub backend: BackendChoice,
    /// Changing this number runs the experiment again, which is how the reader retries after a failure.
    pub attempt: u32,
    /// Receives the backend on which the work really ran.
    pub on_backend: Callback<BackendKind>,
}

/// What identifies one run of an experiment, apart from its setup.
#[derive(Clone, Copy, PartialEq)]
struct RunKey {
    backend: BackendChoice,
    attempt: u32,
}

/// An experiment's output, to which it dereferences, together with the setup that produced it.
///
/// A figure draws from this alone, so it never mixes the output for old inputs with new inputs.
pub struct ExperimentResult<E: Experiment, Note = ()> {
    pub setup: E,
    /// Anything else that the figure needs and the worker does not, such as labels.
    pub note: Note,
    output: E::Output,
    run_key: RunKey,
}

impl<E: Experiment, Note> Deref for ExperimentResult<E, Note> {
    type Target = E::Output;

    fn deref(&self) -> &E::Output {
        &self.output
    }
}

/// What `use_experiment` returns.
pub struct ExperimentState<E: Experiment, Note = ()> {
    /// The last result that arrived. It stays while the next one is computed, and also if that fails.
    pub latest: Option<Rc<ExperimentResult<E, Note>>>,
    pub status: Status,
}

/// The last run that failed. It is remembered so that every render does not start it again.
struct FailedRun<E> {
    setup: E,
    run_key: RunKey,
    error: Error,
}

/// The state that the hook shares with its job's listener.
struct Runner<E: Experiment, Note> {
    latest: Option<Rc<ExperimentResult<E, Note>>>,
    failed: Option<FailedRun<E>>,
    running: Option<RunningJob>,
}

/// Runs the experiment that `setup` describes, and runs it again whenever `setup` changes.
#[hook]
pub fn use_experiment<E: Experiment>(worker: &WorkerContext, setup: E) -> ExperimentState<E> {
    use_experiment_with_note(worker, Ok(Some((setup, ()))))
}

/// Like `use_experiment`, but a note is kept with the result, and the setup may be unavailable: `Ok(None)` gives the
/// status `Loading`, and an error gives `Failed`.
///
/// A running job is left to finish before the newest setup starts. Cancelling it would leave the figure unchanged for
/// as long as a slider keeps moving.
#[hook]
pub fn use_experiment_with_note<E: Experiment, Note: Clone + PartialEq + 'static>(
    worker: &WorkerContext,
    request: Result<Option<(E, Note)>>,
) -> ExperimentState<E, Note> {
    let redraw = use_force_update();
    let shared = use_memo((), |()| RefCell::new(Runner::<E, Note> { latest: None, failed: None, running: None }));
    let mut runner = shared.borrow_mut();
    let run_key = RunKey { backend: worker.backend, attempt: worker.attempt };
    let latest = runner.latest.clone();
    let (setup, note) = match request {
        Ok(Some(request)) => request,
        Ok(None) => return ExperimentState { latest, status: Status::Loading },
        Err(error) => return ExperimentState { latest, status: Status::Failed(error) },
    };
    let is_current =
        |result: &ExperimentResult<E, Note>| result.setup == setup && result.note == note && result.run_key == run_key;
    if latest.as_ref().is_some_and(|result| is_current(result) && setup.is_finished(result)) {
        return ExperimentState { latest, status: Status::Ready };
    }
    if let Some(failed) = &runner.failed
        && failed.setup == setup
        && failed.run_key == run_key
    {
        return ExperimentState { latest, status: Status::Failed(failed.error.clone()) };
    }

    if runner.running.is_none() {
        let encoded_setup = Bytes(encode(&setup)[..].into());
        let job = Job::Experiment { name: E::NAME.into(), setup: encoded_setup, backend: run_key.backend };
        let weak_runner = Rc::downgrade(&shared);
        let on_backend = worker.on_backend.clone();
        runner.running = Some(RunningJob::start(&job, move |reply| {
            let Some(shared) = weak_runner.upgrade() else { return };
            let mut runner = shared.borrow_mut();
            let setup = setup.clone();
            let note = note.clone();
            match reply {
                Reply::Encoded { backend, result } => {
                    let output = decode(&result.0.to_vec());
                    runner.latest = Some(Rc::new(ExperimentResult { setup, note, output, run_key }));
                    on_backend.emit(backend);
                }
                Reply::Failed { error, .. } => runner.failed = Some(FailedRun { setup, run_key, error }),
                // The worker has stopped. The redraw below starts the job again.
                Reply::Lost {} => {}
                _ => return,
            }
            runner.running = None;
            redraw.force_update();
        }));
    }
    ExperimentState { latest, status: Status::Loading }
}
