//! The handle through which `www/js/elements.js` drives a mounted element.

use js_sys::{Function, Promise};
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::Renderer;

use super::content::{ElementContent, ElementMessage};
use super::{ElementRoot, Props, error_detail};
use crate::ui::export::{ExportOptions, export};

/// A running element. JavaScript calls its methods by these names.
#[wasm_bindgen]
pub struct Mounted {
    root: Element,
    messages: yew::Callback<ElementMessage>,
    is_setting: fn(&str) -> bool,
    destroy: Box<dyn FnOnce()>,
}

impl Mounted {
    /// Renders an element in `root`. It is generic so that each module holds only the elements that it mounts.
    pub fn new<C: ElementContent>(root: Element, report: Function) -> Self {
        let props = Props { root: root.clone(), report };
        let app = Renderer::<ElementRoot<C>>::with_root_and_props(root.clone(), props).render();
        let messages = app.callback(|message| message);
        Self { root, messages, is_setting: C::is_setting, destroy: Box::new(move || app.destroy()) }
    }
}

#[wasm_bindgen]
impl Mounted {
    /// Whether an attribute is a setting of the figure, as opposed to one of HTML's own, such as `class`.
    #[wasm_bindgen(js_name = isSetting)]
    pub fn is_setting(&self, name: &str) -> bool {
        (self.is_setting)(name)
    }

    /// Whether linked elements share this setting.
    #[wasm_bindgen(js_name = isShared)]
    pub fn is_shared(&self, name: &str) -> bool {
        super::linked::is_shared(name)
    }

    /// Applies a list of `[name, value]`, with null for an attribute that was removed. The first call starts the
    /// figure.
    #[wasm_bindgen(js_name = setAttributes)]
    pub fn set_attributes(&self, attributes: JsValue) -> Result<(), JsValue> {
        self.messages.emit(ElementMessage::Attributes(serde_wasm_bindgen::from_value(attributes)?));
        Ok(())
    }

    /// Applies the property `data`.
    #[wasm_bindgen(js_name = setData)]
    pub fn set_data(&self, data: JsValue) {
        self.messages.emit(ElementMessage::Data(data));
    }

    /// Exports the figure. The promise gives a `Blob`, or is rejected with an error's code and text.
    pub fn export(&self, format: String, options: JsValue) -> Promise {
        let options = ExportOptions::from_js(&options);
        let root = self.root.clone();
        wasm_bindgen_futures::future_to_promise(async move {
            let file = async { export(&root, &format, &options?).await }.await;
            file.map(Into::into).map_err(|error| error_detail(&error))
        })
    }

    pub fn destroy(self) {
        (self.destroy)();
    }
}
