//! Predict, then check. No answer is stored: picking a choice runs the experiment, and the figure says what happened.
//!
//! The experiment is the step's own example with the question's settings, so no change by the reader alters the answer.

use std::rc::Rc;

use yew::prelude::*;

use super::example::{Example, Reason};
use super::prose::{Reader, Step};
use crate::state::{SettingsPatch, change};
use crate::t;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub step: Rc<Step>,
    pub reader: Reader,
    pub example: Example,
    /// The choice that the figure bears out as it stands.
    pub outcome: Option<&'static str>,
}

#[component]
pub fn Question(Props { step, reader, example, outcome }: &Props) -> Html {
    let picked = use_state(|| None::<String>);
    let checked = use_mut_ref(|| None);
    let Some(question) = &step.question else { return Html::default() };
    let patch: SettingsPatch = question.settings.iter().map(|(name, value)| change(name, value)).collect();
    if picked.is_some() && checked.borrow().is_none() && example.is_only(&patch) {
        checked.replace(*outcome);
    }
    let right = *checked.borrow();
    let choices = question.choices.iter().map(|(id, words)| {
        let setter = picked.setter();
        let patch = patch.clone();
        let own = id.clone();
        let is_open = picked.is_none();
        let example = example.clone();
        let onclick = move |_| {
            is_open.then(|| setter.set(Some(own.clone())));
            example.restore(Reason::Question, &patch);
        };
        let is_picked = picked.as_ref() == Some(id);
        let class = right.and_then(|right| if right == id { Some("right") } else { is_picked.then_some("wrong") });
        html! { <button {class} aria-pressed={is_picked.to_string()} {onclick}>{ reader.all(words) }</button> }
    });
    html! {
        <section class="question">
            <h3><small>{ t!("question-title") }</small>{ reader.all(&question.prompt) }</h3>
            <div class="choices">{ for choices }</div>
            <div aria-live="polite">
                if right.is_some() {
                    <p><strong>{ if right == picked.as_deref() { t!("question-right") } else { t!("question-wrong") } }</strong></p>
                    { reader.all(&question.explanation) }
                }
            </div>
        </section>
    }
}
