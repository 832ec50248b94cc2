//! Plots of the held-out loss and accuracy against the step.

use yew::prelude::*;

use crate::data::prediction::Evaluation;
use crate::data::sequence_training::{EVALUATION_INTERVAL, TrainingProgress};
use crate::experiments::train::SequenceTrainingResult;
use crate::t;
use crate::ui::views::plot::{Axis, Plot, Series};
use crate::ui::views::tiles::{row, tile, tile_width};

/// In CSS pixels.
const PLOT_HEIGHT: f32 = 140.0;

pub fn percentage(accuracy: f64) -> String {
    format!("{:.1}%", 100.0 * accuracy)
}

/// The `(step, metric)` of each evaluation in a run's history.
pub fn history_points(progress: &TrainingProgress, metric: fn(Evaluation) -> f64) -> Vec<(f64, f64)> {
    let steps = (0..).step_by(EVALUATION_INTERVAL).map(|step: u32| f64::from(step));
    steps.zip(progress.history.iter().copied().map(metric)).collect()
}

/// The two plots, side by side in `width`, for a run of `length` steps.
pub fn training_curves(result: &SequenceTrainingResult, length: usize, width: f32) -> Html {
    let SequenceTrainingResult { progress, evaluation, .. } = result;
    let points = |metric: fn(Evaluation) -> f64| {
        let mut points = history_points(progress, metric);
        if !progress.step.is_multiple_of(EVALUATION_INTERVAL) {
            points.push((progress.step as f64, metric(*evaluation)));
        }
        points
    };
    let plot = |points: Vec<(f64, f64)>, y: Axis| Plot {
        size: [tile_width(width, 2), PLOT_HEIGHT],
        x: Axis::Linear(0.0, length as f64),
        y,
        x_title: t!("training-step"),
        // One point makes no line, so it gets a dot.
        series: vec![Series { name: String::new(), dots: points.len() == 1, points }],
        vertical_line: None,
    };
    let losses = points(|evaluation| evaluation.loss);
    let accuracies = points(|evaluation| evaluation.accuracy);
    let max_loss = losses.iter().fold(0.1, |max: f64, &(_, loss)| max.max(loss));
    let loss_title = t!("train-tile-loss", loss = format!("{:.3}", evaluation.loss));
    let accuracy_title = t!("train-tile-accuracy", accuracy = percentage(evaluation.accuracy));
    row([
        tile("loss", loss_title, plot(losses, Axis::Linear(0.0, 1.05 * max_loss))),
        tile("accuracy", accuracy_title, plot(accuracies, Axis::Percent)),
    ])
}
