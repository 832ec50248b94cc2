//! Listens for keys while a figure is presented, such as the Page Up and Page Down that a presenter's clicker sends.

use gloo_events::{EventListener, EventListenerOptions, EventListenerPhase};
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

use super::{FrameContext, select_all, window};

/// Whether `shell`, which is the element around a figure, now fills the screen.
fn is_presenting(shell: &NodeRef) -> bool {
    shell.cast::<Element>().is_some_and(|shell| shell.class_list().contains("presenting"))
}

/// While the figure is presented, calls `handle` on each key press before the embedding page sees it. The press goes
/// no further if `handle` returns `true`. Only the first render's `handle` is kept.
#[hook]
pub fn use_presentation_keys<F: Fn(&KeyboardEvent) -> bool + 'static>(root: NodeRef, handle: F) {
    // It listens all the time. After a slow render, Yew lets events in before it runs effects, so a listener that was
    // added when the presentation starts would miss the first press.
    use_effect_with(root, move |root| {
        let root = root.clone();
        let options = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
        let listener = EventListener::new_with_options(&window(), "keydown", options, move |event| {
            if is_presenting(&root) && event.dyn_ref().is_some_and(&handle) {
                event.prevent_default();
                event.stop_propagation();
            }
        });
        move || drop(listener)
    });
}

/// Scrolls by a page whichever presented part is cut off in the direction `by`, and returns whether there was one.
fn scroll_a_page(root: &Element, by: isize) -> bool {
    /// Rounding can leave this many pixels to scroll in a part that fits.
    const SLACK: i32 = 4;
    select_all(root, ".paged, .shell-content").any(|part| {
        let before = part.scroll_top();
        let hidden = if by < 0 { before } else { part.scroll_height() - part.client_height() - before };
        if hidden > SLACK {
            part.set_scroll_top(before + by as i32 * part.client_height() * 7 / 8);
        }
        part.scroll_top() != before
    })
}

/// While the figure is presented, calls `on_click` with −1 for Page Up and 1 for Page Down. Anything that is cut off,
/// such as a step's full text, is paged through first.
#[hook]
pub fn use_presenter_clicker(on_click: Callback<isize>) {
    let frame = use_context::<FrameContext>().filter(|frame| !frame.is_in_playlist);
    let root = frame.map(|frame| frame.shell).unwrap_or_default();
    let on_click = super::use_queued_callback(on_click);
    let node = root.clone();
    use_presentation_keys(root, move |event| {
        let step = match event.key().as_str() {
            "PageUp" => -1,
            "PageDown" => 1,
            _ => return false,
        };
        if !node.cast().is_some_and(|root| scroll_a_page(&root, step)) {
            on_click.emit(step);
        }
        true
    });
}
