//! The `ablation` step: each head's largest weight, against the effect of ablating that head.

use yew::prelude::*;

use crate::app::lessons::framework::{ModelResult, StepFigure, StepProps, use_model_queries};
use crate::app::lessons::widgets::{HiddenInput, TextInput};
use crate::experiments::recorded::sweep;
use crate::state::change;
use crate::ui::views::params::Params;
use crate::ui::views::plot::{Axis, Plot, PlotPoint};
use crate::ui::views::text::{number, token, weight};
use crate::ui::views::tiles::{caption, controls, row, tile};
use crate::{rich, t};

/// A head is sharp if the last token gives more than this weight to one key.
const SHARP_WEIGHT: f32 = 0.5;
/// A head matters if ablating it changes the prediction's probability by more than this fraction of itself.
const MIN_RELATIVE_EFFECT: f32 = 0.1;

/// What one head attends to from the last token, and what ablating it does.
struct HeadSummary {
    layer: usize,
    head: usize,
    top_key: usize,
    top_weight: f32,
    /// The probability of the model's prediction without this head.
    ablated_probability: f32,
    /// That probability, less the intact model's.
    effect: f32,
}

/// The key with the largest weight, and that weight. The first token is an attention sink, so it counts only if there
/// is no other.
fn top_key(weights: &[f32]) -> (usize, f32) {
    let first = if weights.len() > 1 { 1 } else { 0 };
    weights.iter().copied().enumerate().skip(first).max_by(|(_, a), (_, b)| a.total_cmp(b)).unwrap_or_default()
}

/// A summary of every head, layer by layer.
fn summarise_heads(result: &ModelResult, intact_probability: f32) -> Vec<HeadSummary> {
    let n = result.tokens.len();
    let heads_per_layer = result.maps[0].rows();
    let summarise = |(index, &ablated_probability): (usize, &f32)| {
        let layer = index / heads_per_layer;
        let head = index % heads_per_layer;
        let (top_key, top_weight) = top_key(&result.maps[layer].slice(head)[(n - 1) * n..]);
        let effect = ablated_probability - intact_probability;
        HeadSummary { layer, head, top_key, top_weight, ablated_probability, effect }
    };
    result.ablated_probabilities.iter().enumerate().map(summarise).collect()
}

/// A point for each head. Until the effects are revealed, all lie on the x axis.
fn scatter_plot(heads: &[HeadSummary], selected: usize, shows_effects: bool, width: f32, params: &Params) -> Html {
    let point = |index: usize| {
        let HeadSummary { layer, head, top_weight, effect, .. } = heads[index];
        PlotPoint {
            at: (top_weight.into(), if shows_effects { effect.into() } else { 0.0 }),
            name: t!("head-name", layer = layer, head = head),
            is_chosen: index == selected,
            on_click: params.on_patch.reform(move |()| vec![change("layer", layer), change("head", head)]),
        }
    };
    let y_limit = 1.1 * f64::from(heads.iter().map(|head| head.effect.abs()).fold(0.01, f32::max));
    let plot = Plot {
        size: [width.min(620.0), 300.0],
        x: Axis::Linear(0.0, 1.0),
        y: Axis::Linear(-y_limit, y_limit),
        x_title: t!("ablation-weight"),
        series: Vec::new(),
        vertical_line: None,
    };
    // The selected head comes last, so that it is drawn on top.
    let order = (0..heads.len()).filter(|&index| index != selected).chain([selected]);
    plot.with_points(order.map(point).collect())
}

fn head_caption(head: &HeadSummary, key_label: &str, intact_probability: f32, shows_effects: bool) -> Html {
    let bold = |text: String| html! { <b>{ text }</b> };
    let before = bold(number(intact_probability.into()));
    let after = bold(number(head.ablated_probability.into()));
    caption(html! {
        <>
            { rich!("ablation-looks", share = bold(weight(head.top_weight)), key = token("key", key_label)) }
            { " " }
            if shows_effects {
                { rich!("ablation-effect", before = before, after = after) }
            }
        </>
    })
}

/// The question's choice that says how many of the sharp heads matter.
fn outcome(sharp: usize, important_count: usize) -> &'static str {
    if important_count == sharp {
        "all"
    } else if 4 * important_count > 3 * sharp {
        "nearly-all"
    } else {
        "some"
    }
}

fn draw(result: &ModelResult, shows_effects: bool, width: f32, params: &Params) -> StepFigure {
    let &(ref prediction, probability) = &result.predictions[0][0];
    let heads = summarise_heads(result, probability);
    let sharp_heads = || heads.iter().filter(|head| head.top_weight > SHARP_WEIGHT);
    let sharp = sharp_heads().count();
    let important_count = sharp_heads().filter(|head| head.effect.abs() > MIN_RELATIVE_EFFECT * probability).count();

    let heads_per_layer = result.maps[0].rows();
    let sharpest = heads.iter().max_by(|a, b| a.top_weight.total_cmp(&b.top_weight));
    let layer = params.index("layer", result.maps.len(), sharpest.map_or(0, |sharpest| sharpest.layer));
    let head = params.index("head", heads_per_layer, sharpest.map_or(0, |sharpest| sharpest.head));
    let selected = layer.value * heads_per_layer + head.value;

    let plot = scatter_plot(&heads, selected, shows_effects, width, params);
    let key_label = &result.tokens[heads[selected].top_key].label;
    StepFigure::new([
        controls([layer.slider(t!("layer"), 1), head.slider(t!("head"), 1)]),
        row([tile("plot", t!("ablation-title", guess = prediction), plot)]),
        head_caption(&heads[selected], key_label, probability, shows_effects),
    ])
    .outcome(outcome(sharp, important_count))
    .value("guess", token("plain", prediction))
    .value("probability", weight(probability))
    .value("sharp", sharp)
    .value("mattering", important_count)
}

#[component]
pub fn Ablation(props: &StepProps) -> Html {
    let params = props.params();
    let input = TextInput::read(&params, t!("example-names"), &[]);
    let shows_effects = params.switch("effects", false);
    let model = use_model_queries(props, &params, vec![sweep(&input.text)]);
    let figure = model.first().map(|result| draw(result, shows_effects.value, props.width, &params));
    let inputs = html! {
        <>
            { controls([input.controls, shows_effects.checkbox(t!("ablation-reveal"))]) }
            <HiddenInput name="text" text={input.text} />
        </>
    };
    model.render(props, &params, inputs, figure)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sink_is_the_top_key_only_when_alone() {
        assert_eq!(top_key(&[0.7, 0.2, 0.1]), (1, 0.2));
        assert_eq!(top_key(&[1.0]), (0, 1.0));
    }

    #[test]
    fn nearly_all_is_more_than_three_quarters() {
        assert_eq!([outcome(8, 8), outcome(8, 7), outcome(8, 6)], ["all", "nearly-all", "some"]);
    }
}
