//! The `recall` and `forgetting` steps: what a fixed state gives back, under five rules for writing to it.

use yew::prelude::*;

use crate::app::lessons::framework::{StepFigure, StepProps};
use crate::base::tensor::Tensor;
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::experiments::rnn::{AssociativeRecall, RecallCapacity, UpdateRule};
use crate::state::Named;
use crate::t;
use crate::ui::hooks::{ExperimentResult, Status, use_experiment, use_experiment_with_note};
use crate::ui::views::cells::Cells;
use crate::ui::views::plot::{Axis, Plot, Series};
use crate::ui::views::tiles::{controls, row, tile, verdict};

impl Named for UpdateRule {
    const NAMES: &'static [(Self, &'static str)] = &[
        (Self::Sum, "sum"),
        (Self::Decay, "decay"),
        (Self::Gate, "gate"),
        (Self::RowGates, "row-gates"),
        (Self::Delta, "delta"),
    ];
}

fn rule_labels() -> Vec<(UpdateRule, String)> {
    vec![
        (UpdateRule::Sum, t!("rule-sum")),
        (UpdateRule::Decay, t!("rule-decay")),
        (UpdateRule::Gate, t!("rule-gate")),
        (UpdateRule::RowGates, t!("rule-row-gates")),
        (UpdateRule::Delta, t!("rule-delta")),
    ]
}

/// A key's index, with a star if the key is one of the odd ones, which are written twice.
fn key_label(key: usize) -> String {
    format!("{key}{}", if key % 2 == 1 { "*" } else { "" })
}

/// The mean of `errors[first]`, `errors[first + 2]`, and so on.
fn mean_of_every_second(errors: &[f32], first: usize) -> f32 {
    let chosen = errors[first..].iter().step_by(2);
    let count = chosen.len();
    chosen.sum::<f32>() / count as f32
}

/// A column for each key: the value that was stored, the state's answer, and the distance between them.
fn answer_rows(result: &ExperimentResult<AssociativeRecall>, errors: &[f32], width: f32) -> Html {
    let AssociativeRecall { pairs, rewrites, .. } = result.setup;
    let cell_width = (width / pairs as f32).min(44.0);
    let cell_height = if rewrites { 10.0 } else { 7.0 };
    let as_columns = |values: &Tensor| Cells::signed(&values.transposed(), 0.8, cell_height).cell_width(cell_width);
    let errors = MaskedMatrix::from_fn(1, pairs, |_, key| Some(errors[key]));
    let errors = Cells::weights_up_to(errors, 1.0, cell_width.clamp(14.0, 30.0)).cell_width(cell_width).with_values();
    let key_labels: Vec<String> = if rewrites { (0..pairs).map(key_label).collect() } else { Vec::new() };
    let wanted_title = if rewrites { t!("tile-wanted-rewritten") } else { t!("tile-wanted") };
    html! {
        <>
            { row([tile("wanted value", wanted_title, as_columns(&result.targets).column_labels(&key_labels))]) }
            { row([tile("answers", t!("tile-answers"), as_columns(&result.from_state))]) }
            { row([tile("errors", t!("tile-errors"), errors)]) }
        </>
    }
}

/// The error of recall from a KV cache and from a state against the number of pairs, with a vertical line at
/// `current_pairs`.
fn capacity_plot(capacity: &ExperimentResult<RecallCapacity>, current_pairs: usize, width: f32) -> Plot {
    let RecallCapacity(pair_counts) = &capacity.setup;
    let points = |method: usize| {
        pair_counts.iter().zip(capacity.iter()).map(move |(&pairs, errors)| (pairs as f64, f64::from(errors[method])))
    };
    Plot {
        size: [width, 170.0],
        x: Axis::Linear(0.0, AssociativeRecall::MAX_PAIRS as f64),
        y: Axis::Linear(0.0, 1.5),
        x_title: t!("pairs"),
        series: vec![Series::dots(t!("series-cache"), points(0)), Series::dots(t!("series-state"), points(1))],
        vertical_line: Some(current_pairs as f64),
    }
}

/// The answers, above the plot of `capacity` if there is one, or else above the final state.
fn draw(
    result: &ExperimentResult<AssociativeRecall>,
    capacity: Option<&ExperimentResult<RecallCapacity>>,
    width: f32,
) -> StepFigure {
    let last_tile = match capacity {
        Some(capacity) => tile("curve", t!("tile-capacity"), capacity_plot(capacity, result.setup.pairs, width)),
        None => {
            let state = Cells::signed(&result.state.transposed(), 1.0, 14.0).with_legend();
            tile("state", t!("tile-final-state"), state)
        }
    };
    let errors = result.errors(&result.from_state);
    let answers = answer_rows(result, &errors, width);
    StepFigure::new([answers, row([last_tile]), verdict(t!("sides-forms"), result.agreement)])
        .value("pairs", result.setup.pairs)
        .value("rows", AssociativeRecall::KEY_DIMENSION)
        .value("error", format!("{:.2}", result.mean_error(&result.from_state)))
        .value("kept", format!("{:.2}", mean_of_every_second(&errors, 0)))
        .value("rewritten", format!("{:.2}", mean_of_every_second(&errors, 1)))
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub props: StepProps,
    /// Whether every second key is written again with a new value, so that the state has something to forget.
    pub rewrites: bool,
}

#[component]
pub fn Recall(&Props { ref props, rewrites }: &Props) -> Html {
    let params = props.params();
    let rule = params.choice("rule", UpdateRule::Sum);
    let strength = params.number("strength", 0.0..=1.0, 1.0);
    let max_pairs = if rewrites { AssociativeRecall::KEY_DIMENSION } else { AssociativeRecall::MAX_PAIRS };
    let pairs = params.number("pairs", 2..=max_pairs, if rewrites { 8 } else { 12 });
    let setup = AssociativeRecall { pairs: pairs.value, rewrites, rule: rule.value, strength: strength.value };
    let experiment = use_experiment(&props.worker, setup);
    let capacity_request = (!rewrites).then(|| (RecallCapacity((2..=max_pairs).step_by(2).collect()), ()));
    let capacity = use_experiment_with_note(&props.worker, Ok(capacity_request));

    let capacity_result = if rewrites { None } else { capacity.latest.as_deref() };
    let figure = experiment.latest.map(|result| draw(&result, capacity_result, props.width));
    let mut inputs = Vec::new();
    if rewrites {
        inputs.push(rule.menu(t!("rule"), rule_labels()));
    }
    inputs.push(pairs.slider(t!("pairs"), 1));
    if rewrites && rule.value != UpdateRule::Sum {
        inputs.push(strength.slider(t!("strength"), 0.05));
    }
    let status = experiment.status.and(if rewrites { Status::Ready } else { capacity.status });
    props.render(&params, status, controls(inputs), figure)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn even_and_odd_keys_are_averaged_apart() {
        let errors = [1.0, 10.0, 2.0, 20.0, 6.0];
        assert_eq!(mean_of_every_second(&errors, 0), 3.0);
        assert_eq!(mean_of_every_second(&errors, 1), 15.0);
    }
}
