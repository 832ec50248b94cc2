//! A worker's job as a value that a component renders from.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use wasm_bindgen::prelude::*;
use yew::prelude::*;

use crate::base::error::Error;
use crate::protocol::{Job, JobId, Reply, to_js};

#[wasm_bindgen]
extern "C" {
    /// `www/js/client.js`
    pub type WorkerClient;

    #[wasm_bindgen(method)]
    fn start(this: &WorkerClient, job: JsValue, listener: &Closure<dyn Fn(JsValue)>) -> JobId;

    #[wasm_bindgen(method)]
    fn end(this: &WorkerClient, id: JobId);

    #[wasm_bindgen(method, js_name = gpuFault)]
    fn gpu_fault(this: &WorkerClient) -> JsValue;
}

thread_local! {
    static CLIENT: OnceCell<WorkerClient> = const { OnceCell::new() };
}

pub fn connect(client: WorkerClient) {
    CLIENT.with(|cell| _ = cell.set(client));
}

fn with_client<T>(action: impl FnOnce(&WorkerClient) -> T) -> T {
    CLIENT.with(|cell| action(cell.get().expect("the client is connected before anything mounts")))
}

/// Why work has moved from the GPU to the CPU, if it has.
pub fn gpu_fault() -> Option<Error> {
    serde_wasm_bindgen::from_value(with_client(WorkerClient::gpu_fault)).ok()
}

/// What a job has sent so far.
#[derive(Clone, Default)]
pub struct JobState<T> {
    pub id: Option<JobId>,
    pub value: T,
    pub error: Option<Error>,
}

/// Dropping it ends the job.
pub struct RunningJob {
    id: JobId,
    _listener: Closure<dyn Fn(JsValue)>,
}

impl RunningJob {
    pub fn start(job: &Job, on_reply: impl Fn(Reply) + 'static) -> Self {
        let listener = Closure::<dyn Fn(JsValue)>::new(move |reply| {
            on_reply(serde_wasm_bindgen::from_value(reply).expect("the worker speaks the protocol"));
        });
        Self { id: with_client(|client| client.start(to_js(job), &listener)), _listener: listener }
    }
}

impl Drop for RunningJob {
    fn drop(&mut self) {
        with_client(|client| client.end(self.id));
    }
}

/// The first reply to a job that no component renders from.
pub async fn ask(job: Job) -> Result<Reply, Error> {
    let mut running = None;
    let answer = Rc::new(RefCell::new(None));
    let answered = js_sys::Promise::new(&mut |resolve, _| {
        let answer = answer.clone();
        running = Some(RunningJob::start(&job, move |reply| {
            answer.replace(Some(reply));
            _ = resolve.call0(&JsValue::NULL);
        }));
    });
    _ = answered.await;
    match answer.take().expect("the promise waits for a reply") {
        Reply::Failed { error, .. } => Err(error),
        Reply::Lost {} => Err(crate::error!(Backend, "error-lost")),
        reply => Ok(reply),
    }
}

/// Runs `job`, and folds its replies with `absorb`. A different job, or `attempt`, cancels it and starts afresh.
#[hook]
pub fn use_job<T: Clone + Default + 'static>(job: Option<Job>, attempt: u32, absorb: fn(&mut T, Reply)) -> JobState<T> {
    let redraw = use_force_update();
    let losses = use_mut_ref(|| 0_u32);
    let key = (job, attempt, *losses.borrow());
    // Started while rendering, so that no frame pairs a new input with an old job's replies.
    let started = use_memo(key, move |(job, ..)| {
        let outcome = Rc::new(RefCell::new(JobState::default()));
        let running = job.as_ref().map(|job| {
            // Any other job is replaced once its model is open again.
            let shared = outcome.clone();
            let stands_alone = matches!(job, Job::Open { .. } | Job::Store { .. });
            RunningJob::start(job, move |reply| {
                match reply {
                    Reply::Failed { error, .. } => shared.borrow_mut().error = Some(error),
                    Reply::Lost {} => *losses.borrow_mut() += u32::from(stands_alone),
                    reply => absorb(&mut shared.borrow_mut().value, reply),
                }
                redraw.force_update();
            })
        });
        outcome.borrow_mut().id = running.as_ref().map(|running| running.id);
        (outcome, running)
    });
    started.0.borrow().clone()
}
