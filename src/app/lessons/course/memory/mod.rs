//! The lesson on attention as looking things up: an end-to-end memory network reads the reader's story.

mod network;
mod tiles;

use yew::prelude::*;

use crate::app::lessons::framework::{KeptSettings, StepProps, steps};

steps! {
    Story = "story",
    Match = "match",
    Hops = "hops",
    Depth = "depth",
    Order = "order",
}

pub const KEPT_SETTINGS: KeptSettings = KeptSettings(&["story", "question"]);

pub fn figure(props: StepProps) -> Html {
    html! { <network::MemoryNetwork ..props /> }
}
