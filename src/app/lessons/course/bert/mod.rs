//! The lesson on BERT and GPT.

mod fine_tuning;
mod late_edit;
mod pretraining;

use yew::prelude::*;

use crate::app::lessons::framework::{StepProps, steps};

steps! {
    Mask = "mask",
    NextWord = "next-word",
    NextSentence = "next-sentence",
    FineTuning = "fine-tuning",
    LateEdit = "late-edit",
}

pub fn figure(props: StepProps) -> Html {
    match Step::of(&props) {
        Step::Mask => html! { <pretraining::MaskedWord ..props /> },
        Step::NextWord => html! { <pretraining::NextWord ..props /> },
        Step::NextSentence => html! { <pretraining::NextSentence ..props /> },
        Step::FineTuning => html! { <fine_tuning::FineTuning ..props /> },
        Step::LateEdit => html! { <late_edit::LateEdit ..props /> },
    }
}
