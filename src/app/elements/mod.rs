//! What the custom elements mount. `www/js/elements.js` passes attributes in, and turns reports into events.

mod content;
mod handle;

use js_sys::{Function, JSON};
use serde_json::{Value, json};
use wasm_bindgen::JsValue;
use web_sys::Element;
use yew::prelude::*;

use self::content::{Change, Content, Outlets};
pub use self::content::{ExplorerElement, GraphElement, HeatmapElement, LessonElement};
pub use self::handle::Mounted;
use crate::base::error::Error;
use crate::base::strings::Message;
use crate::error;
use crate::state::{Link, Named, Theme, unreadable};
use crate::ui::figure_bar::Shell;
use crate::ui::hooks::{Status, StatusRelay};
use crate::ui::open_files::KeptFiles;
use crate::ui::views::theme::{Themed, use_dark};

#[derive(PartialEq, Properties)]
pub struct Props {
    root: Element,
    /// Called with "loading", "ready", "error" or "select", and a detail.
    report: Function,
}

pub struct Embedded<C> {
    content: C,
    theme: Option<Theme>,
    /// By attribute, until it is mended.
    problems: Vec<(String, Message)>,
    outlets: Outlets,
    relay: StatusRelay,
    /// Nothing is drawn, or computed, until the attributes have all come.
    has_begun: bool,
}

fn report(report: &Function, kind: &str, detail: &Value) {
    _ = JSON::parse(&detail.to_string()).and_then(|detail| report.call2(&JsValue::NULL, &kind.into(), &detail));
}

/// As `AtlasError` takes it.
fn error_detail(error: &Error) -> Value {
    json!({ "code": error.code, "text": error.to_string() })
}

/// A figure draws what it can in spite of a bad value, and shows a notice. For a page's author, that is an error.
fn with_notice(status: Status, root: &Element) -> Status {
    let notice = root.query_selector(".banner.notice").ok().flatten().and_then(|notice| notice.text_content());
    notice
        .filter(|_| status == Status::Ready)
        .map_or(status, |text| Status::Failed(error!(Input, "error-verbatim", text = text)))
}

impl<C: Content> Embedded<C> {
    fn set(&mut self, name: &str, value: Option<&str>) {
        let outcome = match (name, value) {
            ("theme", value) => {
                self.theme = value.and_then(Theme::named);
                value.filter(|_| self.theme.is_none()).map_or(Ok(()), |value| Err(unreadable(name, value)))
            }
            _ => self.content.set(name, value),
        };
        self.problems.retain(|(known, _)| known != name);
        self.problems.extend(outcome.err().map(|problem| (name.to_owned(), problem)));
    }
}

impl<C: Content> Component for Embedded<C> {
    type Message = Change;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let reporter = context.props().report.clone();
        let root = context.props().root.clone();
        let link = context.link();
        let relay = StatusRelay::new(Callback::from(move |status| match with_notice(status, &root) {
            Status::Failed(error) => report(&reporter, "error", &error_detail(&error)),
            status => report(&reporter, status.name(), &Value::Null),
        }));
        let hearing = relay.clone();
        let on_status = Callback::from(move |status| hearing.hear(status));
        let kept = KeptFiles::on(&context.props().root.get_root_node());
        let outlets =
            Outlets { dispatch: link.callback(Change::Act), on_patch: link.callback(Change::Set), on_status, kept };
        Self { content: C::default(), theme: None, problems: Vec::new(), outlets, relay, has_begun: false }
    }

    fn update(&mut self, context: &Context<Self>, change: Change) -> bool {
        let before = self.content.selection();
        match change {
            Change::Attributes(attributes) => {
                self.relay.changed();
                self.has_begun = true;
                attributes.iter().for_each(|(name, value)| self.set(name, value.as_deref()));
            }
            Change::Data(data) => {
                self.relay.changed();
                self.content.give(Some(data).filter(|data| !data.is_null() && !data.is_undefined()));
            }
            by_reader => {
                self.content.apply(by_reader);
                if self.content.selection() != before {
                    report(&context.props().report, "select", &self.content.selection());
                }
            }
        }
        true
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        self.relay.rendered();
    }

    fn view(&self, _: &Context<Self>) -> Html {
        let link = Link { theme: self.theme, ..self.content.link() };
        let notices = self.problems.iter().map(|(_, problem)| problem.clone()).collect();
        html! {
            if self.has_begun {
                <Frame theme={self.theme.unwrap_or_default()}>
                    <Shell {link} is_too_large={self.content.is_too_large()}>
                        { self.content.view(notices, self.outlets.clone()) }
                    </Shell>
                </Frame>
            }
        }
    }
}

#[derive(PartialEq, Properties)]
struct FrameProps {
    theme: Theme,
    children: Html,
}

#[component]
fn Frame(FrameProps { theme, children }: &FrameProps) -> Html {
    let dark = use_dark(*theme);
    html! { <Themed {dark}>{ children.clone() }</Themed> }
}
