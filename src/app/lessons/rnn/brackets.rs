//! The `brackets` step: one product in two orders, with its matrices drawn to scale.

use yew::prelude::*;

use crate::app::lessons::step::{Shown, StepProps};
use crate::data::graph::Point;
use crate::experiments::rnn::Associativity;
use crate::state::Named;
use crate::t;
use crate::ui::hooks::{use_experiment, use_glide};
use crate::ui::views::figure::px;
use crate::ui::views::text::whole;
use crate::ui::views::tiles::{controls, row, tile, verdict};

const GAP: f32 = 26.0;
/// For a block's name above it, and its shape below.
const LABEL_ROOM: f32 = 24.0;

#[derive(Clone, Copy, PartialEq)]
enum First {
    Left,
    Right,
}

impl Named for First {
    const NAMES: &'static [(Self, &'static str)] = &[(Self::Left, "left"), (Self::Right, "right")];
}

#[derive(PartialEq, Properties)]
struct DiagramProps {
    first: First,
    tokens: usize,
    width: usize,
    room: f32,
}

/// The three factors, and under them what is left once the bracket is worked out.
#[component]
fn Diagram(&DiagramProps { first, tokens, width, room }: &DiagramProps) -> Html {
    let n = tokens as f32;
    let d = width as f32;
    let unit = ((room - 4.0 * GAP) / (n + 2.0 * d)).min(150.0 / n.max(d));
    let [n, d] = [n, d].map(|size| unit * size);
    let tall = n.max(d) + 2.0 * LABEL_ROOM;
    let [q, k, v] = [0.0, d + GAP, d + n + 2.0 * GAP].map(|x| x + (room - n - 2.0 * d - 2.0 * GAP) / 2.0);
    let (product, kept, bracket, middle) = match first {
        First::Left => ([[(q + k) / 2.0, 1.0], [n, n]], [[v, 1.0], [d, n]], [q, k + n], [tokens; 2]),
        First::Right => {
            ([[(k + v) / 2.0 + (n - d).max(0.0) / 4.0, 1.0], [d, d]], [[q, 1.0], [d, n]], [k, v + d], [width; 2])
        }
    };
    // Each block is its left edge and row, then its width and height.
    let blocks = [[[q, 0.0], [d, n]], [[k, 0.0], [n, d]], [[v, 0.0], [d, n]], product, kept];
    let target: Vec<Point> = blocks.into_iter().flatten().chain([bracket]).collect();
    let drawn = use_glide(&[], target);

    let factors = [
        ("query", t!("block-q"), [tokens, width]),
        ("key", t!("block-k"), [width, tokens]),
        ("value", t!("block-v"), [tokens, width]),
    ];
    let (made, kept) = if first == First::Left {
        (t!("block-pairs"), factors[2].clone())
    } else {
        (t!("block-state"), factors[0].clone())
    };
    let blocks = factors.into_iter().chain([("made", made, middle), kept]).zip(drawn.chunks_exact(2)).map(|((class, name, [rows, columns]), block)| {
        let [x, line] = block[0];
        let [width, height] = block[1];
        let y = line * (tall + 14.0) + (tall - height) / 2.0 + 4.0;
        html! {
            <g {class} data-part={class}>
                <rect x={px(x)} y={px(y)} width={px(width)} height={px(height)} rx="2" />
                <text x={px(x + width / 2.0)} y={px(y - 11.0)}>{ name }</text>
                <text class="shape" x={px(x + width / 2.0)} y={px(y + height + 11.0)}>{ format!("{rows}×{columns}") }</text>
            </g>
        }
    });
    let [from, to] = drawn[drawn.len() - 1];
    html! {
        <svg class="blocks" aria-hidden="true" width={px(room)} height={px(2.0 * tall + 20.0)}>
            <path class="bracket" d={format!("M{} 4q-14 {half} 0 {tall}M{} 4q14 {half} 0 {tall}", from - 10.0, to + 10.0, half = tall / 2.0)} />
            { for blocks }
        </svg>
    }
}

#[component]
pub fn Brackets(props: &StepProps) -> Html {
    let params = props.params();
    let first = params.choice("first", First::Left);
    let tokens = params.number("tokens", 8..=256, 96);
    let width = params.number("features", 8..=64, 16);
    let found = use_experiment(&props.worker, Associativity { tokens: tokens.value, width: width.value });
    let shown = found.latest.map(|trial| {
        let Associativity { tokens: n, width: d } = trial.setup;
        let costs = [(First::Left, t!("order-left"), 2 * n * n * d), (First::Right, t!("order-right"), 2 * n * d * d)];
        let bars = costs.iter().map(|(order, name, cost)| {
            let length = format!("{:.1}%", 100.0 * *cost as f32 / costs[0].2.max(costs[1].2) as f32);
            html! {
                <li class={classes!("bar-row", (*order == first.value).then_some("chosen"))}>
                    <span>{ name }</span><svg class="bar" aria-hidden="true"><rect width={length} height="100%" rx="2" /></svg><span class="amount">{ whole(*cost) }</span>
                </li>
            }
        });
        Shown::new([
            row([tile("diagram", Html::default(), html! { <Diagram first={first.value} tokens={n} width={d} room={props.width} /> })]),
            row([tile("counts", t!("tile-multiplications"), html! { <ul class="counts">{ for bars }</ul> })]),
            verdict(t!("sides-brackets"), **trial),
        ])
        .value("left", whole(costs[0].2))
        .value("right", whole(costs[1].2))
    });
    let orders = first.buttons(t!("order"), vec![(First::Left, t!("order-left")), (First::Right, t!("order-right"))]);
    props.show(
        &params,
        found.status,
        controls([orders, tokens.slider(t!("tokens-n"), 8), width.slider(t!("features-d"), 8)]),
        shown,
    )
}
