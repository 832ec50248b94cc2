//! Renders chat templates in a WebAssembly module of their own, which `www/js/worker.js` loads when first asked.

use async_trait::async_trait;
use js_sys::{Function, Promise};
use wasm_bindgen::{JsCast, JsValue};

use crate::base::error::Result;
use crate::base::strings::excerpt;
use crate::error;
use crate::ml::preprocess::chat::{Jinja, template_failed, template_past_limit};
use crate::protocol::describe;

pub struct LazyJinja {
    /// Gives a promise of the module's `render`.
    pub load: Function,
}

#[async_trait(?Send)]
impl Jinja for LazyJinja {
    async fn render(&self, template: &str, variables: &str) -> Result<String> {
        let not_loaded =
            |cause: JsValue| error!(Network, "error-fetch", file = "chat_template", cause = excerpt(&describe(&cause)));
        let loading: Promise = self.load.call0(&JsValue::NULL).map_err(not_loaded)?.unchecked_into();
        let render: Function = loading.await.map_err(not_loaded)?.unchecked_into();
        let text = render.call2(&JsValue::NULL, &template.into(), &variables.into());
        text.map_err(|cause| template_failed(&describe(&cause)))?.as_string().ok_or_else(template_past_limit)
    }
}
