//! The `linear-swap` step: a model that was trained with softmax, run with the linear rule.

use yew::prelude::*;

use crate::app::lessons::framework::{StepFigure, StepProps, use_model_queries};
use crate::app::lessons::widgets::{Passage, Trials, head_map, word_matrix};
use crate::data::swap::Rule;
use crate::experiments::model_query::swap_trials::SwapTrial;
use crate::experiments::recorded::{SWAP_LAYER, linear_swap};
use crate::state::Named;
use crate::t;
use crate::ui::views::controls::bar_with_text;
use crate::ui::views::params::Params;
use crate::ui::views::text::nats;
use crate::ui::views::tiles::{controls, row, tile, tile_width};

/// In GPT-2, this head gives nearly all its weight to the previous token.
const OPENING_HEAD: usize = 11;

/// The rule that every head is given. `None` is the softmax that it was trained with.
#[derive(Clone, Copy, PartialEq)]
struct RuleChoice(Option<Rule>);

impl Named for RuleChoice {
    const NAMES: &'static [(Self, &'static str)] =
        &[(Self(None), "softmax"), (Self(Some(Rule::Linear)), "linear"), (Self(Some(Rule::Uniform)), "uniform")];
}

fn rule_name(rule: Option<Rule>) -> String {
    match rule {
        None => t!("rule-softmax"),
        Some(Rule::Linear) => t!("rule-linear"),
        Some(_) => t!("rule-uniform"),
    }
}

fn loss_bars(trials: &[SwapTrial]) -> Html {
    let highest = trials.iter().map(|trial| trial.losses.mean()).fold(f32::MIN_POSITIVE, f32::max);
    let bar = |trial: &SwapTrial| {
        let loss = trial.losses.mean();
        let label = html! { <span>{ rule_name(trial.rule) }</span> };
        html! { <li class="bar-row">{ bar_with_text(label, loss / highest, nats(loss)) }</li> }
    };
    html! { <ol class="bars">{ for trials.iter().map(bar) }</ol> }
}

fn draw(props: &StepProps, trials: Trials, rule: Option<Rule>, head: usize, params: &Params) -> StepFigure {
    let width = tile_width(props.width, if props.is_narrow() { 1 } else { 2 }).min(270.0);
    let words = trials.map_labels();
    let query = params.index("query", words.len(), words.len() - 1).value;
    let map = |part, trial: &SwapTrial| {
        let title = t!("tile-rule-map", rule = rule_name(trial.rule), layer = SWAP_LAYER, head = head);
        let weights = head_map(&trial.maps, head, |query, key| key <= query);
        tile(part, title, word_matrix(weights, &words, width, query, params))
    };
    let trial = trials.with(rule);
    let swapped = trial.filter(|_| rule.is_some());
    let maps = [map("softmax", trials.own)].into_iter().chain(swapped.map(|trial| map("linear", trial)));
    let bars = tile("losses", t!("tile-nats"), loss_bars(&trials.result.swap_trials));
    let intact = trials.own.losses.mean();
    let mut figure =
        StepFigure::new([row(maps), row([bars]), trials.shaded_passage(trial)]).value("intact", nats(intact));
    if let [Some(linear), Some(uniform)] = [Rule::Linear, Rule::Uniform].map(|rule| trials.loss_with(rule)) {
        figure = figure
            .value("linear", nats(linear))
            .value("uniform", nats(uniform))
            .value("times", format!("{:.1}", linear / intact));
    }
    figure
}

#[component]
pub fn LinearSwap(props: &StepProps) -> Html {
    let params = props.params();
    let passage = Passage::read(&params);
    let rule = params.choice("rule", RuleChoice(Some(Rule::Linear)));
    let model = use_model_queries(props, &params, vec![linear_swap(passage.model, &passage.text)]);
    let trials = model.first().and_then(Trials::of);
    let head = params.index("head", trials.map_or(OPENING_HEAD + 1, |trials| trials.own.maps.rows()), OPENING_HEAD);
    let figure = trials.map(|trials| draw(props, trials, rule.value.0, head.value, &params));
    let rules = RuleChoice::NAMES.iter().map(|&(choice, _)| (choice, rule_name(choice.0))).collect();
    let inputs = html! {
        <>
            { passage.controls }
            { controls([rule.buttons(t!("swap-rule"), rules), head.slider(t!("head"), 1)]) }
        </>
    };
    model.render(props, &params, inputs, figure)
}
