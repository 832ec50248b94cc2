//! The `hull` and `temperature` steps: a query, keys and values in the plane, which the reader drags.

use std::ops::RangeInclusive;

use yew::prelude::*;

use super::Step;
use crate::app::lessons::framework::{StepFigure, StepProps};
use crate::base::sort::StableSort;
use crate::base::tensor::Tensor;
use crate::data::graph::Point;
use crate::experiments::average::{SingleHead, SingleHeadResult};
use crate::experiments::words::Qkv;
use crate::state::{SettingsPatch, change};
use crate::t;
use crate::ui::hooks::use_experiment;
use crate::ui::views::controls::bar;
use crate::ui::views::figure::px;
use crate::ui::views::handles::{Handle, Handles};
use crate::ui::views::params::{join_numbers, parse_numbers};
use crate::ui::views::text::{number, token, weight};
use crate::ui::views::tiles::{controls, row, tile, tile_width};

const KEYS: usize = 4;
const NAMES: [&str; KEYS] = ["A", "B", "C", "D"];
/// The setting `points` lists the query, then the keys, then the values. These are their indices.
const QUERY: usize = 0;
const FIRST_KEY: usize = 1;
const FIRST_VALUE: usize = FIRST_KEY + KEYS;
const DEFAULT_POINTS: [Point; 1 + 2 * KEYS] =
    [[1.1, 0.9], [1.5, 0.1], [0.2, 1.5], [-1.4, 0.6], [-0.5, -1.3], [1.4, 1.2], [-1.1, 1.5], [-1.5, -1.0], [0.9, -1.4]];
/// Each axis runs this far on either side of the origin.
const MAX_COORDINATE: f32 = 2.0;
/// The output's trail passes through the temperatures `10^(n / 10)` for these `n`.
const TRAIL_TENTHS: RangeInclusive<i32> = -20..=20;

fn parse_points(text: &str) -> Option<Vec<Point>> {
    let coordinates = parse_numbers::<f32>(text)?;
    let is_valid =
        coordinates.len() == 2 * DEFAULT_POINTS.len() && coordinates.iter().all(|x| x.abs() <= MAX_COORDINATE);
    let (points, _) = coordinates.as_chunks();
    is_valid.then(|| points.to_vec())
}

/// Whether the path from `a` through `b` to `c` goes straight on or turns clockwise.
fn is_not_left_turn(a: Point, b: Point, c: Point) -> bool {
    (b[0] - a[0]) * (c[1] - a[1]) <= (b[1] - a[1]) * (c[0] - a[0])
}

/// The corners of the convex hull, anticlockwise, by Andrew's monotone chain. The leftmost and the rightmost corners
/// each appear twice.
fn convex_hull(points: &[Point]) -> Vec<Point> {
    let mut sorted = points.to_vec();
    sorted.stable_sort_by(|a, b| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1])));
    let half_hull = |points: &mut dyn Iterator<Item = &Point>| {
        let mut chain: Vec<Point> = Vec::new();
        for &next in points {
            while matches!(chain[..], [.., a, b] if is_not_left_turn(a, b, next)) {
                chain.pop();
            }
            chain.push(next);
        }
        chain
    };
    [half_hull(&mut sorted.iter()), half_hull(&mut sorted.iter().rev())].concat()
}

/// Dividing the scores by a temperature is the same as dividing the query by it, so each temperature is a query of
/// its own. Row 0 has the temperature `10^log_temperature`, and the other rows trace the trail.
fn setup(points: &[Point], log_temperature: f32) -> SingleHead {
    let trail = TRAIL_TENTHS.map(|tenths| tenths as f32 / 10.0);
    let factors: Vec<f32> = [log_temperature].into_iter().chain(trail).map(|exponent| 10_f32.powf(-exponent)).collect();
    let matrix_from = |first: usize| Tensor::new([KEYS, 2], points[first..][..KEYS].as_flattened().to_vec());
    let q = Tensor::from_fn(factors.len(), 2, |row, axis| factors[row] * points[QUERY][axis]);
    SingleHead { inputs: Qkv { q, k: matrix_from(FIRST_KEY), v: matrix_from(FIRST_VALUE) }, scale: 1.0, mask: None }
}

/// Where a point falls in a square of `side` pixels, whose y axis points down.
fn to_pixels([x, y]: Point, side: f32) -> Point {
    [(1.0 + x / MAX_COORDINATE) * side / 2.0, (1.0 - y / MAX_COORDINATE) * side / 2.0]
}

/// The inverse of `to_pixels`, kept within the axes and rounded to two decimals.
fn from_pixels([x, y]: Point, side: f32) -> Point {
    [x, side - y].map(|pixels| {
        let coordinate = ((2.0 * pixels / side - 1.0) * MAX_COORDINATE).clamp(-MAX_COORDINATE, MAX_COORDINATE);
        (coordinate * 100.0).round() / 100.0
    })
}

/// Draws the two planes, each a square of `side` pixels.
struct PlaneDrawing<'a> {
    points: &'a [Point],
    side: f32,
    on_patch: &'a Callback<SettingsPatch>,
}

impl PlaneDrawing<'_> {
    fn svg_points(&self, points: &[Point]) -> String {
        points.iter().map(|&point| to_pixels(point, self.side).map(px).join(",")).collect::<Vec<_>>().join(" ")
    }

    fn axes(&self) -> Html {
        let side = self.side;
        let middle = side / 2.0;
        html! { <path class="axes" d={format!("M0 0H{side}V{side}H0zM0 {middle}H{side}M{middle} 0V{side}")} /> }
    }

    /// The handle that drags the point of this index.
    fn handle(&self, index: usize, class: &'static str, label: &str, name: String) -> Handle {
        let points = self.points.to_vec();
        let side = self.side;
        let on_move = self.on_patch.reform(move |pixels: Point| {
            let mut moved = points.clone();
            moved[index] = from_pixels(pixels, side);
            vec![change("points", join_numbers(moved.as_flattened()))]
        });
        Handle { position: to_pixels(self.points[index], side), class, label: label.to_owned(), name, on_move }
    }

    fn query_and_keys(&self) -> Html {
        let mut handles: Vec<_> = (0..KEYS)
            .map(|key| self.handle(FIRST_KEY + key, "key", NAMES[key], t!("plane-key", name = NAMES[key])))
            .collect();
        handles.push(self.handle(QUERY, "query", "q", t!("plane-query")));
        let rays = (0..FIRST_VALUE).map(|index| {
            let class = if index == QUERY { "ray query" } else { "ray key" };
            html! { <polyline {class} points={self.svg_points(&[[0.0; 2], self.points[index]])} /> }
        });
        html! {
            <Handles size={[self.side; 2]} {handles}>
                { self.axes() }
                { for rays }
            </Handles>
        }
    }

    /// `outputs` has the output, and then the points of its trail.
    fn values_and_output(&self, weights: &[f32], outputs: &[Point], shows_trail: bool) -> Html {
        let values = &self.points[FIRST_VALUE..];
        let handles: Vec<_> = (0..KEYS)
            .map(|key| self.handle(FIRST_VALUE + key, "value", NAMES[key], t!("plane-value", name = NAMES[key])))
            .collect();
        let lines_to_output = (0..KEYS).map(|key| {
            let points = self.svg_points(&[values[key], outputs[0]]);
            html! { <polyline class="pull" {points} stroke-width={px(0.5 + 9.0 * weights[key])} /> }
        });
        let [x, y] = to_pixels(outputs[0], self.side);
        html! {
            <Handles size={[self.side; 2]} {handles}>
                { self.axes() }
                <polygon class="hull" points={self.svg_points(&convex_hull(values))} />
                { for lines_to_output }
                if shows_trail {
                    <polyline class="trail" points={self.svg_points(&outputs[1..])} />
                }
                <circle class="result" cx={px(x)} cy={px(y)} r="8" />
            </Handles>
        }
    }

    fn figure(&self, result: &SingleHeadResult, shows_trail: bool) -> StepFigure {
        let weights = result.weights.slice(0);
        let (outputs, _) = result.output.data().as_chunks::<2>();
        let [x, y] = outputs[0];
        let best_key = result.weights.argmax(0);
        let outcome = match weights[best_key] {
            0.9.. => "value",
            ..0.3 => "mean",
            _ => "between",
        };
        let bars =
            (0..KEYS).map(|key| html! { <li class="bar-row">{ bar(token("key", NAMES[key]), weights[key]) }</li> });
        StepFigure::new([
            row([
                tile("query key", t!("plane-keys"), self.query_and_keys()),
                tile("value hull output", t!("plane-values"), self.values_and_output(weights, outputs, shows_trail)),
            ]),
            row([tile("weights", t!("plane-weights"), html! { <ol class="bars">{ for bars }</ol> })]),
        ])
        .outcome(outcome)
        .value("best", token("key", NAMES[best_key]))
        .value("weight", weight(weights[best_key]))
        .value("output", format!("({}, {})", number(x.into()), number(y.into())))
    }
}

#[component]
pub fn Plane(props: &StepProps) -> Html {
    let params = props.params();
    let has_temperature = Step::of(props) == Step::Temperature;
    let points = params.optional("points", parse_points).unwrap_or_else(|| DEFAULT_POINTS.to_vec());
    let log_temperature = params.number("heat", -2.0..=2.0, 0.0_f32);
    let experiment = use_experiment(&props.worker, setup(&points, log_temperature.value));

    let temperature = number(10_f64.powf(log_temperature.value.into()));
    let drawing =
        PlaneDrawing { points: &points, side: tile_width(props.width, 2).min(330.0), on_patch: &params.on_patch };
    let figure =
        experiment.latest.map(|result| drawing.figure(&result, has_temperature).value("temperature", &temperature));
    let slider = html! {
        <label class="field slider" part="control heat">
            <span>{ t!("temperature") }</span>
            { log_temperature.bare_slider(t!("temperature"), 0.1) }
            <b>{ temperature }</b>
        </label>
    };
    props.render(&params, experiment.status, controls(has_temperature.then_some(slider)), figure)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hull_leaves_out_an_inner_point() {
        let mut hull = convex_hull(&[[1.0, 3.0], [1.5, 1.0], [4.0, 0.0], [0.0, 0.0]]);
        hull.dedup();
        assert_eq!(hull, [[0.0, 0.0], [4.0, 0.0], [1.0, 3.0], [0.0, 0.0]]);
    }

    #[test]
    fn points_map_to_pixels_and_back_within_the_axes() {
        assert_eq!(to_pixels([1.0, 1.0], 200.0), [150.0, 50.0]);
        assert_eq!(from_pixels([150.0, 50.0], 200.0), [1.0, 1.0]);
        assert_eq!(from_pixels([900.0, 900.0], 200.0), [2.0, -2.0]);
    }

    #[test]
    fn the_setting_needs_nine_points_within_the_axes() {
        assert_eq!(parse_points(&["1"; 18].join("_")), Some(vec![[1.0, 1.0]; 9]));
        assert_eq!(parse_points(&["1"; 16].join("_")), None);
        assert_eq!(parse_points(&["3"; 18].join("_")), None);
    }
}
