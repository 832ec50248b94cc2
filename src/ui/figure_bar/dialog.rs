//! A button in the bar, and the dialog that it opens.

use web_sys::HtmlDialogElement;
use yew::prelude::*;

use crate::t;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub name: String,
    pub icon: Html,
    /// Made afresh each time that the dialog opens.
    pub children: Html,
}

#[component]
pub fn Tool(Props { name, icon, children }: &Props) -> Html {
    let dialog = use_node_ref();
    let is_open = use_state_eq(|| false);
    use_effect_with((dialog.clone(), *is_open), |(dialog, is_open)| match dialog.cast::<HtmlDialogElement>() {
        Some(dialog) if *is_open => _ = dialog.show_modal(),
        Some(dialog) => dialog.close(),
        None => {}
    });
    let set = Callback::from({
        let is_open = is_open.setter();
        move |open| is_open.set(open)
    });
    html! {
        <>
            <button aria-haspopup="dialog" onclick={set.reform(|_| true)}>{ icon.clone() }<span>{ name }</span></button>
            <dialog ref={dialog} class="picker tool" aria-label={name.clone()} closedby="any" onclose={set.reform(|_| false)}>
                if *is_open {
                    <header><h2>{ name }</h2><button onclick={set.reform(|_| false)}>{ t!("close") }</button></header>
                    { children.clone() }
                }
            </dialog>
        </>
    }
}
