//! The opening of the three walkthroughs: one sentence, and one mixing matrix that takes four shapes.

mod figure;
mod matrices;
mod morph;

use yew::prelude::*;

use self::figure::Mixing;
use crate::app::lessons::framework::{KeptSettings, StepProps, steps};
use crate::data::sequence_training::Mixer;

steps! {
    Band = "band",
    Graph = "graph",
    Triangle = "triangle",
    Full = "full",
    Compare = "compare",
}

pub const KEPT_SETTINGS: KeptSettings = KeptSettings(&["text", "query", "head"]);

/// Every step is the same component, so that its matrix can change smoothly into the next step's.
pub fn figure(props: StepProps) -> Html {
    let opening_mixer = match Step::of(&props) {
        Step::Band => Some(Mixer::Convolution),
        Step::Graph => Some(Mixer::Graph),
        Step::Triangle => Some(Mixer::Recurrent),
        Step::Full => Some(Mixer::Attention),
        Step::Compare => None,
    };
    html! { <Mixing {props} {opening_mixer} /> }
}
