//! The state and the view of `<attn-worksheet>`.

use std::rc::Rc;

use wasm_bindgen::JsValue;
use yew::prelude::*;

use super::content::{ElementContent, ElementMessage, FigureHost};
use crate::app::playlist::PlaylistBuilder;
use crate::app::worksheet::{CONTROLS, WorksheetPage, solution};
use crate::base::strings::Message;
use crate::data::worksheet::Quantity;
use crate::protocol::{WireTensor, to_js};
use crate::state::{Link, Page, Settings, is_setting};
use crate::ui::hooks::js_object;

#[derive(Default)]
pub struct WorksheetElement {
    settings: Rc<Settings>,
}

impl ElementContent for WorksheetElement {
    fn is_setting(name: &str) -> bool {
        name == "v" || is_setting(name)
    }

    fn link(&self) -> Link {
        Link::to_page(Page::Worksheet, self.settings.clone())
    }

    fn control_names(&self) -> Option<String> {
        Some(CONTROLS.to_owned())
    }

    fn view(&self, notices: Vec<Message>, FigureHost { on_patch, on_status, .. }: FigureHost) -> Html {
        html! {
            <>
                <WorksheetPage settings={&self.settings} {notices} {on_patch} {on_status} />
                <PlaylistBuilder />
            </>
        }
    }

    fn apply(&mut self, message: ElementMessage) {
        if let ElementMessage::Patch(patch) = message {
            Rc::make_mut(&mut self.settings).apply(patch);
        }
    }

    fn set_attribute(&mut self, name: &str, value: Option<&str>) -> Result<(), Message> {
        let name = if name == "v" { Quantity::V.setting() } else { name };
        self.apply(ElementMessage::Patch(vec![(name.to_owned(), value.map(str::to_owned))]));
        Ok(())
    }

    fn result(&self) -> Option<JsValue> {
        let Some(solution) = solution(&self.settings) else { return Some(JsValue::NULL) };
        let [weights, output] = [solution.weights(), solution.output()].map(|tensor| to_js(&WireTensor::from(tensor)));
        Some(js_object([("weights", weights), ("output", output)]))
    }
}
