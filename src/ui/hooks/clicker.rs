//! A presenter's clicker, which sends Page Up and Page Down.

use gloo_events::{EventListener, EventListenerOptions, EventListenerPhase};
use wasm_bindgen::JsCast;
use yew::prelude::*;

use super::window;

/// A context: whether the figure fills the screen.
#[derive(Clone, Copy, PartialEq)]
pub struct PresentationMode(pub bool);

/// Takes a key before the host's page hears it, if `take` says so.
pub fn capture_keys(take: impl Fn(&KeyboardEvent) -> bool + 'static) -> EventListener {
    let options = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
    EventListener::new_with_options(&window(), "keydown", options, move |event| {
        if event.dyn_ref().is_some_and(&take) {
            event.prevent_default();
            event.stop_propagation();
        }
    })
}

/// Hears −1 or 1, but only while presenting.
#[hook]
pub fn use_clicker(on_click: Callback<isize>) {
    let is_presenting = use_context() == Some(PresentationMode(true));
    let on_click = super::use_in_turn(on_click);
    use_effect_with(is_presenting, move |&is_presenting| {
        let listener = is_presenting.then(|| {
            capture_keys(move |event| {
                let way = [("PageUp", -1), ("PageDown", 1)].into_iter().find(|(key, _)| *key == event.key());
                way.map(|(_, way)| on_click.emit(way)).is_some()
            })
        });
        move || drop(listener)
    });
}
