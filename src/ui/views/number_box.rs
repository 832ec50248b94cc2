//! A box for typing a number.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::ui::hooks::EmitSome;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub label: AttrValue,
    pub value: f64,
    /// Hears only whole entries, as they are typed or once they are finished.
    pub on_number: Callback<f64>,
    #[prop_or_default]
    pub while_typing: bool,
}

/// Keeps what is being typed, such as a lone minus sign, until the focus leaves.
#[component]
pub fn NumberBox(Props { label, value, on_number, while_typing }: &Props) -> Html {
    let draft = use_state(|| None::<String>);
    let unsent = use_mut_ref(|| None);
    let read = |text: &str| {
        text.trim().replace('−', "-").replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
    };
    let oninput = {
        let draft = draft.clone();
        let unsent = unsent.clone();
        let on_number = on_number.clone();
        let while_typing = *while_typing;
        move |event: InputEvent| {
            let text = event.target_unchecked_into::<HtmlInputElement>().value();
            unsent.replace(read(&text));
            if while_typing && let Some(number) = unsent.take() {
                on_number.emit(number);
            }
            draft.set(Some(text));
        }
    };
    // Not on `change`, which Firefox leaves out once a script has set the value.
    let finish = on_number.emit_some(move |()| unsent.take());
    let onkeydown = finish.emit_some(|event: KeyboardEvent| (event.key() == "Enter").then_some(()));
    let is_invalid = draft.as_ref().is_some_and(|text| read(text).is_none());
    let setter = draft.setter();
    let shown = (*draft).clone().unwrap_or_else(|| ((value * 1000.0).round() / 1000.0).to_string());
    html! {
        <input class="number" aria-label={label} aria-invalid={is_invalid.to_string()} autocomplete="off" value={shown}
            {oninput} {onkeydown} onblur={move |_| { finish.emit(()); setter.set(None); }} />
    }
}
