//! The state and the view of `<attn-model>`.

use std::rc::Rc;

use yew::prelude::*;

use super::content::{ElementContent, ElementMessage, FigureHost};
use super::photo_page::photo_page;
use crate::app::model_page::{CONTROLS, ModelPage, with_default_head};
use crate::base::strings::Message;
use crate::state::{Link, Page, Settings};

#[derive(Default)]
pub struct ModelElement {
    settings: Rc<Settings>,
}

impl ElementContent for ModelElement {
    fn link(&self) -> Link {
        Link::to_page(Page::Model, with_default_head(&self.settings).into())
    }

    fn control_names(&self) -> Option<String> {
        Some(CONTROLS.to_owned())
    }

    fn view(&self, notices: Vec<Message>, FigureHost { on_patch, on_status, file_store, .. }: FigureHost) -> Html {
        let page = html! { <ModelPage settings={&self.settings} {notices} {on_patch} {on_status} /> };
        photo_page(self.link(), file_store, page)
    }

    fn apply(&mut self, message: ElementMessage) {
        if let ElementMessage::Patch(patch) = message {
            Rc::make_mut(&mut self.settings).apply(patch);
        }
    }
}
