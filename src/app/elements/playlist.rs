//! The state and the view of `<attn-playlist>`.

use std::rc::Rc;

use yew::prelude::*;

use super::content::{ElementContent, ElementMessage, FigureHost};
use crate::app::playlist::{PlaylistBuilder, PlaylistView, playlist_control_names, shareable};
use crate::base::strings::Message;
use crate::data::reading::AcceptedFiles;
use crate::state::{Link, Page, Settings};
use crate::ui::open_files::OpenFilesProvider;

#[derive(Default)]
pub struct PlaylistElement {
    settings: Rc<Settings>,
}

impl ElementContent for PlaylistElement {
    fn link(&self) -> Link {
        shareable(&Link::to_page(Page::Playlist, self.settings.clone()))
    }

    fn control_names(&self) -> Option<String> {
        Some(playlist_control_names(&self.settings))
    }

    fn view(&self, notices: Vec<Message>, FigureHost { on_patch, on_status, file_store, .. }: FigureHost) -> Html {
        let link = Rc::new(self.link());
        html! {
            <OpenFilesProvider accepts={AcceptedFiles::Image} {link} {file_store} on_opened={|_| false}>
                <PlaylistView settings={&self.settings} {notices} is_embedded=true {on_patch} {on_status} />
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
