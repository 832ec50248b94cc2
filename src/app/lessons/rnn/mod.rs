//! Attention as recurrence.

mod brackets;
mod contrast;
mod cost;
mod forms;
mod recall;
mod similarity;

use yew::prelude::*;

use super::step::StepProps;

pub const KEPT: &[&str] = &["text"];

pub fn figure(props: StepProps) -> Html {
    match props.id() {
        "similarity" => html! { <similarity::Similarities ..props /> },
        "brackets" => html! { <brackets::Brackets ..props /> },
        "cost" => html! { <cost::Costs ..props /> },
        "recall" | "forgetting" => html! { <recall::Recall ..props /> },
        "limits" => html! { <contrast::Contrast ..props /> },
        _ => html! { <forms::Forms ..props /> },
    }
}
