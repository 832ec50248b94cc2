//! The entry point of the small WebAssembly module behind `<attn-heatmap>` and exported pages.

use attention_atlas::app::elements::{HeatmapElement, Mounted};
use js_sys::Function;
use wasm_bindgen::prelude::*;
use web_sys::Element;

/// Renders an `<attn-heatmap>` in `root`. `report` receives its status and its selections.
#[wasm_bindgen]
pub fn mount(root: Element, report: Function) -> Mounted {
    Mounted::new::<HeatmapElement>(root, report)
}

fn main() {}
