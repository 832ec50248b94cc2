//! Where the reader writes a message.

use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use crate::t;

#[derive(PartialEq, Properties)]
pub struct Props {
    /// What the box holds until the reader types.
    pub suggestion: String,
    pub on_send: Callback<String>,
    /// `None` until there is a conversation to end.
    pub on_new_chat: Option<Callback<()>>,
}

#[component]
pub fn MessageBox(Props { suggestion, on_send, on_new_chat }: &Props) -> Html {
    let text_box = use_node_ref();
    let typed = use_state(|| None::<String>);
    let draft = (*typed).clone().unwrap_or_else(|| suggestion.clone());
    let send = {
        let text_box = text_box.clone();
        let set_typed = typed.setter();
        let on_send = on_send.clone();
        Callback::from(move |()| {
            let Some(text_box) = text_box.cast::<HtmlTextAreaElement>() else { return };
            let message = text_box.value();
            if !message.trim().is_empty() {
                // The box is emptied at once, so that a double click sends the message only once.
                text_box.set_value("");
                set_typed.set(None);
                on_send.emit(message);
            }
        })
    };
    let onkeydown = {
        let send = send.clone();
        move |event: KeyboardEvent| {
            if event.key() == "Enter" && !event.shift_key() && !event.is_composing() {
                event.prevent_default();
                send.emit(());
            }
        }
    };
    let new_chat_button = on_new_chat.as_ref().map(|on_new_chat| {
        let text_box = text_box.clone();
        // The button goes once it is pressed, and would take the keyboard's focus with it.
        let onclick =
            on_new_chat.reform(move |_| _ = text_box.cast::<HtmlTextAreaElement>().map(|field| field.focus()));
        html! { <button {onclick}>{ t!("chat-new") }</button> }
    });
    let oninput =
        move |event: InputEvent| typed.set(Some(event.target_unchecked_into::<HtmlTextAreaElement>().value()));
    html! {
        <div class="text-input message-box" part="control text">
            <textarea ref={text_box} rows="1" dir="auto" aria-label={t!("chat-message")}
                placeholder={t!("chat-message")} value={draft} {oninput} {onkeydown} />
            <button class="primary" onclick={send.reform(drop)}>{ t!("chat-send") }</button>
            { new_chat_button.unwrap_or_default() }
        </div>
    }
}
