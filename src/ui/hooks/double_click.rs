//! Keeps a double click from pressing two different buttons.
//!
//! The first click on Download puts Cancel in its place, and the first on Remove brings up the next row's Remove.

use std::cell::RefCell;

use gloo_events::{EventListener, EventListenerOptions, EventListenerPhase};
use wasm_bindgen::JsCast;
use web_sys::{DomRect, Element, MouseEvent};
use yew::prelude::*;

use super::window;

/// A button, with the name that it had when it was clicked. Yew may give the same element another purpose.
#[derive(PartialEq)]
struct Control {
    element: Element,
    name: Option<String>,
}

struct FirstClick {
    control: Control,
    frame: DomRect,
}

fn clicked_control(event: &MouseEvent) -> Option<Control> {
    let target: Element = event.composed_path().get(0).dyn_into().ok()?;
    let element = target.closest("button, a, label").ok()??;
    Some(Control { name: element.get_attribute("aria-label").or_else(|| element.text_content()), element })
}

impl FirstClick {
    /// Whether a later click was aimed at this control, and has met something else.
    fn is_missed_by(&self, event: &MouseEvent) -> bool {
        // A phone also counts two quick taps on neighbouring buttons as a double click.
        let is_in_place = (self.frame.left()..=self.frame.right()).contains(&event.client_x().into())
            && (self.frame.top()..=self.frame.bottom()).contains(&event.client_y().into());
        is_in_place && clicked_control(event).as_ref() != Some(&self.control)
    }
}

/// Drops such clicks anywhere under `root`. Quick clicks on a button that stays what it is all count.
#[hook]
pub fn use_double_click_guard(root: &NodeRef) {
    use_effect_with(root.clone(), |root| {
        let root = root.clone();
        let first = RefCell::new(None::<FirstClick>);
        // On the window, since Yew hears an event as it is captured at the figure's host.
        let options = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
        let listener = EventListener::new_with_options(&window(), "click", options, move |event| {
            let is_inside = root.get().is_some_and(|root| event.composed_path().includes(&root, 0));
            let Some(event) = event.dyn_ref::<MouseEvent>().filter(|_| is_inside) else { return };
            if event.detail() <= 1 {
                let control = clicked_control(event);
                first.replace(
                    control.map(|control| FirstClick { frame: control.element.get_bounding_client_rect(), control }),
                );
            } else if first.borrow().as_ref().is_some_and(|first| first.is_missed_by(event)) {
                event.prevent_default();
                event.stop_propagation();
            }
        });
        move || drop(listener)
    });
}
