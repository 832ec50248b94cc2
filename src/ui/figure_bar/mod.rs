//! What surrounds every figure: a bar that shares, exports and presents it.

mod copyable;
mod dialog;
mod presenting;
mod saving;
mod sharing;
mod tabling;

use yew::prelude::*;

pub use self::copyable::Copyable;
use self::dialog::Tool;
use self::presenting::use_presenting;
use self::saving::Saving;
use self::sharing::Sharing;
use self::tabling::Tabling;
use super::hooks::PresentationMode;
use crate::base::strings::Language;
use crate::state::Link;
use crate::t;

#[derive(PartialEq, Properties)]
pub struct Props {
    /// The figure's state, if there is a figure.
    pub link: Option<Link>,
    /// Its data is too large for a link, which therefore cannot restore it.
    #[prop_or_default]
    pub is_too_large: bool,
    /// The site's navigation and its theme switch. With them the bar is on top, and otherwise beneath.
    #[prop_or_default]
    pub header: Option<[Html; 2]>,
    pub children: Html,
}

fn icon(outline: &'static str) -> Html {
    html! { <svg viewBox="0 0 20 20" width="17" height="17" aria-hidden="true"><path d={outline} /></svg> }
}

#[component]
pub fn Shell(Props { link, is_too_large, header, children }: &Props) -> Html {
    let root = use_node_ref();
    let content = use_node_ref();
    let (is_presenting, toggle) = use_presenting(&root);
    let [lead, trail] =
        header.clone().unwrap_or_else(|| [html! { <span class="credit">{ t!("site-name") }</span> }, Html::default()]);
    let tools = link.as_ref().map(|link| {
        // Examples differ by language, so a translated figure's link must name its own.
        let language = link.language.or(Some(Language::current()).filter(|&language| language != Language::English));
        html! {
            <div class="tools">
                <Tool name={t!("share")} icon={icon("M8 12l4-4M9 5.5l1.5-1.5a3.9 3.9 0 0 1 5.5 5.5L14.5 11M11 14.5L9.5 16A3.9 3.9 0 0 1 4 10.5L5.5 9")}>
                    <Sharing link={Link { language, ..link.clone() }} is_too_large={*is_too_large} figure={&content} />
                </Tool>
                <Tool name={t!("export")} icon={icon("M10 3v10M6 9.5l4 4 4-4M3.5 17h13")}><Saving figure={&content} /></Tool>
                <Tool name={t!("table")} icon={icon("M3 4h14v12H3zM3 8h14M3 12h14M8 4v12")}><Tabling figure={&content} /></Tool>
                <button class="present" onclick={toggle.reform(drop)}>
                    { icon("M3 7.5V3h4.5M12.5 3H17v4.5M17 12.5V17h-4.5M7.5 17H3v-4.5") }
                    <span>{ if is_presenting { t!("stop-presenting") } else { t!("present") } }</span>
                </button>
            </div>
        }
    });
    let bar = html! { <div class={if header.is_some() { "shell-bar site-header" } else { "shell-bar" }}>{ lead }{ tools.unwrap_or_default() }{ trail }</div> };
    html! {
        <div ref={root} class={classes!("shell", is_presenting.then_some("presenting"))} tabindex={is_presenting.then_some("-1")}>
            if header.is_some() { <header>{ bar.clone() }</header> }
            <div ref={content} class="shell-content">
                <ContextProvider<PresentationMode> context={PresentationMode(is_presenting)}>{ children.clone() }</ContextProvider<PresentationMode>>
            </div>
            if header.is_none() { { bar } }
        </div>
    }
}
