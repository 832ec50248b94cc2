//! The worker's WebAssembly module. `www/js/worker.js` starts it.

use std::rc::Rc;

use attention_atlas::base::strings::{Language, WORKER_MESSAGES};
use attention_atlas::worker::{CURRENT_JOB, Engine};
use js_sys::Function;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = reportError)]
    fn report_error(error: js_sys::Error);
}

// The `Engine`, as JavaScript sees it.
#[wasm_bindgen]
pub struct WorkerEngine(Rc<Engine>);

#[wasm_bindgen]
impl WorkerEngine {
    // `locate` takes the path of one of the site's files and gives a promise of its URL. `post` takes a job's id and a
    // reply, and sends them to the page. `load_jinja` gives a promise of a function that renders a chat template.
    #[wasm_bindgen(constructor)]
    pub fn new(locate: Function, post: Function, load_jinja: Function) -> Self {
        Language::English.add_messages(WORKER_MESSAGES.to_owned());
        Self(Engine::new(locate, post, load_jinja))
    }

    pub fn start(&self, id: u32, job: JsValue, language: &str) {
        self.0.start(id, job, Language::from_tag(language).unwrap_or_default());
    }

    #[wasm_bindgen(js_name = noteTouchDevice)]
    pub fn note_touch_device(&self) {
        self.0.note_touch_device();
    }

    pub fn end(&self, id: u32) {
        self.0.end(id);
    }
}

// The id of the job that is running, or 0. After a crash, it names the job that crashed.
#[wasm_bindgen(js_name = currentJob)]
pub fn current_job() -> u32 {
    CURRENT_JOB.get()
}

fn main() {
    // A panic reaches the page as an error event, and the page then starts a new worker.
    std::panic::set_hook(Box::new(|panic| report_error(js_sys::Error::new(&panic.to_string()))));
}
