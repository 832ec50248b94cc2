//! The `hull` and `temperature` steps: a query, keys and values in the plane, which the reader drags.

use yew::prelude::*;

use crate::app::lessons::step::{Shown, StepProps};
use crate::base::sort::StableSort;
use crate::base::tensor::Tensor;
use crate::data::graph::Point;
use crate::experiments::average::SingleHead;
use crate::experiments::words::Qkv;
use crate::state::change;
use crate::t;
use crate::ui::hooks::use_experiment;
use crate::ui::views::controls::bar;
use crate::ui::views::figure::px;
use crate::ui::views::handles::{Handle, Handles};
use crate::ui::views::params::{join, numbers};
use crate::ui::views::text::{number, token, weight};
use crate::ui::views::tiles::{controls, row, share, tile};

const KEYS: usize = 4;
const NAMES: [&str; KEYS] = ["A", "B", "C", "D"];
/// The query, the keys and then the values.
const START: [Point; 1 + 2 * KEYS] =
    [[1.1, 0.9], [1.5, 0.1], [0.2, 1.5], [-1.4, 0.6], [-0.5, -1.3], [1.4, 1.2], [-1.1, 1.5], [-1.5, -1.0], [0.9, -1.4]];
/// Each plane runs this far from its middle.
const REACH: f32 = 2.0;
/// The exponents of 10 at which the output's trail is drawn.
const TRAIL: std::ops::RangeInclusive<i32> = -20..=20;

/// The corners, in order.
fn hull(points: &[Point]) -> Vec<Point> {
    let mut sorted = points.to_vec();
    sorted.stable_sort_by(|a, b| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1])));
    let half = |points: &mut dyn Iterator<Item = &Point>| {
        let mut chain: Vec<Point> = Vec::new();
        for &next in points {
            while matches!(chain[..], [.., a, b] if (b[0] - a[0]) * (next[1] - a[1]) <= (b[1] - a[1]) * (next[0] - a[0]))
            {
                chain.pop();
            }
            chain.push(next);
        }
        chain
    };
    [half(&mut sorted.iter()), half(&mut sorted.iter().rev())].concat()
}

/// The first query is at this temperature, and the rest trace every other.
fn setup(points: &[Point], exponent: f32) -> SingleHead {
    let factors: Vec<f32> = [exponent]
        .into_iter()
        .chain(TRAIL.map(|tenth| tenth as f32 / 10.0))
        .map(|exponent| 10_f32.powf(-exponent))
        .collect();
    let [k, v] = [1, 1 + KEYS].map(|first| Tensor::new([KEYS, 2], points[first..][..KEYS].as_flattened().to_vec()));
    SingleHead {
        inputs: Qkv { q: Tensor::from_fn(factors.len(), 2, |row, axis| factors[row] * points[0][axis]), k, v },
        scale: 1.0,
        allowed: None,
    }
}

#[component]
pub fn Plane(props: &StepProps) -> Html {
    let params = props.params();
    let is_heated = props.id() == "temperature";
    let read = |text: &str| {
        numbers::<f32>(text).filter(|all| all.len() == 2 * START.len() && all.iter().all(|at| at.abs() <= REACH))
    };
    let points = params.optional("points", read).map_or(START.to_vec(), |all| all.as_chunks().0.to_vec());
    let exponent = params.number("heat", -2.0..=2.0, 0.0_f32);
    let found = use_experiment(&props.worker, setup(&points, exponent.value));

    let side = share(props.width, 2).min(330.0);
    let pixel = move |[x, y]: Point| [(1.0 + x / REACH) * side / 2.0, (1.0 - y / REACH) * side / 2.0];
    let path =
        |points: &[Point]| points.iter().map(|&point| pixel(point).map(px).join(",")).collect::<Vec<_>>().join(" ");
    let handle = |index: usize, class: &'static str, label: &str, name: String| {
        let all = points.clone();
        let on_move = params.on_patch.reform(move |[x, y]: Point| {
            let mut moved = all.clone();
            moved[index] = [x, side - y]
                .map(|at| (((2.0 * at / side - 1.0) * REACH).clamp(-REACH, REACH) * 100.0).round() / 100.0);
            vec![change("points", join(moved.as_flattened()))]
        });
        Handle { at: pixel(points[index]), class, label: label.to_owned(), name, on_move }
    };
    let axes =
        html! { <path class="axes" d={format!("M0 0H{side}V{side}H0zM0 {0}H{side}M{0} 0V{side}", side / 2.0)} /> };

    let shown = found.latest.map(|trial| {
        let weights = trial.weights.slice(0);
        let values = &points[1 + KEYS..];
        let outputs = trial.output.data().as_chunks::<2>().0;
        let best = trial.weights.largest_in(0);
        let keys = (0..KEYS).map(|key| handle(1 + key, "key", NAMES[key], t!("plane-key", name = NAMES[key])));
        let rays = (0..=KEYS).map(|index| html! { <polyline class={if index == 0 { "ray query" } else { "ray key" }} points={path(&[[0.0; 2], points[index]])} /> });
        let asking = html! {
            <Handles size={[side; 2]} handles={keys.chain([handle(0, "query", "q", t!("plane-query"))]).collect::<Vec<_>>()}>{ axes.clone() }{ for rays }</Handles>
        };
        let pulls = (0..KEYS).map(|key| html! { <polyline class="pull" points={path(&[values[key], outputs[0]])} stroke-width={px(0.5 + 9.0 * weights[key])} /> });
        let [x, y] = pixel(outputs[0]);
        let answering = html! {
            <Handles size={[side; 2]} handles={(0..KEYS).map(|key| handle(1 + KEYS + key, "value", NAMES[key], t!("plane-value", name = NAMES[key]))).collect::<Vec<_>>()}>
                { axes.clone() }<polygon class="hull" points={path(&hull(values))} />{ for pulls }
                if is_heated { <polyline class="trail" points={path(&outputs[1..])} /> }
                <circle class="result" cx={px(x)} cy={px(y)} r="8" />
            </Handles>
        };
        let bars = (0..KEYS).map(|key| html! { <li class="bar-row">{ bar(token("key", NAMES[key]), weights[key]) }</li> });
        let outcome = match weights[best] {
            0.9.. => "value",
            ..0.3 => "mean",
            _ => "between",
        };
        let shown = Shown::new([
            row([tile("query key", t!("plane-keys"), asking), tile("value hull output", t!("plane-values"), answering)]),
            row([tile("weights", t!("plane-weights"), html! { <ol class="bars">{ for bars }</ol> })]),
        ]);
        Shown { outcome: Some(outcome), ..shown }
            .value("best", token("key", NAMES[best]))
            .value("weight", weight(weights[best]))
            .value("output", format!("({}, {})", number(outputs[0][0].into()), number(outputs[0][1].into())))
            .value("temperature", number(10_f64.powf(exponent.value.into())))
    });
    let heat = html! {
        <label class="field slider"><span>{ t!("temperature") }</span>{ exponent.track(t!("temperature"), 0.1) }<b>{ number(10_f64.powf(exponent.value.into())) }</b></label>
    };
    props.show(&params, found.status, controls(is_heated.then_some(heat)), shown)
}
