//! The text of a presented step: its title, its claim, one formula and its question. The full text is a key away.

use std::rc::Rc;

use yew::prelude::*;

use crate::app::lessons::prose::{Reader, Step};
use crate::t;
use crate::ui::hooks::use_natural_size;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub step: Rc<Step>,
    pub reader: Reader,
    pub question: Html,
}

#[component]
pub fn SlideText(Props { step, reader, question }: &Props) -> Html {
    let text = use_node_ref();
    let formula = use_node_ref();
    let is_full = use_state(|| false);
    use_natural_size(&text);
    use_natural_size(&formula);
    let shows_full_text = *is_full;
    html! {
        <>
            <div ref={text} class={classes!("slide-text", shows_full_text.then_some("paged"))}
                tabindex={shows_full_text.then_some("0")}>
                <h2>{ &step.title }</h2>
                <p class="claim" hidden={shows_full_text}>{ reader.all(&step.claim) }</p>
                <div ref={formula} class="formula" hidden={shows_full_text}>
                    { step.formula.as_ref().map(|formula| reader.one(formula)) }
                </div>
                if shows_full_text {
                    <div class="rest">{ reader.one(&step.lead) }{ reader.all(&step.body) }</div>
                }
                { question.clone() }
                if shows_full_text {
                    <div class="rest">{ reader.all(&step.sources) }</div>
                }
            </div>
            <button class="full-text" aria-pressed={shows_full_text.to_string()} aria-keyshortcuts="T"
                onclick={move |_| is_full.set(!shows_full_text)}>
                { t!("slide-full-text") }
            </button>
        </>
    }
}
