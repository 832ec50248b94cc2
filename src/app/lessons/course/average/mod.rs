//! The lesson on attention as a weighted average.

mod heads;
mod masks;
mod plane;
mod pronoun;
mod scaling;
mod search;

use yew::prelude::*;

use crate::app::lessons::framework::{KeptSettings, StepProps, steps};

steps! {
    Search = "search",
    Hull = "hull",
    Temperature = "temperature",
    Scale = "scale",
    Masks = "masks",
    Heads = "heads",
    It = "it",
}

pub const KEPT_SETTINGS: KeptSettings = KeptSettings(&["points"]);

pub fn figure(props: StepProps) -> Html {
    match Step::of(&props) {
        Step::Search => html! { <search::Search ..props /> },
        Step::Hull | Step::Temperature => html! { <plane::Plane ..props /> },
        Step::Scale => html! { <scaling::Scaling ..props /> },
        Step::Masks => html! { <masks::Masks ..props /> },
        Step::Heads => html! { <heads::Heads ..props /> },
        Step::It => html! { <pronoun::Pronoun ..props /> },
    }
}
