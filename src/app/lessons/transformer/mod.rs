//! The Transformer: a block, its positions, its cost, and cross-attention.

mod cost;
mod cross;
mod flow;
mod positions;

use yew::prelude::*;

use super::step::StepProps;

pub fn figure(props: StepProps) -> Html {
    match props.id() {
        "flow" => html! { <flow::FlowDiagram ..props /> },
        "sinusoids" => html! { <positions::Sinusoids ..props /> },
        "rotary" | "alibi" => html! { <positions::Relative ..props /> },
        "cost" => html! { <cost::Cost ..props /> },
        _ => html! { <cross::Cross ..props /> },
    }
}
