//! The small WebAssembly module behind `<attn-heatmap>` and exported pages.

use attention_atlas::app::elements::{HeatmapElement, Mounted};
use js_sys::Function;
use wasm_bindgen::prelude::*;
use web_sys::Element;

#[wasm_bindgen]
pub fn mount(root: Element, report: Function) -> Mounted {
    Mounted::new::<HeatmapElement>(root, report)
}

fn main() {}
