//! Attention as message passing.

mod counting;
mod depth;
mod masks;
mod messages;
mod order;
mod pair;
mod real_head;
mod toy;
mod words;

use yew::prelude::*;

use super::step::StepProps;

pub const KEPT: &[&str] = &["edits", "node", "text", "drawn", "mask=drawn"];

pub fn figure(props: StepProps) -> Html {
    match props.id() {
        "messages" | "weights" => html! { <messages::Messages ..props /> },
        "depth" => html! { <depth::Depth ..props /> },
        "real-head" => html! { <real_head::RealHead ..props /> },
        "order" => html! { <order::Order ..props /> },
        "limits" => html! { <counting::Counting ..props /> },
        _ => html! { <words::Words ..props /> },
    }
}
