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

/// The control that the first click of a double click pressed, and where it lay at that moment.
struct FirstClick {
    control: Control,
    rect: DomRect,
}

fn clicked_control(event: &MouseEvent) -> Option<Control> {
    let target: Element = event.composed_path().get(0).dyn_into().ok()?;
    let element = target.closest("button, a, label").ok()??;
    let name = element.get_attribute("aria-label").or_else(|| element.text_content());
    Some(Control { element, name })
}

impl FirstClick {
    fn on(control: Control) -> Self {
        Self { rect: control.element.get_bounding_client_rect(), control }
    }

    /// Whether a later click was aimed at this control, but hit something that has taken its place.
    fn is_missed_by(&self, event: &MouseEvent) -> bool {
        // A phone also counts two quick taps on neighbouring buttons as a double click.
        let is_in_place = (self.rect.left()..=self.rect.right()).contains(&event.client_x().into())
            && (self.rect.top()..=self.rect.bottom()).contains(&event.client_y().into());
        is_in_place && clicked_control(event).as_ref() != Some(&self.control)
    }
}

/// Cancels a second click under `root` that hits a different control. Quick clicks on one button all count.
#[hook]
pub fn use_double_click_guard(root: &NodeRef) {
    use_effect_with(root.clone(), |root| {
        let root = root.clone();
        let first = RefCell::new(None::<FirstClick>);
        // The listener is on the window so that it runs before Yew's, which captures events at the figure's host.
        let options = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
        let listener = EventListener::new_with_options(&window(), "click", options, move |event| {
            let is_inside = root.get().is_some_and(|root| event.composed_path().includes(&root, 0));
            if !is_inside {
                return;
            }
            let Some(event) = event.dyn_ref::<MouseEvent>() else { return };
            if event.detail() <= 1 {
                first.replace(clicked_control(event).map(FirstClick::on));
            } else if first.borrow().as_ref().is_some_and(|first| first.is_missed_by(event)) {
                event.prevent_default();
                event.stop_propagation();
            }
        });
        move || drop(listener)
    });
}
