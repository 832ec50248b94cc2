//! The component that draws `Cells`, and answers to pointers and keys.

use web_sys::Element;
use yew::prelude::*;

use super::builder::{CellEvent, Cells, PointedCell};
use crate::ui::export::use_export_table;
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

fn screen_point(event: &PointerEvent) -> [f32; 2] {
    [event.client_x() as f32, event.client_y() as f32]
}

/// The cell that a key reaches from the cell `from`, in a figure of `shape` rows and columns.
fn cell_after_key(key: Key, from: [usize; 2], shape: [usize; 2]) -> PointedCell {
    let (step, cell_event) = match key {
        Key::Arrow { step: [across, down], .. } => ([down, across], CellEvent::Arrow),
        _ => ([0; 2], CellEvent::Press),
    };
    let cell = [0, 1].map(|axis| from[axis].saturating_add_signed(step[axis]).min(shape[axis] - 1));
    PointedCell { cell, exact: cell.map(|index| index as f32 + 0.5), event: cell_event }
}

#[component]
fn CellsView(cells: &Cells) -> Html {
    let surface = use_node_ref();
    let palette = use_palette();
    let hovered = use_state_eq(|| None::<[usize; 2]>);
    let frame @ [left, top, width, height] = cells.frame();
    let shape @ [rows, columns] = cells.shape();
    let [cell_width, cell_height] = cells.cell_size;
    let source = (cells.content.clone(), columns);
    let canvas = use_painted_canvas(source, Some(frame), None, |(content, columns), palette| Pixels {
        width: *columns,
        colours: content.pixels(palette),
    });
    let exported = cells.clone();
    let look = use_export_table(&surface, move || exported.table());

    let (hint, on_point) = cells.pointing.clone().unzip();
    let on_point = on_point.unwrap_or_default();
    let cell_under = {
        let surface = surface.clone();
        move |event: &PointerEvent, cell_event: CellEvent| {
            let [x, y] = point_in(&surface.cast()?, event);
            let exact = [(y - top) / cell_height, (x - left) / cell_width];
            let cell = [0, 1].map(|axis| (exact[axis] as usize).min(shape[axis] - 1));
            Some(PointedCell { cell, exact, event: cell_event })
        }
    };
    // Where the page can scroll, a finger's press counts only once it has lifted without moving.
    let taps = use_mut_ref(Presses::default);
    let is_draggable = cells.is_draggable;
    let waits_for_tap = move |event: &PointerEvent| !is_draggable && may_scroll(event);
    let press = {
        let cell_under = cell_under.clone();
        let hovered = hovered.setter();
        move |event: &PointerEvent| {
            if event.button() != 0 {
                return None;
            }
            let pressed = cell_under(event, CellEvent::Press)?;
            hovered.set(Some(pressed.cell));
            Some(pressed)
        }
    };
    let onpointerdown = {
        let press = press.clone();
        let taps = taps.clone();
        on_point.emit_some(move |event: PointerEvent| {
            _ = event.target_unchecked_into::<Element>().set_pointer_capture(event.pointer_id());
            if waits_for_tap(&event) {
                taps.borrow_mut().press(event.pointer_id(), screen_point(&event));
                return None;
            }
            press(&event)
        })
    };
    let on_lift = {
        let taps = taps.clone();
        on_point.emit_some(move |event: PointerEvent| {
            let mut taps = taps.borrow_mut();
            let was_down = taps.drag(event.pointer_id(), screen_point(&event)).is_some();
            taps.release(event.pointer_id());
            let is_tap = was_down && !taps.was_drag() && event.type_() == "pointerup";
            if is_tap { press(&event) } else { None }
        })
    };
    let onpointermove = {
        let hovered = hovered.setter();
        on_point.emit_some(move |event: PointerEvent| {
            taps.borrow_mut().drag(event.pointer_id(), screen_point(&event));
            let pointed = cell_under(&event, CellEvent::Drag)?;
            let is_past_labels = pointed.exact.iter().all(|&position| position >= 0.0);
            hovered.set((can_hover(&event) && is_past_labels).then_some(pointed.cell));
            let is_dragging = event.buttons() == 1 && !waits_for_tap(&event);
            is_dragging.then_some(pointed)
        })
    };

    // The figure may have shrunk since the pointer last moved.
    let hovered_cell = hovered.filter(|&[row, column]| row < rows && column < columns);
    let on_key = {
        let hovered = hovered.setter();
        let from = [0, 1].map(|axis| cells.chosen[axis].or(hovered_cell.map(|cell| cell[axis])).unwrap_or(0));
        on_point.reform(move |key| {
            let pointed = cell_after_key(key, from, shape);
            hovered.set(Some(pointed.cell));
            pointed
        })
    };
    let onkeydown = use_keys(&[], on_key);
    let on_leave = Callback::from(move |()| hovered.set(None));

    let is_interactive = hint.is_some();
    let tabindex = is_interactive.then_some("0");
    let role = is_interactive.then_some("application");
    let cell_units = format!("translate({left} {top}) scale({cell_width} {cell_height})");
    html! {
        <div class={classes!("cells", is_interactive.then_some("pointed"), is_draggable.then_some("dragged"))}>
            <div ref={surface} {tabindex} {role} aria-label={hint} {onpointerdown} {onpointermove} {onkeydown}
                onpointerup={&on_lift} onpointercancel={&on_lift}
                onpointerleave={on_leave.reform(drop)} onblur={on_leave.reform(drop)}>
                { canvas }
                <svg aria-hidden="true" width={px(left + width)} height={px(top + height)}>
                    { cells.labels(!look.hides_selection) }
                    <g class="marks" transform={cell_units}>
                        { for cells.marks.iter().cloned() }
                        if let Some([row, column]) = hovered_cell {
                            <rect class="hover" x={column.to_string()} y={row.to_string()} width="1" height="1" />
                        }
                    </g>
                    { palette.map(|palette| cells.values(&palette, hovered_cell)).unwrap_or_default() }
                </svg>
            </div>
            { cells.legend() }
        </div>
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_arrow_moves_one_cell_within_the_figure_and_enter_stays() {
        let arrow = |step| cell_after_key(Key::Arrow { step, shift: false }, [1, 2], [2, 5]);
        assert_eq!(arrow([1, 0]).cell, [1, 3]);
        assert_eq!(arrow([0, 1]).cell, [1, 2]);
        assert_eq!(arrow([0, -1]).exact, [0.5, 2.5]);

        let pressed = cell_after_key(Key::Press, [1, 2], [2, 5]);
        assert!(pressed.cell == [1, 2] && pressed.event == CellEvent::Press);
    }
}
