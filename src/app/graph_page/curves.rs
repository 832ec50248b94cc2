//! Plots of loss and accuracy against the epoch.

use yew::prelude::*;

use crate::data::prediction::Evaluation;
use crate::experiments::gat::{GraphTraining, GraphTrainingResult};
use crate::t;
use crate::ui::views::plot::{Axis, Plot, Series};
use crate::ui::views::tiles::{row, tile, tile_width};

/// In CSS pixels.
const PLOT_HEIGHT: f32 = 130.0;
/// In less than this width, the two plots lie one above the other.
const MIN_SIDE_BY_SIDE_WIDTH: f32 = 480.0;

/// One line for each split that has nodes. Its name ends with the latest value of `metric`, as `format` writes it.
fn split_series(
    history: &[[Option<Evaluation>; 3]],
    metric: fn(Evaluation) -> f64,
    format: fn(f64) -> String,
) -> Vec<Series> {
    let mut series = Vec::new();
    for (split, name) in [t!("split-train"), t!("split-validation"), t!("split-test")].into_iter().enumerate() {
        let points: Vec<_> = (0..)
            .zip(history)
            .filter_map(|(epoch, evaluations)| Some((f64::from(epoch), metric(evaluations[split]?))))
            .collect();
        if let Some(&(_, latest)) = points.last() {
            series.push(Series::line(format!("{name} {}", format(latest)), points));
        }
    }
    series
}

/// The two plots, which share `width` between them.
pub fn training_curves(result: &GraphTrainingResult, width: f32) -> Html {
    let plots_per_row = if width < MIN_SIDE_BY_SIDE_WIDTH { 1 } else { 2 };
    let plot = |series: Vec<Series>, y: Axis| Plot {
        size: [tile_width(width, plots_per_row), PLOT_HEIGHT],
        x: Axis::Linear(0.0, GraphTraining::EPOCHS as f64),
        y,
        x_title: t!("epoch"),
        series,
        vertical_line: None,
    };
    let format_loss = |loss: f64| format!("{loss:.3}");
    let format_accuracy = |accuracy: f64| format!("{:.0}%", 100.0 * accuracy);
    let losses = split_series(&result.history, |evaluation| evaluation.loss, format_loss);
    let accuracies = split_series(&result.history, |evaluation| evaluation.accuracy, format_accuracy);
    let max_loss = losses.iter().flat_map(|series| &series.points).fold(0.1, |max: f64, &(_, loss)| max.max(loss));
    row([
        tile("loss", t!("tile-cross-entropy"), plot(losses, Axis::Linear(0.0, 1.05 * max_loss))),
        tile("accuracy", t!("tile-accuracy"), plot(accuracies, Axis::Percent)),
    ])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_split_without_nodes_has_no_line() {
        let with_loss = |loss| Some(Evaluation { loss, accuracy: 0.0 });
        let history = [[with_loss(2.0), None, with_loss(3.0)], [with_loss(1.0), None, with_loss(2.5)]];
        let series = split_series(&history, |evaluation| evaluation.loss, |loss| loss.to_string());
        assert_eq!(series.len(), 2);
        assert_eq!(series[0].points, [(0.0, 2.0), (1.0, 1.0)]);
        assert_eq!(series[1].points, [(0.0, 3.0), (1.0, 2.5)]);
    }
}
