//! A question that the reader answers first, and that the figure then checks.
//!
//! No answer is stored: picking a choice runs the experiment, and the figure reports what happened. The experiment is
//! the step's own example with the question's settings, so no change by the reader alters the answer.

use std::rc::Rc;

use yew::prelude::*;

use super::example::{Example, RestoreReason};
use crate::app::lessons::prose::{Reader, Step};
use crate::state::{SettingsPatch, change};
use crate::t;
use crate::ui::hooks::focus_after_render;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub step: Rc<Step>,
    pub reader: Reader,
    pub example: Example,
    /// The id of the choice that the figure, as it now stands, shows to be right.
    pub outcome: Option<&'static str>,
    /// On a slide, the number keys pick the choices.
    #[prop_or_default]
    pub has_shortcuts: bool,
}

/// The step's question, or nothing if it has none.
#[component]
pub fn QuestionView(Props { step, reader, example, outcome, has_shortcuts }: &Props) -> Html {
    let picked = use_state(|| None::<String>);
    // The first outcome under the question's own settings is kept, whatever the reader changes afterwards.
    let checked_outcome = use_mut_ref(|| None);
    let Some(question) = &step.question else { return Html::default() };
    let patch: SettingsPatch = question.settings.iter().map(|(name, value)| change(name, value)).collect();
    if picked.is_some() && checked_outcome.borrow().is_none() && example.has_exactly(&patch) {
        checked_outcome.replace(*outcome);
    }
    let right_choice = *checked_outcome.borrow();

    let buttons = (1..).zip(&question.choices).map(|(number, (id, text)): (usize, _)| {
        let onclick = {
            let set_picked = picked.setter();
            let is_first_pick = picked.is_none();
            let id = id.clone();
            let patch = patch.clone();
            let example = example.clone();
            move |_| {
                if is_first_pick {
                    set_picked.set(Some(id.clone()));
                }
                example.restore(RestoreReason::Question, &patch);
            }
        };
        let is_picked = picked.as_ref() == Some(id);
        let class = match right_choice {
            Some(right_choice) if right_choice == id => Some("right"),
            Some(_) if is_picked => Some("wrong"),
            _ => None,
        };
        let shortcut = has_shortcuts.then(|| number.to_string());
        html! {
            <button {class} aria-pressed={is_picked.to_string()} aria-keyshortcuts={shortcut} {onclick}>
                <span>{ reader.all(text) }</span>
            </button>
        }
    });
    let is_right = right_choice == picked.as_deref();
    html! {
        <section class="question">
            <h3>
                <small>{ t!("question-title") }</small>
                { reader.all(&question.prompt) }
            </h3>
            <div class="choices">{ for buttons }</div>
            <div aria-live="polite">
                if right_choice.is_some() {
                    <p><strong>{ if is_right { t!("question-right") } else { t!("question-wrong") } }</strong></p>
                    { reader.all(&question.explanation) }
                    <button class="to-figure" onclick={|event: MouseEvent| focus_after_render(&event, ".exhibit")}>
                        { t!("question-show-figure") }
                    </button>
                }
            </div>
        </section>
    }
}
