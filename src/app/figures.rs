//! The figure that a link names, for the site and for a playlist's slides.

use std::rc::Rc;

use yew::prelude::*;

use super::analysis_page::AnalysisPage;
use super::chat_page::ChatPage;
use super::explorer::Explorer;
use super::graph_page::GraphExplorer;
use super::heatmap::HeatmapViewer;
use super::lessons::{Lesson, LessonListing, LessonView};
use super::model_page::ModelPage;
use super::train_page::TrainPage;
use super::worksheet::WorksheetPage;
use super::{analysis_page, chat_page, explorer, graph_page, heatmap, model_page, train_page, worksheet};
use crate::base::strings::Message;
use crate::state::{ExplorerAction, Link, Page, SettingsPatch};
use crate::t;
use crate::ui::hooks::Status;

/// The callbacks through which a figure reports the reader's changes and its status.
#[derive(Clone)]
pub struct FigureCallbacks {
    pub dispatch: Callback<ExplorerAction>,
    pub on_patch: Callback<SettingsPatch>,
    pub on_status: Callback<Status>,
}

/// The name of a page, or `None` for the home page.
pub fn page_name(page: &Page) -> Option<String> {
    Some(match page {
        Page::Home => return None,
        Page::Explore => t!("nav-explore"),
        Page::Heatmap => t!("view-heatmap"),
        Page::Graph => t!("graph-card"),
        Page::Model => t!("model-title"),
        Page::Analysis => t!("analysis-title"),
        Page::Chat => t!("chat-title"),
        Page::Worksheet => t!("worksheet-title"),
        Page::Train => t!("train-title"),
        Page::Speed => t!("speed-title"),
        Page::Storage => t!("storage-title"),
        Page::Lessons => t!("nav-learn"),
        Page::Playlist => t!("playlist"),
        Page::Lesson(name) => t!(LessonListing::find(name).map_or("nav-learn", |lesson| lesson.title)),
    })
}

/// The names that `controls` may list for a page's figure, with spaces between them.
pub fn control_names(page: &Page) -> Option<String> {
    match page {
        Page::Explore => Some(explorer::CONTROLS.to_owned()),
        Page::Heatmap => Some(heatmap::CONTROLS.to_owned()),
        Page::Graph => Some(graph_page::CONTROLS.to_owned()),
        Page::Model => Some(model_page::CONTROLS.to_owned()),
        Page::Analysis => Some(analysis_page::CONTROLS.to_owned()),
        Page::Chat => Some(chat_page::CONTROLS.to_owned()),
        Page::Worksheet => Some(worksheet::CONTROLS.to_owned()),
        Page::Train => Some(train_page::CONTROLS.to_owned()),
        Page::Lesson(name) => Lesson::find(name).map(Lesson::control_names),
        Page::Home | Page::Lessons | Page::Playlist | Page::Speed | Page::Storage => None,
    }
}

/// What the link got wrong, including any name in `controls` that is not among its figure's `names`.
fn link_notices(link: &Link, names: Option<&str>) -> Vec<Message> {
    let mut notices = link.notices.clone();
    notices.extend(names.and_then(|names| link.controls.unknown_notice(names)));
    notices
}

/// Draws the link's figure, if its page has one of its own. `language_switch` is `None` except on the site.
///
/// A module that calls this carries every figure, so only the `full` one may.
pub fn figure(link: &Link, callbacks: FigureCallbacks, language_switch: Option<Html>) -> Html {
    let FigureCallbacks { on_patch, on_status, .. } = callbacks.clone();
    let settings = &link.settings;
    let notices = link_notices(link, control_names(&link.page).as_deref());
    match &link.page {
        Page::Model => html! { <ModelPage {settings} {notices} {on_patch} {on_status} /> },
        Page::Analysis => html! { <AnalysisPage {settings} {notices} {on_patch} {on_status} /> },
        Page::Chat => html! { <ChatPage {settings} {notices} {on_patch} {on_status} /> },
        Page::Graph => html! { <GraphExplorer {settings} {notices} {on_patch} {on_status} /> },
        Page::Worksheet => html! { <WorksheetPage {settings} {notices} {on_patch} {on_status} /> },
        Page::Train => html! { <TrainPage {settings} {notices} {on_patch} {on_status} /> },
        Page::Lesson(name) => html! {
            <LessonView key={&**name} name={name.clone()} {settings} {notices} is_embedded={language_switch.is_none()}
                language_switch={language_switch.unwrap_or_default()} {on_patch} {on_status} />
        },
        _ => first_figure(link, callbacks),
    }
}

/// The same for the figures of the module that the site starts with.
pub fn first_figure(link: &Link, FigureCallbacks { dispatch, on_patch, on_status }: FigureCallbacks) -> Html {
    let settings = &link.settings;
    let notices = |names| link_notices(link, Some(names));
    match link.page {
        Page::Explore => html! {
            <Explorer state={Rc::new(link.explorer.clone())} notices={notices(explorer::CONTROLS)} {dispatch}
                {on_status} />
        },
        Page::Heatmap => {
            html! { <HeatmapViewer {settings} notices={notices(heatmap::CONTROLS)} {on_patch} {on_status} /> }
        }
        _ => Html::default(),
    }
}
