//! Animates a figure from one state to the next, unless the reader has asked for reduced motion.

use std::collections::HashMap;

use gloo_timers::callback::Timeout;
use js_sys::{Date, JSON};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::prelude::*;

use super::{select_all, window};
use crate::data::graph::Point;

const DURATION_MS: f64 = 600.0;
const FRAME_MS: u32 = 16;
const EASING: &str = "cubic-bezier(0.3, 0, 0.2, 1)";

#[wasm_bindgen]
extern "C" {
    /// An element, seen through the Web Animations API.
    type Animated;

    #[wasm_bindgen(method)]
    fn animate(this: &Animated, keyframes: &JsValue, timing: &JsValue);
}

fn is_motion_allowed() -> bool {
    !window().match_media("(prefers-reduced-motion: reduce)").ok().flatten().is_some_and(|query| query.matches())
}

/// Animates an element from the keyframe `start` to the style that the stylesheet gives it.
fn animate_from(element: &Element, start: Value) {
    let to_js = |value: Value| JSON::parse(&value.to_string()).unwrap_or_default();
    let timing = json!({ "duration": DURATION_MS, "easing": EASING });
    element.unchecked_ref::<Animated>().animate(&to_js(json!([start])), &to_js(timing));
}

/// Where a tile lies, in CSS pixels from the top left corner of its figure.
struct TilePosition {
    left: f64,
    top: f64,
    width: f64,
}

impl TilePosition {
    /// The CSS transform that makes a tile at this position appear at `earlier`.
    fn transform_to(&self, earlier: &Self) -> String {
        let shift_x = earlier.left - self.left;
        let shift_y = earlier.top - self.top;
        let scale = earlier.width / self.width.max(1.0);
        format!("translate({shift_x}px, {shift_y}px) scale({scale})")
    }
}

struct MeasuredTile {
    /// The first word of its `data-part`.
    name: String,
    element: Element,
    position: TilePosition,
}

fn measure_tiles(figure: &Element) -> impl Iterator<Item = MeasuredTile> {
    let origin = figure.get_bounding_client_rect();
    select_all(figure, ".tile[data-part]").filter_map(move |element| {
        let part = element.get_attribute("data-part")?;
        let rect = element.get_bounding_client_rect();
        let position =
            TilePosition { left: rect.left() - origin.left(), top: rect.top() - origin.top(), width: rect.width() };
        Some(MeasuredTile { name: part.split(' ').next()?.to_owned(), element, position })
    })
}

/// A snapshot of where each named tile of a figure lies, taken before the figure is replaced.
#[derive(Default)]
pub struct TilePositions(HashMap<String, TilePosition>);

impl TilePositions {
    pub fn of(figure: &Element) -> Self {
        Self(measure_tiles(figure).map(|tile| (tile.name, tile.position)).collect())
    }

    /// Moves each tile of the new `figure` in from where the tile of the same name lay. A new tile fades in.
    pub fn animate_into(&self, figure: &Element) {
        if !is_motion_allowed() {
            return;
        }
        // Every tile is measured before any begins to move.
        let tiles: Vec<_> = measure_tiles(figure).collect();
        for tile in tiles {
            let start = match self.0.get(&tile.name) {
                Some(earlier) => json!({ "offset": 0, "transform": tile.position.transform_to(earlier) }),
                None => json!({ "offset": 0, "opacity": 0 }),
            };
            animate_from(&tile.element, start);
        }
    }
}

/// Some points on their way from one set of positions to another.
struct PointAnimation {
    from: Vec<Point>,
    to: Vec<Point>,
    start_time: f64,
    /// Dropping the timer cancels the next frame.
    _next_frame: Option<Timeout>,
}

impl PointAnimation {
    fn positions_at(&self, now: f64) -> Vec<Point> {
        let progress = ((now - self.start_time) / DURATION_MS).clamp(0.0, 1.0) as f32;
        let eased = progress * progress * (3.0 - 2.0 * progress);
        // Measuring back from `to` makes the last frame equal it exactly, which is what stops the animation.
        let interpolate =
            |(from, to): (&Point, &Point)| [0, 1].map(|axis| to[axis] + (1.0 - eased) * (from[axis] - to[axis]));
        self.from.iter().zip(&self.to).map(interpolate).collect()
    }
}

/// Points that follow `target` smoothly, beginning at `start`. They jump if the number of points changes.
#[hook]
pub fn use_animated_points(start: &[Point], target: Vec<Point>) -> Vec<Point> {
    let redraw = use_force_update();
    let now = Date::now();
    let animation =
        use_mut_ref(|| PointAnimation { from: Vec::new(), to: Vec::new(), start_time: 0.0, _next_frame: None });
    let animation = &mut *animation.borrow_mut();
    if animation.to != target {
        let current = if animation.to.is_empty() { start.to_vec() } else { animation.positions_at(now) };
        let from = if current.len() == target.len() && is_motion_allowed() { current } else { target.clone() };
        *animation = PointAnimation { from, to: target, start_time: now, _next_frame: None };
    }
    let positions = animation.positions_at(now);
    let is_moving = positions != animation.to;
    animation._next_frame = is_moving.then(|| Timeout::new(FRAME_MS, move || redraw.force_update()));
    positions
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_ease_from_their_start_to_exactly_their_target() {
        let animation =
            PointAnimation { from: vec![[0.0, 32.0]], to: vec![[32.0, 0.0]], start_time: 1000.0, _next_frame: None };
        assert_eq!(animation.positions_at(900.0), [[0.0, 32.0]]);
        // A quarter of the time covers 3/16 - 2/64 = 5/32 of the way.
        assert_eq!(animation.positions_at(1000.0 + DURATION_MS / 4.0), [[5.0, 27.0]]);
        assert_eq!(animation.positions_at(1000.0 + 2.0 * DURATION_MS), [[32.0, 0.0]]);
    }

    #[test]
    fn a_tile_starts_where_it_lay_and_as_wide_as_it_was() {
        let earlier = TilePosition { left: 10.0, top: 50.0, width: 100.0 };
        let now = TilePosition { left: 40.0, top: 20.0, width: 200.0 };
        assert_eq!(now.transform_to(&earlier), "translate(-30px, 30px) scale(0.5)");
    }
}
