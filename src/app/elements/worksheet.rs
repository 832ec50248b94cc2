//! The state and the view of `<attn-worksheet>`.

use std::rc::Rc;

use yew::prelude::*;

use super::content::{ElementContent, ElementMessage, FigureHost};
use crate::app::playlist::PlaylistBuilder;
use crate::app::worksheet::{CONTROLS, WorksheetPage};
use crate::base::strings::Message;
use crate::state::{Link, Page, Settings};

#[derive(Default)]
pub struct WorksheetElement {
    settings: Rc<Settings>,
}

impl ElementContent for WorksheetElement {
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
}
