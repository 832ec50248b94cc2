//! An experiment in the worker, as a value that a component renders from.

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

/// A figure's link to the worker.
#[derive(Clone, PartialEq)]
pub struct WorkerContext {
    pub backend: BackendChoice,
    /// A new one tries again after a failure.
    pub attempt: u32,
    /// Hears where the work really ran.
    pub on_backend: Callback<BackendKind>,
}

/// A finding with the set-up that gave it. A figure draws from this alone, so its parts always fit each other.
pub struct ExperimentResult<E: Experiment, Note = ()> {
    pub setup: E,
    /// What else the figure needs, such as labels.
    pub note: Note,
    result: E::Output,
    worker: (BackendChoice, u32),
}

impl<E: Experiment, Note> Deref for ExperimentResult<E, Note> {
    type Target = E::Output;

    fn deref(&self) -> &E::Output {
        &self.result
    }
}

pub struct ExperimentState<E: Experiment, Note = ()> {
    /// It stays while the next is computed, or if that fails.
    pub latest: Option<Rc<ExperimentResult<E, Note>>>,
    pub status: Status,
}

struct Runner<E: Experiment, Note> {
    latest: Option<Rc<ExperimentResult<E, Note>>>,
    failed: Option<(E, (BackendChoice, u32), Error)>,
    running: Option<RunningJob>,
}

#[hook]
pub fn use_experiment<E: Experiment>(worker: &WorkerContext, setup: E) -> ExperimentState<E> {
    use_noted_experiment(worker, Ok(Some((setup, ()))))
}

/// `None` waits, and an error is passed on. A job is left to finish before the newest set-up starts, since
/// cancelling each one would show nothing for as long as a slider moves.
#[hook]
pub fn use_noted_experiment<E: Experiment, Note: Clone + PartialEq + 'static>(
    worker: &WorkerContext,
    wanted: Result<Option<(E, Note)>>,
) -> ExperimentState<E, Note> {
    let redraw = use_force_update();
    let shared = use_memo((), |()| RefCell::new(Runner::<E, Note> { latest: None, failed: None, running: None }));
    let mut runner = shared.borrow_mut();
    let key = (worker.backend, worker.attempt);
    let latest = runner.latest.clone();
    let (setup, note) = match wanted {
        Ok(Some(wanted)) => wanted,
        Ok(None) => return ExperimentState { latest, status: Status::Loading },
        Err(error) => return ExperimentState { latest, status: Status::Failed(error) },
    };
    let is_current =
        |trial: &ExperimentResult<E, Note>| trial.setup == setup && trial.note == note && trial.worker == key;
    if latest.as_ref().is_some_and(|trial| is_current(trial) && setup.is_finished(trial)) {
        return ExperimentState { latest, status: Status::Ready };
    }
    if let Some((.., error)) = runner.failed.as_ref().filter(|(failed, worker, _)| *failed == setup && *worker == key) {
        return ExperimentState { latest, status: Status::Failed(error.clone()) };
    }

    if runner.running.is_none() {
        let job = Job::Experiment { name: E::NAME.into(), setup: Bytes(encode(&setup)[..].into()), backend: key.0 };
        let owner = Rc::downgrade(&shared);
        let on_backend = worker.on_backend.clone();
        runner.running = Some(RunningJob::start(&job, move |reply| {
            let Some(owner) = owner.upgrade() else { return };
            let mut runner = owner.borrow_mut();
            let setup = setup.clone();
            let note = note.clone();
            match reply {
                Reply::Found { backend, result } => {
                    runner.latest = Some(Rc::new(ExperimentResult {
                        setup,
                        note,
                        result: decode(&result.0.to_vec()),
                        worker: key,
                    }));
                    on_backend.emit(backend);
                }
                Reply::Failed { error, .. } => runner.failed = Some((setup, key, error)),
                // It starts again as the figure is redrawn.
                Reply::Lost {} => {}
                _ => return,
            }
            runner.running = None;
            redraw.force_update();
        }));
    }
    ExperimentState { latest, status: Status::Loading }
}
