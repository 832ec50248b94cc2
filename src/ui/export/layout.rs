//! Lays a figure out again for an export, where it stands on the page, and afterwards puts it back.
//!
//! Views follow the size of their element, so this sets that size and waits for them. The rules for `[data-paper]` in
//! `export.css` do the rest.

use std::cell::Cell;

use gloo_timers::future::TimeoutFuture;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};

use super::options::ExportOptions;
use super::registry::{ExportLook, set_look};
use super::svg::content_width;
use crate::ui::hooks::{next_paint, select_all};

/// The most tiles that share a row in any figure.
const MAX_TILES_IN_ROW: u8 = 3;
/// The least gap between two tiles, in CSS pixels.
const TILE_GAP: f64 = 14.0;

thread_local! {
    static IS_TAKEN: Cell<bool> = const { Cell::new(false) };
}

/// One export's turn. While it lasts, no other export changes or traces a figure.
pub struct Turn(());

impl Turn {
    pub async fn wait() -> Self {
        while IS_TAKEN.replace(true) {
            TimeoutFuture::new(20).await;
        }
        Self(())
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        IS_TAKEN.set(false);
    }
}

/// Waits until `figure` has stopped changing, as its views are resized and their animations end. One that is playing is
/// awaited for a second or two.
pub async fn settle(figure: &Element) {
    const MAX_LOOKS: usize = 30;
    // This is longer than one frame of an animation.
    const PAUSE_MS: u32 = 25;
    let mut previous = String::new();
    for _ in 0..MAX_LOOKS {
        next_paint().await;
        TimeoutFuture::new(PAUSE_MS).await;
        let markup = figure.inner_html();
        if markup == previous {
            break;
        }
        previous = markup;
    }
}

/// A style property that has been set on an element.
struct Override {
    element: HtmlElement,
    property: &'static str,
}

struct ScrollPosition {
    element: Element,
    top: i32,
}

/// A figure that is laid out for an export, and what it takes to undo that.
pub struct ExportLayout {
    figure: Element,
    overrides: Vec<Override>,
    scroll_positions: Vec<ScrollPosition>,
}

impl ExportLayout {
    /// Lays out the figure that is or holds `target`. It returns `None` if the layout on screen will do.
    pub async fn apply(target: &Element, options: &ExportOptions) -> Option<Self> {
        let look = ExportLook { is_on_paper: options.paper.is_some(), hides_selection: !options.has_selection };
        if look == ExportLook::default() {
            return None;
        }
        let figure = target.closest("[data-about]").ok().flatten().unwrap_or_else(|| target.clone());
        let scroll_positions =
            select_all(&figure, ".arcs").map(|element| ScrollPosition { top: element.scroll_top(), element }).collect();
        let mut layout = Self { figure: figure.clone(), overrides: Vec::new(), scroll_positions };
        set_look(&figure, look);
        let Some(paper) = options.paper else {
            settle(&figure).await;
            return Some(layout);
        };

        // If the page grew shorter, the browser would scroll it.
        layout.set(&figure, "margin-bottom", figure.client_height().into());
        _ = figure.set_attribute("data-paper", if options.has_caption { "" } else { "no-caption" });
        // A tile has only its share of a row, so its figure is made as wide as that many tiles, while the tile fits.
        let width = content_width(paper);
        let row_width = |tiles: u8| f64::from(tiles) * (width + TILE_GAP) - TILE_GAP;
        for tiles in (1..=if figure == *target { 1 } else { MAX_TILES_IN_ROW }).rev() {
            layout.resize(row_width(tiles)).await;
            if f64::from(target.client_width()) <= width {
                break;
            }
        }
        for drawing in select_all(&figure, ".drawing") {
            layout.trim(&drawing);
        }
        Some(layout)
    }

    /// Sets a length through the CSSOM, since a strict Content-Security-Policy forbids the style attribute.
    fn set(&mut self, element: &Element, property: &'static str, pixels: f64) {
        let element: HtmlElement = element.clone().unchecked_into();
        _ = element.style().set_property(property, &format!("{pixels}px"));
        self.overrides.push(Override { element, property });
    }

    async fn resize(&mut self, width: f64) {
        let figure = self.figure.clone();
        self.set(&figure, "width", width);
        // A lesson's figure takes its width from a ruler outside it.
        let lesson = figure.closest(".lesson").ok().flatten();
        if let Some(ruler) = lesson.and_then(|lesson| lesson.query_selector(".ruler").ok()?) {
            self.set(&ruler, "width", width);
        }
        settle(&figure).await;
    }

    /// Closes the blank bands above and below what a view has drawn, or makes room for a column that overflows.
    /// Margins do that without resizing the view, which would lay it out once more.
    fn trim(&mut self, drawing: &Element) {
        const PADDING: f64 = 5.0;
        let frame = drawing.get_bounding_client_rect();
        let height = f64::from(drawing.client_height());
        let scale = frame.height() / height;
        let mut top = f64::MAX;
        let mut bottom = f64::MIN;
        for mark in select_all(drawing, "canvas, svg > *, h4, p, li, span") {
            let rect = mark.get_bounding_client_rect();
            if rect.height() > 0.0 {
                top = top.min((rect.top() - frame.top()) / scale - PADDING);
                bottom = bottom.max((rect.bottom() - frame.top()) / scale + PADDING);
            }
        }
        if top < bottom {
            self.set(drawing, "margin-top", -top.max(0.0).floor());
            self.set(drawing, "margin-bottom", bottom.min(drawing.scroll_height().into()).ceil() - height);
        }
    }

    pub async fn undo(self) {
        for Override { element, property } in &self.overrides {
            _ = element.style().set_property(property, "");
            if element.get_attribute("style").is_some_and(|style| style.is_empty()) {
                _ = element.remove_attribute("style");
            }
        }
        _ = self.figure.remove_attribute("data-paper");
        set_look(&self.figure, ExportLook::default());
        settle(&self.figure).await;
        for ScrollPosition { element, top } in &self.scroll_positions {
            element.set_scroll_top(*top);
        }
    }
}
