//! Listens for a presenter's clicker, which sends Page Up and Page Down.

use gloo_events::{EventListener, EventListenerOptions, EventListenerPhase};
use wasm_bindgen::JsCast;
use yew::prelude::*;

use super::window;

/// A Yew context that says whether the figure fills the screen.
#[derive(Clone, Copy, PartialEq)]
pub struct PresentationMode(pub bool);

/// Calls `handle` on each key press before the embedding page sees it. The press goes no further if it returns `true`.
pub fn capture_keys(handle: impl Fn(&KeyboardEvent) -> bool + 'static) -> EventListener {
    let options = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
    EventListener::new_with_options(&window(), "keydown", options, move |event| {
        if event.dyn_ref().is_some_and(&handle) {
            event.prevent_default();
            event.stop_propagation();
        }
    })
}

/// While the figure is presented, calls `on_click` with −1 for Page Up and 1 for Page Down.
#[hook]
pub fn use_presenter_clicker(on_click: Callback<isize>) {
    let is_presenting = use_context() == Some(PresentationMode(true));
    let on_click = super::use_queued_callback(on_click);
    use_effect_with(is_presenting, move |&is_presenting| {
        let listener = is_presenting.then(|| {
            capture_keys(move |event| {
                let step = match event.key().as_str() {
                    "PageUp" => -1,
                    "PageDown" => 1,
                    _ => return false,
                };
                on_click.emit(step);
                true
            })
        });
        move || drop(listener)
    });
}
