//! A drawing with points that the reader drags, or moves with the arrow keys.

use web_sys::Element;
use yew::prelude::*;

use super::controls::{Key, use_keys};
use super::figure::px;
use super::pointer::point_in;
use crate::data::graph::Point;
use crate::ui::hooks::EmitSome;

/// How far an arrow key moves a handle, in pixels.
const KEY_STEP: f32 = 6.0;

/// A point that the reader can move.
#[derive(Clone, PartialEq)]
pub struct Handle {
    /// Its position, in pixels.
    pub position: Point,
    pub class: &'static str,
    /// The text that is drawn on it.
    pub label: String,
    /// The name that a screen reader says.
    pub name: String,
    pub on_move: Callback<Point>,
}

#[derive(PartialEq, Properties)]
struct HandleViewProps {
    handle: Handle,
    surface: NodeRef,
}

#[component]
fn HandleView(HandleViewProps { handle, surface }: &HandleViewProps) -> Html {
    let &Handle { position, class, ref label, ref name, ref on_move } = handle;
    // During a drag, this is the handle's offset from the pointer, which stops it from jumping to the pointer.
    let drag_offset = use_mut_ref(|| None::<Point>);
    let onpointerdown = {
        let drag_offset = drag_offset.clone();
        let surface = surface.clone();
        move |event: PointerEvent| {
            _ = event.target_unchecked_into::<Element>().set_pointer_capture(event.pointer_id());
            let point = surface.cast().map(|surface| point_in(&surface, &event));
            drag_offset.replace(point.map(|[x, y]| [position[0] - x, position[1] - y]));
        }
    };
    let onpointermove = {
        let drag_offset = drag_offset.clone();
        let surface = surface.clone();
        on_move.emit_some(move |event: PointerEvent| {
            let offset = (*drag_offset.borrow())?;
            let [x, y] = point_in(&surface.cast()?, &event);
            Some([x + offset[0], y + offset[1]])
        })
    };
    let on_release = Callback::from(move |_: PointerEvent| _ = drag_offset.take());
    let on_key = on_move.emit_some(move |key| match key {
        Key::Arrow { step, .. } => Some([0, 1].map(|axis| position[axis] + KEY_STEP * step[axis] as f32)),
        _ => None,
    });
    let onkeydown = use_keys(&[], on_key);
    let transform = format!("translate({} {})", px(position[0]), px(position[1]));
    html! {
        <g class={classes!("grip", class)} {transform} tabindex="0" role="application" aria-label={name.clone()}
            {onpointerdown} {onpointermove} onpointerup={&on_release} onpointercancel={&on_release} {onkeydown}>
            <circle class="reach" r="22" />
            <circle r={if label.is_empty() { "7" } else { "12" }} />
            <text>{ label }</text>
        </g>
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    /// The drawing's width and height.
    pub size: [f32; 2],
    pub handles: Vec<Handle>,
    /// HTML that lies under the drawing.
    #[prop_or_default]
    pub patched_photo: Html,
    /// SVG that lies under the handles.
    pub children: Html,
}

#[component]
pub fn Handles(Props { size, handles, patched_photo, children }: &Props) -> Html {
    let surface = use_node_ref();
    let handles = handles.iter().map(|handle| html! { <HandleView handle={handle.clone()} surface={&surface} /> });
    html! {
        <div ref={&surface} class="handles">
            { patched_photo.clone() }
            <svg width={px(size[0])} height={px(size[1])}>
                { children.clone() }
                <g>{ for handles }</g>
            </svg>
        </div>
    }
}
