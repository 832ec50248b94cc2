//! ViT and DETR.

mod looking;
mod matching;
mod patches;

use yew::prelude::*;

use super::step::StepProps;

/// The steps mean different things by `image`, so only the reader's own photo lasts, among those to choose from.
pub const KEPT: &[&str] = &["photo"];

pub fn figure(props: StepProps) -> Html {
    match props.id() {
        "patches" | "embedding" => html! { <patches::Patches ..props /> },
        "class-token" => html! { <looking::ClassToken ..props /> },
        "queries" => html! { <looking::Queries ..props /> },
        _ => html! { <matching::Matching ..props /> },
    }
}
