//! The lesson on ViT, DETR and vision-language models.

mod answer;
mod attention_maps;
mod boxes;
mod matching;
mod patches;

use yew::prelude::*;

use crate::app::lessons::framework::{KeptSettings, LessonFigures, StepProps, steps};

steps! {
    Patches = "patches",
    Embedding = "embedding",
    ClassToken = "class-token",
    Queries = "queries",
    Matching = "matching",
    Answer = "answer",
}

/// `image` names a small picture in some steps and a full-size photo in others, so it is reset between steps. The
/// reader's own `photo` is kept, and can be chosen again.
const KEPT_SETTINGS: KeptSettings = KeptSettings(&["photo"]);

pub const FIGURES: LessonFigures = LessonFigures {
    controls: "image patch misread layer query threshold twins",
    kept_settings: KEPT_SETTINGS,
    uses_builtin_model: false,
    step_ids: Step::IDS,
    draw: figure,
};

fn figure(props: StepProps) -> Html {
    match Step::of(&props) {
        Step::Patches | Step::Embedding => html! { <patches::Patches ..props /> },
        Step::ClassToken => html! { <attention_maps::ClassToken ..props /> },
        Step::Queries => html! { <attention_maps::ObjectQueries ..props /> },
        Step::Answer => html! { <answer::Answer ..props /> },
        Step::Matching => html! { <matching::Matching ..props /> },
    }
}
