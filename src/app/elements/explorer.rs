//! The state and the view of `<attn-explorer>`. With `src`, it shows that recording until the reader runs it live.

use std::rc::Rc;

use yew::prelude::*;

use super::content::{ElementContent, ElementMessage, FigureHost};
use crate::app::explorer::{self, Explorer};
use crate::app::heatmap::HeatmapViewer;
use crate::app::playlist::PlaylistBuilder;
use crate::base::strings::Message;
use crate::data::reading::AcceptedFiles;
use crate::state::{ENVIRONMENT_SETTINGS, ExplorerState, Link, Page, Settings, reset};
use crate::ui::open_files::OpenFilesProvider;

#[derive(Default)]
pub struct ExplorerElement {
    state: Rc<ExplorerState>,
    /// `src`, and the view of the recording that it names.
    recording_settings: Rc<Settings>,
    /// The attributes that say where a model is read from and run. They outrank the recording's.
    environment: Settings,
}

impl ExplorerElement {
    fn shows_recording(&self) -> bool {
        self.recording_settings.get("src").is_some_and(|source| !source.trim().is_empty())
    }
}

impl ElementContent for ExplorerElement {
    fn link(&self) -> Link {
        if self.shows_recording() {
            Link::to_page(Page::Heatmap, self.recording_settings.clone())
        } else {
            Link::to_explorer((*self.state).clone())
        }
    }

    fn control_names(&self) -> Option<String> {
        Some(explorer::CONTROLS.to_owned())
    }

    fn view(&self, notices: Vec<Message>, host: FigureHost) -> Html {
        let FigureHost { dispatch, on_patch, on_status, on_run_live, file_store, .. } = host;
        let link = Rc::new(self.link());
        html! {
            <OpenFilesProvider accepts={AcceptedFiles::Image} {link} {file_store} on_opened={|_| false}>
                if self.shows_recording() {
                    <HeatmapViewer settings={&self.recording_settings} {notices} {on_patch} {on_status} {on_run_live} />
                } else {
                    <Explorer state={&self.state} {notices} {dispatch} {on_status} />
                }
                <PlaylistBuilder />
            </OpenFilesProvider>
        }
    }

    fn apply(&mut self, message: ElementMessage) {
        match message {
            ElementMessage::Action(action) => Rc::make_mut(&mut self.state).apply(action),
            ElementMessage::Patch(patch) => Rc::make_mut(&mut self.recording_settings).apply(patch),
            ElementMessage::RunLive(mut state) => {
                for (name, value) in self.environment.iter() {
                    // A value that cannot be read was reported when it was set.
                    _ = state.set(name, Some(value));
                }
                self.state = state.into();
                Rc::make_mut(&mut self.recording_settings).apply(vec![reset("src")]);
            }
            ElementMessage::Attributes(_) | ElementMessage::Data(_) => {}
        }
    }

    fn set_attribute(&mut self, name: &str, value: Option<&str>) -> Result<(), Message> {
        let patch = vec![(name.to_owned(), value.map(str::to_owned))];
        if name == "src" || ExplorerState::VIEW_SETTINGS.contains(&name) {
            Rc::make_mut(&mut self.recording_settings).apply(patch);
        } else if ENVIRONMENT_SETTINGS.contains(&name) {
            self.environment.apply(patch);
        }
        Rc::make_mut(&mut self.state).set(name, value)
    }
}
