//! The whole map as a grid: a canvas for the cells, and SVG for the words.

mod layout;
mod marks;

use std::rc::Rc;

use web_sys::Element;
use yew::prelude::*;

use self::layout::{Grid, Layout, Viewport};
use self::marks::CellDetail;
use super::figure::{MapGesture, ViewProps, can_hover, px, widest};
use super::pointer::{Presses, point_in, use_zoom_wheel};
use super::raster::Raster;
use super::theme::Ramp;
use crate::data::analysis::focus::Selection;
use crate::t;
use crate::ui::hooks::PtrEq;

const ZOOM_STEP: f32 = 2.0;

/// A reducer, so that several events between two frames add up.
#[derive(PartialEq)]
struct Camera(Viewport);

impl Reducible for Camera {
    type Action = Box<dyn FnOnce(Viewport) -> Viewport>;

    fn reduce(self: Rc<Self>, change: Self::Action) -> Rc<Self> {
        Rc::new(Self(change(self.0)))
    }
}

#[component]
pub fn Heatmap(ViewProps { figure, focus, anchor, size, on_gesture }: &ViewProps) -> Html {
    let cells = [figure.keys.len(), figure.queries.len()];
    let surface = use_node_ref();
    let presses = use_mut_ref(Presses::default);
    let layout = *use_memo((figure.clone(), *size), |(figure, size)| {
        Layout::new(*size, cells, [widest(&figure.keys), widest(&figure.queries)])
    });
    let camera = use_reducer_eq(|| Camera(Viewport::WHOLE));
    let viewport = if layout.can_zoom { camera.0.within(cells) } else { Viewport::WHOLE };
    let [columns, rows] = viewport.ranges(cells);
    let grid = Grid { layout, columns, rows };

    // No more cells than CSS pixels, so that scaling never drops one.
    let positions = use_memo((figure.clone(), grid.clone()), |(figure, grid)| {
        let window = figure.map.window(
            grid.rows.clone(),
            grid.columns.clone(),
            grid.layout.sides[0].max(grid.layout.sides[1]) as usize,
        );
        window.map(|weight| figure.scale.position(weight))
    });

    let mover = camera.dispatcher();
    use_effect_with(*anchor, move |&anchor| {
        mover.dispatch(Box::new(move |view| view.showing(cells, [anchor.key, anchor.query])));
    });

    let mover = camera.dispatcher();
    let drawn = grid.clone();
    use_zoom_wheel(&surface, layout.can_zoom, move |factor, point| {
        let pivot = drawn.fractions(point);
        mover.dispatch(Box::new(move |view| view.zoomed(cells, factor, pivot)));
    });

    let point = {
        let surface = surface.clone();
        move |event: &MouseEvent| surface.cast().map_or([0.0; 2], |element| point_in(&element, event))
    };
    let selection_at = {
        let grid = grid.clone();
        let focus = focus.clone();
        move |point| {
            let [key, query] = grid.hit(point)?;
            Some(match focus.direction.order(query, key) {
                (None, Some(partner)) => focus.with_partner(partner),
                _ => Selection { query, key },
            })
        }
    };
    let onpointerdown = {
        let presses = presses.clone();
        let point = point.clone();
        let mover = camera.dispatcher();
        move |event: PointerEvent| {
            mover.dispatch(Box::new(Viewport::snapped));
            _ = event.target_unchecked_into::<Element>().set_pointer_capture(event.pointer_id());
            presses.borrow_mut().press(event.pointer_id(), point(&event));
        }
    };
    let onpointermove = {
        let presses = presses.clone();
        let point = point.clone();
        let selection_at = selection_at.clone();
        let grid = grid.clone();
        let mover = camera.dispatcher();
        let on_gesture = on_gesture.clone();
        move |event: PointerEvent| match presses.borrow_mut().drag(event.pointer_id(), point(&event)) {
            Some(movement) if layout.can_zoom => {
                let by = [0, 1].map(|axis| movement.by[axis] / layout.sides[axis]);
                let pivot = grid.fractions(movement.centre);
                mover.dispatch(Box::new(move |view| view.panned(cells, by).zoomed(cells, movement.zoom, pivot)));
            }
            _ => on_gesture.emit(MapGesture::Preview(selection_at(point(&event)).filter(|_| can_hover(&event)))),
        }
    };
    let onpointerup = {
        let presses = presses.clone();
        Callback::from(move |event: PointerEvent| presses.borrow_mut().release(event.pointer_id()))
    };
    let onclick = {
        let on_gesture = on_gesture.clone();
        move |event: MouseEvent| {
            let panned = layout.can_zoom && presses.borrow().was_drag();
            if let Some(selection) = selection_at(point(&event)).filter(|_| !panned) {
                on_gesture.emit(MapGesture::Pin(selection));
            }
        }
    };
    let zoom = |factor: f32| {
        let mover = camera.dispatcher();
        let (query, key) = focus.cell();
        let chosen = grid.fractions(grid.middle(query, key));
        let pivot = if chosen.iter().all(|at| (0.0..1.0).contains(at)) { chosen } else { [0.5; 2] };
        move |_| mover.dispatch(Box::new(move |view| view.zoomed(cells, factor, pivot)))
    };

    html! {
        <div class={classes!("heatmap", (!viewport.is_whole()).then_some("zoomed"))}>
            <Raster positions={PtrEq::from(positions)} ramp={Ramp::of(figure.scale)} frame={[layout.left, layout.top, layout.sides[0], layout.sides[1]]} />
            <svg aria-hidden="true" width={px(size.width)} height={px(size.height)}>
                <CellDetail figure={figure.clone()} grid={grid.clone()} />
                { marks::outlines(&grid, focus) }
                { marks::axes(figure, &grid, focus) }
            </svg>
            <div ref={surface} class="surface" {onpointerdown} {onpointermove} {onclick}
                onpointercancel={onpointerup.clone()} {onpointerup}
                onpointerleave={on_gesture.reform(|_| MapGesture::Preview(None))} />
            if layout.can_zoom {
                <div class="zoom">
                    <button aria-label={t!("zoom-in")} title={t!("zoom-in-hint")} onclick={zoom(ZOOM_STEP)}>{ "+" }</button>
                    <button aria-label={t!("zoom-out")} disabled={viewport.is_whole()} onclick={zoom(1.0 / ZOOM_STEP)}>{ "−" }</button>
                </div>
            }
        </div>
    }
}
