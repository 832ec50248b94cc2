//! The box in which one cell of a matrix is typed.

use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, HtmlInputElement};
use yew::prelude::*;

use crate::data::worksheet::{Grid, numbers};
use crate::ui::hooks::EmitSome;

/// A box grows with its text, up to this many characters.
const MAX_CHARACTERS: usize = 12;

pub enum EntryEvent {
    Typed(String),
    /// A matrix, or a part of one, was pasted.
    Pasted(Grid),
    /// The reader has left the box, or pressed Enter.
    Finished,
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub text: String,
    pub label: String,
    /// What is right or wrong with the text.
    pub remark: Option<String>,
    pub is_invalid: bool,
    pub min_characters: usize,
    pub on_event: Callback<EntryEvent>,
}

/// The matrix on the clipboard. One number is left to the browser, which pastes it at the caret.
fn pasted_grid(event: &Event) -> Option<Grid> {
    let text = event.dyn_ref::<ClipboardEvent>()?.clipboard_data()?.get_data("text/plain").ok()?;
    let grid = Grid::parse(&text);
    // "1,500" is one number too, which its cell will call ambiguous.
    let is_one_number = numbers::parse(&text.replacen(',', ".", 1)).is_some();
    (!is_one_number && grid.height() * grid.width() > 1).then_some(grid)
}

#[component]
pub fn Entry(Props { text, label, remark, is_invalid, min_characters, on_event }: &Props) -> Html {
    let input = use_node_ref();
    // What has been typed but has not yet come back as `text`. Writing an older text into the box would lose keys.
    let on_its_way = use_mut_ref(Vec::<String>::new);
    use_effect_with(text.clone(), {
        let input = input.clone();
        let on_its_way = on_its_way.clone();
        move |text| {
            let mut on_its_way = on_its_way.borrow_mut();
            if let Some(index) = on_its_way.iter().position(|typed| typed == text) {
                on_its_way.drain(..=index);
            } else if let Some(input) = input.cast::<HtmlInputElement>() {
                on_its_way.clear();
                input.set_value(text);
            }
        }
    });
    let oninput = on_event.reform({
        let on_its_way = on_its_way.clone();
        move |event: InputEvent| {
            let text = event.target_unchecked_into::<HtmlInputElement>().value();
            on_its_way.borrow_mut().push(text.clone());
            EntryEvent::Typed(text)
        }
    });
    let onpaste = on_event.emit_some(|event: Event| {
        let grid = pasted_grid(&event)?;
        event.prevent_default();
        Some(EntryEvent::Pasted(grid))
    });
    let onblur = on_event.reform(move |_| {
        on_its_way.borrow_mut().clear();
        EntryEvent::Finished
    });
    let onkeydown = on_event.emit_some(|event: KeyboardEvent| (event.key() == "Enter").then_some(EntryEvent::Finished));
    // An unseen copy of the text gives the box its width.
    let width_text = format!("{text:0<min_characters$.MAX_CHARACTERS$}");
    html! {
        <>
            <input ref={input} aria-label={label.clone()} title={remark.clone()} aria-invalid={is_invalid.to_string()}
                autocomplete="off" autocapitalize="off" spellcheck="false" enterkeyhint="next"
                {oninput} {onpaste} {onblur} {onkeydown} />
            <span data-width={width_text} />
        </>
    }
}
