//! Small controls that several panels use.

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

use super::text;
use crate::state::Named;
use crate::ui::hooks::{EmitSome, select_all, use_in_turn};

/// `[across, down]` for an arrow key. Keys held with the browser's modifiers are left to the browser.
pub fn arrow_step(event: &KeyboardEvent) -> Option<[isize; 2]> {
    let step = match event.key().as_str() {
        "ArrowLeft" => [-1, 0],
        "ArrowRight" => [1, 0],
        "ArrowUp" => [0, -1],
        "ArrowDown" => [0, 1],
        _ => return None,
    };
    (!event.alt_key() && !event.ctrl_key() && !event.meta_key()).then_some(step)
}

#[derive(Clone, Copy, PartialEq)]
pub enum Key {
    /// `[across, down]`, and whether Shift is held.
    Arrow([isize; 2], bool),
    /// Enter or Space.
    Press,
    Other(&'static str),
}

/// A handler for a figure's keys: the arrows, Enter, Space and `others`. Buttons inside it keep their Enter and Space.
#[hook]
pub fn use_keys(others: &'static [&'static str], on_key: Callback<Key>) -> Callback<KeyboardEvent> {
    use_in_turn(on_key).emit_some(move |event: KeyboardEvent| {
        let is_button = event.target_dyn_into::<Element>().is_some_and(|target| target.local_name() == "button");
        let key = match &*event.key() {
            _ if event.ctrl_key() || event.meta_key() => return None,
            "Enter" | " " if !is_button => Key::Press,
            name => match others.iter().find(|other| **other == name) {
                Some(other) => Key::Other(other),
                None => Key::Arrow(arrow_step(&event)?, event.shift_key()),
            },
        };
        event.prevent_default();
        Some(key)
    })
}

/// For a group of buttons that is one tab stop: moves the focus from the button that took an arrow key. `next` takes
/// that button's index and the arrow's step, and gives the new index with whatever else the caller needs.
pub fn move_focus<T>(
    group: &NodeRef,
    event: &KeyboardEvent,
    next: impl FnOnce(usize, [isize; 2]) -> (usize, T),
) -> Option<T> {
    let step = arrow_step(event)?;
    let buttons = select_all(&group.cast()?, "button").collect::<Vec<_>>();
    let target: Element = event.target_dyn_into()?;
    let (index, moved) = next(buttons.iter().position(|button| *button == target)?, step);
    event.prevent_default();
    buttons.get(index)?.unchecked_ref::<HtmlElement>().focus().ok()?;
    Some(moved)
}

/// Scrolls this positioned element to show its child, and never the page around it.
pub fn reveal(scroller: &Element, child: &Element) -> Option<()> {
    let child: &HtmlElement = child.dyn_ref()?;
    let nearest =
        |scroll: i32, start: i32, length: i32, room: i32| scroll.max(start + length + 2 - room).min(start - 2);
    scroller.set_scroll_left(nearest(
        scroller.scroll_left(),
        child.offset_left(),
        child.offset_width(),
        scroller.client_width(),
    ));
    scroller.set_scroll_top(nearest(
        scroller.scroll_top(),
        child.offset_top(),
        child.offset_height(),
        scroller.client_height(),
    ));
    Some(())
}

pub fn segmented<T: Named>(label: String, chosen: T, choices: Vec<(T, String)>, on_choose: Callback<T>) -> Html {
    let buttons = choices.into_iter().map(|(choice, text)| {
        html! { <button aria-pressed={(choice == chosen).to_string()} onclick={on_choose.reform(move |_| choice)}>{ text }</button> }
    });
    html! { <div class="segmented" role="group" aria-label={label}>{ for buttons }</div> }
}

pub fn select<T: Named>(label: String, chosen: T, choices: Vec<(T, String)>, on_choose: Callback<T>) -> Html {
    let onchange = on_choose.reform(move |event: Event| {
        T::named(&event.target_unchecked_into::<HtmlSelectElement>().value()).unwrap_or(chosen)
    });
    // Keyed by the choice: once the reader has used a select, it ignores changes to its options' attributes.
    let options = choices.into_iter().map(|(choice, text)| {
        html! { <option key={format!("{}-{}", choice.name(), chosen.name())} value={choice.name()} selected={choice == chosen}>{ text }</option> }
    });
    html! { <select aria-label={label.clone()} title={label} {onchange}>{ for options }</select> }
}

pub fn checkbox(label: String, hint: String, checked: bool, on_change: Callback<bool>) -> Html {
    let onchange = on_change.reform(|event: Event| event.target_unchecked_into::<HtmlInputElement>().checked());
    html! { <label class="checkbox" title={hint}><input type="checkbox" {checked} {onchange} />{ label }</label> }
}

/// A label, a bar from 0 to 1, and its value.
pub fn bar(label: Html, value: f32) -> Html {
    bar_of(label, value, text::weight(value))
}

/// The same, for a value that is not the bar's own length.
pub fn bar_of(label: Html, length: f32, amount: String) -> Html {
    html! {
        <>
            { label }
            <svg class="bar" aria-hidden="true"><rect width={format!("{:.1}%", 100.0 * length.clamp(0.0, 1.0))} height="100%" rx="2" /></svg>
            <span class="amount">{ amount }</span>
        </>
    }
}
