//! Keeps the focus, and the result of what the reader did, in sight.

use js_sys::JSON;
use wasm_bindgen::prelude::*;
use web_sys::{Element, Event, FocusOptions, HtmlElement};
use yew::TargetCast;

use super::next_paint;

#[wasm_bindgen]
extern "C" {
    type Scrollable;

    #[wasm_bindgen(method, js_name = scrollIntoView)]
    fn scroll_into_view(this: &Scrollable, options: &JsValue);
}

/// Scrolls no further than it takes to show `element`, and so not at all if that is in sight.
pub fn reveal(element: &Element) {
    element.unchecked_ref::<Scrollable>().scroll_into_view(&JSON::parse(r#"{"block":"nearest"}"#).unwrap_or_default());
}

pub fn focus_without_scrolling(element: &Element) {
    let options = FocusOptions::new();
    options.set_prevent_scroll(true);
    _ = element.unchecked_ref::<HtmlElement>().focus_with_options(&options);
}

/// Once the figure that took `event` has been drawn again, focuses and reveals its first match of `selector`.
pub fn focus_after_render(event: &Event, selector: &'static str) {
    let frame = event.target_unchecked_into::<Element>().closest(".frame").ok().flatten();
    yew::platform::spawn_local(async move {
        next_paint().await;
        if let Some(target) = frame.and_then(|frame| frame.query_selector(selector).ok()?) {
            focus_without_scrolling(&target);
            reveal(&target);
        }
    });
}
