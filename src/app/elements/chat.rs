//! The state and the view of `<attn-chat>`.

use std::rc::Rc;

use yew::prelude::*;

use super::content::{ElementContent, ElementMessage, FigureHost};
use crate::app::chat_page::{CONTROLS, ChatPage};
use crate::app::playlist::PlaylistBuilder;
use crate::base::strings::Message;
use crate::data::reading::AcceptedFiles;
use crate::state::{Link, Page, Settings};
use crate::ui::open_files::OpenFilesProvider;

#[derive(Default)]
pub struct ChatElement {
    settings: Rc<Settings>,
}

impl ElementContent for ChatElement {
    fn link(&self) -> Link {
        Link::to_page(Page::Chat, self.settings.clone())
    }

    fn control_names(&self) -> Option<String> {
        Some(CONTROLS.to_owned())
    }

    fn view(&self, notices: Vec<Message>, FigureHost { on_patch, on_status, file_store, .. }: FigureHost) -> Html {
        let link = Rc::new(self.link());
        html! {
            <OpenFilesProvider accepts={AcceptedFiles::Image} {link} {file_store} on_opened={|_| false}>
                <ChatPage settings={&self.settings} {notices} {on_patch} {on_status} />
                <PlaylistBuilder />
            </OpenFilesProvider>
        }
    }

    fn apply(&mut self, message: ElementMessage) {
        if let ElementMessage::Patch(patch) = message {
            Rc::make_mut(&mut self.settings).apply(patch);
        }
    }
}
