//! Turns pointer events on a figure into positions, drags and pinches.

use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

/// A press that moves further than this many pixels is a drag, not a click.
const MAX_CLICK_TRAVEL: f32 = 5.0;

/// The position of an event in the element's own pixels, even inside a slide that CSS has scaled.
pub fn point_in(element: &Element, event: &MouseEvent) -> [f32; 2] {
    let frame = element.get_bounding_client_rect();
    let unscale = f64::from(element.client_width()) / frame.width().max(1.0);
    let x = f64::from(event.client_x()) - frame.left();
    let y = f64::from(event.client_y()) - frame.top();
    [x, y].map(|offset| (offset * unscale) as f32)
}

/// Calls `on_zoom` with a factor and a point when the reader pinches a touchpad, or turns the wheel with Ctrl held. The
/// plain wheel is left to the page. This adds a listener of its own, since Yew's is passive and so could not stop the
/// browser from zooming too.
#[hook]
pub fn use_zoom_wheel<F: Fn(f32, [f32; 2]) + 'static>(surface: &NodeRef, can_zoom: bool, on_zoom: F) {
    let latest = use_mut_ref(|| None::<F>);
    latest.replace(can_zoom.then_some(on_zoom));
    use_effect_with(surface.clone(), move |surface| {
        let element = surface.cast::<Element>().expect("the surface is rendered");
        let options = EventListenerOptions::enable_prevent_default();
        let listener = EventListener::new_with_options(&element.clone(), "wheel", options, move |event| {
            let event: &WheelEvent = event.unchecked_ref();
            if (event.ctrl_key() || event.meta_key())
                && let Some(on_zoom) = latest.borrow().as_ref()
            {
                event.prevent_default();
                let factor = (-event.delta_y().clamp(-40.0, 40.0) as f32 / 100.0).exp();
                on_zoom(factor, point_in(&element, event));
            }
        });
        move || drop(listener)
    });
}

/// How the pressed pointers moved in one event.
pub struct Movement {
    /// How far their centre moved, in pixels.
    pub by: [f32; 2],
    /// The factor by which two fingers spread apart. It is 1 for a single pointer.
    pub zoom: f32,
    pub centre: [f32; 2],
}

struct PressedPointer {
    id: i32,
    point: [f32; 2],
}

/// Tracks the pointers that are down, to tell a click from a drag or a pinch.
#[derive(Default)]
pub struct Presses {
    pressed: Vec<PressedPointer>,
    /// How far they have moved since the first went down, in pixels.
    travelled: f32,
}

impl Presses {
    pub fn press(&mut self, id: i32, point: [f32; 2]) {
        self.release(id);
        if self.pressed.is_empty() {
            self.travelled = 0.0;
        }
        self.pressed.push(PressedPointer { id, point });
    }

    pub fn release(&mut self, id: i32) {
        self.pressed.retain(|pointer| pointer.id != id);
    }

    /// Whether the latest press was a drag. The answer outlasts the release, since `click` fires after that.
    pub fn was_drag(&self) -> bool {
        self.travelled > MAX_CLICK_TRAVEL
    }

    /// Moves a pointer to `point`. The result is `None` if that pointer is not down, but only hovering.
    pub fn drag(&mut self, id: i32, point: [f32; 2]) -> Option<Movement> {
        let (centre_before, spread_before) = self.centre_and_spread();
        self.pressed.iter_mut().find(|pointer| pointer.id == id)?.point = point;
        let (centre, spread) = self.centre_and_spread();
        let by = [0, 1].map(|axis| centre[axis] - centre_before[axis]);
        self.travelled += by[0].hypot(by[1]);
        Some(Movement { by, zoom: spread / spread_before, centre })
    }

    /// The midpoint of the first two pointers, and the distance between them.
    fn centre_and_spread(&self) -> ([f32; 2], f32) {
        match &self.pressed[..] {
            [] => ([0.0; 2], 1.0),
            [only] => (only.point, 1.0),
            [PressedPointer { point: a, .. }, PressedPointer { point: b, .. }, ..] => {
                let centre = [0, 1].map(|axis| (a[axis] + b[axis]) / 2.0);
                (centre, (a[0] - b[0]).hypot(a[1] - b[1]).max(1.0))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pointer_that_is_not_down_does_not_drag() {
        let mut presses = Presses::default();
        presses.press(1, [0.0; 2]);
        assert!(presses.drag(2, [50.0; 2]).is_none());
        presses.release(1);
        assert!(presses.drag(1, [50.0; 2]).is_none());
    }

    #[test]
    fn a_press_that_moves_away_and_back_is_a_drag_until_the_next_press() {
        let mut presses = Presses::default();
        presses.press(1, [0.0; 2]);
        presses.drag(1, [4.0, 0.0]);
        assert!(!presses.was_drag());
        presses.drag(1, [0.0; 2]);
        presses.release(1);
        assert!(presses.was_drag());
        presses.press(1, [0.0; 2]);
        assert!(!presses.was_drag());
    }

    #[test]
    fn a_pinch_zooms_around_the_middle_of_two_fingers() {
        let mut presses = Presses::default();
        presses.press(1, [0.0, 10.0]);
        presses.press(2, [100.0, 10.0]);
        let movement = presses.drag(2, [200.0, 10.0]).unwrap();
        assert_eq!(movement.zoom, 2.0);
        assert_eq!(movement.centre, [100.0, 10.0]);
        assert_eq!(movement.by, [50.0, 0.0]);
    }
}
