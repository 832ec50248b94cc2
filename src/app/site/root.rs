//! The site's root component, which shows the page that the address names.

use std::rc::Rc;

use yew::prelude::*;

use super::address::{SiteAction, SiteState, use_site_state};
use super::home::HomePage;
use super::navigation::{figure_footer, footer, header, narrow_language_switch, page_title};
use super::on_demand::on_demand_page;
use crate::app::explorer::storage::StoredModels;
use crate::app::figures::{FigureCallbacks, first_figure};
use crate::app::playlist::{PlaylistBuilder, shareable};
use crate::data::reading::{AcceptedFiles, DataKind};
use crate::state::{ExplorerState, Link, Named, Page, Theme};
use crate::t;
use crate::ui::figure_bar::FigureShell;
use crate::ui::hooks::{load_preference, store_preference, window};
use crate::ui::open_files::bar::link_to_file;
use crate::ui::open_files::{FileContentKind, FileStore, NewlyOpenedFile, OpenFilesProvider};
use crate::ui::views::theme::{Themed, use_dark};
use crate::ui::views::worker_status;

const DEFAULT_IMAGE_MODEL: &str = "google/vit-base-patch16-224";

/// The page that shows a file for which the current figure has no use of its own.
fn link_for_opened_file(NewlyOpenedFile { kind, name, settings }: NewlyOpenedFile) -> Link {
    match kind {
        FileContentKind::Maps => link_to_file(DataKind::Map, name, &settings),
        FileContentKind::Graph => link_to_file(DataKind::Graph, name, &settings),
        FileContentKind::Image => Link::to_explorer(ExplorerState {
            model: DEFAULT_IMAGE_MODEL.to_owned(),
            image: Some(name),
            ..ExplorerState::default()
        }),
    }
}

fn page_content(
    link: &Link,
    callbacks: FigureCallbacks,
    on_explorer_address: Callback<Option<String>>,
    is_framed: bool,
) -> Html {
    let on_status = callbacks.on_status.clone();
    let notices = &link.notices;
    // An iframe's language is its host's choice.
    let language_switch = if is_framed { Html::default() } else { narrow_language_switch(link) };
    match &link.page {
        Page::Home => html! {
            <>
                { worker_status::notices(notices) }
                <HomePage {on_status} {on_explorer_address} />
            </>
        },
        // A page that is only a figure has no visible heading, so this one is for screen readers.
        Page::Explore | Page::Heatmap => html! {
            <>
                <h1 class="unseen">{ page_title(&link.page) }</h1>
                { first_figure(link, callbacks) }
            </>
        },
        Page::Model | Page::Analysis | Page::Chat | Page::Graph | Page::Worksheet | Page::Train => html! {
            <>
                <h1 class="unseen">{ page_title(&link.page) }</h1>
                { on_demand_page(link, callbacks, language_switch) }
            </>
        },
        Page::Lessons | Page::Lesson(_) | Page::Playlist | Page::Speed => {
            on_demand_page(link, callbacks, language_switch)
        }
        Page::Storage => html! {
            <div class="home narrow">
                { worker_status::notices(notices) }
                <h1>{ t!("storage-title") }</h1>
                <p class="lead">{ t!("storage-lead") }</p>
                <StoredModels {on_status} />
            </div>
        },
    }
}

#[derive(PartialEq, Properties)]
pub struct SiteProps {
    /// Whether this is `embed.html` in an iframe, which has no navigation and adds nothing to its host's history.
    pub is_framed: bool,
}

#[component]
pub fn Site(&SiteProps { is_framed }: &SiteProps) -> Html {
    let SiteState { link, on_action, on_status } = use_site_state(is_framed);
    let stored_theme =
        use_state(|| load_preference("theme").and_then(|name| Theme::from_name(&name)).unwrap_or_default());
    let is_dark = use_dark(link.theme.unwrap_or(*stored_theme));
    let on_toggle_theme = on_action.reform(move |_| {
        let theme = if is_dark { Theme::Light } else { Theme::Dark };
        store_preference("theme", theme.name());
        stored_theme.set(theme);
        SiteAction::ClearTheme
    });
    let dispatch = use_callback(on_action.clone(), |action, on_action| on_action.emit(SiteAction::Explorer(action)));
    let on_opened = use_callback(on_action.clone(), |file, on_action| {
        on_action.emit(SiteAction::Open(Box::new(link_for_opened_file(file))));
        true
    });
    let on_patch = use_callback(on_action, |patch, on_action| on_action.emit(SiteAction::Patch(patch)));
    use_effect_with(link.page.clone(), |page| {
        window().scroll_to_with_x_and_y(0.0, 0.0);
        if let Some(document) = window().document() {
            document.set_title(&page_title(page));
        }
    });

    // The sentence that a reader types on the home page follows them through the navigation.
    let home_explorer_address = use_state_eq(|| None);
    let on_explorer_address = use_callback(home_explorer_address.setter(), |address, setter| setter.set(address));
    let explorer_address = if link.page == Page::Home { (*home_explorer_address).clone() } else { None };
    let header = (!is_framed).then(|| header(&link, explorer_address, is_dark, on_toggle_theme));
    let has_figure = link.page.has_figure();
    let callbacks = FigureCallbacks { dispatch, on_patch, on_status };
    let file_store = FileStore::on(&window().document().into());
    html! {
        <Themed dark={is_dark}>
            <FigureShell link={has_figure.then(|| shareable(&link))} {header}>
                <main>
                    <OpenFilesProvider accepts={AcceptedFiles::Either} link={Rc::new(link.clone())}
                        {file_store} {on_opened}>
                        { page_content(&link, callbacks, on_explorer_address, is_framed) }
                    </OpenFilesProvider>
                </main>
                if !has_figure {
                    { footer(&link) }
                } else if !is_framed {
                    { figure_footer(&link) }
                }
                <PlaylistBuilder />
            </FigureShell>
        </Themed>
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_file_opens_on_the_page_that_can_show_it() {
        let open =
            |kind| link_for_opened_file(NewlyOpenedFile { kind, name: "file:a".into(), settings: Rc::default() });
        assert_eq!(open(FileContentKind::Maps).page, Page::Heatmap);
        assert_eq!(open(FileContentKind::Graph).page, Page::Graph);
        assert_eq!(open(FileContentKind::Graph).settings.get("src"), Some("file:a"));
        assert_eq!(open(FileContentKind::Image).explorer.image.as_deref(), Some("file:a"));
    }
}
