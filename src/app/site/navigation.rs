//! What surrounds every page of the site: its title, the header and the footer.

use yew::prelude::*;

use crate::app::figures::page_name;
use crate::base::strings::Language;
use crate::state::{Link, Page};
use crate::t;
use crate::ui::figure_bar::SiteHeader;
use crate::ui::hooks::store_preference;

pub const EXPLORER: &str = "#/explore";
pub const MODEL_TOUR: &str = "#/model?tour=1";
pub const ANALYSIS: &str = "#/analyse";
pub const CHAT: &str = "#/chat";
pub const FIRST_LESSON: &str = "#/learn/why";
pub const WORKSHEET: &str = "#/worksheet";
/// The graph page at the end of its training. A link that names no epoch opens on the random weights before it.
pub const TRAINED_GRAPH: &str = "#/graph?v=1&epoch=300";
/// The training page, which trains in view until its induction heads have formed.
pub const TRAINING: &str = "#/train?v=1&step=200";

/// The title of a page, for the browser's tab and for screen readers.
pub fn page_title(page: &Page) -> String {
    page_name(page).map_or_else(|| t!("site-name"), |name| t!("title-page", page = name))
}

/// A link to the current address in the other language. Following it starts the site again in that language.
fn language_link(link: &Link, class: &'static str) -> Html {
    let other = if Language::current() == Language::English { Language::Chinese } else { Language::English };
    let href = Link { language: Some(other), ..link.clone() }.fragment();
    let onclick = move |_| store_preference("language", other.tag());
    html! { <a {class} {href} lang={other.tag()} {onclick}>{ t!("language-other") }</a> }
}

/// The language switch of a narrow screen, whose header has no room for it.
pub fn narrow_language_switch(link: &Link) -> Html {
    language_link(link, "narrow-language")
}

/// `explorer_address` is where "Explore" leads, if the page has something of the reader's to take there.
pub fn header(
    link: &Link,
    explorer_address: Option<String>,
    is_dark: bool,
    on_toggle_theme: Callback<MouseEvent>,
) -> SiteHeader {
    let explorer_address = explorer_address.unwrap_or_else(|| EXPLORER.to_owned());
    let section = if let Page::Lesson(_) = link.page { &Page::Lessons } else { &link.page };
    let current = |page: Page| (*section == page).then_some("page");
    let navigation = html! {
        <nav>
            <a class="brand" href="#/" aria-current={current(Page::Home)}>
                <img src="icon.svg" alt="" />
                <span>{ t!("site-name") }</span>
            </a>
            <a href="#/model" aria-current={current(Page::Model)}>{ t!("nav-model") }</a>
            <a href={explorer_address} aria-current={current(Page::Explore)}>{ t!("nav-explore") }</a>
            <a class="if-roomy" href={ANALYSIS} aria-current={current(Page::Analysis)}>{ t!("nav-analyse") }</a>
            <a class="if-roomy" href={CHAT} aria-current={current(Page::Chat)}>{ t!("chat-title") }</a>
            <a href="#/learn" aria-current={current(Page::Lessons)}>{ t!("nav-learn") }</a>
            <a href={TRAINED_GRAPH} aria-current={current(Page::Graph)}>{ t!("nav-graph") }</a>
            <a href="#/heatmap" aria-current={current(Page::Heatmap)}>{ t!("nav-files") }</a>
        </nav>
    };
    let label = if is_dark { t!("theme-light") } else { t!("theme-dark") };
    let switches = html! {
        <>
            { language_link(link, "language") }
            <button class="theme-switch" aria-label={label.clone()} title={label} onclick={on_toggle_theme} />
        </>
    };
    SiteHeader { navigation, switches }
}

pub fn footer(link: &Link) -> Html {
    html! {
        <footer class="site-footer note">
            <a href={ANALYSIS}>{ t!("analysis-title") }</a>
            { " · " }
            <a href={CHAT}>{ t!("chat-title") }</a>
            { " · " }
            <a href={TRAINING}>{ t!("train-title") }</a>
            { " · " }
            <a href="#/bench">{ t!("speed-title") }</a>
            { " · " }
            <a href="#/storage">{ t!("storage-title") }</a>
            { " · " }
            { t!("translation-note") }
            { " " }
            { language_link(link, "language") }
        </footer>
    }
}

/// What follows a figure on the site: a way back to all its controls if the link leaves some out, and on a narrow
/// screen, whose header has no room for it, the language switch. A lesson has that in its own header.
pub fn figure_footer(link: &Link) -> Html {
    let whole = link.with_everything();
    let is_whole = whole == *link;
    html! {
        if !is_whole || !matches!(link.page, Page::Lesson(_)) {
            <footer class={classes!("figure-footer", is_whole.then_some("narrow-only"))}>
                if !is_whole {
                    <a href={whole.fragment()}>{ t!("show-everything") }</a>
                }
                { narrow_language_switch(link) }
            </footer>
        }
    }
}
