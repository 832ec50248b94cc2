//! Sets the language of this WebAssembly instance. `www/js/page.js` starts one instance for each language in use.

use wasm_bindgen::prelude::*;

use crate::base::strings::Language;

/// Selects the language with this tag. `strings` holds those of its Fluent messages that are not built in.
#[wasm_bindgen(js_name = setLanguage)]
pub fn set_language(tag: &str, strings: String) {
    let language = Language::from_tag(tag).unwrap_or_default();
    language.add_messages(strings);
    language.make_current();
}
