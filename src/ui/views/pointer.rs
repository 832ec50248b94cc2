//! Pointers on a figure: hover, click, drag and pinch.

use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

/// A press that moves further than this is a drag, not a click.
const DRAG_PIXELS: f32 = 5.0;

/// In the element's own pixels, even inside a slide that CSS has scaled.
pub fn point_in(element: &Element, event: &MouseEvent) -> [f32; 2] {
    let frame = element.get_bounding_client_rect();
    let unscale = f64::from(element.client_width()) / frame.width().max(1.0);
    [f64::from(event.client_x()) - frame.left(), f64::from(event.client_y()) - frame.top()]
        .map(|offset| (offset * unscale) as f32)
}

/// Gives a factor and a point for a pinch on a touchpad, or the wheel with Ctrl held. The plain wheel is left to the
/// page. Yew's own listener is passive, so it could not stop the page's zoom.
#[hook]
pub fn use_zoom_wheel<F: Fn(f32, [f32; 2]) + 'static>(surface: &NodeRef, can_zoom: bool, on_zoom: F) {
    let latest = use_mut_ref(|| None::<F>);
    latest.replace(can_zoom.then_some(on_zoom));
    use_effect_with(surface.clone(), move |surface| {
        let element = surface.cast::<Element>().expect("the surface is rendered");
        let options = EventListenerOptions::enable_prevent_default();
        let listener = EventListener::new_with_options(&element.clone(), "wheel", options, move |event| {
            let event: &WheelEvent = event.unchecked_ref();
            if let Some(on_zoom) = latest.borrow().as_ref().filter(|_| event.ctrl_key() || event.meta_key()) {
                event.prevent_default();
                on_zoom((-event.delta_y().clamp(-40.0, 40.0) as f32 / 100.0).exp(), point_in(&element, event));
            }
        });
        move || drop(listener)
    });
}

pub struct Movement {
    pub by: [f32; 2],
    pub zoom: f32,
    pub centre: [f32; 2],
}

#[derive(Default)]
pub struct Presses {
    held: Vec<(i32, [f32; 2])>,
    travelled: f32,
}

impl Presses {
    pub fn press(&mut self, pointer: i32, point: [f32; 2]) {
        self.release(pointer);
        if self.held.is_empty() {
            self.travelled = 0.0;
        }
        self.held.push((pointer, point));
    }

    pub fn release(&mut self, pointer: i32) {
        self.held.retain(|(id, _)| *id != pointer);
    }

    pub fn was_drag(&self) -> bool {
        self.travelled > DRAG_PIXELS
    }

    /// `None` if this pointer is only hovering.
    pub fn drag(&mut self, pointer: i32, point: [f32; 2]) -> Option<Movement> {
        let (centre_before, spread_before) = self.centre_and_spread();
        self.held.iter_mut().find(|(id, _)| *id == pointer)?.1 = point;
        let (centre, spread) = self.centre_and_spread();
        let by = [0, 1].map(|axis| centre[axis] - centre_before[axis]);
        self.travelled += by[0].hypot(by[1]);
        Some(Movement { by, zoom: spread / spread_before, centre })
    }

    fn centre_and_spread(&self) -> ([f32; 2], f32) {
        match self.held[..] {
            [] => ([0.0; 2], 1.0),
            [(_, only)] => (only, 1.0),
            [(_, a), (_, b), ..] => {
                ([0, 1].map(|axis| (a[axis] + b[axis]) / 2.0), (a[0] - b[0]).hypot(a[1] - b[1]).max(1.0))
            }
        }
    }
}
