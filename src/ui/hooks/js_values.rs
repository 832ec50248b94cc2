//! Builds JavaScript objects and writes them as JSON. The browser's own JSON keeps `serde_json` out of the viewer.

use js_sys::{JSON, Object, Reflect};
use wasm_bindgen::JsValue;

pub fn js_object<const N: usize>(fields: [(&str, JsValue); N]) -> JsValue {
    let object = Object::new();
    for (name, value) in &fields {
        _ = Reflect::set(&object, &(*name).into(), value);
    }
    object.into()
}

/// The value as JSON, or an empty text if it has no such form.
pub fn to_json_text(value: &JsValue) -> String {
    JSON::stringify(value).ok().and_then(|json| json.as_string()).unwrap_or_default()
}
