//! The `recall` and `forgetting` steps: what a fixed state gives back, under five rules for writing to it.

use yew::prelude::*;

use crate::app::lessons::step::{Shown, StepProps};
use crate::base::tensor::Tensor;
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::experiments::rnn::{AssociativeRecall, RecallCapacity, UpdateRule};
use crate::state::Named;
use crate::t;
use crate::ui::hooks::{ExperimentResult, Status, use_experiment, use_noted_experiment};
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

/// A column for each key: what was wanted, what came back, and how far off that is.
fn answers(props: &StepProps, trial: &ExperimentResult<AssociativeRecall>) -> Html {
    let AssociativeRecall { pairs, rewrites, .. } = trial.setup;
    let across = (props.width / pairs as f32).min(44.0);
    let down = if rewrites { 10.0 } else { 7.0 };
    let columns = |values: &Tensor| Cells::signed(&values.transposed(), 0.8, down).cell_width(across);
    let errors = trial.errors(&trial.from_state);
    let errors = Cells::weights_up_to(
        MaskedMatrix::from_fn(1, pairs, |_, key| Some(errors[key])),
        1.0,
        across.clamp(14.0, 30.0),
    )
    .cell_width(across)
    .with_values();
    let names: Vec<String> =
        (0..pairs).filter(|_| rewrites).map(|key| format!("{key}{}", if key % 2 == 1 { "*" } else { "" })).collect();
    html! {
        <>
            { row([tile("wanted value", if rewrites { t!("tile-wanted-rewritten") } else { t!("tile-wanted") }, columns(&trial.wanted).columns(&names))]) }
            { row([tile("answers", t!("tile-answers"), columns(&trial.from_state))]) }
            { row([tile("errors", t!("tile-errors"), errors)]) }
        </>
    }
}

fn capacity(props: &StepProps, filled: &ExperimentResult<RecallCapacity>, pairs: usize) -> Plot {
    let points = |side: usize| {
        filled.setup.0.iter().zip(filled.iter()).map(move |(&pairs, errors)| (pairs as f64, f64::from(errors[side])))
    };
    let series = vec![Series::dots(t!("series-cache"), points(0)), Series::dots(t!("series-state"), points(1))];
    Plot {
        size: [props.width, 170.0],
        x: Axis::Linear(0.0, AssociativeRecall::MAX_PAIRS as f64),
        y: Axis::Linear(0.0, 1.5),
        x_title: t!("pairs"),
        series,
        rule: Some(pairs as f64),
    }
}

#[component]
pub fn Recall(props: &StepProps) -> Html {
    let params = props.params();
    let rewrites = props.id() == "forgetting";
    let rule = params.choice("rule", UpdateRule::Sum);
    let strength = params.number("strength", 0.0..=1.0, 1.0);
    let pairs = params.number(
        "pairs",
        2..=if rewrites { AssociativeRecall::WIDTH } else { AssociativeRecall::MAX_PAIRS },
        if rewrites { 8 } else { 12 },
    );
    let found = use_experiment(
        &props.worker,
        AssociativeRecall { pairs: pairs.value, rewrites, rule: rule.value, strength: strength.value },
    );
    let filling = (!rewrites).then(|| (RecallCapacity((2..=AssociativeRecall::MAX_PAIRS).step_by(2).collect()), ()));
    let filled = use_noted_experiment(&props.worker, Ok(filling));

    let shown = found.latest.map(|trial| {
        let below = match filled.latest.as_ref().filter(|_| !rewrites) {
            Some(filled) => tile("curve", t!("tile-capacity"), capacity(props, filled, trial.setup.pairs)),
            None => {
                tile("state", t!("tile-final-state"), Cells::signed(&trial.state.transposed(), 1.0, 14.0).with_legend())
            }
        };
        let errors = trial.errors(&trial.from_state);
        let mean = |first: usize| {
            format!(
                "{:.2}",
                errors[first..].iter().step_by(2).sum::<f32>() / errors[first..].iter().step_by(2).len() as f32
            )
        };
        Shown::new([answers(props, &trial), row([below]), verdict(t!("sides-forms"), trial.agreement)])
            .value("pairs", trial.setup.pairs)
            .value("rows", AssociativeRecall::WIDTH)
            .value("error", format!("{:.2}", trial.mean_error(&trial.from_state)))
            .value("kept", mean(0))
            .value("rewritten", mean(1))
    });
    let names = [t!("rule-sum"), t!("rule-decay"), t!("rule-gate"), t!("rule-row-gates"), t!("rule-delta")];
    let mut dials = vec![pairs.slider(t!("pairs"), 1)];
    if rewrites {
        dials.insert(0, rule.menu(t!("rule"), UpdateRule::NAMES.iter().map(|&(rule, _)| rule).zip(names).collect()));
        dials.extend((rule.value != UpdateRule::Sum).then(|| strength.slider(t!("strength"), 0.05)));
    }
    props.show(&params, found.status.and(if rewrites { Status::Ready } else { filled.status }), controls(dials), shown)
}
