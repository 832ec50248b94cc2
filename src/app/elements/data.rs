//! The state and the view of `<attn-heatmap>` and `<attn-graph>`, the two elements that are given their data.

use std::rc::Rc;

use wasm_bindgen::JsValue;
use yew::prelude::*;

use super::content::{ElementContent, ElementMessage, FigureHost};
use crate::app::graph_page::GraphExplorer;
use crate::app::heatmap::HeatmapViewer;
use crate::app::playlist::PlaylistBuilder;
use crate::app::{graph_page, heatmap};
use crate::base::strings::Message;
use crate::data::analysis::given::GivenMaps;
use crate::data::graph::GivenGraph;
use crate::data::reading::AcceptedFiles;
use crate::protocol::to_js;
use crate::state::{FILE_PREFIX, Link, Page, Settings, change, reset};
use crate::ui::hooks::{PtrEq, to_json_text};
use crate::ui::open_files::bar::open_file_patch;
use crate::ui::open_files::{DataResult, FigureData, FileContent, FileContentKind, NewlyOpenedFile, OpenFilesProvider};

/// Data with more numbers than this is not copied into links.
const MAX_NUMBERS_IN_LINK: usize = 20_000;

/// Data that can be put in an element's property `data`.
pub trait ElementData: FigureData {
    /// The site's page that shows such data.
    const PAGE: Page;
    /// The names of that page's controls and panels.
    const CONTROLS: &str;

    /// The data as JSON, if it is small enough for a link.
    fn json_for_link(&self) -> Option<String>;

    fn view(settings: &Rc<Settings>, data: Option<DataResult<Self>>, notices: Vec<Message>, host: FigureHost) -> Html;
}

pub struct DataElement<T> {
    settings: Rc<Settings>,
    /// The property `data`, if the page has set it.
    data: Option<DataResult<T>>,
    /// The same data as JSON, if it fits in a link.
    json: Option<String>,
}

pub type GraphElement = DataElement<GivenGraph>;
pub type HeatmapElement = DataElement<GivenMaps>;

impl<T> DataElement<T> {
    /// Whether the reader has opened a file of their own, which is shown in place of the page's data.
    fn shows_readers_file(&self) -> bool {
        self.settings.get("src").is_some_and(|source| source.starts_with(FILE_PREFIX))
    }
}

impl<T> Default for DataElement<T> {
    fn default() -> Self {
        Self { settings: Rc::default(), data: None, json: None }
    }
}

impl<T: ElementData> ElementContent for DataElement<T> {
    fn link(&self) -> Link {
        let mut settings = (*self.settings).clone();
        if let Some(json) = &self.json
            && !self.shows_readers_file()
        {
            settings.apply(vec![reset("src"), ("json".into(), Some(json.clone()))]);
        }
        Link::to_page(T::PAGE, settings.into())
    }

    fn control_names(&self) -> Option<String> {
        Some(T::CONTROLS.to_owned())
    }

    fn view(&self, notices: Vec<Message>, host: FigureHost) -> Html {
        let on_patch = host.on_patch.clone();
        let on_opened = Callback::from(move |NewlyOpenedFile { kind, name, settings }| {
            if kind == FileContentKind::Image {
                return false;
            }
            let mut patch = open_file_patch(name, &settings);
            // The page's author may have set up training for their own graph, but the reader has not asked for it.
            if kind == FileContentKind::Graph {
                patch.push(change("train", false));
            }
            on_patch.emit(patch);
            true
        });
        // The provider only looks for file names in this link, so it leaves out the data, which may be large.
        let link = Rc::new(Link::to_page(T::PAGE, self.settings.clone()));
        let file_store = host.file_store.clone();
        html! {
            <OpenFilesProvider accepts={AcceptedFiles::Either} data_kind={T::KIND} {link} {file_store} {on_opened}>
                { T::view(&self.settings, self.data.clone(), notices, host) }
            </OpenFilesProvider>
        }
    }

    fn apply(&mut self, message: ElementMessage) {
        if let ElementMessage::Patch(patch) = message {
            Rc::make_mut(&mut self.settings).apply(patch);
        }
    }

    fn set_data(&mut self, data: Option<JsValue>) {
        // The reader's edits were made to the previous data.
        if self.data.is_some() {
            Rc::make_mut(&mut self.settings).apply(vec![reset("graph"), reset("edits")]);
        }
        if self.shows_readers_file() {
            Rc::make_mut(&mut self.settings).apply(vec![reset("src")]);
        }
        let result = data.map(|data| T::from_js(&FileContent(data)));
        self.json = result.as_ref().and_then(|result| result.as_ref().ok()?.json_for_link());
        self.data = result.map(|result| PtrEq::new(result.map(Rc::new)));
    }

    fn is_too_large(&self) -> bool {
        let has_data = self.data.as_ref().is_some_and(|data| data.is_ok());
        has_data && self.json.is_none() && !self.shows_readers_file()
    }
}

impl ElementData for GivenGraph {
    const PAGE: Page = Page::Graph;
    const CONTROLS: &str = graph_page::CONTROLS;

    fn json_for_link(&self) -> Option<String> {
        if self.number_count() <= MAX_NUMBERS_IN_LINK { serde_json::to_string(self).ok() } else { None }
    }

    fn view(settings: &Rc<Settings>, data: Option<DataResult<Self>>, notices: Vec<Message>, host: FigureHost) -> Html {
        let FigureHost { on_patch, on_status, .. } = host;
        html! {
            <>
                <GraphExplorer {settings} {data} {notices} {on_patch} {on_status} />
                <PlaylistBuilder />
            </>
        }
    }
}

impl ElementData for GivenMaps {
    const PAGE: Page = Page::Heatmap;
    const CONTROLS: &str = heatmap::CONTROLS;

    fn json_for_link(&self) -> Option<String> {
        let numbers: usize = self.shape().iter().product();
        (numbers <= MAX_NUMBERS_IN_LINK).then(|| self.to_json(&to_json_text(&to_js(&self.description))))
    }

    fn view(settings: &Rc<Settings>, data: Option<DataResult<Self>>, notices: Vec<Message>, host: FigureHost) -> Html {
        let FigureHost { on_patch, on_status, .. } = host;
        html! { <HeatmapViewer {settings} {data} {notices} {on_patch} {on_status} /> }
    }
}
