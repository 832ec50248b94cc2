//! The entry points that the `page` and `full` modules share.

use attention_atlas::app::elements::{ExplorerElement, Mounted};
use attention_atlas::app::site::{Site, SiteProps};
use attention_atlas::base::strings::{FIGURE_MESSAGES, Language, WORKER_MESSAGES};
use attention_atlas::ui::attention_panel::include_text_view;
use attention_atlas::ui::hooks;
use attention_atlas::ui::hooks::WorkerClient;
use js_sys::Function;
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::{AppHandle, Renderer};

/// These are added here and not in the library, so that the small viewer and the worker do not carry them.
const PAGE_MESSAGES: &str = concat!(
    include_str!("../../../www/locales/en/course.ftl"),
    include_str!("../../../www/locales/en/teaching.ftl"),
    include_str!("../../../www/locales/en/home.ftl"),
    include_str!("../../../www/locales/en/tips.ftl"),
);

/// Prepares the module. JavaScript calls this once, before it mounts anything.
#[wasm_bindgen(js_name = connectWorker)]
pub fn connect_worker(client: WorkerClient) {
    Language::English.add_messages([WORKER_MESSAGES, FIGURE_MESSAGES, PAGE_MESSAGES].concat());
    include_text_view();
    hooks::connect(client);
}

/// The running site, which JavaScript destroys when it changes to another language or module.
#[wasm_bindgen]
pub struct MountedSite(AppHandle<Site>);

#[wasm_bindgen]
impl MountedSite {
    pub fn destroy(self) {
        self.0.destroy();
    }
}

/// Renders the site in `root`. `is_framed` is true in `embed.html`.
#[wasm_bindgen(js_name = mountSite)]
pub fn mount_site(root: Element, is_framed: bool) -> MountedSite {
    MountedSite(Renderer::<Site>::with_root_and_props(root, SiteProps { is_framed }).render())
}

/// Renders `<attn-explorer>`, which is the one custom element that both modules hold.
pub fn mount_element(root: Element, report: Function, tag: &str) -> Result<Mounted, JsError> {
    match tag {
        "attn-explorer" => Ok(Mounted::new::<ExplorerElement>(root, report)),
        unknown => Err(JsError::new(&format!("this module has no element <{unknown}>"))),
    }
}
