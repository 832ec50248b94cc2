//! Each element's state, and the component that shows it.

use std::collections::BTreeSet;
use std::rc::Rc;

use serde_json::{Value, json};
use wasm_bindgen::prelude::*;
use yew::prelude::*;

use crate::app::explorer::Explorer;
use crate::app::graph_page::GraphExplorer;
use crate::app::heatmap::Viewer;
use crate::app::lessons::{Lesson, LessonView};
use crate::base::error::Result;
use crate::base::strings::Message;
use crate::data::analysis::given::GivenMaps;
use crate::data::graph::GivenGraph;
use crate::data::model_info::AttentionKind;
use crate::data::reading::AcceptedFiles;
use crate::state::{ExplorerAction, ExplorerState, FILE_PREFIX, Link, Named, Page, Settings, SettingsPatch, change};
use crate::ui::hooks::{PtrEq, Status};
use crate::ui::open_files::bar::opening;
use crate::ui::open_files::{
    DataResult, DeskProvider, FigureData, FileContent, FileContentKind, KeptFiles, NewlyOpenedFile,
};

/// With more numbers than this, `data` is not copied into links.
const MOST_LINKED_NUMBERS: usize = 20_000;

pub enum Change {
    Attributes(SettingsPatch),
    /// The `data` property.
    Data(JsValue),
    Act(ExplorerAction),
    Set(SettingsPatch),
}

#[derive(Clone)]
pub struct Outlets {
    pub dispatch: Callback<ExplorerAction>,
    pub on_patch: Callback<SettingsPatch>,
    pub on_status: Callback<Status>,
    pub kept: KeptFiles,
}

pub trait Content: Default + 'static {
    fn link(&self) -> Link;

    fn view(&self, notices: Vec<Message>, outlets: Outlets) -> Html;

    /// What the reader did.
    fn apply(&mut self, change: Change);

    fn set(&mut self, name: &str, value: Option<&str>) -> Result<(), Message> {
        self.apply(Change::Set(vec![(name.to_owned(), value.map(str::to_owned))]));
        Ok(())
    }

    fn give(&mut self, _data: Option<JsValue>) {}

    fn is_too_large(&self) -> bool {
        false
    }

    /// The detail of `attn-select`.
    fn selection(&self) -> Value {
        let parameters = self.link().parameters();
        let number = |name: &str| parameters.iter().find(|(known, _)| known == name)?.1.parse::<usize>().ok();
        let [layer, head, query, node, key] = ["layer", "head", "query", "node", "key"].map(number);
        let kind = parameters.iter().find(|(name, _)| name == "kind").and_then(|(_, kind)| AttentionKind::named(kind));
        json!({ "kind": kind.unwrap_or_default(), "layer": layer, "head": head, "query": query.or(node), "key": key })
    }
}

#[derive(Default)]
pub struct ExplorerElement(Rc<ExplorerState>);

impl Content for ExplorerElement {
    fn link(&self) -> Link {
        Link::to_explorer((*self.0).clone())
    }

    fn view(&self, notices: Vec<Message>, Outlets { dispatch, on_status, kept, .. }: Outlets) -> Html {
        html! {
            <DeskProvider takes={AcceptedFiles::Image} link={Rc::new(self.link())} {kept} on_opened={|_| false}>
                <Explorer state={&self.0} {notices} {dispatch} {on_status} />
            </DeskProvider>
        }
    }

    fn apply(&mut self, change: Change) {
        if let Change::Act(action) = change {
            Rc::make_mut(&mut self.0).apply(action);
        }
    }

    fn set(&mut self, name: &str, value: Option<&str>) -> Result<(), Message> {
        Rc::make_mut(&mut self.0).set(name, value)
    }
}

fn patch(settings: &mut Rc<Settings>, change: Change) {
    if let Change::Set(patch) = change {
        Rc::make_mut(settings).apply(patch);
    }
}

#[derive(Default)]
pub struct LessonElement {
    settings: Rc<Settings>,
    /// The names of those that the reader set, and not the page.
    readers: BTreeSet<String>,
}

impl LessonElement {
    fn name(&self) -> String {
        self.settings.get("name").unwrap_or_default().trim().to_lowercase()
    }
}

impl Content for LessonElement {
    fn link(&self) -> Link {
        let mut settings = (*self.settings).clone();
        settings.apply(vec![("name".into(), None)]);
        Link::to_page(Page::Lesson(self.name()), settings.into())
    }

    fn view(&self, notices: Vec<Message>, Outlets { on_patch, on_status, kept, .. }: Outlets) -> Html {
        html! {
            <DeskProvider takes={AcceptedFiles::Image} link={Rc::new(self.link())} {kept} on_opened={|_| false}>
                <LessonView key={self.name()} name={self.name()} settings={&self.settings} {notices} is_embedded=true {on_patch} {on_status} />
            </DeskProvider>
        }
    }

    fn apply(&mut self, change: Change) {
        if let Change::Set(patch) = &change {
            self.readers.extend(patch.iter().map(|(name, _)| name.clone()));
        }
        patch(&mut self.settings, change);
    }

    /// A switch that the reader turned on in one step must not break another, which may have no way to turn it off.
    fn set(&mut self, name: &str, value: Option<&str>) -> Result<(), Message> {
        let lesson = Lesson::find(&self.name()).filter(|_| name == "step");
        let is_carried = |setting: &String| {
            lesson.is_some_and(|lesson| lesson.carries(setting, self.settings.get(setting).unwrap_or_default()))
        };
        let ends = |setting: &String| matches!(name, "name" | "step") && !is_carried(setting);
        let dropped = self
            .readers
            .iter()
            .filter(|setting| ends(setting))
            .map(|setting| (setting.clone(), None))
            .collect::<Vec<_>>();
        self.readers.retain(|setting| !ends(setting) && setting != name);
        patch(&mut self.settings, Change::Set([dropped, vec![(name.to_owned(), value.map(str::to_owned))]].concat()));
        Ok(())
    }
}

/// What an element's `data` may be.
pub trait Shown: FigureData {
    const PAGE: Page;

    /// If it would fit in a link.
    fn to_json(&self) -> Option<String>;

    fn view(settings: &Rc<Settings>, data: Option<DataResult<Self>>, notices: Vec<Message>, outlets: Outlets) -> Html;
}

pub struct DataElement<T> {
    settings: Rc<Settings>,
    data: Option<DataResult<T>>,
    json: Option<String>,
}

pub type GraphElement = DataElement<GivenGraph>;
pub type HeatmapElement = DataElement<GivenMaps>;

impl<T> DataElement<T> {
    /// The reader has dropped a file on it.
    fn is_readers(&self) -> bool {
        self.settings.get("src").is_some_and(|source| source.starts_with(FILE_PREFIX))
    }
}

impl<T> Default for DataElement<T> {
    fn default() -> Self {
        Self { settings: Rc::default(), data: None, json: None }
    }
}

impl<T: Shown> Content for DataElement<T> {
    fn link(&self) -> Link {
        let mut settings = (*self.settings).clone();
        settings.apply(
            self.json
                .iter()
                .filter(|_| !self.is_readers())
                .flat_map(|json| [("src".into(), None), ("json".into(), Some(json.clone()))])
                .collect(),
        );
        Link::to_page(T::PAGE, settings.into())
    }

    fn view(&self, notices: Vec<Message>, outlets: Outlets) -> Html {
        let on_patch = outlets.on_patch.clone();
        let on_opened = Callback::from(move |NewlyOpenedFile { opened, name, settings }| {
            // The page's author may have set up a network for their own graph, but the reader has not asked for one.
            let untrained = (opened == FileContentKind::Graph).then(|| change("train", false));
            let patch = opening(name, &settings).into_iter().chain(untrained).collect();
            (opened != FileContentKind::Image).then(|| on_patch.emit(patch)).is_some()
        });
        // Without `data`, which may be large, and names no file.
        let link = Rc::new(Link::to_page(T::PAGE, self.settings.clone()));
        html! {
            <DeskProvider takes={AcceptedFiles::Either} form={T::FORM} {link} kept={outlets.kept.clone()} {on_opened}>
                { T::view(&self.settings, self.data.clone(), notices, outlets) }
            </DeskProvider>
        }
    }

    fn apply(&mut self, change: Change) {
        patch(&mut self.settings, change);
    }

    fn give(&mut self, data: Option<JsValue>) {
        // The reader's edits were to the data before.
        self.apply(Change::Set(
            ["graph", "edits"].into_iter().filter(|_| self.data.is_some()).map(|name| (name.into(), None)).collect(),
        ));
        self.apply(Change::Set(self.is_readers().then(|| ("src".into(), None)).into_iter().collect()));
        let read = data.map(|data| T::from_js(&FileContent(data)));
        self.json = read.as_ref().and_then(|read| read.as_ref().ok()?.to_json());
        self.data = read.map(|read| PtrEq::new(read.map(Rc::new)));
    }

    fn is_too_large(&self) -> bool {
        self.data.as_ref().is_some_and(|data| data.is_ok()) && self.json.is_none() && !self.is_readers()
    }
}

impl Shown for GivenGraph {
    const PAGE: Page = Page::Graph;

    fn to_json(&self) -> Option<String> {
        (self.numbers() <= MOST_LINKED_NUMBERS).then(|| serde_json::to_string(self).ok()).flatten()
    }

    fn view(
        settings: &Rc<Settings>,
        data: Option<DataResult<Self>>,
        notices: Vec<Message>,
        Outlets { on_patch, on_status, .. }: Outlets,
    ) -> Html {
        html! { <GraphExplorer {settings} {data} {notices} {on_patch} {on_status} /> }
    }
}

impl Shown for GivenMaps {
    const PAGE: Page = Page::Heatmap;

    fn to_json(&self) -> Option<String> {
        (self.shape().iter().product::<usize>() <= MOST_LINKED_NUMBERS).then(|| Self::to_json(self))
    }

    fn view(
        settings: &Rc<Settings>,
        data: Option<DataResult<Self>>,
        notices: Vec<Message>,
        Outlets { on_patch, on_status, .. }: Outlets,
    ) -> Html {
        html! { <Viewer {settings} {data} {notices} {on_patch} {on_status} /> }
    }
}
