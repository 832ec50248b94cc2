//! The `brackets` step: one product in two orders, and the multiplications that each order needs.

use yew::prelude::*;

use super::product_diagram::{ProductDiagram, ProductOrder};
use crate::app::lessons::framework::{StepFigure, StepProps};
use crate::experiments::rnn::Associativity;
use crate::t;
use crate::ui::hooks::{ExperimentResult, use_experiment};
use crate::ui::views::text::with_thousands;
use crate::ui::views::tiles::{controls, row, tile, verdict};

fn cost_bar(name: String, cost: usize, max_cost: usize, is_chosen: bool) -> Html {
    let length = format!("{:.1}%", 100.0 * cost as f32 / max_cost as f32);
    html! {
        <li class={classes!("bar-row", is_chosen.then_some("chosen"))}>
            <span>{ name }</span>
            <svg class="bar" aria-hidden="true">
                <rect width={length} height="100%" rx="2" />
            </svg>
            <span class="amount">{ with_thousands(cost) }</span>
        </li>
    }
}

fn draw(result: &ExperimentResult<Associativity>, order: ProductOrder, width: f32) -> StepFigure {
    let Associativity { tokens, d_head: features } = result.setup;
    let left_cost = 2 * tokens * tokens * features;
    let right_cost = 2 * tokens * features * features;
    let max_cost = left_cost.max(right_cost);
    let bars = html! {
        <ul class="counts">
            { cost_bar(t!("order-left"), left_cost, max_cost, order == ProductOrder::Left) }
            { cost_bar(t!("order-right"), right_cost, max_cost, order == ProductOrder::Right) }
        </ul>
    };
    let diagram = html! { <ProductDiagram {order} {tokens} {features} {width} /> };
    StepFigure::new([
        row([tile("diagram", Html::default(), diagram)]),
        row([tile("counts", t!("tile-multiplications"), bars)]),
        verdict(t!("sides-brackets"), **result),
    ])
    .value("left", with_thousands(left_cost))
    .value("right", with_thousands(right_cost))
}

#[component]
pub fn Brackets(props: &StepProps) -> Html {
    let params = props.params();
    let order = params.choice("first", ProductOrder::Left);
    let tokens = params.number("tokens", 8..=256, 96);
    let features = params.number("features", 8..=64, 16);
    let experiment = use_experiment(&props.worker, Associativity { tokens: tokens.value, d_head: features.value });
    let figure = experiment.latest.map(|result| draw(&result, order.value, props.width));
    let orders = vec![(ProductOrder::Left, t!("order-left")), (ProductOrder::Right, t!("order-right"))];
    let inputs = controls([
        order.buttons(t!("order"), orders),
        tokens.slider(t!("tokens-n"), 8),
        features.slider(t!("features-d"), 8),
    ]);
    props.render(&params, experiment.status, inputs, figure)
}
