//! Attention as looking things up: an end-to-end memory network on the reader's story.

mod tiles;

use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use super::step::{Shown, StepProps};
use crate::experiments::memory::{Story, StoryAccuracy, StoryQuestion, vocabulary};
use crate::state::change;
use crate::t;
use crate::ui::hooks::{Status, use_noted_experiment};
use crate::ui::views::params::Param;
use crate::ui::views::text::{token, weight, whole};
use crate::ui::views::tiles::{controls, row};

pub const KEPT: &[&str] = &["story", "question"];

pub fn figure(props: StepProps) -> Html {
    html! { <Figure ..props /> }
}

#[component]
fn Figure(props: &StepProps) -> Html {
    let params = props.params();
    let step = props.id();
    let (story, question): (Param<String>, Param<String>) =
        (params.parsed("story", || t!("example-memory")), params.parsed("question", || t!("example-memory-question")));
    let hops = params.number("hops", 1..=3, if step == "depth" { 3 } else { 2 });
    let forgets = params.switch("forget-order", false);
    let seed = params.parsed("seed", || 1_u64);
    let uses_ages = !forgets.value;
    let wanted = Story::read(&story.value, &question.value)
        .map(|(story, written)| Some((StoryQuestion { story, hops: hops.value, uses_ages }, written)));
    let asked = use_noted_experiment(&props.worker, wanted);
    let is_examined = matches!(step, "depth" | "order");
    let examined = use_noted_experiment(
        &props.worker,
        Ok(is_examined.then_some((StoryAccuracy { seed: seed.value, uses_ages }, ()))),
    );
    let hop = params.number("hop", 1..=hops.value, 1);

    let shown = asked.latest.map(|trial| {
        let words = vocabulary();
        let best = trial.answer.largest_in(0);
        let accuracies = examined.latest.as_ref().filter(|_| is_examined);
        let parts = match step {
            "match" => vec![row([tiles::matching(&trial, hop.value.min(trial.hops.len()) - 1, props.width)])],
            _ if is_examined => vec![
                row([tiles::weights(&trial, trial.hops.len()), tiles::answer(&trial)]),
                row(accuracies.map(|found| tiles::accuracies(found, trial.hops.len()))),
            ],
            "hops" => vec![row([tiles::weights(&trial, trial.hops.len()), tiles::answer(&trial)])],
            _ => vec![row([tiles::weights(&trial, 0), tiles::answer(&trial)])],
        };
        let opened = &trial.hops[hop.value.min(trial.hops.len()) - 1];
        let shown = Shown::new(parts)
            .value("sentences", trial.note.len())
            .value("answer", token("plain", &words[best]))
            .value("probability", weight(trial.answer.data()[best]))
            .value("largest", weight(opened.weights.iter().copied().fold(0.0, f32::max)))
            .value("width", opened.query.columns())
            .value("stories", whole(StoryAccuracy::STORIES));
        let Some(found) = accuracies else { return shown };
        let outcome = match found[0] / found[2] {
            ..0.75 => "far-worse",
            ..0.97 => "a-little-worse",
            _ => "as-well",
        };
        Shown {
            outcome: Some(outcome),
            ..shown
                .value("one", tiles::accuracy(found[0]))
                .value("two", tiles::accuracy(found[1]))
                .value("three", tiles::accuracy(found[2]))
        }
    });

    let oninput = story.set.reform(|event: InputEvent| event.target_unchecked_into::<HtmlTextAreaElement>().value());
    let next_seed = seed.value.wrapping_add(1);
    let switches = match step {
        "match" => hop.buttons(t!("memory-hop")),
        "hops" => hops.buttons(t!("memory-hops")),
        "depth" => {
            html! { <>{ hops.buttons(t!("memory-hops")) }<button onclick={params.patching(vec![change("seed", next_seed)])}>{ t!("memory-new-stories") }</button></> }
        }
        "order" => forgets.checkbox(t!("memory-forget-order")),
        _ => Html::default(),
    };
    let inputs = html! {
        <>
            <textarea class="story" rows="3" spellcheck="false" aria-label={t!("memory-story")} value={story.value} {oninput} />
            { controls([question.text_box(t!("memory-question")), switches]) }
            if step == "story" { <p class="note">{ t!("memory-vocabulary", words = vocabulary().join(" · ")) }</p> }
        </>
    };
    // The accuracies answer the question, so they wait for it.
    let is_hidden = step == "depth" && props.settings.get("hops").is_none();
    let shown = shown.map(|shown| Shown {
        figure: html! { <div class={classes!("stack", is_hidden.then_some("unrevealed"))}>{ shown.figure }</div> },
        ..shown
    });
    props.show(&params, asked.status.and(if is_examined { examined.status } else { Status::Ready }), inputs, shown)
}
