//! Attention as convolution.

mod bands;
mod content;
mod equivalence;
mod faults;
mod kernel;
mod settling;
mod shift;
mod tiles;

use yew::prelude::*;

use super::step::StepProps;

pub const KEPT: &[&str] = &["image", "photo", "drawing", "kernel", "size", "pixel", "text"];

pub fn figure(props: StepProps) -> Html {
    match props.id() {
        "shift" => html! { <shift::Shift ..props /> },
        "train" => html! { <settling::Train ..props /> },
        "lightweight" => html! { <bands::Bands ..props /> },
        "limits" => html! { <content::Content ..props /> },
        _ => html! { <equivalence::Equivalence ..props /> },
    }
}
