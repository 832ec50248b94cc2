//! Runs a job in the worker, and exposes its replies as a value that a component renders from.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use wasm_bindgen::prelude::*;
use yew::prelude::*;

use crate::base::error::Error;
use crate::protocol::{Job, JobId, Reply, to_js};

#[wasm_bindgen]
extern "C" {
    /// The page's connection to the worker, which `www/js/client.js` implements.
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

/// Stores the client through which every job is sent. It is called once, before anything mounts.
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

/// A job that the worker has been given. Dropping this ends the job.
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

/// Runs a job outside any component, and returns its first reply.
pub async fn run_job_once(job: Job) -> Result<Reply, Error> {
    let mut running = None;
    let first_reply = Rc::new(RefCell::new(None));
    let replied = js_sys::Promise::new(&mut |resolve, _| {
        let first_reply = first_reply.clone();
        running = Some(RunningJob::start(&job, move |reply| {
            first_reply.replace(Some(reply));
            _ = resolve.call0(&JsValue::NULL);
        }));
    });
    _ = replied.await;
    match first_reply.take().expect("the promise waits for a reply") {
        Reply::Failed { error, .. } => Err(error),
        Reply::Lost {} => Err(crate::error!(Backend, "error-lost")),
        reply => Ok(reply),
    }
}

/// Runs `job`, and folds each reply into a value with `fold`. A different `job` or `attempt` starts it afresh.
#[hook]
pub fn use_job<T: Clone + Default + 'static>(job: Option<Job>, attempt: u32, fold: fn(&mut T, Reply)) -> JobState<T> {
    let redraw = use_force_update();
    let restarts = use_mut_ref(|| 0_u32);
    let dependencies = (job, attempt, *restarts.borrow());
    // The job starts while rendering, and not in an effect, so that no frame pairs a new input with old replies.
    let memo = use_memo(dependencies, move |(job, ..)| {
        let state = Rc::new(RefCell::new(JobState::default()));
        let running = job.as_ref().map(|job| {
            let state = state.clone();
            // Only these jobs restart by themselves when the worker is lost. The others need an open model, and are
            // replaced once that is open again.
            let can_restart = matches!(job, Job::Open { .. } | Job::Store { .. });
            RunningJob::start(job, move |reply| {
                match reply {
                    Reply::Failed { error, .. } => state.borrow_mut().error = Some(error),
                    Reply::Lost {} => *restarts.borrow_mut() += u32::from(can_restart),
                    reply => fold(&mut state.borrow_mut().value, reply),
                }
                redraw.force_update();
            })
        });
        state.borrow_mut().id = running.as_ref().map(|running| running.id);
        (state, running)
    });
    let (state, _running) = &*memo;
    state.borrow().clone()
}
