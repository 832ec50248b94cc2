//! A button in the figure's bar, and the modal dialog that it opens.

use web_sys::HtmlDialogElement;
use yew::prelude::*;

use crate::t;

#[derive(PartialEq, Properties)]
pub struct Props {
    /// The label of the button, and the title of the dialog.
    pub name: String,
    pub icon: Html,
    /// The dialog's content, which is mounted afresh each time that it opens.
    pub children: Html,
}

#[component]
pub fn DialogButton(Props { name, icon, children }: &Props) -> Html {
    let dialog = use_node_ref();
    let is_open = use_state_eq(|| false);
    use_effect_with((dialog.clone(), *is_open), |(dialog, is_open)| match dialog.cast::<HtmlDialogElement>() {
        Some(dialog) if *is_open => _ = dialog.show_modal(),
        Some(dialog) => dialog.close(),
        None => {}
    });
    let setter = is_open.setter();
    let set_open = Callback::from(move |is_open| setter.set(is_open));
    html! {
        <>
            <button aria-haspopup="dialog" onclick={set_open.reform(|_| true)}>
                { icon.clone() }
                <span>{ name }</span>
            </button>
            <dialog
                ref={dialog}
                class="picker tool"
                aria-label={name.clone()}
                closedby="any"
                onclose={set_open.reform(|_| false)}
            >
                if *is_open {
                    <header>
                        <h2>{ name }</h2>
                        <button onclick={set_open.reform(|_| false)}>{ t!("close") }</button>
                    </header>
                    { children.clone() }
                }
            </dialog>
        </>
    }
}
