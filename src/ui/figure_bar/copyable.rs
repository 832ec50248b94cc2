//! A read-only text box with a button that copies its text.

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
    /// The height of the box, in lines.
    pub rows: &'static str,
}

/// Selects the text in the box and copies it. It returns whether the browser allowed that.
fn select_and_copy(text_box: &NodeRef) -> Option<bool> {
    if let Some(text_box) = text_box.cast::<HtmlTextAreaElement>()
        && text_box.focus().is_ok()
    {
        text_box.select();
    }
    // The newer Clipboard API is missing on plain HTTP, and refused in most frames.
    let document: HtmlDocument = window().document()?.unchecked_into();
    Some(document.exec_command("copy") == Ok(true))
}

#[component]
pub fn Copyable(Props { label, hint, text, rows }: &Props) -> Html {
    let text_box = use_node_ref();
    // This is `None` until the button is pressed.
    let was_copied = use_state(|| None::<bool>);
    let onclick = {
        let text_box = text_box.clone();
        let was_copied = was_copied.setter();
        move |_| was_copied.set(select_and_copy(&text_box))
    };
    let outcome = was_copied.map(|was_copied| if was_copied { t!("copied") } else { t!("copy-by-hand") });
    html! {
        <section class="copyable">
            <h3>{ label }<small>{ hint }</small></h3>
            <span role="status">{ outcome }</span>
            <button aria-label={t!("copy-this", name = label)} {onclick}>{ t!("copy") }</button>
            <textarea
                ref={text_box}
                class="token"
                readonly=true
                rows={*rows}
                spellcheck="false"
                aria-label={label.clone()}
                value={text.clone()}
            />
        </section>
    }
}
