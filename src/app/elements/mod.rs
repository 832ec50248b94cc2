//! The root component that every custom element mounts.
//!
//! `www/js/elements.js` defines the elements. It passes their attributes in, and turns this component's reports into
//! DOM events.

mod analysis;
mod chat;
mod content;
mod data;
mod explorer;
mod handle;
mod lesson;
mod linked;
mod model;
mod photo_page;
mod playlist;
mod selection;
mod train;
mod worksheet;

use js_sys::Function;
use wasm_bindgen::JsValue;
use web_sys::Element;
use yew::prelude::*;

pub use self::analysis::AnalysisElement;
pub use self::chat::ChatElement;
use self::content::{ElementContent, ElementMessage, FigureHost};
pub use self::data::{GraphElement, HeatmapElement};
pub use self::explorer::ExplorerElement;
pub use self::handle::Mounted;
pub use self::lesson::LessonElement;
use self::linked::shared_changes;
pub use self::model::ModelElement;
pub use self::playlist::PlaylistElement;
use self::selection::ElementSelection;
pub use self::train::TrainElement;
pub use self::worksheet::WorksheetElement;
use crate::base::error::Error;
use crate::base::strings::Message;
use crate::error;
use crate::protocol::to_js;
use crate::state::{Controls, ExplorerAction, Link, Named, Theme, View, unreadable_notice};
use crate::ui::attention_panel::has_text_view;
use crate::ui::figure_bar::FigureShell;
use crate::ui::hooks::{Status, StatusRelay, js_object};
use crate::ui::open_files::FileStore;
use crate::ui::views::theme::{Themed, use_dark};

#[derive(PartialEq, Properties)]
pub struct Props {
    root: Element,
    /// The JavaScript function that receives "loading", "ready", "error", "select", "change", "result" or
    /// "text-view", and the detail.
    report: Function,
}

/// A notice about an attribute's value, which is shown until that attribute is set again.
struct AttributeProblem {
    attribute: String,
    notice: Message,
}

/// Holds an element's state, and renders its figure inside the theme and the figure's bar.
pub struct ElementRoot<C> {
    content: C,
    theme: Option<Theme>,
    controls: Controls,
    problems: Vec<AttributeProblem>,
    host: FigureHost,
    relay: StatusRelay,
    /// Nothing is drawn or computed until the first batch of attributes has come.
    has_attributes: bool,
}

fn send_report(report: &Function, event: &str, detail: &JsValue) {
    _ = report.call2(&JsValue::NULL, &event.into(), detail);
}

/// An error in the form from which JavaScript makes an `AtlasError`.
fn error_detail(error: &Error) -> JsValue {
    js_object([("code", to_js(&error.code)), ("text", error.to_string().into())])
}

/// Turns `Ready` into a failure if the figure shows a notice.
///
/// A figure draws what it can in spite of a bad value, but to the author of the page that value is an error.
fn fail_on_notice(status: Status, root: &Element) -> Status {
    let notice = root.query_selector(".banner.notice").ok().flatten().and_then(|notice| notice.text_content());
    match notice {
        Some(text) if status == Status::Ready => Status::Failed(error!(Input, "error-verbatim", text = text)),
        _ => status,
    }
}

impl<C: ElementContent> ElementRoot<C> {
    fn set_attribute(&mut self, name: &str, value: Option<&str>) {
        let result = match name {
            "theme" => self.set_theme(value),
            "controls" => {
                self.controls = Controls::parse(value.unwrap_or_default());
                Ok(())
            }
            // JavaScript links the elements, and a snippet of one of them must not carry the link.
            "link" => Ok(()),
            _ => self.content.set_attribute(name, value),
        };
        self.problems.retain(|problem| problem.attribute != name);
        if let Err(notice) = result {
            self.problems.push(AttributeProblem { attribute: name.to_owned(), notice });
        }
    }

    fn set_theme(&mut self, value: Option<&str>) -> Result<(), Message> {
        self.theme = value.and_then(Theme::from_name);
        match value {
            Some(value) if self.theme.is_none() => Err(unreadable_notice("theme", value)),
            _ => Ok(()),
        }
    }
}

impl<C: ElementContent> Component for ElementRoot<C> {
    type Message = ElementMessage;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let report = context.props().report.clone();
        let root = context.props().root.clone();
        let file_store = FileStore::on(&root.get_root_node());
        let relay = StatusRelay::new(Callback::from(move |status| match fail_on_notice(status, &root) {
            Status::Failed(error) => send_report(&report, "error", &error_detail(&error)),
            status => send_report(&report, status.name(), &JsValue::NULL),
        }));
        let on_status = {
            let relay = relay.clone();
            Callback::from(move |status| relay.report(status))
        };
        let dispatch = context.link().callback(ElementMessage::Action);
        let on_patch = context.link().callback(ElementMessage::Patch);
        let on_run_live = context.link().callback(|state| ElementMessage::RunLive(Box::new(state)));
        let on_result = {
            let report = context.props().report.clone();
            Callback::from(move |result| send_report(&report, "result", &result))
        };
        let host = FigureHost { dispatch, on_patch, on_status, on_result, on_run_live, file_store };
        Self {
            content: C::default(),
            theme: None,
            controls: Controls::default(),
            problems: Vec::new(),
            host,
            relay,
            has_attributes: false,
        }
    }

    fn update(&mut self, context: &Context<Self>, message: ElementMessage) -> bool {
        match message {
            ElementMessage::Attributes(attributes) => {
                self.relay.changed();
                self.has_attributes = true;
                for (name, value) in &attributes {
                    self.set_attribute(name, value.as_deref());
                }
            }
            ElementMessage::Data(data) => {
                self.relay.changed();
                self.content.set_data(Some(data).filter(|data| !data.is_null() && !data.is_undefined()));
            }
            ElementMessage::Action(ExplorerAction::SetUnused(_)) => self.content.apply(message),
            ElementMessage::Action(_) | ElementMessage::Patch(_) | ElementMessage::RunLive(_) => {
                if let ElementMessage::RunLive(_) = message {
                    self.relay.changed();
                    // A live model is of no use without a way to give it another input.
                    self.controls = self.controls.and(&["text", "image", "layer", "head"]);
                }
                let before = self.content.link();
                self.content.apply(message);
                let after = self.content.link();
                let sheet = context.props().root.query_selector(".shell-content [data-head]").ok().flatten();
                let shown_head = sheet.and_then(|sheet| sheet.get_attribute("data-head"));
                let changes = shared_changes(&before, &after, shown_head.as_deref());
                if !changes.is_empty() {
                    send_report(&context.props().report, "change", &to_js(&changes));
                }
                let selection = ElementSelection::of(&after);
                if selection != ElementSelection::of(&before) {
                    send_report(&context.props().report, "select", &selection.to_js());
                }
            }
        }
        if !has_text_view() {
            // JavaScript mounts the element again, with these settings, from a module that has the text view.
            let link = self.content.link();
            if link.settings.get("view").and_then(View::from_name) == Some(View::Text) {
                send_report(&context.props().report, "text-view", &to_js(&link.parameters()));
                return false;
            }
        }
        if let Some(result) = self.content.result() {
            send_report(&context.props().report, "result", &result);
        }
        true
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        self.relay.rendered();
    }

    fn view(&self, _: &Context<Self>) -> Html {
        let link = Link { theme: self.theme, controls: self.controls.clone(), ..self.content.link() };
        let mut notices: Vec<_> = self.problems.iter().map(|problem| problem.notice.clone()).collect();
        notices.extend(self.content.control_names().and_then(|names| self.controls.unknown_notice(&names)));
        html! {
            if self.has_attributes {
                <ElementTheme theme={self.theme.unwrap_or_default()}>
                    <FigureShell {link} is_too_large={self.content.is_too_large()}>
                        { self.content.view(notices, self.host.clone()) }
                    </FigureShell>
                </ElementTheme>
            }
        }
    }
}

#[derive(PartialEq, Properties)]
struct ElementThemeProps {
    theme: Theme,
    children: Html,
}

/// Applies a theme. It is a component of its own because `ElementRoot`, as a struct component, cannot call hooks.
#[component]
fn ElementTheme(ElementThemeProps { theme, children }: &ElementThemeProps) -> Html {
    let dark = use_dark(*theme);
    html! { <Themed {dark}>{ children.clone() }</Themed> }
}
