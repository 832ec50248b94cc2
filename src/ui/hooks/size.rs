//! Measures an element, and follows it as it is resized.

use wasm_bindgen::prelude::*;
use web_sys::{Element, HtmlElement, ResizeObserver};
use yew::prelude::*;

/// An element's inner size in CSS pixels, before any transform.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Size {
    pub width: f32,
    pub height: f32,
}

/// Calls `measure` with the element at `node`, at first and whenever that is resized.
#[hook]
fn use_resize_observer(node: &NodeRef, measure: Callback<Element>) {
    use_effect_with(node.clone(), move |node| {
        let element: Element = node.cast().expect("the measured element is always rendered");
        let measured = element.clone();
        let measure = move || {
            // A hidden element measures zero. Ignoring that lets a hidden figure keep its layout and its state.
            if measured.client_width() > 0 {
                measure.emit(measured.clone());
            }
        };
        measure();
        let on_resize = Closure::<dyn Fn()>::new(measure);
        let observer = ResizeObserver::new(on_resize.as_ref().unchecked_ref()).expect("browsers have ResizeObserver");
        observer.observe(&element);
        move || {
            observer.disconnect();
            drop(on_resize);
        }
    });
}

/// The size of the element at `node`. It is zero during the first render.
#[hook]
pub fn use_size(node: &NodeRef) -> Size {
    let size = use_state_eq(Size::default);
    let setter = size.setter();
    let measure = move |element: Element| {
        setter.set(Size { width: element.client_width() as f32, height: element.client_height() as f32 });
    };
    use_resize_observer(node, measure.into());
    *size
}

/// Keeps a CSS property of an element at a length. A strict Content-Security-Policy forbids the style attribute.
#[hook]
pub fn use_css_length(node: &NodeRef, property: &'static str, pixels: f32) {
    use_effect_with((node.clone(), pixels), move |(node, pixels)| {
        if let Some(element) = node.cast::<HtmlElement>() {
            _ = element.style().set_property(property, &format!("{pixels}px"));
        }
    });
}

/// Keeps an element's size in its CSS properties `--natural-width` and `--natural-height`, as plain numbers, from
/// which a stylesheet can work out the scale that fits it in some room.
#[hook]
pub fn use_natural_size(node: &NodeRef) {
    let measure = |element: Element| {
        let element: HtmlElement = element.unchecked_into();
        _ = element.style().set_property("--natural-width", &element.offset_width().to_string());
        _ = element.style().set_property("--natural-height", &element.offset_height().to_string());
    };
    use_resize_observer(node, measure.into());
}
