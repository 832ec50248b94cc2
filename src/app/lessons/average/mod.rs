//! Attention as a weighted average.

mod plane;
mod pronoun;
mod search;
mod sentence;
mod width;

use yew::prelude::*;

use super::step::StepProps;

pub const KEPT: &[&str] = &["points"];

pub fn figure(props: StepProps) -> Html {
    match props.id() {
        "search" => html! { <search::Search ..props /> },
        "hull" | "temperature" => html! { <plane::Plane ..props /> },
        "scale" => html! { <width::Width ..props /> },
        "masks" => html! { <sentence::Masks ..props /> },
        "heads" => html! { <sentence::Heads ..props /> },
        _ => html! { <pronoun::Pronoun ..props /> },
    }
}
