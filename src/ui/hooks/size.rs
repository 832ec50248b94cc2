//! Measures an element, and follows it as it is resized.

use wasm_bindgen::prelude::*;
use web_sys::{Element, ResizeObserver};
use yew::prelude::*;

/// An element's inner size in CSS pixels, before any transform.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Size {
    pub width: f32,
    pub height: f32,
}

/// The size of the element at `node`. It is zero during the first render.
#[hook]
pub fn use_size(node: &NodeRef) -> Size {
    let size = use_state_eq(Size::default);
    let setter = size.setter();
    use_effect_with(node.clone(), move |node| {
        let element: Element = node.cast().expect("the measured element is always rendered");
        let measured = element.clone();
        let measure = move || {
            // A hidden element measures zero. Ignoring that lets a hidden figure keep its layout and its state.
            if measured.client_width() > 0 {
                setter.set(Size { width: measured.client_width() as f32, height: measured.client_height() as f32 });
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
    *size
}
