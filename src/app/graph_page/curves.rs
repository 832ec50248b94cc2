//! Loss and accuracy against the epoch.

use yew::prelude::*;

use crate::data::prediction::Evaluation;
use crate::experiments::gat::{GraphTraining, GraphTrainingResult};
use crate::t;
use crate::ui::views::plot::{Axis, Plot, Series};
use crate::ui::views::tiles::{row, share, tile};

pub fn curves(trained: &GraphTrainingResult, width: f32) -> Html {
    let plot = |measure: fn(Evaluation) -> f64, show: fn(f64) -> String| {
        let names = [t!("split-train"), t!("split-validation"), t!("split-test")];
        let series = names.into_iter().enumerate().filter_map(|(split, name)| {
            let points: Vec<_> = (0..)
                .zip(&trained.history)
                .filter_map(|(epoch, splits)| Some((f64::from(epoch), measure(splits[split]?))))
                .collect();
            Some(Series::line(format!("{name} {}", show(points.last()?.1)), points))
        });
        let size = [share(width, if width < 480.0 { 1 } else { 2 }), 130.0];
        Plot {
            size,
            x: Axis::Linear(0.0, GraphTraining::EPOCHS as f64),
            y: Axis::Percent,
            x_title: t!("epoch"),
            series: series.collect(),
            rule: None,
        }
    };
    let loss = plot(|found| found.loss, |loss| format!("{loss:.3}"));
    let highest =
        loss.series.iter().flat_map(|series| &series.points).fold(0.1, |highest: f64, &(_, loss)| highest.max(loss));
    row([
        tile("loss", t!("tile-cross-entropy"), Plot { y: Axis::Linear(0.0, 1.05 * highest), ..loss }),
        tile("accuracy", t!("tile-accuracy"), plot(|found| found.accuracy, |share| format!("{:.0}%", 100.0 * share))),
    ])
}
