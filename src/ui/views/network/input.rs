//! Handles the pointer and the keyboard on a graph's drawing.

use std::cell::RefCell;
use std::rc::Rc;

use web_sys::Element;
use yew::prelude::*;

use super::geometry::{Transform, next_towards};
use super::props::{NetworkGesture, Props};
use crate::data::graph::Point;
use crate::ui::views::controls::Key;
use crate::ui::views::figure::can_hover;
use crate::ui::views::pointer::{Movement, Presses, point_in};

/// A pointer within this many pixels of a node is on it.
const HIT_DISTANCE: f32 = 12.0;
/// How far Shift and an arrow key move a node, in pixels.
const KEY_STEP: f32 = 16.0;
pub const ZOOM_STEP: f32 = 1.6;

/// The passing state of a drawing, which links do not record.
#[derive(Clone, Copy, PartialEq)]
pub struct Interaction {
    pub camera: Transform,
    /// The node that the pointer is over, or that the arrow keys have reached.
    pub hovered: Option<usize>,
    /// The node that is being dragged, and its position so far.
    pub dragged: Option<(usize, Point)>,
}

pub enum InteractionAction {
    /// Pans `by` some pixels, and zooms around the pixel `pivot`.
    MoveCamera {
        by: Point,
        zoom: f32,
        pivot: Point,
    },
    ResetCamera,
    Hover(Option<usize>),
    Drag(Option<(usize, Point)>),
}

impl Reducible for Interaction {
    type Action = InteractionAction;

    fn reduce(self: Rc<Self>, action: InteractionAction) -> Rc<Self> {
        let mut next = *self;
        match action {
            InteractionAction::MoveCamera { by, zoom, pivot } => next.camera = self.camera.moved(by, zoom, pivot),
            InteractionAction::ResetCamera => next.camera = Transform::IDENTITY,
            InteractionAction::Hover(hovered) => next.hovered = hovered,
            InteractionAction::Drag(dragged) => next.dragged = dragged,
        }
        Rc::new(next)
    }
}

/// What the handlers remember between events. Changing it draws nothing.
#[derive(Default)]
pub struct PointerState {
    presses: Presses,
    /// The node under the first pointer that went down.
    pressed_node: Option<usize>,
}

/// The event handlers of a drawing, with what they need from its latest render.
pub struct NetworkInput {
    pub props: Props,
    pub surface: NodeRef,
    pub interaction: UseReducerHandle<Interaction>,
    pub pointer: Rc<RefCell<PointerState>>,
    pub radius: f32,
}

impl NetworkInput {
    fn transform(&self) -> Transform {
        self.props.transform.through(self.interaction.camera)
    }

    fn pixel_of(&self, event: &MouseEvent) -> Point {
        self.surface.cast().map_or([0.0; 2], |element| point_in(&element, event))
    }

    /// The nearest node to a pixel, if any is within `HIT_DISTANCE`.
    fn node_at(&self, pixel: Point) -> Option<usize> {
        let with_gap = |node: usize| (node, self.props.node_shape(node, self.transform(), self.radius).gap_to(pixel));
        let near = (0..self.props.positions.len()).map(with_gap).filter(|&(_, gap)| gap < HIT_DISTANCE);
        near.min_by(|(_, a), (_, b)| a.total_cmp(b)).map(|(node, _)| node)
    }

    pub fn press(&self, event: PointerEvent) {
        if event.button() != 0 {
            return;
        }
        let pixel = self.pixel_of(&event);
        let pointer = &mut *self.pointer.borrow_mut();
        if let Some(surface) = self.surface.cast::<Element>() {
            _ = surface.set_pointer_capture(event.pointer_id());
        }
        pointer.presses.press(event.pointer_id(), pixel);
        // A second finger begins a pinch, and lets go of the node.
        pointer.pressed_node = if event.is_primary() { self.node_at(pixel) } else { None };
    }

    pub fn drag(&self, event: PointerEvent) {
        let pixel = self.pixel_of(&event);
        let pointer = &mut *self.pointer.borrow_mut();
        let Some(Movement { by, zoom, centre }) = pointer.presses.drag(event.pointer_id(), pixel) else {
            let hovered = if can_hover(&event) { self.node_at(pixel) } else { None };
            self.interaction.dispatch(InteractionAction::Hover(hovered));
            return;
        };
        if !self.props.is_movable || !pointer.presses.was_drag() {
            return;
        }
        self.interaction.dispatch(match pointer.pressed_node {
            Some(node) if self.props.can_move_nodes() => {
                InteractionAction::Drag(Some((node, self.transform().position(pixel))))
            }
            _ => InteractionAction::MoveCamera { by, zoom, pivot: centre },
        });
    }

    pub fn release(&self, event: PointerEvent) {
        let pixel = self.pixel_of(&event);
        let position = self.transform().position(pixel);
        let pointer = &mut *self.pointer.borrow_mut();
        let was_down = pointer.presses.drag(event.pointer_id(), pixel).is_some();
        pointer.presses.release(event.pointer_id());
        self.interaction.dispatch(InteractionAction::Drag(None));
        let pressed_node = pointer.pressed_node.take();
        if !was_down || event.type_() == "pointercancel" {
            return;
        }
        let gesture = match (pressed_node, pointer.presses.was_drag()) {
            (Some(node), false) => NetworkGesture::Node(node),
            (Some(node), true) if self.props.can_move_nodes() => NetworkGesture::Move(node, position),
            (None, false) => NetworkGesture::Background(position),
            _ => return,
        };
        self.props.on_gesture.emit(gesture);
    }

    pub fn leave(&self) {
        self.interaction.dispatch(InteractionAction::Hover(None));
    }

    /// Zooms around the selected node if it is in sight, and otherwise around the drawing's centre.
    pub fn zoom(&self, zoom: f32) {
        let centre = [self.props.size.width / 2.0, self.props.size.height / 2.0];
        let selected = self.props.selected.map(|node| self.transform().pixel(self.props.positions[node]));
        let pivot = selected.filter(|&pixel| self.props.is_in_sight(pixel)).unwrap_or(centre);
        self.interaction.dispatch(InteractionAction::MoveCamera { by: [0.0; 2], zoom, pivot });
    }

    pub fn key(&self, key: Key) {
        let Props { positions, selected, on_gesture, size, .. } = &self.props;
        if positions.is_empty() {
            return;
        }
        let transform = self.transform();
        let node = self.interaction.hovered.filter(|&node| node < positions.len()).or(*selected).unwrap_or(0);
        match key {
            Key::Arrow { step, shift: true } if self.props.can_move_nodes() => {
                let moved =
                    [0, 1].map(|axis| positions[node][axis] + step[axis] as f32 * KEY_STEP / transform.scale[axis]);
                on_gesture.emit(NetworkGesture::Move(node, moved));
            }
            Key::Arrow { step, .. } => {
                let next = next_towards(positions, node, step).unwrap_or(node);
                let pixel @ [x, y] = transform.pixel(positions[next]);
                if !self.props.is_in_sight(pixel) {
                    let by = [size.width / 2.0 - x, size.height / 2.0 - y];
                    self.interaction.dispatch(InteractionAction::MoveCamera { by, zoom: 1.0, pivot: pixel });
                }
                self.interaction.dispatch(InteractionAction::Hover(Some(next)));
            }
            Key::Press => on_gesture.emit(NetworkGesture::Node(node)),
            Key::Other("Delete" | "Backspace") => on_gesture.emit(NetworkGesture::Remove(node)),
            Key::Other(sign) => self.zoom(if sign == "-" { ZOOM_STEP.recip() } else { ZOOM_STEP }),
        }
    }
}
