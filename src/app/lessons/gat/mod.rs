//! Graph attention.

mod training;
mod update;

use yew::prelude::*;

use super::step::StepProps;

pub fn figure(props: StepProps) -> Html {
    match props.id() {
        "update" => html! { <update::Update ..props /> },
        "heads" | "train" => html! { <training::Train ..props /> },
        "compare" => html! { <training::Compare ..props /> },
        _ => html! { <training::Favourites ..props /> },
    }
}
