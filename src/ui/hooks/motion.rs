//! Movement from one state of a figure to the next. A reader who asks for less motion gets none.

use std::collections::HashMap;

use gloo_timers::callback::Timeout;
use js_sys::{Date, JSON};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;
use web_sys::{DomRect, Element};
use yew::prelude::*;

use super::{select_all, window};
use crate::data::graph::Point;

const MILLISECONDS: f64 = 600.0;
const EASING: &str = "cubic-bezier(0.3, 0, 0.2, 1)";

#[wasm_bindgen]
extern "C" {
    type Animated;

    #[wasm_bindgen(method)]
    fn animate(this: &Animated, keyframes: &JsValue, timing: &JsValue);
}

fn may_move() -> bool {
    !window().match_media("(prefers-reduced-motion: reduce)").ok().flatten().is_some_and(|query| query.matches())
}

/// From `start` to where the stylesheet has it.
fn animate_from(element: &Element, start: Value) {
    let parse = |value: Value| JSON::parse(&value.to_string()).unwrap_or_default();
    let timing = json!({ "duration": MILLISECONDS, "easing": EASING });
    element.unchecked_ref::<Animated>().animate(&parse(json!([start])), &parse(timing));
}

/// Where the named parts of a figure lay.
#[derive(Default)]
pub struct PartPositions(HashMap<String, [f64; 3]>);

fn parts(figure: &Element) -> impl Iterator<Item = (String, Element, [f64; 3])> {
    let origin = figure.get_bounding_client_rect();
    let within = move |frame: DomRect| [frame.left() - origin.left(), frame.top() - origin.top(), frame.width()];
    select_all(figure, ".tile[data-part]").filter_map(move |part| {
        let name = part.get_attribute("data-part")?;
        let frame = within(part.get_bounding_client_rect());
        Some((name.split(' ').next()?.to_owned(), part, frame))
    })
}

impl PartPositions {
    pub fn of(figure: &Element) -> Self {
        Self(parts(figure).map(|(name, _, frame)| (name, frame)).collect())
    }

    /// Each part of the new figure glides from where its namesake lay, or fades in.
    pub fn turn_into(&self, figure: &Element) {
        for (name, part, [left, top, width]) in parts(figure).filter(|_| may_move()).collect::<Vec<_>>() {
            let start = self.0.get(&name).map_or(json!({ "offset": 0, "opacity": 0 }), |[x, y, before]| {
                let transform = format!("translate({}px, {}px) scale({})", x - left, y - top, before / width.max(1.0));
                json!({ "offset": 0, "transform": transform })
            });
            animate_from(&part, start);
        }
    }
}

struct Glide {
    from: Vec<Point>,
    to: Vec<Point>,
    began: f64,
    _next_frame: Option<Timeout>,
}

impl Glide {
    fn places(&self, now: f64) -> Vec<Point> {
        let time = ((now - self.began) / MILLISECONDS).clamp(0.0, 1.0) as f32;
        let eased = time * time * (3.0 - 2.0 * time);
        let between =
            |(from, to): (&Point, &Point)| [0, 1].map(|axis| to[axis] + (1.0 - eased) * (from[axis] - to[axis]));
        self.from.iter().zip(&self.to).map(between).collect()
    }
}

/// Follows `target` smoothly, at first from `start`. If the number of points changes, it jumps.
#[hook]
pub fn use_glide(start: &[Point], target: Vec<Point>) -> Vec<Point> {
    let redraw = use_force_update();
    let now = Date::now();
    let glide = use_mut_ref(|| Glide { from: Vec::new(), to: Vec::new(), began: 0.0, _next_frame: None });
    let glide = &mut *glide.borrow_mut();
    if glide.to != target {
        let shown = if glide.to.is_empty() { start.to_vec() } else { glide.places(now) };
        let from = if shown.len() == target.len() && may_move() { shown } else { target.clone() };
        *glide = Glide { from, to: target, began: now, _next_frame: None };
    }
    let places = glide.places(now);
    glide._next_frame = (places != glide.to).then(|| Timeout::new(16, move || redraw.force_update()));
    places
}
