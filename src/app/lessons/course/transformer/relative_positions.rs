//! The `rotary` and `alibi` steps: RoPE and ALiBi, which tell attention only the distance between two tokens.

use yew::prelude::*;

use super::Step;
use crate::app::lessons::framework::{StepFigure, StepProps};
use crate::app::lessons::widgets::{Sentence, head_map, selected_word, word_matrix};
use crate::base::tensor::Tensor;
use crate::experiments::Agreement;
use crate::experiments::transformer::{PositionScheme, PositionShift};
use crate::experiments::words::D_MODEL;
use crate::state::Named;
use crate::t;
use crate::ui::hooks::{ExperimentResult, use_experiment_with_note};
use crate::ui::views::cells::Cells;
use crate::ui::views::figure::px;
use crate::ui::views::params::Params;
use crate::ui::views::text::{number, token};
use crate::ui::views::tiles::{controls, row, tile, tile_width, verdict};

/// RoPE rotates dimension `i` together with dimension `i + ROPE_PAIRS`.
const ROPE_PAIRS: usize = D_MODEL / 2;

impl Named for PositionScheme {
    const NAMES: &'static [(Self, &'static str)] =
        &[(Self::Sinusoidal, "sinusoidal"), (Self::Rope, "rotary"), (Self::Alibi, "alibi")];
}

/// Each pair of a query's dimensions as the hand of a clock that is `side` pixels wide.
fn clocks(query: &[f32], side: f32) -> Html {
    let hand_length = |pair: usize| query[pair].hypot(query[pair + ROPE_PAIRS]);
    let longest = (0..ROPE_PAIRS).map(hand_length).fold(f32::MIN_POSITIVE, f32::max);
    let to_pixels = |component: f32| px(component / longest * (side / 2.0 - 8.0));
    let clock = |pair: usize| {
        let x = to_pixels(query[pair]);
        let y = to_pixels(-query[pair + ROPE_PAIRS]);
        html! {
            <g transform={format!("translate({} {})", px((pair as f32 + 0.5) * side), px(side / 2.0))}>
                <circle class="face" r={px(side / 2.0 - 4.0)} />
                <path d={format!("M0 0L{x} {y}")} />
                <circle cx={x} cy={y} r="4" />
            </g>
        }
    };
    html! {
        <svg class="clocks query" aria-hidden="true" width={px(ROPE_PAIRS as f32 * side)} height={px(side)}>
            { for (0..ROPE_PAIRS).map(clock) }
        </svg>
    }
}

/// ALiBi's weights, worked out without a bias: each of the `[n, n]` weights decays by `exp(−slope)` for each token of
/// distance, and the rows are then normalised again.
fn decayed_by_distance(weights: &Tensor, slope: f32) -> Tensor {
    let n = weights.rows();
    let decay = (-slope).exp();
    let decayed =
        Tensor::from_fn(n, n, |query, key| weights.slice(query)[key] * decay.powi(query.abs_diff(key) as i32));
    Tensor::from_fn(n, n, |query, key| decayed.slice(query)[key] / decayed.slice(query).iter().sum::<f32>())
}

/// Draws a result for one selected query.
struct PositionsDrawing<'a> {
    result: &'a ExperimentResult<PositionShift>,
    query: usize,
    width: f32,
    params: &'a Params,
}

impl PositionsDrawing<'_> {
    fn causal_matrix(&self, weights: &Tensor) -> Cells {
        let map = head_map(weights, 0, |query, key| key <= query);
        word_matrix(map, &self.result.setup.words, tile_width(self.width, 2), self.query, self.params)
    }

    fn alibi(&self) -> StepFigure {
        let result = self.result;
        let expected = decayed_by_distance(&result.without_positions, result.slope);
        StepFigure::new([
            row([
                tile("plain", t!("position-none"), self.causal_matrix(&result.without_positions)),
                tile("shifted", t!("position-alibi"), self.causal_matrix(&result.shifted)),
            ]),
            verdict(t!("sides-alibi"), Agreement::between(expected.data(), result.shifted.data())),
        ])
        .value("slope", number(result.slope.into()))
        .value("decay", number(f64::from(-result.slope).exp()))
    }

    fn rope(&self) -> StepFigure {
        let result = self.result;
        let start = result.setup.start;
        let agreement = Agreement::between(result.unshifted.data(), result.shifted.data());
        let clocks = clocks(result.queries.slice(self.query), (self.width / 4.0).min(84.0));
        let verdict_once_shifted = html! {
            if start > 0 {
                { verdict(t!("sides-starts"), agreement) }
            }
        };
        StepFigure::new([
            row([tile("query", t!("position-clocks"), clocks)]),
            row([
                tile("plain matrices", t!("position-from", start = 0_usize), self.causal_matrix(&result.unshifted)),
                tile("shifted matrices", t!("position-from", start = start), self.causal_matrix(&result.shifted)),
            ]),
            verdict_once_shifted,
        ])
        .outcome(if agreement.holds() { "same" } else { "all" })
        .value("word", token("query", &result.setup.words[self.query]))
        .value("position", start + self.query)
    }
}

#[component]
pub fn RelativePositions(props: &StepProps) -> Html {
    let params = props.params();
    let is_alibi = Step::of(props) == Step::Alibi;
    let sentence = Sentence::read(&params);
    let scheme_choice = params.choice("scheme", PositionScheme::Rope);
    let start = params.number("start", 0..=24, 0);
    let head = params.index("head", PositionShift::HEADS, 0);
    let scheme = if is_alibi { PositionScheme::Alibi } else { scheme_choice.value };
    let request =
        sentence.words.map(|words| Some((PositionShift { words, scheme, start: start.value, head: head.value }, ())));
    let experiment = use_experiment_with_note(&props.worker, request);
    let figure = experiment.latest.map(|result| {
        let query = selected_word(&params, result.setup.words.len()).value;
        let drawing = PositionsDrawing { result: &result, query, width: props.width, params: &params };
        if is_alibi { drawing.alibi() } else { drawing.rope() }
    });

    let mut inputs = vec![sentence.text_box];
    if is_alibi {
        inputs.push(head.slider(t!("head"), 1));
    } else {
        let choices = vec![
            (PositionScheme::Rope, t!("position-rotary")),
            (PositionScheme::Sinusoidal, t!("position-sinusoidal")),
        ];
        inputs.push(scheme_choice.buttons(t!("position-scheme"), choices));
        inputs.push(start.slider(t!("position-start"), 1));
    }
    props.render(&params, experiment.status, controls(inputs), figure)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slope_of_ln_3_gives_the_previous_token_a_third_as_much_weight() {
        let decayed = decayed_by_distance(&Tensor::new([2, 2], vec![1.0, 0.0, 0.5, 0.5]), 3_f32.ln());
        assert!(Agreement::between(decayed.data(), &[1.0, 0.0, 0.25, 0.75]).holds());
    }
}
