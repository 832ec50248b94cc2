//! The site's frame: navigation and the theme.

use std::rc::Rc;

use yew::prelude::*;

use super::address::{Change, use_link};
use super::home::Home;
use super::learn::Learn;
use super::speed::Speed;
use crate::app::explorer::Explorer;
use crate::app::explorer::storage::Storage;
use crate::app::graph_page::GraphExplorer;
use crate::app::heatmap::Viewer;
use crate::app::lessons::{Lesson, LessonView};
use crate::base::strings::Language;
use crate::data::reading::{AcceptedFiles, DataKind};
use crate::state::{ExplorerState, Link, Named, Page, Theme};
use crate::t;
use crate::ui::figure_bar::Shell;
use crate::ui::hooks::{recall, remember, window};
use crate::ui::open_files::bar::page_of;
use crate::ui::open_files::{DeskProvider, FileContentKind, KeptFiles, NewlyOpenedFile};
use crate::ui::views::theme::{Themed, use_dark};
use crate::ui::views::worker_status;

const USUAL_IMAGE_MODEL: &str = "google/vit-base-patch16-224";

fn title(page: &Page) -> String {
    let name = match page {
        Page::Home => return t!("site-name"),
        Page::Explore => t!("nav-explore"),
        Page::Heatmap => t!("view-heatmap"),
        Page::Graph => t!("graph-card"),
        Page::Speed => t!("speed-title"),
        Page::Storage => t!("storage-title"),
        Page::Lessons => t!("nav-learn"),
        Page::Lesson(name) => t!(Lesson::find(name).map_or("nav-learn", |entry| entry.title)),
    };
    t!("title-page", page = name)
}

/// The page starts again in the other language, from its own address.
fn language_switch(link: &Link) -> Html {
    let other = if Language::current() == Language::English { Language::Chinese } else { Language::English };
    let href = Link { language: Some(other), ..link.clone() }.fragment();
    html! { <a class="language" {href} lang={other.tag()} onclick={move |_| remember("language", other.tag())}>{ t!("language-other") }</a> }
}

/// Where a file goes that no figure on the page has asked for.
fn page_for(NewlyOpenedFile { opened, name, settings }: NewlyOpenedFile) -> Link {
    match opened {
        FileContentKind::Maps => page_of(DataKind::Map, name, &settings),
        FileContentKind::Graph => page_of(DataKind::Graph, name, &settings),
        FileContentKind::Image => Link::to_explorer(ExplorerState {
            model: USUAL_IMAGE_MODEL.to_owned(),
            image: Some(name),
            ..ExplorerState::default()
        }),
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    /// It is `embed.html`, which has no navigation and leaves its host's history alone.
    pub is_framed: bool,
}

#[component]
pub fn Site(&Props { is_framed }: &Props) -> Html {
    let (link, on_change, on_status) = use_link(is_framed);
    let own_theme = use_state(|| recall("theme").and_then(|name| Theme::named(&name)).unwrap_or_default());
    let dark = use_dark(link.theme.unwrap_or(*own_theme));
    let toggle_theme = {
        let own_theme = own_theme.clone();
        let on_change = on_change.clone();
        move |_| {
            let theme = if dark { Theme::Light } else { Theme::Dark };
            remember("theme", theme.name());
            own_theme.set(theme);
            on_change.emit(Change::ForgetTheme);
        }
    };
    let dispatch = use_callback(on_change.clone(), |action, on_change| on_change.emit(Change::Act(action)));
    let on_opened = use_callback(on_change.clone(), |opening, on_change| {
        on_change.emit(Change::Open(Box::new(page_for(opening))));
        true
    });
    let on_patch = use_callback(on_change, |patch, on_change| on_change.emit(Change::Set(patch)));
    use_effect_with(link.page.clone(), |page| {
        window().scroll_to_with_x_and_y(0.0, 0.0);
        window().document().inspect(|document| document.set_title(&title(page)));
    });

    let settings = link.settings.clone();
    let notices = link.notices.clone();
    let heading = html! { <h1 class="unseen">{ title(&link.page) }</h1> };
    let page = match &link.page {
        Page::Home => html! { <>{ worker_status::notices(&notices) }<Home {on_status} /></> },
        Page::Explore => {
            html! { <>{ heading }<Explorer state={Rc::new(link.explorer.clone())} {notices} {dispatch} {on_status} /></> }
        }
        Page::Heatmap => html! { <>{ heading }<Viewer {settings} {notices} {on_patch} {on_status} /></> },
        Page::Graph => html! { <>{ heading }<GraphExplorer {settings} {notices} {on_patch} {on_status} /></> },
        Page::Speed => html! { <>{ worker_status::notices(&notices) }<Speed {on_status} /></> },
        Page::Storage => html! {
            <div class="home narrow">{ worker_status::notices(&notices) }<h1>{ t!("storage-title") }</h1><p class="lead">{ t!("storage-lead") }</p><Storage {on_status} /></div>
        },
        Page::Lessons => html! { <>{ worker_status::notices(&notices) }<Learn {on_status} /></> },
        Page::Lesson(name) => {
            html! { <LessonView key={&**name} name={name.clone()} {settings} {notices} is_embedded=false {on_patch} {on_status} /> }
        }
    };
    let section = if let Page::Lesson(_) = link.page { &Page::Lessons } else { &link.page };
    let current = |page: Page| (*section == page).then_some("page");
    let theme_label = if dark { t!("theme-light") } else { t!("theme-dark") };
    let navigation = html! {
        <nav>
            <a class="brand" href="#/" aria-current={current(Page::Home)}><img src="icon.svg" alt="" /><span>{ t!("site-name") }</span></a>
            <a href="#/explore" aria-current={current(Page::Explore)}>{ t!("nav-explore") }</a>
            <a href="#/learn" aria-current={current(Page::Lessons)}>{ t!("nav-learn") }</a>
            <a href="#/graph" aria-current={current(Page::Graph)}>{ t!("nav-graph") }</a>
            <a href="#/heatmap" aria-current={current(Page::Heatmap)}>{ t!("nav-files") }</a>
        </nav>
    };
    let switches = html! {
        <>{ language_switch(&link) }<button class="theme-switch" aria-label={theme_label.clone()} title={theme_label} onclick={toggle_theme} /></>
    };
    let has_figure = link.page.has_figure();
    let kept = KeptFiles::on(&window().document().into());
    html! {
        <Themed {dark}>
            <Shell link={has_figure.then(|| link.clone())} header={(!is_framed).then_some([navigation, switches])}>
                <main>
                    <DeskProvider takes={AcceptedFiles::Either} link={Rc::new(link.clone())} {kept} {on_opened}>
                        { page }
                    </DeskProvider>
                </main>
                if !has_figure { <footer class="site-footer note"><a href="#/bench">{ t!("speed-title") }</a>{ " · " }<a href="#/storage">{ t!("storage-title") }</a>{ " · " }{ t!("translation-note") }{ " " }{ language_switch(&link) }</footer> }
            </Shell>
        </Themed>
    }
}
