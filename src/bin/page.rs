//! The page's WebAssembly module. `www/js/page.js` loads it.

use attention_atlas::app::elements::{ExplorerElement, GraphElement, LessonElement, Mounted};
use attention_atlas::app::site::frame::{Props, Site};
use attention_atlas::base::strings::{Language, MORE_ENGLISH};
use attention_atlas::ui::hooks;
use attention_atlas::ui::hooks::WorkerClient;
use js_sys::Function;
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::{AppHandle, Renderer};

#[wasm_bindgen(js_name = connectWorker)]
pub fn connect_worker(client: WorkerClient) {
    // Here and not in the library, so that the small viewer goes without.
    Language::English.learn(MORE_ENGLISH.to_owned() + include_str!("../../www/locales/en/course.ftl"));
    hooks::connect(client);
}

#[wasm_bindgen]
pub struct MountedSite(AppHandle<Site>);

#[wasm_bindgen]
impl MountedSite {
    pub fn destroy(self) {
        self.0.destroy();
    }
}

#[wasm_bindgen(js_name = mountSite)]
pub fn mount_site(root: Element, is_framed: bool) -> MountedSite {
    MountedSite(Renderer::<Site>::with_root_and_props(root, Props { is_framed }).render())
}

#[wasm_bindgen]
pub fn mount(root: Element, report: Function, tag: &str) -> Mounted {
    match tag {
        "attn-lesson" => Mounted::new::<LessonElement>(root, report),
        "attn-graph" => Mounted::new::<GraphElement>(root, report),
        _ => Mounted::new::<ExplorerElement>(root, report),
    }
}

fn main() {}
