//! The whole map as a grid: a canvas for the cells, and SVG for the words.

mod grid;
mod layout;
mod marks;
mod viewport;

use std::rc::Rc;

use web_sys::Element;
use yew::prelude::*;

use self::grid::HeatmapGrid;
use self::layout::HeatmapLayout;
use self::marks::CellDetail;
pub use self::marks::axis_label;
use self::viewport::Viewport;
use super::figure::{MapGesture, ViewProps, can_hover, max_label_width, px};
use super::pointer::{Movement, Presses, point_in, use_zoom_wheel};
use super::raster::Raster;
use super::theme::Ramp;
use crate::data::analysis::focus::{Focus, Selection};
use crate::t;
use crate::ui::hooks::PtrEq;

const ZOOM_STEP: f32 = 2.0;
/// Print is finer than a screen, so on paper a map may have this many cells along each CSS pixel.
pub const PAPER_OVERSAMPLING: f32 = 2.0;

/// The viewport as a reducer, so that several events between two frames add up.
#[derive(PartialEq)]
struct Camera(Viewport);

impl Reducible for Camera {
    type Action = Box<dyn FnOnce(Viewport) -> Viewport>;

    fn reduce(self: Rc<Self>, change: Self::Action) -> Rc<Self> {
        Rc::new(Self(change(self.0)))
    }
}

/// What a point selects. A label on the partners' axis keeps the subject, and chooses its partner.
fn selection_at(grid: &HeatmapGrid, focus: &Focus, point: [f32; 2]) -> Option<Selection> {
    let [key, query] = grid.cell_at(point)?;
    Some(match focus.direction.order(query, key) {
        (None, Some(partner)) => focus.with_partner(partner),
        _ => Selection { query, key },
    })
}

/// The pivot of the zoom buttons: the focused cell if it is in sight, and otherwise the grid's centre.
fn zoom_pivot(grid: &HeatmapGrid, focus: &Focus) -> [f32; 2] {
    let (query, key) = focus.cell();
    let focused = grid.fractions(grid.cell_centre(query, key));
    if focused.iter().all(|fraction| (0.0..1.0).contains(fraction)) { focused } else { [0.5; 2] }
}

/// The heatmap view, with a row for each query and a column for each key. A large one can be panned and zoomed.
#[component]
pub fn Heatmap(ViewProps { figure, focus, anchor, size, look, on_gesture }: &ViewProps) -> Html {
    let cells = [figure.keys.len(), figure.queries.len()];
    let surface = use_node_ref();
    let presses = use_mut_ref(Presses::default);
    let zooms_on_screen = use_mut_ref(|| false);
    let layout = *use_memo((figure.clone(), *size, *look), |(figure, size, look)| {
        let label_widths = [max_label_width(&figure.keys), max_label_width(&figure.queries)];
        if look.is_on_paper {
            return HeatmapLayout::on_paper(*size, cells, label_widths, *zooms_on_screen.borrow());
        }
        HeatmapLayout::new(*size, cells, label_widths)
    });
    zooms_on_screen.replace(layout.can_zoom);
    let camera = use_reducer_eq(|| Camera(Viewport::WHOLE));
    let viewport = if layout.can_zoom { camera.0.clamped(cells) } else { Viewport::WHOLE };
    let [columns, rows] = viewport.ranges(cells);
    let grid = HeatmapGrid { layout, columns, rows };

    // The canvas has no more cells than it has CSS pixels, so that the browser's scaling never drops one.
    let positions = use_memo((figure.clone(), grid.clone()), |(figure, grid)| {
        let [width, height] = grid.layout.sides;
        let max_side = width.max(height) * if grid.layout.is_on_paper { PAPER_OVERSAMPLING } else { 1.0 };
        let visible = figure.map.window(grid.rows.clone(), grid.columns.clone(), max_side as usize);
        visible.map(|weight| figure.scale.position(weight))
    });

    use_effect_with(*anchor, {
        let camera = camera.dispatcher();
        move |&anchor| camera.dispatch(Box::new(move |view| view.showing(cells, [anchor.key, anchor.query])))
    });
    use_zoom_wheel(&surface, layout.can_zoom, {
        let camera = camera.dispatcher();
        let grid = grid.clone();
        move |factor, point| {
            let pivot = grid.fractions(point);
            camera.dispatch(Box::new(move |view| view.zoomed(cells, factor, pivot)));
        }
    });

    let point_of = {
        let surface = surface.clone();
        move |event: &MouseEvent| surface.cast().map_or([0.0; 2], |element| point_in(&element, event))
    };
    let onpointerdown = {
        let presses = presses.clone();
        let point_of = point_of.clone();
        let camera = camera.dispatcher();
        move |event: PointerEvent| {
            camera.dispatch(Box::new(Viewport::snapped));
            _ = event.target_unchecked_into::<Element>().set_pointer_capture(event.pointer_id());
            presses.borrow_mut().press(event.pointer_id(), point_of(&event));
        }
    };
    let onpointermove = {
        let presses = presses.clone();
        let point_of = point_of.clone();
        let grid = grid.clone();
        let focus = focus.clone();
        let camera = camera.dispatcher();
        let on_gesture = on_gesture.clone();
        move |event: PointerEvent| {
            let point = point_of(&event);
            match presses.borrow_mut().drag(event.pointer_id(), point) {
                Some(Movement { by, zoom, centre }) if layout.can_zoom => {
                    let by = [0, 1].map(|axis| by[axis] / layout.sides[axis]);
                    let pivot = grid.fractions(centre);
                    camera.dispatch(Box::new(move |view| view.panned(cells, by).zoomed(cells, zoom, pivot)));
                }
                _ => {
                    let hovered = if can_hover(&event) { selection_at(&grid, &focus, point) } else { None };
                    on_gesture.emit(MapGesture::Preview(hovered));
                }
            }
        }
    };
    let onpointerup = {
        let presses = presses.clone();
        Callback::from(move |event: PointerEvent| presses.borrow_mut().release(event.pointer_id()))
    };
    let onclick = {
        let grid = grid.clone();
        let focus = focus.clone();
        let on_gesture = on_gesture.clone();
        move |event: MouseEvent| {
            let was_panning = layout.can_zoom && presses.borrow().was_drag();
            if !was_panning && let Some(selection) = selection_at(&grid, &focus, point_of(&event)) {
                on_gesture.emit(MapGesture::Pin(selection));
            }
        }
    };
    let zoom_by = |factor: f32| {
        let camera = camera.dispatcher();
        let pivot = zoom_pivot(&grid, focus);
        move |_| camera.dispatch(Box::new(move |view| view.zoomed(cells, factor, pivot)))
    };

    let shown_focus = (!look.hides_selection).then_some(&**focus);
    let frame = [layout.left, layout.top, layout.sides[0], layout.sides[1]];
    html! {
        <div class={classes!("heatmap", (!viewport.is_whole()).then_some("zoomed"))}>
            <Raster positions={PtrEq::from(positions)} ramp={Ramp::of(figure.scale)} {frame} />
            <svg aria-hidden="true" width={px(size.width)} height={px(size.height)}>
                <CellDetail figure={figure.clone()} grid={grid.clone()} />
                { shown_focus.map(|focus| marks::outlines(&grid, focus)).unwrap_or_default() }
                { marks::axes(figure, &grid, shown_focus) }
            </svg>
            <div ref={surface} class="surface" {onpointerdown} {onpointermove} {onclick}
                onpointercancel={onpointerup.clone()} {onpointerup}
                onpointerleave={on_gesture.reform(|_| MapGesture::Preview(None))} />
            if layout.can_zoom {
                <div class="zoom">
                    <button aria-label={t!("zoom-in")} title={t!("zoom-in-hint")} onclick={zoom_by(ZOOM_STEP)}>
                        { "+" }
                    </button>
                    <button aria-label={t!("zoom-out")} disabled={viewport.is_whole()}
                        onclick={zoom_by(1.0 / ZOOM_STEP)}>
                        { "−" }
                    </button>
                </div>
            }
        </div>
    }
}
