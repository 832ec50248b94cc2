//! The lesson on graph attention networks.

mod comparison;
mod ranking;
mod trained_network;
mod training;
mod update;

use yew::prelude::*;

use crate::app::lessons::framework::{StepProps, steps};

steps! {
    Update = "update",
    Heads = "heads",
    Train = "train",
    Compare = "compare",
    Ranking = "ranking",
}

pub fn figure(props: StepProps) -> Html {
    match Step::of(&props) {
        Step::Update => html! { <update::NodeUpdate ..props /> },
        Step::Heads | Step::Train => html! { <training::Training ..props /> },
        Step::Compare => html! { <comparison::MechanismComparison ..props /> },
        Step::Ranking => html! { <ranking::KeyRanking ..props /> },
    }
}
