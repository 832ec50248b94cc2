//! The bar that surrounds every figure, with buttons that share, export, tabulate and present it.

mod control_picker;
mod copyable;
mod dialog;
mod export_dialog;
mod frame;
mod index_menu;
mod presentation;
mod preview;
mod share_dialog;
mod shortcuts;
mod slot;
mod table_dialog;

use yew::prelude::*;

pub use self::copyable::Copyable;
use self::dialog::DialogButton;
use self::export_dialog::ExportDialog;
pub use self::frame::Frame;
use self::presentation::{Presentation, use_presentation};
use self::share_dialog::ShareDialog;
pub use self::share_dialog::with_absolute_urls;
use self::slot::Slot;
use self::table_dialog::TableDialog;
use super::hooks::{BarDialog, DialogSlot, FrameContext};
use crate::base::strings::Language;
use crate::state::{BAR_CONTROLS, Controls, Link};
use crate::t;

// The icons are SVG paths on a 20 × 20 grid.
const SHARE_ICON: &str =
    "M8 12l4-4M9 5.5l1.5-1.5a3.9 3.9 0 0 1 5.5 5.5L14.5 11M11 14.5L9.5 16A3.9 3.9 0 0 1 4 10.5L5.5 9";
const EXPORT_ICON: &str = "M10 3v10M6 9.5l4 4 4-4M3.5 17h13";
const TABLE_ICON: &str = "M3 4h14v12H3zM3 8h14M3 12h14M8 4v12";
const PRESENT_ICON: &str = "M3 7.5V3h4.5M12.5 3H17v4.5M17 12.5V17h-4.5M7.5 17H3v-4.5";

/// What the site puts in the bar, on either side of the figure's buttons.
#[derive(Clone, PartialEq)]
pub struct SiteHeader {
    pub navigation: Html,
    /// The switches for the language and the theme.
    pub switches: Html,
}

#[derive(PartialEq, Properties)]
pub struct Props {
    /// The figure's state. On a page with no figure it is `None`, and the bar has no buttons.
    pub link: Option<Link>,
    /// Whether the figure's data is too large for a link, which therefore cannot restore it.
    #[prop_or_default]
    pub is_too_large: bool,
    /// With a header the bar is above the figure, and otherwise beneath it.
    #[prop_or_default]
    pub header: Option<SiteHeader>,
    pub children: Html,
}

fn icon(path: &'static str) -> Html {
    html! {
        <svg viewBox="0 0 20 20" width="17" height="17" aria-hidden="true">
            <path d={path} />
        </svg>
    }
}

/// What the bar's buttons act on.
struct Tools<'a> {
    link: &'a Link,
    is_too_large: bool,
    figure: &'a NodeRef,
    presentation: &'a Presentation,
    on_slot: &'a Callback<Option<DialogSlot>>,
}

impl Tools<'_> {
    /// The buttons that `shown` lists.
    fn buttons(&self, shown: &Controls) -> Html {
        let &Self { link, is_too_large, figure, presentation, on_slot } = self;
        // Examples differ by language, so the link to a translated figure must name its language.
        let link = Link { language: link.language.or(Language::current_translation()), ..link.clone() };
        let present_label = if presentation.is_on { t!("stop-presenting") } else { t!("present") };
        html! {
            <div class="tools">
                if shown.shows("share") {
                    <DialogButton name={t!("share")} icon={icon(SHARE_ICON)}>
                        <ShareDialog link={link.clone()} {is_too_large} {figure} {on_slot} />
                    </DialogButton>
                }
                if shown.shows("export") {
                    <DialogButton name={t!("export")} icon={icon(EXPORT_ICON)}>
                        <ExportDialog {figure} />
                        <Slot dialog={BarDialog::Export} {link} {on_slot} />
                    </DialogButton>
                }
                if shown.shows("table") {
                    <DialogButton name={t!("table")} icon={icon(TABLE_ICON)}>
                        <TableDialog {figure} />
                    </DialogButton>
                }
                if shown.shows("present") || presentation.is_on {
                    <button class="present" onclick={presentation.toggle.reform(drop)}>
                        { icon(PRESENT_ICON) }
                        <span>{ present_label }</span>
                    </button>
                }
            </div>
        }
    }
}

/// Wraps a figure with its bar.
#[component]
pub fn FigureShell(Props { link, is_too_large, header, children }: &Props) -> Html {
    let root = use_node_ref();
    let content = use_node_ref();
    let presentation = use_presentation(&root);
    let is_presenting = presentation.is_on;
    let slot = use_state_eq(|| None::<DialogSlot>);
    let on_slot = use_callback(slot.setter(), |slot, setter| setter.set(slot));

    let controls = link.as_ref().map(|link| link.controls.clone()).unwrap_or_default();
    // The site's header is the site's own, so it keeps its buttons whatever the figure shows.
    let shown_buttons = if header.is_some() { Controls::default() } else { controls.clone() };
    let has_bar = is_presenting || BAR_CONTROLS.iter().any(|name| shown_buttons.shows(name));
    let buttons = link.as_ref().map(|link| {
        let is_too_large = *is_too_large;
        Tools { link, is_too_large, figure: &content, presentation: &presentation, on_slot: &on_slot }
            .buttons(&shown_buttons)
    });
    // An embedded figure has the site's name where the site has its navigation.
    let SiteHeader { navigation, switches } = header.clone().unwrap_or_else(|| SiteHeader {
        navigation: html! { <span class="credit">{ t!("site-name") }</span> },
        switches: Html::default(),
    });
    let bar_class = if header.is_some() { "shell-bar site-header" } else { "shell-bar" };
    let bar = html! {
        <div class={bar_class} part="bar">
            if is_presenting {
                <span class="note keys-hint">{ t!("present-keys") }</span>
            } else {
                { navigation }
            }
            { buttons.unwrap_or_default() }
            { switches }
        </div>
    };
    let context =
        FrameContext { shell: root.clone(), controls, is_presenting, is_in_playlist: false, slot: (*slot).clone() };
    html! {
        <div
            ref={root}
            class={classes!("shell", is_presenting.then_some("presenting"))}
            tabindex={is_presenting.then_some("-1")}
        >
            if header.is_some() {
                <header>{ bar.clone() }</header>
            }
            <div ref={content} class="shell-content">
                <Frame {context}>{ children.clone() }</Frame>
            </div>
            if header.is_none() && has_bar {
                { bar }
            }
        </div>
    }
}
