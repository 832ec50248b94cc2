//! The box around a figure, which hides the controls that `controls` leaves out, and lets the figure be scaled to fit.
//!
//! A figure needs no code for this. It only marks its elements:
//!
//! - `part="control NAME"` or `part="panel NAME"` is shown if `controls` lists `NAME`. The controls of a `Param` are
//!   named after their setting.
//! - A row with the class `controls` or `optional` is shown only as far as it holds such a part, and so is
//!   a tile around one.
//! - Anything else is the figure itself, and is always shown.

use js_sys::{Array, Reflect};
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::prelude::*;

use crate::state::Controls;
use crate::ui::hooks::{FrameContext, next_paint, reveal, use_natural_size};

/// A CSS selector for every named control and panel.
pub const NAMED_PARTS: &str = "[part~=control], [part~=panel]";
/// Below this width, a caption may lie a screen away from its cell, or under the steppers.
const NARROW_WIDTH: i32 = 700;

// A constructed stylesheet needs no `style-src` in the embedding page's Content-Security-Policy.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = CSSStyleSheet)]
    type StyleSheet;

    #[wasm_bindgen(constructor, js_class = "CSSStyleSheet")]
    fn new() -> StyleSheet;

    #[wasm_bindgen(method, js_name = replaceSync, js_class = "CSSStyleSheet")]
    fn replace_sync(this: &StyleSheet, rules: &str);
}

/// The value of the frame's `data-controls`. It goes into a stylesheet, so it keeps only the names that are plain.
fn scope_of(controls: &Controls) -> Option<String> {
    let is_plain = |name: &&str| name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-');
    controls.value()?;
    Controls::only(controls.names().filter(is_plain)).value().map(str::to_owned)
}

/// The CSS rule that hides whatever the names in `scope` leave out.
fn hiding_rule(scope: &str) -> String {
    let shown = scope.split(' ').map(|name| format!("[part~={name}]")).collect::<Vec<_>>().join(",");
    let rows = ":is(.controls,.optional,.tile:has(>.optional))";
    format!(
        "[data-controls='{scope}'] :is({NAMED_PARTS},:is({rows},{rows}>*):not(:has({shown})))\
         :not({shown},:is({shown},.banners) *){{display:none!important}}"
    )
}

/// Adds a rule to the document or shadow root that holds `element`, and returns the function that removes it.
fn adopt_rule(element: &Element, rule: &str) -> impl FnOnce() + use<> {
    let sheet = StyleSheet::new();
    sheet.replace_sync(rule);
    let root = element.get_root_node();
    let property = JsValue::from("adoptedStyleSheets");
    let adopted: Array = Reflect::get(&root, &property).unwrap_or_default().unchecked_into();
    adopted.push(&sheet);
    move || _ = Reflect::set(&root, &property, &adopted.filter(&mut |other, _, _| other != *sheet))
}

/// On a narrow screen, brings the caption of a map into sight once a tap on the map has changed it.
fn reveal_caption(frame: &NodeRef, event: &MouseEvent) -> Option<()> {
    frame.cast::<Element>().filter(|frame| frame.client_width() < NARROW_WIDTH)?;
    let drawing = event.target_unchecked_into::<Element>().closest(".stage > .drawing").ok()??;
    let caption = drawing.parent_element()?.query_selector("figcaption .caption").ok()??;
    yew::platform::spawn_local(async move {
        next_paint().await;
        reveal(&caption);
    });
    Some(())
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub context: FrameContext,
    pub children: Html,
}

#[component]
pub fn Frame(Props { context, children }: &Props) -> Html {
    let frame = use_node_ref();
    let scope = scope_of(&context.controls);
    use_natural_size(&frame);
    use_effect_with((frame.clone(), scope.clone()), |(frame, scope)| {
        let remove = frame.cast().zip(scope.as_ref()).map(|(frame, scope)| adopt_rule(&frame, &hiding_rule(scope)));
        move || {
            if let Some(remove) = remove {
                remove();
            }
        }
    });
    let onclick = {
        let frame = frame.clone();
        move |event| _ = reveal_caption(&frame, &event)
    };
    html! {
        <div ref={frame} class="frame" data-controls={scope} {onclick}>
            <ContextProvider<FrameContext> context={context.clone()}>
                { children.clone() }
            </ContextProvider<FrameContext>>
        </div>
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_could_break_out_of_the_rule_never_reaches_it() {
        assert_eq!(scope_of(&Controls::default()), None);
        assert_eq!(scope_of(&Controls::parse("text ]{}*{color:red} top-k")).unwrap(), "text top-k");
        assert_eq!(scope_of(&Controls::parse("'")).unwrap(), "none");
    }
}
