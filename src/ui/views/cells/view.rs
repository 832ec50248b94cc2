//! The component that draws `Cells`, and answers to pointers and keys.

use web_sys::Element;
use yew::prelude::*;

use super::{CellEvent, Cells, PointedCell};
use crate::ui::export::use_table;
use crate::ui::hooks::EmitSome;
use crate::ui::views::controls::{Key, use_keys};
use crate::ui::views::figure::{can_hover, px};
use crate::ui::views::pointer::{Presses, point_in};
use crate::ui::views::raster::{Pixels, use_painted_canvas};
use crate::ui::views::theme::use_palette;

impl From<Cells> for Html {
    fn from(cells: Cells) -> Self {
        html! { <CellsView ..cells /> }
    }
}

/// A finger or a pen may be about to scroll the page, which a mouse never is.
fn may_scroll(event: &PointerEvent) -> bool {
    matches!(&*event.pointer_type(), "touch" | "pen")
}

#[component]
fn CellsView(cells: &Cells) -> Html {
    let surface = use_node_ref();
    let palette = use_palette();
    let pointed = use_state_eq(|| None::<[usize; 2]>);
    let frame @ [left, top, width, height] = cells.frame();
    let size = cells.size();
    let [across, down] = cells.cell;
    let canvas = use_painted_canvas((cells.paint.clone(), size[1]), Some(frame), None, |(paint, width), palette| {
        Pixels { width: *width, colours: paint.pixels(palette) }
    });
    let shown = cells.clone();
    use_table(&surface, move || shown.table());
    let (hint, on_point) = cells.pointing.clone().unzip();
    let on_point = on_point.unwrap_or_default();
    let at = {
        let surface = surface.clone();
        move |event: &PointerEvent, touch: CellEvent| {
            let [x, y] = point_in(&surface.cast()?, event);
            let exact = [(y - top) / down, (x - left) / across];
            Some(PointedCell { cell: [0, 1].map(|axis| (exact[axis] as usize).min(size[axis] - 1)), exact, touch })
        }
    };
    // Where the page can scroll, a finger's press counts only once it has lifted without moving.
    let taps = use_mut_ref(Presses::default);
    let is_dragged = cells.is_dragged;
    let waits_for_tap = move |event: &PointerEvent| !is_dragged && may_scroll(event);
    let on_screen = |event: &PointerEvent| [event.client_x() as f32, event.client_y() as f32];
    let press = {
        let at = at.clone();
        let pointed = pointed.setter();
        move |event: &PointerEvent| {
            let found = at(event, CellEvent::Press).filter(|_| event.button() == 0)?;
            pointed.set(Some(found.cell));
            Some(found)
        }
    };
    let onpointerdown = {
        let press = press.clone();
        let taps = taps.clone();
        on_point.emit_some(move |event: PointerEvent| {
            _ = event.target_unchecked_into::<Element>().set_pointer_capture(event.pointer_id());
            if waits_for_tap(&event) {
                taps.borrow_mut().press(event.pointer_id(), on_screen(&event));
                return None;
            }
            press(&event)
        })
    };
    let on_lift = {
        let taps = taps.clone();
        on_point.emit_some(move |event: PointerEvent| {
            let mut taps = taps.borrow_mut();
            let was_down = taps.drag(event.pointer_id(), on_screen(&event)).is_some();
            taps.release(event.pointer_id());
            let is_tap = was_down && !taps.was_drag() && event.type_() == "pointerup";
            is_tap.then(|| press(&event))?
        })
    };
    let onpointermove = {
        let pointed = pointed.setter();
        on_point.emit_some(move |event: PointerEvent| {
            taps.borrow_mut().drag(event.pointer_id(), on_screen(&event));
            let found = at(&event, CellEvent::Drag)?;
            pointed.set((can_hover(&event) && found.exact.iter().all(|&at| at >= 0.0)).then_some(found.cell));
            Some(found).filter(|_| event.buttons() == 1 && !waits_for_tap(&event))
        })
    };
    let shown = pointed.filter(|cell| cell[0] < size[0] && cell[1] < size[1]);
    let on_key = {
        let pointed = pointed.setter();
        let from = [0, 1].map(|axis| cells.chosen[axis].or(shown.map(|cell| cell[axis])).unwrap_or(0));
        on_point.reform(move |key| {
            let ([across, down], touch) =
                if let Key::Arrow(step, _) = key { (step, CellEvent::Arrow) } else { ([0; 2], CellEvent::Press) };
            let cell = [0, 1].map(|axis| from[axis].saturating_add_signed([down, across][axis]).min(size[axis] - 1));
            pointed.set(Some(cell));
            PointedCell { cell, exact: cell.map(|at| at as f32 + 0.5), touch }
        })
    };
    let onkeydown = use_keys(&[], on_key);
    let leave = Callback::from(move |()| pointed.set(None));
    let (tabindex, role) = hint.as_ref().map(|_| ("0", "application")).unzip();
    html! {
        <div class={classes!("cells", hint.is_some().then_some("pointed"), cells.is_dragged.then_some("dragged"))}>
            <div ref={surface} {tabindex} {role} aria-label={hint} {onpointerdown} {onpointermove} {onkeydown}
                onpointerup={&on_lift} onpointercancel={&on_lift}
                onpointerleave={leave.reform(drop)} onblur={leave.reform(drop)}>
                { canvas }
                <svg aria-hidden="true" width={px(left + width)} height={px(top + height)}>
                    { cells.labels() }
                    <g class="marks" transform={format!("translate({left} {top}) scale({across} {down})")}>
                        { for cells.marks.iter().cloned() }
                        if let Some([row, column]) = shown {
                            <rect class="hover" x={column.to_string()} y={row.to_string()} width="1" height="1" />
                        }
                    </g>
                    { palette.map(|palette| cells.values(&palette, shown)).unwrap_or_default() }
                </svg>
            </div>
            { cells.legend() }
        </div>
    }
}
