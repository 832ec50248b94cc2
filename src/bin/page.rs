//! The WebAssembly module that the site starts with. `www/js/page.js` loads it.

mod site;

use attention_atlas::app::elements::Mounted;
use js_sys::Function;
use wasm_bindgen::prelude::*;
use web_sys::Element;

/// Renders the custom element with this `tag` in `root`.
#[wasm_bindgen]
pub fn mount(root: Element, report: Function, tag: &str) -> Result<Mounted, JsError> {
    site::mount_element(root, report, tag)
}

fn main() {}
