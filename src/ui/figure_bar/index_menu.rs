//! A menu whose value is the index of the chosen option.

use web_sys::HtmlSelectElement;
use yew::prelude::*;

use crate::ui::views::params::field;

/// A labelled menu of `names`. It is left out unless there are at least two to choose from.
pub fn index_menu(label: String, names: Vec<String>, chosen: &UseStateHandle<usize>) -> Html {
    let count = names.len();
    let set_chosen = chosen.setter();
    let onchange = move |event: Event| {
        let menu: HtmlSelectElement = event.target_unchecked_into();
        set_chosen.set(menu.selected_index() as usize);
    };
    let option = |(index, name): (usize, String)| html! { <option selected={index == **chosen}>{ name }</option> };
    let options = names.into_iter().enumerate().map(option);
    html! {
        if count > 1 {
            { field(label.clone(), html! { <select aria-label={label} {onchange}>{ for options }</select> }) }
        }
    }
}
