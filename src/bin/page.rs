//! The entry points of the page's WebAssembly module. `www/js/page.js` loads it.

use attention_atlas::app::elements::{ExplorerElement, GraphElement, LessonElement, Mounted, PlaylistElement};
use attention_atlas::app::site::{Site, SiteProps};
use attention_atlas::base::strings::{EXTRA_ENGLISH_MESSAGES, Language};
use attention_atlas::ui::hooks;
use attention_atlas::ui::hooks::WorkerClient;
use js_sys::Function;
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::{AppHandle, Renderer};

/// Prepares the module. JavaScript calls this once, before it mounts anything.
#[wasm_bindgen(js_name = connectWorker)]
pub fn connect_worker(client: WorkerClient) {
    // These messages are added here and not in the library, so that the small viewer does not carry them.
    let page_messages =
        concat!(include_str!("../../www/locales/en/course.ftl"), include_str!("../../www/locales/en/teaching.ftl"));
    Language::English.add_messages(EXTRA_ENGLISH_MESSAGES.to_owned() + page_messages);
    hooks::connect(client);
}

/// The running site, which JavaScript destroys when the language changes.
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

/// Renders the custom element with this `tag` in `root`. `<attn-heatmap>` is mounted by the viewer module instead.
#[wasm_bindgen]
pub fn mount(root: Element, report: Function, tag: &str) -> Result<Mounted, JsError> {
    match tag {
        "attn-explorer" => Ok(Mounted::new::<ExplorerElement>(root, report)),
        "attn-lesson" => Ok(Mounted::new::<LessonElement>(root, report)),
        "attn-graph" => Ok(Mounted::new::<GraphElement>(root, report)),
        "attn-playlist" => Ok(Mounted::new::<PlaylistElement>(root, report)),
        unknown => Err(JsError::new(&format!("the page module has no element <{unknown}>"))),
    }
}

fn main() {}
