//! What attention shows, and what it does not.

mod ablation;
mod reading;
mod scores;

use yew::prelude::*;

use super::step::StepProps;

pub fn figure(props: StepProps) -> Html {
    match props.id() {
        "syntax" => html! { <reading::Syntax ..props /> },
        "objects" => html! { <reading::Objects ..props /> },
        "rollout" => html! { <reading::Rollout ..props /> },
        "sinks" | "induction" => html! { <scores::Scores key={props.id().to_owned()} ..props.clone() /> },
        _ => html! { <ablation::Ablation ..props /> },
    }
}
