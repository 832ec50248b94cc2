//! What the steps that swap a trained model's rule have in common.

use yew::prelude::*;

use crate::app::lessons::framework::ModelResult;
use crate::data::swap::Rule;
use crate::experiments::model_query::swap_trials::SwapTrial;
use crate::t;
use crate::ui::hooks::PtrEq;
use crate::ui::views::plot::{Axis, Plot, Series};
use crate::ui::views::token_losses::{Continuations, LossComparison};

/// A result's trials. While a model runs live, the later ones are not there yet.
#[derive(Clone, Copy)]
pub struct Trials<'a> {
    pub result: &'a ModelResult,
    /// The trial of the model as it was trained.
    pub own: &'a SwapTrial,
}

impl<'a> Trials<'a> {
    pub fn of(result: &'a PtrEq<ModelResult>) -> Option<Self> {
        Some(Self { result, own: result.swap_trials.first()? })
    }

    pub fn with(self, rule: Option<Rule>) -> Option<&'a SwapTrial> {
        self.result.swap_trials.iter().find(|trial| trial.rule == rule)
    }

    pub fn loss_with(self, rule: Rule) -> Option<f32> {
        self.with(Some(rule)).map(|trial| trial.losses.mean())
    }

    /// The mean loss under `rule(x)`, for each of `xs`.
    pub fn series(self, name: String, xs: &[usize], rule: impl Fn(usize) -> Rule) -> Series {
        Series::dots(name, xs.iter().filter_map(|&x| Some((x as f64, self.loss_with(rule(x))?.into()))))
    }

    /// The labels of the tokens whose maps were kept.
    pub fn map_labels(self) -> Vec<String> {
        self.result.labels().into_iter().take(self.own.maps.columns()).collect()
    }

    /// The passage, shaded by each token's loss in this trial, and what the model writes next.
    pub fn shaded_passage(self, trial: Option<&SwapTrial>) -> Html {
        let Some(trial) = trial else { return html! { <p class="placeholder">{ t!("placeholder-computing") }</p> } };
        Html::from(LossComparison {
            tokens: self.result.tokens.clone(),
            losses: PtrEq::new(trial.losses.clone()),
            baseline: PtrEq::new(self.own.losses.clone()),
            continuations: Some(Continuations {
                changed: trial.continuation.clone(),
                intact: self.own.continuation.clone(),
            }),
        })
    }
}

/// A plot of losses from 0 up, with a level line at the intact model's loss and a vertical one at `chosen`.
pub fn loss_plot(mut series: Vec<Series>, intact: f32, x: Axis, x_title: String, chosen: usize, width: f32) -> Plot {
    let losses = series.iter().flat_map(|series| &series.points).map(|&(_, loss)| loss);
    let highest = losses.fold(intact.into(), f64::max);
    // A line's style goes by its place in the list, and this one keeps its style when a second series appears.
    series.insert(1, Series::line(t!("loss-intact"), x.ends().map(|x| (x, intact.into()))));
    Plot {
        size: [width, 220.0],
        x,
        y: Axis::Linear(0.0, (1.05 * highest).ceil()),
        x_title,
        series,
        vertical_line: Some(chosen as f64),
    }
}
