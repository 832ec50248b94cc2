//! The `sinusoids`, `rotary` and `alibi` steps.

use yew::prelude::*;

use crate::app::lessons::parts::{head_map, word_matrix};
use crate::app::lessons::sentence::{Sentence, chosen_word};
use crate::app::lessons::step::{Shown, StepProps};
use crate::base::tensor::Tensor;
use crate::experiments::Agreement;
use crate::experiments::average::SingleHead;
use crate::experiments::transformer::{PositionScheme, PositionShift};
use crate::experiments::words::{Qkv, WIDTH, sinusoid};
use crate::state::Named;
use crate::t;
use crate::ui::hooks::{use_experiment, use_noted_experiment};
use crate::ui::views::cells::{Cells, PointedCell};
use crate::ui::views::figure::px;
use crate::ui::views::plot::{Axis, Plot, Series};
use crate::ui::views::text::{number, token};
use crate::ui::views::tiles::{controls, row, share, tile, verdict};

#[component]
pub fn Sinusoids(props: &StepProps) -> Html {
    const POSITIONS: usize = 48;
    const WIDE: usize = 64;
    let params = props.params();
    let (position, table) = (
        params.number("position", 0..=POSITIONS - 1, 12),
        Tensor::from_fn(POSITIONS, WIDE, |position, at| sinusoid(position, at, WIDE)),
    );
    let found = use_experiment(
        &props.worker,
        SingleHead { inputs: Qkv { q: table.clone(), k: table.clone(), v: table }, scale: 1.0, allowed: None },
    );
    let shown = found.latest.map(|trial| {
        let dots = trial.scores.slice(position.value);
        let width = props.width.min(560.0);
        let on_point = position.set.reform(|PointedCell { cell: [row, _], .. }| row);
        let table = Cells::signed(&trial.setup.inputs.q, 1.0, 5.0)
            .cell_width(width / WIDE as f32)
            .row_beside(position.value)
            .with_legend()
            .on_point(t!("hint-position"), on_point);
        let plot = Plot {
            size: [width, 170.0],
            x: Axis::Linear(0.0, (POSITIONS - 1) as f64),
            y: Axis::Linear(10.0, 34.0),
            x_title: t!("position-other"),
            series: vec![Series::line(String::new(), (0..).map(f64::from).zip(dots.iter().map(|&dot| dot.into())))],
            rule: Some(position.value as f64),
        };
        let beside = dots[if position.value + 1 < POSITIONS { position.value + 1 } else { position.value - 1 }];
        Shown::new([row([tile("table", t!("position-table"), table)]), row([tile("curve", t!("position-dots"), plot)])])
            .value("position", position.value)
            .value("width", WIDE)
            .value("neighbour", number(beside.into()))
    });
    props.show(&params, found.status, controls([position.slider(t!("position"), 1)]), shown)
}

impl Named for PositionScheme {
    const NAMES: &'static [(Self, &'static str)] =
        &[(Self::Sinusoidal, "sinusoidal"), (Self::Rotary, "rotary"), (Self::Alibi, "alibi")];
}

/// Each pair of a query's numbers as the hand of a clock.
fn clocks(query: &[f32], side: f32) -> Html {
    let pairs = WIDTH / 2;
    let longest =
        (0..WIDTH / 2).map(|pair| query[pair].hypot(query[pair + WIDTH / 2])).fold(f32::MIN_POSITIVE, f32::max);
    let clock = |pair: usize| {
        let [x, y] = [query[pair], -query[pair + pairs]].map(|along| px(along / longest * (side / 2.0 - 8.0)));
        html! {
            <g transform={format!("translate({} {})", px((pair as f32 + 0.5) * side), px(side / 2.0))}>
                <circle class="face" r={px(side / 2.0 - 4.0)} /><path d={format!("M0 0L{x} {y}")} /><circle cx={x} cy={y} r="4" />
            </g>
        }
    };
    html! { <svg class="clocks query" aria-hidden="true" width={px(pairs as f32 * side)} height={px(side)}>{ for (0..pairs).map(clock) }</svg> }
}

#[component]
pub fn Relative(props: &StepProps) -> Html {
    let params = props.params();
    let is_alibi = props.id() == "alibi";
    let sentence = Sentence::read(&params);
    let scheme = params.choice("scheme", PositionScheme::Rotary);
    let start = params.number("start", 0..=24, 0);
    let head = params.index("head", PositionShift::HEADS, 0);
    let chosen = if is_alibi { PositionScheme::Alibi } else { scheme.value };
    let found = use_noted_experiment(
        &props.worker,
        sentence
            .words
            .map(|words| Some((PositionShift { words, scheme: chosen, start: start.value, head: head.value }, ()))),
    );
    let shown = found.latest.map(|trial| {
        let words = &trial.setup.words;
        let n = trial.setup.words.len();
        let query = chosen_word(&params, n).value;
        let matrix = |weights: &Tensor| {
            word_matrix(head_map(weights, 0, |query, key| key <= query), words, share(props.width, 2), query, &params)
        };
        if is_alibi {
            let faded = Tensor::from_fn(n, n, |query, key| {
                trial.plain.slice(query)[key] * (-trial.slope).exp().powi(query.abs_diff(key) as i32)
            });
            let rescaled =
                Tensor::from_fn(n, n, |query, key| faded.slice(query)[key] / faded.slice(query).iter().sum::<f32>());
            return Shown::new([
                row([
                    tile("plain", t!("position-none"), matrix(&trial.plain)),
                    tile("shifted", t!("position-alibi"), matrix(&trial.shifted)),
                ]),
                verdict(t!("sides-alibi"), Agreement::between(rescaled.data(), trial.shifted.data())),
            ])
            .value("slope", number(trial.slope.into()))
            .value("decay", number(f64::from(-trial.slope).exp()));
        }
        let agreement = Agreement::between(trial.unshifted.data(), trial.shifted.data());
        let shown = Shown::new([
            row([tile(
                "query",
                t!("position-clocks"),
                clocks(trial.queries.slice(query), (props.width / 4.0).min(84.0)),
            )]),
            row([
                tile("plain matrices", t!("position-from", start = 0_usize), matrix(&trial.unshifted)),
                tile("shifted matrices", t!("position-from", start = trial.setup.start), matrix(&trial.shifted)),
            ]),
            html! { if trial.setup.start > 0 { { verdict(t!("sides-starts"), agreement) } } },
        ]);
        Shown { outcome: Some(if agreement.holds() { "same" } else { "all" }), ..shown }
            .value("word", token("query", &words[query]))
            .value("position", trial.setup.start + query)
    });
    let names =
        vec![(PositionScheme::Rotary, t!("position-rotary")), (PositionScheme::Sinusoidal, t!("position-sinusoidal"))];
    let switches = if is_alibi {
        vec![head.slider(t!("head"), 1)]
    } else {
        vec![scheme.buttons(t!("position-scheme"), names), start.slider(t!("position-start"), 1)]
    };
    props.show(&params, found.status, controls([sentence.text_box].into_iter().chain(switches)), shown)
}
