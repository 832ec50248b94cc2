//! The worker: it owns the device and the models, and runs the page's jobs in turns.

mod analysis_jobs;
mod backends;
mod budget;
mod buffers;
mod cache;
mod chat_jobs;
mod fetch;
mod files;
mod folder;
mod hub;
mod jinja;
mod jobs;
mod model_loader;
mod operators;
mod pause;
mod photo;
mod run_jobs;
mod stored;

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use futures::future::{AbortHandle, abortable};
use js_sys::{Function, Reflect};
use wasm_bindgen::JsValue;

use self::backends::Backends;
use self::budget::{ExtraMemory, MemoryBudget};
use self::jinja::LazyJinja;
use self::model_loader::ModelLoader;
use self::stored::Inventory;
use crate::base::decode::parse_text;
use crate::base::error::Result;
use crate::base::strings::{Language, excerpt};
use crate::data::storage::DownloadProgress;
use crate::error;
use crate::experiments::analysis::Analyser;
use crate::experiments::context::StateCache;
use crate::ml::inference::{Model, Run};
use crate::protocol::{Job, JobId, Reply, describe, to_js};

thread_local! {
    /// The job whose turn it is, or 0. A crash leaves it set.
    pub static CURRENT_JOB: Cell<JobId> = const { Cell::new(0) };
}

/// A property of `navigator`, which is undefined where the browser lacks it.
fn navigator(property: &str) -> JsValue {
    let navigator = Reflect::get(&js_sys::global(), &"navigator".into());
    navigator.and_then(|navigator| Reflect::get(&navigator, &property.into())).unwrap_or_default()
}

/// A model as one job has opened it. Several jobs may share the `Model`.
#[derive(Clone)]
struct OpenModel {
    model: Rc<Model>,
    read_rows: bool,
    analyser: Rc<Analyser>,
    /// The model reports its download to this for as long as it lives.
    _watcher: Rc<dyn Fn(DownloadProgress)>,
}

pub struct Engine {
    /// Called with a job's id and a reply.
    post: Function,
    backends: Backends,
    model_loader: ModelLoader,
    jinja: LazyJinja,
    /// Whether the Chinese messages have been fetched. English is built in.
    has_chinese: Cell<bool>,
    inventory: Inventory,
    budget: MemoryBudget,
    state_cache: StateCache,
    running: RefCell<HashMap<JobId, AbortHandle>>,
    models: RefCell<HashMap<JobId, OpenModel>>,
    runs: RefCell<HashMap<JobId, Rc<Run>>>,
}

/// Where one job's replies go.
#[derive(Clone)]
struct Outbox {
    id: JobId,
    post: Function,
}

impl Outbox {
    fn send(&self, reply: Reply) {
        self.post.call2(&JsValue::NULL, &self.id.into(), &to_js(&reply)).expect("replies can be posted");
    }
}

impl Engine {
    pub fn new(locate: Function, post: Function, load_jinja: Function) -> Rc<Self> {
        Rc::new(Self {
            post,
            backends: Backends::default(),
            model_loader: ModelLoader::new(locate),
            jinja: LazyJinja { load: load_jinja },
            has_chinese: Cell::new(false),
            inventory: Inventory::default(),
            budget: MemoryBudget::default(),
            state_cache: StateCache::default(),
            running: RefCell::default(),
            models: RefCell::default(),
            runs: RefCell::default(),
        })
    }

    /// The page reports whether this is a touch device, since a worker cannot tell. A touch device gets a smaller
    /// memory budget.
    pub fn note_touch_device(&self) {
        self.budget.is_touch_device.set(true);
    }

    /// Starts a job, whose messages will be in `language`.
    pub fn start(self: &Rc<Self>, id: JobId, job: JsValue, language: Language) {
        pause::note_event();
        let engine = self.clone();
        let outbox = Outbox { id, post: self.post.clone() };
        let (task, handle) = abortable(async move {
            engine.load_messages(language).await;
            let outcome = async { engine.perform(read_job(job)?, &outbox).await };
            if let Err(error) = outcome.await {
                outbox.send(Reply::Failed { text: error.to_string(), error });
            }
        });
        self.running.borrow_mut().insert(id, handle);
        let engine = self.clone();
        wasm_bindgen_futures::spawn_local(async move {
            let mut task = std::pin::pin!(task);
            // Jobs take turns, so each sets its language as its turn begins.
            let task_with_context = std::future::poll_fn(|context| {
                language.make_current();
                CURRENT_JOB.set(id);
                let turn = task.as_mut().poll(context);
                CURRENT_JOB.set(0);
                turn
            });
            let _finished_or_aborted = task_with_context.await;
            engine.running.borrow_mut().remove(&id);
            engine.backends.release_memory();
        });
    }

    /// If they cannot be fetched, the job goes on with English messages, and the next tries again.
    async fn load_messages(&self, language: Language) {
        const PATH: &str = "locales/zh/strings.ftl";
        if language == Language::Chinese
            && !self.has_chinese.get()
            && let Ok(messages) = self.model_loader.site_file(PATH).await.and_then(|bytes| parse_text(PATH, &bytes))
            && !self.has_chinese.replace(true)
        {
            language.add_messages(messages);
        }
    }

    fn model(&self, id: JobId) -> Result<OpenModel> {
        self.models.borrow().get(&id).cloned().ok_or_else(|| error!(Input, "error-disposed"))
    }

    fn run(&self, id: JobId) -> Result<Rc<Run>> {
        self.run_with(id, ExtraMemory::Nothing)
    }

    /// A run, if the page has the memory to work on it.
    fn run_with(&self, id: JobId, extra: ExtraMemory) -> Result<Rc<Run>> {
        let run = self.runs.borrow().get(&id).cloned().ok_or_else(|| error!(Input, "error-disposed"))?;
        self.budget.admit_work(&run, extra)?;
        Ok(run)
    }

    /// Cancels the job by dropping its future, and frees the model or run that it made.
    pub fn end(&self, id: JobId) {
        if let Some(handle) = self.running.borrow_mut().remove(&id) {
            handle.abort();
        }
        self.models.borrow_mut().remove(&id);
        self.runs.borrow_mut().remove(&id);
        self.backends.release_memory();
    }
}

fn read_job(job: JsValue) -> Result<Job> {
    serde_wasm_bindgen::from_value(job)
        .map_err(|cause| error!(Input, "error-argument", cause = excerpt(&describe(&cause.into()))))
}
