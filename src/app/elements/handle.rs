//! JavaScript's hold on a mounted element.

use js_sys::{Function, JSON, Promise};
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::Renderer;

use super::content::{Change, Content};
use super::{Embedded, Props, error_detail};
use crate::state::is_setting;
use crate::ui::export::export;

#[wasm_bindgen]
pub struct Mounted {
    root: Element,
    changes: yew::Callback<Change>,
    destroy: Box<dyn FnOnce()>,
}

impl Mounted {
    /// Generic, so that a module holds only the elements that it mounts.
    pub fn new<C: Content>(root: Element, report: Function) -> Self {
        let app =
            Renderer::<Embedded<C>>::with_root_and_props(root.clone(), Props { root: root.clone(), report }).render();
        Self { root, changes: app.callback(|change| change), destroy: Box::new(move || app.destroy()) }
    }
}

#[wasm_bindgen]
impl Mounted {
    /// Whether an attribute is the figure's, and not HTML's own.
    pub fn heeds(&self, name: &str) -> bool {
        is_setting(name)
    }

    /// `attributes` is a list of `[name, value]`, with null for one that was removed. The first call starts the figure.
    pub fn set(&self, attributes: JsValue) -> Result<(), JsValue> {
        self.changes.emit(Change::Attributes(serde_wasm_bindgen::from_value(attributes)?));
        Ok(())
    }

    pub fn give(&self, data: JsValue) {
        self.changes.emit(Change::Data(data));
    }

    /// A `Blob`, or a rejection with an error's code and text.
    pub fn export(&self, format: String, scale: f64) -> Promise {
        let root = self.root.clone();
        wasm_bindgen_futures::future_to_promise(async move {
            let file = export(&root, &format, scale).await;
            file.map(Into::into).map_err(|error| JSON::parse(&error_detail(&error).to_string()).unwrap_or_default())
        })
    }

    pub fn destroy(self) {
        (self.destroy)();
    }
}
