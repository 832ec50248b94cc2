//! The state and the view of `<attn-explorer>`.

use std::rc::Rc;

use yew::prelude::*;

use super::content::{ElementContent, ElementMessage, FigureHost};
use crate::app::explorer::Explorer;
use crate::base::strings::Message;
use crate::data::reading::AcceptedFiles;
use crate::state::{ExplorerState, Link};
use crate::ui::open_files::OpenFilesProvider;

#[derive(Default)]
pub struct ExplorerElement {
    state: Rc<ExplorerState>,
}

impl ElementContent for ExplorerElement {
    fn link(&self) -> Link {
        Link::to_explorer((*self.state).clone())
    }

    fn view(&self, notices: Vec<Message>, FigureHost { dispatch, on_status, file_store, .. }: FigureHost) -> Html {
        let link = Rc::new(self.link());
        html! {
            <OpenFilesProvider accepts={AcceptedFiles::Image} {link} {file_store} on_opened={|_| false}>
                <Explorer state={&self.state} {notices} {dispatch} {on_status} />
            </OpenFilesProvider>
        }
    }

    fn apply(&mut self, message: ElementMessage) {
        if let ElementMessage::Action(action) = message {
            Rc::make_mut(&mut self.state).apply(action);
        }
    }

    fn set_attribute(&mut self, name: &str, value: Option<&str>) -> Result<(), Message> {
        Rc::make_mut(&mut self.state).set(name, value)
    }
}
