//! BERT and GPT.

mod editing;
mod guessing;
mod tuning;

use yew::prelude::*;

use super::step::StepProps;

pub fn figure(props: StepProps) -> Html {
    match props.id() {
        "mask" => html! { <guessing::Masked ..props /> },
        "next-word" => html! { <guessing::CausalLm ..props /> },
        "next-sentence" => html! { <guessing::NextSentence ..props /> },
        "fine-tuning" => html! { <tuning::FineTuning ..props /> },
        _ => html! { <editing::LateEdit ..props /> },
    }
}
