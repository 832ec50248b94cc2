//! A text with a button that copies it.

use wasm_bindgen::JsCast;
use web_sys::{HtmlDocument, HtmlTextAreaElement};
use yew::prelude::*;

use crate::t;
use crate::ui::hooks::window;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub label: String,
    pub hint: String,
    pub text: String,
    pub rows: &'static str,
}

#[component]
pub fn Copyable(Props { label, hint, text, rows }: &Props) -> Html {
    let field = use_node_ref();
    let copied = use_state(|| None::<bool>);
    let onclick = {
        let field = field.clone();
        let copied = copied.setter();
        // The newer Clipboard API is missing on plain HTTP, and refused in most frames.
        move |_| {
            field.cast::<HtmlTextAreaElement>().inspect(|field| _ = field.focus().map(|()| field.select()));
            copied.set(
                window()
                    .document()
                    .map(|document| document.unchecked_into::<HtmlDocument>().exec_command("copy") == Ok(true)),
            );
        }
    };
    let outcome = copied.map(|copied| if copied { t!("copied") } else { t!("copy-by-hand") });
    html! {
        <section class="copyable">
            <h3>{ label }<small>{ hint }</small></h3>
            <span role="status">{ outcome }</span>
            <button aria-label={t!("copy-this", name = label)} {onclick}>{ t!("copy") }</button>
            <textarea ref={field} class="token" readonly=true rows={*rows} spellcheck="false" aria-label={label.clone()} value={text.clone()} />
        </section>
    }
}
