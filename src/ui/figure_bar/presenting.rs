//! Fills the screen with a figure, enlarged for a projector. Where a frame forbids that, it fills the frame.

use gloo_events::EventListener;
use wasm_bindgen::prelude::*;
use web_sys::{FocusOptions, HtmlElement};
use yew::prelude::*;

use crate::ui::hooks::{capture_keys, window};

/// The least room that a figure's widest layout needs, with its bar. The screen is shared out over this much.
const STAGE: [f64; 2] = [1100.0, 740.0];

fn enlarge(root: &HtmlElement) {
    let zoom = (f64::from(root.offset_width()) / STAGE[0]).min(f64::from(root.client_height()) / STAGE[1]).max(1.0);
    _ = root.style().set_property("--zoom", &zoom.to_string());
}

/// Keeps the figure's place in its page while it is away, so that the page does not shrink and scroll.
fn hold_room(root: &HtmlElement, height: Option<i32>) {
    if let Some(parent) = root.parent_element() {
        _ = parent
            .unchecked_into::<HtmlElement>()
            .style()
            .set_property("min-height", &height.map_or(String::new(), |height| format!("{height}px")));
    }
}

/// Whether it is on, and its switch.
#[hook]
pub fn use_presenting(root: &NodeRef) -> (bool, Callback<()>) {
    let is_on = use_state_eq(|| false);
    let setter = is_on.setter();
    let node = root.clone();
    use_effect_with(*is_on, move |&is_on| {
        let root = node.cast::<HtmlElement>().filter(|_| is_on);
        let listeners = root.clone().map(|root| {
            // The top layer escapes a slide's transform and clipping, which fixed positioning alone does not.
            if !root.matches(":fullscreen").unwrap_or(false) {
                _ = root.set_attribute("popover", "manual").and_then(|()| root.show_popover());
            }
            _ = root.focus();
            enlarge(&root);
            let resized = root.clone();
            let left = root.clone();
            let asked = root.clone();
            let escape = setter.clone();
            [
                EventListener::new(&window(), "resize", move |_| enlarge(&resized)),
                EventListener::new(&root, "fullscreenchange", move |_| {
                    enlarge(&left);
                    setter.set(left.matches(":fullscreen").unwrap_or(false));
                }),
                capture_keys(move |event| {
                    let has_dialog = asked.query_selector("dialog[open]").ok().flatten().is_some();
                    (event.key() == "Escape" && !has_dialog).then(|| escape.set(false)).is_some()
                }),
            ]
        });
        move || {
            drop(listeners);
            let Some(root) = root else { return };
            _ = root.remove_attribute("popover");
            hold_room(&root, None);
            // The focus was on the root, which can no longer hold it.
            if let Some(switch) = root.query_selector(".present").ok().flatten() {
                let in_place = FocusOptions::new();
                in_place.set_prevent_scroll(true);
                _ = switch.unchecked_into::<HtmlElement>().focus_with_options(&in_place);
            }
            if root.matches(":fullscreen").unwrap_or(false) {
                window().document().inspect(|document| document.exit_fullscreen());
            }
        }
    });

    let root = root.clone();
    let was_on = *is_on;
    let toggle = move |()| {
        let root = root.cast::<HtmlElement>().filter(|_| !was_on);
        let is_on = is_on.setter();
        root.iter().for_each(|root| hold_room(root, Some(root.offset_height())));
        let request = root.and_then(|root| root.unchecked_into::<Screenable>().request_fullscreen().ok());
        yew::platform::spawn_local(async move {
            if let Some(request) = request {
                let _granted_or_refused = request.await;
            }
            is_on.set(!was_on);
        });
    };
    (was_on, toggle.into())
}

// web-sys drops the promise, whose rejection would then be reported as uncaught.
#[wasm_bindgen]
extern "C" {
    type Screenable;

    #[wasm_bindgen(method, catch, js_name = requestFullscreen)]
    fn request_fullscreen(this: &Screenable) -> Result<js_sys::Promise, JsValue>;
}
