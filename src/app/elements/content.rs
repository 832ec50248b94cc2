//! What each kind of custom element must implement, and the messages that reach it.

use wasm_bindgen::JsValue;
use yew::prelude::*;

use crate::base::strings::Message;
use crate::state::{ExplorerAction, ExplorerState, Link, SettingsPatch, is_setting};
use crate::ui::hooks::Status;
use crate::ui::open_files::FileStore;

/// A change to an element, made either by the page that embeds it or by the reader.
pub enum ElementMessage {
    /// The page has set or removed attributes.
    Attributes(SettingsPatch),
    /// The page has set the property `data`.
    Data(JsValue),
    /// The reader has acted in the explorer.
    Action(ExplorerAction),
    /// The reader has changed settings in any other figure.
    Patch(SettingsPatch),
    /// The reader has asked to run a recording's model, in this state.
    RunLive(Box<ExplorerState>),
}

/// What an element gives its figure: the callbacks through which it reports, and the store for the reader's files.
#[derive(Clone)]
pub struct FigureHost {
    pub dispatch: Callback<ExplorerAction>,
    pub on_patch: Callback<SettingsPatch>,
    pub on_status: Callback<Status>,
    /// Sets the property `result`, for a figure that gets it from the worker.
    pub on_result: Callback<JsValue>,
    pub on_run_live: Callback<ExplorerState>,
    pub file_store: FileStore,
}

/// The state of one kind of custom element, and how to render it.
pub trait ElementContent: Default + 'static {
    /// Whether an attribute is a setting of the figure, as opposed to one of HTML's own, such as `class`.
    fn is_setting(name: &str) -> bool {
        is_setting(name)
    }

    /// The link that opens the same figure on the site.
    fn link(&self) -> Link;

    /// The names that the attribute `controls` may list, with spaces between them. It is `None` if that is not known.
    fn control_names(&self) -> Option<String>;

    fn view(&self, notices: Vec<Message>, host: FigureHost) -> Html;

    /// Applies a change that the reader made.
    fn apply(&mut self, message: ElementMessage);

    /// Applies an attribute that the page set or removed. The error is a notice about a bad value.
    fn set_attribute(&mut self, name: &str, value: Option<&str>) -> Result<(), Message> {
        self.apply(ElementMessage::Patch(vec![(name.to_owned(), value.map(str::to_owned))]));
        Ok(())
    }

    /// Applies the property `data`. Only the heatmap and the graph use it.
    fn set_data(&mut self, _data: Option<JsValue>) {}

    /// The value of the property `result`, for an element whose settings alone decide it.
    fn result(&self) -> Option<JsValue> {
        None
    }

    /// Whether the element's data is too large to go in a link.
    fn is_too_large(&self) -> bool {
        false
    }
}
