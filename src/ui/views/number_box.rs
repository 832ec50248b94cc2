//! A box for typing a number.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::ui::hooks::EmitSome;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub label: AttrValue,
    pub value: f64,
    /// Called with each valid number that is entered.
    pub on_number: Callback<f64>,
    /// Whether to report a number at every keystroke, and not only when the entry is finished.
    #[prop_or_default]
    pub while_typing: bool,
}

/// Reads a finite number, accepting a true minus sign and a decimal comma.
fn parse_number(text: &str) -> Option<f64> {
    text.trim().replace('−', "-").replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

/// A text box for a number. It keeps what is being typed, such as a lone minus sign, until the focus leaves.
#[component]
pub fn NumberBox(Props { label, value, on_number, while_typing }: &Props) -> Html {
    let draft = use_state(|| None::<String>);
    let unsent = use_mut_ref(|| None);
    let oninput = {
        let draft = draft.clone();
        let unsent = unsent.clone();
        let on_number = on_number.clone();
        let while_typing = *while_typing;
        move |event: InputEvent| {
            let text = event.target_unchecked_into::<HtmlInputElement>().value();
            unsent.replace(parse_number(&text));
            if while_typing && let Some(number) = unsent.take() {
                on_number.emit(number);
            }
            draft.set(Some(text));
        }
    };
    // An entry is finished by Enter or by a blur, since Firefox fires no `change` once a script has set the value.
    let finish = on_number.emit_some(move |()| unsent.take());
    let onkeydown = finish.emit_some(|event: KeyboardEvent| (event.key() == "Enter").then_some(()));
    let is_invalid = draft.as_ref().is_some_and(|text| parse_number(text).is_none());
    let setter = draft.setter();
    let shown = (*draft).clone().unwrap_or_else(|| ((value * 1000.0).round() / 1000.0).to_string());
    let onblur = move |_| {
        finish.emit(());
        setter.set(None);
    };
    html! {
        <input class="number" aria-label={label} aria-invalid={is_invalid.to_string()} autocomplete="off" value={shown}
            {oninput} {onkeydown} {onblur} />
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_may_have_a_true_minus_sign_and_a_decimal_comma() {
        assert_eq!(parse_number(" −1,5 "), Some(-1.5));
    }

    #[test]
    fn unfinished_and_infinite_entries_are_not_numbers() {
        for text in ["", "-", "1e", "inf", "NaN", "1e999"] {
            assert_eq!(parse_number(text), None, "{text}");
        }
    }
}
