//! Fills the screen with a figure, enlarged for a projector. Where an iframe forbids that, it fills the iframe.

use gloo_events::EventListener;
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;
use yew::prelude::*;

use super::shortcuts::handle_shortcut;
use crate::ui::hooks::{focus_without_scrolling, use_presentation_keys, use_queued_callback, window};

// The room that a figure's widest layout needs with its bar, in CSS pixels.
const LAYOUT_WIDTH: f64 = 1100.0;
const LAYOUT_HEIGHT: f64 = 740.0;
/// The height of the bar, which must match the stylesheet.
const BAR_HEIGHT: f64 = 44.0;

// The binding in web-sys drops the promise, whose rejection would then be reported as uncaught.
#[wasm_bindgen]
extern "C" {
    type FullscreenTarget;

    #[wasm_bindgen(method, catch, js_name = requestFullscreen)]
    fn request_fullscreen(this: &FullscreenTarget) -> Result<js_sys::Promise, JsValue>;
}

/// Whether a figure is being presented, and the callback that starts or stops that.
pub struct Presentation {
    pub is_on: bool,
    pub toggle: Callback<()>,
}

/// The largest zoom at which the layout fits a screen of this size. It never shrinks the figure.
fn zoom_to_fit(width: i32, height: i32) -> f64 {
    (f64::from(width) / LAYOUT_WIDTH).min(f64::from(height) / LAYOUT_HEIGHT).max(1.0)
}

/// Sets the CSS properties `--zoom`, and `--room`, which is the height that the figure has before it is zoomed.
fn update_zoom(root: &HtmlElement) {
    let zoom = zoom_to_fit(root.offset_width(), root.client_height());
    _ = root.style().set_property("--zoom", &zoom.to_string());
    let room = (f64::from(root.client_height()) - BAR_HEIGHT) / zoom;
    _ = root.style().set_property("--room", &room.floor().to_string());
}

fn is_fullscreen(root: &HtmlElement) -> bool {
    root.matches(":fullscreen").unwrap_or(false)
}

/// Reserves the figure's height in its page, so that the page does not shrink and scroll. `None` releases it.
fn reserve_height(root: &HtmlElement, height: Option<i32>) {
    if let Some(parent) = root.parent_element() {
        let min_height = height.map_or(String::new(), |height| format!("{height}px"));
        _ = parent.unchecked_into::<HtmlElement>().style().set_property("min-height", &min_height);
    }
}

/// Lifts the figure over its page, and returns the listeners that resize it and that end the presentation.
fn enter(root: &HtmlElement, set_on: &Callback<bool>) -> [EventListener; 2] {
    // A popover is in the top layer, which escapes a slide's transform and clipping. Fixed positioning does not.
    if !is_fullscreen(root) {
        _ = root.set_attribute("popover", "manual").and_then(|()| root.show_popover());
    }
    // A slide may have taken the focus already.
    if !root.matches(":has(.frame :focus)").unwrap_or(false) {
        _ = root.focus();
    }
    update_zoom(root);

    let on_resize = {
        let root = root.clone();
        move |_: &Event| update_zoom(&root)
    };
    let on_fullscreen_change = {
        let root = root.clone();
        let set_on = set_on.clone();
        move |_: &Event| {
            update_zoom(&root);
            set_on.emit(is_fullscreen(&root));
        }
    };
    [
        EventListener::new(&window(), "resize", on_resize),
        EventListener::new(root, "fullscreenchange", on_fullscreen_change),
    ]
}

/// Whether a key press ends the presentation. While a dialog is open, Escape closes only that.
fn ends_presentation(root: &NodeRef, event: &KeyboardEvent) -> bool {
    let dialog = root.cast::<HtmlElement>().and_then(|root| root.query_selector("dialog[open]").ok().flatten());
    event.key() == "Escape" && dialog.is_none()
}

/// Puts the figure back in its page.
fn leave(root: &HtmlElement) {
    _ = root.remove_attribute("popover");
    reserve_height(root, None);
    // The focus was on the root, which can no longer hold it.
    if let Some(button) = root.query_selector(".present").ok().flatten() {
        focus_without_scrolling(&button);
    }
    if is_fullscreen(root)
        && let Some(document) = window().document()
    {
        document.exit_fullscreen();
    }
}

#[hook]
pub fn use_presentation(root: &NodeRef) -> Presentation {
    let is_on = use_state_eq(|| false);
    let setter = is_on.setter();
    // Each change waits for the effect of the one before. Otherwise an early Escape would skip `leave`.
    let set_on = use_queued_callback(Callback::from(move |is_on| setter.set(is_on)));
    let set_from_listener = set_on.clone();
    let node = root.clone();
    use_effect_with(*is_on, move |&is_on| {
        let presented = if is_on { node.cast::<HtmlElement>() } else { None };
        let listeners = presented.as_ref().map(|root| enter(root, &set_from_listener));
        move || {
            drop(listeners);
            if let Some(root) = presented {
                leave(&root);
            }
        }
    });

    let set_from_key = set_on.clone();
    let node = root.clone();
    use_presentation_keys(root.clone(), move |event| {
        let should_leave = ends_presentation(&node, event);
        if should_leave {
            set_from_key.emit(false);
        }
        should_leave || node.cast().is_some_and(|root| handle_shortcut(&root, event))
    });

    let root = root.clone();
    let was_on = *is_on;
    let toggle = move |()| {
        let mut fullscreen_request = None;
        if !was_on && let Some(root) = root.cast::<HtmlElement>() {
            reserve_height(&root, Some(root.offset_height()));
            fullscreen_request = root.unchecked_into::<FullscreenTarget>().request_fullscreen().ok();
        }
        let set_on = set_on.clone();
        yew::platform::spawn_local(async move {
            if let Some(request) = fullscreen_request {
                let _granted_or_refused = request.await;
            }
            set_on.emit(!was_on);
        });
    };
    Presentation { is_on: was_on, toggle: toggle.into() }
}

#[cfg(test)]
mod tests {
    use super::zoom_to_fit;

    #[test]
    fn the_tighter_side_sets_the_zoom_and_a_small_screen_gets_none() {
        assert_eq!(zoom_to_fit(2200, 5000), 2.0);
        assert_eq!(zoom_to_fit(5000, 1110), 1.5);
        assert_eq!(zoom_to_fit(400, 800), 1.0);
    }
}
