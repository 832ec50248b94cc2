//! Listens for keys while a figure is presented, such as the Page Up and Page Down that a presenter's clicker sends.

use gloo_events::{EventListener, EventListenerOptions, EventListenerPhase};
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

use super::window;

/// A Yew context: the element around a figure, which has the class `presenting` while the figure fills the screen.
#[derive(Clone, Default, PartialEq)]
pub struct FigureRoot(pub NodeRef);

impl FigureRoot {
    fn is_presenting(&self) -> bool {
        self.0.cast::<Element>().is_some_and(|root| root.class_list().contains("presenting"))
    }
}

/// While the figure is presented, calls `handle` on each key press before the embedding page sees it. The press goes
/// no further if `handle` returns `true`. Only the first render's `handle` is kept.
#[hook]
pub fn use_presentation_keys<F: Fn(&KeyboardEvent) -> bool + 'static>(root: FigureRoot, handle: F) {
    // It listens all the time. After a slow render, Yew lets events in before it runs effects, so a listener that was
    // added when the presentation starts would miss the first press.
    use_effect_with(root, move |root| {
        let root = root.clone();
        let options = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
        let listener = EventListener::new_with_options(&window(), "keydown", options, move |event| {
            if root.is_presenting() && event.dyn_ref().is_some_and(&handle) {
                event.prevent_default();
                event.stop_propagation();
            }
        });
        move || drop(listener)
    });
}

/// While the figure is presented, calls `on_click` with −1 for Page Up and 1 for Page Down.
#[hook]
pub fn use_presenter_clicker(on_click: Callback<isize>) {
    let root = use_context::<FigureRoot>().unwrap_or_default();
    let on_click = super::use_queued_callback(on_click);
    use_presentation_keys(root, move |event| {
        let step = match event.key().as_str() {
            "PageUp" => -1,
            "PageDown" => 1,
            _ => return false,
        };
        on_click.emit(step);
        true
    });
}
