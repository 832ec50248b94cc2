//! A module speaks one language, and `www/js/page.js` starts a module for each that a page needs.

use wasm_bindgen::prelude::*;

use crate::base::strings::Language;

/// `strings` is the language's Fluent messages, less those that are built in.
#[wasm_bindgen]
pub fn speak(tag: &str, strings: String) {
    let language = Language::of(tag).unwrap_or_default();
    language.learn(strings);
    language.speak();
}
