//! A drawing with points that the reader drags, or moves with the arrow keys.

use web_sys::Element;
use yew::prelude::*;

use super::controls::{Key, use_keys};
use super::figure::px;
use super::pointer::point_in;
use crate::data::graph::Point;
use crate::ui::hooks::EmitSome;

/// For each press of an arrow key, in pixels.
const NUDGE: f32 = 6.0;

#[derive(Clone, PartialEq)]
pub struct Handle {
    /// In pixels.
    pub at: Point,
    pub class: &'static str,
    /// Drawn on it.
    pub label: String,
    /// Read out.
    pub name: String,
    pub on_move: Callback<Point>,
}

#[derive(PartialEq, Properties)]
struct GripProps {
    handle: Handle,
    surface: NodeRef,
}

#[component]
fn Grip(GripProps { handle: Handle { at, class, label, name, on_move }, surface }: &GripProps) -> Html {
    let grasp = use_mut_ref(|| None::<Point>);
    let at = *at;
    let [pressed, dragged] = [(); 2].map(|()| (grasp.clone(), surface.clone()));
    let onpointerdown = move |event: PointerEvent| {
        _ = event.target_unchecked_into::<Element>().set_pointer_capture(event.pointer_id());
        let point = pressed.1.cast().map(|surface| point_in(&surface, &event));
        pressed.0.replace(point.map(|[x, y]| [at[0] - x, at[1] - y]));
    };
    let onpointermove = on_move.emit_some(move |event: PointerEvent| {
        let offset = (*dragged.0.borrow())?;
        let [x, y] = point_in(&dragged.1.cast()?, &event);
        Some([x + offset[0], y + offset[1]])
    });
    let release = Callback::from(move |_: PointerEvent| _ = grasp.take());
    let on_key = on_move.emit_some(move |key| match key {
        Key::Arrow(way, _) => Some([0, 1].map(|axis| at[axis] + NUDGE * way[axis] as f32)),
        _ => None,
    });
    let onkeydown = use_keys(&[], on_key);
    html! {
        <g class={classes!("grip", *class)} transform={format!("translate({} {})", px(at[0]), px(at[1]))} tabindex="0" role="application"
            aria-label={name.clone()} {onpointerdown} {onpointermove} onpointerup={&release} onpointercancel={&release} {onkeydown}>
            <circle class="reach" r="22" /><circle r={if label.is_empty() { "7" } else { "12" }} /><text>{ label }</text>
        </g>
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub size: [f32; 2],
    pub handles: Vec<Handle>,
    /// Under the drawing.
    #[prop_or_default]
    pub backdrop: Html,
    /// SVG, under the handles.
    pub children: Html,
}

#[component]
pub fn Handles(Props { size, handles, backdrop, children }: &Props) -> Html {
    let surface = use_node_ref();
    html! {
        <div ref={&surface} class="handles">
            { backdrop.clone() }
            <svg width={px(size[0])} height={px(size[1])}>
                { children.clone() }
                <g>{ for handles.iter().map(|handle| html! { <Grip handle={handle.clone()} surface={&surface} /> }) }</g>
            </svg>
        </div>
    }
}
