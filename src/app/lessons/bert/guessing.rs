//! The `mask`, `next-word` and `next-sentence` steps: the tasks that BERT and GPT are trained on.

use yew::prelude::*;

use crate::app::lessons::answers::use_answers;
use crate::app::lessons::parts::{chips, guesses, text_with_examples};
use crate::app::lessons::step::{Shown, StepProps};
use crate::experiments::recorded::{continuation, maskable, masked, succession};
use crate::t;
use crate::ui::views::params::Param;
use crate::ui::views::text::{token, weight};
use crate::ui::views::tiles::{caption, controls, row, tile};

fn with_best(shown: Shown, guesses: &[(String, f32)]) -> Shown {
    shown.value("guess", token("plain", &guesses[0].0)).value("probability", weight(guesses[0].1))
}

#[component]
pub fn Masked(props: &StepProps) -> Html {
    const MOST_CHIPS: usize = 40;
    let params = props.params();
    let (text, text_box) = text_with_examples(&params, "text", t!("example-cloze"), &[]);
    let words: Vec<_> = maskable(&text).into_iter().take(MOST_CHIPS).map(|word| text[word].to_owned()).collect();
    let hidden = params.index("query", words.len(), words.len() / 2);
    let answers = use_answers(props, &params, vec![masked(&text, hidden.value)]);
    let shown = answers.first().map(|heard| {
        let read = html! { <span data-part="input">{ token("plain", &heard.probe.text) }</span> };
        with_best(
            Shown::new([caption(read), row([tile("guesses", t!("guess-masked"), guesses(&heard.guesses[0]))])]),
            &heard.guesses[0],
        )
    });
    let choices = html! { if !text.contains("[MASK]") { { chips(&words, hidden.value, &hidden.set) } } };
    answers.show(props, &params, html! { <>{ text_box }{ choices }</> }, shown)
}

#[component]
pub fn CausalLm(props: &StepProps) -> Html {
    let params = props.params();
    let (text, text_box) = text_with_examples(&params, "text", t!("example-names"), &[]);
    let answers = use_answers(props, &params, vec![continuation(&text)]);
    let shown = answers.first().map(|heard| {
        let words = heard.labels();
        let last = params.index("query", words.len(), words.len() - 1);
        let tokens = html! { <div class="prefix" data-part="input">{ chips(&words, last.value, &last.set) }</div> };
        with_best(
            Shown::new([tokens, row([tile("guesses", t!("guess-next"), guesses(&heard.guesses[last.value]))])]),
            &heard.guesses[last.value],
        )
        .value("word", token("query", &words[last.value]))
        .value("seen", last.value + 1)
    });
    answers.show(props, &params, text_box, shown)
}

#[component]
pub fn NextSentence(props: &StepProps) -> Html {
    let params = props.params();
    let first: Param<String> = params.parsed("text", || t!("example-first"));
    let names = [t!("succession-next"), t!("succession-random"), t!("succession-contrary")];
    let (second, second_box) = text_with_examples(&params, "text-pair", t!("example-seconds"), &names);
    let answers = use_answers(props, &params, vec![succession(&first.value, &second)]);
    let shown = answers.first().map(|heard| {
        let both = [(t!("succession-yes"), heard.follows), (t!("succession-no"), 1.0 - heard.follows)];
        let read = html! { <span data-part="input">{ token("plain", &heard.labels().join(" ")) }</span> };
        Shown::new([caption(read), row([tile("verdict", t!("succession-title"), guesses(&both))])])
            .value("probability", weight(heard.follows))
    });
    answers.show(
        props,
        &params,
        html! { <>{ controls([first.text_box(t!("succession-first"))]) }{ second_box }</> },
        shown,
    )
}
