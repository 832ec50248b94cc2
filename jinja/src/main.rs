//! The WebAssembly module `chat_template`. `www/js/worker.js` loads it when a model is first given messages.

use jinja::Fault;
use wasm_bindgen::prelude::*;

// Gives `undefined` for a template that passes a limit, and throws for one that fails.
#[wasm_bindgen]
pub fn render(template: &str, variables: &str, now: &str) -> Result<Option<String>, JsError> {
    match jinja::render(template, variables, now) {
        Ok(text) => Ok(Some(text)),
        Err(Fault::PastLimit) => Ok(None),
        Err(Fault::Failed(cause)) => Err(JsError::new(&cause)),
    }
}

fn main() {}
