//! Shorthands for the DOM calls that many components make.

use wasm_bindgen::JsCast;
use web_sys::{CanvasRenderingContext2d, Element, HtmlCanvasElement, Window};

pub fn window() -> Window {
    web_sys::window().expect("the page has a window")
}

/// The elements under `root` that match a CSS selector, in document order.
pub fn select_all(root: &Element, selector: &str) -> impl Iterator<Item = Element> + use<> {
    let matches = root.query_selector_all(selector).ok();
    (0..).map_while(move |index| matches.as_ref()?.get(index).map(JsCast::unchecked_into))
}

/// The 2D drawing context of a canvas.
pub fn canvas_context(canvas: &HtmlCanvasElement) -> Option<CanvasRenderingContext2d> {
    Some(canvas.get_context("2d").ok()??.unchecked_into())
}

/// The 2D drawing context of a new canvas that is not attached to the document.
pub fn new_canvas(width: u32, height: u32) -> Option<CanvasRenderingContext2d> {
    let canvas: HtmlCanvasElement = window().document()?.create_element("canvas").ok()?.unchecked_into();
    canvas.set_width(width);
    canvas.set_height(height);
    canvas_context(&canvas)
}
