//! All of the `page` module, and the pages that the first figure should not wait for. `www/js/page.js` loads it when
//! one of those is opened.

mod site;

use attention_atlas::app::elements::{
    AnalysisElement, ChatElement, GraphElement, LessonElement, ModelElement, Mounted, PlaylistElement, TrainElement,
    WorksheetElement,
};
use attention_atlas::app::include_on_demand_pages;
use attention_atlas::base::strings::Language;
use js_sys::Function;
use wasm_bindgen::prelude::*;
use web_sys::Element;

const MESSAGES: &str = concat!(
    include_str!("../../www/locales/en/analysis.ftl"),
    include_str!("../../www/locales/en/chat.ftl"),
    include_str!("../../www/locales/en/lessons.ftl"),
    include_str!("../../www/locales/en/model.ftl"),
    include_str!("../../www/locales/en/walkthroughs.ftl"),
    include_str!("../../www/locales/en/train.ftl"),
    include_str!("../../www/locales/en/worksheet.ftl"),
    include_str!("../../www/locales/en/labels/average.ftl"),
    include_str!("../../www/locales/en/labels/bert.ftl"),
    include_str!("../../www/locales/en/labels/cnn.ftl"),
    include_str!("../../www/locales/en/labels/gat.ftl"),
    include_str!("../../www/locales/en/labels/gnn.ftl"),
    include_str!("../../www/locales/en/labels/interpret.ftl"),
    include_str!("../../www/locales/en/labels/language-model.ftl"),
    include_str!("../../www/locales/en/labels/learning.ftl"),
    include_str!("../../www/locales/en/labels/llm.ftl"),
    include_str!("../../www/locales/en/labels/memory.ftl"),
    include_str!("../../www/locales/en/labels/mixing.ftl"),
    include_str!("../../www/locales/en/labels/non-local.ftl"),
    include_str!("../../www/locales/en/labels/notation.ftl"),
    include_str!("../../www/locales/en/labels/rnn.ftl"),
    include_str!("../../www/locales/en/labels/self-attention.ftl"),
    include_str!("../../www/locales/en/labels/transformer.ftl"),
    include_str!("../../www/locales/en/labels/variants.ftl"),
    include_str!("../../www/locales/en/labels/vision.ftl"),
    include_str!("../../www/locales/en/labels/why.ftl"),
);

/// Renders the custom element with this `tag` in `root`.
#[wasm_bindgen]
pub fn mount(root: Element, report: Function, tag: &str) -> Result<Mounted, JsError> {
    match tag {
        "attn-analysis" => Ok(Mounted::new::<AnalysisElement>(root, report)),
        "attn-chat" => Ok(Mounted::new::<ChatElement>(root, report)),
        "attn-graph" => Ok(Mounted::new::<GraphElement>(root, report)),
        "attn-lesson" => Ok(Mounted::new::<LessonElement>(root, report)),
        "attn-model" => Ok(Mounted::new::<ModelElement>(root, report)),
        "attn-playlist" => Ok(Mounted::new::<PlaylistElement>(root, report)),
        "attn-train" => Ok(Mounted::new::<TrainElement>(root, report)),
        "attn-worksheet" => Ok(Mounted::new::<WorksheetElement>(root, report)),
        _ => site::mount_element(root, report, tag),
    }
}

/// Runs as the module starts.
fn main() {
    Language::English.add_messages(MESSAGES.to_owned());
    include_on_demand_pages();
}
