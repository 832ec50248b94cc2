//! Pointers and keys on a graph's drawing.

use std::rc::Rc;

use web_sys::Element;
use yew::prelude::*;

use super::geometry::{Frame, next_towards};
use super::{NetworkGesture, Props};
use crate::data::graph::Point;
use crate::ui::views::controls::Key;
use crate::ui::views::figure::can_hover;
use crate::ui::views::pointer::{Presses, point_in};

/// A press this close to a node takes it.
const NEAR: f32 = 12.0;
/// Of a key press that moves a node or the camera, in pixels.
const NUDGE: f32 = 16.0;
pub const ZOOM_STEP: f32 = 1.6;

/// What changes under the hand, and is not worth a link.
#[derive(Clone, Copy, PartialEq)]
pub struct Handling {
    pub camera: Frame,
    /// By the pointer or by the arrow keys.
    pub pointed: Option<usize>,
    pub dragged: Option<(usize, Point)>,
}

pub enum Handle {
    /// By pixels, and by a factor around a pivot.
    Move(Point, f32, Point),
    ShowAll,
    Point(Option<usize>),
    Drag(Option<(usize, Point)>),
}

impl Reducible for Handling {
    type Action = Handle;

    fn reduce(self: Rc<Self>, action: Handle) -> Rc<Self> {
        Rc::new(match action {
            Handle::Move(by, zoom, pivot) => Self { camera: self.camera.moved(by, zoom, pivot), ..*self },
            Handle::ShowAll => Self { camera: Frame::IDENTITY, ..*self },
            Handle::Point(pointed) => Self { pointed, ..*self },
            Handle::Drag(dragged) => Self { dragged, ..*self },
        })
    }
}

#[derive(Default)]
pub struct Hand {
    presses: Presses,
    /// The node under the first press.
    held: Option<usize>,
}

pub struct Input {
    pub props: Props,
    pub surface: NodeRef,
    pub handling: UseReducerHandle<Handling>,
    pub hand: Rc<std::cell::RefCell<Hand>>,
    pub radius: f32,
}

impl Input {
    fn frame(&self) -> Frame {
        self.props.frame.through(self.handling.camera)
    }

    fn point(&self, event: &MouseEvent) -> Point {
        self.surface.cast().map_or([0.0; 2], |element| point_in(&element, event))
    }

    fn node_at(&self, point: Point) -> Option<usize> {
        let gaps = (0..self.props.places.len())
            .map(|node| (node, self.props.body(node, self.frame(), self.radius).gap_to(point)));
        gaps.filter(|&(_, gap)| gap < NEAR).min_by(|(_, a), (_, b)| a.total_cmp(b)).map(|(node, _)| node)
    }

    pub fn press(&self, event: PointerEvent) {
        let point = self.point(&event);
        let hand = &mut *self.hand.borrow_mut();
        if event.button() == 0 {
            _ = self.surface.cast::<Element>().map(|surface| surface.set_pointer_capture(event.pointer_id()));
            hand.presses.press(event.pointer_id(), point);
            hand.held = self.node_at(point).filter(|_| event.is_primary());
        }
    }

    pub fn drag(&self, event: PointerEvent) {
        let point = self.point(&event);
        let hand = &mut *self.hand.borrow_mut();
        match (hand.presses.drag(event.pointer_id(), point), hand.held.filter(|_| self.props.is_editable())) {
            (None, _) => self.handling.dispatch(Handle::Point(self.node_at(point).filter(|_| can_hover(&event)))),
            _ if !self.props.is_movable || !hand.presses.was_drag() => {}
            (Some(_), Some(node)) => self.handling.dispatch(Handle::Drag(Some((node, self.frame().place(point))))),
            (Some(movement), None) => self.handling.dispatch(Handle::Move(movement.by, movement.zoom, movement.centre)),
        }
    }

    pub fn release(&self, event: PointerEvent) {
        let place = self.frame().place(self.point(&event));
        let hand = &mut *self.hand.borrow_mut();
        let was_down = hand.presses.drag(event.pointer_id(), self.point(&event)).is_some();
        hand.presses.release(event.pointer_id());
        self.handling.dispatch(Handle::Drag(None));
        let gesture = match (hand.held.take(), hand.presses.was_drag()) {
            _ if !was_down || event.type_() == "pointercancel" => return,
            (Some(node), false) => NetworkGesture::Node(node),
            (Some(node), true) if self.props.is_editable() => NetworkGesture::Move(node, place),
            (None, false) => NetworkGesture::Ground(place),
            _ => return,
        };
        self.props.on_gesture.emit(gesture);
    }

    pub fn zoom(&self, factor: f32) {
        let middle = [self.props.size.width / 2.0, self.props.size.height / 2.0];
        let pivot = self.props.selected.map(|node| self.frame().pixel(self.props.places[node]));
        self.handling.dispatch(Handle::Move(
            [0.0; 2],
            factor,
            pivot.filter(|&pivot| self.props.shows(pivot)).unwrap_or(middle),
        ));
    }

    pub fn key(&self, key: Key) {
        let Props { places, selected, on_gesture, size, .. } = &self.props;
        let frame = self.frame();
        let node = self.handling.pointed.filter(|&node| node < places.len()).or(*selected).unwrap_or(0);
        let nudged = |way: [f32; 2]| [0, 1].map(|axis| places[node][axis] + way[axis] * NUDGE / frame.scale[axis]);
        match key {
            Key::Arrow(way, true) if self.props.is_editable() => {
                on_gesture.emit(NetworkGesture::Move(node, nudged(way.map(|by| by as f32))));
            }
            Key::Arrow(way, _) => {
                let next = next_towards(places, node, way).unwrap_or(node);
                let pixel @ [x, y] = frame.pixel(places[next]);
                if !self.props.shows(pixel) {
                    self.handling.dispatch(Handle::Move([size.width / 2.0 - x, size.height / 2.0 - y], 1.0, pixel));
                }
                self.handling.dispatch(Handle::Point(Some(next)));
            }
            Key::Press => on_gesture.emit(NetworkGesture::Node(node)),
            Key::Other("Delete" | "Backspace") => on_gesture.emit(NetworkGesture::Remove(node)),
            Key::Other(sign) => self.zoom(if sign == "-" { ZOOM_STEP.recip() } else { ZOOM_STEP }),
        }
    }
}
